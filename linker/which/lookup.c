#include "linker/which/lookup.h"

#include "loader/layout/jar_facts.h"
#include "loader/layout/text.h"
#include "loader/source/loose.h"

enum {
    MOST_SIMILAR = 8
};

bool cvet_inquiry_start(cvet_inquiry *q, const cvet_scan_options *options,
                        const cvet_scan_observer *observer, cvet_arena *arena, cvet_bytes sought)
{
    cvet_deployment *d = &q->deployment;
    *q = (cvet_inquiry){.arena = arena};
    if (!cvet_deployment_start(d, options, observer)
        || !cvet_deploy(d, options->inputs, options->input_count)
        || !cvet_read_loose_inputs(d, sought) || !cvet_deploy_plugins(d))
        return false;
    cvet_report_notes(d, SIZE_MAX);
    return (q->worker = cvet_worker_of(d, 0));
}

cvet_status cvet_inquiry_end(cvet_inquiry *q)
{
    if (q->arena->exhausted)
        q->deployment.lacks_memory = true;
    return cvet_deployment_end(&q->deployment);
}

const char *cvet_order_name(cvet_order order)
{
    static const char *const names[] = {
        [CVET_PARENT_FIRST] = "parent-first",
        [CVET_CHILD_FIRST] = "child-first",
        [CVET_JDK_THEN_CHILD] = "child-first, after the JDK",
        [CVET_PLUGIN] = "isolated",
    };
    return names[order];
}

cvet_bytes cvet_with_slashes(cvet_arena *arena, cvet_bytes dotted)
{
    uint8_t *name = cvet_copy(arena, dotted.data, dotted.size, 1);
    for (size_t i = 0; name && i < dotted.size; i++)
        name[i] = name[i] == '.' ? '/' : name[i];
    cvet_bytes result = cvet_to_modified_utf8(arena, (cvet_bytes){name, name ? dotted.size : 0});
    return result.data ? result : CVET_LITERAL("");
}

cvet_symbol *cvet_symbol_named(cvet_inquiry *q, cvet_bytes name)
{
    if (name.size == 0 || name.size > UINT16_MAX)
        return NULL;
    cvet_symbol *symbol = cvet_intern(q->deployment.heap, name);
    return cvet_had_memory(q, symbol) ? symbol : NULL;
}

typedef struct {
    cvet_inquiry *inquiry;
    cvet_bytes name;
    bool is_resource;
    cvet_arena *arena;
    cvet_lookup lookup;
    CVET_VECTOR(const cvet_loader *) asked;
} search;

static void add_copy(search *s, cvet_sighting copy)
{
    if (copy.state == CVET_COPY_LOADED && s->lookup.copies.count > 0)
        copy.state = CVET_COPY_HIDDEN;
    (void)CVET_APPEND(s->arena, &s->lookup.copies, copy);
}

static void look_in_jdk(search *s, cvet_copy_state state)
{
    cvet_inquiry *q = s->inquiry;
    cvet_bytes name = s->name;
    if (s->is_resource && !cvet_ends_with(name, CVET_LITERAL(".class")))
        return;
    name.size -= s->is_resource ? strlen(".class") : 0;
    const cvet_package *package =
        cvet_platform_package(q->deployment.settings.platform, cvet_package_of(name));
    cvet_symbol *symbol = package ? cvet_symbol_named(q, name) : NULL;
    cvet_location where = {0};
    if (symbol && cvet_had_memory(q, cvet_look_in(q->deployment.jdk, q->worker, symbol, &where))
        && where.loader)
        add_copy(s, (cvet_sighting){.module = package->module, .state = state});
}

static void look_in(search *s, cvet_loader *base, cvet_copy_state state)
{
    if (!base->domain) {
        look_in_jdk(s, state);
        return;
    }
    cvet_path_loader *loader = (cvet_path_loader *)base;
    cvet_resource_list own = {0};
    cvet_had_memory(s->inquiry, cvet_own_copies(loader, s->name, s->is_resource, s->arena, &own));
    for (size_t i = 0; i < own.count; i++)
        add_copy(s, (cvet_sighting){loader, own.items[i], NULL, state});
}

static const char *reason_for(const search *s, cvet_delegation_step step)
{
    if (step.kind == CVET_STEP_JDK)
        return s->is_resource ? "only its classes are known here" : "it has the package";
    if (step.kind == CVET_STEP_SHUT_OUT)
        return "not asked: a module of the JDK owns the package";
    if (step.pattern)
        return cvet_format(s->arena, "after its parent, by the pattern \"%s\"", step.pattern);
    if (step.kind == CVET_STEP_BEFORE_PARENT)
        return cvet_order_name(step.loader->delegation.order);
    return step.loader->parent ? "after its parent" : "its class path";
}

static bool take_step(void *context, cvet_delegation_step step)
{
    search *s = context;
    if (step.kind == CVET_STEP_SHUT_OUT && cvet_is_found(&s->lookup)) {
        /* What the JDK itself has is hidden, rather than out of reach. */
        step.kind = CVET_STEP_AFTER_PARENT;
    }
    bool was_found = cvet_is_found(&s->lookup);
    if (step.kind != CVET_STEP_SHUT_OUT) {
        look_in(s, step.loader, CVET_COPY_LOADED);
        (void)CVET_APPEND(s->arena, &s->asked, step.loader);
    }
    if (!was_found)
        (void)CVET_APPEND(
            s->arena, &s->lookup.steps,
            (cvet_search_step){step.loader->name, reason_for(s, step), cvet_is_found(&s->lookup)});
    return true;
}

static void look_out_of_sight(search *s, cvet_loader *loader)
{
    for (size_t i = 0; i < s->asked.count; i++)
        if (s->asked.items[i] == loader)
            return;
    look_in(s, loader, CVET_COPY_INVISIBLE);
}

cvet_lookup cvet_look_up(cvet_inquiry *q, cvet_bytes name, bool is_resource, cvet_arena *arena)
{
    const cvet_deployment *d = &q->deployment;
    search s = {.inquiry = q, .name = name, .is_resource = is_resource, .arena = arena};
    cvet_walk_delegation(&d->tree.application->base, d->settings.platform, name, is_resource,
                         take_step, &s);
    look_out_of_sight(&s, d->jdk);
    for (cvet_path_loader *loader = d->tree.first; loader; loader = loader->next)
        look_out_of_sight(&s, &loader->base);
    cvet_had_memory(q, !arena->exhausted);
    return s.lookup;
}

cvet_supplier cvet_describe_container(cvet_inquiry *q, const cvet_path_loader *loader,
                                      const cvet_container *container)
{
    cvet_bytes key = cvet_bytes_of(cvet_format(q->arena, "%p", (const void *)container));
    void **known = cvet_name_map_insert(q->arena, &q->suppliers, key);
    if (known && *known)
        return *(const cvet_supplier *)*known;
    cvet_supplier supplier = {cvet_to_utf8(q->arena, cvet_bytes_of(container->path)),
                              cvet_read_coordinates(container, q->arena, &q->worker->reading),
                              cvet_format(q->arena, "%s", loader->base.name)};
    if (known)
        *known = cvet_copy(q->arena, &supplier, 1, sizeof supplier);
    return supplier;
}

cvet_supplier cvet_describe_supplier(cvet_inquiry *q, const cvet_sighting *copy)
{
    if (copy->loader)
        return cvet_describe_container(q, copy->loader, copy->resource.container);
    cvet_bytes module = copy->module->name;
    return (cvet_supplier){module.size ? cvet_spell(q->arena, module) : "the JDK's jars", NULL,
                           "JDK"};
}

static const char *remark_on(cvet_inquiry *q, const cvet_sighting *copy)
{
    if (copy->state != CVET_COPY_INVISIBLE)
        return NULL;
    if (!copy->loader)
        return cvet_format(q->arena, "its module is not resolved without --add-modules %s",
                           cvet_spell(q->arena, copy->module->name));
    if (copy->loader->base.is_built_in && q->deployment.host.delegation.order != CVET_PLUGIN)
        return "a module of the JDK owns the package";
    return "plugins are isolated";
}

cvet_found_copy *cvet_describe_copies(cvet_inquiry *q, const cvet_lookup *lookup)
{
    cvet_found_copy *copies = CVET_NEW(q->arena, cvet_found_copy, lookup->copies.count);
    for (size_t i = 0; copies && i < lookup->copies.count; i++) {
        const cvet_sighting *copy = &lookup->copies.items[i];
        const cvet_source *source = copy->resource.source;
        copies[i] = (cvet_found_copy){cvet_describe_supplier(q, copy), NULL, copy->state,
                                      remark_on(q, copy)};
        if (source)
            copies[i].entry = cvet_to_utf8(
                q->arena, cvet_is_loose_source(source)
                              ? cvet_bytes_of(source->path)
                              : source->kind->entry_name(source, copy->resource.entry, q->arena));
    }
    return copies;
}

void cvet_visit_class_names(cvet_inquiry *q, void (*visit)(void *context, cvet_bytes name),
                            void *context)
{
    const cvet_loader_tree *tree = &q->deployment.tree;
    const cvet_search_path *paths[] = {tree->application->paths[0], tree->application->paths[1],
                                       tree->host ? tree->host->paths[0] : NULL};
    for (size_t i = 0; i < CVET_COUNT_OF(paths) && paths[i]; i++) {
        const cvet_name_map *names = &paths[i]->indexes.items[0].first_choices;
        for (size_t slot = 0; slot < names->capacity && !q->arena->exhausted; slot++) {
            const cvet_class_entry *entry = cvet_name_map_value_at(names, slot);
            bool is_new = entry && !entry->is_module;
            for (size_t k = 0; is_new && k < i; k++)
                is_new = !cvet_name_map_find(&paths[k]->indexes.items[0].first_choices,
                                             entry->filed_name);
            if (is_new)
                visit(context, entry->filed_name);
        }
    }
}

typedef struct {
    cvet_arena *arena;
    cvet_bytes sought;
    cvet_string_list names;
} likeness;

static void note_if_similar(void *context, cvet_bytes name)
{
    likeness *like = context;
    cvet_bytes simple = cvet_last_part(like->sought);
    if (simple.size == 0 || name.size < simple.size || cvet_equal(name, like->sought))
        return;
    size_t start = name.size - simple.size;
    if ((start == 0 || name.data[start - 1] == '/' || name.data[start - 1] == '$')
        && cvet_ends_with(name, simple))
        (void)CVET_APPEND(like->arena, &like->names, cvet_to_dotted(like->arena, name));
}

cvet_strings cvet_similar_classes(cvet_inquiry *q, cvet_bytes name)
{
    likeness like = {.arena = q->arena, .sought = name};
    cvet_visit_class_names(q, note_if_similar, &like);
    cvet_sort_strings(&like.names);
    return (cvet_strings){like.names.items,
                          like.names.count < MOST_SIMILAR ? like.names.count : MOST_SIMILAR};
}
