/* Two short runs of statements lie a short jump's reach apart, and the whole may be near 65,535
 * bytes. */
#include "forge/generate/long_method.h"

#include "forge/listing.h"

#include <stdlib.h>

enum {
    SUBROUTINE, /* the first label; each statement has one of the next */
    FIRST_STATEMENT,
    PROBING_NOPS = 1000, /* enough to make a jump over them the longest */
};

typedef struct {
    cvet_model model;
    cvet_model_code *code;
    cvet_choices choices;
    cvet_listing listing;
    int32_t locals; /* that may be split. The next holds the return address */
    int32_t statements;
} method;

static void emit_op(method *m, cvet_op op)
{
    (void)CVET_APPEND(m->model.arena, &m->listing.ops, op);
}

static void emit(method *m, uint8_t opcode, int32_t operand)
{
    emit_op(m, (cvet_op){CVET_NO_LABEL, opcode, .operand = operand});
}

static void emit_label(method *m, int32_t label)
{
    emit_op(m, (cvet_op){.label = label, .opcode = CVET_NO_OPCODE});
}

static void emit_nops(method *m, int32_t count)
{
    for (int32_t i = 0; i < count; i++)
        emit(m, CVET_OP_nop, 0);
}

static void emit_local(method *m, uint8_t opcode, uint8_t opcode_for_0, int32_t local)
{
    uint32_t form = cvet_below(&m->choices, 10);
    if (form < 6)
        emit(m, (uint8_t)(opcode_for_0 + local), 0);
    else
        emit_op(m, (cvet_op){CVET_NO_LABEL, opcode, .is_wide = form == 9, .operand = local});
}

static void store_null(method *m, int32_t local)
{
    emit(m, CVET_OP_aconst_null, 0);
    emit_local(m, CVET_OP_astore, CVET_OP_astore_0, local);
}

static bool begin_class(method *m, cvet_arena *arena)
{
    cvet_model *model = &m->model;
    cvet_init_model(model, arena, (uint16_t)cvet_between(&m->choices, 48, 50));
    model->this_class = cvet_pool_class(model, CVET_LITERAL("Long"));
    model->super_class = cvet_pool_class(model, CVET_LITERAL("java/lang/Object"));
    cvet_model_member *member = cvet_add_member(model, &model->methods, CVET_ACC_STATIC,
                                                CVET_LITERAL("m"), CVET_LITERAL("()V"));
    return member && (m->code = cvet_add_code(model, member));
}

/* A local that holds a number at the second call is split; a pass later, if unset at the first. */
static void call_with_mixed_locals(method *m)
{
    for (int call = 0; call < 3; call++) {
        for (int32_t local = 0; local < m->locals; local++) {
            if (call == 2) {
                store_null(m, local);
            } else if (cvet_chance(&m->choices, call == 0 ? 60 : 90)) {
                emit(m, CVET_OP_iconst_0, 0);
                emit(m, CVET_OP_istore, local);
            }
        }
        emit(m, CVET_OP_jsr, SUBROUTINE);
    }
}

static void add_statement(method *m, int32_t label)
{
    int32_t target = FIRST_STATEMENT + cvet_between(&m->choices, 0, m->statements);
    int32_t local = cvet_between(&m->choices, 0, m->locals - 1);
    uint32_t choice = cvet_below(&m->choices, 20);
    emit_label(m, label);
    emit_nops(m, cvet_chance(&m->choices, 70) ? 0 : cvet_between(&m->choices, 1, 3));
    if (choice < 6) {
        emit_local(m, CVET_OP_aload, CVET_OP_aload_0, local);
        emit(m, CVET_OP_pop, 0);
    } else if (choice < 7) {
        store_null(m, local);
    } else if (choice < 14) {
        emit(m, CVET_OP_iconst_0, 0);
        emit(m, choice < 11 ? CVET_OP_ifeq : CVET_OP_lookupswitch,
             choice < 11 ? target : label + 1);
    } else if (choice < 16) {
        emit(m, CVET_OP_jsr, SUBROUTINE);
    } else {
        emit(m, choice < 19 ? CVET_OP_goto : CVET_OP_return, choice < 17 ? target : label + 1);
        emit(m, CVET_OP_pop, 0); /* fails the analysis, if a jump misses and lands here */
    }
}

static void add_subroutine(method *m)
{
    emit_label(m, SUBROUTINE);
    emit(m, CVET_OP_astore, m->locals);
    emit(m, CVET_OP_ret, m->locals);
}

/* The same choices give the same class, apart from its nops. */
static bool build(method *m, cvet_arena *arena, cvet_choices choices, int32_t nops_between)
{
    static const uint16_t many_locals[] = {254, 255, 256, 65533, 65534, 65535};
    *m = (method){.choices = choices};
    m->locals = cvet_between(&m->choices, 1, 3);
    m->statements = cvet_between(&m->choices, 4, 14);
    m->listing.label_count = FIRST_STATEMENT + m->statements + 1;
    if (!begin_class(m, arena))
        return false;
    m->code->max_stack = 1;
    m->code->max_locals = cvet_chance(&m->choices, 50) ? (uint16_t)(m->locals + 1)
                                                       : CVET_PICK(&m->choices, many_locals);
    call_with_mixed_locals(m);
    bool starts_with_subroutine = cvet_chance(&m->choices, 70);
    if (starts_with_subroutine) {
        emit(m, CVET_OP_goto, FIRST_STATEMENT);
        add_subroutine(m);
    }
    for (int32_t i = 0; i < m->statements; i++) {
        emit_nops(m, i == m->statements / 2 ? nops_between : 0);
        add_statement(m, FIRST_STATEMENT + i);
    }
    emit_label(m, FIRST_STATEMENT + m->statements);
    emit(m, CVET_OP_return, 0);
    if (!starts_with_subroutine)
        add_subroutine(m);
    cvet_assemble_listing(&m->model, m->code, &m->listing);
    return !arena->exhausted;
}

static int32_t longest_jump(const cvet_model_code *code)
{
    int32_t longest = 0;
    cvet_instruction instruction;
    for (uint32_t pc = 0; cvet_decode_instruction(code->bytes, pc, &instruction);
         pc += instruction.length)
        if (cvet_opcodes[instruction.opcode].operands == CVET_OPERANDS_BRANCH
            && abs(instruction.operand) > longest)
            longest = abs(instruction.operand);
    return longest;
}

static cvet_status write_class(cvet_arena *arena, cvet_choices choices, cvet_bytes *bytes)
{
    int32_t reach = INT16_MAX - cvet_between(&choices, 0, 6);
    int32_t size = cvet_chance(&choices, 60) ? UINT16_MAX - cvet_between(&choices, 0, 30) : 0;
    method m;
    if (!build(&m, arena, choices, PROBING_NOPS)
        || !build(&m, arena, choices, PROBING_NOPS + reach - longest_jump(m.code)))
        return CVET_NO_MEMORY;
    cvet_buffer code = {.arena = arena};
    cvet_put_bytes(&code, m.code->bytes);
    for (int32_t pc = (int32_t)code.count; pc < size; pc++)
        CVET_PUT_U1(&code, CVET_OP_nop);
    m.code->bytes = cvet_buffer_bytes(&code);
    return cvet_write_model(&m.model, bytes);
}

cvet_status cvet_generate_long_method(cvet_arena *arena, cvet_choices choices,
                                      cvet_class_file *file)
{
    cvet_arena *scratch = cvet_scratch_of(arena);
    if (!scratch)
        return CVET_NO_MEMORY;
    cvet_arena_mark mark = cvet_mark(scratch);
    *file = (cvet_class_file){.name = CVET_LITERAL("Long")};
    cvet_status status = write_class(scratch, choices, &file->bytes);
    if (status == CVET_OK
        && !(file->bytes.data = cvet_copy(arena, file->bytes.data, file->bytes.size, 1)))
        status = CVET_NO_MEMORY;
    cvet_rewind(scratch, mark);
    return status;
}
