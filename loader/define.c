/* Defining a class after its supertypes, in HotSpot's order. The classes in progress are on a stack
 * of our own, since the input decides how deep it gets. */
#include "loader/ancestry.h"
#include "loader/capacity.h"
#include "loader/delegation.h"
#include "loader/derivation.h"
#include "parser/bytes.h"

cvet_loaded_class cvet_missing_class;
cvet_outline cvet_no_outline;

static const cvet_finding cycle_fault = {
    .rule = CVET_RULE_CIRCULAR_SUPERTYPE,
    .severity = CVET_SEVERITY_ERROR,
    .error = CVET_JVM_ClassCircularityError,
    .message = "its supertypes run in a circle",
    .offset = -1,
    .pc = -1,
    .line = -1,
};
static const cvet_verdict cycle_verdict = {CVET_INVALID, .fault = &cycle_fault};

bool cvet_look_in(cvet_loader *loader, cvet_worker *worker, cvet_symbol *name,
                  cvet_location *location)
{
    if (!(name = cvet_adopt(loader->heap, name)))
        return false;
    cvet_outline *outline = name->own_outline;
    if (!outline) {
        if (!loader->fetch(loader, worker, name, &outline))
            return false;
        outline = outline ? outline : &cvet_no_outline;
        outline = CVET_PUBLISH(&name->own_outline, outline);
    }
    if (outline != &cvet_no_outline)
        *location = (cvet_location){loader, name, outline};
    return true;
}

typedef struct {
    cvet_symbol *name; /* NULL for a class that is defined apart */
    cvet_loaded_class *loaded;
    size_t next_supertype; /* the interfaces, then the superclass */
} definition;

typedef struct {
    cvet_worker *worker;
    cvet_report report; /* in the arena that also holds the stack */
    CVET_VECTOR(definition) stack;
} definer;

/* Fails the class with the report's last finding. */
static bool fail(definer *d, cvet_loaded_class *loaded, cvet_status status)
{
    if (d->report.arena->exhausted)
        return false;
    loaded->loading = cvet_keep_failure(loaded->loader->heap, status, d->report.last, loaded);
    return loaded->loading;
}

static bool fail_as_parsed(cvet_loaded_class *loaded)
{
    const cvet_outline *outline = loaded->outline;
    loaded->loading =
        cvet_keep_failure(loaded->loader->heap, outline->status, outline->findings, loaded);
    return loaded->loading;
}

/* What fails before any supertype is loaded. */
static bool check_name(definer *d, cvet_loaded_class *loaded)
{
    const cvet_outline *outline = loaded->outline;
    cvet_arena *arena = d->report.arena;
    if (outline->status != CVET_UNREADABLE && loaded->loader->domain
        && cvet_starts_with(loaded->info.name, CVET_LITERAL("java/"))) {
        cvet_report_add(
            &d->report, CVET_RULE_PROHIBITED_PACKAGE, "only the JDK may define a class in %s",
            cvet_spell_class(arena, cvet_package_of(loaded->info.name), CVET_QUALIFIED));
        return fail(d, loaded, CVET_INVALID);
    }
    if (!outline->name)
        return fail_as_parsed(loaded);
    if (cvet_equal(cvet_symbol_text(outline->name), loaded->info.name))
        return true;
    cvet_report_add(&d->report, CVET_RULE_WRONG_NAME, "its file declares the class %s instead",
                    cvet_spell_class(arena, cvet_symbol_text(outline->name), CVET_QUALIFIED));
    return fail(d, loaded, CVET_INVALID);
}

static bool begin(definer *d, cvet_location where)
{
    cvet_outline *outline = where.outline;
    size_t size = sizeof(cvet_loaded_class) + outline->interface_count * sizeof(void *);
    const cvet_loader_hooks *hooks = where.loader->hooks;
    cvet_loaded_class *loaded = hooks ? atomic_exchange(hooks->spare_of(outline), NULL) : NULL;
    if (!loaded && !(loaded = cvet_heap_allocate(where.loader->heap, size)))
        return false;
    memset(loaded, 0, size);
    const cvet_symbol *name = where.name ? where.name : outline->name;
    loaded->info.name = name ? cvet_symbol_text(name) : (cvet_bytes){0};
    loaded->info.access_flags = outline->access_flags;
    loaded->loader = where.loader;
    loaded->outline = outline;
    if (!where.loader->domain)
        loaded->package = cvet_platform_package(d->worker->settings->platform,
                                                cvet_package_of(loaded->info.name));
    return CVET_APPEND(d->report.arena, &d->stack, (definition){where.name, loaded, 0})
           && check_name(d, loaded);
}

static cvet_loaded_class *admit(cvet_loader *loader, cvet_worker *worker, cvet_symbol *name,
                                cvet_loaded_class *found)
{
    return loader->hooks ? loader->hooks->admit(loader, worker, name, found)
                         : CVET_PUBLISH(&name->loaded, found);
}

/* Sets `*loaded` if the loader's class for the name is defined, and otherwise says where it is. */
static bool find(cvet_loader *loader, cvet_worker *worker, cvet_symbol *name,
                 cvet_loaded_class **loaded, cvet_location *where)
{
    if (!(name = cvet_adopt(loader->heap, name)))
        return false;
    if ((*loaded = name->loaded))
        return true;
    if (!cvet_locate(loader, worker, name, where))
        return false;
    cvet_loaded_class *found = where->loader ? where->name->loaded : &cvet_missing_class;
    return !found || (*loaded = admit(loader, worker, name, found));
}

/* Brent's method: a walk that goes round a cycle soon meets the class at the last power of two. */
static bool closes_cycle(const definer *d, const cvet_symbol *name)
{
    size_t checkpoint = 1;
    while (checkpoint * 2 <= d->stack.count)
        checkpoint *= 2;
    return d->stack.items[checkpoint - 1].name == name;
}

static bool attach(definer *d, definition *top, cvet_symbol *name, cvet_loaded_class *supertype)
{
    cvet_loaded_class *loaded = top->loaded;
    size_t index = top->next_supertype++;
    bool is_superclass = index == loaded->outline->interface_count;
    if (supertype == &cvet_missing_class) {
        loaded->info.lacks_ancestor |= is_superclass;
        return true;
    }
    if (cvet_has_failed(supertype->loading)) {
        loaded->loading = supertype->loading;
        loaded->blamed = name;
        return true;
    }
    if (supertype->depth >= loaded->depth)
        loaded->depth = supertype->depth + 1;
    if (is_superclass) {
        loaded->info.superclass = &supertype->info;
        loaded->info.lacks_ancestor = supertype->info.lacks_ancestor;
        loaded->final_ancestor =
            supertype->outline->final_methods.size > 0 ? supertype : supertype->final_ancestor;
        return true;
    }
    loaded->interfaces[index] = supertype;
    if (supertype->info.access_flags & CVET_ACC_INTERFACE)
        return true;
    cvet_report_add(&d->report, CVET_RULE_NOT_AN_INTERFACE, "the superinterface %s is a class",
                    cvet_spell_class(d->report.arena, supertype->info.name, CVET_QUALIFIED));
    return fail(d, loaded, CVET_INVALID);
}

static bool take_supertype(definer *d, definition *top, cvet_symbol *name)
{
    cvet_loaded_class *loaded = top->loaded;
    cvet_loaded_class *supertype = NULL;
    cvet_location where = {0};
    bool is_itself = name == loaded->outline->name;
    if (!is_itself && !find(loaded->loader, d->worker, name, &supertype, &where))
        return false;
    if (supertype)
        return attach(d, top, name, supertype);
    if (!is_itself && !closes_cycle(d, where.name))
        return begin(d, where);
    loaded->loading = &cycle_verdict;
    loaded->blamed = name;
    return true;
}

static void note_supertype(cvet_missing_set *missing, const cvet_loaded_class *supertype,
                           cvet_symbol *name)
{
    if (supertype)
        cvet_note_all_missing(missing, supertype->loading);
    else if (name)
        cvet_note_missing(missing, name);
}

static bool conclude(definer *d, cvet_loaded_class *loaded)
{
    const cvet_outline *outline = loaded->outline;
    uint64_t limit = d->worker->settings->parsing.limits.hierarchy_depth;
    if (loaded->depth > limit) {
        cvet_report_limit(&d->report, "the class", CVET_LIMIT_hierarchy_depth, limit);
        return fail(d, loaded, CVET_REFUSED);
    }
    cvet_status status = cvet_check_derivation(d->worker, loaded, &d->report);
    if (status != CVET_OK)
        return fail(d, loaded, status);
    if (!cvet_add_short_cut(loaded))
        return false;
    cvet_missing_set missing;
    missing.count = 0;
    missing.source = NULL;
    for (size_t i = 0; i < outline->interface_count; i++)
        note_supertype(&missing, loaded->interfaces[i], outline->related[i]);
    note_supertype(&missing, cvet_superclass_of(loaded), outline->superclass);
    if (missing.count == 0
        && (status = cvet_check_inheritance(d->worker->settings, loaded, &d->report)) != CVET_OK)
        return fail(d, loaded, status);
    return (loaded->loading = cvet_keep_success(loaded->loader->heap, &missing));
}

/* A JVM loads the superinterfaces as it parses, so their faults come before a format error that is
 * later in the file. It loads the superclass last. */
static bool advance(definer *d, definition *top)
{
    const cvet_outline *outline = top->loaded->outline;
    if (top->next_supertype < outline->interface_count)
        return take_supertype(d, top, outline->related[top->next_supertype]);
    if (outline->status != CVET_OK)
        return fail_as_parsed(top->loaded);
    if (top->next_supertype == outline->interface_count && outline->superclass)
        return take_supertype(d, top, outline->superclass);
    return conclude(d, top->loaded);
}

static cvet_loaded_class *abandon(const definer *d)
{
    for (size_t i = 0; i < d->stack.count; i++) {
        cvet_loaded_class *loaded = d->stack.items[i].loaded;
        if (loaded->loader->hooks)
            *loaded->loader->hooks->spare_of(loaded->outline) = loaded;
    }
    return NULL;
}

static cvet_loaded_class *run(definer *d, cvet_location where)
{
    cvet_loaded_class *last = NULL;
    if (!begin(d, where))
        return NULL;
    while (d->stack.count > 0) {
        definition *top = &d->stack.items[d->stack.count - 1];
        last = top->name ? top->name->loaded : NULL;
        bool is_ready = !last && top->loaded->loading;
        if (is_ready)
            last = top->name ? admit(top->loaded->loader, d->worker, top->name, top->loaded)
                             : top->loaded;
        if (last)
            d->stack.count--;
        else if (is_ready || !advance(d, top))
            return abandon(d);
    }
    return last;
}

cvet_loaded_class *cvet_load_located(cvet_worker *worker, cvet_location where)
{
    if (where.name && where.name->loaded)
        return where.name->loaded;
    cvet_arena_reset(worker->defining);
    return run(&(definer){.worker = worker, .report = {.arena = worker->defining}}, where);
}

cvet_loaded_class *cvet_load_anew(cvet_loader *loader, cvet_worker *worker, cvet_symbol *name)
{
    cvet_loaded_class *loaded = NULL;
    cvet_location where;
    /* The second search records the class with the loader that asked for it. */
    while (find(loader, worker, name, &loaded, &where) && !loaded)
        if (!cvet_load_located(worker, where))
            return NULL;
    return loaded;
}

cvet_loaded_class *cvet_define_apart(cvet_loader *loader, cvet_worker *worker,
                                     cvet_outline *outline)
{
    return cvet_load_located(worker, (cvet_location){loader, NULL, outline});
}
