#include "loader/hierarchy.h"

#include "loader/members.h"
#include "parser/bytes.h"
#include "parser/hash.h"
#include "verifier/settle.h"

typedef struct {
    cvet_worker *worker;
    cvet_loaded_class *current;
    cvet_missing_set *missing;
    uint64_t steps; /* taken in looking members up */
} asker;

static cvet_status load_symbol(asker *a, cvet_symbol *name, const cvet_class_info **info,
                               const cvet_finding **fault)
{
    cvet_loaded_class *loaded = name == a->current->outline->name
                                    ? a->current
                                    : cvet_load(a->current->loader, a->worker, name);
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

/* The first class from `start` up that may have such a protected member, or NULL. */
static const cvet_loaded_class *find_protecting(asker *a, const cvet_loaded_class *start,
                                                const uint32_t *hashes, size_t count)
{
    for (; start && count > 0; start = cvet_superclass_of(start), a->steps += count) {
        cvet_member_filter filter = start->outline->protected_members;
        for (size_t i = 0; filter.size > 0 && i < count; i++)
            if (cvet_filter_may_hold(filter, hashes[i])) {
                if (!cvet_share_package(start, a->current))
                    return start;
                break;
            }
    }
    return NULL;
}

typedef CVET_VECTOR(const cvet_loaded_class *) class_list;

typedef struct {
    const class_list *visited;
    const cvet_loaded_class *sought;
} class_key;

static bool is_same_class(const void *key, uint32_t item)
{
    const class_key *k = key;
    return k->visited->items[item] == k->sought;
}

/* A search for a member. Each superinterface is visited once, however many paths lead to it. */
typedef struct {
    cvet_declared_member sought;
    const cvet_declared_member *found;
    class_list visited;
    cvet_index_set seen;
} member_search;

static cvet_status search_in(asker *a, member_search *s, const cvet_loaded_class *loaded)
{
    const cvet_member_table *members;
    cvet_status status = cvet_members_of(a->worker, loaded->outline, &members);
    if (status == CVET_OK)
        s->found = cvet_find_member(members, &s->sought);
    a->steps += 1 + loaded->outline->interface_count;
    return a->steps > a->worker->settings->parsing.limits.work ? CVET_REFUSED : status;
}

static bool add_interfaces(cvet_arena *arena, member_search *s, const cvet_loaded_class *loaded)
{
    if (!cvet_index_set_reserve(arena, &s->seen, loaded->outline->interface_count))
        return false;
    for (size_t i = 0; i < loaded->outline->interface_count; i++) {
        class_key key = {&s->visited, loaded->interfaces[i]};
        uint32_t next = (uint32_t)s->visited.count;
        if (key.sought
            && cvet_index_set_add(&s->seen, cvet_hash_number((uintptr_t)key.sought), is_same_class,
                                  &key, next)
                   == next
            && !CVET_APPEND(arena, &s->visited, key.sought))
            return false;
    }
    return true;
}

static cvet_status search_interfaces(asker *a, member_search *s, const cvet_loaded_class *loaded)
{
    cvet_arena *arena = a->worker->defining;
    size_t next = s->visited.count;
    cvet_status status = CVET_OK;
    while (status == CVET_OK && !s->found) {
        if (!add_interfaces(arena, s, loaded))
            return CVET_NO_MEMORY;
        if (next == s->visited.count)
            break;
        loaded = s->visited.items[next++];
        status = search_in(a, s, loaded);
    }
    return status;
}

static cvet_status is_protected(void *context, const cvet_class_info *start, cvet_member_kind kind,
                                cvet_bytes name, cvet_bytes descriptor, bool *answer)
{
    asker *a = context;
    const cvet_loaded_class *holder = (const cvet_loaded_class *)start;
    member_search s = {.sought = cvet_member_named(name, descriptor)};
    *answer = false;
    if (!find_protecting(a, holder, &s.sought.hash, 1))
        return a->steps > a->worker->settings->parsing.limits.work ? CVET_REFUSED : CVET_OK;
    cvet_arena_reset(a->worker->defining);
    cvet_status status = CVET_OK;
    for (; holder && status == CVET_OK && !s.found; holder = cvet_superclass_of(holder)) {
        status = search_in(a, &s, holder);
        *answer = s.found && s.found->access_flags & CVET_ACC_PROTECTED
                  && !cvet_share_package(holder, a->current);
        if (status == CVET_OK && kind == CVET_MEMBER_FIELD)
            status = search_interfaces(a, &s, holder);
    }
    return status;
}

cvet_status cvet_settle_outline(cvet_worker *worker, cvet_loaded_class *loaded,
                                cvet_missing_set *missing)
{
    const cvet_outline *outline = loaded->outline;
    asker a = {worker, loaded, missing, 0};
    if (find_protecting(&a, cvet_superclass_of(loaded), outline->hashes + outline->overriding_count,
                        outline->used_member_count))
        return CVET_INVALID;
    cvet_hierarchy hierarchy = {&a, &loaded->info, load_by_symbol_text, is_protected};
    cvet_inquiry inquiry = {.hierarchy = &hierarchy};
    for (size_t i = 0; i < outline->assumption_count; i++) {
        cvet_class_assumption kept = outline->assumptions[i];
        cvet_assumption assumption = {
            .kind = kept.from ? CVET_ASSUME_ASSIGNABLE : CVET_ASSUME_SUPERCLASS,
            .from = kept.from ? cvet_symbol_text(kept.from) : (cvet_bytes){0},
            .to = cvet_symbol_text(kept.to),
        };
        cvet_status status = cvet_inquire(&inquiry, NULL, &assumption);
        if (status > CVET_INCOMPLETE || inquiry.steps > worker->settings->parsing.limits.work)
            return status == CVET_NO_MEMORY ? status : CVET_INVALID;
    }
    return CVET_OK;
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
    asker a = {worker, loaded, missing, 0};
    options.hierarchy = &(cvet_hierarchy){&a, &loaded->info, load_by_name, is_protected};
    options.limits = worker->settings->parsing.limits;
    cvet_verify_result result;
    status = cvet_verify(arena, parsed.view, &options, &result);
    *findings = result.findings;
    /* What stopped one of the callbacks has no finding yet. */
    cvet_report report = {.arena = arena};
    if (status == CVET_UNREADABLE)
        *findings = cvet_report_message(&report, CVET_RULE_ENTRY_UNREADABLE,
                                        "a class that its verification needs could not be read");
    else if (status == CVET_REFUSED && a.steps > options.limits.work)
        *findings =
            cvet_report_limit(&report, "verification", CVET_LIMIT_work, options.limits.work);
    return arena->exhausted ? CVET_NO_MEMORY : status;
}
