/* The instructions that use a field or call a method. */
#include "verifier/effects.h"
#include "verifier/explain.h"
#include "verifier/structure.h"

enum {
    MOST_INFERRED_ARGUMENTS = 255
};

static const char *spell(const cvet_verifier *v, cvet_type type)
{
    return cvet_spell_verification_type(v, v->arena, type, CVET_SIMPLE);
}

static cvet_type owner_of(const cvet_verifier *v, uint32_t reference)
{
    return cvet_class_type(v, v->entries[reference].first);
}

CVET_COLD static bool reject_access(cvet_verifier *v, cvet_type receiver)
{
    cvet_name_style style = cvet_style_for(v, v->this_type, receiver);
    return cvet_reject_value(v, v->frame.depth, CVET_RULE_PROTECTED_ACCESS,
                             "%s is protected and in another package, so it can be used "
                             "only on %s, but the value is %s",
                             cvet_describe_instruction(v),
                             cvet_describe_value(v, v->this_type, style),
                             cvet_describe_value(v, receiver, style));
}

/* For the receiver that was just popped. */
CVET_INLINE bool check_access(cvet_verifier *v, uint32_t reference, cvet_type owner,
                              cvet_type receiver)
{
    cvet_answer answer = cvet_may_access(v, reference, owner, receiver);
    return CVET_LIKELY(answer == CVET_YES)
           || (answer == CVET_NO && CVET_FAIL(reject_access(v, receiver)));
}

typedef struct {
    const cvet_class *view;
    uint16_t name, descriptor;
} field_key;

static bool is_same_field(const void *key, uint32_t item)
{
    const field_key *k = key;
    const cvet_member *field = &k->view->fields.items[item];
    return cvet_equal(cvet_text(k->view, field->name_index), cvet_text(k->view, k->name))
           && cvet_equal(cvet_text(k->view, field->descriptor_index),
                         cvet_text(k->view, k->descriptor));
}

/* Leaves the answer in the reference's memo. */
static bool look_for_own_field(cvet_verifier *v, uint32_t reference)
{
    const cvet_class *view = v->view;
    cvet_index_set *fields = &v->field_set;
    if (!cvet_index_set_reserve(v->arena, fields, view->fields.count - fields->count))
        return false;
    for (size_t i = fields->count; i < view->fields.count; i++) {
        field_key key = {view, view->fields.items[i].name_index,
                         view->fields.items[i].descriptor_index};
        cvet_index_set_add(fields, cvet_member_hash(view, key.name, key.descriptor), is_same_field,
                           &key, (uint32_t)i);
    }
    cvet_typed_name sought = cvet_member_of(v, reference);
    field_key key = {view, sought.name, sought.descriptor};
    uint32_t hash = cvet_member_hash(view, key.name, key.descriptor);
    v->memos[reference].is_own_field =
        cvet_index_set_probe(fields, hash, is_same_field, &key)->item;
    return cvet_spend(v, (cvet_text(view, key.name).size + cvet_text(view, key.descriptor).size)
                             / CVET_BYTES_PER_WORK);
}

/* A constructor may set the class's own fields before it calls super(). */
static bool allow_early_this(cvet_verifier *v, uint32_t reference, cvet_type *operand)
{
    if (*operand != CVET_UNINITIALIZED_THIS || owner_of(v, reference) != v->this_type)
        return true;
    if (!v->memos[reference].is_own_field && !look_for_own_field(v, reference))
        return false;
    if (v->memos[reference].is_own_field)
        *operand = v->this_type;
    return true;
}

CVET_INLINE bool pop_field_receiver(cvet_verifier *v, uint8_t opcode, uint32_t reference)
{
    cvet_type owner = owner_of(v, reference);
    cvet_type receiver;
    if (!cvet_pop_slot(v, &receiver))
        return false;
    if (CVET_UNLIKELY(cvet_dimensions_of(owner) > 0) && !v->infers)
        return CVET_FAIL(cvet_reject_code(v, CVET_RULE_CONSTANT_KIND,
                                          "%s names a field of an array",
                                          cvet_describe_instruction(v)));
    if (receiver == CVET_UNINITIALIZED_THIS && opcode == CVET_OP_putfield) {
        if (!allow_early_this(v, reference, &receiver))
            return false;
        if (receiver == v->this_type)
            return true;
    }
    return cvet_check_operand(v, v->frame.depth, owner)
           && check_access(v, reference, owner, receiver);
}

/* Type checking takes operands from the top of the stack down. Inference takes only their kinds in
 * that order, and then their classes from the receiver up. The order decides which class fails to
 * load first. */
CVET_INLINE bool check_going_down(cvet_verifier *v, size_t first, const cvet_type *types,
                                  size_t count)
{
    if (CVET_LIKELY(cvet_few_plainly_fit(v->frame.stack + first, types, count)))
        return true;
    while (count-- > 0)
        if (CVET_UNLIKELY(!cvet_plainly_fits(v->frame.stack[first + count], types[count]))
            && !(v->infers && cvet_is_object(v->frame.stack[first + count])
                 && cvet_is_object(types[count]))
            && !cvet_check_operand(v, first + count, types[count]))
            return false;
    return true;
}

static bool check_going_up(cvet_verifier *v, size_t first, const cvet_type *types, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!cvet_check_operand(v, first + i, types[i]))
            return false;
    return true;
}

static bool apply_putfield(cvet_verifier *v, uint32_t reference, cvet_type type)
{
    bool checks_later = v->infers && cvet_is_object(type);
    /* HotSpot's inference makes the allowance for the value too. */
    if (checks_later && v->frame.depth > 0
        && !allow_early_this(v, reference, &v->frame.stack[v->frame.depth - 1]))
        return false;
    return cvet_pop(v, checks_later ? CVET_OBJECT : type)
           && pop_field_receiver(v, CVET_OP_putfield, reference)
           && (!checks_later || cvet_check_operand(v, v->frame.depth + 1, type));
}

CVET_INLINE bool apply_field(cvet_verifier *v, uint8_t opcode, uint32_t reference)
{
    cvet_type type = cvet_field_type_at(v, cvet_member_of(v, reference).descriptor);
    if (!type)
        return false;
    if (opcode == CVET_OP_putfield)
        return apply_putfield(v, reference, type);
    if (opcode == CVET_OP_putstatic)
        return cvet_pop(v, type);
    return (opcode == CVET_OP_getstatic || pop_field_receiver(v, opcode, reference))
           && cvet_push(v, type);
}

static bool construct_this(cvet_verifier *v, cvet_type owner)
{
    if (owner != v->this_type && owner != v->super_type)
        return CVET_FAIL(
            cvet_reject_value(v, v->frame.depth, CVET_RULE_CONSTRUCTOR_CALL,
                              "'this' needs a constructor of %s or of its superclass, but the "
                              "call is to %s",
                              spell(v, v->this_type), cvet_describe_instruction(v)));
    v->frame.this_is_uninitialized = false;
    v->frame.version++;
    return cvet_replace_type(v, CVET_UNINITIALIZED_THIS, v->this_type);
}

static bool construct(cvet_verifier *v, uint32_t reference, cvet_type owner, cvet_type object)
{
    size_t slot = v->frame.depth;
    if (object == CVET_UNINITIALIZED_THIS)
        return construct_this(v, owner);
    if (cvet_kind_of(object) != CVET_UNINITIALIZED)
        return CVET_FAIL(cvet_reject_value(v, slot, CVET_RULE_CONSTRUCTOR_CALL,
                                           "%s needs an uninitialized object, but the value is %s",
                                           cvet_describe_instruction(v),
                                           cvet_describe_value(v, object, CVET_SIMPLE)));
    /* A frame can name a `new` that has not been checked yet. */
    uint32_t class_index = cvet_u2(v->method.code->bytes.data + cvet_payload_of(object) + 1);
    bool names_class = cvet_tag_of(v, class_index) == CVET_TAG_Class;
    cvet_type created = names_class ? cvet_class_type(v, class_index) : CVET_VOID;
    if (created != owner)
        return CVET_FAIL(cvet_reject_value(
            v, slot, CVET_RULE_CONSTRUCTOR_CALL, "%s is called on %s, which is of another class",
            cvet_describe_instruction(v), cvet_describe_value(v, object, CVET_SIMPLE)));
    return check_access(v, reference, owner, owner) && cvet_replace_type(v, object, owner);
}

bool cvet_check_special_owner(cvet_verifier *v, uint32_t reference)
{
    cvet_type owner = owner_of(v, reference);
    cvet_answer answer = cvet_may_call_specially(v, owner);
    return answer == CVET_YES
           || (answer == CVET_NO
               && CVET_FAIL(cvet_reject_code(
                   v, CVET_RULE_INVOKESPECIAL_CLASS,
                   "invokespecial calls %s, but %s is not %s or a superclass%s",
                   cvet_describe_instruction(v), spell(v, owner), spell(v, v->this_type),
                   v->infers ? "" : " or direct superinterface")));
}

CVET_INLINE bool pop_receiver(cvet_verifier *v, uint8_t opcode, uint32_t reference)
{
    cvet_type owner = owner_of(v, reference);
    size_t slot = --v->frame.depth;
    cvet_type receiver = v->frame.stack[slot];
    if (opcode != CVET_OP_invokespecial)
        return cvet_check_operand(v, slot, owner)
               && (opcode != CVET_OP_invokevirtual || check_access(v, reference, owner, receiver));
    if (cvet_names_special_method(v, reference))
        return construct(v, reference, owner, receiver);
    return cvet_check_special_owner(v, reference) && cvet_check_operand(v, slot, v->this_type);
}

static size_t value_count(const cvet_signature *signature)
{
    size_t count = 0;
    for (size_t slot = 0; slot < signature->slot_count; slot++)
        count += !cvet_is_half(signature->slots[slot]);
    return count;
}

CVET_INLINE bool apply_call(cvet_verifier *v, uint8_t opcode, uint32_t reference)
{
    uint32_t descriptor = cvet_member_of(v, reference).descriptor;
    bool has_receiver = opcode != CVET_OP_invokestatic && opcode != CVET_OP_invokedynamic;
    const cvet_signature *signature = &v->memos[descriptor].signature;
    if (CVET_UNLIKELY(!signature->slots)) {
        /* It may be huge, and each slot takes memory, so only code that has pushed them gets it
         * decoded. */
        size_t at_least = v->entries[descriptor].second;
        if (CVET_UNLIKELY(at_least > v->frame.depth))
            return CVET_FAIL(cvet_reject_underflow(v, at_least + has_receiver));
        if (!(signature = cvet_decode_signature(v, descriptor)))
            return false;
    }
    size_t count = signature->slot_count;
    if (CVET_UNLIKELY(count + has_receiver > v->frame.depth))
        return CVET_FAIL(cvet_reject_underflow(v, count + has_receiver));
    if (CVET_UNLIKELY(count + has_receiver > MOST_INFERRED_ARGUMENTS) && v->infers
        && value_count(signature) + has_receiver > MOST_INFERRED_ARGUMENTS)
        return CVET_FAIL(
            cvet_reject_code(v, CVET_RULE_INVOKE_OPERANDS,
                             "HotSpot's type inference rejects a call with over 255 arguments"));
    size_t first = v->frame.depth -= count;
    return check_going_down(v, first, signature->slots, count)
           && (!has_receiver || pop_receiver(v, opcode, reference))
           && (!v->infers || check_going_up(v, first, signature->slots, count))
           && (signature->result == CVET_VOID || cvet_push(v, signature->result));
}

#define DEFINE_EFFECT(mnemonic, apply)                                                             \
    bool cvet_apply_##mnemonic(cvet_verifier *v, uint32_t reference)                               \
    {                                                                                              \
        return apply(v, CVET_OP_##mnemonic, reference);                                            \
    }
#define DEFINE_FIELD_EFFECT(mnemonic) DEFINE_EFFECT(mnemonic, apply_field)
#define DEFINE_CALL_EFFECT(mnemonic) DEFINE_EFFECT(mnemonic, apply_call)
CVET_FIELD_OPCODES(DEFINE_FIELD_EFFECT)
CVET_CALL_OPCODES(DEFINE_CALL_EFFECT)
