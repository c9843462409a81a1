/* The copies of the classes that a finding is about: which won, which are hidden, how they differ,
 * and what might be changed. */
#include "linker/link/findings.h"
#include "loader/layout/jar_facts.h"

enum {
    MOST_HIDDEN_COPIES = 4,
    MOST_NEAR_MISSES = 3,
};

typedef struct {
    cvet_model *model;
    cvet_worker *worker;
    cvet_arena *arena;
    cvet_name_map *coordinates; /* by path; "" for none */
    cvet_cause *cause;
    const cvet_fault *fault;
} comparison;

static const char *spell_path(cvet_arena *arena, const cvet_container *jar)
{
    return cvet_to_utf8(arena, cvet_bytes_of(jar->path));
}

static const char *coordinates_of(const comparison *c, const cvet_container *jar)
{
    cvet_arena *arena = c->model->arena;
    void **slot =
        jar ? cvet_name_map_insert(arena, c->coordinates, cvet_bytes_of(jar->path)) : NULL;
    if (slot && !*slot) {
        const char *read = cvet_read_coordinates(jar, c->model->scratch, &c->worker->reading);
        *slot = (void *)cvet_format(c->arena, "%s", read ? read : "");
    }
    return slot && *(const char *)*slot ? *slot : NULL;
}

static void add_copy(const comparison *c, const cvet_loaded_class *loaded,
                     const cvet_container *jar, bool is_hidden, const char *remark)
{
    cvet_arena *arena = c->arena;
    (void)CVET_APPEND(arena, &c->cause->copies,
                      (cvet_link_copy){cvet_to_dotted(arena, loaded->info.name),
                                       cvet_spell_source(arena, loaded), coordinates_of(c, jar),
                                       cvet_format(arena, "%s", loaded->loader->name), is_hidden,
                                       remark});
}

static CVET_PRINTF(3) void add_remedy(const comparison *c, cvet_variant variant, const char *format,
                                      ...)
{
    va_list arguments;
    va_start(arguments, format);
    cvet_remedy remedy = {variant, cvet_format_list(c->arena, format, arguments)};
    va_end(arguments);
    (void)CVET_APPEND(c->arena, &c->cause->remedies, remedy);
}

static cvet_variant unchanged(const comparison *c)
{
    return (cvet_variant){.delegation = c->model->tree.application->base.delegation};
}

static void suggest_delegation(const comparison *c, cvet_bytes class_name)
{
    cvet_variant variant = unchanged(c);
    bool is_parent_first = variant.delegation.order == CVET_PARENT_FIRST;
    cvet_strings known = variant.delegation.parent_first_patterns;
    const char **patterns = CVET_NEW(c->arena, const char *, known.count + 1);
    cvet_bytes package = cvet_package_of(class_name);
    if (!is_parent_first && patterns && package.size > 0) {
        for (size_t i = 0; i < known.count; i++)
            patterns[i] = known.items[i];
        patterns[known.count] = cvet_format(c->arena, "%s.", cvet_to_dotted(c->arena, package));
        variant.delegation.parent_first_patterns = (cvet_strings){patterns, known.count + 1};
        add_remedy(c, variant, "add %s to the parent-first patterns", patterns[known.count]);
    }
    variant.delegation = cvet_delegation_for(
        c->model->deployment, is_parent_first ? CVET_ORDER_CHILD_FIRST : CVET_ORDER_PARENT_FIRST);
    add_remedy(c, variant, "load classes %s", is_parent_first ? "child-first" : "parent-first");
}

static void suggest_move(const comparison *c, const cvet_container *jar, bool is_to_host)
{
    cvet_variant variant = unchanged(c);
    variant.move = is_to_host ? CVET_MOVE_TO_HOST : CVET_MOVE_TO_APPLICATION;
    variant.jar = jar;
    add_remedy(c, variant, "put %s first on the %sclass path", spell_path(c->arena, jar),
               is_to_host ? "host's " : "");
}

/* Dropping the application itself, or the caller, would end any error. */
static void suggest_dropping(const comparison *c, const cvet_container *jar)
{
    const cvet_layout *layout = c->model->deployment->layout;
    cvet_variant variant = unchanged(c);
    variant.move = CVET_MOVE_AWAY;
    variant.jar = jar;
    if (jar && jar != layout->entries[0].container
        && jar != cvet_container_of(c->model->scratch, c->cause->site->place.in->loaded))
        add_remedy(c, variant, "drop %s", spell_path(c->arena, jar));
}

/* NULL unless the finding is about a member of that class. */
static const char *compare_member(const comparison *c, cvet_loaded_class *copy)
{
    const cvet_fault *fault = c->fault;
    cvet_rule rule = fault->resolution.rule;
    if ((rule != CVET_RULE_NO_SUCH_FIELD && rule != CVET_RULE_NO_SUCH_METHOD)
        || !cvet_can_run(copy))
        return NULL;
    cvet_resolution r;
    cvet_holds(c->model, cvet_resolve_in(c->worker, copy, copy, fault->reference.name,
                                         fault->reference.descriptor, &r));
    if (!r.member)
        return NULL;
    return rule == CVET_RULE_NO_SUCH_FIELD ? "has the field" : "has the method";
}

/* Lists the copies other than `winner`, which may be NULL. `only_useful` keeps to those that have
 * the missing member. */
static void compare_hidden(const comparison *c, cvet_bytes name, const cvet_loaded_class *winner,
                           bool only_useful)
{
    cvet_model *model = c->model;
    size_t count = 0;
    for (cvet_path_loader *loader = model->tree.first; loader; loader = loader->next) {
        cvet_resource_list copies = {0};
        if (!cvet_own_copies(loader, name, false, model->scratch, &copies))
            return;
        for (size_t i = 0; i < copies.count && count < MOST_HIDDEN_COPIES; i++) {
            cvet_outline *outline =
                cvet_outline_of_entry(model->deployment, c->worker, copies.items[i].class_entry);
            if (outline && (!outline->name || (winner && outline == winner->outline)))
                continue;
            cvet_loaded_class *copy =
                outline ? cvet_define_apart(&loader->base, c->worker, outline) : NULL;
            if (!copy) {
                cvet_holds(model, CVET_NO_MEMORY);
                return;
            }
            const char *remark = winner ? compare_member(c, copy) : "is out of that loader's sight";
            if (only_useful && !remark)
                continue;
            if (!c->fault->pair[0])
                add_copy(c, copy, copies.items[i].container, true, remark);
            count++;
            if (winner && winner->loader != &loader->base && winner->loader->domain)
                suggest_delegation(c, name);
            suggest_move(c, copies.items[i].container,
                         !winner || cvet_is_in_host(model, winner) || loader == model->tree.host);
        }
    }
    if (winner && count > 0)
        suggest_dropping(c, cvet_container_of(model->scratch, winner));
}

static void compare(const comparison *c, const cvet_loaded_class *winner)
{
    add_copy(c, winner, cvet_container_of(c->model->scratch, winner), false, NULL);
    compare_hidden(c, winner->info.name, winner, false);
}

/* The member may be in a hidden copy of a supertype, or have another descriptor. */
static void look_further(const comparison *c)
{
    cvet_reference sought = c->fault->reference;
    cvet_link_class_list types =
        cvet_list_supertypes(c->model, c->worker, c->model->scratch, c->fault->resolution.named);
    const char **sentence = &c->cause->finding.near_miss;
    size_t count = 0;
    for (size_t i = 0; i < types.count && (i == 0 || sought.name.data[0] != '<'); i++) {
        const cvet_loaded_class *type = types.items[i]->loaded;
        const cvet_member_table *table = type->outline->members;
        cvet_spend(c->model, table->count);
        if (i > 0 && type->loader->domain)
            compare_hidden(c, type->info.name, type, true);
        for (size_t k = *sentence ? table->count : 0; k < table->count && count < MOST_NEAR_MISSES;
             k++) {
            const cvet_declared_member *member = &table->items[k];
            if (!cvet_equal(member->name, sought.name))
                continue;
            const char *spelled =
                cvet_spell_member(c->arena, member->name, member->descriptor, CVET_QUALIFIED);
            *sentence = count++ ? cvet_format(c->arena, "%s; %s", *sentence, spelled)
                                : cvet_format(c->arena, "it has %s", spelled);
        }
    }
}

/* With the package exported, the class is accessible, so only its member could still fail. */
static void suggest_export(const comparison *c)
{
    cvet_reference reference = c->fault->reference;
    cvet_resolution r = {.named = c->fault->resolution.named};
    if (reference.name.size > 0)
        cvet_holds(c->model, cvet_resolve_in(c->worker, c->cause->site->place.in->loaded, r.named,
                                             reference.name, reference.descriptor, &r));
    if (!r.error)
        c->cause->finding.fix = cvet_format(
            c->arena, "run java with --add-exports %s/%s=ALL-UNNAMED",
            cvet_spell(c->arena, r.named->package->module->name), c->cause->finding.package);
}

void cvet_compare_copies(cvet_model *model, cvet_worker *worker, cvet_arena *arena,
                         cvet_name_map *coordinates, cvet_cause *cause)
{
    const cvet_fault *fault = cause->site->fault;
    const cvet_resolution *r = &fault->resolution;
    const comparison c = {model, worker, arena, coordinates, cause, fault};
    cvet_arena_reset(model->scratch);
    if (r->missing) {
        compare_hidden(&c, cvet_symbol_text(r->missing), NULL, false);
    } else if (fault->pair[0] && fault->pair[1]) {
        compare(&c, fault->pair[0]);
        if (fault->pair[1] != fault->pair[0])
            compare(&c, fault->pair[1]);
    } else if (r->named) {
        compare(&c, r->holder ? r->holder : r->named);
    }
    bool is_actor_at_fault =
        r->rule == CVET_RULE_ABSTRACT_METHOD || r->rule == CVET_RULE_CONFLICTING_DEFAULTS
        || r->rule == CVET_RULE_INTERFACE_NOT_IMPLEMENTED || r->rule == CVET_RULE_SPLIT_PACKAGE;
    if (is_actor_at_fault && fault->actor && fault->actor != r->holder)
        compare(&c, fault->actor);
    if (r->rule == CVET_RULE_SPLIT_PACKAGE && fault->actor)
        suggest_delegation(&c, fault->actor->info.name);
    if ((r->rule == CVET_RULE_NO_SUCH_FIELD || r->rule == CVET_RULE_NO_SUCH_METHOD) && r->named)
        look_further(&c);
    if (r->rule == CVET_RULE_CONCEALED_PACKAGE && r->named)
        suggest_export(&c);
}
