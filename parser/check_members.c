/* JVMS 4.5 and 4.6: fields and methods. */
#include "parser/checker.h"
#include "parser/index_set.h"

enum {
    SEATS_PER_MEMBER = 16
};

typedef struct {
    const cvet_class *view;
    const cvet_member *members, *sought;
} member_key;

static bool is_same_member(const void *key, uint32_t item)
{
    const member_key *k = key;
    const cvet_member *other = &k->members[item];
    if (other == k->sought)
        return true;
    return cvet_equal(cvet_text(k->view, other->name_index),
                      cvet_text(k->view, k->sought->name_index))
           && cvet_equal(cvet_text(k->view, other->descriptor_index),
                         cvet_text(k->view, k->sought->descriptor_index));
}

CVET_COLD static bool reject_duplicate(cvet_checker *c, const cvet_member *member, uint32_t first)
{
    const uint8_t *at = c->file + member->offset;
    cvet_bytes name = cvet_checked_text(c, member->name_index);
    cvet_bytes descriptor = cvet_checked_text(c, member->descriptor_index);
    if (descriptor.data[0] == '(')
        return CVET_MALFORMED(c, at, DUPLICATE_METHOD, "%s is declared twice, first as methods[%u]",
                              cvet_spell_method(c->arena, name, descriptor, CVET_SIMPLE), first);
    return CVET_MALFORMED(c, at, DUPLICATE_FIELD, "%s %s is declared twice, first as fields[%u]",
                          cvet_spell_descriptor(c->arena, descriptor, CVET_SIMPLE),
                          cvet_spell(c->arena, name), first);
}

/* The size and last bytes of a Utf8. Eight bytes can be read, since the header comes before it. */
CVET_INLINE uint64_t sample_of(const cvet_checker *c, size_t utf8)
{
    cvet_bytes text = cvet_checked_text(c, utf8);
    if (CVET_UNLIKELY(text.size > CVET_LONGEST_REHASHED_TEXT))
        return cvet_remember_hash(c->view, (uint32_t)utf8);
    return cvet_ending_of(text) + text.size;
}

static uint32_t add_member(cvet_checker *c, cvet_index_set *seen, cvet_members members, uint32_t i)
{
    const cvet_member *member = &members.items[i];
    uint32_t hash = cvet_combine_hashes(cvet_remember_hash(c->view, member->name_index),
                                        cvet_remember_hash(c->view, member->descriptor_index));
    return cvet_index_set_add(seen, hash, is_same_member,
                              &(member_key){c->view, members.items, member}, i);
}

/* Each member goes to a seat that a sample of its text picks. Only those that share one are hashed.
 */
static bool check_distinct(cvet_checker *c, cvet_members members)
{
    if (members.count < 2)
        return true;
    size_t seat_count = cvet_table_size_for(SEATS_PER_MEMBER / 2 * members.count);
    uint16_t *seats = CVET_NEW_ZEROED(c->scratch, uint16_t, seat_count);
    cvet_index_set seen = {0};
    for (uint32_t i = 0; seats && i < members.count; i++) {
        const cvet_member *member = &members.items[i];
        uint16_t *seat = &seats[cvet_hash_number(sample_of(c, member->name_index) * 31
                                                 + sample_of(c, member->descriptor_index))
                                & (seat_count - 1)];
        uint32_t earlier = *seat;
        *seat = (uint16_t)(i + 1);
        if (CVET_LIKELY(earlier == 0))
            continue;
        if (!cvet_index_set_reserve(c->scratch, &seen, 2))
            return false;
        add_member(c, &seen, members, earlier - 1);
        uint32_t first = add_member(c, &seen, members, i);
        if (first != i)
            return reject_duplicate(c, member, first);
    }
    return seats;
}

bool cvet_check_fields(cvet_checker *c)
{
    for (size_t i = 0; i < c->view->fields.count; i++) {
        const cvet_member *field = &c->view->fields.items[i];
        const uint8_t *at = c->file + field->offset;
        if (!cvet_check_text(c, at + 2, CVET_AS_FIELD_NAME)
            || !cvet_check_text(c, at + 4, CVET_AS_FIELD_DESCRIPTOR)
            || !cvet_check_field_flags(c, at)
            || !cvet_check_member_attributes(c, field, CVET_IN_FIELD))
            return false;
    }
    return check_distinct(c, c->view->fields);
}

static bool check_special_method(cvet_checker *c, const uint8_t *at, cvet_bytes name,
                                 cvet_bytes descriptor)
{
    if (!cvet_returns_void(descriptor))
        return CVET_MALFORMED(c, at + 4, SPECIAL_METHOD, "%s must return void",
                              cvet_spell(c->arena, name));
    if (cvet_is_initializer_name(name))
        return c->view->major_version < 51 || descriptor.data[1] == ')'
               || CVET_MALFORMED(c, at + 4, SPECIAL_METHOD,
                                 "from version 51, <clinit> takes no arguments");
    return !(c->view->access_flags & CVET_ACC_INTERFACE)
           || CVET_MALFORMED(c, at + 2, SPECIAL_METHOD, "an interface cannot have a constructor");
}

static bool check_code_presence(cvet_checker *c, const uint8_t *at, const cvet_member *method,
                                unsigned flags)
{
    if (flags & (CVET_ACC_ABSTRACT | CVET_ACC_NATIVE))
        return !method->code
               || CVET_MALFORMED(c, at, CODE_PRESENCE, "the method is %s, but it has code",
                                 flags & CVET_ACC_NATIVE ? "native" : "abstract");
    return method->code
           || CVET_MALFORMED(c, at, CODE_PRESENCE,
                             "the method is neither abstract nor native, but it has no code");
}

static bool check_argument_slots(cvet_checker *c, const uint8_t *at, const cvet_member *method,
                                 unsigned flags)
{
    unsigned slots = c->entries[method->descriptor_index].second;
    if (!(flags & CVET_ACC_STATIC))
        slots++;
    if (slots > CVET_MOST_ARGUMENT_SLOTS)
        return CVET_MALFORMED(c, at + 4, TOO_MANY_ARGUMENTS,
                              "the parameters take %u slots, but at most 255 are allowed", slots);
    return !method->code || slots <= method->code->max_locals
           || CVET_MALFORMED(c, method->code->bytes.data - 6, ARGUMENTS_EXCEED_LOCALS,
                             "the parameters%s take %u slots, but max_locals is %u",
                             flags & CVET_ACC_STATIC ? "" : " and 'this'", slots,
                             method->code->max_locals);
}

static bool check_method(cvet_checker *c, const cvet_member *method)
{
    const uint8_t *at = c->file + method->offset;
    if (!cvet_check_decoded_text(c, (cvet_index){at + 2, method->name_index}, CVET_AS_METHOD_NAME)
        || !cvet_check_decoded_text(c, (cvet_index){at + 4, method->descriptor_index},
                                    CVET_AS_METHOD_DESCRIPTOR))
        return false;
    cvet_bytes name = cvet_checked_text(c, method->name_index);
    unsigned flags = cvet_effective_flags(c->view, method);
    return (name.data[0] != '<'
            || check_special_method(c, at, name, cvet_checked_text(c, method->descriptor_index)))
           && cvet_check_method_flags(c, at, name) && check_argument_slots(c, at, method, flags)
           && cvet_check_member_attributes(c, method, CVET_IN_METHOD)
           && check_code_presence(c, at, method, flags);
}

bool cvet_check_methods(cvet_checker *c)
{
    for (size_t i = 0; i < c->view->methods.count; i++)
        if (!check_method(c, &c->view->methods.items[i]))
            return false;
    return check_distinct(c, c->view->methods);
}
