#include "loader/layout/survey.h"

#include "loader/layout/class_path_url.h"
#include "loader/layout/manifest.h"
#include "loader/layout/text.h"
#include "loader/source/archive.h"

enum {
    /* Each nested archive repeats the path of its parent, so a long one counts as more entries. */
    PATH_BYTES_PER_ENTRY = 256
};

static cvet_bytes name_of(const cvet_source *archive, size_t entry)
{
    return archive->kind->entry_name(archive, entry, NULL);
}

/* A valid class can be a zip as well. */
static bool is_nested_archive(const cvet_container *container, cvet_bytes name)
{
    return container->role != CVET_ROLE_CONSULTED
           && (cvet_is_class_entry(name) ? cvet_is_in_library_directory(name)
                                         : cvet_archive_hint_of(name) != CVET_NO_ARCHIVE);
}

/* An entry past its own limit is refused unread, and so costs nothing. */
static void charge(cvet_survey *survey, const cvet_source *archive, size_t entry, uint64_t limit)
{
    uint64_t cost = cvet_archive_extent(archive, entry).cost;
    if (cost <= limit && __builtin_add_overflow(survey->needs.bytes, cost, &survey->needs.bytes))
        survey->needs.bytes = UINT64_MAX;
}

static void survey_metadata(cvet_survey *survey, size_t entry, cvet_bytes name)
{
    if (!cvet_equal_in_any_case(cvet_package_of(name), "meta-inf"))
        return;
    if (cvet_equal_in_any_case(name, "meta-inf/manifest.mf")) {
        survey->has_manifest = true;
        survey->manifest = entry;
    }
    survey->is_ear |= cvet_equal(name, CVET_LITERAL("META-INF/application.xml"));
    survey->has_signature_file |= cvet_ends_in_any_case(name, ".sf");
    survey->has_signature_block |= cvet_ends_in_any_case(name, ".rsa")
                                   || cvet_ends_in_any_case(name, ".dsa")
                                   || cvet_ends_in_any_case(name, ".ec");
}

cvet_survey cvet_survey_archive(const cvet_container *container, const cvet_limits *limits)
{
    const cvet_source *archive = container->archive;
    cvet_bytes path = cvet_bytes_of(container->path);
    cvet_survey survey = {
        .needs.entries = cvet_archive_weight(archive),
        .is_ear = cvet_ends_in_any_case(path, ".ear"),
    };
    for (size_t i = 0; i < archive->entry_count; i++) {
        cvet_bytes name = name_of(archive, i);
        if (cvet_is_class_entry(name)) {
            survey.class_count++;
            charge(&survey, archive, i, limits->class_bytes);
        }
        if (is_nested_archive(container, name)) {
            survey.nested_count++;
            survey.needs.entries += (path.size + name.size) / PATH_BYTES_PER_ENTRY;
            charge(&survey, archive, i, limits->nested_bytes);
        } else if (!cvet_is_class_entry(name)) {
            survey_metadata(&survey, i, name);
        }
    }
    if (survey.has_manifest)
        charge(&survey, archive, survey.manifest, limits->class_bytes);
    return survey;
}

static cvet_status take_class_path(cvet_container *container, cvet_bytes folded,
                                   const cvet_limits *limits, cvet_report *report)
{
    cvet_bytes class_path = cvet_unfold(report->arena, folded);
    uint64_t count = 0;
    for (cvet_bytes url, rest = class_path; cvet_next_url(&rest, &url);) {
        if (++count > limits->archive_entries) {
            cvet_report_limit(report, "the Class-Path", CVET_LIMIT_archive_entries,
                              limits->archive_entries);
            return CVET_REFUSED;
        }
        if (cvet_has_unknown_scheme(url)) {
            cvet_report_add(report, CVET_RULE_MANIFEST_MALFORMED,
                            "a JVM skips this archive: its Class-Path names %s, which is a URL of "
                            "an unknown scheme",
                            cvet_spell(report->arena, url));
            return CVET_INVALID;
        }
    }
    container->class_path = class_path;
    return CVET_OK;
}

static cvet_status apply_manifest(cvet_container *container, cvet_bytes text,
                                  const cvet_limits *limits, cvet_report *report)
{
    cvet_manifest manifest = cvet_parse_manifest(text);
    container->is_multi_release = manifest.is_multi_release;
    container->has_main_class = manifest.has_main_class;
    if (manifest.fault) {
        bool has_mark = cvet_starts_with(text, CVET_LITERAL("\xef\xbb\xbf"));
        cvet_report_add(report, CVET_RULE_MANIFEST_MALFORMED, "line %zu of the manifest %s",
                        manifest.fault_line,
                        has_mark ? "starts with a byte order mark" : manifest.fault);
        return CVET_INVALID;
    }
    if (!manifest.class_path.data || container->role == CVET_ROLE_NESTED)
        return CVET_OK;
    return take_class_path(container, manifest.class_path, limits, report);
}

static cvet_status read_manifest(cvet_container *container, size_t entry, const cvet_limits *limits,
                                 cvet_reading *reading)
{
    cvet_report *report = reading->report;
    cvet_entry_extent extent = cvet_archive_extent(container->archive, entry);
    if (extent.cost > limits->class_bytes) {
        cvet_report_limit(report, "the manifest", CVET_LIMIT_class_bytes, limits->class_bytes);
        return CVET_REFUSED;
    }
    if (extent.size > CVET_LARGEST_MANIFEST) {
        cvet_report_message(report, CVET_RULE_MANIFEST_MALFORMED,
                            "the manifest has more than the 16,000,000 bytes that a JVM reads");
        return CVET_INVALID;
    }
    cvet_arena *scratch = cvet_scratch_of(report->arena);
    if (!scratch)
        return CVET_NO_MEMORY;
    cvet_arena_mark mark = cvet_mark(scratch);
    uint8_t *text = CVET_NEW(scratch, uint8_t, (size_t)extent.size);
    cvet_status status =
        text ? cvet_archive_extract(container->archive, entry, reading, text) : CVET_NO_MEMORY;
    if (status == CVET_OK)
        status = apply_manifest(container, (cvet_bytes){text, (size_t)extent.size}, limits, report);
    else if (status == CVET_INVALID && report->last)
        report->last->message =
            cvet_format(report->arena, "the manifest cannot be read: %s", report->last->message);
    cvet_rewind(scratch, mark);
    return status;
}

/* Only the archive that a container is given has its libraries loaded, and not those libraries. */
static bool list_nested(cvet_container *container, const cvet_survey *survey, cvet_arena *arena)
{
    const cvet_source *archive = container->archive;
    bool has_libraries = container->role != CVET_ROLE_NESTED || container->is_apart;
    cvet_container *last = container;
    for (cvet_nested_place place = 0; place < CVET_PLACE_COUNT; place++) {
        for (size_t i = 0; i < archive->entry_count; i++) {
            cvet_bytes name = name_of(archive, i);
            if (!is_nested_archive(container, name) || cvet_place_of(name, survey->is_ear) != place)
                continue;
            cvet_container *nested = CVET_NEW(arena, cvet_container, 1);
            if (!nested)
                return false;
            *nested = (cvet_container){
                .path = cvet_format(arena, "%s!/%s", container->path, cvet_to_utf8(arena, name)),
                .role = CVET_ROLE_NESTED,
                .parent = container,
                .next = last->next,
                .entry = (uint32_t)i,
                .depth = container->depth + 1,
                .is_apart = place == CVET_PLACE_APART || !has_libraries,
            };
            last = last->next = nested;
        }
    }
    return true;
}

cvet_status cvet_list_archive(cvet_container *container, const cvet_survey *survey,
                              const cvet_limits *limits, cvet_reading *reading)
{
    cvet_report *report = reading->report;
    cvet_status status = CVET_OK;
    if (survey->has_manifest)
        status = read_manifest(container, survey->manifest, limits, reading);
    if (container->role == CVET_ROLE_CONSULTED
        && (status != CVET_OK || !cvet_archive_is_loadable(container->archive))) {
        container->archive = NULL;
        container->class_path = (cvet_bytes){0};
        return status;
    }
    container->class_count += survey->class_count;
    if (survey->has_signature_file && survey->has_signature_block)
        cvet_report_message(report, CVET_RULE_SIGNED_JAR,
                            "the jar is signed; its signatures are not judged");
    if (survey->nested_count > 0 && !list_nested(container, survey, report->arena))
        return CVET_NO_MEMORY;
    return status;
}
