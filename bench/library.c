/* bench_library [--every N] JAR...: the library's speed from memory, on one core, beside that of
 * libdeflate on the same classes. Each batch counts with its quickest round, which leaves out most
 * of what else the machine is doing. */
#include "classvet/verifier.h"
#include "parser/arena.h"
#include "parser/bytes.h"

#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <zip.h>

enum {
    ROUNDS = 5,
    BATCH = 32,
};

typedef struct {
    cvet_bytes packed, plain;
} sample;

typedef struct {
    cvet_arena *store, *arena;
    struct libdeflate_decompressor *inflater;
    CVET_VECTOR(sample) samples;
    size_t seen, bytes;
} bench;

static bool inflate(const bench *b, const sample *s)
{
    uint8_t *out = CVET_NEW(b->arena, uint8_t, s->plain.size);
    return out
           && libdeflate_deflate_decompress(b->inflater, s->packed.data, s->packed.size, out,
                                            s->plain.size, NULL)
                  == LIBDEFLATE_SUCCESS;
}

static bool parse(const bench *b, const sample *s)
{
    cvet_parse_result parsed;
    return cvet_parse(b->arena, s->plain, NULL, &parsed) == CVET_OK;
}

static bool parse_and_verify(const bench *b, const sample *s)
{
    cvet_parse_result parsed;
    cvet_verify_result verified;
    return cvet_parse(b->arena, s->plain, NULL, &parsed) == CVET_OK
           && cvet_verify(b->arena, parsed.view, NULL, &verified) <= CVET_INCOMPLETE;
}

static cvet_bytes read_entry(const bench *b, zip_t *archive, uint64_t index, zip_flags_t flags,
                             uint64_t size)
{
    zip_file_t *file = zip_fopen_index(archive, index, flags);
    uint8_t *data = CVET_NEW(b->store, uint8_t, (size_t)size);
    if (!file || !data || zip_fread(file, data, size) != (int64_t)size)
        _Exit(2);
    zip_fclose(file);
    return (cvet_bytes){data, (size_t)size};
}

static bool add_jar(bench *b, const char *path, size_t every)
{
    zip_t *archive = zip_open(path, ZIP_RDONLY, NULL);
    zip_stat_t entry;
    bool ok = archive;
    for (uint64_t i = 0; ok && zip_stat_index(archive, i, 0, &entry) == 0; i++) {
        cvet_bytes name = cvet_bytes_of(entry.name);
        if (!cvet_ends_with(name, CVET_LITERAL(".class")) || entry.comp_method != ZIP_CM_DEFLATE
            || cvet_ends_with(name, CVET_LITERAL("module-info.class")) || b->seen++ % every != 0)
            continue;
        sample s = {read_entry(b, archive, i, ZIP_FL_COMPRESSED, entry.comp_size),
                    read_entry(b, archive, i, 0, entry.size)};
        b->bytes += s.plain.size;
        ok = CVET_APPEND(b->store, &b->samples, s);
    }
    zip_discard(archive);
    return ok;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

typedef struct {
    const char *name;
    bool (*run)(const bench *b, const sample *s);
    double *quickest; /* for each batch */
    size_t failures;
} job;

static void run_round(const bench *b, job *j)
{
    j->failures = 0;
    for (size_t first = 0; first < b->samples.count; first += BATCH) {
        double start = now();
        for (size_t i = first; i < first + BATCH && i < b->samples.count; i++) {
            cvet_arena_reset(b->arena);
            j->failures += !j->run(b, &b->samples.items[i]);
        }
        double seconds = now() - start;
        double *quickest = &j->quickest[first / BATCH];
        if (*quickest == 0 || seconds < *quickest)
            *quickest = seconds;
    }
}

static double megabytes_per_second(const bench *b, const job *j)
{
    double seconds = 0;
    for (size_t first = 0; first < b->samples.count; first += BATCH)
        seconds += j->quickest[first / BATCH];
    return (double)b->bytes / 1e6 / seconds;
}

int main(int argc, char **argv)
{
    bool samples_some = argc > 2 && strcmp(argv[1], "--every") == 0;
    size_t every = samples_some ? strtoul(argv[2], NULL, 10) : 1;
    bench b = {.store = cvet_arena_create(NULL),
               .arena = cvet_arena_create(NULL),
               .inflater = libdeflate_alloc_decompressor()};
    bool ok = b.store && b.arena && b.inflater && every > 0;
    for (int i = samples_some ? 3 : 1; ok && i < argc; i++)
        ok = add_jar(&b, argv[i], every);
    job jobs[] = {{.name = "libdeflate", .run = inflate},
                  {.name = "cvet_parse", .run = parse},
                  {.name = "cvet_parse and cvet_verify", .run = parse_and_verify}};
    for (size_t i = 0; ok && i < CVET_COUNT_OF(jobs); i++)
        ok = (jobs[i].quickest = CVET_NEW_ZEROED(b.store, double, b.samples.count / BATCH + 1));
    if (!ok || b.samples.count == 0) {
        (void)fputs("usage: bench_library [--every N] JAR...\n", stderr);
        return 2;
    }
    for (size_t i = 0; i < ROUNDS * CVET_COUNT_OF(jobs); i++)
        run_round(&b, &jobs[i % CVET_COUNT_OF(jobs)]);

    printf("%zu classes, %.1f MB\n\n", b.samples.count, (double)b.bytes / 1e6);
    printf("| Work | MB/s | Against libdeflate | Rejected |\n|---|--:|--:|--:|\n");
    for (const job *j = jobs; j < jobs + CVET_COUNT_OF(jobs); j++)
        printf("| %s | %.0f | %.2f | %zu |\n", j->name, megabytes_per_second(&b, j),
               megabytes_per_second(&b, j) / megabytes_per_second(&b, jobs), j->failures);
    libdeflate_free_decompressor(b.inflater);
    cvet_arena_destroy(b.arena);
    cvet_arena_destroy(b.store);
    return 0;
}
