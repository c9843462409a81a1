#include "linker/link/findings.h"

#include "loader/layout/text.h"

enum {
    MOST_NAMES_LISTED = 5
};

const char *cvet_excuse_name(cvet_excuse excuse)
{
    static const char *const names[] = {NULL,     "uncertain",   "library", "optional",
                                        "caught", "unreachable", "absent"};
    return (size_t)excuse < CVET_COUNT_OF(names) ? names[excuse] : NULL;
}

const char *cvet_spell_source(cvet_arena *arena, const cvet_loaded_class *loaded)
{
    const cvet_source *source = loaded->outline->origin.source;
    if (source)
        return cvet_to_utf8(arena, cvet_bytes_of(source->path));
    cvet_bytes module = loaded->package ? loaded->package->module->name : (cvet_bytes){0};
    return module.size ? cvet_format(arena, "module %s", cvet_spell(arena, module)) : "the JDK";
}

/* The class whose own fault it is that the named one cannot be loaded or linked, or NULL. */
static const cvet_loaded_class *culprit_of(const cvet_fault *fault)
{
    const cvet_loaded_class *named = fault->resolution.named;
    if (fault->finding)
        return named ? named : fault->actor;
    if (!named || !cvet_has_failed(named->loading))
        return NULL;
    return named->loading->culprit ? named->loading->culprit : named;
}

/* The class or member that is missing or mismatched. */
static cvet_reference subject_of(const cvet_fault *fault)
{
    const cvet_resolution *r = &fault->resolution;
    cvet_reference subject = fault->reference;
    if (r->missing)
        return (cvet_reference){.class_name = cvet_symbol_text(r->missing)};
    const cvet_loaded_class *culprit =
        r->rule == CVET_RULE_INTERFACE_NOT_IMPLEMENTED ? fault->actor : culprit_of(fault);
    if (culprit)
        return (cvet_reference){.class_name = culprit->info.name};
    switch (r->rule) {
    case CVET_RULE_LOADER_CONSTRAINT:
        return (cvet_reference){.class_name = fault->pair[0]->info.name};
    case CVET_RULE_SEALED_PACKAGE:
        return (cvet_reference){.class_name = fault->pair[1]->info.name};

    case CVET_RULE_NO_SUCH_FIELD:
    case CVET_RULE_NO_SUCH_METHOD:
        return subject;
    default:
        subject.class_name = r->holder ? r->holder->info.name : subject.class_name;
        return r->holder && !fault->listing ? subject
                                            : (cvet_reference){.class_name = subject.class_name};
    }
}

static const char *spell_symbol(cvet_arena *arena, cvet_reference subject)
{
    const char *class_name = cvet_to_dotted(arena, subject.class_name);
    if (subject.name.size == 0)
        return class_name;
    return cvet_format(arena, "%s.%s%s%s", class_name, cvet_to_utf8(arena, subject.name),
                       subject.descriptor.data[0] == '(' ? "" : ":",
                       cvet_to_utf8(arena, subject.descriptor));
}

static cvet_cause *cause_by_key(cvet_model *model, cvet_causes *causes, cvet_rule rule,
                                cvet_reference subject)
{
    cvet_arena *arena = causes->arena;
    cvet_arena_mark mark = cvet_mark(arena);
    const char *symbol = spell_symbol(arena, subject);
    const char *key = cvet_format(arena, "%s %s", cvet_describe_rule(rule)->id, symbol);
    if (!cvet_spend(model, strlen(key) * CVET_WORK_PER_BYTE))
        return NULL;
    cvet_cause *cause = cvet_name_map_find(&causes->by_key, cvet_bytes_of(key));
    if (cause) {
        cvet_rewind(arena, mark);
        return cause;
    }
    void **slot = cvet_name_map_insert(arena, &causes->by_key, cvet_bytes_of(key));
    if (!slot || !(cause = CVET_NEW_ZEROED(arena, cvet_cause, 1))
        || !CVET_APPEND(arena, &causes->list, cause))
        return NULL;
    cause->key = key;
    cause->finding.symbol = symbol;
    cause->finding.package = cvet_to_dotted(arena, cvet_package_of(subject.class_name));
    return *slot = cause;
}

/* A name can be long and have many sites, so it is spelled once for each place where it lies. */
static cvet_cause *cause_of(cvet_model *model, cvet_causes *causes, cvet_name_map *by_address,
                            const cvet_fault *fault)
{
    cvet_reference subject = subject_of(fault);
    const uintptr_t address[] = {fault->resolution.rule, (uintptr_t)subject.class_name.data,
                                 (uintptr_t)subject.name.data, subject.name.size,
                                 (uintptr_t)subject.descriptor.data};
    cvet_bytes key = {(const uint8_t *)address, sizeof address};
    cvet_cause *cause = cvet_name_map_find(by_address, key);
    if (cause)
        return cause;
    key.data = cvet_copy(model->arena, address, 1, sizeof address);
    void **slot = key.data ? cvet_name_map_insert(model->arena, by_address, key) : NULL;
    return slot ? *slot = cause_by_key(model, causes, fault->resolution.rule, subject) : NULL;
}

static void list_name(cvet_arena *arena, cvet_name_list *list, cvet_bytes name)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].data == name.data || cvet_equal(list->items[i], name))
            return;
    if (list->count < MOST_NAMES_LISTED)
        (void)CVET_APPEND(arena, list, name);
}

static cvet_strings spell_names(cvet_model *model, cvet_arena *arena, cvet_name_list list)
{
    const char **names = CVET_NEW(arena, const char *, list.count);
    for (size_t i = 0; names && i < list.count; i++) {
        cvet_spend(model, list.items[i].size * CVET_WORK_PER_BYTE);
        names[i] = cvet_to_dotted(arena, list.items[i]);
    }
    return (cvet_strings){names, names ? list.count : 0};
}

/* Of equally bad sites, the first instruction says more than a class as a whole. */
static bool is_worse(const cvet_site *site, const cvet_site *other)
{
    return site->excuse != other->excuse ? site->excuse < other->excuse
                                         : other->place.routine == CVET_WHOLE_CLASS
                                               && site->place.routine != CVET_WHOLE_CLASS;
}

void cvet_group_sites(cvet_model *model, cvet_causes *causes)
{
    cvet_name_map by_address = {0};
    for (size_t i = 0; i < model->sites.count; i++) {
        const cvet_site *site = &model->sites.items[i];
        const cvet_fault *fault = site->fault;
        cvet_cause *cause = cause_of(model, causes, &by_address, fault);
        if (!cause)
            return;
        cause->finding.site_count++;
        if (!cause->site || is_worse(site, cause->site)) {
            cause->site = site;
            cause->finding.rule = fault->resolution.rule;
            cause->finding.error = fault->resolution.error;
            cause->finding.excuse = site->excuse;
        }
        list_name(model->arena, &cause->users, site->place.in->loaded->info.name);
        const cvet_loaded_class *victim = fault->finding ? fault->actor : fault->resolution.named;
        if (victim && victim != culprit_of(fault)
            && (fault->resolution.missing || culprit_of(fault)))
            list_name(model->arena, &cause->folded, victim->info.name);
    }
}

static const char *spell(cvet_arena *arena, const cvet_loaded_class *loaded)
{
    return cvet_spell_class(arena, loaded->info.name, CVET_QUALIFIED);
}

static const char *explain_provider(cvet_arena *arena, const cvet_fault *fault)
{
    const char *reason = !fault->resolution.named ? "is missing"
                         : !fault->pair[0]        ? "cannot be created through a public constructor"
                         : fault->pair[1] && fault->pair[1] != fault->pair[0]
                             ? "sees another loader's class of that name"
                             : "is not of that type";
    return cvet_format(arena, "%s, which %s lists as a provider of %s, %s",
                       cvet_spell_class(arena, fault->reference.class_name, CVET_QUALIFIED),
                       cvet_to_utf8(arena, cvet_bytes_of(fault->listing->container->path)),
                       spell(arena, fault->actor), reason);
}

static const char *explain_pair(cvet_arena *arena, const cvet_fault *fault)
{
    const char *name = spell(arena, fault->pair[0]);
    const char *one = cvet_spell_source(arena, fault->pair[0]);
    const char *other = cvet_spell_source(arena, fault->pair[1]);
    if (fault->resolution.rule == CVET_RULE_SEALED_PACKAGE)
        return cvet_format(arena, "%s seals the package of %s, but %s comes from %s", one, name,
                           spell(arena, fault->pair[1]), other);
    if (fault->resolution.rule == CVET_RULE_TWIN_CAST)
        return cvet_format(arena, "%s from %s cannot be cast to %s from %s", name, other, name,
                           one);
    return cvet_format(arena, "%s and %s share %s, but take %s from %s and from %s",
                       spell(arena, fault->actor), spell(arena, fault->resolution.holder),
                       cvet_spell(arena, fault->reference.name), name, one, other);
}

static const char *explain(cvet_arena *arena, const cvet_fault *fault)
{
    const cvet_resolution *r = &fault->resolution;
    const cvet_finding *finding = fault->finding;
    if (fault->listing)
        return explain_provider(arena, fault);
    if (fault->pair[0])
        return explain_pair(arena, fault);
    if (fault->is_of_lambda)
        return cvet_format(
            arena, "a lambda for %s has no code for the abstract method %s",
            spell(arena, fault->actor),
            cvet_spell_member(arena, r->member->name, r->member->descriptor, CVET_SIMPLE));
    if (finding)
        return cvet_format(arena, "%s cannot be linked%s%s: %s", spell(arena, culprit_of(fault)),
                           finding->method ? ", because of " : "",
                           finding->method ? finding->method : "", finding->message);
    if (r->missing && !r->named && cvet_equal(fault->reference.class_name, fault->actor->info.name))
        return cvet_format(arena, "%s is missing, and is needed to verify %s",
                           cvet_spell_class(arena, cvet_symbol_text(r->missing), CVET_QUALIFIED),
                           spell(arena, fault->actor));
    return cvet_explain_resolution(arena, fault->actor, fault->reference, r);
}

/* Shading puts a prefix before a class's name, or replaces the first part of it. */
static bool is_relocation(cvet_bytes a, cvet_bytes b)
{
    cvet_bytes shorter = a.size < b.size ? a : b;
    cvet_take_until(&shorter, "/");
    return !cvet_equal(a, b) && cvet_package_of(shorter).size > 0 && cvet_ends_with(a, shorter)
           && cvet_ends_with(b, shorter);
}

static void find_relocations(const cvet_model *model, cvet_causes *causes)
{
    cvet_name_map by_simple_name = {0};
    for (size_t i = 0; i < causes->list.count; i++) {
        cvet_cause *cause = causes->list.items[i];
        const cvet_symbol *missing = cause->site->fault->resolution.missing;
        void **slot = missing ? cvet_name_map_insert(model->arena, &by_simple_name,
                                                     cvet_last_part(cvet_symbol_text(missing)))
                              : NULL;
        if (slot && !*slot)
            *slot = cause;
    }
    const cvet_layout *layout = model->deployment->layout;
    cvet_arena *arena = causes->arena;
    for (size_t i = 0; by_simple_name.count > 0 && i < layout->entry_count; i++) {
        cvet_bytes name = layout->entries[i].filed_name;
        cvet_cause *cause = cvet_name_map_find(&by_simple_name, cvet_last_part(name));
        if (cause && !cause->finding.near_miss
            && is_relocation(name, cvet_symbol_text(cause->site->fault->resolution.missing)))
            cause->finding.near_miss =
                cvet_format(arena, "%s has %s, which may be the same class under another name",
                            cvet_to_utf8(arena, cvet_bytes_of(layout->entries[i].source->path)),
                            cvet_spell_class(arena, name, CVET_QUALIFIED));
    }
}

typedef struct {
    cvet_model *model;
    cvet_causes *causes;
    cvet_arena **arenas; /* by thread */
} tracing;

static bool trace(void *context, cvet_worker *worker, unsigned thread, size_t index)
{
    tracing *t = context;
    if (!t->arenas[thread] && !(t->arenas[thread] = cvet_arena_create(worker->settings->allocator)))
        return false;
    cvet_trace_path(t->model, worker, t->arenas[thread], t->causes->list.items[index]);
    return !t->arenas[thread]->exhausted;
}

static const char *copy_text(cvet_arena *arena, const char *text)
{
    return text ? cvet_copy(arena, text, strlen(text) + 1, 1) : NULL;
}

static void keep_path(cvet_arena *arena, cvet_link_finding *finding)
{
    cvet_link_frame *path = cvet_copy(arena, finding->path, finding->path_length, sizeof *path);
    for (size_t i = 0; path && i < finding->path_length; i++)
        path[i] = (cvet_link_frame){
            copy_text(arena, path[i].class_name), copy_text(arena, path[i].method),
            copy_text(arena, path[i].source), copy_text(arena, path[i].source_file), path[i].line};
    finding->path = path;
}

/* Source lines need the classes read again, which is worth all threads. */
static void trace_paths(cvet_model *model, cvet_causes *causes)
{
    unsigned jobs = model->deployment->jobs;
    tracing t = {model, causes, CVET_NEW_ZEROED(model->arena, cvet_arena *, jobs)};
    bool is_traced = t.arenas && cvet_run_tasks(model->deployment, causes->list.count, trace, &t);
    cvet_holds(model, is_traced ? CVET_OK : CVET_NO_MEMORY);
    for (size_t i = 0; is_traced && i < causes->list.count; i++)
        keep_path(causes->arena, &causes->list.items[i]->finding);
    for (unsigned i = 0; t.arenas && i < jobs; i++)
        cvet_arena_destroy(t.arenas[i]);
}

void cvet_describe_causes(cvet_model *model, cvet_causes *causes)
{
    cvet_name_map coordinates = {0};
    trace_paths(model, causes);
    find_relocations(model, causes);
    for (size_t i = 0; i < causes->list.count && !cvet_is_stopped(model); i++) {
        cvet_cause *cause = causes->list.items[i];
        cvet_link_finding *finding = &cause->finding;
        cvet_compare_copies(model, model->worker, causes->arena, &coordinates, cause);
        finding->message = explain(causes->arena, cause->site->fault);
        finding->copies = cause->copies.items;
        finding->copy_count = cause->copies.count;
        finding->users = spell_names(model, causes->arena, cause->users);
        finding->folded = spell_names(model, causes->arena, cause->folded);
    }
}
