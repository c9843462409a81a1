/* The offsets that wait for another visit. HotSpot's flow analyses take them in rising sweeps, and
 * their results depend on that order. */
#ifndef CVET_VERIFIER_SWEEP_H
#define CVET_VERIFIER_SWEEP_H

#include "verifier/context.h"

typedef struct {
    uint64_t *waiting; /* a bit for each pc */
    uint32_t count, from;
} cvet_sweep;

static inline bool cvet_start_sweep(cvet_verifier *v, cvet_sweep *sweep)
{
    *sweep = (cvet_sweep){
        .waiting = CVET_NEW_ZEROED(v->scratch, uint64_t, v->method.code->bytes.size / 64 + 1)};
    return sweep->waiting;
}

static inline void cvet_mark_waiting(cvet_sweep *sweep, uint32_t pc)
{
    uint64_t bit = UINT64_C(1) << pc % 64;
    sweep->count += !(sweep->waiting[pc / 64] & bit);
    sweep->waiting[pc / 64] |= bit;
}

/* Some offset must be waiting. False past a limit. */
static inline bool cvet_take_waiting(cvet_verifier *v, cvet_sweep *sweep, uint32_t *pc)
{
    uint32_t word = sweep->from / 64;
    uint64_t ahead = sweep->waiting[word] & UINT64_MAX << sweep->from % 64;
    size_t passed = 0;
    for (; !ahead; passed++) {
        word = word < v->method.code->bytes.size / 64 ? word + 1 : 0;
        ahead = sweep->waiting[word];
    }
    *pc = word * 64 + (uint32_t)__builtin_ctzll(ahead);
    sweep->waiting[word] ^= ahead & -ahead;
    sweep->count--;
    sweep->from = *pc + 1;
    return cvet_spend(v, passed);
}

#endif
