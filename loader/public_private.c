#include "loader/public_private.h"

#include "loader/resolve.h"
#include "loader/signatures.h"

static bool is_public_private(const cvet_declared_member *method)
{
    return cvet_is_public_and_private(method->name, method->access_flags);
}

/* Only then does HotSpot look among interfaces for the slot of a class's own method. */
static bool leaves_a_method_to_interfaces(cvet_method_search *s, cvet_loaded_class *superclass)
{
    bool leaves = false;
    for (; !leaves && superclass && s->status == CVET_OK;
         superclass = cvet_superclass_of(superclass)) {
        cvet_arena_mark mark = cvet_mark(s->arena);
        cvet_signatures all = cvet_list_signatures(s, superclass, cvet_can_override);
        for (size_t i = 0; !leaves && i < all.count; i++) {
            s->method = all.items[i].method;
            leaves = !cvet_find_in_classes(s, superclass, CVET_NEVER_OVERRIDES);
        }
        cvet_rewind(s->arena, mark);
    }
    return leaves;
}

/* From a superclass's own method, or from another interface that came no later. */
static bool has_slot(cvet_method_search *s, cvet_loaded_class *superclass)
{
    cvet_loaded_class *first = superclass;
    while (first->info.superclass && cvet_superclass_of(first)->has_public_private)
        first = cvet_superclass_of(first);
    return cvet_count_defaults(s, first) >= 0
           || cvet_find_in_classes(s, superclass, CVET_NEVER_OVERRIDES);
}

static bool needs_missing_slot(cvet_method_search *s, cvet_loaded_class *derived)
{
    if (has_slot(s, cvet_superclass_of(derived)))
        return false;
    const cvet_declared_member *own = cvet_find_in_classes(s, derived, CVET_NEVER_OVERRIDES);
    if (!own)
        return derived->has_defaults && cvet_count_defaults(s, derived) >= 0;
    return own->access_flags & (CVET_ACC_PUBLIC | CVET_ACC_PROTECTED)
           && !((own->access_flags | derived->info.access_flags) & CVET_ACC_FINAL)
           && leaves_a_method_to_interfaces(s, cvet_superclass_of(derived));
}

static void check(cvet_method_search *s, cvet_loaded_class *derived, cvet_report *report)
{
    cvet_signatures odd = cvet_list_signatures(s, cvet_superclass_of(derived), is_public_private);
    s->steps += derived->interface_size;
    for (size_t i = 0; s->status == CVET_OK && i < odd.count; i++) {
        const cvet_declared_member *method = s->method = odd.items[i].method;
        if (needs_missing_slot(s, derived) && s->status == CVET_OK) {
            s->status = CVET_INVALID;
            cvet_report_add(
                report, CVET_RULE_PUBLIC_PRIVATE_METHOD,
                "an interface of the superclass marks %s both public and private, so HotSpot "
                "would make no room for this class's",
                cvet_spell_method(report->arena, method->name, method->descriptor, CVET_SIMPLE));
        }
    }
}

cvet_status cvet_check_public_private(const cvet_settings *settings, cvet_loaded_class *derived,
                                      cvet_report *report)
{
    cvet_method_search search;
    cvet_begin_method_search(&search, settings);
    check(&search, derived, report);
    return cvet_end_method_search(&search, report);
}
