#include "loader/layout/jar_facts.h"

#include "loader/layout/manifest.h"
#include "loader/layout/survey.h"
#include "loader/layout/text.h"

static const bool sealed = true;
static const bool unsealed = false;

static cvet_resource entry_of(const cvet_container *container, size_t entry)
{
    return (cvet_resource){container, container->archive, .entry = (uint32_t)entry};
}

static cvet_resource find_manifest(const cvet_container *container, cvet_arena *arena)
{
    if (container->is_directory)
        return cvet_resource_in_directory(container, "META-INF/MANIFEST.MF", arena);
    if (!container->archive)
        return (cvet_resource){0};
    cvet_survey survey = cvet_survey_archive(container, &(cvet_limits){0});
    return survey.has_manifest ? entry_of(container, survey.manifest) : (cvet_resource){0};
}

static const char *value_of(cvet_arena *arena, const cvet_manifest_attribute *attribute)
{
    return cvet_to_utf8(arena, cvet_trim(cvet_unfold(arena, attribute->folded)));
}

/* `section` is the folded name, with NULL data for the main one. */
static void note_sealing(cvet_jar_facts *facts, cvet_arena *arena, cvet_bytes section,
                         cvet_bytes value)
{
    bool is_sealed = cvet_equal_in_any_case(cvet_unfold(arena, value), "true");
    if (!section.data) {
        facts->is_sealed = is_sealed;
        return;
    }
    cvet_bytes name = cvet_unfold(arena, section);
    void **slot = cvet_ends_with(name, CVET_LITERAL("/"))
                      ? cvet_name_map_insert(arena, &facts->sealing, cvet_package_of(name))
                      : NULL;
    if (slot)
        *slot = (void *)(is_sealed ? &sealed : &unsealed);
}

cvet_jar_facts cvet_read_jar_facts(const cvet_container *container, cvet_arena *arena,
                                   cvet_reading *reading)
{
    cvet_jar_facts facts = {0};
    cvet_resource manifest = find_manifest(container, arena);
    cvet_manifest_reader reader = {.rest = cvet_read_resource(&manifest, arena, reading)};
    cvet_bytes section = {0};
    for (cvet_manifest_attribute attribute; cvet_next_attribute(&reader, &attribute);) {
        if (attribute.starts_section)
            section = attribute.folded;
        if (cvet_equal_in_any_case(attribute.name, "sealed"))
            note_sealing(&facts, arena, section, attribute.folded);
        if (section.data)
            continue;
        if (cvet_equal_in_any_case(attribute.name, "main-class"))
            facts.main_class = value_of(arena, &attribute);
        else if (cvet_equal_in_any_case(attribute.name, "start-class"))
            facts.start_class = value_of(arena, &attribute);
        else if (cvet_equal_in_any_case(attribute.name, "spring-boot-classpath-index"))
            facts.class_path_index = value_of(arena, &attribute);
    }
    return facts;
}

bool cvet_is_sealed(const cvet_jar_facts *facts, cvet_bytes package)
{
    const bool *own = cvet_name_map_find(&facts->sealing, package);
    return own ? *own : facts->is_sealed;
}

/* A jar that bundles others carries their descriptors too. Its own is the only one, or that of the
 * longest artifact which starts its file name. */
static cvet_resource find_descriptor(const cvet_container *container)
{
    const cvet_source *archive = container->archive;
    cvet_bytes file_name = cvet_last_part(cvet_bytes_of(container->path));
    cvet_resource found = {0};
    size_t count = 0;
    size_t longest = 0;
    for (size_t i = 0; archive && i < archive->entry_count; i++) {
        cvet_bytes name = archive->kind->entry_name(archive, i, NULL);
        if (!cvet_starts_with(name, CVET_LITERAL("META-INF/maven/"))
            || !cvet_ends_with(name, CVET_LITERAL("/pom.properties")))
            continue;
        cvet_bytes artifact = cvet_last_part(cvet_package_of(name));
        bool is_better = artifact.size > longest && cvet_starts_with(file_name, artifact);
        if (count++ == 0 || is_better)
            found = entry_of(container, i);
        longest = is_better ? artifact.size : longest;
    }
    return count == 1 || longest > 0 ? found : (cvet_resource){0};
}

static const char *property(cvet_arena *arena, cvet_bytes text, const char *key)
{
    while (text.size > 0) {
        cvet_bytes line = cvet_take_until(&text, "\r\n");
        if (cvet_equal(cvet_trim(cvet_take_until(&line, "=:")), cvet_bytes_of(key)))
            return cvet_spell(arena, cvet_trim(line));
    }
    return NULL;
}

const char *cvet_read_coordinates(const cvet_container *container, cvet_arena *arena,
                                  cvet_reading *reading)
{
    cvet_arena *scratch = cvet_scratch_of(arena);
    if (!scratch)
        return NULL;
    cvet_arena_mark mark = cvet_mark(scratch);
    cvet_resource descriptor = find_descriptor(container);
    cvet_bytes text = cvet_read_resource(&descriptor, scratch, reading);
    const char *group = property(arena, text, "groupId");
    const char *artifact = property(arena, text, "artifactId");
    const char *version = property(arena, text, "version");
    arena->exhausted |= scratch->exhausted;
    cvet_rewind(scratch, mark);
    return group && artifact && version ? cvet_format(arena, "%s:%s:%s", group, artifact, version)
                                        : NULL;
}
