#include "parser/module_names.h"

#include "parser/utf8.h"

/* As DataInput.readUTF, this allows overlong forms and zero bytes. */
static bool check_encoding(cvet_checker *c, uint32_t index)
{
    cvet_bytes rest = cvet_text(c->view, index);
    do
        rest = cvet_slice(rest, cvet_find_bad_utf8(rest, true), rest.size);
    while (cvet_take_byte(&rest, 0));
    return rest.size == 0
           || CVET_MALFORMED(c, rest.data, MODULE_DESCRIPTOR, "constant #%u is not modified UTF-8",
                             index);
}

/* The result is never longer. NULL data when memory runs out. */
static cvet_bytes decode(cvet_arena *scratch, cvet_bytes text)
{
    uint8_t *out = CVET_NEW(scratch, uint8_t, text.size);
    size_t size = 0;
    while (out && text.size > 0)
        size += cvet_encode_utf8(cvet_take_character(&text), out + size);
    return (cvet_bytes){out, size};
}

typedef struct {
    const cvet_module_name *names;
    cvet_bytes text;
} name_key;

static bool has_text(const void *key, uint32_t item)
{
    const name_key *k = key;
    return cvet_equal(k->names[item].text, k->text);
}

bool cvet_decode_module_names(cvet_module_names *m)
{
    cvet_checker *c = &m->c;
    m->names = CVET_NEW_ZEROED(c->scratch, cvet_module_name, c->view->pool_count);
    m->first_alike = CVET_NEW(c->scratch, uint16_t, c->view->pool_count);
    if (!m->names || !m->first_alike
        || !cvet_index_set_reserve(c->scratch, &m->by_text, c->view->pool_count))
        return false;
    for (uint32_t index = 1; index < c->view->pool_count; index++) {
        if (cvet_tag_at(c->view, index) == CVET_TAG_Dynamic)
            return CVET_MALFORMED(c, cvet_constant_start(c->view, index), MODULE_DESCRIPTOR,
                                  "a module descriptor cannot have a Dynamic constant");
        if (cvet_tag_at(c->view, index) != CVET_TAG_Utf8)
            continue;
        name_key key = {m->names, cvet_text(c->view, index)};
        if (c->view->pool->unusual_in_text > 0) {
            if (!check_encoding(c, index))
                return false;
            key.text = decode(c->scratch, key.text);
            if (!key.text.data)
                return false;
        }
        m->names[index].text = key.text;
        m->first_alike[index] =
            (uint16_t)cvet_index_set_add(&m->by_text, cvet_hash(key.text), has_text, &key, index);
    }
    return true;
}

cvet_module_name *cvet_find_module_name(const cvet_module_names *m, cvet_bytes text)
{
    name_key key = {m->names, text};
    uint32_t item = cvet_index_set_probe(&m->by_text, cvet_hash(text), has_text, &key)->item;
    return item ? &m->names[item - 1] : NULL;
}

/* JVMS 4.2.3 */
static bool is_module_name(cvet_bytes text)
{
    for (size_t i = 0; i < text.size; i++) {
        bool is_escaped = text.data[i] == '\\';
        if (is_escaped && ++i == text.size)
            return false;
        uint8_t byte = text.data[i];
        if (byte < ' ' || is_escaped != (byte == '\\' || byte == ':' || byte == '@'))
            return false;
    }
    return text.size > 0;
}

/* Of a class or package. Unlike a JVM, java.lang.module allows empty parts. */
static bool is_path(cvet_bytes text)
{
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] == '.' || text.data[i] == ';' || text.data[i] == '[')
            return false;
    return text.size > 0;
}

cvet_module_name *cvet_check_module_name(cvet_module_names *m, const uint8_t *at, cvet_tag tag)
{
    cvet_checker *c = &m->c;
    if (!cvet_check_index(c, at, tag, "the name"))
        return NULL;
    if (tag != CVET_TAG_Utf8) {
        at = cvet_constant_start(c->view, cvet_u2(at)) + 1;
        if (!cvet_check_index(c, at, CVET_TAG_Utf8, "name_index"))
            return NULL;
    }
    cvet_module_name *name = &m->names[m->first_alike[cvet_u2(at)]];
    if (tag == CVET_TAG_Utf8)
        return name;
    bool *is_legal = tag == CVET_TAG_Module ? &name->is_legal_module : &name->is_legal_path;
    *is_legal = *is_legal || (tag == CVET_TAG_Module ? is_module_name : is_path)(name->text);
    if (*is_legal)
        return name;
    cvet_report_at(c->report, c->view, at, CVET_RULE_MODULE_DESCRIPTOR,
                   "\"%s\" is not a legal name for a %s constant", cvet_spell(c->arena, name->text),
                   cvet_tag_name(tag));
    return NULL;
}

static bool is_keyword(cvet_bytes word)
{
    static const char *const keywords[] = {
        "_",       "abstract",  "assert",       "boolean",  "break",      "byte",    "case",
        "catch",   "char",      "class",        "const",    "continue",   "default", "do",
        "double",  "else",      "enum",         "extends",  "false",      "final",   "finally",
        "float",   "for",       "goto",         "if",       "implements", "import",  "instanceof",
        "int",     "interface", "long",         "native",   "new",        "null",    "package",
        "private", "protected", "public",       "return",   "short",      "static",  "strictfp",
        "super",   "switch",    "synchronized", "this",     "throw",      "throws",  "transient",
        "true",    "try",       "void",         "volatile", "while",
    };
    for (size_t i = 0; i < CVET_COUNT_OF(keywords); i++)
        if (cvet_equal(word, cvet_bytes_of(keywords[i])))
            return true;
    return false;
}

/* Java allows these control characters inside an identifier, and HotSpot's syntax does not. */
static bool is_ignorable(uint8_t byte)
{
    return byte <= 0x08 || (byte >= 0x0e && byte <= 0x1b) || byte == 0x7f;
}

bool cvet_is_java_class_name(cvet_arena *scratch, cvet_bytes name)
{
    uint8_t *copy = cvet_copy(scratch, name.data, name.size, 1);
    for (size_t start = 0, end = 0; copy && end <= name.size; end++) {
        if (end < name.size && copy[end] != '/') {
            if (is_ignorable(copy[end]))
                copy[end] = '0';
            continue;
        }
        cvet_bytes part = {copy + start, end - start};
        if (is_keyword(part)
            || !cvet_is_field_name(part, (cvet_name_syntax){.as_identifiers = true}))
            return false;
        start = end + 1;
    }
    return true;
}
