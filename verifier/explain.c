#include "verifier/explain.h"

#include "verifier/pool_types.h"

enum {
    MOST_SPELLED_SLOTS = 300
};

static const char *spell_uninitialized(const cvet_verifier *v, cvet_arena *arena, uint32_t new_pc,
                                       cvet_name_style style)
{
    cvet_bytes name = cvet_class_name_at(v->view, (uint32_t)cvet_instruction_at(v, new_pc).operand);
    return cvet_format(arena, "uninitialized %s (new at pc %u)",
                       name.size ? cvet_spell_class(arena, name, style) : "object", new_pc);
}

const char *cvet_spell_verification_type(const cvet_verifier *v, cvet_arena *arena, cvet_type type,
                                         cvet_name_style style)
{
    static const char *const names[] = {
        [CVET_TOP] = "top",       [CVET_INT] = "int",
        [CVET_FLOAT] = "float",   [CVET_NULL] = "null",
        [CVET_LONG] = "long",     [CVET_LONG_HALF] = "-",
        [CVET_DOUBLE] = "double", [CVET_DOUBLE_HALF] = "-",
        [CVET_VOID] = "void",     [CVET_UNINITIALIZED_THIS] = "uninitialized this",
    };
    uint32_t payload = cvet_payload_of(type);
    switch (cvet_kind_of(type)) {
    case CVET_UNINITIALIZED:
        return spell_uninitialized(v, arena, payload, style);
    case CVET_RETURN_ADDRESS:
        return cvet_format(arena, "return address (subroutine at pc %u)", payload);
    case CVET_REFERENCE: {
        uint8_t letter =
            cvet_has_primitive_element(type) ? (uint8_t)CVET_PRIMITIVE_LETTERS[payload] : 'L';
        cvet_field_type field = {cvet_dimensions_of(type), letter, cvet_name_of(v, type)};
        return cvet_spell_type(arena, field, style);
    }
    default:
        return names[cvet_kind_of(type)];
    }
}

const char *cvet_describe_value(const cvet_verifier *v, cvet_type type, cvet_name_style style)
{
    if (type == CVET_TOP)
        return "unusable (top)";
    if (type == CVET_UNINITIALIZED_THIS)
        return "'this' before the call to super() or this()";
    if (cvet_is_half(type))
        return type == CVET_LONG_HALF ? "the second half of a long" : "the second half of a double";
    const char *name = cvet_spell_verification_type(v, v->arena, type, style);
    if (type == CVET_NULL || type == CVET_VOID)
        return name;
    bool starts_with_vowel = name[0] != 0 && strchr("AEIOaeiou", name[0]);
    return cvet_format(v->arena, "%s %s", starts_with_vowel ? "an" : "a", name);
}

const char *cvet_describe_instruction(const cvet_verifier *v)
{
    cvet_instruction instruction = cvet_instruction_at(v, v->pc);
    const cvet_opcode_info *info = &cvet_opcodes[instruction.opcode];
    if (info->effect != CVET_EFFECT_INVOKE && info->effect != CVET_EFFECT_FIELD)
        return info->mnemonic;
    cvet_arena *arena = v->arena;
    cvet_reference member = cvet_reference_at(v->view, (uint32_t)instruction.operand);
    const char *owner = cvet_spell_class(arena, member.class_name, CVET_SIMPLE);
    if (info->effect == CVET_EFFECT_FIELD)
        return cvet_format(arena, "%s %s.%s", info->mnemonic, owner,
                           cvet_spell(arena, member.name));
    const char *call = cvet_spell_call(arena, member.name, member.descriptor, CVET_SIMPLE);
    return member.class_name.size ? cvet_format(arena, "%s.%s", owner, call)
                                  : cvet_format(arena, "%s %s", info->mnemonic, call);
}

/* Gives one entry for each slot, or for each value on a stack, and turns `*mark` into its entry. */
static const char *const *spell_slots(const cvet_verifier *v, cvet_arena *arena,
                                      const cvet_type *slots, bool is_stack, size_t *count,
                                      int32_t *mark)
{
    size_t shown = *count < MOST_SPELLED_SLOTS ? *count : MOST_SPELLED_SLOTS;
    const char **entries = CVET_NEW(arena, const char *, shown + 1);
    int32_t marked_slot = *mark;
    size_t used = 0;
    *mark = -1;
    for (size_t i = 0; entries && i < shown; i++) {
        cvet_type type = slots[i];
        bool is_broken = cvet_is_half(type)   ? i == 0 || slots[i - 1] != type - 1
                         : cvet_is_wide(type) ? i + 1 == *count || slots[i + 1] != type + 1
                                              : false;
        if (!is_stack || !cvet_is_half(type) || is_broken)
            entries[used++] =
                cvet_spell_verification_type(v, arena, is_broken ? CVET_TOP : type, CVET_SIMPLE);
        if ((int32_t)i == marked_slot)
            *mark = (int32_t)used - 1;
    }
    if (entries && shown < *count)
        entries[used++] = cvet_format(arena, "... %zu more slots", *count - shown);
    *count = used;
    return entries;
}

const cvet_frame_text *cvet_spell_frame(const cvet_verifier *v, cvet_arena *arena,
                                        const cvet_fixed_frame *frame, cvet_slot marked)
{
    /* A marked local is shown even where it lies past all that are set. */
    cvet_type padded[MOST_SPELLED_SLOTS] = {0};
    const cvet_type *locals = frame->locals;
    size_t local_count = frame->local_count;
    if (marked.local >= (int32_t)local_count && marked.local < MOST_SPELLED_SLOTS) {
        for (size_t i = 0; i < local_count; i++)
            padded[i] = locals[i];
        locals = padded;
        local_count = (size_t)marked.local + 1;
    }
    cvet_frame_text *text = CVET_NEW(arena, cvet_frame_text, 1);
    if (!text)
        return NULL;
    *text = (cvet_frame_text){.local_count = local_count,
                              .stack_count = frame->depth,
                              .marked_local = marked.local,
                              .marked_stack = marked.stack};
    text->locals = spell_slots(v, arena, locals, false, &text->local_count, &text->marked_local);
    text->stack =
        spell_slots(v, arena, frame->stack, true, &text->stack_count, &text->marked_stack);
    return text;
}

void cvet_show_frame(const cvet_verifier *v, const cvet_fixed_frame *frame)
{
    cvet_arena_mark mark = cvet_mark(v->scratch);
    const cvet_frame_text *text = cvet_spell_frame(v, v->scratch, frame, CVET_NO_SLOT);
    if (!v->scratch->exhausted)
        v->options->show_frame(v->options->show_frame_context,
                               (size_t)(v->method.member - v->view->methods.items), v->pc, text);
    cvet_rewind(v->scratch, mark);
}
