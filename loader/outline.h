/* The little that is kept of a class once it has been read: enough to define it, and to settle its
 * code's assumptions, without its bytes. An outline belongs to no loader and never changes. */
#ifndef CVET_LOADER_OUTLINE_H
#define CVET_LOADER_OUTLINE_H

#include "loader/heap.h"
#include "loader/member_filter.h"
#include "loader/worker.h"
#include "parser/bytes.h"
#include "parser/hash.h"

typedef struct {
    cvet_symbol *from, *to; /* `from` is NULL for CVET_ASSUME_SUPERCLASS */
} cvet_class_assumption;

/* A member that code uses on another class's object, and that must not turn out to be protected. */
typedef struct {
    uint32_t hash;
    uint32_t owner_fingerprint; /* of the class that the reference names */
} cvet_member_use;

/* Cheaper than a hash, and seldom equal for two real methods; but any number can be made to have
 * the same. The eight bytes before the end of each text can be read, as in a pool. */
CVET_INLINE uint32_t cvet_sample_method(cvet_bytes name, cvet_bytes descriptor)
{
    cvet_bytes head = {name.data, 8 - cvet_short_of_eight(name.size)};
    uint64_t mixed = cvet_ending_of(head) * 0xc2b2ae3d27d4eb4fU
                     + cvet_ending_of(name) * 0x165667b19e3779f9U + cvet_ending_of(descriptor);
    return cvet_hash_number(mixed + (name.size << 24) + (descriptor.size << 16));
}

/* Equal for equal names, and for few others. */
static inline uint32_t cvet_fingerprint_of(cvet_bytes name)
{
    return name.size < 4 ? 0
                         : cvet_u4(name.data + name.size - 4) + (uint32_t)name.size * 0x01010101;
}

typedef struct cvet_outline {
    cvet_origin origin;
    cvet_heap *heap;
    const cvet_finding *findings; /* from reading and parsing it */
    cvet_symbol *name;            /* NULL, like the supertypes, unless the header is sound */
    cvet_symbol *superclass;
    /* The superinterfaces that a JVM loads, even in a malformed class; then the permitted
     * subclasses, by rising hash. */
    cvet_symbol **related;
    _Atomic(const struct cvet_member_table *) members;
    struct cvet_summary *summary; /* what the settings' `summarise` kept, or NULL */

    const uint32_t *samples; /* of the methods that can override */
    const cvet_member_use *uses;
    const cvet_class_assumption *assumptions;
    cvet_member_filter final_methods;     /* by sample */
    cvet_member_filter protected_members; /* by hash */
    uint32_t member_count, use_count, assumption_count;
    uint16_t overriding_count, interface_count, permitted_count;
    uint16_t access_flags, major_version, pool_count;
    uint8_t status; /* cvet_status, from reading and parsing it */
    bool is_sealed;
    bool is_trusted;
    bool has_few_spare_call_entries;
    bool has_instance_code, has_public_private; /* set only for an interface */
    bool holds_if_assumed; /* its code has been verified, but for the assumptions */
} cvet_outline;

typedef enum {
    CVET_OUTLINE_TRUSTED,
    CVET_OUTLINE_FORMAT, /* for a class whose code may never matter */
    CVET_OUTLINE_CODE,
    CVET_OUTLINE_MODULE,
} cvet_outline_depth;

/* Uses the worker's `loading` arena. A class that is broken or unreadable has an outline too, and
 * one that the platform lacks has the status CVET_INCOMPLETE. NULL when memory runs out. */
cvet_outline *cvet_read_outline(cvet_worker *worker, cvet_heap *heap, cvet_origin origin,
                                cvet_bytes name, cvet_outline_depth depth);

/* Reads the class of a sound outline once more. CVET_OK, CVET_NO_MEMORY, or CVET_UNREADABLE with a
 * finding. */
CVET_MUST_USE cvet_status cvet_read_again(cvet_worker *worker, cvet_arena *arena,
                                          const cvet_outline *outline, cvet_parse_result *result);

enum {
    CVET_NEVER_OVERRIDES = CVET_ACC_PRIVATE | CVET_ACC_STATIC
};

/* Neither private nor static, nor a constructor. */
static inline bool cvet_takes_part_in_overriding(cvet_bytes name, unsigned access_flags)
{
    return name.size > 0 && !(access_flags & CVET_NEVER_OVERRIDES) & (name.data[0] != '<');
}

/* Only an old interface's method can be. */
static inline bool cvet_is_public_and_private(cvet_bytes name, unsigned access_flags)
{
    return access_flags & CVET_ACC_PUBLIC && access_flags & CVET_ACC_PRIVATE
           && !cvet_starts_with(name, CVET_LITERAL("<"));
}

#endif
