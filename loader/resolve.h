/* Resolving references and selecting methods, as HotSpot does (JVMS 5.4.3 to 5.4.6).
 *
 * Nothing is remembered, linked or initialised, and no loader constraint is imposed: that is the
 * caller's part. The same question always has the same answer, from any thread. A status is CVET_OK
 * whether or not the reference resolves; else CVET_NO_MEMORY, or CVET_UNREADABLE if a class has
 * changed since it was first read. All may use the worker's `defining` and `loading` arenas. */
#ifndef CVET_LOADER_RESOLVE_H
#define CVET_LOADER_RESOLVE_H

#include "classvet/bytecode.h"
#include "loader/ancestry.h"
#include "loader/loader.h"
#include "loader/members.h"

/* Each step adds to this, and does nothing once `error` is set. */
typedef struct {
    cvet_jvm_error error; /* CVET_JVM_Nothing while all is well */
    cvet_rule rule;       /* why, after an error */
    uint8_t dimensions;   /* of the class that the reference names */
    /* That class, or its element class. NULL if it is missing or primitive. */
    cvet_loaded_class *named;
    cvet_symbol *missing; /* for CVET_RULE_MISSING_CLASS: the class, or a supertype of it */
    /* The member that was found or selected, even if it cannot be used; else NULL. */
    cvet_loaded_class *holder;
    const cvet_declared_member *member;
} cvet_resolution;

static inline bool cvet_is_interface(const cvet_loaded_class *loaded)
{
    return loaded->info.access_flags & CVET_ACC_INTERFACE;
}

/* Starts a resolution: loads the class that `from` means by the name in a Class constant, which may
 * be an array's, and checks that `from` may use it. */
CVET_MUST_USE cvet_status cvet_resolve_class(cvet_worker *worker, const cvet_loaded_class *from,
                                             cvet_bytes name, cvet_resolution *resolution);

/* The same for a name that is interned, and no array's. */
CVET_MUST_USE cvet_status cvet_resolve_symbol(cvet_worker *worker, const cvet_loaded_class *from,
                                              cvet_symbol *name, cvet_resolution *resolution);

/* Finds the member of a Fieldref, Methodref or InterfaceMethodref in the resolved class, and checks
 * that `from` may use it. Make `sought` with cvet_member_named. A signature-polymorphic method is
 * found whatever the descriptor. */
CVET_MUST_USE cvet_status cvet_resolve_member(cvet_worker *worker, cvet_loaded_class *from,
                                              cvet_tag tag, const cvet_declared_member *sought,
                                              cvet_resolution *resolution);

/* The same for the member that a sound reference to `owner` would mean. Starts a resolution. No
 * constructor is inherited. */
CVET_MUST_USE cvet_status cvet_resolve_in(cvet_worker *worker, cvet_loaded_class *from,
                                          cvet_loaded_class *owner, cvet_bytes name,
                                          cvet_bytes descriptor, cvet_resolution *resolution);

/* What the instruction itself demands when it is linked: a class that `new` can instantiate, a
 * member that is static or not, a field that `from`'s method `method_name` may set. For
 * invokespecial this also selects the method. */
CVET_MUST_USE cvet_status cvet_resolve_use(cvet_worker *worker, cvet_loaded_class *from,
                                           cvet_bytes method_name, cvet_opcode opcode,
                                           cvet_resolution *resolution);

/* Replaces the resolved method by the one that invokevirtual or invokeinterface runs on an instance
 * of `receiver`, which for an array is Object. */
CVET_MUST_USE cvet_status cvet_select_method(cvet_worker *worker, cvet_loaded_class *receiver,
                                             cvet_opcode opcode, cvet_resolution *resolution);

/* Whether `ancestor` is the class itself or a superclass. */
/* Whether `supertype` is the class itself, a superclass or a superinterface. */
CVET_MUST_USE cvet_status cvet_is_subtype(cvet_worker *worker, cvet_loaded_class *loaded,
                                          const cvet_loaded_class *supertype, bool *answer);

/* "int size" or "int size(int)". */
const char *cvet_spell_member(cvet_arena *arena, cvet_bytes name, cvet_bytes descriptor,
                              cvet_name_style style);

/* Says why a resolution failed. `actor` is the class that made the reference, or the receiver if
 * selection failed. `reference` is as in the constant pool, with no name for a class alone. */
const char *cvet_explain_resolution(cvet_arena *arena, const cvet_loaded_class *actor,
                                    cvet_reference reference, const cvet_resolution *resolution);

#endif
