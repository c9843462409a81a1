#include "linker/link/baseline.h"

#include "loader/layout/text.h"
#include "parser/spelling.h"

#include <stdlib.h>

#define FORMAT_NAME "classvet-baseline"
#define FORMAT_VERSION "1"

const char *cvet_baseline_entry(cvet_arena *arena, const cvet_link_finding *finding)
{
    char *escaped = cvet_allocate(arena, strlen(finding->symbol) + 1, 3);
    if (!escaped)
        return "";
    char *end = escaped;
    for (const uint8_t *at = (const uint8_t *)finding->symbol; *at; at++) {
        bool is_plain = *at > ' ' && *at < 0x7f && *at != '%' && *at != '#';
        *end++ = (char)(is_plain ? *at : '%');
        if (!is_plain) {
            *end++ = "0123456789ABCDEF"[*at >> 4];
            *end++ = "0123456789ABCDEF"[*at & 0xf];
        }
    }
    *end = '\0';
    return cvet_format(arena, "%s %s", cvet_describe_rule(finding->rule)->id, escaped);
}

static int compare_lines(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

cvet_bytes cvet_write_baseline(cvet_arena *arena, const cvet_link_report *report)
{
    const char **lines = CVET_NEW(arena, const char *, report->finding_count + 1);
    size_t count = 0;
    size_t size = sizeof FORMAT_NAME " " FORMAT_VERSION "\n";
    for (size_t i = 0; lines && i < report->finding_count; i++)
        if (report->findings[i].severity != CVET_SEVERITY_WARNING)
            size += strlen(lines[count++] = cvet_baseline_entry(arena, &report->findings[i])) + 1;
    char *text = CVET_NEW(arena, char, size);
    if (arena->exhausted || !text || !lines)
        return (cvet_bytes){0};
    qsort((void *)lines, count, sizeof *lines, compare_lines);
    char *end = stpcpy(text, FORMAT_NAME " " FORMAT_VERSION "\n");
    for (size_t i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, lines[i]), "\n");
    return cvet_bytes_of(text);
}

static bool is_rule(cvet_bytes id)
{
    for (cvet_rule rule = 0; rule < CVET_RULE_COUNT; rule++)
        if (cvet_equal(id, cvet_bytes_of(cvet_describe_rule(rule)->id)))
            return true;
    return false;
}

static const char *check_header(cvet_arena *arena, cvet_bytes name, cvet_bytes version)
{
    if (!cvet_equal(name, CVET_LITERAL(FORMAT_NAME)))
        return "a baseline starts with '" FORMAT_NAME " " FORMAT_VERSION
               "'; make one with --write-baseline";
    if (!cvet_equal(version, CVET_LITERAL(FORMAT_VERSION)))
        return cvet_format(arena, "this classvet reads version " FORMAT_VERSION ", not '%s'",
                           cvet_spell(arena, version));
    return NULL;
}

static const char *add_entry(cvet_arena *arena, cvet_bytes rule, cvet_bytes symbol,
                             cvet_name_map *entries)
{
    if (!is_rule(rule))
        return cvet_format(arena, "'%s' is no rule", cvet_spell(arena, rule));
    cvet_bytes rest = symbol;
    if (symbol.size == 0 || cvet_take_until(&rest, " \t").size < symbol.size)
        return "expected a rule and one symbol";
    const char *entry =
        cvet_format(arena, "%s %s", cvet_to_utf8(arena, rule), cvet_to_utf8(arena, symbol));
    void **slot = cvet_name_map_insert(arena, entries, cvet_bytes_of(entry));
    if (slot)
        *slot = (void *)entry;
    return NULL;
}

const char *cvet_read_baseline(cvet_arena *arena, cvet_bytes text, cvet_name_map *entries)
{
    if (text.size > 0 && memchr(text.data, 0, text.size))
        return "it is UTF-16 or binary; save it as UTF-8";
    bool has_header = false;
    for (size_t number = 1; text.size > 0; number++) {
        cvet_bytes line = cvet_take_until(&text, "\r\n");
        if (text.size > 0 && line.data[line.size] == '\r')
            cvet_take_byte(&text, '\n');
        cvet_take_prefix(&line, CVET_LITERAL("\xef\xbb\xbf"));
        line = cvet_trim(cvet_take_until(&line, "#"));
        cvet_bytes first = cvet_take_until(&line, " \t");
        if (first.size == 0)
            continue;
        /* Two baselines may have been joined. */
        bool is_header = !has_header || cvet_equal(first, CVET_LITERAL(FORMAT_NAME));
        const char *fault = is_header ? check_header(arena, first, cvet_trim(line))
                                      : add_entry(arena, first, cvet_trim(line), entries);
        if (fault)
            return cvet_format(arena, "line %zu: %s", number, fault);
        has_header = true;
    }
    return has_header ? NULL : check_header(arena, text, text);
}
