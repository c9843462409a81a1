/* The built-in outline, whose format is in docs/platform.md. Opening reads only its modules. */
#include "loader/platform/parts.h"
#include "parser/bytes.h"

#include <stdlib.h>

static const char outline[] = {
#include "java_outline.inc"
};

/* A class's lines after the first are indented. `at` may be anywhere in them. */
static size_t start_of_class(cvet_bytes classes, size_t at)
{
    while (at > 0 && (classes.data[at - 1] != '\n' || classes.data[at] == ' '))
        at--;
    return at;
}

static size_t end_of_class(cvet_bytes classes, size_t start)
{
    cvet_bytes rest = cvet_slice(classes, start, classes.size);
    do
        cvet_take_piece(&rest, '\n');
    while (cvet_starts_with(rest, CVET_LITERAL(" ")));
    return classes.size - rest.size;
}

static int compare(cvet_bytes a, cvet_bytes b)
{
    int order = memcmp(a.data, b.data, a.size < b.size ? a.size : b.size);
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

static cvet_status read_stub(cvet_platform *platform, const cvet_package *package,
                             cvet_bytes class_name, cvet_reading *reading, cvet_bytes *out)
{
    (void)package;
    cvet_bytes range = platform->outline_classes;
    while (range.size > 0) {
        size_t start = start_of_class(range, range.size / 2);
        size_t end = end_of_class(range, start);
        cvet_bytes lines = cvet_slice(range, start, end);
        int order = compare(class_name, cvet_take_piece(&lines, ' '));
        if (order == 0) {
            lines = cvet_slice(range, start, end);
            *out = cvet_write_stub(reading->report->arena, lines, platform->release);
            return out->data ? CVET_OK : CVET_NO_MEMORY;
        }
        range = order < 0 ? cvet_slice(range, 0, start) : cvet_slice(range, end, range.size);
    }
    return CVET_INCOMPLETE;
}

static bool read_module_line(cvet_platform *platform, cvet_module_node *node, cvet_bytes line)
{
    cvet_bytes keyword = cvet_take_piece(&line, ' ');
    bool is_export = cvet_equal(keyword, CVET_LITERAL("exports"));
    if (is_export || cvet_equal(keyword, CVET_LITERAL("conceals"))) {
        cvet_package *package = cvet_add_package(platform, node, line);
        if (!package)
            return false;
        package->is_exported = is_export;
        node->exports_api |= is_export;
    } else if (cvet_equal(keyword, CVET_LITERAL("loader"))) {
        node->module.tier = cvet_equal(line, CVET_LITERAL("bootstrap"))  ? CVET_TIER_BOOTSTRAP
                            : cvet_equal(line, CVET_LITERAL("platform")) ? CVET_TIER_PLATFORM
                                                                         : CVET_TIER_APPLICATION;
    } else if (cvet_equal(keyword, CVET_LITERAL("on-request"))) {
        node->is_on_request = true;
    } else {
        cvet_name_list *list = cvet_equal(keyword, CVET_LITERAL("requires")) ? &node->required
                               : cvet_equal(keyword, CVET_LITERAL("uses"))   ? &node->used
                                                                             : &node->provided;
        return CVET_APPEND(platform->arena, list, line);
    }
    return true;
}

cvet_status cvet_load_outline(cvet_platform *platform)
{
    cvet_bytes text = {(const uint8_t *)outline, sizeof outline - 1};
    platform->release = (unsigned)strtoul(outline + strlen("release "), NULL, 10);
    cvet_take_piece(&text, '\n');
    while (cvet_starts_with(text, CVET_LITERAL("module "))) {
        cvet_take_piece(&text, ' ');
        cvet_module_node *node =
            cvet_add_module(platform, cvet_take_piece(&text, '\n'), CVET_TIER_APPLICATION);
        if (!node)
            return CVET_NO_MEMORY;
        while (cvet_take_byte(&text, ' '))
            if (!read_module_line(platform, node, cvet_take_piece(&text, '\n')))
                return CVET_NO_MEMORY;
    }
    cvet_take_piece(&text, '\n');
    platform->outline_classes = text;
    platform->read = read_stub;
    return CVET_OK;
}
