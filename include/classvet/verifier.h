/* The verifier: a parsed class to findings and assumptions (JVMS 4.9 and 4.10).
 *
 * The verifier never loads a class. It asks a hierarchy that the caller supplies or, without one,
 * records each question as an assumption for cvet_settle. */
#ifndef CLASSVET_VERIFIER_H
#define CLASSVET_VERIFIER_H

#include "classvet/classfile.h"

CVET_BEGIN_DECLARATIONS

/* What the verifier needs to know of a loaded class. Embed it in your own class structure. */
typedef struct cvet_class_info {
    cvet_bytes name;
    const struct cvet_class_info *superclass; /* NULL for Object, or where it is missing */
    uint16_t access_flags;
    bool lacks_ancestor; /* the chain of superclasses ends in a missing class, not in Object */
} cvet_class_info;

typedef enum {
    CVET_MEMBER_METHOD,
    CVET_MEMBER_FIELD,              /* looked up as in JVMS 5.4.3.2 */
    CVET_MEMBER_FIELD_OF_SUPERCLASS /* looked up without superinterfaces */
} cvet_member_kind;

/* The classes that the loader of the class being verified can see. Answers must stay the same,
 * and valid, until the call that asked for them returns. */
typedef struct {
    void *context;
    const cvet_class_info *current; /* the class being verified */

    /* Loads a class, never an array, without linking it. CVET_OK sets `*info`. CVET_INCOMPLETE
     * means that it is missing, and the question is answered favourably. CVET_INVALID and
     * CVET_REFUSED set `*fault` to why it cannot be loaded. Any other status ends verification. */
    cvet_status (*load)(void *context, cvet_bytes name, const cvet_class_info **info,
                        const cvet_finding **fault);

    /* Whether lookup from `start`, a superclass, finds a protected member whose class is in
     * another run-time package than `current`. Any status but CVET_OK ends verification. */
    cvet_status (*is_protected)(void *context, const cvet_class_info *start, cvet_member_kind kind,
                                cvet_bytes name, cvet_bytes descriptor, bool *answer);
} cvet_hierarchy;

typedef enum {
    CVET_ASSUME_ASSIGNABLE,       /* `to` is an interface, or `from` is a subclass of it */
    CVET_ASSUME_SUPERCLASS,       /* `to` is a superclass of the current class */
    CVET_ASSUME_PROTECTED_ACCESS, /* the member of class `to` may be used on a `from` */
} cvet_assumption_kind;

typedef struct {
    cvet_assumption_kind kind;
    cvet_bytes from, to; /* class names; `from` is empty for an array, or where it is not used */
    cvet_member_kind member_kind;
    uint16_t member; /* the pool index of the reference, for a protected access */
    uint16_t method; /* where it was first made: an index into the view's methods, and a pc */
    uint16_t pc;
} cvet_assumption;

typedef enum {
    CVET_STAGE_AS_JVM,         /* by version, with the fall-back to inference at version 50 */
    CVET_STAGE_CODE_STRUCTURE, /* JVMS 4.9.1 alone */
    CVET_STAGE_TYPE_CHECKING,  /* JVMS 4.10.1, whatever the version */
    CVET_STAGE_TYPE_INFERENCE, /* JVMS 4.10.2, whatever the version */
} cvet_stage;

/* Zero is the default for every field. */
typedef struct {
    cvet_stage stage;
    const cvet_hierarchy *hierarchy;
    bool strict;       /* as for cvet_parse */
    bool verdict_only; /* stop at the first fault, and do not explain it */
    cvet_limits limits;

    /* If set, called with the frame before each instruction that is reached, in order of method
     * and pc, as far as the method verifies. `frame` is valid during the call. */
    void (*show_frame)(void *context, size_t method, uint32_t pc, const cvet_frame_text *frame);
    void *show_frame_context;
} cvet_verify_options;

typedef struct {
    cvet_finding *findings; /* one error for each failing method, then warnings */
    const cvet_assumption *assumptions;
    size_t assumption_count;
    /* Without a hierarchy: type inference had to merge two classes, which no assumption can
     * express. The status is at best CVET_INCOMPLETE; verify again with a hierarchy. */
    bool needs_hierarchy;
} cvet_verify_result;

/* Verifies a view for which cvet_parse found no fault that a JVM would. The result lives in
 * `arena` and borrows from the view. `options` may be NULL.
 *
 * Without a hierarchy, CVET_OK means valid if every assumption holds. If one does not, verify again
 * with a hierarchy: that explains the fault, and lets a version-50 class fall back. */
CVET_API CVET_MUST_USE cvet_status cvet_verify(cvet_arena *arena, const cvet_class *view,
                                               const cvet_verify_options *options,
                                               cvet_verify_result *result);

/* CVET_OK if the assumption holds, CVET_INCOMPLETE if it may but a class is missing, CVET_INVALID
 * if it does not; or what the hierarchy returned. Only a protected access needs `view`. */
CVET_API CVET_MUST_USE cvet_status cvet_settle(const cvet_hierarchy *hierarchy,
                                               const cvet_class *view,
                                               const cvet_assumption *assumption);

CVET_END_DECLARATIONS

#endif
