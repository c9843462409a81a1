#include "cli/formats/missing.h"

#include "parser/spelling.h"

#include <stdlib.h>

enum {
    MOST_PACKAGES = 15,
    WIDEST_ALIGNED_NAME = 56,
};

typedef struct cvet_missing_package {
    const char *name;        /* "org.slf4j.*" */
    const char *first_class; /* shown in place of the package while it is the only one */
    const char *first_source;
    size_t class_count, user_count, last_user;
    bool has_other_sources;
} missing_package;

static const char *file_name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash && slash[1] ? slash + 1 : path;
}

static missing_package *package_for(cvet_missing_classes *missing, cvet_arena *arena,
                                    const char *class_name, const char *source)
{
    missing_package *package = cvet_name_map_find(&missing->classes, cvet_bytes_of(class_name));
    if (package)
        return package;
    class_name = cvet_format(arena, "%s", class_name);
    const char *dot = strrchr(class_name, '.');
    cvet_bytes prefix = {(const uint8_t *)class_name, dot ? (size_t)(dot + 1 - class_name) : 0};
    void **by_package = cvet_name_map_insert(arena, &missing->packages, prefix);
    void **by_class = cvet_name_map_insert(arena, &missing->classes, cvet_bytes_of(class_name));
    if (!by_package || !by_class)
        return NULL;
    package = *by_package;
    if (!package) {
        package = CVET_NEW_ZEROED(arena, missing_package, 1);
        if (!package || !CVET_APPEND(arena, &missing->list, package))
            return NULL;
        package->name = cvet_format(arena, "%.*s*", (int)prefix.size, class_name);
        package->first_class = class_name;
        package->first_source = cvet_format(arena, "%s", source);
    }
    package->class_count++;
    *by_package = *by_class = package;
    return package;
}

void cvet_gather_missing(cvet_missing_classes *missing, cvet_arena *arena,
                         const cvet_record *record)
{
    const char *source = file_name_of(record->source ? record->source : "");
    missing->user_count++;
    for (size_t i = 0; i < record->missing.count; i++) {
        missing_package *package = package_for(missing, arena, record->missing.items[i], source);
        if (!package || package->last_user == missing->user_count)
            continue;
        package->last_user = missing->user_count;
        package->user_count++;
        package->has_other_sources |= strcmp(source, package->first_source) != 0;
    }
}

static int most_needed_first(const void *left, const void *right)
{
    const missing_package *a = *(missing_package *const *)left;
    const missing_package *b = *(missing_package *const *)right;
    if (a->user_count != b->user_count)
        return a->user_count > b->user_count ? -1 : 1;
    return strcmp(a->name, b->name);
}

static const char *label_of(cvet_arena *arena, const missing_package *package)
{
    return package->class_count == 1
               ? package->first_class
               : cvet_format(arena, "%s (%zu)", package->name, package->class_count);
}

static bool has_jdk_internals(const cvet_missing_classes *missing)
{
    static const char *const prefixes[] = {"sun.", "com.sun.", "jdk.", "java."};
    for (size_t i = 0; i < missing->list.count; i++)
        for (size_t j = 0; j < CVET_COUNT_OF(prefixes); j++)
            if (strncmp(missing->list.items[i]->name, prefixes[j], strlen(prefixes[j])) == 0)
                return true;
    return false;
}

static void put_packages(const cvet_missing_classes *missing, const cvet_reporter *reporter)
{
    size_t count = missing->list.count;
    size_t shown = reporter->verbose || count <= MOST_PACKAGES + 1 ? count : MOST_PACKAGES;
    size_t width = 0;
    for (size_t i = 0; i < shown; i++) {
        size_t size =
            strnlen(label_of(reporter->arena, missing->list.items[i]), WIDEST_ALIGNED_NAME);
        width = size > width ? size : width;
    }
    for (size_t i = 0; i < shown; i++) {
        const missing_package *package = missing->list.items[i];
        cvet_print_line(reporter->out, "  %-*s  needed by %zu in %s%s", (int)width,
                        label_of(reporter->arena, package), package->user_count,
                        package->first_source, package->has_other_sources ? ", ..." : "");
    }
    if (shown < count)
        cvet_print_line(reporter->out, "  and %zu more packages, which --verbose lists",
                        count - shown);
}

void cvet_put_missing(cvet_missing_classes *missing, const cvet_reporter *reporter)
{
    cvet_output *out = reporter->out;
    if (missing->list.count == 0)
        return;
    qsort(missing->list.items, missing->list.count, sizeof(missing_package *), most_needed_first);
    cvet_print_styled(out, CVET_STYLE_WARNING, "incomplete");
    cvet_print_styled(out, CVET_STYLE_BOLD,
                      ": no fault found in %zu class%s, but %zu class%s missing",
                      missing->user_count, cvet_plural(missing->user_count, "es"),
                      missing->classes.count, missing->classes.count == 1 ? " is" : "es are");
    cvet_put(out, "\n");
    put_packages(missing, reporter);
    cvet_put(out, reporter->allow_missing
                      ? "  For a full verdict, add their jars with --class-path.\n"
                      : "  Add their jars with --class-path or, if they are optional, pass "
                        "--allow-missing.\n");
    if (has_jdk_internals(missing))
        cvet_put(out, "  For a JDK's internal or removed classes, name a JDK that has them with "
                      "--jdk.\n");
    cvet_put(out, "\n");
}
