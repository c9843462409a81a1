/* Which method a call runs (JVMS 5.4.5 and 5.4.6). */
#include "loader/resolve_lookup.h"
#include "parser/names.h"

enum {
    OPEN_TO_SUBCLASSES = CVET_ACC_PUBLIC | CVET_ACC_PROTECTED,
};

/* Another package can override a package-private method only below a class of that package which
 * has made it public or protected. */
static cvet_status look_up_package_override(cvet_worker *worker, cvet_loaded_class *receiver,
                                            const cvet_resolution *resolved, cvet_resolution *found)
{
    cvet_resolution lowest = {0};
    for (; receiver; receiver = cvet_superclass_of(receiver)) {
        cvet_resolution here = {0};
        cvet_status status =
            cvet_look_up_declared(worker, receiver, resolved->member, CVET_NEVER_OVERRIDES, &here);
        if (status != CVET_OK)
            return status;
        if (!lowest.member)
            lowest = here;
        if (here.member && cvet_share_package(receiver, resolved->holder)) {
            if (here.member->access_flags & OPEN_TO_SUBCLASSES)
                *found = lowest;
            else if (!found->member)
                *found = here;
        }
        if (receiver == resolved->holder)
            break;
    }
    return CVET_OK;
}

/* Falls back on the superinterfaces of `start` if no class had the method. */
static cvet_status conclude(cvet_worker *worker, cvet_loaded_class *start, cvet_opcode opcode,
                            cvet_resolution found, cvet_resolution *r)
{
    size_t default_count = 0;
    cvet_status status =
        found.member ? CVET_OK
                     : cvet_look_up_default(worker, start, r->member, &found, &default_count);
    if (status != CVET_OK)
        return status;
    if (!found.member)
        return cvet_fail_resolution(r, CVET_RULE_ABSTRACT_METHOD);
    r->holder = found.holder;
    r->member = found.member;
    if (default_count > 1) {
        cvet_fail_resolution(r, CVET_RULE_CONFLICTING_DEFAULTS);
    } else if (opcode == CVET_OP_invokeinterface && !(r->member->access_flags & CVET_ACC_PUBLIC)) {
        cvet_fail_resolution(r, CVET_RULE_INACCESSIBLE_MEMBER);
    } else if (r->member->access_flags & CVET_ACC_ABSTRACT) {
        cvet_fail_resolution(r, CVET_RULE_ABSTRACT_METHOD);
    }
    return CVET_OK;
}

cvet_status cvet_select_method(cvet_worker *worker, cvet_loaded_class *receiver, cvet_opcode opcode,
                               cvet_resolution *resolution)
{
    if (resolution->error)
        return CVET_OK;
    bool fits = true;
    cvet_status status = opcode == CVET_OP_invokeinterface
                             ? cvet_is_subtype(worker, receiver, resolution->named, &fits)
                             : CVET_OK;
    if (status != CVET_OK)
        return status;
    if (!fits)
        return cvet_fail_resolution(resolution, CVET_RULE_INTERFACE_NOT_IMPLEMENTED);
    unsigned flags = resolution->member->access_flags;
    if (flags & (CVET_ACC_PRIVATE | CVET_ACC_FINAL))
        return CVET_OK;
    cvet_resolution found = {0};
    status = flags & OPEN_TO_SUBCLASSES
                 ? cvet_look_up_inherited(worker, receiver, resolution->member,
                                          CVET_NEVER_OVERRIDES, &found)
                 : look_up_package_override(worker, receiver, resolution, &found);
    return status == CVET_OK ? conclude(worker, receiver, opcode, found, resolution) : status;
}

cvet_status cvet_select_special(cvet_worker *worker, const cvet_loaded_class *from,
                                cvet_resolution *resolution)
{
    cvet_resolution *r = resolution;
    if (r->dimensions)
        return CVET_OK;
    if (cvet_is_constructor_name(r->member->name))
        return r->holder == r->named ? CVET_OK : cvet_fail_resolution(r, CVET_RULE_NO_SUCH_METHOD);
    cvet_loaded_class *start = r->named;
    cvet_resolution found = {0};
    cvet_status status = CVET_OK;
    if (from != start && !cvet_is_interface(start)) {
        start = cvet_superclass_of(from);
        status = cvet_look_up_inherited(worker, start, r->member, CVET_ACC_STATIC, &found);
    } else if (r->holder == start || !cvet_is_interface(r->holder)) {
        found = *r;
    }
    return status == CVET_OK ? conclude(worker, start, CVET_OP_invokespecial, found, r) : status;
}
