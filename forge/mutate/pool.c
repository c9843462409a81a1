/* Edits of constants, and other constants to use in place of one. */
#include "forge/mutate/mutation.h"
#include "forge/samples.h"
#include "parser/descriptor.h"

static cvet_tag some_tag(cvet_mutation *m)
{
    static const cvet_tag tags[] = {
#define X(name, ...) CVET_TAG_##name,
        CVET_TAGS(X)
#undef X
    };
    return CVET_PICK(m->choices, tags);
}

static cvet_constant constant_at(const cvet_mutation *m, uint16_t index)
{
    return cvet_model_constant_at(m->model, index);
}

static uint16_t any_index(cvet_mutation *m)
{
    return (uint16_t)cvet_below(m->choices, m->model->pool.count);
}

uint16_t cvet_some_constant(cvet_mutation *m, cvet_tag tag)
{
    size_t count = m->model->pool.count;
    size_t first = any_index(m);
    for (size_t i = 0; i < count; i++)
        if (m->model->pool.items[(first + i) % count].tag == tag)
            return (uint16_t)((first + i) % count);
    return cvet_sample_constant(m->model, m->choices, tag);
}

uint16_t cvet_other_constant(cvet_mutation *m, uint16_t index)
{
    uint32_t share = cvet_below(m->choices, 100);
    if (share < 70)
        return cvet_some_constant(m, constant_at(m, index).tag);
    if (share < 80)
        return cvet_some_constant(m, some_tag(m));
    if (share < 94)
        return any_index(m);
    return (uint16_t)cvet_nudge(m->choices, (int32_t)m->model->pool.count - 1);
}

static cvet_bytes spliced(cvet_mutation *m, cvet_bytes text, size_t from, size_t to,
                          cvet_bytes inserted)
{
    cvet_buffer out = {.arena = m->model->arena};
    cvet_put_bytes(&out, cvet_slice(text, 0, from));
    cvet_put_bytes(&out, inserted);
    cvet_put_bytes(&out, cvet_slice(text, to, text.size));
    return cvet_buffer_bytes(&out);
}

static cvet_bytes descriptor_of_class(cvet_mutation *m, cvet_bytes name)
{
    if (cvet_starts_with(name, CVET_LITERAL("[")))
        return name;
    return spliced(m, CVET_LITERAL("L;"), 1, 1, name);
}

static cvet_bytes some_class_name(cvet_mutation *m)
{
    static const char *const known[] = {
        "java/lang/Object",
        "java/lang/Object",
        "java/lang/String",
        "java/lang/Throwable",
        "java/lang/Exception",
        "java/lang/Cloneable",
        "java/io/Serializable",
        "java/lang/Runnable",
        "java/lang/Number",
        "java/lang/Enum",
        "java/lang/Record",
        "java/lang/Thread",
        "java/lang/AbstractStringBuilder",
        "java/lang/constant/ConstantDesc",
        "java/util/AbstractList",
        "jdk/internal/misc/VM",
        "absent/Absent",
        "[I",
        "[B",
        "[Z",
        "[[J",
    };
    const cvet_model *model = m->model;
    uint32_t share = cvet_below(m->choices, 100);
    cvet_bytes name;
    if (share < 35)
        name = cvet_bytes_of(CVET_PICK(m->choices, known));
    else if (share < 55)
        name = cvet_model_class_name_at(model, share < 45 ? model->this_class : model->super_class);
    else
        name = cvet_model_class_name_at(model, cvet_some_constant(m, CVET_TAG_Class));
    if (cvet_chance(m->choices, 88))
        return name;
    cvet_buffer array = {.arena = model->arena};
    int32_t dimensions = cvet_between(m->choices, 1, 2);
    for (dimensions += cvet_chance(m->choices, 10) ? 254 : 0; dimensions > 0; dimensions--)
        CVET_PUT_U1(&array, '[');
    cvet_put_bytes(&array, descriptor_of_class(m, name));
    return cvet_buffer_bytes(&array);
}

uint16_t cvet_some_class_constant(cvet_mutation *m)
{
    return cvet_pool_class(m->model, some_class_name(m));
}

/* One type or, rarely, none or nearly as many as a method can take. */
static cvet_bytes some_types(cvet_mutation *m)
{
    uint32_t share = cvet_below(m->choices, 100);
    if (share < 62)
        return descriptor_of_class(m, some_class_name(m));
    cvet_buffer out = {.arena = m->model->arena};
    char letter = "IIJJDFZBCSV"[cvet_below(m->choices, 11)];
    int32_t count = share < 92;
    if (share >= 97)
        count = cvet_between(m->choices, 252, 256) / (letter == 'J' ? 2 : 1);
    for (; count > 0; count--)
        CVET_PUT_U1(&out, letter);
    return cvet_buffer_bytes(&out);
}

uint16_t cvet_other_descriptor(cvet_mutation *m, uint16_t index)
{
    cvet_bytes text = cvet_model_utf8_at(m->model, index);
    cvet_bytes rest = text;
    size_t from = 0;
    size_t to = 0;
    cvet_take_byte(&rest, '(');
    for (size_t seen = 1;; seen++) {
        cvet_take_byte(&rest, ')');
        size_t start = text.size - rest.size;
        cvet_field_type type;
        if (!cvet_take_type(&rest, &type))
            break;
        if (cvet_below(m->choices, seen) == 0) {
            from = start;
            to = text.size - rest.size;
        }
    }
    if (from > 0 && cvet_chance(m->choices, 12))
        from = to = 1; /* one more argument */
    return cvet_pool_utf8(m->model, spliced(m, text, from, to, some_types(m)));
}

static cvet_bytes misspelled(cvet_mutation *m, cvet_bytes text)
{
    /* Separators; then NUL, overlong A, letters, a currency sign, a space and surrogates. */
    static const char *const pieces[] = {
        "",
        "",
        "/",
        "//",
        ".",
        ";",
        "[",
        "<",
        ">",
        "(",
        ")",
        "-",
        "$",
        "1",
        " ",
        "L",
        "V",
        "\x01",
        "\xc0\x80",
        "\xc1\x81",
        "\xe0\x81\x81",
        "\xc3\xa9",
        "\xe2\x82\xac",
        "\xc2\xa0",
        "\xed\xa0\x80",
        "\xed\xa0\x81\xed\xb0\x80",
        "\xed\xa0\xbd\xed\xb8\x80",
        "\xf0\x9f\x98\x80",
        "\x80",
        "\xe2\x82",
    };
    size_t places[] = {0, 1, text.size - 1, text.size, cvet_below(m->choices, text.size)};
    size_t from = text.size ? CVET_PICK(m->choices, places) : 0;
    size_t to = from + (from < text.size && cvet_chance(m->choices, 40));
    if (cvet_chance(m->choices, 6))
        to = text.size;
    return spliced(m, text, from, to, cvet_bytes_of(CVET_PICK(m->choices, pieces)));
}

uint16_t cvet_other_name(cvet_mutation *m, uint16_t index)
{
    static const char *const special[] = {"<init>", "<init>",   "<clinit>", "<other>",
                                          "clone",  "finalize", "notify",   "other"};
    uint32_t share = cvet_below(m->choices, 100);
    if (share < 45)
        return cvet_pool_utf8(m->model, cvet_bytes_of(CVET_PICK(m->choices, special)));
    if (share < 70)
        return cvet_pool_utf8(m->model, misspelled(m, cvet_model_utf8_at(m->model, index)));
    return constant_at(m, cvet_some_constant(m, CVET_TAG_NameAndType)).first;
}

static uint16_t other_name_and_type(cvet_mutation *m, uint16_t index)
{
    cvet_constant pair = constant_at(m, index);
    if (cvet_chance(m->choices, 25))
        pair.first = cvet_other_name(m, pair.first);
    else
        pair.second = cvet_other_descriptor(m, pair.second);
    return cvet_pool_number(m->model, CVET_TAG_NameAndType,
                            (uint32_t)pair.first << 16 | pair.second);
}

uint16_t cvet_other_reference(cvet_mutation *m, uint16_t index)
{
    cvet_constant constant = constant_at(m, index);
    bool is_member =
        constant.tag >= CVET_TAG_Fieldref && constant.tag <= CVET_TAG_InterfaceMethodref;
    if (!is_member && constant.tag != CVET_TAG_Dynamic && constant.tag != CVET_TAG_InvokeDynamic)
        return cvet_some_class_constant(m);
    uint32_t share = is_member ? cvet_below(m->choices, 100) : 100;
    if (share < 45)
        constant.first = cvet_some_class_constant(m);
    else if (share < 55)
        constant.tag =
            (cvet_tag)cvet_between(m->choices, CVET_TAG_Methodref, CVET_TAG_InterfaceMethodref);
    else
        constant.second = other_name_and_type(m, constant.second);
    return cvet_pool_number(m->model, constant.tag,
                            (uint32_t)constant.first << 16 | constant.second);
}

/* Every user of the constant sees the change. */
static bool overwrite(cvet_mutation *m, uint16_t index, uint16_t with)
{
    if (index == 0 || with == 0)
        return false;
    m->model->pool.items[index] = m->model->pool.items[with];
    return true;
}

static bool change_reference(cvet_mutation *m)
{
    uint16_t index = cvet_some_constant(
        m, (cvet_tag)cvet_between(m->choices, CVET_TAG_Class, CVET_TAG_InterfaceMethodref));
    return index != m->model->this_class && overwrite(m, index, cvet_other_reference(m, index));
}

static bool change_descriptor(cvet_mutation *m)
{
    uint16_t index = constant_at(m, cvet_some_constant(m, CVET_TAG_NameAndType)).second;
    return constant_at(m, index).tag == CVET_TAG_Utf8
           && overwrite(m, index, cvet_other_descriptor(m, index));
}

static bool misspell(cvet_mutation *m)
{
    uint16_t index = cvet_some_constant(m, CVET_TAG_Utf8);
    return overwrite(m, index,
                     cvet_pool_utf8(m->model, misspelled(m, cvet_model_utf8_at(m->model, index))));
}

static bool change_index(cvet_mutation *m)
{
    uint16_t index =
        cvet_chance(m->choices, 60) ? any_index(m) : cvet_some_constant(m, some_tag(m));
    cvet_constant constant = constant_at(m, index);
    if (constant.tag < CVET_TAG_Class || cvet_size_after_tag((uint8_t)constant.tag) == 0)
        return false;
    if (constant.second && cvet_chance(m->choices, 50))
        constant.second = cvet_other_constant(m, constant.second);
    else if (constant.tag >= CVET_TAG_MethodHandle && constant.second)
        constant.first = (uint16_t)cvet_below(m->choices, 11);
    else
        constant.first = cvet_other_constant(m, constant.first);
    uint32_t bits = (uint32_t)constant.first << 16 | constant.second;
    return overwrite(
        m, index,
        cvet_pool_number(m->model, constant.tag, constant.bytes.size == 2 ? constant.first : bits));
}

static bool change_tag(cvet_mutation *m)
{
    cvet_model_constant *constant = CVET_SOME_ITEM(m, &m->model->pool);
    uint8_t tag = (uint8_t)some_tag(m);
    if (!constant || constant->tag <= CVET_TAG_Utf8 || tag == CVET_TAG_Utf8
        || cvet_size_after_tag(tag) != constant->bytes.size)
        return false;
    constant->tag = cvet_chance(m->choices, 97) ? tag : 2; /* which was never assigned */
    return true;
}

static bool add_constant(cvet_mutation *m)
{
    uint16_t index = cvet_sample_constant(m->model, m->choices, some_tag(m));
    return cvet_chance(m->choices, 50) || cvet_other_reference(m, index);
}

const cvet_edit cvet_pool_edits[] = {
    {20, change_reference, "change a class or member in the pool"},
    {12, change_descriptor, "change a descriptor in the pool"},
    {28, misspell, "misspell a Utf8"},
    {25, change_index, "change an index in the pool"},
    {50, change_tag, "change a constant's tag"},
    {8, add_constant, "add an unused constant"},
    {0},
};
