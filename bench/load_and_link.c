/* bench_load_and_link JDK JOBS JAR...: loads and links every class of the jars through the runtime
 * API, in one loader, as a JVM's threads would. */
#include "classvet/runtime.h"
#include "loader/layout/filing.h"
#include "loader/parallel.h"
#include "parser/bytes.h"
#include "parser/spelling.h"

#include <err.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <zip.h>

enum {
    NAMES_PER_TASK = 256
};

static CVET_VECTOR(const char *) names;
static atomic_size_t linked_count, lacking_count, failed_count;

static void list_classes(cvet_arena *arena, const char *path)
{
    zip_t *archive = zip_open(path, ZIP_RDONLY, NULL);
    if (!archive)
        errx(2, "cannot open %s", path);
    const char *entry;
    for (uint64_t i = 0; (entry = zip_get_name(archive, i, ZIP_FL_ENC_RAW)); i++) {
        cvet_filing filing = cvet_is_class_entry(cvet_bytes_of(entry))
                                 ? cvet_filing_of(cvet_bytes_of(entry), CVET_ROOT_ONLY)
                                 : (cvet_filing){0};
        if (filing.class_name.data && !cvet_is_module_descriptor(filing.class_name)
            && !CVET_APPEND(arena, &names, cvet_to_utf8(arena, filing.class_name)))
            errx(2, "out of memory");
    }
    zip_discard(archive);
}

static void link_some(void *loader, unsigned worker, size_t task)
{
    (void)worker;
    for (size_t i = task * NAMES_PER_TASK; i < names.count && i / NAMES_PER_TASK == task; i++) {
        const cvet_error *error;
        cvet_loaded_class *loaded = cvet_loader_load(loader, names.items[i], &error);
        if (loaded && cvet_class_link(loaded, &error))
            linked_count++;
        else if (error->cause && error->cause->kind == CVET_JVM_ClassNotFoundException)
            lacking_count++;
        else
            failed_count++;
        cvet_error_release(error);
    }
}

int main(int argc, char **argv)
{
    long jobs = argc > 3 ? strtol(argv[2], NULL, 10) : 0;
    if (jobs < 1 || jobs > CVET_MOST_JOBS)
        errx(2, "usage: bench_load_and_link JDK JOBS JAR...");
    (void)setenv("TZ", "UTC0", 1); /* or libzip looks for the time zone at every entry */
    cvet_arena *arena = cvet_arena_create(NULL);
    for (int i = 3; arena && i < argc; i++)
        list_classes(arena, argv[i]);
    const cvet_error *error;
    cvet_runtime *runtime =
        cvet_runtime_create(&(cvet_runtime_options){.platform.jdk = argv[1]}, &error);
    cvet_loader_options options = {.paths = {(const char *const *)argv + 3, (size_t)argc - 3}};
    cvet_loader *loader =
        runtime
            ? cvet_loader_create(cvet_runtime_loader(runtime, CVET_TIER_PLATFORM), &options, &error)
            : NULL;
    if (!loader)
        errx(2, "%s", error->message);
    cvet_run_in_parallel((unsigned)jobs, names.count / NAMES_PER_TASK + 1, link_some, loader);
    printf("%zu linked, %zu lack a class, %zu fail otherwise\n", (size_t)linked_count,
           (size_t)lacking_count, (size_t)failed_count);
    cvet_runtime_destroy(runtime);
    cvet_arena_destroy(arena);
    return 0;
}
