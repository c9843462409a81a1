#include "linker/link/guards.h"

#include "classvet/bytecode.h"
#include "parser/bytes.h"

enum {
    NO_CLASS = 1 << 2,
    NO_FIELD = 1 << 3,
    NO_METHOD = 1 << 4,
    ABSTRACT = 1 << 5,
    INSTANTIATION = 1 << 6,
    ACCESS = 1 << 7,
    OTHER_CHANGE = 1 << 8,
    VERSION = 1 << 9,
    FORMAT = 1 << 10,
    VERIFY = 1 << 11,
    OTHER_LINKAGE = 1 << 12,
    SERVICE = 1 << 13,
    CAST = 1 << 14,
    SECURITY = 1 << 15,
    INTERNAL = 1 << 16,
    ANY_CHANGE = NO_FIELD | NO_METHOD | ABSTRACT | INSTANTIATION | ACCESS | OTHER_CHANGE,
    ANY_LINKAGE = NO_CLASS | ANY_CHANGE | VERSION | FORMAT | VERIFY | OTHER_LINKAGE,

    LONGEST_HANDLER = 64, /* instructions that are followed to see whether it throws again */
};

static const struct {
    const char *name;
    cvet_jvm_error error;
    cvet_error_set own, below;
} catch_types[] = {
    {"java/lang/Exception", .below = CAST | SECURITY | CVET_UNCONDITIONAL},
    {"java/lang/Throwable", .below = CVET_ALL_ERRORS & ~CVET_REACHED},
    {"java/lang/RuntimeException", .below = CAST | SECURITY},
    {"java/lang/Error", .below = ANY_LINKAGE | SERVICE | INTERNAL},
    {"java/lang/VirtualMachineError", .below = INTERNAL},
    {"java/lang/ClassNotFoundException", .below = CVET_UNCONDITIONAL},
    {"java/lang/ReflectiveOperationException", .below = CVET_UNCONDITIONAL},
#define ROW(package, error, own, below)                                                            \
    {                                                                                              \
        package #error, CVET_JVM_##error, own, below                                               \
    }
    ROW("java/lang/", LinkageError, OTHER_LINKAGE, ANY_LINKAGE),
    ROW("java/lang/", IncompatibleClassChangeError, OTHER_CHANGE, ANY_CHANGE),
    ROW("java/lang/", ClassFormatError, FORMAT, VERSION),
    ROW("java/lang/", NoClassDefFoundError, NO_CLASS, 0),
    ROW("java/lang/", NoSuchFieldError, NO_FIELD, 0),
    ROW("java/lang/", NoSuchMethodError, NO_METHOD, 0),
    ROW("java/lang/", AbstractMethodError, ABSTRACT, 0),
    ROW("java/lang/", InstantiationError, INSTANTIATION, 0),
    ROW("java/lang/", IllegalAccessError, ACCESS, 0),
    ROW("java/lang/", UnsupportedClassVersionError, VERSION, 0),
    ROW("java/lang/", VerifyError, VERIFY, 0),
    ROW("java/lang/", ClassCastException, CAST, 0),
    ROW("java/lang/", SecurityException, SECURITY, 0),
    ROW("java/lang/", InternalError, INTERNAL, 0),
    ROW("java/util/", ServiceConfigurationError, SERVICE, 0),
#undef ROW
};

cvet_error_set cvet_error_bit(cvet_jvm_error error)
{
    for (size_t i = 0; error && i < CVET_COUNT_OF(catch_types); i++)
        if (catch_types[i].error == error)
            return catch_types[i].own;
    return OTHER_LINKAGE;
}

static cvet_error_set caught_by(cvet_bytes class_name)
{
    for (size_t i = 0; i < CVET_COUNT_OF(catch_types); i++)
        if (cvet_equal(class_name, cvet_bytes_of(catch_types[i].name)))
            return catch_types[i].own | catch_types[i].below;
    return 0;
}

static bool is_reference_access(const cvet_instruction *instruction, uint8_t general,
                                uint8_t first_short)
{
    return instruction->opcode == general
           || (instruction->opcode >= first_short && instruction->opcode < first_short + 4);
}

/* A compiler wraps whatever the accessor of a record pattern throws. */
static bool throws_match_exception(const cvet_class *view, cvet_bytes code, uint32_t handler_pc)
{
    cvet_instruction at;
    return cvet_decode_instruction(code, handler_pc, &at)
           && cvet_decode_instruction(code, handler_pc + at.length, &at) && at.opcode == CVET_OP_new
           && cvet_equal(cvet_class_name_at(view, (uint16_t)at.operand),
                         CVET_LITERAL("java/lang/MatchException"));
}

/* Whether every path through the handler throws what it caught, as try-with-resources does. */
static bool throws_again(cvet_bytes code, uint32_t handler_pc)
{
    cvet_instruction at;
    if (!cvet_decode_instruction(code, handler_pc, &at)
        || !is_reference_access(&at, CVET_OP_astore, CVET_OP_astore_0))
        return handler_pc < code.size && code.data[handler_pc] == CVET_OP_athrow;
    int32_t local = at.operand;
    uint32_t pending[LONGEST_HANDLER + 1] = {handler_pc + at.length};
    size_t count = 1;
    for (size_t steps = 0; count > 0; steps++) {
        if (steps == LONGEST_HANDLER || !cvet_decode_instruction(code, pending[--count], &at))
            return false;
        uint32_t next = at.pc + at.length;
        if (is_reference_access(&at, CVET_OP_aload, CVET_OP_aload_0) && at.operand == local
            && next < code.size && code.data[next] == CVET_OP_athrow)
            continue;
        cvet_flow flow = cvet_describe_opcode(at.opcode)->flow;
        if (flow == CVET_FLOW_END || flow == CVET_FLOW_SWITCH)
            return false;
        if (flow != CVET_FLOW_NEXT)
            pending[count++] = at.pc + (uint32_t)at.operand;
        if (flow != CVET_FLOW_JUMP)
            pending[count++] = next;
    }
    return true;
}

bool cvet_list_guards(cvet_arena *arena, const cvet_class *view, const cvet_code *code,
                      cvet_guard_list *guards)
{
    guards->count = 0;
    for (size_t i = 0; i < code->handler_count; i++) {
        cvet_handler handler = cvet_handler_at(code, i);
        cvet_error_set stops = caught_by(
            handler.catch_type ? cvet_class_name_at(view, handler.catch_type) : CVET_LITERAL(""));
        if (stops && !throws_again(code->bytes, handler.handler_pc)
            && !throws_match_exception(view, code->bytes, handler.handler_pc)
            && !CVET_APPEND(arena, guards, (cvet_guard){handler.start_pc, handler.end_pc, stops}))
            return false;
    }
    return true;
}
