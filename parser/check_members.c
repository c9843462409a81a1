/* JVMS 4.5 and 4.6: fields and methods. */
#include "parser/checker.h"
#include "parser/index_set.h"

typedef struct {
    const cvet_class *view;
    const cvet_member *members, *sought;
} member_key;

static bool is_same_member(const void *key, uint32_t item)
{
    const member_key *k = key;
    const cvet_member *other = &k->members[item];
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

static bool check_distinct(cvet_checker *c, cvet_members members)
{
    if (members.count < 2)
        return true;
    cvet_index_set seen = {0};
    if (!cvet_index_set_reserve(c->scratch, &seen, members.count))
        return false;
    for (uint32_t i = 0; i < members.count; i++) {
        const cvet_member *member = &members.items[i];
        uint32_t hash = cvet_combine_hashes(cvet_remember_hash(c->view, member->name_index),
                                            cvet_remember_hash(c->view, member->descriptor_index));
        member_key key = {c->view, members.items, member};
        uint32_t first = cvet_index_set_add(&seen, hash, is_same_member, &key, i);
        if (first != i)
            return reject_duplicate(c, member, first);
    }
    return true;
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
    if (!cvet_check_text(c, at + 2, CVET_AS_METHOD_NAME)
        || !cvet_check_text(c, at + 4, CVET_AS_METHOD_DESCRIPTOR))
        return false;
    cvet_bytes name = cvet_checked_text(c, method->name_index);
    bool is_special = name.data[0] == '<';
    unsigned flags = is_special ? cvet_effective_flags(c->view, method) : method->access_flags;
    return (!is_special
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
