/* JVMS 4.7: the attributes of a class, field, method or record component, as far as HotSpot reads
 * them. */
#include "parser/checker.h"

_Static_assert(CVET_ATTRIBUTE_COUNT <= 32, "a set of kinds is a uint32_t");

bool cvet_check_first_of_kind(cvet_checker *c, const cvet_attribute *attribute, uint32_t *seen)
{
    uint32_t bit = 1U << attribute->kind;
    if (*seen & bit)
        return CVET_MALFORMED(c, cvet_attribute_start(attribute), DUPLICATE_ATTRIBUTE,
                              "a second %s attribute is not allowed",
                              cvet_attribute_name(attribute->kind));
    *seen |= bit;
    return true;
}

static cvet_tag constant_tag_for(cvet_bytes descriptor)
{
    switch (descriptor.data[0]) {
    case 'J':
        return CVET_TAG_Long;
    case 'F':
        return CVET_TAG_Float;
    case 'D':
        return CVET_TAG_Double;
    case 'L':
    case '[':
        return cvet_equal(descriptor, CVET_LITERAL("Ljava/lang/String;")) ? CVET_TAG_String
                                                                          : CVET_TAG_None;
    default:
        return CVET_TAG_Integer;
    }
}

static bool check_constant_value(cvet_checker *c, const cvet_attribute *attribute,
                                 const cvet_member *field)
{
    if (!cvet_check_length(c, attribute, 2))
        return false;
    cvet_bytes descriptor = cvet_text(c->view, field->descriptor_index);
    unsigned index = cvet_u2(attribute->body.data);
    cvet_tag found = cvet_tag_at(c->view, index);
    return (found != CVET_TAG_None && found == constant_tag_for(descriptor))
           || CVET_MALFORMED(c, attribute->body.data, CONSTANT_VALUE,
                             "field %s has the type %s, so its value cannot be #%u (%s)",
                             cvet_spell(c->arena, cvet_text(c->view, field->name_index)),
                             cvet_spell_descriptor(c->arena, descriptor, CVET_SIMPLE), index,
                             cvet_tag_name(found));
}

static bool check_one_index(cvet_checker *c, const cvet_attribute *attribute, cvet_tag tag)
{
    return cvet_check_length(c, attribute, 2)
           && cvet_check_index(c, attribute->body.data, tag, cvet_attribute_name(attribute->kind));
}

static bool check_class_list(cvet_checker *c, const cvet_attribute *attribute)
{
    cvet_bytes rows;
    if (!cvet_check_table(c, attribute, 2, &rows))
        return false;
    for (size_t at = 0; at < rows.size; at += 2)
        if (!cvet_check_index(c, rows.data + at, CVET_TAG_Class, "each entry"))
            return false;
    return true;
}

static bool check_enclosing_method(cvet_checker *c, const cvet_attribute *attribute)
{
    const uint8_t *body = attribute->body.data;
    return cvet_check_length(c, attribute, 4)
           && cvet_check_index(c, body, CVET_TAG_Class, "class_index")
           && cvet_check_optional_index(c, body + 2, CVET_TAG_NameAndType, "method_index");
}

static bool check_bootstrap_methods(cvet_checker *c, const cvet_attribute *attribute)
{
    cvet_reader reader = cvet_reader_of(attribute->body);
    uint16_t count;
    if (!cvet_read_u2(&reader, &count))
        return cvet_reject_contents(c, attribute);
    for (unsigned i = 0; i < count; i++) {
        cvet_bytes handle;
        cvet_bytes arguments;
        if (!cvet_read_bytes(&reader, 2, &handle) || !cvet_read_table(&reader, 2, &arguments))
            return cvet_reject_contents(c, attribute);
        if (!cvet_check_index(c, handle.data, CVET_TAG_MethodHandle, "bootstrap_method_ref"))
            return false;
        for (size_t at = 0; at < arguments.size; at += 2) {
            if (!cvet_is_loadable(cvet_tag_at(c->view, cvet_u2(arguments.data + at)))) {
                cvet_report_wrong_constant(c, arguments.data + at, "a bootstrap argument",
                                           "loadable");
                return false;
            }
        }
    }
    return reader.left == 0 || cvet_reject_contents(c, attribute);
}

static bool check_contents(cvet_checker *c, const cvet_attribute *attribute,
                           const cvet_member *member)
{
    cvet_bytes body = attribute->body;
    switch (attribute->kind) {
    case CVET_ATTRIBUTE_ConstantValue:
        return check_constant_value(c, attribute, member);
    case CVET_ATTRIBUTE_Signature:
    case CVET_ATTRIBUTE_SourceFile:
        return check_one_index(c, attribute, CVET_TAG_Utf8);
    case CVET_ATTRIBUTE_NestHost:
        return check_one_index(c, attribute, CVET_TAG_Class);
    case CVET_ATTRIBUTE_Exceptions:
    case CVET_ATTRIBUTE_NestMembers:
    case CVET_ATTRIBUTE_PermittedSubclasses:
        return check_class_list(c, attribute);
    case CVET_ATTRIBUTE_MethodParameters:
        return cvet_check_length(c, attribute, 1 + (body.size ? 4U * body.data[0] : 0));
    case CVET_ATTRIBUTE_EnclosingMethod:
        return check_enclosing_method(c, attribute);
    case CVET_ATTRIBUTE_BootstrapMethods:
        return check_bootstrap_methods(c, attribute);
    default:
        return true;
    }
}

static bool check_attribute(cvet_checker *c, const cvet_attribute *attribute,
                            const cvet_member *member, uint32_t *seen)
{
    if (CVET_LIKELY(attribute->kind == CVET_ATTRIBUTE_Code))
        return cvet_check_first_of_kind(c, attribute, seen)
               && cvet_check_code(c, attribute, member);
    switch (attribute->kind) {
    case CVET_ATTRIBUTE_Unknown:
        return cvet_check_index(c, cvet_attribute_start(attribute), CVET_TAG_Utf8,
                                "attribute_name_index");
    case CVET_ATTRIBUTE_Module:
    case CVET_ATTRIBUTE_ModulePackages:
    case CVET_ATTRIBUTE_ModuleMainClass:
        return true;
    case CVET_ATTRIBUTE_Synthetic:
    case CVET_ATTRIBUTE_Deprecated:
        return cvet_check_length(c, attribute, 0);
    case CVET_ATTRIBUTE_ConstantValue:
        if (member->access_flags & CVET_ACC_STATIC)
            break;
        if (*seen & 1U << attribute->kind)
            return true;
        *seen |= 1U << attribute->kind;
        return cvet_note_lax(c, (cvet_lax_attribute){attribute, member, CVET_IN_FIELD});
    default:
        break;
    }
    return cvet_check_first_of_kind(c, attribute, seen) && check_contents(c, attribute, member);
}

/* Whether the kind holds more than HotSpot reads. None of those can be repeated. */
static bool is_lax(cvet_attribute_kind kind)
{
    const uint32_t fully_read =
        1U << CVET_ATTRIBUTE_Unknown | 1U << CVET_ATTRIBUTE_Code | 1U << CVET_ATTRIBUTE_SourceFile
        | 1U << CVET_ATTRIBUTE_ConstantValue | 1U << CVET_ATTRIBUTE_Synthetic
        | 1U << CVET_ATTRIBUTE_Deprecated | 1U << CVET_ATTRIBUTE_BootstrapMethods
        | 1U << CVET_ATTRIBUTE_Record | 1U << CVET_ATTRIBUTE_Module
        | 1U << CVET_ATTRIBUTE_ModulePackages | 1U << CVET_ATTRIBUTE_ModuleMainClass;
    return !(fully_read >> kind & 1);
}

static bool check_attributes(cvet_checker *c, cvet_attributes attributes, const cvet_member *member,
                             unsigned place)
{
    uint32_t seen = 0;
    for (size_t i = 0; i < attributes.count; i++) {
        const cvet_attribute *attribute = &attributes.items[i];
        if (!check_attribute(c, attribute, member, &seen)
            || (is_lax(attribute->kind)
                && !cvet_note_lax(c, (cvet_lax_attribute){attribute, member, place})))
            return false;
    }
    return true;
}

bool cvet_check_member_attributes(cvet_checker *c, const cvet_member *member, unsigned place)
{
    return check_attributes(c, member->attributes, member, place);
}

static bool check_record(cvet_checker *c, const cvet_attribute *attribute)
{
    cvet_members components = c->view->components;
    if (components.count == 0 && !cvet_equal(attribute->body, CVET_LITERAL("\0\0")))
        return cvet_reject_contents(c, attribute);
    for (size_t i = 0; i < components.count; i++) {
        const cvet_member *component = &components.items[i];
        const uint8_t *at = c->view->bytes.data + component->offset;
        if (!cvet_check_text(c, at, CVET_AS_FIELD_NAME)
            || !cvet_check_text(c, at + 2, CVET_AS_FIELD_DESCRIPTOR)
            || !cvet_check_member_attributes(c, component, CVET_IN_COMPONENT))
            return false;
    }
    return true;
}

static bool check_bootstrap_indexes(cvet_checker *c, const cvet_attribute *methods)
{
    if (!c->highest_dynamic)
        return true;
    unsigned needed = cvet_entry(c->view, c->highest_dynamic)->first;
    const uint8_t *at = cvet_constant_start(c->view, c->highest_dynamic) + 1;
    if (!methods)
        return CVET_MALFORMED(c, at, BOOTSTRAP_METHOD,
                              "constant #%u is dynamic, but the class has no BootstrapMethods",
                              c->highest_dynamic);
    return needed < cvet_u2(methods->body.data)
           || CVET_MALFORMED(c, at, BOOTSTRAP_METHOD,
                             "constant #%u needs bootstrap method %u, but the class has only %u",
                             c->highest_dynamic, needed, cvet_u2(methods->body.data));
}

bool cvet_check_class_attributes(cvet_checker *c)
{
    cvet_attributes attributes = c->view->attributes;
    static const cvet_member no_member;
    if (!check_attributes(c, attributes, &no_member, CVET_IN_CLASS))
        return false;
    const cvet_attribute *of_kind[CVET_ATTRIBUTE_COUNT] = {0};
    for (size_t i = 0; i < attributes.count; i++)
        of_kind[attributes.items[i].kind] = &attributes.items[i];

    const cvet_attribute *host = of_kind[CVET_ATTRIBUTE_NestHost];
    if (host && of_kind[CVET_ATTRIBUTE_NestMembers])
        return CVET_MALFORMED(c, cvet_attribute_start(host), NEST_CONFLICT,
                              "the class has both NestHost and NestMembers");
    const cvet_attribute *permitted = of_kind[CVET_ATTRIBUTE_PermittedSubclasses];
    if (permitted && c->view->access_flags & CVET_ACC_FINAL)
        return CVET_MALFORMED(c, cvet_attribute_start(permitted), FINAL_SEALED,
                              "the class is final, but it lists permitted subclasses");
    const cvet_attribute *inner_classes = of_kind[CVET_ATTRIBUTE_InnerClasses];
    const cvet_attribute *record = of_kind[CVET_ATTRIBUTE_Record];
    return (!inner_classes || cvet_check_inner_classes(c, inner_classes))
           && (!record || check_record(c, record))
           && check_bootstrap_indexes(c, of_kind[CVET_ATTRIBUTE_BootstrapMethods]);
}
