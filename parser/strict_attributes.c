/* JVMS 4.7: what HotSpot leaves unread in the attributes that it knows. */
#include "parser/instruction.h"
#include "parser/strict_checker.h"
#include "parser/utf8.h"

enum {
    INNER_CLASS_SIZE = 8,
    VARIABLE_SIZE = 10,
    FIRST_VERSION_OF_JAVA_5 = 49,
    FIRST_VERSION_OF_JAVA_7 = 51,
    FIRST_VERSION_OF_JAVA_8 = 52,
};

static void map_boundaries(bool *is_boundary, cvet_bytes code)
{
    memset(is_boundary, false, code.size + 1);
    cvet_instruction instruction;
    size_t pc = 0;
    while (pc < code.size) {
        is_boundary[pc] = true;
        uint32_t length = cvet_opcodes[code.data[pc]].length;
        if (length == 0 && !cvet_decode_instruction(code, (uint32_t)pc, &instruction))
            break;
        pc += length ? length : instruction.length;
    }
    if (pc != code.size)
        memset(is_boundary, true, code.size);
}

bool cvet_is_boundary(cvet_strict_checker *s, const cvet_code *code, uint32_t pc)
{
    if (pc == 0 || pc >= code->bytes.size)
        return pc <= code->bytes.size;
    if (s->mapped_code != code) {
        if (!CVET_RESERVE(s->c.scratch, &s->is_boundary, code->bytes.size + 1))
            return true;
        s->mapped_code = code;
        map_boundaries(s->is_boundary.items, code->bytes);
    }
    return s->is_boundary.items[pc];
}

bool cvet_check_variable_range(cvet_strict_checker *s, const cvet_code *code, const uint8_t *at)
{
    uint32_t start = cvet_u2(at);
    uint32_t end = start + cvet_u2(at + 2);
    bool starts_well = cvet_is_boundary(s, code, start);
    return (starts_well && cvet_is_boundary(s, code, end))
           || CVET_MALFORMED(&s->c, at, VARIABLE_RANGE,
                             "a variable lives from pc %u to %u, but no instruction starts at %u",
                             start, end, starts_well ? end : start);
}

/* The verifier looks at the ranges in a LocalVariableTable, since it has the instructions at hand.
 */
static void check_generic_variables(cvet_strict_checker *s, const cvet_code *code,
                                    const cvet_attribute *attribute, bool check_ranges)
{
    for (size_t at = 2; at < attribute->body.size; at += VARIABLE_SIZE) {
        const uint8_t *row = attribute->body.data + at;
        if (check_ranges)
            CVET_WARN_UNLESS(s, VARIABLE_RANGE, cvet_check_variable_range(s, code, row));
        CVET_WARN_UNLESS(s, MALFORMED_SIGNATURE,
                         cvet_check_signature(s, row + 6, CVET_FIELD_SIGNATURE));
    }
}

static void check_code(cvet_strict_checker *s, const cvet_member *method)
{
    const cvet_code *code = method->code;
    unsigned version = s->c.view->major_version;
    bool has_variables = false; /* then HotSpot has matched each generic variable with one */
    uint32_t seen = 0;
    for (size_t i = 0; i < code->attributes.count; i++) {
        const cvet_attribute *attribute = &code->attributes.items[i];
        cvet_attribute_kind kind = attribute->kind;
        if (kind == CVET_ATTRIBUTE_LocalVariableTable) {
            has_variables |= attribute->body.size > 2;
        } else if (kind == CVET_ATTRIBUTE_LocalVariableTypeTable) {
            check_generic_variables(s, code, attribute, !has_variables);
        } else if ((kind == CVET_ATTRIBUTE_RuntimeVisibleTypeAnnotations
                    || kind == CVET_ATTRIBUTE_RuntimeInvisibleTypeAnnotations)
                   && version >= FIRST_VERSION_OF_JAVA_8) {
            CVET_WARN_UNLESS(
                s, MALFORMED_TYPE_ANNOTATION,
                cvet_check_first_of_kind(&s->c, attribute, &seen)
                    && cvet_check_type_annotations(s, attribute, CVET_IN_CODE, method));
        }
    }
}

static unsigned parameter_count_of(cvet_strict_checker *s, uint16_t descriptor_index)
{
    const cvet_pool_entry *descriptor = &s->c.entries[descriptor_index];
    if (!(descriptor->roles & CVET_WITH_WIDE_PARAMETER))
        return descriptor->second;
    cvet_constant_notes *notes = &s->notes[descriptor_index];
    if (!notes->has_parameter_count) {
        notes->has_parameter_count = true;
        cvet_bytes text = cvet_text(s->c.view, descriptor_index);
        cvet_take_byte(&text, '(');
        for (cvet_field_type type; cvet_take_type(&text, &type);)
            notes->parameter_count++;
    }
    return notes->parameter_count;
}

static bool check_parameters(cvet_strict_checker *s, cvet_bytes body, const cvet_member *method)
{
    unsigned count = parameter_count_of(s, method->descriptor_index);
    if (body.data[0] != count)
        return CVET_MALFORMED(&s->c, body.data, METHOD_PARAMETERS,
                              "parameters_count is %u, but the method's descriptor has %u",
                              body.data[0], count);
    for (size_t at = 1; at < body.size; at += 4)
        if (cvet_u2(body.data + at) != 0
            && !cvet_check_text(&s->c, body.data + at, CVET_AS_FIELD_NAME))
            return false;
    return true;
}

static bool check_not_array(cvet_checker *c, const cvet_attribute *attribute, const uint8_t *at)
{
    cvet_bytes name = cvet_class_text(c->view, cvet_u2(at));
    return name.data[0] != '['
           || CVET_MALFORMED(c, at, ATTRIBUTE_CONTENTS, "%s names %s, which is an array",
                             cvet_attribute_name(attribute->kind),
                             cvet_spell_class(c->arena, name, CVET_QUALIFIED));
}

/* Classes fill the attribute from the offset `at`. */
static bool check_classes(cvet_checker *c, const cvet_attribute *attribute, size_t at)
{
    for (; at < attribute->body.size; at += 2)
        if (!check_not_array(c, attribute, attribute->body.data + at))
            return false;
    return true;
}

static bool check_inner_classes(cvet_strict_checker *s, const cvet_attribute *attribute)
{
    cvet_checker *c = &s->c;
    cvet_bytes rows;
    if (!cvet_check_table(c, attribute, INNER_CLASS_SIZE, &rows))
        return false;
    for (const uint8_t *row = rows.data; row < rows.data + rows.size; row += INNER_CLASS_SIZE) {
        cvet_constant_notes *notes = &s->notes[cvet_u2(row)];
        const char *fault = NULL;
        if (notes->has_inner_class_entry)
            fault = "has a second InnerClasses entry";
        else if (cvet_u2(row + 4) == 0 && cvet_u2(row + 2) != 0
                 && c->view->major_version >= FIRST_VERSION_OF_JAVA_7)
            fault = "is anonymous, so its InnerClasses entry cannot have an outer class";
        if (fault)
            return CVET_MALFORMED(
                c, row, INNER_CLASS_ENTRY, "%s %s",
                cvet_spell_class(c->arena, cvet_class_text(c->view, cvet_u2(row)), CVET_QUALIFIED),
                fault);
        if (!check_not_array(c, attribute, row))
            return false;
        notes->has_inner_class_entry = true;
    }
    return true;
}

static bool check_enclosing_method(cvet_checker *c, const cvet_attribute *attribute)
{
    const uint8_t *at = attribute->body.data + 2;
    cvet_reference method = cvet_reference_at(c->view, cvet_u2(at));
    if (cvet_is_initializer_name(method.name))
        return CVET_MALFORMED(c, at, ATTRIBUTE_CONTENTS,
                              "EnclosingMethod names <clinit>, but must name no method for a "
                              "class in an initializer");
    if (cvet_u2(at) != 0 && method.descriptor.data[0] != '(')
        return CVET_MALFORMED(c, at, ATTRIBUTE_CONTENTS,
                              "EnclosingMethod names %s, which is a field",
                              cvet_spell(c->arena, method.name));
    return check_not_array(c, attribute, attribute->body.data);
}

static bool check_debug_text(cvet_checker *c, cvet_bytes text)
{
    size_t bad = cvet_find_bad_utf8(text, false);
    return bad == text.size
           || CVET_MALFORMED(c, text.data + bad, LAX_UTF8,
                             "SourceDebugExtension is not modified UTF-8: byte %zu is %02X", bad,
                             text.data[bad]);
}

static bool check_named_classes(cvet_checker *c, const cvet_attribute *attribute)
{
    switch (attribute->kind) {
    case CVET_ATTRIBUTE_EnclosingMethod:
        return check_enclosing_method(c, attribute);
    case CVET_ATTRIBUTE_NestHost:
        return check_classes(c, attribute, 0);
    default:
        return check_classes(c, attribute, 2);
    }
}

static cvet_signature_kind signature_kind_in(unsigned place)
{
    return place == CVET_IN_CLASS    ? CVET_CLASS_SIGNATURE
           : place == CVET_IN_METHOD ? CVET_METHOD_SIGNATURE
                                     : CVET_FIELD_SIGNATURE;
}

/* HotSpot checks a ConstantValue only on a static field. */
static bool check_as_if_static(cvet_checker *c, cvet_member field)
{
    field.access_flags |= CVET_ACC_STATIC;
    return cvet_check_member_attributes(c, &field, CVET_IN_FIELD);
}

/* Where HotSpot knows an attribute in an older class than the JVMS does, it breaks no rule. */
CVET_INLINE void check_attribute(cvet_strict_checker *s, const cvet_attribute *attribute,
                                 unsigned place, const cvet_member *member)
{
    unsigned version = s->c.view->major_version;
    switch (attribute->kind) {
    case CVET_ATTRIBUTE_Code:
        check_code(s, member);
        break;
    case CVET_ATTRIBUTE_ConstantValue:
        CVET_WARN_UNLESS(s, ATTRIBUTE_CONTENTS, check_as_if_static(&s->c, *member));
        break;
    case CVET_ATTRIBUTE_Signature:
        CVET_WARN_UNLESS(s, MALFORMED_SIGNATURE,
                         cvet_check_signature(s, attribute->body.data, signature_kind_in(place)));
        break;
    case CVET_ATTRIBUTE_MethodParameters:
        if (version >= FIRST_VERSION_OF_JAVA_8)
            CVET_WARN_UNLESS(s, METHOD_PARAMETERS, check_parameters(s, attribute->body, member));
        break;
    case CVET_ATTRIBUTE_RuntimeVisibleAnnotations:
    case CVET_ATTRIBUTE_RuntimeInvisibleAnnotations:
    case CVET_ATTRIBUTE_RuntimeVisibleParameterAnnotations:
    case CVET_ATTRIBUTE_RuntimeInvisibleParameterAnnotations:
    case CVET_ATTRIBUTE_AnnotationDefault:
        CVET_WARN_UNLESS(s, MALFORMED_ANNOTATION, cvet_check_annotations(s, attribute));
        break;
    case CVET_ATTRIBUTE_RuntimeVisibleTypeAnnotations:
    case CVET_ATTRIBUTE_RuntimeInvisibleTypeAnnotations:
        if (version >= FIRST_VERSION_OF_JAVA_8)
            CVET_WARN_UNLESS(s, MALFORMED_TYPE_ANNOTATION,
                             cvet_check_type_annotations(s, attribute, place, member));
        break;
    case CVET_ATTRIBUTE_InnerClasses:
        CVET_WARN_UNLESS(s, INNER_CLASS_ENTRY, check_inner_classes(s, attribute));
        break;
    case CVET_ATTRIBUTE_SourceDebugExtension:
        if (version >= FIRST_VERSION_OF_JAVA_5)
            CVET_WARN_UNLESS(s, LAX_UTF8, check_debug_text(&s->c, attribute->body));
        break;
    case CVET_ATTRIBUTE_EnclosingMethod:
    case CVET_ATTRIBUTE_Exceptions:
    case CVET_ATTRIBUTE_NestHost:
    case CVET_ATTRIBUTE_NestMembers:
    case CVET_ATTRIBUTE_PermittedSubclasses:
        CVET_WARN_UNLESS(s, ATTRIBUTE_CONTENTS, check_named_classes(&s->c, attribute));
        break;
    default:
        break;
    }
}

void cvet_check_attributes_strictly(cvet_strict_checker *s, cvet_lax_attributes lax)
{
    for (size_t i = 0; i < lax.count; i++)
        check_attribute(s, lax.items[i].attribute, lax.items[i].place, lax.items[i].member);
}
