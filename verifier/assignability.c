#include "verifier/assignability.h"

#include "verifier/fault.h"
#include "verifier/pool_types.h"
#include "verifier/settle.h"

typedef struct {
    cvet_assumption_kind kind;
    cvet_type from, to;
    uint16_t member;
} question;

static cvet_answer answer_of(bool condition)
{
    return condition ? CVET_YES : CVET_NO;
}

/* Gives CVET_YES for a question that only a missing class leaves open. */
static cvet_answer conclude(cvet_verifier *v, const cvet_inquiry *inquiry, cvet_status status)
{
    if (!cvet_spend(v, CVET_WORK_PER_INQUIRY + inquiry->steps))
        return CVET_FAILED;
    v->lacks_class |= status == CVET_INCOMPLETE;
    if (status <= CVET_INCOMPLETE)
        return CVET_YES;
    if (inquiry->fault)
        cvet_reject_dependency(v, inquiry->unloadable, inquiry->fault);
    else if (status == CVET_INVALID)
        return CVET_NO;
    else
        v->stop = status;
    return CVET_FAILED;
}

static cvet_assumption assumption_for(const cvet_verifier *v, question q)
{
    cvet_member_kind field = v->infers ? CVET_MEMBER_FIELD_OF_SUPERCLASS : CVET_MEMBER_FIELD;
    return (cvet_assumption){
        .kind = q.kind,
        .from = q.from ? cvet_name_of(v, q.from) : (cvet_bytes){0},
        .to = cvet_name_of(v, q.to),
        .member_kind = cvet_tag_of(v, q.member) == CVET_TAG_Fieldref ? field : CVET_MEMBER_METHOD,
        .member = q.member,
        .method = (uint16_t)(v->method.member - v->view->methods.items),
        .pc = (uint16_t)v->pc,
    };
}

static cvet_status inquire(cvet_verifier *v, question q, cvet_inquiry *inquiry)
{
    cvet_assumption assumption = assumption_for(v, q);
    *inquiry =
        (cvet_inquiry){v->options->hierarchy, v->short_cuts,
                       .steps = (assumption.from.size + assumption.to.size) / CVET_BYTES_PER_WORK};
    return cvet_inquire(inquiry, v->view, &assumption);
}

static cvet_answer ask_anew(cvet_verifier *v, question q)
{
    size_t text_size = cvet_name_of(v, q.to).size + cvet_name_of(v, q.from).size;
    if (q.member) {
        cvet_typed_name member = cvet_member_of(v, q.member);
        text_size +=
            cvet_text(v->view, member.name).size + cvet_text(v->view, member.descriptor).size;
    }
    if (!cvet_spend(v, CVET_WORK_PER_NEW_QUESTION + text_size / CVET_BYTES_PER_WORK))
        return CVET_FAILED;
    if (!v->options->hierarchy)
        return CVET_APPEND(v->arena, &v->assumptions, assumption_for(v, q)) ? CVET_YES
                                                                            : CVET_FAILED;
    cvet_inquiry inquiry;
    cvet_status status = inquire(v, q, &inquiry);
    return conclude(v, &inquiry, status);
}

/* Its slot, or the free one where it belongs. */
CVET_INLINE uint64_t *slot_of(const cvet_questions *questions, uint64_t packed)
{
    for (size_t at = cvet_hash_number(packed);; at++) {
        uint64_t *slot = &questions->slots[at & (questions->capacity - 1)];
        if (CVET_LIKELY(*slot == 0 || *slot == packed))
            return slot;
    }
}

static bool make_room(cvet_verifier *v)
{
    cvet_questions old = v->questions;
    size_t capacity = old.capacity ? 2 * old.capacity : cvet_table_size_for(v->pool_count / 4);
    uint64_t *slots = CVET_NEW_ZEROED(v->arena, uint64_t, capacity);
    if (!slots)
        return false;
    v->questions = (cvet_questions){slots, old.count, capacity};
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i])
            *slot_of(&v->questions, old.slots[i]) = old.slots[i];
    return true;
}

/* Each question is put once for each class and verifier. */
CVET_INLINE cvet_answer ask(cvet_verifier *v, question q)
{
    if (CVET_UNLIKELY(v->questions.count >= v->questions.capacity / 2) && !make_room(v))
        return CVET_FAILED;
    uint64_t packed = (uint64_t)cvet_payload_of(q.from) << 40
                      | (uint64_t)cvet_payload_of(q.to) << 20 | (uint32_t)q.member << 4
                      | q.kind << 1 | v->infers;
    uint64_t *slot = slot_of(&v->questions, packed);
    if (*slot)
        return cvet_spend(v, CVET_WORK_PER_QUESTION) ? CVET_YES : CVET_FAILED;
    cvet_answer answer = ask_anew(v, q);
    if (answer == CVET_YES) {
        *slot = packed;
        v->questions.count++;
    }
    return answer;
}

/* HotSpot's type checker loads the class before it says no, and that can fail in its own way. */
static cvet_answer load_and_deny(cvet_verifier *v, cvet_type type)
{
    if (v->infers || cvet_dimensions_of(type) > 0)
        return CVET_NO;
    question is_interface = {CVET_ASSUME_ASSIGNABLE, CVET_OBJECT, type, 0};
    return ask(v, is_interface) == CVET_FAILED ? CVET_FAILED : CVET_NO;
}

static bool is_array_supertype(cvet_type type)
{
    return type == CVET_OBJECT || type == CVET_CLONEABLE || type == CVET_SERIALIZABLE;
}

/* To inference, an array of primitives is an Object of one dimension less. */
static cvet_type without_primitives(cvet_type reference)
{
    return cvet_has_primitive_element(reference)
               ? cvet_array_of(CVET_OBJECT, cvet_dimensions_of(reference) - 1)
               : reference;
}

typedef enum {
    NEVER,
    ALWAYS,
    ARRAY_TO_CLASS, /* never, but the target is loaded first */
    BY_ELEMENTS,    /* as the classes of their elements are */
} relation;

/* All that can be said without a hierarchy. Leaves the elements in `from` and `to`. */
static relation relate(const cvet_verifier *v, cvet_type *from, cvet_type *to)
{
    if (*from == *to || *to == CVET_TOP)
        return ALWAYS;
    if (cvet_kind_of(*to) != CVET_REFERENCE || !cvet_is_object(*from))
        return NEVER;
    if (*from == CVET_NULL)
        return ALWAYS;
    if (cvet_has_primitive_element(*to))
        return NEVER;
    unsigned to_dimensions = cvet_dimensions_of(*to);
    *to = cvet_element_of(*to);
    if (cvet_dimensions_of(*from) > to_dimensions && is_array_supertype(*to))
        return ALWAYS;
    if (v->infers)
        *from = without_primitives(*from);
    if (cvet_dimensions_of(*from) > to_dimensions)
        return ARRAY_TO_CLASS;
    if (cvet_dimensions_of(*from) < to_dimensions || cvet_has_primitive_element(*from))
        return NEVER;
    *from = cvet_element_of(*from);
    return *to == CVET_OBJECT ? ALWAYS : BY_ELEMENTS;
}

cvet_answer cvet_is_assignable_slowly(cvet_verifier *v, cvet_type from, cvet_type to)
{
    bool has_primitives = cvet_has_primitive_element(from);
    relation found = relate(v, &from, &to);
    if (found == ARRAY_TO_CLASS)
        return load_and_deny(v, to);
    if (found != BY_ELEMENTS)
        return answer_of(found == ALWAYS);
    /* A class's direct supertypes are loaded before it is verified. */
    if (from == v->this_type
        && (to == v->super_type || v->names.items[cvet_payload_of(to)].is_direct_interface))
        return CVET_YES;
    cvet_answer answer = ask(v, (question){CVET_ASSUME_ASSIGNABLE, from, to, 0});
    if (CVET_UNLIKELY(has_primitives) && answer == CVET_YES)
        cvet_warn(
            v, NULL, CVET_RULE_LAX_CODE,
            "an array of primitives stands for an interface other than Cloneable or Serializable");
    return answer;
}

cvet_answer cvet_may_call_specially(cvet_verifier *v, cvet_type owner)
{
    if (owner == v->this_type)
        return CVET_YES;
    if (cvet_dimensions_of(owner) > 0 || !v->super_type
        || (v->infers && cvet_verifies_interface(v)))
        return CVET_NO;
    if (owner == v->super_type || owner == CVET_OBJECT)
        return CVET_YES;
    if (v->names.items[cvet_payload_of(owner)].is_direct_interface)
        return answer_of(!v->infers);
    cvet_answer answer = v->super_type == CVET_OBJECT
                             ? CVET_NO
                             : ask(v, (question){CVET_ASSUME_SUPERCLASS, CVET_TOP, owner, 0});
    return answer == CVET_NO ? load_and_deny(v, owner) : answer;
}

/* Object has no other protected members than these two, and an array's clone is public. */
static bool may_be_protected_in_object(const cvet_verifier *v, uint32_t reference, bool on_array)
{
    cvet_bytes name = cvet_text(v->view, cvet_member_of(v, reference).name);
    return cvet_equal(name, CVET_LITERAL("finalize"))
           || (!on_array && cvet_equal(name, CVET_LITERAL("clone")));
}

cvet_answer cvet_may_access_slowly(cvet_verifier *v, uint32_t reference, cvet_type owner,
                                   cvet_type receiver)
{
    if (receiver == CVET_NULL || owner == v->this_type)
        return CVET_YES;
    bool on_array = cvet_dimensions_of(receiver) > 0;
    if (owner == CVET_OBJECT ? !may_be_protected_in_object(v, reference, on_array)
                             : v->super_type == CVET_OBJECT || cvet_dimensions_of(owner) > 0)
        return CVET_YES;
    /* Any object but a plain Object might implement the current interface. */
    if (cvet_verifies_interface(v) && (v->infers || (!on_array && receiver != CVET_OBJECT)))
        return CVET_YES;
    question q = {CVET_ASSUME_PROTECTED_ACCESS, on_array ? CVET_TOP : receiver, owner,
                  (uint16_t)reference};
    /* Most references have one receiver, which is quicker to keep with them. */
    cvet_type *allowed = &v->memos[reference].allowed_receiver[v->infers];
    if (*allowed || on_array)
        return ask(v, q);
    cvet_answer answer = ask_anew(v, q);
    *allowed = answer == CVET_YES ? receiver : CVET_TOP;
    return answer;
}

static bool has_hierarchy(cvet_verifier *v)
{
    if (v->options->hierarchy)
        return true;
    v->needs_hierarchy = true;
    v->stop = CVET_INCOMPLETE;
    return false;
}

static bool merge_classes(cvet_verifier *v, cvet_type first, cvet_type second, cvet_type *merged)
{
    *merged = first == second ? first : CVET_OBJECT;
    if (first == second || first == CVET_OBJECT || second == CVET_OBJECT)
        return true;
    if (!has_hierarchy(v))
        return false;
    cvet_bytes a = cvet_name_of(v, first);
    cvet_bytes b = cvet_name_of(v, second);
    cvet_inquiry inquiry = {v->options->hierarchy, v->short_cuts,
                            .steps = (a.size + b.size) / CVET_BYTES_PER_WORK};
    cvet_bytes common;
    cvet_status status = cvet_find_common_superclass(&inquiry, a, b, &common);
    return conclude(v, &inquiry, status) == CVET_YES
           && cvet_spend(v, common.size / CVET_BYTES_PER_WORK)
           && (*merged = cvet_intern_class(v, common));
}

bool cvet_merge_types(cvet_verifier *v, cvet_type first, cvet_type second, cvet_type *merged)
{
    if (first == second || !cvet_is_object(first) || !cvet_is_object(second)) {
        *merged = first == second ? first : CVET_TOP;
        return true;
    }
    if (first == CVET_NULL || (cvet_dimensions_of(first) > 0 && is_array_supertype(second))) {
        *merged = second;
        return true;
    }
    if (second == CVET_NULL || (cvet_dimensions_of(second) > 0 && is_array_supertype(first))) {
        *merged = first;
        return true;
    }
    first = without_primitives(first);
    second = without_primitives(second);
    cvet_type shallower = cvet_dimensions_of(first) < cvet_dimensions_of(second) ? first : second;
    cvet_type element = cvet_element_of(shallower);
    if (cvet_dimensions_of(first) != cvet_dimensions_of(second))
        element = is_array_supertype(element) ? element : CVET_OBJECT;
    else if (!merge_classes(v, cvet_element_of(first), cvet_element_of(second), &element))
        return false;
    *merged = cvet_array_of(element, cvet_dimensions_of(shallower));
    return true;
}

cvet_answer cvet_absorbs(cvet_verifier *v, cvet_type recorded, cvet_type arriving)
{
    relation found = relate(v, &arriving, &recorded);
    if (found != BY_ELEMENTS)
        return answer_of(found == ALWAYS);
    if (!has_hierarchy(v))
        return CVET_FAILED;
    cvet_inquiry inquiry;
    cvet_status status =
        inquire(v, (question){CVET_ASSUME_ASSIGNABLE, arriving, recorded, 0}, &inquiry);
    cvet_answer answer = conclude(v, &inquiry, status);
    if (answer != CVET_YES || status == CVET_OK)
        return answer;
    /* A class is missing. Keep whichever type says more, so that later faults are still seen. */
    cvet_type merged;
    return merge_classes(v, recorded, arriving, &merged) ? answer_of(merged == recorded)
                                                         : CVET_FAILED;
}
