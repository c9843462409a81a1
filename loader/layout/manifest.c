#include "loader/layout/manifest.h"

#include "loader/layout/text.h"

enum {
    LONGEST_LINE = 511,
    LONGEST_NAME = 70,
};

static bool fail(cvet_manifest_reader *reader, const char *fault)
{
    reader->fault = fault;
    return false;
}

static bool is_line_break(uint8_t byte)
{
    return byte == '\n' || byte == '\r';
}

/* A last line with no line break is dropped. */
static bool take_line(cvet_manifest_reader *reader, cvet_bytes *line)
{
    cvet_bytes text = reader->rest;
    size_t size = 0;
    while (size < text.size && !is_line_break(text.data[size]))
        size++;
    reader->line++;
    if (size > LONGEST_LINE)
        return fail(reader, "is longer than 511 bytes");
    if (size == text.size)
        return false;
    *line = cvet_slice(text, 0, size);
    reader->rest = cvet_slice(text, size, text.size);
    /* The longest line fills a JVM's buffer with its CR, so that its LF makes a blank line. */
    if (size == LONGEST_LINE || !cvet_take_prefix(&reader->rest, CVET_LITERAL("\r\n")))
        reader->rest = cvet_slice(text, size + 1, text.size);
    return true;
}

static bool is_attribute_name(cvet_bytes name)
{
    for (size_t i = 0; i < name.size; i++) {
        uint8_t c = cvet_lower(name.data[i]);
        if (!(c >= 'a' && c <= 'z') && !(c >= '0' && c <= '9') && c != '-' && c != '_')
            return false;
    }
    return name.size > 0 && name.size <= LONGEST_NAME;
}

bool cvet_next_attribute(cvet_manifest_reader *reader, cvet_manifest_attribute *out)
{
    cvet_bytes line;
    for (out->starts_section = false;; out->starts_section = true) {
        if (!take_line(reader, &line))
            return false;
        if (line.size > 0)
            break;
    }
    if (line.data[0] == ' ')
        return fail(reader, "starts with a space, but continues nothing");
    out->name = cvet_take_until(&line, ":");
    if (!cvet_take_prefix(&line, CVET_LITERAL(" ")))
        return fail(reader, "is not of the form \"Name: value\"");
    if (out->starts_section && !cvet_equal_in_any_case(out->name, "name"))
        return fail(reader, "follows a blank line, so it must start with \"Name: \"");
    out->folded = line;
    while (cvet_starts_with(reader->rest, CVET_LITERAL(" "))) {
        if (!take_line(reader, &line))
            return false;
        out->folded.size = (size_t)(line.data + line.size - out->folded.data);
    }
    return is_attribute_name(out->name)
           || fail(reader, "has a name that is not 1 to 70 letters, digits, - and _");
}

cvet_bytes cvet_unfold(cvet_arena *arena, cvet_bytes folded)
{
    uint8_t *value = CVET_NEW(arena, uint8_t, folded.size + 1);
    if (!value)
        return (cvet_bytes){0};
    size_t size = 0;
    for (size_t i = 0; i < folded.size; i++) {
        if (!is_line_break(folded.data[i]) && !(i > 0 && is_line_break(folded.data[i - 1])))
            value[size++] = folded.data[i];
    }
    value[size] = 0;
    return (cvet_bytes){value, size};
}

static bool is_true(cvet_bytes folded)
{
    const char *wanted = "true";
    for (size_t i = 0; i < folded.size; i++) {
        if (is_line_break(folded.data[i]) || (i > 0 && is_line_break(folded.data[i - 1])))
            continue;
        if (!*wanted || cvet_lower(folded.data[i]) != (uint8_t)*wanted++)
            return false;
    }
    return !*wanted;
}

/* A JVM looks at Multi-Release only if these words stand unfolded somewhere in the text. */
static bool mentions_multi_release(cvet_bytes text)
{
    for (size_t i = 0; i < text.size; i++) {
        if (cvet_starts_in_any_case(cvet_slice(text, i, text.size), "multi-release: true"))
            return true;
    }
    return false;
}

cvet_manifest cvet_parse_manifest(cvet_bytes text)
{
    cvet_manifest manifest = {0};
    cvet_manifest_reader reader = {.rest = text};
    bool is_main = true;
    for (cvet_manifest_attribute attribute; cvet_next_attribute(&reader, &attribute);) {
        is_main = is_main && !attribute.starts_section;
        if (!is_main)
            continue;
        if (cvet_equal_in_any_case(attribute.name, "class-path"))
            manifest.class_path = attribute.folded;
        else if (cvet_equal_in_any_case(attribute.name, "multi-release"))
            manifest.is_multi_release = is_true(attribute.folded);
        else if (cvet_equal_in_any_case(attribute.name, "main-class"))
            manifest.has_main_class = true;
    }
    manifest.is_multi_release = manifest.is_multi_release && mentions_multi_release(text);
    manifest.fault = reader.fault;
    manifest.fault_line = reader.line;
    return manifest;
}
