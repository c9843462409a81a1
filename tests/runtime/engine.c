#include "tests/runtime/engine.h"

#include "parser/names.h"
#include "parser/spelling.h"

#include <err.h>

typedef struct {
    test_engine *engine;
    cvet_class_member method;
    const cvet_class *view;
    cvet_loaded_class *stack[16]; /* NULL for all but an object that `new` made */
    size_t depth;
    const cvet_error *thrown;
} frame;

static const cvet_error *run(test_engine *engine, cvet_class_member method,
                             cvet_loaded_class **result);

static bool is_jdk_class(const cvet_loaded_class *loaded)
{
    return strncmp(cvet_class_source(loaded), "jrt:", 4) == 0;
}

static bool is_taken_for_granted(cvet_reference reference)
{
    return cvet_equal(reference.class_name, CVET_LITERAL("java/lang/System"))
           || cvet_equal(reference.class_name, CVET_LITERAL("java/io/PrintStream"))
           || (cvet_starts_with(reference.class_name, CVET_LITERAL("java/"))
               && cvet_is_constructor_name(reference.name));
}

static void use_member(frame *f, cvet_opcode opcode, uint16_t index)
{
    cvet_reference reference = cvet_reference_at(f->view, index);
    cvet_bytes parameters = reference.descriptor;
    bool is_method = cvet_take_byte(&parameters, '(');
    bool is_put = opcode == CVET_OP_putstatic || opcode == CVET_OP_putfield;
    bool is_static = opcode <= CVET_OP_putstatic || opcode == CVET_OP_invokestatic;
    for (cvet_field_type type; (is_method || is_put) && cvet_take_type(&parameters, &type);)
        f->depth--;
    cvet_loaded_class *receiver = is_static ? NULL : f->stack[--f->depth];
    cvet_loaded_class *result = NULL;
    if (!is_taken_for_granted(reference)) {
        cvet_class_member member = cvet_class_resolve_operand(
            f->method.holder, f->method.declaration, opcode, index, &f->thrown);
        if (!f->thrown && is_static)
            cvet_class_initialize(member.holder, &f->thrown);
        if (!f->thrown && (opcode == CVET_OP_invokevirtual || opcode == CVET_OP_invokeinterface))
            member = cvet_class_select_method(receiver, member, &f->thrown);
        if (!f->thrown && is_method)
            f->thrown = run(f->engine, member, &result);
    }
    if (is_method ? !cvet_returns_void(reference.descriptor) : !is_put)
        f->stack[f->depth++] = result;
}

static void use_class(frame *f, cvet_opcode opcode, uint16_t index)
{
    cvet_loaded_class *from = f->method.holder;
    cvet_loaded_class *named =
        opcode == CVET_OP_new
            ? cvet_class_resolve_operand(from, f->method.declaration, opcode, index, &f->thrown)
                  .named
            : cvet_class_resolve_class(from, index, &f->thrown);
    if (named && opcode == CVET_OP_new)
        cvet_class_initialize(named, &f->thrown);
    if (named && opcode == CVET_OP_anewarray) {
        const char *name = cvet_format(f->engine->arena, "[L%s;", cvet_class_name(named));
        named = cvet_loader_load(cvet_class_loader(named), name, &f->thrown);
        f->depth--;
    }
    if (opcode != CVET_OP_checkcast)
        f->stack[f->depth++] = named;
    else if (named)
        cvet_class_check_cast(f->stack[f->depth - 1], named, &f->thrown);
}

static void say(test_engine *engine, const char *word)
{
    engine->said = cvet_format(engine->arena, "%s%s ", engine->said, word);
}

static void throw_top(frame *f)
{
    const char *name = cvet_class_name(f->stack[f->depth - 1]);
    cvet_error model = {.name = name, .is_exception = strstr(name, "Exception")};
    f->thrown = cvet_error_create(f->engine->runtime, &model);
}

static void step(frame *f, const cvet_instruction *instruction)
{
    cvet_opcode opcode = instruction->opcode;
    uint16_t index = (uint16_t)instruction->operand;
    cvet_constant constant = cvet_constant_at(f->view, index);
    if (opcode >= CVET_OP_getstatic && opcode <= CVET_OP_invokeinterface) {
        use_member(f, opcode, index);
    } else if (opcode == CVET_OP_ldc && constant.tag == CVET_TAG_String) {
        say(f->engine, cvet_to_utf8(f->engine->arena, cvet_utf8_at(f->view, constant.first)));
        f->stack[f->depth++] = NULL;
    } else if (opcode == CVET_OP_ldc || opcode == CVET_OP_new || opcode == CVET_OP_checkcast
               || opcode == CVET_OP_anewarray) {
        use_class(f, opcode, index);
    } else if (opcode == CVET_OP_aconst_null || opcode == CVET_OP_iconst_0
               || opcode == CVET_OP_aload_0) {
        f->stack[f->depth++] = NULL;
    } else if (opcode == CVET_OP_dup) {
        f->stack[f->depth] = f->stack[f->depth - 1];
        f->depth++;
    } else if (opcode == CVET_OP_pop) {
        f->depth--;
    } else if (opcode == CVET_OP_athrow) {
        throw_top(f);
    } else if (cvet_describe_opcode(instruction->opcode)->effect != CVET_EFFECT_RETURN) {
        errx(2, "the engine has no %s", cvet_describe_opcode(instruction->opcode)->mnemonic);
    }
}

static const cvet_error *run(test_engine *engine, cvet_class_member method,
                             cvet_loaded_class **result)
{
    if (!method.declaration || is_jdk_class(method.holder))
        return NULL;
    frame f = {engine, method, .view = cvet_class_view(method.holder, NULL)};
    cvet_instruction instruction;
    for (uint32_t pc = 0;
         !f.thrown && cvet_decode_instruction(method.declaration->code->bytes, pc, &instruction);
         pc += instruction.length)
        step(&f, &instruction);
    *result = f.depth > 0 ? f.stack[f.depth - 1] : NULL;
    return f.thrown;
}

static const cvet_error *initialize(void *context, cvet_loaded_class *loaded,
                                    const cvet_member *clinit)
{
    return run(context, (cvet_class_member){loaded, loaded, clinit}, &(cvet_loaded_class *){NULL});
}

static void trace(void *context, cvet_loaded_class *loaded)
{
    test_engine *engine = context;
    if (engine->traces && !is_jdk_class(loaded))
        say(engine, cvet_format(engine->arena, "+%s@%s", cvet_class_name(loaded),
                                cvet_loader_name(cvet_class_loader(loaded))));
}

cvet_engine hooks_of(test_engine *engine)
{
    return (cvet_engine){engine, .loaded = trace, .initialize = initialize};
}

const cvet_error *run_static(test_engine *engine, cvet_loaded_class *loaded, const char *name)
{
    const cvet_error *thrown;
    if (!cvet_class_initialize(loaded, &thrown))
        return thrown;
    cvet_class_member method = cvet_class_find_member(loaded, name, "()V", &thrown);
    return thrown ? thrown : run(engine, method, &loaded);
}
