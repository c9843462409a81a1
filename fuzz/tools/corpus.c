/* Turns packs into files and back, and makes seeds. */
#include "classvet/forge.h"
#include "forge/buffer.h"
#include "fuzz/harness.h"
#include "fuzz/tools/inputs.h"
#include "parser/spelling.h"
#include "tests/rules/trial.h"
#include "tests/support/files.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>

enum {
    GENERATED_SEEDS = 600
};

static const char *directory;

static void unpack(cvet_bytes input, const char *path, size_t line)
{
    (void)path;
    (void)line;
    cvet_write_file_or_exit(
        cvet_format(cvet_reused_arena(0), "%s/%016" PRIx64, directory, cvet_digest_bytes(0, input)),
        input);
}

static void pack(cvet_bytes input, const char *path, size_t line)
{
    (void)line;
    if (puts(cvet_to_base64(cvet_reused_arena(0), input)) < 0)
        errx(2, "cannot pack %s", path);
}

/* Each class by itself, and all of them with each in front, since the first is mutated most. */
static void seed_from(cvet_arena *arena, const trial *t)
{
    if (t->jar.data)
        pack(t->jar, t->title, 0);
    for (size_t first = 0; first < t->class_count; first++) {
        pack(t->classes[first].bytes, t->title, 0);
        cvet_buffer all = {.arena = arena};
        for (size_t i = 0; i < t->class_count; i++)
            cvet_put_bytes(&all, t->classes[(first + i) % t->class_count].bytes);
        pack(cvet_buffer_bytes(&all), t->title, 0);
    }
}

static void seed(char **paths)
{
    cvet_arena *arena = cvet_reused_arena(1);
    trials all = {0};
    for (; *paths; paths++)
        read_cases(arena, *paths, &all);
    for (size_t i = 0; i < all.count; i++)
        seed_from(arena, &all.items[i]);
    for (unsigned i = 0; i < GENERATED_SEEDS; i++) {
        cvet_generated made;
        if (cvet_generate(arena, &(cvet_generate_options){i % 3, .seed = i}, &made) != CVET_OK)
            errx(2, "out of memory");
        pack(made.subject.bytes, "a generated class", 0);
    }
}

int main(int argc, char **argv)
{
    if (argc > 3 && strcmp(argv[1], "unpack") == 0) {
        directory = argv[2];
        cvet_visit_inputs(argv + 3, unpack);
    } else if (argc > 2 && strcmp(argv[1], "pack") == 0) {
        cvet_visit_inputs(argv + 2, pack);
    } else if (argc > 2 && strcmp(argv[1], "seed") == 0) {
        seed(argv + 2);
    } else {
        errx(2, "usage: fuzz_corpus unpack DIRECTORY PATH...\n"
                "       fuzz_corpus pack PATH... >PACK\n"
                "       fuzz_corpus seed FILE.cases... >PACK");
    }
    return fflush(stdout) != 0;
}
