/* The state of verifying one class.
 *
 * A function that returns false has either reported a fault in the current method, or set `stop`,
 * or run out of memory. Callers only pass that on. */
#ifndef CVET_VERIFIER_CONTEXT_H
#define CVET_VERIFIER_CONTEXT_H

#include "parser/index_set.h"
#include "parser/instruction.h"
#include "parser/names.h"
#include "parser/report.h"
#include "verifier/type.h"
#include "verifier/verify.h"

enum {
    CVET_FEW_SLOTS = 8 /* quicker to copy than to count */
};

/* A decoded method descriptor. */
typedef struct {
    const cvet_type *slots; /* CVET_FEW_SLOTS more can be read */
    uint32_t slot_count;
    cvet_type result;
} cvet_signature;

/* What is remembered of a pool entry, so that each is decoded once. Zero: nothing yet. */
typedef union {
    cvet_type type;           /* of a Class, or of a Utf8 that is a field descriptor */
    cvet_signature signature; /* of a Utf8 that is a method descriptor */
    struct {
        /* The first on which it was asked for and may be used, by whether the verifier infers. */
        cvet_type allowed_receiver[2];
        bool is_own_field;
    }; /* of a field or method reference */
} cvet_pool_memo;

typedef struct {
    cvet_bytes text;
    bool is_direct_interface;
} cvet_class_name;

/* A frame that never changes, and so can share its arrays with others. */
typedef struct {
    const cvet_type *locals, *stack; /* both from cvet_hold, even an empty stack */
    uint32_t local_count, depth;     /* the locals from local_count on are top */
    bool this_is_uninitialized;
    bool may_hold_uninitialized; /* in a local */
} cvet_fixed_frame;

enum {
    CVET_LOGGED_CHANGES = 64,
    CVET_NARROW_FRAME = 16, /* locals that are quicker to copy or compare than to keep track of */
};

/* The frame that instructions work on. It knows how its locals differ from those of the fixed frame
 * that it last took, so that wide frames cost only what changed. */
typedef struct {
    cvet_type *locals, *stack;
    size_t depth;
    size_t local_count; /* the locals from here on are top */
    bool this_is_uninitialized;
    bool may_hold_uninitialized;

    const cvet_type *base;
    size_t base_count;
    size_t change_count; /* past CVET_LOGGED_CHANGES, the log is incomplete */
    uint16_t changed_slots[CVET_LOGGED_CHANGES];
    size_t version; /* rises whenever the locals may have changed */
} cvet_frame;

/* What is known of each byte of the code. */
enum {
    CVET_AT_INSTRUCTION = 1,
    CVET_AT_JOIN = 2, /* has a stack map frame or, under inference, is jumped to */
    CVET_AT_RANGE_START = 4,
    CVET_AT_CLAIM = 8, /* a table says that an instruction starts here, and none has been seen to */
    CVET_AT_WATCHED = 16, /* the type checker has more to do here than the instruction */

    CVET_SPARE_MARKS = 64, /* after the code's own, so that they can be handled in blocks */
};

typedef struct {
    const cvet_member *member;
    const cvet_code *code;
    size_t max_stack, max_locals;
    cvet_type result;
    uint8_t *marks;     /* by pc */
    uint16_t *depth_at; /* by pc: the stack's depth before the instruction, once it is reached */
    /* The handlers whose ranges start at a marked pc, as lists that run up the table. */
    uint16_t *first_handler_at, *next_handler;
    uint16_t *covering;      /* what cvet_find_handlers found */
    uint64_t *handlers_near; /* in a long table: for each stretch of code, a bit for each handler */
    uint64_t frame_bytes;
    bool has_claims;
} cvet_method;

/* Those answered yes or assumed, each packed into a number that is not 0. */
typedef struct {
    uint64_t *slots;
    size_t count, capacity;
} cvet_questions;

enum {
    CVET_NO_HANDLER = UINT16_MAX
};

typedef struct {
    const cvet_class *view;
    const cvet_verify_options *options;
    const cvet_short_cuts *short_cuts; /* or NULL */
    unsigned added_references;
    cvet_limits limits;
    cvet_arena *arena;
    cvet_arena *scratch; /* rewound after each method */
    cvet_report report;
    bool infers; /* type inference is running, not type checking */
    /* Code is not mapped first, but presumed to have an instruction wherever its tables say, which
     * the type checker confirms as it goes. Faults are then not found in the JVM's order. */
    bool presumes;

    /* Copies of the view's, to spare every instruction a chain of loads. */
    const cvet_pool_entry *entries;
    size_t pool_count;

    cvet_pool_memo *memos;
    cvet_descriptor_parts spare_parts; /* for a descriptor whose parts the parser did not keep */
    CVET_VECTOR(cvet_class_name) names;
    /* A name has its seat, unless another came first; then it is in the set. */
    uint32_t *name_seats;
    unsigned seat_shift;
    cvet_index_set name_set;
    cvet_index_set field_set;
    cvet_type this_type, super_type; /* the second is top for Object itself */

    cvet_questions questions;
    CVET_VECTOR(cvet_assumption) assumptions;

    cvet_method method;
    cvet_frame frame;
    uint32_t pc;

    uint64_t work_left;
    size_t fault_count, explained_slots;
    size_t flow_fault_count; /* those of the faults that subroutine_flow.c found */
    bool has_warned[CVET_RULE_COUNT];
    bool has_final_fault; /* one that the fall-back at version 50 does not undo */
    bool lacks_class;
    bool needs_hierarchy;
    cvet_status stop; /* anything but CVET_OK ends the whole class */
} cvet_verifier;

/* For a call that always gives false, where it pays that the compiler knows it. */
#define CVET_FAIL(call) ((call), false)

CVET_COLD bool cvet_refuse(cvet_verifier *v, cvet_limit limit, uint64_t value);
CVET_COLD bool cvet_refuse_for_hotspot(cvet_verifier *v, uint64_t value, const char *unit);
CVET_COLD bool cvet_refuse_more_names(cvet_verifier *v);

/* What steps cost, in units of the time that it takes to copy or compare a slot. */
enum {
    CVET_WORK_PER_EDGE = 4, /* from an instruction to a target or handler */
    CVET_WORK_PER_QUESTION = 8,
    CVET_WORK_PER_INQUIRY = 32,
    CVET_WORK_PER_NEW_QUESTION = 512, /* for the memory that it takes */
    CVET_BYTES_PER_WORK = 32,         /* of text that is hashed or compared */
};

/* Accounts for work that the size of the input does not bound. */
static inline bool cvet_spend(cvet_verifier *v, size_t slot_operations)
{
    if (CVET_UNLIKELY(slot_operations > v->work_left))
        return CVET_FAIL(cvet_refuse(v, CVET_LIMIT_work, v->limits.work));
    v->work_left -= slot_operations;
    return true;
}

/* Memory for a frame's part, until the end of the method. A narrow frame's worth after it can be
 * read too. NULL past a limit. */
static inline void *cvet_hold(cvet_verifier *v, size_t size)
{
    v->method.frame_bytes += size + size % CVET_ARENA_ALIGNMENT; /* padded, since size % 4 is 0 */
    if (CVET_UNLIKELY(v->method.frame_bytes > v->limits.frame_bytes)) {
        cvet_refuse(v, CVET_LIMIT_frame_bytes, v->limits.frame_bytes);
        return NULL;
    }
    return cvet_spend(v, size / sizeof(cvet_type))
               ? cvet_allocate_padded(v->scratch, size, CVET_NARROW_FRAME * sizeof(cvet_type))
               : NULL;
}

/* The instruction at `pc`; a nop where there is none. */
static inline cvet_instruction cvet_instruction_at(const cvet_verifier *v, uint32_t pc)
{
    cvet_bytes code = v->method.code->bytes;
    cvet_instruction instruction;
    return cvet_decode_instruction(code, pc, &instruction)
               ? instruction
               : (cvet_instruction){.bytes = code.data + pc, .pc = pc, .length = 1};
}

static inline bool cvet_is_instruction_start(const cvet_verifier *v, int64_t pc)
{
    return (uint64_t)pc < v->method.code->bytes.size && v->method.marks[pc] & CVET_AT_INSTRUCTION;
}

/* For an offset in a table, before the code is type-checked. pc <= the code's size. */
static inline bool cvet_claim_boundary(cvet_verifier *v, size_t pc)
{
    v->method.has_claims = true;
    return (v->method.marks[pc] |= CVET_AT_CLAIM) & CVET_AT_INSTRUCTION;
}

static inline cvet_tag cvet_tag_of(const cvet_verifier *v, size_t index)
{
    return index < v->pool_count ? (cvet_tag)v->entries[index].tag : CVET_TAG_None;
}

static inline cvet_typed_name cvet_member_of(const cvet_verifier *v, size_t reference)
{
    return v->entries[reference].member;
}

static inline bool cvet_verifies_interface(const cvet_verifier *v)
{
    return v->view->access_flags & CVET_ACC_INTERFACE;
}

#endif
