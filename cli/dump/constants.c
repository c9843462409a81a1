#include "cli/dump/parts.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    LONGEST_REFERENCED_TEXT = 1024,
    TAG_COLUMNS = 19,
};

static void put_referenced(const cvet_dump *dump, cvet_bytes text,
                           void (*put)(cvet_output *, cvet_bytes))
{
    size_t size = text.size < LONGEST_REFERENCED_TEXT ? text.size : LONGEST_REFERENCED_TEXT;
    while (size > 0 && size < text.size && (text.data[size] & 0xc0) == 0x80)
        size--; /* to the start of a character */
    if (text.data)
        put(dump->out, cvet_slice(text, 0, size));
    else
        cvet_put(dump->out, "?");
    if (size < text.size)
        cvet_put(dump->out, "...");
}

static void put_member(const cvet_dump *dump, uint32_t index, bool has_class)
{
    cvet_reference reference = cvet_reference_at(dump->view, index);
    if (has_class) {
        put_referenced(dump, reference.class_name, cvet_put_text);
        cvet_put(dump->out, ".");
    }
    put_referenced(dump, reference.name, cvet_put_text);
    cvet_put(dump->out, ":");
    put_referenced(dump, reference.descriptor, cvet_put_text);
}

/* With the fewest digits, from the type's usual precision up, that give the same value back. */
static void put_floating(cvet_output *out, double value, bool is_float)
{
    char text[DBL_MAX_10_EXP + DBL_DECIMAL_DIG] = "NaN";
    for (int digits = is_float ? FLT_DIG : DBL_DIG; !isnan(value) && digits <= DBL_DECIMAL_DIG;
         digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        if ((is_float ? (double)strtof(text, NULL) : strtod(text, NULL)) == value)
            break;
    }
    cvet_put(out, !isinf(value) ? text : value < 0 ? "-Infinity" : "Infinity");
    cvet_put(out, is_float ? "f" : "d");
}

static void put_numeric(cvet_output *out, cvet_constant constant)
{
    union {
        uint32_t bits;
        float value;
    } narrow = {cvet_u4(constant.bytes.data)};
    union {
        uint64_t bits;
        double value;
    } wide = {(uint64_t)narrow.bits << 32 | cvet_u4(constant.bytes.data + constant.bytes.size - 4)};
    if (constant.tag == CVET_TAG_Integer) {
        cvet_put_number(out, (int32_t)narrow.bits, 0);
    } else if (constant.tag == CVET_TAG_Long) {
        cvet_put_number(out, (int64_t)wide.bits, 0);
        cvet_put(out, "L");
    } else {
        bool is_float = constant.tag == CVET_TAG_Float;
        put_floating(out, is_float ? (double)narrow.value : wide.value, is_float);
    }
}

static void put_method_handle(const cvet_dump *dump, cvet_constant constant)
{
    static const char *const kinds[] = {
        "?",
        "getField",
        "getStatic",
        "putField",
        "putStatic",
        "invokeVirtual",
        "invokeStatic",
        "invokeSpecial",
        "newInvokeSpecial",
        "invokeInterface",
    };
    cvet_put(dump->out, "REF_");
    cvet_put(dump->out, kinds[constant.first < CVET_COUNT_OF(kinds) ? constant.first : 0]);
    cvet_put(dump->out, " ");
    put_member(dump, constant.second, true);
}

void cvet_dump_constant(const cvet_dump *dump, uint32_t index)
{
    cvet_constant constant = cvet_constant_at(dump->view, index);
    switch (constant.tag) {
    case CVET_TAG_None:
        cvet_put(dump->out, index == 0 ? "none" : "?");
        break;
    case CVET_TAG_Utf8:
        put_referenced(dump, constant.bytes, cvet_put_text);
        break;
    case CVET_TAG_Integer:
    case CVET_TAG_Float:
    case CVET_TAG_Long:
    case CVET_TAG_Double:
        put_numeric(dump->out, constant);
        break;
    case CVET_TAG_String:
        put_referenced(dump, cvet_utf8_at(dump->view, constant.first), cvet_put_quoted);
        break;
    case CVET_TAG_Class:
    case CVET_TAG_MethodType:
    case CVET_TAG_Module:
    case CVET_TAG_Package:
        put_referenced(dump, cvet_utf8_at(dump->view, constant.first), cvet_put_text);
        break;
    case CVET_TAG_Fieldref:
    case CVET_TAG_Methodref:
    case CVET_TAG_InterfaceMethodref:
    case CVET_TAG_NameAndType:
        put_member(dump, index, constant.tag != CVET_TAG_NameAndType);
        break;
    case CVET_TAG_MethodHandle:
        put_method_handle(dump, constant);
        break;
    case CVET_TAG_Dynamic:
    case CVET_TAG_InvokeDynamic:
        cvet_put(dump->out, "bootstrap ");
        cvet_put_number(dump->out, constant.first, 0);
        cvet_put(dump->out, " ");
        put_member(dump, index, false);
        break;
    }
}

static void put_index(cvet_output *out, uint32_t index)
{
    cvet_put(out, "#");
    cvet_put_number(out, index, 0);
    cvet_put(out, " ");
}

void cvet_dump_reference(const cvet_dump *dump, uint32_t index)
{
    put_index(dump->out, index);
    cvet_dump_constant(dump, index);
}

static void put_pool_entry(const cvet_dump *dump, uint32_t index, cvet_constant constant)
{
    cvet_output *out = dump->out;
    const char *tag = cvet_tag_name(constant.tag);
    cvet_dump_line(dump, 2, "");
    for (uint32_t power = 10; power <= dump->view->pool_count - 1U; power *= 10)
        cvet_put_spaces(out, index < power);
    put_index(out, index);
    cvet_put(out, tag);
    cvet_put_spaces(out, TAG_COLUMNS - strlen(tag));
    if (constant.tag == CVET_TAG_Utf8) {
        cvet_put_quoted(out, constant.bytes);
        return;
    }
    bool is_numeric = constant.tag <= CVET_TAG_Double;
    bool starts_with_index = !is_numeric && constant.tag != CVET_TAG_MethodHandle
                             && constant.tag != CVET_TAG_Dynamic
                             && constant.tag != CVET_TAG_InvokeDynamic;
    if (starts_with_index)
        put_index(out, constant.first);
    if (!is_numeric && constant.bytes.size > 2)
        put_index(out, constant.second);
    cvet_dump_constant(dump, index);
}

void cvet_dump_pool(const cvet_dump *dump)
{
    cvet_dump_line(dump, 1, "constant_pool:");
    for (uint32_t index = 1; index < dump->view->pool_count; index++) {
        cvet_constant constant = cvet_constant_at(dump->view, index);
        if (constant.tag != CVET_TAG_None)
            put_pool_entry(dump, index, constant);
    }
}
