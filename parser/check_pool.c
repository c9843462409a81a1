/* JVMS 4.4. HotSpot checks every constant, used or not. */
#include "parser/checker.h"
#include "parser/utf8.h"

enum {
    REF_getField = 1,
    REF_putStatic = 4,
    REF_invokeVirtual = 5,
    REF_invokeStatic = 6,
    REF_invokeSpecial = 7,
    REF_newInvokeSpecial = 8,
    REF_invokeInterface = 9,

    SPARE_PARTS = 512, /* with one for each constant, these are enough for most classes */
};

bool cvet_map_pool(cvet_checker *c)
{
    const cvet_class *view = c->view;
    struct cvet_pool *pool = view->pool;
    cvet_bytes constants = cvet_slice(view->bytes, CVET_FIRST_CONSTANT_AT, pool->header);
    if (!(pool->descriptors = CVET_NEW(c->arena, uint16_t, view->pool_count))
        || !CVET_RESERVE(c->arena, &pool->parts, view->pool_count + (size_t)SPARE_PARTS)
        || !cvet_map_text(c->arena, constants, cvet_widest_vectors(), &pool->text_map))
        return false;
    pool->unusual_in_text = pool->text_map.unusual_count - pool->unusual_outside_text;
    cvet_start_checker(c);
    return true;
}

/* The usual bytes are all sound, so this stops once it has seen the others. */
static bool check_encodings(cvet_checker *c)
{
    const struct cvet_pool *pool = c->view->pool;
    size_t unseen = pool->unusual_in_text;
    for (const uint16_t *index = pool->with_tag[CVET_TAG_Utf8]; unseen > 0 && *index; index++) {
        cvet_bytes text = cvet_checked_text(c, *index);
        size_t unusual = cvet_count_unusual(text);
        size_t bad = unusual ? cvet_find_bad_utf8(text, c->view->major_version <= 47) : text.size;
        if (bad < text.size)
            return CVET_MALFORMED(
                c, text.data + bad, BAD_UTF8,
                "constant #%u is not modified UTF-8: byte %zu of its text is %02X", *index, bad,
                text.data[bad]);
        unseen -= unusual;
    }
    return true;
}

static bool check_tag_version(cvet_checker *c, cvet_tag tag)
{
    uint32_t index = *c->view->pool->with_tag[tag];
    unsigned needed = index ? cvet_first_version_of((uint8_t)tag) : 0;
    return c->view->major_version >= needed
           || CVET_MALFORMED(
               c, cvet_constant_start(c->view, index), POOL_TAG,
               "constant #%u is of kind %s, which needs class-file version %u, not %u", index,
               cvet_tag_name(tag), needed, c->view->major_version);
}

CVET_INLINE cvet_index first_of(const cvet_checker *c, const cvet_pool_entry *entry)
{
    return (cvet_index){c->file + entry->offset, entry->first};
}

CVET_INLINE cvet_index second_of(const cvet_checker *c, const cvet_pool_entry *entry)
{
    return (cvet_index){c->file + entry->offset + 2, entry->second};
}

/* The descriptor decides whether the name is judged as a method's or a field's. */
CVET_INLINE bool check_name_and_type(cvet_checker *c, cvet_index name, cvet_index type)
{
    if (!cvet_check_decoded_index(c, type, CVET_TAG_Utf8, "descriptor_index"))
        return false;
    const cvet_pool_entry *descriptor = &c->entries[type.value];
    if (descriptor->lead == '(' && descriptor->first > 0)
        return cvet_check_decoded_text(c, name, CVET_AS_METHOD_NAME)
               && cvet_check_decoded_text(c, type, CVET_AS_METHOD_DESCRIPTOR);
    return cvet_check_decoded_text(c, name, CVET_AS_FIELD_NAME)
           && cvet_check_decoded_text(c, type, CVET_AS_FIELD_DESCRIPTOR);
}

/* The constant names a NameAndType, and those have been checked. It gets a copy of what that holds,
 * to spare each instruction a chain of loads. */
CVET_INLINE bool check_typed_name(cvet_checker *c, cvet_pool_entry *entry, bool of_method)
{
    if (!cvet_check_decoded_index(c, second_of(c, entry), CVET_TAG_NameAndType,
                                  "name_and_type_index"))
        return false;
    const cvet_pool_entry *name_and_type = &c->entries[entry->second];
    entry->member = (cvet_typed_name){name_and_type->second, name_and_type->first};
    entry->lead = c->entries[name_and_type->first].lead;
    cvet_text_role role = of_method ? CVET_AS_METHOD_DESCRIPTOR : CVET_AS_FIELD_DESCRIPTOR;
    return CVET_LIKELY(c->entries[name_and_type->second].roles & role)
           || cvet_check_decoded_text(c, second_of(c, name_and_type), role);
}

CVET_COLD static bool reject_special_reference(cvet_checker *c, const uint8_t *body)
{
    cvet_reference method = cvet_reference_at(c->view, cvet_u2(body + 2));
    if (!cvet_is_constructor_name(method.name))
        return CVET_MALFORMED(c, body + 2, SPECIAL_METHOD, "a Methodref cannot name <clinit>");
    return CVET_MALFORMED(c, body + 2, SPECIAL_METHOD,
                          "<init> must return void, but a Methodref gives it the descriptor %s",
                          cvet_spell(c->arena, method.descriptor));
}

/* The name is legal, so its size tells <init> from <clinit>. Too many references are to <init> for
 * a branch on that to be predicted. */
CVET_INLINE bool check_special_reference(cvet_checker *c, const cvet_pool_entry *reference)
{
    bool is_void = cvet_returns_void(cvet_checked_text(c, reference->member.descriptor));
    unsigned faults = (c->entries[reference->member.name].first ^ (sizeof "<init>" - 1)) | !is_void;
    return CVET_LIKELY(faults * (reference->lead == '<') == 0)
           || (reject_special_reference(c, c->file + reference->offset), false);
}

static bool handle_takes(unsigned kind, cvet_tag tag, unsigned version)
{
    if (kind <= REF_putStatic)
        return tag == CVET_TAG_Fieldref;
    if (kind == REF_invokeInterface)
        return tag == CVET_TAG_InterfaceMethodref;
    return tag == CVET_TAG_Methodref
           || (tag == CVET_TAG_InterfaceMethodref && version >= 52
               && (kind == REF_invokeStatic || kind == REF_invokeSpecial));
}

static bool check_method_handle(cvet_checker *c, const uint8_t *body)
{
    unsigned kind = body[0];
    unsigned index = cvet_u2(body + 1);
    cvet_tag tag = cvet_tag_at(c->view, index);
    if (kind < REF_getField || kind > REF_invokeInterface)
        return CVET_MALFORMED(c, body, METHOD_HANDLE,
                              "a method handle's kind is from 1 to 9, not %u", kind);
    if (!handle_takes(kind, tag, c->view->major_version))
        return CVET_MALFORMED(c, body + 1, METHOD_HANDLE,
                              "in version %u, a method handle of kind %u cannot refer to #%u (%s)",
                              c->view->major_version, kind, index, cvet_tag_name(tag));
    cvet_bytes name = cvet_reference_at(c->view, index).name;
    return kind < REF_invokeVirtual || kind == REF_invokeInterface
           || cvet_is_constructor_name(name) == (kind == REF_newInvokeSpecial)
           || CVET_MALFORMED(c, body + 1, METHOD_HANDLE,
                             "a method handle of kind %u names %s, but kind 8 is for <init> and "
                             "nothing else",
                             kind, cvet_spell(c->arena, name));
}

static bool check_dynamic(cvet_checker *c, cvet_pool_entry *entry)
{
    if (!c->highest_dynamic || entry->first > c->entries[c->highest_dynamic].first)
        c->highest_dynamic = (uint16_t)(entry - c->entries);
    return check_typed_name(c, entry, entry->tag == CVET_TAG_InvokeDynamic);
}

CVET_INLINE bool check_constant(cvet_checker *c, cvet_pool_entry *entry, cvet_tag tag)
{
    cvet_index first = first_of(c, entry);
    switch (tag) {
    case CVET_TAG_Class:
        return cvet_check_decoded_text(c, first, CVET_AS_CLASS_NAME);
    case CVET_TAG_String:
        return cvet_check_decoded_index(c, first, CVET_TAG_Utf8, "string_index");
    case CVET_TAG_Fieldref:
    case CVET_TAG_Methodref:
    case CVET_TAG_InterfaceMethodref:
        return cvet_check_decoded_index(c, first, CVET_TAG_Class, "class_index")
               && check_typed_name(c, entry, tag != CVET_TAG_Fieldref)
               && (tag != CVET_TAG_Methodref || check_special_reference(c, entry));
    case CVET_TAG_NameAndType:
        return check_name_and_type(c, first, second_of(c, entry));
    case CVET_TAG_MethodHandle:
        return check_method_handle(c, first.at);
    case CVET_TAG_MethodType:
        return cvet_check_decoded_text(c, first, CVET_AS_METHOD_DESCRIPTOR);
    case CVET_TAG_Dynamic:
    case CVET_TAG_InvokeDynamic:
        return check_dynamic(c, entry);
    default:
        return true;
    }
}

CVET_INLINE bool check_all(cvet_checker *c, cvet_tag tag)
{
    CVET_FOR_EACH_CONSTANT (index, c->view, tag)
        if (!check_constant(c, &c->entries[index], tag))
            return false;
    return true;
}

/* Each kind comes after those that it refers to. */
bool cvet_check_pool(cvet_checker *c)
{
    for (cvet_tag tag = CVET_TAG_MethodHandle; tag <= CVET_TAG_Package; tag++)
        if (!check_tag_version(c, tag))
            return false;
    if (!check_encodings(c))
        return false;
    /* HotSpot leaves a module's pool unchecked, to fail on ACC_MODULE instead. */
    return cvet_has_module_constant(c->view)
           || (check_all(c, CVET_TAG_Class) && check_all(c, CVET_TAG_String)
               && check_all(c, CVET_TAG_NameAndType) && check_all(c, CVET_TAG_Fieldref)
               && check_all(c, CVET_TAG_Methodref) && check_all(c, CVET_TAG_InterfaceMethodref)
               && check_all(c, CVET_TAG_MethodHandle) && check_all(c, CVET_TAG_MethodType)
               && check_all(c, CVET_TAG_Dynamic) && check_all(c, CVET_TAG_InvokeDynamic));
}
