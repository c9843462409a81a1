#include "loader/delegation.h"

#include "parser/bytes.h"

#define LOGGING_PATTERNS                                                                           \
    "org.slf4j", "org.apache.log4j", "org.apache.logging", "org.apache.commons.logging",           \
        "ch.qos.logback"

const cvet_delegation *cvet_flink_job_delegation(void)
{
    static const char *const patterns[] = {
        "java.",
        "scala.",
        "org.apache.flink.",
        "com.esotericsoftware.kryo",
        "org.apache.hadoop.",
        "javax.annotation.",
        "org.xml",
        "javax.xml",
        "org.apache.xerces",
        "org.w3c",
        "org.rocksdb.",
        LOGGING_PATTERNS,
    };
    static const cvet_delegation delegation = {
        .order = CVET_CHILD_FIRST, .parent_first_patterns = {patterns, CVET_COUNT_OF(patterns)}};
    return &delegation;
}

const cvet_delegation *cvet_flink_plugin_delegation(void)
{
    static const char *const patterns[] = {"java.", "org.apache.flink.", "javax.annotation.",
                                           LOGGING_PATTERNS};
    static const cvet_delegation delegation = {
        .order = CVET_PLUGIN, .parent_first_patterns = {patterns, CVET_COUNT_OF(patterns)}};
    return &delegation;
}

static const char *first_match(cvet_strings patterns, cvet_bytes name)
{
    for (size_t i = 0; i < patterns.count; i++) {
        const uint8_t *pattern = (const uint8_t *)patterns.items[i];
        size_t at = 0;
        while (at < name.size && pattern[at] == (name.data[at] == '/' ? '.' : name.data[at])
               && pattern[at] != 0)
            at++;
        if (pattern[at] == 0)
            return patterns.items[i];
    }
    return NULL;
}

typedef struct {
    cvet_bytes name;
    bool is_resource;
    const cvet_package *package; /* of a resolved module of the JDK, or NULL */
    bool has_asked_jdk;
    cvet_step_visitor *visit;
    void *context;
} walk;

static bool ask_jdk(walk *w, const cvet_loader *asker, bool only_bootstrap)
{
    bool is_visible =
        w->is_resource
        || (w->package && (!only_bootstrap || w->package->module->tier == CVET_TIER_BOOTSTRAP));
    if (!is_visible || !asker->jdk || w->has_asked_jdk)
        return true;
    w->has_asked_jdk = true;
    return w->visit(w->context, (cvet_delegation_step){asker->jdk, CVET_STEP_JDK, NULL});
}

/* A runtime's loaders can be given classes at any time, but each keeps to those it has loaded. */
static cvet_loader *definer_if_loaded(const walk *w, cvet_loader *loader)
{
    const cvet_symbol *name =
        loader->hooks && !w->is_resource ? cvet_find_symbol(loader->heap, w->name) : NULL;
    const cvet_loaded_class *loaded = name ? name->loaded : NULL;
    return loaded && !cvet_has_failed(loaded->loading) ? loaded->loader : NULL;
}

/* The depth is that of the loader tree, which the host builds or a limit bounds. */
static bool walk_from(walk *w, cvet_loader *loader) // NOLINT(misc-no-recursion)
{
    const cvet_delegation *delegation = &loader->delegation;
    cvet_delegation_step own = {loader, CVET_STEP_AFTER_PARENT, NULL};
    cvet_loader *definer = definer_if_loaded(w, loader);
    if (definer)
        return w->visit(w->context, (cvet_delegation_step){definer, CVET_STEP_BEFORE_PARENT, NULL});
    if (delegation->order != CVET_PARENT_FIRST && !w->is_resource
        && !first_match(delegation->pattern_exceptions, w->name))
        own.pattern = first_match(delegation->parent_first_patterns, w->name);
    cvet_order order = own.pattern ? CVET_PARENT_FIRST : delegation->order;
    if (order != CVET_PARENT_FIRST) {
        own.kind = CVET_STEP_BEFORE_PARENT;
        if ((order != CVET_CHILD_FIRST && !ask_jdk(w, loader, false)) || !w->visit(w->context, own))
            return false;
    }
    if (order != CVET_PLUGIN
        && !(loader->parent ? walk_from(w, loader->parent)
                            : ask_jdk(w, loader, !loader->is_built_in)))
        return false;
    if (loader->is_built_in && !w->is_resource && w->package && w->package->is_exclusive)
        own.kind = CVET_STEP_SHUT_OUT;
    return order != CVET_PARENT_FIRST || w->visit(w->context, own);
}

bool cvet_walk_delegation(cvet_loader *loader, const cvet_platform *platform, cvet_bytes name,
                          bool is_resource, cvet_step_visitor *visit, void *context)
{
    const cvet_package *package = cvet_platform_package(platform, cvet_package_of(name));
    if (package && !package->module->is_resolved)
        package = NULL;
    return walk_from(&(walk){name, is_resource, package, false, visit, context}, loader);
}

typedef struct {
    cvet_worker *worker;
    cvet_symbol *name;
    cvet_location *location;
    bool has_memory;
} class_search;

/* An entry that cannot be read is "not found" to a JVM, which goes on to the next loader. */
static bool look_for_class(void *context, cvet_delegation_step step)
{
    class_search *search = context;
    cvet_location found = {0};
    if (step.kind != CVET_STEP_SHUT_OUT
        && !(search->has_memory = cvet_look_in(step.loader, search->worker, search->name, &found)))
        return false;
    bool is_readable = found.loader
                       && !(found.outline->status == CVET_INVALID
                            && found.outline->findings->rule == CVET_RULE_ENTRY_UNREADABLE);
    if (is_readable || !search->location->loader)
        *search->location = found;
    return !is_readable;
}

bool cvet_locate(cvet_loader *loader, cvet_worker *worker, cvet_symbol *name,
                 cvet_location *location)
{
    class_search search = {worker, name, location, true};
    *location = (cvet_location){0};
    cvet_walk_delegation(loader, worker->settings->platform, cvet_symbol_text(name), false,
                         look_for_class, &search);
    return search.has_memory;
}
