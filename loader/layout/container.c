#include "loader/layout/container.h"

#include "loader/layout/survey.h"
#include "loader/layout/text.h"
#include "loader/parallel.h"
#include "loader/source/archive.h"
#include "loader/source/jimage.h"
#include "loader/source/loose.h"

/* The opening of one file with all that is nested in it. */
typedef struct {
    cvet_opening *opening;
    cvet_arena *arena;
    cvet_reading *reading;
    cvet_allowance left;
} file_opening;

static cvet_status open_archive(file_opening *work, cvet_container *container)
{
    const cvet_limits *limits = &work->opening->limits;
    cvet_report *report = work->reading->report;
    cvet_arena_mark mark = cvet_mark(work->arena);
    cvet_status status = cvet_archive_open(work->arena, &container->file, container->path, limits,
                                           work->reading, &container->archive);
    if (!container->archive)
        return status;
    cvet_survey survey = cvet_survey_archive(container, limits);
    bool has_entries = survey.needs.entries <= work->left.entries;
    if (has_entries && survey.needs.bytes <= work->left.bytes) {
        work->left.entries -= survey.needs.entries;
        work->left.bytes -= survey.needs.bytes;
        return cvet_worse(status, cvet_list_archive(container, &survey, limits, work->reading));
    }
    container->archive = NULL;
    cvet_rewind(work->arena, mark);
    *report = (cvet_report){.arena = work->arena};
    if (has_entries)
        cvet_report_limit(report, "the input", CVET_LIMIT_inflated_bytes, limits->inflated_bytes);
    else
        cvet_report_limit(report, "the input, with the archives nested in it,",
                          CVET_LIMIT_archive_entries, limits->archive_entries);
    return CVET_REFUSED;
}

static cvet_status open_image(file_opening *work, cvet_container *container)
{
    cvet_source *image = NULL;
    cvet_status status = cvet_jimage_open(work->arena, &container->file, container->path,
                                          &work->opening->limits, work->reading, &image);
    if (status == CVET_OK) {
        container->image = image;
        container->class_count += image->entry_count;
    }
    return status;
}

static cvet_status open_loose(file_opening *work, cvet_container *container)
{
    container->loose =
        cvet_loose_open(work->arena, &container->file, container->path, &work->opening->limits);
    container->class_count++;
    return container->loose ? CVET_OK : CVET_NO_MEMORY;
}

static cvet_status report_no_archive(const cvet_container *container, cvet_bytes first,
                                     cvet_report *report)
{
    cvet_archive_hint hint = cvet_archive_hint_of(cvet_bytes_of(container->path));
    bool is_expected = container->role == CVET_ROLE_NAMED || hint == CVET_ARCHIVE;
    if (cvet_starts_with(first, CVET_LITERAL("PK\3\4")) || container->prefixes == CVET_JMOD_PREFIX)
        cvet_report_message(report, CVET_RULE_ARCHIVE_TRUNCATED,
                            "a JVM skips this archive: it finds no end record, so the file is cut "
                            "short or has other bytes after the archive");
    else if (!is_expected)
        return CVET_OK;
    else if (first.size == 0)
        cvet_report_message(report, CVET_RULE_UNRECOGNISED_INPUT, "the file is empty");
    else
        cvet_report_message(report, CVET_RULE_UNRECOGNISED_INPUT,
                            container->role == CVET_ROLE_NAMED
                                ? "the file is not a class, an archive or a JDK image"
                                : "the file is not a zip archive");
    return CVET_INVALID;
}

static cvet_status open_by_content(file_opening *work, cvet_container *container, cvet_bytes first)
{
    cvet_role role = container->role;
    bool may_be_anything = role == CVET_ROLE_NAMED || role == CVET_ROLE_FOUND;
    bool is_image = may_be_anything && cvet_is_jimage(first);
    bool is_named_class = cvet_ends_with(cvet_bytes_of(container->path), CVET_LITERAL(".class"));
    /* A JVM takes a directory's A.class for a class, whatever it holds. */
    bool is_class = (may_be_anything && cvet_equal(first, CVET_LITERAL("\xca\xfe\xba\xbe")))
                    || (role == CVET_ROLE_FOUND && is_named_class);
    if (role != CVET_ROLE_CONSULTED)
        container->prefixes =
            cvet_equal(first, CVET_LITERAL("JM\1\0")) ? CVET_JMOD_PREFIX : CVET_WEB_PREFIXES;

    cvet_status status = open_archive(work, container);
    if ((is_class || is_image) && container->archive && !container->next
        && !cvet_archive_is_loadable(container->archive) && container->class_count == 0) {
        /* Its bytes only happen to resemble an end record. */
        *work->reading->report = (cvet_report){.arena = work->arena};
        container->archive = NULL;
        status = CVET_INCOMPLETE;
    }
    bool is_zip = status != CVET_INCOMPLETE;
    status = is_zip ? status : CVET_OK;
    if (is_class || (may_be_anything && is_named_class && !is_zip && !is_image))
        return cvet_worse(status, open_loose(work, container));
    if (is_image)
        return cvet_worse(status, open_image(work, container));
    return is_zip ? status : report_no_archive(container, first, work->reading->report);
}

static cvet_status reach_file(file_opening *work, cvet_container *container)
{
    const cvet_limits *limits = &work->opening->limits;
    cvet_reading *reading = work->reading;
    if (container->role != CVET_ROLE_NESTED)
        return container->has_file ? CVET_OK
                                   : cvet_file_open(container->path, reading, &container->file);
    const cvet_source *outer = container->parent->archive;
    if (container->depth > limits->archive_depth) {
        cvet_report_limit(reading->report, "the input", CVET_LIMIT_archive_depth,
                          limits->archive_depth);
        return CVET_REFUSED;
    }
    if (cvet_archive_extent(outer, container->entry).cost > limits->nested_bytes) {
        cvet_report_limit(reading->report, "the archive", CVET_LIMIT_nested_bytes,
                          limits->nested_bytes);
        return CVET_REFUSED;
    }
    cvet_status status = CVET_OK;
    if (!container->has_file)
        status = cvet_unpack(&work->opening->unpacked, outer, container->entry, reading,
                             &container->file);
    return status == CVET_OK ? cvet_file_reopen(&container->file, reading) : status;
}

static cvet_status open_file(file_opening *work, cvet_container *container)
{
    cvet_status status = reach_file(work, container);
    if (status != CVET_OK)
        return status;
    container->has_file = true;
    uint8_t first[4];
    size_t size = container->file.size < sizeof first ? (size_t)container->file.size : sizeof first;
    status = cvet_file_read(&container->file, 0, size, first, work->reading);
    if (status == CVET_OK)
        status = open_by_content(work, container, (cvet_bytes){first, size});
    if (!container->image)
        cvet_file_close(&container->file);
    return status;
}

static void open_one(file_opening *work, cvet_container *container)
{
    cvet_report report = {.arena = work->arena};
    work->reading->report = &report;
    cvet_status status = open_file(work, container);
    container->status = cvet_worse(status, cvet_report_finish(&report, work->opening->strict));
    container->findings = report.first;
    container->failure = status == CVET_UNREADABLE ? work->reading->failure : NULL;
    work->reading->report = NULL;
}

typedef struct {
    cvet_opening *opening;
    const cvet_allocator *allocator;
    CVET_VECTOR(cvet_container *) compressed;
} unpacking;

/* An archive that fails here is tried again in its turn, which reports why. */
static void unpack_ahead(void *context, unsigned worker, size_t index)
{
    (void)worker;
    unpacking *work = context;
    cvet_container *nested = work->compressed.items[index];
    cvet_report report = {.arena = cvet_arena_create(work->allocator)};
    cvet_reading reading = {.report = &report};
    nested->has_file = report.arena
                       && cvet_unpack(&work->opening->unpacked, nested->parent->archive,
                                      nested->entry, &reading, &nested->file)
                              == CVET_OK;
    cvet_reading_end(&reading);
    cvet_arena_destroy(report.arena);
}

/* Nested archives are opened in order, so that limits fall the same way on every run. Inflating
 * them, which is most of the work and is already paid for, can be done on all threads. */
static void unpack_in_parallel(cvet_opening *opening, cvet_arena *arena, cvet_container *first)
{
    unpacking work = {.opening = opening, .allocator = &arena->allocator};
    for (cvet_container *nested = first; nested; nested = nested->next) {
        cvet_entry_extent extent = cvet_archive_extent(nested->parent->archive, nested->entry);
        if (!extent.is_stored && extent.cost <= opening->limits.nested_bytes
            && !CVET_APPEND(arena, &work.compressed, nested))
            return;
    }
    cvet_run_in_parallel(opening->jobs, work.compressed.count, unpack_ahead, &work);
}

void cvet_open_container(cvet_opening *opening, cvet_arena *arena, cvet_reading *reading,
                         cvet_container *container)
{
    file_opening work = {
        opening, arena, reading, {opening->limits.archive_entries, opening->limits.inflated_bytes}};
    open_one(&work, container);
    if (opening->jobs > 1)
        unpack_in_parallel(opening, arena, container->next);
    for (cvet_container *nested = container->next; nested; nested = nested->next)
        open_one(&work, nested);
}

void cvet_close_container(cvet_container *container)
{
    if (container->image) {
        container->image->kind->close(container->image);
        cvet_file_close(&container->file);
    }
}
