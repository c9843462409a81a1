#include "loader/capacity.h"

#include "loader/error_methods.h"
#include "loader/public_private.h"
#include "loader/resolve_lookup.h"

enum {
    /* Each takes up to two words of HotSpot's dispatch tables, in one block of at most 16 MiB. */
    MOST_INHERITED = 1000000,
    WORK_PER_SUPERTYPE = 4,
};

static void add_interface_size(cvet_loaded_class *derived, uint32_t more)
{
    uint32_t sum = derived->interface_size + more;
    derived->interface_size = sum <= MOST_INHERITED ? sum : MOST_INHERITED + 1;
}

static uint32_t size_of(const cvet_loaded_class *loaded)
{
    return loaded->outline->overriding_count + 1U;
}

static void inherit(cvet_loaded_class *derived, const cvet_loaded_class *supertype)
{
    derived->has_defaults |= supertype->has_defaults;
    derived->has_public_private |= supertype->has_public_private;
    add_interface_size(derived, supertype->interface_size);
    if (cvet_is_interface(supertype))
        add_interface_size(derived, size_of(supertype));
    else
        derived->class_size += supertype->class_size;
}

/* Inheriting counts an interface once for each path to it. */
static cvet_status recount(cvet_loaded_class *derived, uint64_t most_work, cvet_report *report)
{
    cvet_arena_mark mark = cvet_mark(report->arena);
    cvet_supertype_walk walk = cvet_walk_supertypes_in(report->arena, derived);
    uint64_t most_steps = most_work / WORK_PER_SUPERTYPE;
    derived->interface_size = 0;
    for (const cvet_loaded_class *each;
         walk.steps <= most_steps && (each = cvet_next_supertype(&walk));)
        if (each != derived && cvet_is_interface(each))
            add_interface_size(derived, size_of(each));
    cvet_rewind(report->arena, mark);
    if (walk.steps <= most_steps)
        return report->arena->exhausted ? CVET_NO_MEMORY : CVET_OK;
    cvet_report_limit(report, "the class", CVET_LIMIT_work, most_work);
    return CVET_REFUSED;
}

static bool inherits_too_much(const cvet_loaded_class *derived)
{
    return derived->class_size + derived->interface_size > MOST_INHERITED;
}

static cvet_status check_size(const cvet_settings *settings, cvet_loaded_class *derived,
                              cvet_report *report)
{
    if (!inherits_too_much(derived) && !cvet_may_lack_room_for_error_methods(derived))
        return CVET_OK;
    cvet_status status = recount(derived, settings->parsing.limits.work, report);
    if (status != CVET_OK)
        return status;
    if (inherits_too_much(derived)) {
        cvet_report_capacity(report, MOST_INHERITED, "supertypes and inherited methods");
        return CVET_REFUSED;
    }
    return cvet_may_lack_room_for_error_methods(derived)
               ? cvet_check_error_methods(settings, derived, report)
               : CVET_OK;
}

cvet_status cvet_check_inheritance(const cvet_settings *settings, cvet_loaded_class *derived,
                                   cvet_report *report)
{
    const cvet_loaded_class *superclass = cvet_superclass_of(derived);
    derived->class_size = size_of(derived);
    derived->has_defaults = derived->outline->has_instance_code;
    derived->has_public_private = derived->outline->has_public_private;
    if (superclass)
        inherit(derived, superclass);
    for (size_t i = 0; i < derived->outline->interface_count; i++)
        inherit(derived, derived->interfaces[i]);
    cvet_status status = check_size(settings, derived, report);
    return status == CVET_OK && superclass && superclass->has_public_private
               ? cvet_check_public_private(settings, derived, report)
               : status;
}
