/* Which errors a method's handlers stop at each of its instructions. */
#ifndef CVET_LINKER_LINK_GUARDS_H
#define CVET_LINKER_LINK_GUARDS_H

#include "classvet/classfile.h"
#include "parser/arena.h"

/* One bit for each kind of error that a handler can tell apart, and two more. A guard has the bits
 * that it stops; a call path has those that get through. */
typedef uint32_t cvet_error_set;

enum {
    CVET_REACHED = 1,       /* no guard stops this */
    CVET_UNCONDITIONAL = 2, /* stopped by any test that may skip the instruction */
    CVET_ALL_ERRORS = 0x1ffff,
};

cvet_error_set cvet_error_bit(cvet_jvm_error error);

typedef struct {
    uint16_t start_pc, end_pc;
    cvet_error_set stops;
} cvet_guard;

typedef CVET_VECTOR(cvet_guard) cvet_guard_list;

/* Replaces the list by the code's handlers that catch some error and do not just throw it again. */
CVET_MUST_USE bool cvet_list_guards(cvet_arena *arena, const cvet_class *view,
                                    const cvet_code *code, cvet_guard_list *guards);

static inline cvet_error_set cvet_guard_at(const cvet_guard_list *guards, uint32_t pc)
{
    cvet_error_set stops = 0;
    for (size_t i = 0; i < guards->count; i++)
        if (pc >= guards->items[i].start_pc && pc < guards->items[i].end_pc)
            stops |= guards->items[i].stops;
    return stops;
}

#endif
