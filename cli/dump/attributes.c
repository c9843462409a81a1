/* Attributes, each decoded by its layout. Recursion follows the layouts, never the input. */
#include "cli/dump/parts.h"

enum {
    BYTES_IN_HEX_LINE = 24
};

typedef enum {
    END,
    NUMBER,         /* u2 */
    CONSTANT,       /* u2 index */
    FLAGS,          /* u2 */
    TABLE,          /* u2 count, then rows */
    NUMBERED_TABLE, /* the same, where a row is known by its position */
    PARAMETERS,     /* the same, with a u1 count */
    ANNOTATION,
    TYPE_ANNOTATION,
    ELEMENT_VALUE,
    STACK_MAP,
    TEXT, /* all that is left */
} item_kind;

typedef struct item {
    item_kind kind;
    const char *label; /* may be empty */
    const struct item *row;
    cvet_flags_owner owner;
} item;

/* clang-format off */
#define LAYOUT(...) (const item[]){__VA_ARGS__, {.kind = END}}
#define ONE(what, name) {.kind = (what), .label = (name)}
#define FLAGS_OF(what) {.kind = FLAGS, .label = "flags", .owner = CVET_FLAGS_OF_##what}
#define ROWS(what, name, ...) {.kind = (what), .label = (name), .row = LAYOUT(__VA_ARGS__)}
#define CONSTANTS(name) ROWS(TABLE, name, ONE(CONSTANT, ""))
#define ANNOTATIONS ROWS(TABLE, "", ONE(ANNOTATION, ""))
#define PACKAGES(name) ROWS(TABLE, name, ONE(CONSTANT, ""), FLAGS_OF(MODULE), CONSTANTS("to"))
#define VARIABLES(type) ROWS(TABLE, "", ONE(NUMBER, "start_pc"), ONE(NUMBER, "length"), \
                             ONE(CONSTANT, "name"), ONE(CONSTANT, type), ONE(NUMBER, "slot"))

/* Code and Record are missing, since the view holds them decoded. */
static const item *const layouts[CVET_ATTRIBUTE_COUNT] = {
    [CVET_ATTRIBUTE_LineNumberTable] = LAYOUT(ROWS(TABLE, "", ONE(NUMBER, "pc"), ONE(NUMBER, "line"))),
    [CVET_ATTRIBUTE_LocalVariableTable] = LAYOUT(VARIABLES("descriptor")),
    [CVET_ATTRIBUTE_LocalVariableTypeTable] = LAYOUT(VARIABLES("signature")),
    [CVET_ATTRIBUTE_StackMapTable] = LAYOUT(ONE(STACK_MAP, "")),
    [CVET_ATTRIBUTE_SourceFile] = LAYOUT(ONE(CONSTANT, "")),
    [CVET_ATTRIBUTE_InnerClasses] = LAYOUT(ROWS(TABLE, "",
        ONE(CONSTANT, ""), ONE(CONSTANT, "outer"), ONE(CONSTANT, "name"), FLAGS_OF(CLASS))),
    [CVET_ATTRIBUTE_Signature] = LAYOUT(ONE(CONSTANT, "")),
    [CVET_ATTRIBUTE_ConstantValue] = LAYOUT(ONE(CONSTANT, "")),
    [CVET_ATTRIBUTE_Exceptions] = LAYOUT(CONSTANTS("")),
    [CVET_ATTRIBUTE_EnclosingMethod] = LAYOUT(ONE(CONSTANT, "class"), ONE(CONSTANT, "method")),
    [CVET_ATTRIBUTE_SourceDebugExtension] = LAYOUT(ONE(TEXT, "")),
    [CVET_ATTRIBUTE_RuntimeVisibleAnnotations] = LAYOUT(ANNOTATIONS),
    [CVET_ATTRIBUTE_RuntimeInvisibleAnnotations] = LAYOUT(ANNOTATIONS),
    [CVET_ATTRIBUTE_RuntimeVisibleParameterAnnotations] = LAYOUT(ROWS(PARAMETERS, "", ANNOTATIONS)),
    [CVET_ATTRIBUTE_RuntimeInvisibleParameterAnnotations] = LAYOUT(ROWS(PARAMETERS, "", ANNOTATIONS)),
    [CVET_ATTRIBUTE_RuntimeVisibleTypeAnnotations] = LAYOUT(ROWS(TABLE, "", ONE(TYPE_ANNOTATION, ""))),
    [CVET_ATTRIBUTE_RuntimeInvisibleTypeAnnotations] = LAYOUT(ROWS(TABLE, "", ONE(TYPE_ANNOTATION, ""))),
    [CVET_ATTRIBUTE_AnnotationDefault] = LAYOUT(ONE(ELEMENT_VALUE, "")),
    [CVET_ATTRIBUTE_BootstrapMethods] = LAYOUT(ROWS(NUMBERED_TABLE, "", ONE(CONSTANT, ""), CONSTANTS(""))),
    [CVET_ATTRIBUTE_MethodParameters] = LAYOUT(ROWS(PARAMETERS, "", ONE(CONSTANT, ""), FLAGS_OF(PARAMETER))),
    [CVET_ATTRIBUTE_Module] = LAYOUT(
        ONE(CONSTANT, ""), FLAGS_OF(MODULE), ONE(CONSTANT, "version"),
        ROWS(TABLE, "requires", ONE(CONSTANT, ""), FLAGS_OF(REQUIRES), ONE(CONSTANT, "version")),
        PACKAGES("exports"),
        PACKAGES("opens"),
        CONSTANTS("uses"),
        ROWS(TABLE, "provides", ONE(CONSTANT, ""), CONSTANTS("with"))),
    [CVET_ATTRIBUTE_ModulePackages] = LAYOUT(CONSTANTS("")),
    [CVET_ATTRIBUTE_ModuleMainClass] = LAYOUT(ONE(CONSTANT, "")),
    [CVET_ATTRIBUTE_NestHost] = LAYOUT(ONE(CONSTANT, "")),
    [CVET_ATTRIBUTE_NestMembers] = LAYOUT(CONSTANTS("")),
    [CVET_ATTRIBUTE_PermittedSubclasses] = LAYOUT(CONSTANTS("")),
};
/* clang-format on */

void cvet_dump_flags(const cvet_dump *dump, uint16_t flags, cvet_flags_owner owner)
{
    /* By bit. Elsewhere, 0x0001 to 0x0010, 0x1000 and 0x8000 mean what the first row says. */
    static const char *const common[16] = {
        "public", "private", "protected", "static", "final", [12] = "synthetic", [15] = "mandated",
    };
    static const char *const own[][16] = {
        [CVET_FLAGS_OF_CLASS] =
            {[5] = "super", [9] = "interface", "abstract", [13] = "annotation", "enum", "module"},
        [CVET_FLAGS_OF_FIELD] = {[6] = "volatile", "transient", [14] = "enum"},
        [CVET_FLAGS_OF_METHOD] =
            {[5] = "synchronized", "bridge", "varargs", "native", [10] = "abstract", "strict"},
        [CVET_FLAGS_OF_MODULE] = {[5] = "open"},
        [CVET_FLAGS_OF_REQUIRES] = {[5] = "transitive", "static"},
    };
    cvet_print(dump->out, "0x%04x", flags);
    bool has_names = false;
    for (unsigned bit = 0; bit < 16; bit++) {
        const char *name = own[owner][bit] ? own[owner][bit] : common[bit];
        if (!name || !(flags >> bit & 1))
            continue;
        cvet_put(dump->out, has_names ? " " : " (");
        cvet_put(dump->out, name);
        has_names = true;
    }
    cvet_put(dump->out, has_names ? ")" : "");
}

void cvet_dump_hex(const cvet_dump *dump, cvet_bytes bytes, size_t depth)
{
    static const uint8_t digits[] = "0123456789abcdef";
    for (size_t i = 0; i < bytes.size; i++) {
        uint8_t text[] = {' ', digits[bytes.data[i] >> 4], digits[bytes.data[i] & 0xf]};
        bool starts_line = i % BYTES_IN_HEX_LINE == 0;
        if (starts_line)
            cvet_dump_line(dump, depth, "");
        cvet_put_raw(dump->out, cvet_slice((cvet_bytes){text, 3}, starts_line, 3));
    }
}

static bool put_items(const cvet_dump *dump, cvet_reader *reader, const item *items,
                      const char *separator, size_t depth);

static bool put_rows(const cvet_dump *dump, cvet_reader *reader, const item *table, size_t depth)
{
    cvet_bytes field;
    if (!cvet_read_bytes(reader, table->kind == PARAMETERS ? 1 : 2, &field))
        return false;
    size_t count = field.size == 1 ? field.data[0] : cvet_u2(field.data);
    for (size_t i = 0; i < count; i++) {
        cvet_dump_line(dump, depth, table->label);
        if (table->kind != TABLE)
            cvet_print(dump->out, "%zu:", i);
        bool has_lead = *table->label || table->kind != TABLE;
        if (!put_items(dump, reader, table->row, has_lead ? " " : "", depth + 1))
            return false;
    }
    return true;
}

static bool put_item(const cvet_dump *dump, cvet_reader *reader, const item *field)
{
    cvet_bytes text;
    uint16_t value;
    if (field->kind == ANNOTATION)
        return cvet_dump_annotation(dump, reader);
    if (field->kind == TYPE_ANNOTATION)
        return cvet_dump_type_annotation(dump, reader);
    if (field->kind == ELEMENT_VALUE)
        return cvet_dump_element_value(dump, reader);
    if (field->kind == TEXT && cvet_read_bytes(reader, reader->left, &text))
        cvet_put_quoted(dump->out, text);
    else if (!cvet_read_u2(reader, &value))
        return false;
    else if (field->kind == CONSTANT)
        cvet_dump_reference(dump, value);
    else if (field->kind == FLAGS)
        cvet_dump_flags(dump, value, field->owner);
    else
        cvet_put_number(dump->out, value, 0);
    return true;
}

/* Single items continue the current line; rows start lines of their own at `depth`. */
static bool put_items(const cvet_dump *dump, cvet_reader *reader, const item *items,
                      const char *separator, size_t depth)
{
    bool makes_sense = true;
    for (const item *field = items; makes_sense && field->kind != END; field++) {
        if (field->row) {
            makes_sense = put_rows(dump, reader, field, depth);
        } else if (field->kind == STACK_MAP) {
            makes_sense = cvet_dump_stack_map_table(dump, reader, depth);
        } else {
            cvet_put(dump->out, field == items ? separator : ", ");
            cvet_put(dump->out, field->label);
            cvet_put(dump->out, *field->label ? " " : "");
            makes_sense = put_item(dump, reader, field);
        }
    }
    return makes_sense;
}

static void put_attribute(const cvet_dump *dump, const cvet_attribute *attribute, size_t depth)
{
    cvet_dump_line(dump, depth, "");
    cvet_dump_constant(dump, attribute->name_index);
    if (attribute->body.size == 0)
        return;
    cvet_put(dump->out, ":");
    const item *layout = layouts[attribute->kind];
    cvet_reader reader = cvet_reader_of(attribute->body);
    if (layout && put_items(dump, &reader, layout, " ", depth + 1) && reader.left == 0)
        return;
    if (layout)
        cvet_dump_line(dump, depth + 1, "malformed; the whole attribute is");
    cvet_print(dump->out, " %zu byte%s", attribute->body.size,
               cvet_plural(attribute->body.size, "s"));
    cvet_dump_hex(dump, attribute->body, depth + 1);
}

void cvet_dump_attributes(const cvet_dump *dump, cvet_attributes attributes,
                          const cvet_attribute *elsewhere, size_t depth)
{
    for (size_t i = 0; i < attributes.count; i++)
        if (&attributes.items[i] != elsewhere)
            put_attribute(dump, &attributes.items[i], depth);
}

void cvet_dump_member(const cvet_dump *dump, const cvet_member *member, const char *kind,
                      cvet_flags_owner owner, size_t depth)
{
    cvet_dump_line(dump, depth, kind);
    cvet_put(dump->out, " ");
    cvet_dump_constant(dump, member->name_index);
    cvet_put(dump->out, ":");
    cvet_dump_constant(dump, member->descriptor_index);
    if (member->access_flags) {
        cvet_dump_line(dump, depth + 1, "flags: ");
        cvet_dump_flags(dump, member->access_flags, owner);
    }
    const cvet_attribute *code = cvet_find_attribute(member->attributes, CVET_ATTRIBUTE_Code);
    cvet_dump_attributes(dump, member->attributes, member->code ? code : NULL, depth + 1);
}
