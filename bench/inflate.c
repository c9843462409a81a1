/* bench_inflate JOBS JAR...: only inflates the classes, which is the floor for any verifier. Each
 * jar goes to one thread, so on a single jar only the CPU time is comparable. */
#include "loader/parallel.h"
#include "parser/bytes.h"

#include <libdeflate.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <zip.h>

enum {
    LARGEST_CLASS = 64 << 20
};

typedef struct {
    uint8_t *packed, *inflated; /* pages that are never touched cost nothing */
    struct libdeflate_decompressor *inflater;
} worker;

static worker workers[CVET_MOST_JOBS];
static atomic_size_t class_count, byte_count, failure_count;

static bool inflate_entry(const worker *self, zip_t *archive, const zip_stat_t *entry)
{
    zip_file_t *file = zip_fopen_index(archive, entry->index, ZIP_FL_COMPRESSED);
    if (!file)
        return false;
    bool is_read = entry->comp_size <= LARGEST_CLASS
                   && zip_fread(file, self->packed, entry->comp_size) == (int64_t)entry->comp_size;
    zip_fclose(file);
    if (!is_read || entry->comp_method == ZIP_CM_STORE)
        return is_read;
    size_t size;
    return libdeflate_deflate_decompress(self->inflater, self->packed, (size_t)entry->comp_size,
                                         self->inflated, LARGEST_CLASS, &size)
           == LIBDEFLATE_SUCCESS;
}

static void inflate_jar(void *context, unsigned number, size_t index)
{
    char **paths = context;
    worker *self = &workers[number];
    if (!self->inflater)
        *self =
            (worker){malloc(LARGEST_CLASS), malloc(LARGEST_CLASS), libdeflate_alloc_decompressor()};
    zip_t *archive = zip_open(paths[index], ZIP_RDONLY, NULL);
    if (!archive || !self->packed || !self->inflated || !self->inflater) {
        (void)fprintf(stderr, "cannot open %s\n", paths[index]);
        _Exit(2);
    }
    zip_stat_t entry;
    for (uint64_t i = 0; zip_stat_index(archive, i, ZIP_FL_ENC_RAW, &entry) == 0; i++) {
        if (!cvet_ends_with(cvet_bytes_of(entry.name), CVET_LITERAL(".class")))
            continue;
        failure_count += !inflate_entry(self, archive, &entry);
        class_count++;
        byte_count += (size_t)entry.size;
    }
    zip_discard(archive);
}

int main(int argc, char **argv)
{
    long jobs = argc > 2 ? strtol(argv[1], NULL, 10) : 0;
    if (jobs < 1 || jobs > CVET_MOST_JOBS) {
        (void)fputs("usage: bench_inflate JOBS JAR...\n", stderr);
        return 2;
    }
    (void)setenv("TZ", "UTC0", 1); /* or libzip looks for the time zone at every entry */
    cvet_run_in_parallel((unsigned)jobs, (size_t)argc - 2, inflate_jar, argv + 2);
    printf("%zu classes, %.1f MB, %zu unreadable\n", (size_t)class_count, (double)byte_count / 1e6,
           (size_t)failure_count);
    return 0;
}
