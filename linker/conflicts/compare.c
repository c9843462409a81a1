#include "linker/conflicts/compare.h"

#include "classvet/classfile.h"
#include "loader/name_map.h"
#include "loader/scan/host.h"
#include "parser/hash.h"
#include "parser/spelling.h"

enum {
    VISIBLE = CVET_ACC_PUBLIC | CVET_ACC_PROTECTED,
    /* What a class that was compiled against one copy can notice in another. */
    NOTICED = VISIBLE | CVET_ACC_STATIC | CVET_ACC_FINAL | CVET_ACC_ABSTRACT | CVET_ACC_INTERFACE,
    MOST_LISTED = 20,
};

/* The class itself has no descriptor, and a supertype has no flags either. */
typedef struct {
    cvet_bytes name, descriptor;
    struct {
        uint32_t name, descriptor, flags; /* the first two are hashes */
    } key;
} api_part;

typedef CVET_VECTOR(api_part) api;

static const uint32_t supertype_mark = UINT32_MAX;

static void add_part(cvet_arena *arena, api *parts, cvet_bytes name, cvet_bytes descriptor,
                     uint32_t flags)
{
    if (name.data)
        (void)CVET_APPEND(
            arena, parts,
            (api_part){name,
                       descriptor,
                       {cvet_hash(name), descriptor.data ? cvet_hash(descriptor) : 0, flags}});
}

static void add_members(cvet_arena *arena, api *parts, const cvet_class *view, cvet_members members)
{
    for (const cvet_member *m = members.items; m && m < members.items + members.count; m++)
        if (m->access_flags & VISIBLE)
            add_part(arena, parts, cvet_utf8_at(view, m->name_index),
                     cvet_utf8_at(view, m->descriptor_index), m->access_flags & NOTICED);
}

static bool read_api(cvet_arena *arena, cvet_bytes bytes, api *parts)
{
    cvet_parse_result result;
    if (cvet_decode(arena, bytes, &result) != CVET_OK)
        return false;
    const cvet_class *view = result.view;
    const cvet_bytes none = {0};
    add_part(arena, parts, cvet_class_name_at(view, view->this_class), none,
             view->access_flags & NOTICED);
    add_part(arena, parts, cvet_class_name_at(view, view->super_class), none, supertype_mark);
    for (size_t i = 0; i < view->interface_count; i++)
        add_part(arena, parts, cvet_class_name_at(view, view->interfaces[i]), none, supertype_mark);
    add_members(arena, parts, view, view->fields);
    add_members(arena, parts, view, view->methods);
    return true;
}

static const char *spell_part(cvet_arena *arena, const api_part *part)
{
    uint32_t flags = part->key.flags;
    if (flags == supertype_mark)
        return cvet_format(arena, "supertype %s",
                           cvet_spell_class(arena, part->name, CVET_QUALIFIED));
    const char *what =
        !part->descriptor.data ? (flags & CVET_ACC_INTERFACE ? "interface" : "class")
        : cvet_starts_with(part->descriptor, CVET_LITERAL("("))
            ? cvet_spell_method(arena, part->name, part->descriptor, CVET_QUALIFIED)
            : cvet_format(arena, "%s %s",
                          cvet_spell_descriptor(arena, part->descriptor, CVET_QUALIFIED),
                          cvet_spell(arena, part->name));
    return cvet_format(arena, "%s%s%s%s%s",
                       flags & CVET_ACC_PUBLIC      ? "public "
                       : flags & CVET_ACC_PROTECTED ? "protected "
                                                    : "",
                       flags & CVET_ACC_STATIC ? "static " : "",
                       flags & CVET_ACC_FINAL ? "final " : "",
                       flags & CVET_ACC_ABSTRACT ? "abstract " : "", what);
}

static cvet_bytes key_of(const api_part *part)
{
    return (cvet_bytes){(const uint8_t *)&part->key, sizeof part->key};
}

static cvet_strings parts_only_in(api own, api other, cvet_arena *scratch, cvet_arena *arena)
{
    cvet_name_map index = {0};
    for (size_t i = 0; i < other.count; i++) {
        void **slot = cvet_name_map_insert(scratch, &index, key_of(&other.items[i]));
        if (slot)
            *slot = &other.items[i];
    }
    cvet_string_list only = {0};
    for (size_t i = 0; i < own.count && only.count < MOST_LISTED; i++) {
        const api_part *part = &own.items[i];
        const api_part *match = cvet_name_map_find(&index, key_of(part));
        if (!match || !cvet_equal(match->name, part->name)
            || !cvet_equal(match->descriptor, part->descriptor))
            (void)CVET_APPEND(arena, &only, spell_part(arena, part));
    }
    return cvet_strings_of(only);
}

void cvet_find_difference(cvet_bytes winner, cvet_bytes hidden, cvet_arena *scratch,
                          cvet_arena *arena, cvet_duplicate *duplicate)
{
    api of_winner = {0};
    api of_hidden = {0};
    duplicate->difference = CVET_NOT_COMPARED;
    if (!winner.data || !hidden.data)
        return;
    if (cvet_equal(winner, hidden)) {
        duplicate->difference = CVET_IDENTICAL;
    } else if (read_api(scratch, winner, &of_winner) && read_api(scratch, hidden, &of_hidden)) {
        duplicate->only_hidden = parts_only_in(of_hidden, of_winner, scratch, arena);
        duplicate->only_winner = parts_only_in(of_winner, of_hidden, scratch, arena);
        bool differs = duplicate->only_hidden.count + duplicate->only_winner.count > 0;
        duplicate->difference = differs ? CVET_DIFFERENT_API : CVET_DIFFERENT_CODE;
    }
}
