#include "cli/mutate_io.h"

#include "parser/spelling.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

bool cvet_load_input(cvet_invocation *invocation, const char *path, cvet_bytes *bytes)
{
    uint64_t most = cvet_limits_or_default(NULL).class_bytes;
    FILE *file = strcmp(path, "-") == 0 ? invocation->in : fopen(path, "rbe");
    CVET_VECTOR(uint8_t) read = {0};
    while (file && !feof(file) && !ferror(file) && read.count <= most
           && CVET_RESERVE(invocation->arena, &read, BUFSIZ))
        read.count += fread(read.items + read.count, 1, BUFSIZ, file);
    bool failed = !file || ferror(file);
    if (failed)
        cvet_fail(invocation, "%s: %s", path, strerror(errno));
    else if (read.count > most)
        cvet_fail(invocation, "%s: larger than the %" PRIu64 " MiB that a class may be", path,
                  most >> 20);
    if (file && file != invocation->in)
        (void)fclose(file);
    *bytes = (cvet_bytes){read.items, read.count};
    return !failed && read.count <= most && !invocation->arena->exhausted;
}

static bool is_standard_output(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

bool cvet_save_output(cvet_invocation *invocation, const char *path, cvet_bytes bytes)
{
    if (is_standard_output(path)) {
        cvet_put_raw(invocation->out, bytes);
        return true;
    }
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char directory[PATH_MAX];
        (void)snprintf(directory, sizeof directory, "%.*s", (int)(slash - path), path);
        (void)mkdir(directory, 0777); /* if this matters, fopen says so */
    }
    FILE *file = fopen(path, "wbe");
    bool is_written = file && fwrite(bytes.data, 1, bytes.size, file) == bytes.size;
    if (file && fclose(file) == 0 && is_written)
        return true;
    cvet_fail(invocation, "%s: %s", path, strerror(errno));
    return false;
}

bool cvet_check_output(cvet_invocation *invocation)
{
    if (!is_standard_output(invocation->options.output) || !invocation->out->is_terminal)
        return true;
    cvet_usage_error(invocation, "a class is binary: give --output FILE, or redirect the output");
    return false;
}

static bool parse_seed(const char *text, uint64_t *seed)
{
    char *end;
    errno = 0;
    *seed = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && !errno;
}

cvet_exit cvet_make_each(cvet_invocation *invocation, cvet_maker make)
{
    const cvet_options *options = &invocation->options;
    uint64_t seed = 0;
    if (options->seed && !parse_seed(options->seed, &seed))
        return cvet_usage_error(invocation, "--seed needs a whole number below 2^64, not '%s'",
                                options->seed);
    if (options->count && (is_standard_output(options->output) || !*options->output))
        return cvet_usage_error(invocation, "--count needs a directory: --output DIR");
    cvet_bytes input = {0};
    if (!cvet_check_output(invocation)
        || (invocation->operands.count
            && !cvet_load_input(invocation, invocation->operands.items[0], &input)))
        return CVET_EXIT_FAILURE;
    cvet_arena *arena = cvet_scratch_of(invocation->arena);
    bool is_well = arena != NULL;
    for (unsigned i = 0; is_well && i < (options->count ? options->count : 1); i++) {
        cvet_arena_reset(arena);
        is_well = make(invocation, arena, input, seed + i, options->count ? options->output : NULL);
        invocation->arena->exhausted |= arena->exhausted;
    }
    return is_well ? CVET_EXIT_OK : CVET_EXIT_FAILURE;
}
