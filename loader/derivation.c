#include "loader/derivation.h"

#include "loader/ancestry.h"
#include "loader/members.h"
#include "parser/bytes.h"
#include "parser/hash.h"

bool cvet_share_package(const cvet_loaded_class *a, const cvet_loaded_class *b)
{
    return a->loader->domain == b->loader->domain
           && cvet_equal(cvet_package_of(a->info.name), cvet_package_of(b->info.name));
}

static const char *spell(const cvet_report *report, const cvet_loaded_class *loaded)
{
    return cvet_spell_class(report->arena, loaded->info.name, CVET_QUALIFIED);
}

static const char *role_of(const cvet_loaded_class *supertype)
{
    return supertype->info.access_flags & CVET_ACC_INTERFACE ? "superinterface" : "superclass";
}

static bool share_module(const cvet_loaded_class *a, const cvet_loaded_class *b)
{
    return a->loader->domain == b->loader->domain
           && (!a->package || !b->package || a->package->module == b->package->module);
}

static bool is_listed(const cvet_outline *sealed, const cvet_symbol *name)
{
    cvet_symbol *const *permitted = sealed->related + sealed->interface_count;
    size_t first = 0;
    for (size_t end = sealed->permitted_count; first < end;) {
        size_t middle = (first + end) / 2;
        if (permitted[middle]->hash < name->hash)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < sealed->permitted_count && permitted[i]->hash == name->hash; i++)
        if (cvet_equal(cvet_symbol_text(permitted[i]), cvet_symbol_text(name)))
            return true;
    return false;
}

static bool check_sealing(const cvet_loaded_class *derived, const cvet_loaded_class *supertype,
                          cvet_report *report)
{
    const char *reason = NULL;
    if (!supertype->outline->is_sealed)
        return true;
    if (!is_listed(supertype->outline, derived->outline->name))
        reason = "does not permit this class";
    else if (!share_module(derived, supertype))
        reason = "is in another module";
    else if (!(derived->info.access_flags & CVET_ACC_PUBLIC)
             && !cvet_share_package(derived, supertype))
        reason = "is in another package, while this class is not public";
    if (reason)
        cvet_report_add(report, CVET_RULE_SEALED_SUPERTYPE, "the %s %s is sealed, and %s",
                        role_of(supertype), spell(report, supertype), reason);
    return !reason;
}

/* The JDK's own classes are trusted to keep to their modules' exports. */
static bool check_access(const cvet_loaded_class *derived, const cvet_loaded_class *supertype,
                         cvet_report *report)
{
    if (!(supertype->info.access_flags & CVET_ACC_PUBLIC)) {
        if (cvet_share_package(derived, supertype))
            return true;
        cvet_report_add(report, CVET_RULE_INACCESSIBLE_SUPERTYPE,
                        "the %s %s is not public, and is in another run-time package",
                        role_of(supertype), spell(report, supertype));
        return false;
    }
    if (!derived->loader->domain || !supertype->package || supertype->package->is_exported)
        return true;
    const char *module = cvet_spell(report->arena, supertype->package->module->name);
    cvet_report_add(
        report, CVET_RULE_INACCESSIBLE_SUPERTYPE,
        "the %s %s is not exported by %s (allow it with --add-exports %s/%s=ALL-UNNAMED)",
        role_of(supertype), spell(report, supertype), module, module,
        cvet_spell_class(report->arena, cvet_package_of(supertype->info.name), CVET_QUALIFIED));
    return false;
}

static bool check_superclass(const cvet_loaded_class *derived, const cvet_loaded_class *superclass,
                             cvet_report *report)
{
    if (superclass->info.access_flags & CVET_ACC_INTERFACE) {
        cvet_report_add(report, CVET_RULE_SUPERCLASS_IS_INTERFACE,
                        "the superclass %s is an interface", spell(report, superclass));
        return false;
    }
    if (superclass->info.access_flags & CVET_ACC_FINAL) {
        cvet_report_add(report, CVET_RULE_FINAL_SUPERCLASS, "the superclass %s is final",
                        spell(report, superclass));
        return false;
    }
    return check_sealing(derived, superclass, report) && check_access(derived, superclass, report);
}

typedef struct {
    cvet_climber climber;
    const cvet_loaded_class *derived;
    uint32_t package_hash;
} final_search;

/* The next superclass of `below` that may have such a final method, or NULL. */
static const cvet_loaded_class *next_final(final_search *s, const cvet_loaded_class *below,
                                           uint32_t hash, uint32_t sample)
{
    do {
        cvet_loaded_class *next = below->final_ancestor;
        below = next && next->short_cut
                    ? cvet_skip_to(&s->climber, next, cvet_finalizing(hash, s->package_hash))
                    : next;
    } while (below && !cvet_filter_may_hold(below->outline->final_methods, sample));
    return below;
}

/* By the outlines alone, which have too little to search a deep chain with. */
static bool may_override_final(const cvet_loaded_class *derived)
{
    const cvet_outline *outline = derived->outline;
    for (const cvet_loaded_class *above = derived; (above = above->final_ancestor);) {
        cvet_member_filter finals = above->outline->final_methods;
        if (above->short_cut)
            return outline->overriding_count > 0;
        for (size_t i = 0; i < outline->overriding_count; i++)
            if (cvet_filter_may_hold(finals, outline->samples[i]))
                return true;
    }
    return false;
}

static cvet_status reject_override(cvet_report *report, const cvet_declared_member *method,
                                   const char *ancestor)
{
    cvet_arena *arena = report->arena;
    cvet_finding *finding = cvet_report_add(
        report, CVET_RULE_FINAL_OVERRIDE, "%s overrides a final method of %s",
        cvet_spell_method(arena, method->name, method->descriptor, CVET_SIMPLE), ancestor);
    finding->method = cvet_identify_method(arena, method->name, method->descriptor);
    return CVET_INVALID;
}

/* Passes on the status of reading the class's members. */
static cvet_status note_reading(cvet_status status, const cvet_loaded_class *loaded,
                                cvet_report *report)
{
    if (status != CVET_OK)
        cvet_report_add(report, CVET_RULE_ENTRY_UNREADABLE, "%s could not be read again",
                        spell(report, loaded));
    return status;
}

static cvet_status read_members(cvet_worker *worker, const cvet_loaded_class *loaded,
                                const cvet_member_table **table, cvet_report *report)
{
    return note_reading(cvet_members_of(worker, loaded->outline, table), loaded, report);
}

static cvet_status check_override(final_search *s, const cvet_declared_member *method,
                                  cvet_report *report)
{
    const cvet_loaded_class *ancestor = s->derived;
    uint32_t sample = cvet_member_sample(method);
    while ((ancestor = next_final(s, ancestor, method->hash, sample))) {
        const cvet_member_table *inherited;
        cvet_status status = read_members(s->climber.worker, ancestor, &inherited, report);
        if (status != CVET_OK)
            return status;
        const cvet_declared_member *other = cvet_find_member(inherited, method);
        if (other && cvet_is_final_method(other)
            && (other->access_flags & (CVET_ACC_PUBLIC | CVET_ACC_PROTECTED)
                || cvet_share_package(s->derived, ancestor)))
            return reject_override(report, method, spell(report, ancestor));
    }
    return CVET_OK;
}

static cvet_status check_overrides(final_search *s, cvet_report *report)
{
    const cvet_loaded_class *derived = s->derived;
    if (!may_override_final(derived))
        return CVET_OK;
    s->package_hash = cvet_hash(cvet_package_of(derived->info.name));
    /* Most classes that get here are sound, and their members are not needed again. */
    cvet_worker *worker = s->climber.worker;
    cvet_heap *heap = cvet_heap_create(worker->settings->allocator, 0);
    const cvet_member_table *own = NULL;
    cvet_status status =
        note_reading(heap ? cvet_members_in(worker, derived->outline, heap, &own) : CVET_NO_MEMORY,
                     derived, report);
    for (size_t i = 0; status == CVET_OK && i < own->count - own->field_count; i++) {
        const cvet_declared_member *method = &own->items[own->field_count + i];
        if (cvet_can_override(method))
            status = check_override(s, method, report);
    }
    cvet_heap_destroy(heap);
    return status;
}

/* Whatever a missing ancestor is, it extends Object. */
static cvet_status check_overrides_of_object(cvet_worker *worker, const cvet_loaded_class *derived,
                                             cvet_report *report)
{
    static const char *const finals[][2] = {
        {"getClass", "()Ljava/lang/Class;"},
        {"notify", "()V"},
        {"notifyAll", "()V"},
        {"wait", "()V"},
        {"wait", "(J)V"},
        {"wait", "(JI)V"},
    };
    cvet_outline *outline = derived->outline;
    for (size_t i = 0; i < CVET_COUNT_OF(finals); i++) {
        cvet_declared_member sought =
            cvet_member_named(cvet_bytes_of(finals[i][0]), cvet_bytes_of(finals[i][1]));
        uint32_t sample = cvet_member_sample(&sought);
        for (size_t k = 0; k < outline->overriding_count; k++) {
            if (outline->samples[k] != sample)
                continue;
            const cvet_member_table *own;
            cvet_status status = read_members(worker, derived, &own, report);
            if (status != CVET_OK)
                return status;
            const cvet_declared_member *method = cvet_find_member(own, &sought);
            if (method && cvet_can_override(method))
                return reject_override(report, method, "java.lang.Object");
        }
    }
    return CVET_OK;
}

cvet_status cvet_check_derivation(cvet_worker *worker, cvet_loaded_class *derived,
                                  cvet_report *report)
{
    const cvet_loaded_class *superclass = cvet_superclass_of(derived);
    if (superclass && !check_superclass(derived, superclass, report))
        return CVET_INVALID;
    for (size_t i = derived->outline->interface_count; i-- > 0;) {
        const cvet_loaded_class *interface = derived->interfaces[i];
        if (interface && !(check_sealing(derived, interface, report) && check_access(derived, interface, report)))
            return CVET_INVALID;
    }
    final_search search = {{worker, false}, derived, 0};
    cvet_status status = check_overrides(&search, report);
    if (search.climber.lacks_memory)
        return CVET_NO_MEMORY;
    return status == CVET_OK && derived->info.lacks_ancestor
               ? check_overrides_of_object(worker, derived, report)
               : status;
}
