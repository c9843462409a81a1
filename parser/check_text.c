/* Judging a Utf8 in a role, once. */
#include "parser/checker.h"

/* In a larger pool, the verifier takes apart just the descriptors that code uses, so that a class
 * is not refused for the names in the others. Sanitizer builds do so for many, to test both ways.
 */
enum {
#ifdef CVET_IS_INSTRUMENTED
    LARGEST_POOL_WITH_PARTS = 700
#else
    LARGEST_POOL_WITH_PARTS = 1 << 20
#endif
};

static cvet_bytes text_of(const cvet_checker *c, const cvet_pool_entry *entry)
{
    return (cvet_bytes){c->file + entry->offset, entry->first};
}

static bool note_role(cvet_pool_entry *entry, unsigned roles, bool fits)
{
    entry->roles |= (uint8_t)(fits ? roles : 0);
    return fits;
}

bool cvet_fits_as_class_name(const cvet_checker *c, cvet_pool_entry *entry)
{
    return note_role(entry, CVET_AS_CLASS_NAME, cvet_is_class_name(text_of(c, entry), c->syntax));
}

bool cvet_fits_as_name(const cvet_checker *c, cvet_pool_entry *entry, cvet_text_role role)
{
    return note_role(entry, role,
                     role == CVET_AS_FIELD_NAME
                         ? cvet_is_field_name(text_of(c, entry), c->syntax)
                         : cvet_is_method_name(text_of(c, entry), c->syntax));
}

bool cvet_fits_as_field_descriptor(const cvet_checker *c, cvet_pool_entry *entry)
{
    return note_role(entry, CVET_AS_FIELD_DESCRIPTOR,
                     cvet_is_field_descriptor(text_of(c, entry), c->syntax));
}

bool cvet_fits_as_method_descriptor(const cvet_checker *c, cvet_pool_entry *entry)
{
    struct cvet_pool *pool = c->view->pool;
    cvet_parameters parameters;
    if (!cvet_is_method_descriptor(text_of(c, entry), c->syntax, c->arena, &pool->parts,
                                   &parameters))
        return false;
    entry->second = parameters.slots < UINT16_MAX ? (uint16_t)parameters.slots : UINT16_MAX;
    if (CVET_UNLIKELY(parameters.slots > CVET_MOST_ARGUMENT_SLOTS)) {
        pool->overlong_descriptor = (uint16_t)(entry - c->entries);
    } else if (CVET_LIKELY(pool->header <= LARGEST_POOL_WITH_PARTS)) {
        pool->descriptors[pool->descriptor_count++] = (uint16_t)(entry - c->entries);
        pool->parts.count += parameters.slots + 1;
    }
    unsigned width = parameters.slots > parameters.count ? CVET_WITH_WIDE_PARAMETER : 0;
    return note_role(entry, CVET_AS_METHOD_DESCRIPTOR | width, true);
}
