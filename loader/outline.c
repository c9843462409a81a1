#include "loader/outline.h"

#include "classvet/verifier.h"
#include "parser/pool.h"
#include "parser/reader.h"
#include "verifier/verify.h"

#include <stdlib.h>

typedef CVET_VECTOR(uint32_t) hash_list;

/* An outline's arrays, before their sizes are known. */
typedef struct {
    cvet_arena *arena;
    cvet_heap *heap;
    cvet_outline outline;
    CVET_VECTOR(cvet_symbol *) related;
    CVET_VECTOR(cvet_class_assumption) assumptions;
    CVET_VECTOR(cvet_member_use) uses;
    hash_list samples, final_methods, protected_members;
    CVET_VECTOR(cvet_wanted_symbol) wanted;
} draft;

/* The symbols are filled in all at once, so `symbol` must not move. */
static bool want(draft *d, cvet_bytes name, cvet_symbol **symbol)
{
    return CVET_APPEND(d->arena, &d->wanted, cvet_want_symbol(d->heap, name, symbol));
}

/* Stops at an index that names no plain class, as a JVM that is loading them does. */
static bool add_related(draft *d, const cvet_class *view, uint16_t index, uint16_t *count)
{
    cvet_bytes name = cvet_class_name_at(view, index);
    return name.size > 0 && name.data[0] != '['
           && want(d, name, &d->related.items[d->related.count++]) && ++*count;
}

static bool add_supertypes(draft *d, const cvet_class *view)
{
    cvet_outline *outline = &d->outline;
    outline->access_flags = view->access_flags;
    outline->major_version = view->major_version;
    for (size_t i = 0; i < view->interface_count; i++)
        if (!add_related(d, view, view->interfaces[i], &outline->interface_count))
            break;
    return want(d, cvet_class_name_at(view, view->this_class), &outline->name)
           && (!view->super_class
               || want(d, cvet_class_name_at(view, view->super_class), &outline->superclass));
}

static int compare_hashes(const void *a, const void *b)
{
    uint32_t first = (*(cvet_symbol *const *)a)->hash;
    uint32_t second = (*(cvet_symbol *const *)b)->hash;
    return (first > second) - (first < second);
}

/* NULL data unless the class is sealed. */
static cvet_bytes permitted_rows(const cvet_class *view)
{
    const cvet_attribute *permitted =
        cvet_find_attribute(view->attributes, CVET_ATTRIBUTE_PermittedSubclasses);
    cvet_reader reader = cvet_reader_of(permitted ? permitted->body : (cvet_bytes){0});
    cvet_bytes rows;
    return cvet_read_table(&reader, 2, &rows) ? rows : (cvet_bytes){0};
}

static void add_permitted(draft *d, const cvet_class *view, cvet_bytes rows)
{
    d->outline.is_sealed = rows.data;
    /* Many rows can share one long name. */
    bool *is_added =
        d->outline.is_sealed ? CVET_NEW_ZEROED(d->arena, bool, view->pool_count) : NULL;
    for (size_t at = 0; is_added && at < rows.size; at += 2) {
        uint16_t index = cvet_u2(rows.data + at);
        uint16_t name =
            cvet_tag_at(view, index) == CVET_TAG_Class ? cvet_entry(view, index)->first : 0;
        if (name < view->pool_count && !is_added[name])
            is_added[name] = add_related(d, view, index, &d->outline.permitted_count);
    }
}

static bool find_symbols(draft *d)
{
    if (!cvet_intern_all(d->heap, d->wanted.items, d->wanted.count))
        return false;
    if (d->outline.permitted_count > 1)
        qsort(d->related.items + d->outline.interface_count, d->outline.permitted_count,
              sizeof(cvet_symbol *), compare_hashes);
    return true;
}

/* A trusted class has not been checked. */
static bool has_texts(const cvet_class *view, const cvet_member *member)
{
    return cvet_tag_at(view, member->name_index) == CVET_TAG_Utf8
           && cvet_tag_at(view, member->descriptor_index) == CVET_TAG_Utf8;
}

static bool add_protected(draft *d, const cvet_class *view, cvet_members members)
{
    for (size_t i = 0; i < members.count; i++) {
        const cvet_member *member = &members.items[i];
        if (member->access_flags & CVET_ACC_PROTECTED && has_texts(view, member)
            && !CVET_APPEND(d->arena, &d->protected_members,
                            cvet_member_hash(view, member->name_index, member->descriptor_index)))
            return false;
    }
    return true;
}

/* Each method is written to both lists, which is quicker than to guess where it belongs. */
static bool add_overriding(draft *d, const cvet_class *view)
{
    if (!CVET_RESERVE(d->arena, &d->samples, view->methods.count)
        || !CVET_RESERVE(d->arena, &d->final_methods, view->methods.count))
        return false;
    uint32_t *sample = d->samples.items;
    uint32_t *final = d->final_methods.items;
    for (size_t i = 0; i < view->methods.count; i++) {
        const cvet_member *method = &view->methods.items[i];
        if (CVET_UNLIKELY(!has_texts(view, method)))
            continue;
        cvet_bytes name = cvet_text(view, method->name_index);
        bool overrides = cvet_takes_part_in_overriding(name, method->access_flags);
        *sample = *final = cvet_sample_method(name, cvet_text(view, method->descriptor_index));
        sample += overrides;
        final += overrides & ((method->access_flags & CVET_ACC_FINAL) != 0);
    }
    d->samples.count = (size_t)(sample - d->samples.items);
    d->final_methods.count = (size_t)(final - d->final_methods.items);
    d->outline.overriding_count = (uint16_t)d->samples.count;
    return true;
}

static void note_interface_methods(cvet_outline *outline, const cvet_class *view)
{
    for (size_t i = 0; i < view->methods.count; i++) {
        unsigned flags = view->methods.items[i].access_flags;
        cvet_bytes name = cvet_utf8_at(view, view->methods.items[i].name_index);
        outline->has_public_private |= cvet_is_public_and_private(name, flags);
        outline->has_instance_code |= !(flags & (CVET_ACC_ABSTRACT | CVET_ACC_STATIC))
                                      && !cvet_starts_with(name, CVET_LITERAL("<"));
    }
}

static bool add_assumption(draft *d, const cvet_class *view, const cvet_assumption *assumption)
{
    if (assumption->kind == CVET_ASSUME_PROTECTED_ACCESS) {
        cvet_typed_name member = cvet_entry(view, assumption->member)->member;
        d->uses.items[d->uses.count++] =
            (cvet_member_use){cvet_member_hash(view, member.name, member.descriptor),
                              cvet_fingerprint_of(assumption->to)};
        return true;
    }
    cvet_class_assumption *kept = &d->assumptions.items[d->assumptions.count++];
    kept->from = NULL;
    return (assumption->kind != CVET_ASSUME_ASSIGNABLE || want(d, assumption->from, &kept->from))
           && want(d, assumption->to, &kept->to);
}

/* Anything to report is left for a second look, which has the hierarchy at hand to explain it. So
 * are assumptions that would take more room than the class does. */
static bool add_code(draft *d, const cvet_class *view, const cvet_limits *limits)
{
    cvet_verify_options options = {.verdict_only = true, .limits = *limits};
    cvet_verify_result result;
    cvet_status status = cvet_verify(d->arena, view, &options, &result);
    d->outline.holds_if_assumed =
        status == CVET_OK && !result.findings && !d->outline.has_few_spare_call_entries
        && result.assumption_count <= view->bytes.size / sizeof(cvet_class_assumption);
    if (!d->outline.holds_if_assumed)
        return status != CVET_NO_MEMORY;
    cvet_prefetch_symbols(d->heap, d->wanted.items, d->wanted.count);
    if (!CVET_RESERVE(d->arena, &d->wanted, 2 * result.assumption_count)
        || !CVET_RESERVE(d->arena, &d->assumptions, result.assumption_count)
        || !CVET_RESERVE(d->arena, &d->uses, result.assumption_count))
        return false;
    for (size_t i = 0; i < result.assumption_count; i++)
        if (!add_assumption(d, view, &result.assumptions[i]))
            return false;
    d->outline.use_count = (uint32_t)d->uses.count;
    d->outline.assumption_count = (uint32_t)d->assumptions.count;
    return true;
}

static cvet_member_filter place_filter(uint8_t **next, const hash_list *hashes)
{
    uint32_t size = cvet_filter_size_for(hashes->count);
    cvet_member_filter filter = {memset(*next, 0, size * sizeof(uint32_t)), size, 0};
    *next += size * sizeof(uint32_t);
    for (size_t i = 0; i < hashes->count; i++)
        cvet_filter_add(&filter, hashes->items[i]);
    return filter;
}

static void *place(uint8_t **next, const void *items, size_t size)
{
    void *start = size ? memcpy(*next, items, size) : *next;
    *next += size;
    return start;
}

/* One block for it all, since each allocation takes a lock. */
static cvet_outline *keep(draft *d)
{
    size_t related = d->related.count * sizeof(cvet_symbol *);
    size_t assumptions = d->assumptions.count * sizeof *d->assumptions.items;
    size_t samples = d->samples.count * sizeof(uint32_t);
    size_t uses = d->uses.count * sizeof *d->uses.items;
    size_t filters = sizeof(uint32_t)
                     * (cvet_filter_size_for(d->final_methods.count)
                        + cvet_filter_size_for(d->protected_members.count));
    uint8_t *next = cvet_heap_allocate(d->heap, sizeof d->outline + related + assumptions + samples
                                                    + uses + filters);
    if (!next)
        return NULL;
    cvet_outline *outline = place(&next, &d->outline, sizeof *outline);
    outline->related = place(&next, d->related.items, related);
    outline->assumptions = place(&next, d->assumptions.items, assumptions);
    outline->samples = place(&next, d->samples.items, samples);
    outline->uses = place(&next, d->uses.items, uses);
    outline->final_methods = place_filter(&next, &d->final_methods);
    outline->protected_members = place_filter(&next, &d->protected_members);
    return outline;
}

static bool fill(draft *d, const cvet_class *view, cvet_outline_depth depth,
                 const cvet_limits *limits)
{
    bool is_sound = d->outline.status == CVET_OK;
    if (!view || depth == CVET_OUTLINE_MODULE || (!is_sound && view->checked < CVET_PART_HEADER))
        return true;
    cvet_bytes permitted = is_sound ? permitted_rows(view) : (cvet_bytes){0};
    if (!CVET_RESERVE(d->arena, &d->related, view->interface_count + permitted.size / 2)
        || !add_supertypes(d, view))
        return false;
    if (!is_sound)
        return true;
    add_permitted(d, view, permitted);
    d->outline.member_count = (uint32_t)(view->fields.count + view->methods.count);
    d->outline.pool_count = view->pool_count;
    d->outline.has_few_spare_call_entries =
        !d->outline.is_trusted && cvet_has_few_spare_call_entries(view);
    if (view->access_flags & CVET_ACC_INTERFACE)
        note_interface_methods(&d->outline, view);
    return (depth != CVET_OUTLINE_CODE || add_code(d, view, limits)) && add_overriding(d, view)
           && add_protected(d, view, view->fields) && add_protected(d, view, view->methods);
}

cvet_outline *cvet_read_outline(cvet_worker *worker, cvet_heap *heap, cvet_origin origin,
                                cvet_bytes name, cvet_outline_depth depth)
{
    cvet_read_mode mode = depth == CVET_OUTLINE_TRUSTED  ? CVET_READ_TRUSTED
                          : depth == CVET_OUTLINE_MODULE ? CVET_READ_MODULE
                                                         : CVET_READ_CLASS;
    cvet_arena_reset(worker->loading);
    cvet_parse_result parsed;
    cvet_status status = cvet_read_class(worker, worker->loading, &origin, name, mode, &parsed);
    if (status == CVET_NO_MEMORY)
        return NULL;
    draft d = {
        .arena = worker->loading,
        .heap = heap,
        .outline = {origin, heap, .status = (uint8_t)status,
                    .is_trusted = mode == CVET_READ_TRUSTED},
    };
    if (parsed.findings && !(d.outline.findings = cvet_heap_copy_findings(heap, parsed.findings)))
        return NULL;
    const cvet_settings *settings = worker->settings;
    bool is_filled = fill(&d, parsed.view, depth, &settings->parsing.limits);
    cvet_outline *outline = is_filled && !d.arena->exhausted && find_symbols(&d) ? keep(&d) : NULL;
    if (!outline || !settings->summarise)
        return outline;
    const cvet_class *view = status == CVET_OK && outline->name ? parsed.view : NULL;
    return settings->summarise(d.arena, outline, view, &settings->parsing.limits) ? outline : NULL;
}

cvet_status cvet_read_again(cvet_worker *worker, cvet_arena *arena, const cvet_outline *outline,
                            cvet_parse_result *result)
{
    cvet_bytes name = cvet_symbol_text(outline->name);
    cvet_status status =
        cvet_read_class(worker, arena, &outline->origin, name,
                        outline->is_trusted ? CVET_READ_TRUSTED : CVET_READ_CLASS, result);
    if (status == CVET_UNREADABLE || status == CVET_NO_MEMORY
        || (status == CVET_OK
            && cvet_equal(cvet_class_name_at(result->view, result->view->this_class), name)))
        return status;
    cvet_report report = {.arena = arena};
    result->findings = cvet_report_message(&report, CVET_RULE_ENTRY_UNREADABLE,
                                           "it changed while it was being read");
    return arena->exhausted ? CVET_NO_MEMORY : CVET_UNREADABLE;
}
