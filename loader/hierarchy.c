#include "loader/hierarchy.h"

#include "loader/ancestry.h"
#include "loader/resolve_lookup.h"
#include "parser/bytes.h"
#include "verifier/settle.h"

enum {
    WORK_PER_PROBE = 4, /* of one class's filter */
    WORK_PER_LOOKUP = 16,
};

typedef struct {
    cvet_climber climber;
    cvet_loaded_class *current;
    cvet_missing_set *missing;
    uint64_t steps; /* taken in looking members up */
} asker;

static cvet_status load_symbol(asker *a, cvet_symbol *name, const cvet_class_info **info,
                               const cvet_finding **fault)
{
    cvet_loaded_class *loaded = name == a->current->outline->name
                                    ? a->current
                                    : cvet_load(a->current->loader, a->climber.worker, name);
    if (!loaded)
        return CVET_NO_MEMORY;
    if (loaded == &cvet_missing_class) {
        cvet_note_missing(a->missing, name);
        return CVET_INCOMPLETE;
    }
    if (cvet_has_failed(loaded->loading)) {
        *fault = loaded->loading->fault;
        return loaded->loading->status;
    }
    cvet_note_all_missing(a->missing, loaded->loading);
    *info = &loaded->info;
    return CVET_OK;
}

static cvet_status load_by_name(void *context, cvet_bytes name, const cvet_class_info **info,
                                const cvet_finding **fault)
{
    asker *a = context;
    cvet_symbol *symbol = cvet_equal(name, a->current->info.name)
                              ? a->current->outline->name
                              : cvet_intern(a->current->loader->heap, name);
    return symbol ? load_symbol(a, symbol, info, fault) : CVET_NO_MEMORY;
}

/* For a name that is known to be a symbol's own text. */
static cvet_status load_by_symbol_text(void *context, cvet_bytes name, const cvet_class_info **info,
                                       const cvet_finding **fault)
{
    return load_symbol(context, (cvet_symbol *)(name.data - offsetof(cvet_symbol, text)), info,
                       fault);
}

/* Whether the use may name one of the classes from `first` up to `last`. */
static bool may_name(cvet_member_use use, const cvet_loaded_class *first,
                     const cvet_loaded_class *last)
{
    while (first != last && cvet_fingerprint_of(first->info.name) != use.owner_fingerprint)
        first = cvet_superclass_of(first);
    return cvet_fingerprint_of(first->info.name) == use.owner_fingerprint;
}

/* Past many that protect it in the same package, it is quicker to look the member up. */
static bool may_protect_in_deep_chain(asker *a, cvet_loaded_class *holder, uint32_t hash)
{
    size_t passed = 0;
    for (; (holder = cvet_skip_to(&a->climber, holder, cvet_protecting(hash)));
         holder = cvet_superclass_of(holder), a->steps += WORK_PER_PROBE)
        if (cvet_filter_may_hold(holder->outline->protected_members, hash)
            && (!cvet_share_package(holder, a->current) || ++passed > CVET_SHALLOW_DEPTH))
            return true;
    return false;
}

/* Whether, through a class from `start` up, a use may reach a protected member in another package.
 */
static bool may_protect(asker *a, cvet_loaded_class *start, const cvet_member_use *uses,
                        size_t count)
{
    if (start && start->short_cut) {
        for (size_t i = 0; i < count; i++)
            if (may_protect_in_deep_chain(a, start, uses[i].hash))
                return true;
        return false;
    }
    for (const cvet_loaded_class *holder = start; holder; holder = cvet_superclass_of(holder)) {
        cvet_member_filter filter = holder->outline->protected_members;
        for (size_t i = 0; filter.size > 0 && i < count; i++)
            if (cvet_filter_may_hold(filter, uses[i].hash) && may_name(uses[i], start, holder)) {
                if (!cvet_share_package(holder, a->current))
                    return true;
                break;
            }
        a->steps += WORK_PER_PROBE * count;
    }
    return false;
}

/* Whether a class below the one that may protect the member has a missing superinterface. */
static bool lacks_interface(asker *a, cvet_loaded_class *loaded, uint32_t hash)
{
    while ((loaded = cvet_skip_to(&a->climber, loaded, cvet_supplying_field(hash)))
           && loaded->loading->missing_count > 0
           && !cvet_filter_may_hold(loaded->outline->protected_members, hash)) {
        for (size_t i = 0; i < loaded->outline->interface_count; i++)
            if (!loaded->interfaces[i] || loaded->interfaces[i]->loading->missing_count > 0)
                return true;
        a->steps += WORK_PER_PROBE + loaded->outline->interface_count;
        loaded = cvet_superclass_of(loaded);
    }
    return false;
}

static cvet_status is_protected(void *context, const cvet_class_info *start, cvet_member_kind kind,
                                cvet_bytes name, cvet_bytes descriptor, bool *answer)
{
    asker *a = context;
    cvet_loaded_class *first = (cvet_loaded_class *)start;
    cvet_declared_member sought = cvet_member_named(name, descriptor);
    cvet_resolution found = {0};
    cvet_status status = CVET_OK;
    /* A missing superinterface might have a field that hides the protected one. */
    if (may_protect(a, first, &(cvet_member_use){sought.hash, cvet_fingerprint_of(start->name)}, 1)
        && !(kind == CVET_MEMBER_FIELD && lacks_interface(a, first, sought.hash))) {
        a->steps +=
            (uint64_t)WORK_PER_LOOKUP * (first->short_cut ? CVET_SHALLOW_DEPTH : first->depth);
        status = kind == CVET_MEMBER_FIELD
                     ? cvet_look_up_field(a->climber.worker, first, &sought, &found, &a->steps)
                     : cvet_look_up_inherited(a->climber.worker, first, &sought, 0, &found);
    }
    *answer = found.member && found.member->access_flags & CVET_ACC_PROTECTED
              && !cvet_share_package(found.holder, a->current);
    return a->steps > a->climber.worker->settings->parsing.limits.work ? CVET_REFUSED : status;
}

static const cvet_class_info *skip_to_name(void *context, const cvet_class_info *start,
                                           cvet_bytes name)
{
    asker *a = context;
    cvet_loaded_class *first = (cvet_loaded_class *)start;
    return first->short_cut ? &cvet_skip_to(&a->climber, first, cvet_being_named(name))->info
                            : start;
}

static bool is_known_subclass(const cvet_class_info *info, const cvet_class_info *ancestor)
{
    return cvet_is_subclass((const cvet_loaded_class *)info, (const cvet_loaded_class *)ancestor);
}

static const cvet_short_cuts short_cuts = {skip_to_name, is_known_subclass};

/* Object's protected methods bind a class even where the way up to Object is missing. */
static bool may_use_protected_of_object(const cvet_member_use *uses, size_t count)
{
    uint32_t clone =
        cvet_member_named(CVET_LITERAL("clone"), CVET_LITERAL("()Ljava/lang/Object;")).hash;
    uint32_t finalize = cvet_member_named(CVET_LITERAL("finalize"), CVET_LITERAL("()V")).hash;
    for (size_t i = 0; i < count; i++)
        if (uses[i].hash == clone || uses[i].hash == finalize)
            return true;
    return false;
}

cvet_status cvet_settle_outline(cvet_worker *worker, cvet_loaded_class *loaded,
                                cvet_missing_set *missing)
{
    const cvet_outline *outline = loaded->outline;
    asker a = {{worker, false}, loaded, missing, 0};
    if (may_protect(&a, cvet_superclass_of(loaded), outline->uses, outline->use_count)
        || (loaded->info.lacks_ancestor
            && may_use_protected_of_object(outline->uses, outline->use_count)))
        return CVET_INVALID;
    cvet_hierarchy hierarchy = {&a, &loaded->info, load_by_symbol_text, is_protected};
    cvet_inquiry inquiry = {.hierarchy = &hierarchy, .short_cuts = &short_cuts};
    for (size_t i = 0; i < outline->assumption_count; i++) {
        cvet_class_assumption kept = outline->assumptions[i];
        cvet_assumption assumption = {
            .kind = kept.from ? CVET_ASSUME_ASSIGNABLE : CVET_ASSUME_SUPERCLASS,
            .from = kept.from ? cvet_symbol_text(kept.from) : (cvet_bytes){0},
            .to = cvet_symbol_text(kept.to),
        };
        cvet_status status = cvet_inquire(&inquiry, NULL, &assumption);
        if (status > CVET_INCOMPLETE || inquiry.steps > worker->settings->parsing.limits.work)
            return status == CVET_NO_MEMORY || a.climber.lacks_memory ? CVET_NO_MEMORY
                                                                      : CVET_INVALID;
    }
    return a.climber.lacks_memory ? CVET_NO_MEMORY : CVET_OK;
}

cvet_status cvet_verify_loaded(cvet_worker *worker, cvet_loaded_class *loaded,
                               cvet_verify_options options, cvet_missing_set *missing,
                               cvet_finding **findings)
{
    cvet_arena *arena = worker->verifying;
    cvet_arena_reset(arena);
    cvet_parse_result parsed;
    cvet_status status = cvet_read_again(worker, arena, loaded->outline, &parsed);
    *findings = parsed.findings;
    if (status != CVET_OK)
        return status;
    asker a = {{worker, false}, loaded, missing, 0};
    options.hierarchy = &(cvet_hierarchy){&a, &loaded->info, load_by_name, is_protected};
    options.limits = worker->settings->parsing.limits;
    cvet_verify_result result;
    status = cvet_verify_with(arena, parsed.view, &options, &short_cuts, loaded->added_references,
                              &result);
    *findings = result.findings;
    /* What stopped one of the callbacks has no finding yet. */
    cvet_report report = {.arena = arena};
    if (status == CVET_UNREADABLE)
        *findings = cvet_report_message(&report, CVET_RULE_ENTRY_UNREADABLE,
                                        "a class that its verification needs could not be read");
    else if (status == CVET_REFUSED && a.steps > options.limits.work)
        *findings =
            cvet_report_limit(&report, "verification", CVET_LIMIT_work, options.limits.work);
    return arena->exhausted || a.climber.lacks_memory ? CVET_NO_MEMORY : status;
}
