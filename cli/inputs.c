#include "cli/inputs.h"

#include "loader/parallel.h"
#include "parser/report.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

enum {
    LARGEST_ARGUMENT_FILE = 256 << 20,
    LARGEST_LOG = 256 << 20,
    FIRST_READ = 65536,
};

typedef CVET_VECTOR(const char *) string_vector;

/* Returns 0, or an errno: EFBIG for more than `limit` bytes. Either way, free `*block`. */
static int read_stream(FILE *file, uint64_t limit, void **block, cvet_bytes *content)
{
    size_t size = 0;
    for (size_t capacity = FIRST_READ;; capacity += capacity / 2) {
        uint8_t *grown = realloc(*block, capacity);
        if (!grown)
            return ENOMEM;
        *block = grown;
        size += fread(grown + size, 1, capacity - size, file);
        *content = (cvet_bytes){grown, size};
        if (ferror(file))
            return errno ? errno : EIO;
        if (size > limit)
            return EFBIG;
        if (size < capacity)
            return 0;
    }
}

static bool is_blank(uint8_t byte)
{
    return byte == ' ' || byte == '\t';
}

/* Quotes keep the blanks inside them. */
static cvet_bytes trim(cvet_bytes line)
{
    while (line.size > 0 && is_blank(line.data[0]))
        line = cvet_slice(line, 1, line.size);
    while (line.size > 0 && is_blank(line.data[line.size - 1]))
        line.size--;
    bool is_quoted = line.size >= 2 && line.data[0] == '"' && line.data[line.size - 1] == '"';
    return is_quoted ? cvet_slice(line, 1, line.size - 1) : line;
}

static bool append_lines(cvet_arena *arena, cvet_bytes text, string_vector *arguments)
{
    cvet_bytes byte_order_mark = CVET_LITERAL("\xef\xbb\xbf");
    size_t start = cvet_starts_with(text, byte_order_mark) ? byte_order_mark.size : 0;
    for (size_t end = start; end <= text.size; end++) {
        if (end < text.size && text.data[end] != '\n' && text.data[end] != '\r')
            continue;
        cvet_bytes line = trim(cvet_slice(text, start, end));
        start = end + 1;
        if (line.size > 0
            && !CVET_APPEND(arena, arguments,
                            cvet_format(arena, "%.*s", (int)line.size, line.data)))
            return false;
    }
    return !arena->exhausted;
}

static bool append_file(cvet_invocation *invocation, const char *path, string_vector *arguments)
{
    void *block = NULL;
    cvet_bytes text = CVET_LITERAL("");
    FILE *file = fopen(path, "rb");
    int error = file ? read_stream(file, LARGEST_ARGUMENT_FILE, &block, &text) : errno;
    if (file)
        (void)fclose(file);
    bool is_appended = false;
    if (error)
        cvet_fail(invocation, "cannot read the argument file %s: %s", path, strerror(error));
    else if (memchr(text.data, '\0', text.size))
        cvet_fail(invocation, "the argument file %s is UTF-16 or binary; save it as UTF-8", path);
    else
        is_appended = append_lines(invocation->arena, text, arguments);
    free(block);
    return is_appended;
}

bool cvet_expand_argument_files(cvet_invocation *invocation, cvet_strings *arguments)
{
    string_vector expanded = {0};
    bool is_literal = false;
    for (size_t i = 0; i < arguments->count; i++) {
        const char *argument = arguments->items[i];
        is_literal |= strcmp(argument, "--") == 0;
        if (argument[0] == '@' && !is_literal
                ? !append_file(invocation, argument + 1, &expanded)
                : !CVET_APPEND(invocation->arena, &expanded, argument))
            return false;
    }
    *arguments = (cvet_strings){expanded.items, expanded.count};
    return true;
}

static bool read_standard_input(cvet_invocation *invocation, const cvet_scan_observer *observer,
                                cvet_input *input)
{
    /* Like a nested archive, it has to be held whole. */
    uint64_t limit = cvet_limits_or_default(&invocation->options.limits).nested_bytes;
    int error = read_stream(invocation->in, limit, &invocation->standard_input, &input->content);
    if (!error)
        return true;
    cvet_report report = {.arena = invocation->arena};
    cvet_record record = {.source = input->path};
    if (error == EFBIG) {
        record.kind = CVET_RECORD_ARCHIVE;
        record.status = CVET_REFUSED;
        cvet_report_limit(&report, "standard input", CVET_LIMIT_nested_bytes, limit);
        record.findings = report.first;
    } else {
        record.kind = CVET_RECORD_FAILURE;
        record.status = CVET_UNREADABLE;
        record.failure = strerror(error);
    }
    observer->record(observer->context, &record);
    return false;
}

bool cvet_read_log_input(cvet_invocation *invocation, cvet_bytes *log)
{
    int error = read_stream(invocation->in, LARGEST_LOG, &invocation->standard_input, log);
    if (error == EFBIG)
        cvet_fail(invocation, "the log has more than 256 MiB; give the part around the error");
    else if (error)
        cvet_fail(invocation, "cannot read the log: %s", strerror(error));
    return !error;
}

static bool check_scan_arguments(cvet_invocation *invocation, cvet_strings paths)
{
    unsigned newest = CVET_NEWEST_VERSION - CVET_VERSION_OF_RELEASE_0;
    if (invocation->options.release > newest) {
        cvet_usage_error(invocation, "--release is a Java release from 1 to %u, not %u", newest,
                         invocation->options.release);
        return false;
    }
    size_t dashes = 0;
    for (size_t i = 0; i < paths.count; i++)
        dashes += strcmp(paths.items[i], "-") == 0;
    if (dashes > 1)
        cvet_usage_error(invocation, "standard input can be read only once");
    return dashes <= 1;
}

/* Counts the choices from 1, since 0 is for an option that was not given. */
static bool choose(cvet_invocation *invocation, const char *option, const char *value,
                   const char *const *choices, unsigned *chosen)
{
    *chosen = 0;
    for (unsigned i = 0; value && choices[i]; i++)
        if (strcasecmp(value, choices[i]) == 0)
            *chosen = i + 1;
    if (value && !*chosen)
        cvet_usage_error(invocation, "%s must be %s, not '%s'", option,
                         cvet_spell_choices(invocation->arena, choices), value);
    return !value || *chosen;
}

static bool prepare_host(cvet_invocation *invocation, cvet_host_options *host)
{
    static const char *const orders[] = {"parent-first", "child-first", "both", NULL};
    static const char *const yarn_choices[] = {"ORDER", "FIRST", "LAST", "DISABLED", NULL};
    const cvet_options *given = &invocation->options;
    unsigned order;
    unsigned yarn;
    if (!choose(invocation, "--order", given->order, orders, &order)
        || !choose(invocation, "--yarn", given->yarn, yarn_choices, &yarn))
        return false;
    *host = (cvet_host_options){given->parent_class_path, (cvet_order_choice)order,
                                given->parent_first_patterns, given->flink, (cvet_yarn_choice)yarn};
    return true;
}

bool cvet_prepare_scan(cvet_invocation *invocation, cvet_strings paths,
                       const cvet_scan_observer *observer, cvet_scan_options *options)
{
    cvet_input *inputs = CVET_NEW(invocation->arena, cvet_input, paths.count);
    if (!inputs || !check_scan_arguments(invocation, paths))
        return false;
    size_t count = 0;
    for (size_t i = 0; i < paths.count; i++) {
        inputs[count] = (cvet_input){.path = paths.items[i]};
        if (strcmp(paths.items[i], "-") != 0
            || read_standard_input(invocation, observer, &inputs[count]))
            count++;
    }
    const cvet_options *given = &invocation->options;
    *options = (cvet_scan_options){
        .inputs = inputs,
        .input_count = count,
        .class_path = given->class_path,
        .each = given->each,
        .platform = {given->jdk, given->add_exports, given->add_modules},
        .release = given->release,
        .enable_preview = given->enable_preview,
        .strict = given->strict,
        .jobs = given->jobs < CVET_MOST_JOBS ? given->jobs : CVET_MOST_JOBS,
        .limits = given->limits,
    };
    return prepare_host(invocation, &options->host);
}
