/* The instructions shown with a fault. Where a value came from is found by walking back from the
 * fault with the stack depths that verification left, so it costs nothing until then. */
#include "verifier/explain.h"
#include "verifier/shuffle.h"

enum {
    NEARBY = 3,
    MOST_LISTED = 12,
};

typedef struct {
    const cvet_verifier *v;
    cvet_listed_instruction lines[MOST_LISTED]; /* by falling pc */
    size_t count;
} listing;

static const char *spell_constant(const cvet_verifier *v, uint32_t index)
{
    cvet_arena *arena = v->arena;
    cvet_constant constant = cvet_constant_at(v->view, index);
    cvet_reference member = cvet_reference_at(v->view, index);
    if (member.class_name.size)
        return cvet_format(arena, "%s.%s", cvet_spell_class(arena, member.class_name, CVET_SIMPLE),
                           cvet_spell(arena, member.name));
    if (member.name.size)
        return cvet_spell(arena, member.name);
    switch (constant.tag) {
    case CVET_TAG_Class:
        return cvet_spell_class(arena, cvet_class_text(v->view, index), CVET_SIMPLE);
    case CVET_TAG_String:
        return cvet_format(arena, "\"%s\"", cvet_spell(arena, cvet_text(v->view, constant.first)));
    case CVET_TAG_Integer:
        return cvet_format(arena, "%d", (int32_t)cvet_u4(constant.bytes.data));
    default:
        return cvet_format(arena, "#%u (%s)", index, cvet_tag_name(constant.tag));
    }
}

static const char *spell_local(const cvet_verifier *v, const cvet_instruction *instruction)
{
    const cvet_opcode_info *info = &cvet_opcodes[instruction->opcode];
    /* A variable's range starts after the store that first sets it. */
    uint32_t pc = instruction->pc + (info->effect == CVET_EFFECT_STORE ? instruction->length : 0);
    cvet_bytes name =
        cvet_local_name_at(v->view, v->method.code, (uint32_t)instruction->operand, pc);
    if (name.size)
        return cvet_spell(v->arena, name);
    return instruction->length == 1 ? "" : cvet_format(v->arena, "%d", instruction->operand);
}

static const char *spell_operands(const cvet_verifier *v, const cvet_instruction *instruction)
{
    cvet_operands operands = cvet_opcodes[instruction->opcode].operands;
    int32_t operand = instruction->operand;
    long long target = (long long)instruction->pc + operand;
    if (operands == CVET_OPERANDS_NONE)
        return "";
    if (operands <= CVET_OPERANDS_LOCAL)
        return spell_local(v, instruction);
    if (operands == CVET_OPERANDS_INCREMENT)
        return cvet_format(v->arena, "%s, %d", spell_local(v, instruction),
                           instruction->second_operand);
    if (operands == CVET_OPERANDS_ARRAY_TYPE && cvet_array_type_letter(operand))
        return cvet_primitive_name(cvet_array_type_letter(operand));
    if (operands <= CVET_OPERANDS_ARRAY_TYPE)
        return cvet_format(v->arena, "%d", operand);
    if (operands <= CVET_OPERANDS_DYNAMIC_CALL)
        return spell_constant(v, (uint32_t)operand);
    if (operands <= CVET_OPERANDS_FAR_BRANCH)
        return cvet_format(v->arena, "%lld", target);
    return cvet_format(v->arena, "%d cases, default %lld", instruction->second_operand, target);
}

/* Instructions come by falling pc. The last line is kept for one with a remark. */
static void list(listing *l, uint32_t pc, const char *remark)
{
    if (l->count > 0 && l->lines[l->count - 1].pc == pc) {
        if (remark)
            l->lines[l->count - 1].remark = remark;
        return;
    }
    if (l->count + (remark ? 0 : 1) >= MOST_LISTED)
        return;
    cvet_instruction instruction;
    cvet_bytes code = l->v->method.code->bytes;
    cvet_listed_instruction *line = &l->lines[l->count++];
    *line = (cvet_listed_instruction){.pc = pc, .operands = "", .remark = remark};
    if (cvet_decode_instruction(code, pc, &instruction)) {
        line->mnemonic = cvet_opcodes[instruction.opcode].mnemonic;
        line->operands = spell_operands(l->v, &instruction);
    } else {
        const char *mnemonic = cvet_opcodes[code.data[pc]].mnemonic;
        line->mnemonic = mnemonic ? mnemonic : "(undefined)";
    }
}

/* For any instruction but a shuffle. */
static int32_t pushed_slots(const cvet_verifier *v, const cvet_instruction *instruction)
{
    const cvet_opcode_info *info = &cvet_opcodes[instruction->opcode];
    int letter = (uint8_t)info->pushes[0];
    if (info->effect == CVET_EFFECT_CONSTANT)
        letter = instruction->opcode == CVET_OP_ldc2_w ? 'J' : 'I';
    if (info->effect == CVET_EFFECT_INVOKE || instruction->opcode == CVET_OP_getfield
        || instruction->opcode == CVET_OP_getstatic) {
        cvet_bytes type = cvet_reference_at(v->view, (uint32_t)instruction->operand).descriptor;
        bool is_array = type.size > 1 && type.data[type.size - 2] == '[';
        letter = is_array ? 'A' : type.data[type.size - 1];
    }
    return letter == 0 || letter == 'V' ? 0 : letter == 'J' || letter == 'D' ? 2 : 1;
}

typedef enum {
    UNTOUCHED,
    MOVED,
    PRODUCED,
} involvement;

/* Moves `slot` from the frame after the instruction to the one before it. */
static involvement step_back(const cvet_verifier *v, const cvet_instruction *instruction,
                             cvet_slot *slot)
{
    const cvet_opcode_info *info = &cvet_opcodes[instruction->opcode];
    int32_t before = v->method.depth_at[instruction->pc];
    if (slot->local >= 0) {
        int32_t width = cvet_is_wide(cvet_type_of_letter(info->pops[0])) ? 2 : 1;
        int32_t part = slot->local - instruction->operand;
        if (info->effect != CVET_EFFECT_STORE || part < 0 || part >= width)
            return UNTOUCHED;
        *slot = (cvet_slot){-1, before - width + part};
        return MOVED;
    }
    if (info->effect == CVET_EFFECT_SHUFFLE) {
        slot->stack =
            (int32_t)cvet_slot_before(cvet_shuffle_of(info), (size_t)before, (size_t)slot->stack);
        return UNTOUCHED;
    }
    int32_t after = v->method.depth_at[instruction->pc + instruction->length];
    if (slot->stack < after - pushed_slots(v, instruction))
        return UNTOUCHED;
    if (info->effect != CVET_EFFECT_LOAD)
        return PRODUCED;
    *slot = (cvet_slot){instruction->operand + slot->stack - before, -1};
    return MOVED;
}

static const char *remark_at(const cvet_verifier *v, uint32_t pc, const char *what)
{
    int32_t line = cvet_line_at(v->method.code, pc);
    return line < 0 ? what : cvet_format(v->arena, "%s (line %d)", what, line);
}

static void walk_back(listing *l, cvet_slot slot)
{
    const cvet_verifier *v = l->v;
    uint32_t pc = v->pc;
    bool is_tracing = slot.local >= 0 || slot.stack >= 0;
    list(l, pc, NULL);
    for (size_t distance = 1; is_tracing || distance <= NEARBY; distance++) {
        if (is_tracing && v->method.marks[pc] & CVET_AT_JOIN) {
            list(l, pc,
                 remark_at(v, pc,
                           v->infers ? "paths meet here, and merge into its type"
                                     : "the stack map frame here gives its type"));
            is_tracing = false;
        }
        if (pc == 0) {
            if (is_tracing && slot.local >= 0)
                list(l, l->lines[l->count - 1].pc,
                     cvet_format(v->arena, "local %d is as it was on entry", slot.local));
            return;
        }
        do
            pc--;
        while (!(v->method.marks[pc] & CVET_AT_INSTRUCTION));
        cvet_instruction instruction = cvet_instruction_at(v, pc);
        involvement part = is_tracing ? step_back(v, &instruction, &slot) : UNTOUCHED;
        if (part != UNTOUCHED || distance <= NEARBY)
            list(l, pc, part == PRODUCED ? remark_at(v, pc, "produced here") : NULL);
        is_tracing &= part != PRODUCED;
    }
}

void cvet_list_instructions(const cvet_verifier *v, cvet_slot culprit,
                            cvet_explanation *explanation)
{
    listing l = {.v = v};
    walk_back(&l, culprit);
    cvet_listed_instruction *lines = CVET_NEW(v->arena, cvet_listed_instruction, l.count);
    if (!lines)
        return;
    for (size_t i = 0; i < l.count; i++) {
        lines[i] = l.lines[l.count - 1 - i];
        lines[i].follows_gap =
            i > 0 && lines[i - 1].pc + cvet_instruction_at(v, lines[i - 1].pc).length < lines[i].pc;
    }
    explanation->listing = lines;
    explanation->listing_count = l.count;
}
