#include "classvet/classfile.h"
#include "classvet/forge.h"
#include "cli/mutate_io.h"
#include "parser/spelling.h"

#include <inttypes.h>

static const char *const kinds[] = {[CVET_GENERATE_VALID] = "valid",
                                    [CVET_GENERATE_TRICKY] = "tricky",
                                    [CVET_GENERATE_MODULE] = "module",
                                    NULL};

static bool choose_kind(cvet_invocation *invocation, cvet_generate_kind *kind)
{
    const char *name = invocation->options.kind;
    for (*kind = CVET_GENERATE_VALID; kinds[*kind]; ++*kind)
        if (!name || strcmp(name, kinds[*kind]) == 0)
            return true;
    cvet_usage_error(invocation, "the kind must be %s, not '%s'",
                     cvet_spell_choices(invocation->arena, kinds), name);
    return false;
}

static bool save_in(cvet_invocation *invocation, cvet_arena *arena, const char *directory,
                    cvet_class_file file)
{
    const char *path = cvet_format(arena, "%s/%s.class", directory, cvet_to_utf8(arena, file.name));
    return !arena->exhausted && cvet_save_output(invocation, path, file.bytes);
}

static bool generate_one(cvet_invocation *invocation, cvet_arena *arena, cvet_bytes choices,
                         uint64_t seed, const char *directory)
{
    cvet_generate_options options = {
        .seed = seed,
        .choices = choices,
        .major_version = invocation->options.class_version,
        .name = cvet_format(arena, "gen/Subject%" PRIu64, seed),
    };
    if (!choose_kind(invocation, &options.kind))
        return false;
    cvet_generated made;
    cvet_status status = cvet_generate(arena, &options, &made);
    if (status == CVET_BAD_ARGUMENT)
        cvet_usage_error(invocation, "--class-version must be from %d (for a module, 53) to %d",
                         CVET_OLDEST_VERSION, CVET_NEWEST_VERSION);
    if (status != CVET_OK)
        return false;
    if (!directory)
        return cvet_save_output(invocation, invocation->options.output, made.subject.bytes);
    if (options.kind == CVET_GENERATE_MODULE)
        directory = cvet_format(arena, "%s/%" PRIu64, directory, seed);
    for (size_t i = 0; i < made.companion_count; i++)
        if (!save_in(invocation, arena, directory, made.companions[i]))
            return false;
    return save_in(invocation, arena, directory, made.subject);
}

static cvet_exit generate(cvet_invocation *invocation)
{
    return cvet_make_each(invocation, generate_one);
}

const cvet_command cvet_generate_command = {
    .name = "generate",
    .operands = "[CHOICES]",
    .summary = "Make up classes, to test a JVM or a bytecode tool",
    .description =
        "Makes up a class, named gen.SubjectN after its seed. It is meant to be loaded and linked, "
        "not run. The bytes of the file CHOICES, or of standard input for -, make the generator's "
        "choices until they run out, so any fuzzer can steer it.\n"
        "A valid class needs only java.base. A tricky one has one small method, valid or not, that "
        "tests the subtler rules; --count also writes the four classes that it may need.",
    .examples = "classvet generate --seed 7 -o Subject7.class\n"
                "classvet generate --count 1000 -o corpus\n"
                "classvet generate --kind tricky --class-version 49 --count 100 -o old\n",
    .most_operands = 1,
    .options = (const cvet_option[]){CVET_OPTION_output, CVET_OPTION_seed, CVET_OPTION_count,
                                     CVET_OPTION_kind, CVET_OPTION_class_version, CVET_OPTIONS_END},
    .run = generate,
};
