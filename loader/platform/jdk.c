/* Finding the files of a JDK, and reading JDK 8's, which are ordinary jars. */
#include "loader/platform/parts.h"
#include "loader/source/archive.h"
#include "loader/source/jimage.h"
#include "parser/bytes.h"

#include <dirent.h>
#include <errno.h>

typedef struct {
    cvet_platform *platform;
    cvet_reading *reading;
    cvet_module_node *loader; /* of the jars being added */
} loading;

typedef struct {
    cvet_source *jar;
    size_t entry;
} jar_entry;

typedef cvet_status file_visitor(const loading *l, const char *path);

static const char *path_in(const loading *l, const char *directory, const char *name)
{
    return cvet_format(l->platform->arena, "%s/%s", directory, name);
}

static bool is_file(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

static cvet_status own_file(const loading *l, const char *path)
{
    struct stat facts;
    return stat(path, &facts) != 0
                   || CVET_APPEND(l->platform->arena, &l->platform->owned_files,
                                  cvet_identity_of(&facts))
               ? CVET_OK
               : CVET_NO_MEMORY;
}

/* A directory that is not there has no files. */
static cvet_status visit_files(const loading *l, const char *directory, file_visitor *visit)
{
    DIR *listing = opendir(directory);
    if (!listing)
        return errno == ENOMEM ? CVET_NO_MEMORY : CVET_OK;
    cvet_status status = CVET_OK;
    for (struct dirent *item; status == CVET_OK && (item = readdir(listing));) {
        const char *path = path_in(l, directory, item->d_name);
        if (is_file(path))
            status = visit(l, path);
    }
    closedir(listing);
    return status;
}

/* Makes a failure of the tool out of any status for a file of the JDK. */
static cvet_status blame(const loading *l, const char *path, cvet_status status)
{
    if (status == CVET_OK || status == CVET_NO_MEMORY)
        return status;
    const cvet_finding *finding = l->reading->report->last;
    const char *reason = status == CVET_UNREADABLE ? l->reading->failure
                         : finding                 ? finding->message
                                                   : "it does not hold a sound Java platform";
    cvet_arena *arena = l->reading->report->arena;
    l->reading->failure = cvet_format(arena, "cannot use the JDK's %s: %s",
                                      cvet_to_utf8(arena, cvet_bytes_of(path)), reason);
    return CVET_UNREADABLE;
}

/* The platform closes the source. */
static cvet_status open_source(const loading *l, const char *path,
                               __typeof__(cvet_archive_open) *open_as, cvet_source **source)
{
    cvet_platform *platform = l->platform;
    *source = NULL;
    if (!CVET_RESERVE(platform->arena, &platform->sources, 1) || own_file(l, path) != CVET_OK)
        return CVET_NO_MEMORY;
    cvet_file file;
    cvet_status status = cvet_file_open(path, l->reading, &file);
    if (status != CVET_OK)
        return status;
    status = open_as(platform->arena, &file, path, &platform->limits, l->reading, source);
    cvet_file_close(&file);
    if (*source)
        platform->sources.items[platform->sources.count++] = *source;
    return status;
}

/* Backwards, since the first jar wins but a jar's last duplicate does. */
static cvet_status index_jar(const loading *l, cvet_source *jar)
{
    cvet_platform *platform = l->platform;
    jar_entry *entries = CVET_NEW(platform->arena, jar_entry, jar->entry_count);
    if (!entries
        || !cvet_name_map_reserve(platform->arena, &platform->jar_entries, jar->entry_count))
        return CVET_NO_MEMORY;
    for (size_t i = jar->entry_count; i-- > 0;) {
        cvet_bytes name = jar->kind->entry_name(jar, i, platform->arena);
        if (!cvet_ends_with(name, CVET_LITERAL(".class")))
            continue;
        name.size -= strlen(".class");
        void **slot = cvet_name_map_insert(platform->arena, &platform->jar_entries, name);
        cvet_package *package = cvet_add_package(platform, l->loader, cvet_package_of(name));
        if (!slot || !package)
            return CVET_NO_MEMORY;
        package->is_exported = true;
        entries[i] = (jar_entry){jar, i};
        if (!*slot)
            *slot = &entries[i];
    }
    return CVET_OK;
}

/* The extension directory also holds files that are no jars, which a JVM passes over. */
static cvet_status add_jar(const loading *l, const char *path)
{
    cvet_source *jar;
    cvet_status status = open_source(l, path, cvet_archive_open, &jar);
    if (status == CVET_INCOMPLETE && l->loader->module.tier == CVET_TIER_PLATFORM)
        return CVET_OK;
    return status == CVET_OK ? index_jar(l, jar) : blame(l, path, status);
}

static cvet_status read_from_jar(cvet_platform *platform, const cvet_package *package,
                                 cvet_bytes class_name, cvet_reading *reading, cvet_bytes *out)
{
    (void)package;
    const jar_entry *found = cvet_name_map_find(&platform->jar_entries, class_name);
    return found ? found->jar->kind->read(found->jar, found->entry, reading, out) : CVET_INCOMPLETE;
}

static cvet_status check_jdk_8(const loading *l, const char *lib)
{
    cvet_bytes object;
    cvet_parse_result decoded;
    cvet_status status =
        read_from_jar(l->platform, NULL, CVET_LITERAL("java/lang/Object"), l->reading, &object);
    if (status == CVET_OK)
        status = cvet_decode(l->reading->report->arena, object, &decoded);
    if (status != CVET_OK)
        return blame(l, path_in(l, lib, "rt.jar"), status);
    l->platform->release = 8;
    if (decoded.view->major_version != CVET_VERSION_OF_RELEASE_0 + l->platform->release)
        return cvet_platform_fail(l->reading,
                                  "the JDK must be 8 or later, but its classes have version %u",
                                  decoded.view->major_version);
    return CVET_OK;
}

static cvet_status load_jars(loading *l, const char *lib)
{
    static const char *const boot_jars[] = {
        "resources.jar", "rt.jar",       "sunrsasign.jar", "jsse.jar",
        "jce.jar",       "charsets.jar", "jfr.jar",
    };
    cvet_module_node *bootstrap =
        cvet_add_module(l->platform, CVET_LITERAL(""), CVET_TIER_BOOTSTRAP);
    cvet_module_node *extension =
        cvet_add_module(l->platform, CVET_LITERAL(""), CVET_TIER_PLATFORM);
    if (!bootstrap || !extension)
        return CVET_NO_MEMORY;
    bootstrap->module.is_resolved = extension->module.is_resolved = true;
    l->platform->read = read_from_jar;

    cvet_status status = CVET_OK;
    l->loader = bootstrap;
    for (size_t i = 0; i < CVET_COUNT_OF(boot_jars) && status == CVET_OK; i++) {
        const char *path = path_in(l, lib, boot_jars[i]);
        if (is_file(path))
            status = add_jar(l, path);
    }
    l->loader = extension;
    if (status == CVET_OK)
        status = visit_files(l, path_in(l, lib, "ext"), add_jar);
    return status == CVET_OK ? check_jdk_8(l, lib) : status;
}

cvet_status cvet_load_jdk(cvet_platform *platform, const char *directory, cvet_reading *reading)
{
    loading l = {.platform = platform, .reading = reading};
    const char *modules = path_in(&l, directory, "lib/modules");
    if (is_file(modules)) {
        cvet_source *image;
        cvet_status status = open_source(&l, modules, cvet_jimage_open, &image);
        if (status == CVET_OK)
            status = cvet_load_image(platform, image, reading);
        return status == CVET_OK ? visit_files(&l, path_in(&l, directory, "jmods"), own_file)
                                 : blame(&l, modules, status);
    }
    if (is_file(path_in(&l, directory, "jre/lib/rt.jar")))
        return load_jars(&l, path_in(&l, directory, "jre/lib"));
    if (is_file(path_in(&l, directory, "lib/rt.jar")))
        return load_jars(&l, path_in(&l, directory, "lib"));

    struct stat facts;
    const char *reason = stat(directory, &facts) != 0 ? strerror(errno)
                         : !S_ISDIR(facts.st_mode)
                             ? "it is not a directory; name the one that holds bin and lib"
                             : "it has no lib/modules, jre/lib/rt.jar or lib/rt.jar";
    return cvet_platform_fail(reading, "'%s' is not a JDK: %s",
                              cvet_to_utf8(reading->report->arena, cvet_bytes_of(directory)),
                              reason);
}
