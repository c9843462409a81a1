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
};

static bool check_encoding(cvet_checker *c)
{
    for (uint32_t index = 1; index < c->view->pool_count; index++) {
        cvet_bytes text = cvet_utf8_at(c->view, index);
        size_t bad = cvet_find_bad_utf8(text, c->view->major_version <= 47);
        if (bad < text.size)
            return CVET_MALFORMED(
                c, text.data + bad, BAD_UTF8,
                "constant #%u is not modified UTF-8: byte %zu of its text is %02X", index, bad,
                text.data[bad]);
    }
    return true;
}

static bool check_tag_version(cvet_checker *c, uint32_t index)
{
    cvet_tag tag = cvet_tag_at(c->view, index);
    unsigned needed = cvet_first_version_of((uint8_t)tag);
    return c->view->major_version >= needed
           || CVET_MALFORMED(
               c, cvet_constant_start(c->view, index), POOL_TAG,
               "constant #%u is of kind %s, which needs class-file version %u, not %u", index,
               cvet_tag_name(tag), needed, c->view->major_version);
}

static bool is_method_type(cvet_bytes descriptor)
{
    return descriptor.size > 0 && descriptor.data[0] == '(';
}

/* The descriptor decides whether the name is judged as a method's or a field's. */
static bool check_name_and_type(cvet_checker *c, const uint8_t *body)
{
    if (!cvet_check_index(c, body + 2, CVET_TAG_Utf8, "descriptor_index"))
        return false;
    if (is_method_type(cvet_text(c->view, cvet_u2(body + 2))))
        return cvet_check_text(c, body, CVET_AS_METHOD_NAME)
               && cvet_check_text(c, body + 2, CVET_AS_METHOD_DESCRIPTOR);
    return cvet_check_text(c, body, CVET_AS_FIELD_NAME)
           && cvet_check_text(c, body + 2, CVET_AS_FIELD_DESCRIPTOR);
}

/* The u2 at `at` names a NameAndType, which is checked here if its own turn has not come. */
CVET_INLINE bool check_typed_name(cvet_checker *c, const uint8_t *at, bool of_method)
{
    if (!cvet_check_index(c, at, CVET_TAG_NameAndType, "name_and_type_index"))
        return false;
    const uint8_t *body = c->view->bytes.data + cvet_entry(c->view, cvet_u2(at))->offset;
    if (of_method)
        return cvet_check_text(c, body + 2, CVET_AS_METHOD_DESCRIPTOR)
               && cvet_check_text(c, body, CVET_AS_METHOD_NAME);
    return cvet_check_text(c, body + 2, CVET_AS_FIELD_DESCRIPTOR);
}

static bool check_special_reference(cvet_checker *c, const uint8_t *body)
{
    const cvet_pool_entry *name_and_type = cvet_entry(c->view, cvet_u2(body + 2));
    cvet_bytes name = cvet_text(c->view, name_and_type->first);
    if (name.data[0] != '<')
        return true;
    if (!cvet_is_constructor_name(name))
        return CVET_MALFORMED(c, body + 2, SPECIAL_METHOD, "a Methodref cannot name <clinit>");
    cvet_bytes descriptor = cvet_text(c->view, name_and_type->second);
    return cvet_returns_void(descriptor)
           || CVET_MALFORMED(c, body + 2, SPECIAL_METHOD,
                             "<init> must return void, but a Methodref gives it the descriptor %s",
                             cvet_spell(c->arena, descriptor));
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

static bool check_dynamic(cvet_checker *c, uint32_t index, const uint8_t *body)
{
    if (!c->highest_dynamic || cvet_u2(body) > cvet_entry(c->view, c->highest_dynamic)->first)
        c->highest_dynamic = (uint16_t)index;
    return check_typed_name(c, body + 2, cvet_tag_at(c->view, index) == CVET_TAG_InvokeDynamic);
}

static bool check_constant(cvet_checker *c, uint32_t index)
{
    const cvet_pool_entry *entry = cvet_entry(c->view, index);
    const uint8_t *body = c->view->bytes.data + entry->offset;
    switch (entry->tag) {
    case CVET_TAG_Class:
        return cvet_check_text(c, body, CVET_AS_CLASS_NAME);
    case CVET_TAG_String:
        return cvet_check_index(c, body, CVET_TAG_Utf8, "string_index");
    case CVET_TAG_Fieldref:
        return cvet_check_index(c, body, CVET_TAG_Class, "class_index")
               && check_typed_name(c, body + 2, false);
    case CVET_TAG_Methodref:
    case CVET_TAG_InterfaceMethodref:
        return cvet_check_index(c, body, CVET_TAG_Class, "class_index")
               && check_typed_name(c, body + 2, true)
               && (entry->tag != CVET_TAG_Methodref || check_special_reference(c, body));
    case CVET_TAG_NameAndType:
        return check_name_and_type(c, body);
    case CVET_TAG_MethodHandle:
        return check_tag_version(c, index) && check_method_handle(c, body);
    case CVET_TAG_MethodType:
        return check_tag_version(c, index) && cvet_check_text(c, body, CVET_AS_METHOD_DESCRIPTOR);
    case CVET_TAG_Dynamic:
    case CVET_TAG_InvokeDynamic:
        return check_tag_version(c, index) && check_dynamic(c, index, body);
    default:
        return true;
    }
}

static bool check_tag_versions(cvet_checker *c)
{
    for (uint32_t index = 1; index < c->view->pool_count; index++)
        if (!check_tag_version(c, index))
            return false;
    return true;
}

bool cvet_check_pool(cvet_checker *c)
{
    const cvet_class *view = c->view;
    if (view->pool->has_unusual_text && !check_encoding(c))
        return false;
    /* HotSpot leaves a module's pool unchecked, to fail on ACC_MODULE instead. */
    if (view->pool->has_module_constant)
        return check_tag_versions(c);
    for (uint32_t index = 1; index < view->pool_count; index++)
        if (cvet_entry(view, index)->tag > CVET_TAG_Double && !check_constant(c, index))
            return false;
    return true;
}
