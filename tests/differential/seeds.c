/* Choosing real classes to mutate. They are small and need few others, since the JVM defines the
 * whole set anew for each mutant. */
#include "loader/name_map.h"
#include "loader/source/archive.h"
#include "loader/source/jimage.h"
#include "tests/differential/trial.h"

#include <err.h>

enum {
    SMALLEST_SEED = 400,
    LARGEST_SET = 14000,
    DRAWS_PER_SEED = 30,
    BATCH = 1000,
};

typedef struct {
    cvet_source *source;
    size_t entry;
    cvet_class_file file; /* its bytes are read on demand */
} shelved;

typedef struct {
    cvet_arena *arena;
    cvet_report report;
    cvet_reading reading;
    bool is_jdk;
    cvet_name_map by_dotted_name;
    CVET_VECTOR(shelved *) classes;
    CVET_VECTOR(size_t) jar_starts; /* in `classes`, for each jar that has any */
} library;

/* A user's loader cannot supply the JDK's packages, so sun/ and jdk/ become Sun/ and Jdk/. */
static bool disguise(uint8_t *bytes, size_t size)
{
    bool is_changed = false;
    for (uint8_t *at = bytes; at + 4 <= bytes + size; at++)
        if (memcmp(at, "sun/", 4) == 0 || memcmp(at, "jdk/", 4) == 0) {
            *at ^= 'a' ^ 'A';
            is_changed = true;
        }
    return is_changed;
}

static void shelve(library *l, cvet_source *source, size_t entry)
{
    cvet_bytes path = source->kind->entry_name(source, entry, l->arena);
    if (!cvet_ends_with(path, CVET_LITERAL(".class")) || memchr(path.data, '-', path.size))
        return;
    char *name = (char *)cvet_to_utf8(l->arena, cvet_slice(path, 0, path.size - strlen(".class")));
    if (l->is_jdk) {
        name += strcspn(name, "/") + 1; /* the module */
        if (!disguise((uint8_t *)name, strlen(name)))
            return;
    }
    shelved found = {source, entry, {.name = cvet_bytes_of(name)}};
    shelved *kept = cvet_copy(l->arena, &found, 1, sizeof found);
    void **slot = cvet_name_map_insert(l->arena, &l->by_dotted_name,
                                       cvet_bytes_of(cvet_to_dotted(l->arena, found.file.name)));
    if (slot && !*slot && CVET_APPEND(l->arena, &l->classes, kept))
        *slot = kept;
    cvet_exit_if_exhausted(l->arena);
}

static cvet_source *open_source(library *l, const char *path)
{
    cvet_limits limits = cvet_limits_or_default(NULL);
    cvet_file file;
    cvet_source *source;
    if (cvet_file_open(path, &l->reading, &file) != CVET_OK)
        errx(2, "%s: %s", path, l->reading.failure);
    if ((l->is_jdk ? cvet_jimage_open : cvet_archive_open)(l->arena, &file, path, &limits,
                                                           &l->reading, &source)
        != CVET_OK)
        errx(2, "%s: not a sound %s", path, l->is_jdk ? "JDK image" : "jar");
    cvet_file_close(&file);
    size_t start = l->classes.count;
    for (size_t entry = 0; entry < source->entry_count; entry++)
        shelve(l, source, entry);
    if (l->classes.count > start)
        (void)CVET_APPEND(l->arena, &l->jar_starts, start);
    return source;
}

/* False if the class is unknown, is there already, or makes the set too large. */
static bool add_file(library *l, cvet_trial *trial, shelved *wanted)
{
    if (!wanted || trial->file_count == CVET_MOST_TRIAL_FILES)
        return false;
    cvet_bytes *bytes = &wanted->file.bytes;
    if (!bytes->data) {
        if (wanted->source->kind->read(wanted->source, wanted->entry, &l->reading, bytes)
            != CVET_OK)
            errx(2, "%s: cannot read entry %zu", wanted->source->path, wanted->entry);
        if (l->is_jdk)
            disguise((uint8_t *)bytes->data, bytes->size);
    }
    size_t total = bytes->size;
    for (size_t i = 0; i < trial->file_count; i++)
        total +=
            trial->files[i].bytes.data == bytes->data ? LARGEST_SET : trial->files[i].bytes.size;
    trial->files[trial->file_count++] = wanted->file;
    return total <= LARGEST_SET;
}

static cvet_compiler compiler_of(cvet_bytes bytes)
{
    if (memmem(bytes.data, bytes.size, "Lkotlin/Metadata;", strlen("Lkotlin/Metadata;")))
        return CVET_BY_KOTLINC;
    bool is_scala = memmem(bytes.data, bytes.size, "ScalaInlineInfo", strlen("ScalaInlineInfo"))
                    || memmem(bytes.data, bytes.size, ".scala\x01", strlen(".scala\x01"));
    return is_scala ? CVET_BY_SCALAC : CVET_BY_JAVAC;
}

/* Every jar is as likely as any other, whatever its size. */
static bool draw(library *l, cvet_choices *choices, cvet_trial *trial)
{
    size_t jar = cvet_below(choices, l->jar_starts.count);
    size_t start = l->jar_starts.items[jar];
    size_t end = jar + 1 < l->jar_starts.count ? l->jar_starts.items[jar + 1] : l->classes.count;
    shelved *subject = l->classes.items[start + cvet_below(choices, end - start)];
    *trial = (cvet_trial){.origin = subject->source->path};
    if (!add_file(l, trial, subject) || subject->file.bytes.size < SMALLEST_SEED)
        return false;
    trial->compiler = compiler_of(subject->file.bytes);
    return true;
}

static bool add_missing(library *l, cvet_trial *trial)
{
    for (size_t i = 0; i < trial->missing.count; i++)
        if (!add_file(
                l, trial,
                cvet_name_map_find(&l->by_dotted_name, cvet_bytes_of(trial->missing.items[i]))))
            return false;
    return true;
}

/* Adds what classvet misses until it misses nothing. Were it to need too little, the JVM would
 * reject the mutants that it accepts. */
static void complete(library *l, const cvet_judges *judges, cvet_trial *open, size_t count,
                     cvet_trials *seeds)
{
    cvet_arena *scratch = cvet_arena_create(NULL);
    cvet_exit_if_exhausted(scratch);
    while (count > 0) {
        cvet_ask_classvet(judges, scratch, open, count);
        size_t still_open = 0;
        for (size_t i = 0; i < count; i++) {
            if (open[i].missing.count == 0)
                (void)CVET_APPEND(l->arena, seeds, open[i]);
            else if (add_missing(l, &open[i]))
                open[still_open++] = open[i];
        }
        count = still_open;
    }
    cvet_arena_destroy(scratch);
}

cvet_trials cvet_choose_seeds(const cvet_judges *judges, cvet_arena *arena, cvet_choices *choices,
                              cvet_strings jars, size_t wanted)
{
    library l = {.arena = arena, .report.arena = arena, .is_jdk = jars.count == 0};
    l.reading.report = &l.report;
    const char *image = cvet_format(arena, "%s/lib/modules", cvet_jdk25_or_skip());
    if (l.is_jdk)
        jars = (cvet_strings){&image, 1};
    cvet_source **sources = CVET_NEW(arena, cvet_source *, jars.count);
    cvet_trial *open = CVET_NEW(arena, cvet_trial, BATCH);
    cvet_exit_if_exhausted(arena);
    for (size_t i = 0; i < jars.count; i++)
        sources[i] = open_source(&l, jars.items[i]);
    cvet_trials seeds = {0};
    for (size_t draws = 0;
         l.classes.count && seeds.count < wanted && draws < wanted * DRAWS_PER_SEED;
         draws += BATCH) {
        size_t count = 0;
        for (size_t i = 0; i < BATCH; i++)
            count += draw(&l, choices, &open[count]);
        complete(&l, judges, open, count, &seeds);
    }
    cvet_exit_if_exhausted(arena);
    cvet_reading_end(&l.reading);
    for (size_t i = 0; i < jars.count; i++)
        sources[i]->kind->close(sources[i]);
    if (seeds.count == 0)
        errx(2, "found no class that is small and has all that it needs");
    return seeds;
}
