/* Who calls each subroutine, and the second flow analysis that HotSpot runs on methods with jsr. */
#ifndef CVET_VERIFIER_SUBROUTINE_FLOW_H
#define CVET_VERIFIER_SUBROUTINE_FLOW_H

#include "verifier/context.h"

enum {
    CVET_NO_PC = UINT16_MAX
};

/* Arrays by pc, all NULL in a method without jsr. */
typedef struct {
    uint16_t *last_call_of;  /* for a subroutine's first instruction */
    uint16_t *previous_call; /* for a jsr: the one before it to the same subroutine */
    uint16_t *ret_of;        /* for a subroutine's first instruction, once inference has found it */
} cvet_call_sites;

bool cvet_add_call_site(cvet_verifier *v, cvet_call_sites *calls, const cvet_instruction *jsr);

/* For a method that type inference has accepted. */
bool cvet_check_subroutine_flow(cvet_verifier *v, const cvet_call_sites *calls);

#endif
