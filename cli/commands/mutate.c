#include "classvet/forge.h"
#include "cli/mutate_io.h"
#include "parser/spelling.h"

#include <inttypes.h>

enum {
    MOST_EDITS = 100
};

static bool mutate_once(cvet_invocation *invocation, cvet_arena *arena, cvet_bytes input,
                        uint64_t seed, const char *directory)
{
    cvet_mutate_options options = {.seed = seed, .edits = invocation->options.edits};
    cvet_mutant mutant;
    const char *path = directory ? cvet_format(arena, "%s/%" PRIu64 ".class", directory, seed)
                                 : invocation->options.output;
    if (cvet_mutate(arena, input, &options, &mutant) != CVET_OK
        || !cvet_save_output(invocation, path, mutant.bytes))
        return false;
    if (path && strcmp(path, "-") != 0)
        cvet_print_line(invocation->out, "%s: %s", path, mutant.description);
    return true;
}

static cvet_exit mutate(cvet_invocation *invocation)
{
    if (invocation->options.edits > MOST_EDITS)
        return cvet_usage_error(invocation, "--edits can be at most %d", MOST_EDITS);
    return cvet_make_each(invocation, mutate_once);
}

const cvet_command cvet_mutate_command = {
    .name = "mutate",
    .operands = "CLASS",
    .summary = "Change a class a little, with knowledge of its structure",
    .description =
        "Edits the instructions, frames, handlers, constants, flags, attributes or version of the "
        "class in the file CLASS, or on standard input for -. Offsets and lengths are kept right, "
        "so most mutants get as far as verification, and many are still valid. Input that is no "
        "class has its bytes edited.\n"
        "With --output, prints what was changed in each file.",
    .examples = "classvet mutate Foo.class --seed 7 -o Mutant.class\n"
                "classvet mutate Foo.class --count 1000 -o mutants\n",
    .fewest_operands = 1,
    .most_operands = 1,
    .options = (const cvet_option[]){CVET_OPTION_output, CVET_OPTION_seed, CVET_OPTION_count,
                                     CVET_OPTION_edits, CVET_OPTIONS_END},
    .run = mutate,
};
