#include "verifier/settle.h"

#include "verifier/context.h"

#define OBJECT_NAME CVET_LITERAL("java/lang/Object")

enum {
    WORK_PER_LEVEL = 4
};

/* Sets `*info` to NULL for a missing class. */
static cvet_status load(cvet_inquiry *inquiry, cvet_bytes name, const cvet_class_info **info)
{
    const cvet_hierarchy *hierarchy = inquiry->hierarchy;
    const cvet_finding *fault = NULL;
    cvet_status status = hierarchy->load(hierarchy->context, name, info, &fault);
    if (status != CVET_OK)
        *info = NULL;
    if (status == CVET_INVALID || status == CVET_REFUSED) {
        inquiry->unloadable = name;
        inquiry->fault = fault;
    }
    return status;
}

static bool is_interface(const cvet_class_info *info)
{
    return info->access_flags & CVET_ACC_INTERFACE;
}

static bool is_named(cvet_inquiry *inquiry, const cvet_class_info *info, cvet_bytes name)
{
    inquiry->steps += WORK_PER_LEVEL;
    if (info->name.size != name.size)
        return false;
    inquiry->steps += name.size / CVET_BYTES_PER_WORK;
    return info->name.data == name.data || cvet_equal(info->name, name);
}

/* Goes by name, so that one copy of a class can stand in for another. */
static const cvet_class_info *find_in_chain(cvet_inquiry *inquiry, const cvet_class_info *start,
                                            cvet_bytes name)
{
    for (; start; start = start->superclass) {
        if (inquiry->short_cuts)
            start = inquiry->short_cuts->skip_to(inquiry->hierarchy->context, start, name);
        if (is_named(inquiry, start, name))
            break;
    }
    return start;
}

static cvet_status is_subclass(cvet_inquiry *inquiry, cvet_bytes from, const cvet_class_info *to)
{
    const cvet_class_info *source;
    cvet_status status = load(inquiry, from, &source);
    if (status > CVET_INCOMPLETE
        || (inquiry->short_cuts && inquiry->short_cuts->is_known_subclass(source, to))
        || find_in_chain(inquiry, source, to->name))
        return status;
    bool may_extend = (!source || source->lacks_ancestor) && !(to->access_flags & CVET_ACC_FINAL);
    return may_extend ? CVET_INCOMPLETE : CVET_INVALID;
}

/* An interface is taken on trust: the JVM checks it at run time, and does not load the source. */
static cvet_status is_assignable(cvet_inquiry *inquiry, cvet_bytes from, cvet_bytes to)
{
    const cvet_class_info *target;
    cvet_status status = load(inquiry, to, &target);
    return !target || is_interface(target) ? status : is_subclass(inquiry, from, target);
}

static cvet_status allows_access(cvet_inquiry *inquiry, const cvet_class *view,
                                 const cvet_assumption *access, const cvet_class_info *superclass)
{
    const cvet_hierarchy *hierarchy = inquiry->hierarchy;
    cvet_reference member = cvet_reference_at(view, access->member);
    bool is_protected = false;
    cvet_status status =
        hierarchy->is_protected(hierarchy->context, superclass, access->member_kind, member.name,
                                member.descriptor, &is_protected);
    if (status != CVET_OK || !is_protected)
        return status;
    return access->from.size ? is_subclass(inquiry, access->from, hierarchy->current)
                             : CVET_INVALID;
}

cvet_status cvet_inquire(cvet_inquiry *inquiry, const cvet_class *view,
                         const cvet_assumption *assumption)
{
    if (assumption->kind == CVET_ASSUME_ASSIGNABLE)
        return is_assignable(inquiry, assumption->from, assumption->to);
    const cvet_class_info *current = inquiry->hierarchy->current;
    const cvet_class_info *superclass = find_in_chain(inquiry, current->superclass, assumption->to);
    if (!superclass && current->lacks_ancestor) {
        /* Whatever is missing, Object is above it. */
        cvet_status status = cvet_equal(assumption->to, OBJECT_NAME)
                                 ? load(inquiry, OBJECT_NAME, &superclass)
                                 : CVET_INCOMPLETE;
        if (!superclass)
            return status;
    }
    if (assumption->kind == CVET_ASSUME_SUPERCLASS)
        return superclass ? CVET_OK : CVET_INVALID;
    return superclass ? allows_access(inquiry, view, assumption, superclass) : CVET_OK;
}

cvet_status cvet_settle(const cvet_hierarchy *hierarchy, const cvet_class *view,
                        const cvet_assumption *assumption)
{
    return cvet_inquire(&(cvet_inquiry){.hierarchy = hierarchy}, view, assumption);
}

static size_t chain_length(cvet_inquiry *inquiry, const cvet_class_info *info)
{
    size_t length = 0;
    for (; info; info = info->superclass)
        length++;
    inquiry->steps += WORK_PER_LEVEL * length;
    return length;
}

/* Two chains that meet are the same from there on, so they meet equally far from their ends. */
static const cvet_class_info *meeting_point(cvet_inquiry *inquiry, const cvet_class_info *a,
                                            const cvet_class_info *b)
{
    size_t a_length = chain_length(inquiry, a);
    size_t b_length = chain_length(inquiry, b);
    for (; a && a_length > b_length; a_length--)
        a = a->superclass;
    for (; b && b_length > a_length; b_length--)
        b = b->superclass;
    for (; a && b; a = a->superclass, b = b->superclass)
        if (is_named(inquiry, a, b->name))
            return a;
    return NULL;
}

/* A class of which less is known might extend one of which more is. */
static int knowledge_of(const cvet_class_info *info)
{
    return !info ? 0 : info->lacks_ancestor ? 1 : 2;
}

cvet_status cvet_find_common_superclass(cvet_inquiry *inquiry, cvet_bytes first, cvet_bytes second,
                                        cvet_bytes *common)
{
    const cvet_class_info *a;
    const cvet_class_info *b;
    *common = OBJECT_NAME;
    cvet_status status = load(inquiry, first, &a);
    if (status > CVET_INCOMPLETE || (a && is_interface(a)))
        return status;
    status = load(inquiry, second, &b);
    /* Had the missing class been an interface, the other would not have been loaded. */
    if (!a && inquiry->fault) {
        inquiry->fault = NULL;
        *common = first;
        return CVET_INCOMPLETE;
    }
    if (status > CVET_INCOMPLETE)
        return status;
    if (b && is_interface(b))
        return a ? CVET_OK : CVET_INCOMPLETE;
    const cvet_class_info *meeting = meeting_point(inquiry, a, b);
    if (meeting) {
        *common = meeting->name;
        return CVET_OK;
    }
    /* The choice must not depend on the order, or merging would never come to rest. */
    int lead = knowledge_of(a) - knowledge_of(b);
    if (lead == 0)
        lead = first.size != second.size ? (first.size < second.size ? 1 : -1)
                                         : memcmp(second.data, first.data, first.size);
    *common = lead > 0 ? first : second;
    return CVET_INCOMPLETE;
}
