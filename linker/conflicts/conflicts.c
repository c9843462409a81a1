#include "linker/conflicts/compare.h"
#include "linker/which/lookup.h"
#include "parser/bytes.h"

#include <stdlib.h>

typedef struct {
    const void *suppliers[2]; /* containers, or a module of the JDK */
    cvet_conflict conflict;
    CVET_VECTOR(cvet_duplicate) classes;
} pair;

typedef struct {
    cvet_inquiry inquiry;
    cvet_arena *scratch;
    cvet_name_map by_suppliers;
    CVET_VECTOR(pair *) pairs;
    size_t class_count;
} census;

static const void *supplier_of(const cvet_sighting *copy)
{
    return copy->loader ? (const void *)copy->resource.container : copy->module;
}

static pair *pair_of(census *c, const cvet_sighting *winner, const cvet_sighting *hidden)
{
    cvet_inquiry *q = &c->inquiry;
    pair draft = {.suppliers = {supplier_of(winner), supplier_of(hidden)}};
    cvet_bytes key = {(const uint8_t *)draft.suppliers, sizeof draft.suppliers};
    pair *found = cvet_name_map_find(&c->by_suppliers, key);
    if (found)
        return found;
    draft.conflict.winner = cvet_describe_supplier(q, winner);
    draft.conflict.hidden = cvet_describe_supplier(q, hidden);
    if (!(found = cvet_copy(q->arena, &draft, 1, sizeof draft)))
        return NULL;
    key.data = (const uint8_t *)found->suppliers;
    void **slot = cvet_name_map_insert(q->arena, &c->by_suppliers, key);
    return slot && CVET_APPEND(q->arena, &c->pairs, found) ? (*slot = found) : NULL;
}

static void count_name(void *context, cvet_bytes name)
{
    census *c = context;
    cvet_inquiry *q = &c->inquiry;
    cvet_arena_reset(c->scratch);
    cvet_lookup lookup = cvet_look_up(q, name, false, c->scratch);
    const cvet_sighting *copies = lookup.copies.items;
    if (lookup.copies.count < 2 || copies[1].state != CVET_COPY_HIDDEN)
        return;
    c->class_count++;
    cvet_reading *reading = &q->worker->reading;
    cvet_bytes winner = cvet_read_resource(&copies[0].resource, c->scratch, reading);
    for (size_t i = 1; i < lookup.copies.count && copies[i].state == CVET_COPY_HIDDEN; i++) {
        cvet_arena_mark mark = cvet_mark(c->scratch);
        cvet_duplicate duplicate = {.name = cvet_to_dotted(q->arena, name)};
        cvet_find_difference(winner, cvet_read_resource(&copies[i].resource, c->scratch, reading),
                             c->scratch, q->arena, &duplicate);
        cvet_rewind(c->scratch, mark);
        pair *to = pair_of(c, &copies[0], &copies[i]);
        if (to && CVET_APPEND(q->arena, &to->classes, duplicate))
            to->conflict.counts[duplicate.difference]++;
    }
    cvet_had_memory(q, !c->scratch->exhausted);
}

static int compare_duplicates(const void *left, const void *right)
{
    const cvet_duplicate *a = left;
    const cvet_duplicate *b = right;
    return a->difference != b->difference ? (int)a->difference - (int)b->difference
                                          : strcmp(a->name, b->name);
}

static int compare_conflicts(const void *left, const void *right)
{
    const cvet_conflict *a = left;
    const cvet_conflict *b = right;
    for (size_t i = 0; i < CVET_DIFFERENCE_COUNT; i++)
        if (a->counts[i] != b->counts[i])
            return a->counts[i] > b->counts[i] ? -1 : 1;
    int order = strcmp(a->winner.source, b->winner.source);
    order = order ? order : strcmp(a->hidden.source, b->hidden.source);
    return order ? order : strcmp(a->classes[0].name, b->classes[0].name);
}

static void list_conflicts(const census *c, cvet_conflict_report *report)
{
    cvet_arena *arena = c->inquiry.arena;
    cvet_conflict *conflicts = CVET_NEW(arena, cvet_conflict, c->pairs.count);
    if (arena->exhausted)
        return;
    for (size_t i = 0; i < c->pairs.count; i++) {
        const pair *p = c->pairs.items[i];
        qsort(p->classes.items, p->classes.count, sizeof *p->classes.items, compare_duplicates);
        conflicts[i] = p->conflict;
        conflicts[i].classes = p->classes.items;
        conflicts[i].class_count = p->classes.count;
    }
    qsort(conflicts, c->pairs.count, sizeof *conflicts, compare_conflicts);
    report->conflicts = conflicts;
    report->conflict_count = c->pairs.count;
    report->class_count = c->class_count;
}

static cvet_loader_summary summarise(cvet_inquiry *q, const cvet_path_loader *loader)
{
    const cvet_loader *base = &loader->base;
    cvet_container_list containers = {0};
    cvet_had_memory(q, cvet_list_containers(loader, q->arena, &containers));
    cvet_supplier *suppliers = CVET_NEW(q->arena, cvet_supplier, containers.count);
    for (size_t i = 0; suppliers && i < containers.count; i++)
        suppliers[i] = cvet_describe_container(q, loader, containers.items[i]);
    return (cvet_loader_summary){
        cvet_format(q->arena, "%s", base->name), cvet_order_name(base->delegation.order),
        base->parent ? cvet_format(q->arena, "%s", base->parent->name) : NULL, suppliers,
        containers.count};
}

static void list_loaders(cvet_inquiry *q, cvet_conflict_report *report)
{
    const cvet_loader_tree *tree = &q->deployment.tree;
    CVET_VECTOR(cvet_loader_summary) loaders = {0};
    for (const cvet_path_loader *loader = tree->first; loader; loader = loader->next)
        (void)CVET_APPEND(q->arena, &loaders, summarise(q, loader));
    report->loaders = loaders.items;
    report->loader_count = loaders.count;
    report->order = cvet_order_name(tree->application->base.delegation.order);
}

cvet_status cvet_find_conflicts(const cvet_scan_options *options,
                                const cvet_scan_observer *observer, cvet_arena *arena,
                                cvet_conflict_report *report)
{
    census c = {.scratch = cvet_arena_create(options->allocator)};
    cvet_inquiry *q = &c.inquiry;
    *report = (cvet_conflict_report){0};
    if (cvet_inquiry_start(q, options, observer, arena, (cvet_bytes){0})
        && cvet_had_memory(q, c.scratch)) {
        if (q->deployment.layout->entry_count == 0 && q->deployment.status == CVET_OK)
            cvet_emit_failure(&q->deployment, CVET_BAD_ARGUMENT, "the inputs hold no class");
        cvet_visit_class_names(q, count_name, &c);
        list_conflicts(&c, report);
        list_loaders(q, report);
    }
    cvet_arena_destroy(c.scratch);
    cvet_status status = cvet_inquiry_end(q);
    if (status >= CVET_BAD_ARGUMENT)
        *report = (cvet_conflict_report){0};
    return status;
}
