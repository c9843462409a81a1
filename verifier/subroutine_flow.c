#include "verifier/subroutine_flow.h"

bool cvet_add_call_site(cvet_verifier *v, cvet_call_sites *calls, const cvet_instruction *jsr)
{
    size_t size = v->method.code->bytes.size;
    if (!calls->ret_of) {
        uint16_t *pcs = CVET_NEW(v->scratch, uint16_t, 3 * size);
        if (!pcs)
            return false;
        memset(pcs, 0xff, 3 * size * sizeof *pcs);
        *calls = (cvet_call_sites){pcs, pcs + size, pcs + 2 * size};
    }
    uint32_t entry = jsr->pc + (uint32_t)jsr->operand;
    calls->previous_call[jsr->pc] = calls->last_call_of[entry];
    calls->last_call_of[entry] = (uint16_t)jsr->pc;
    return true;
}

bool cvet_check_subroutine_flow(cvet_verifier *v, const cvet_call_sites *calls,
                                const cvet_fixed_frame *first)
{
    (void)v, (void)calls, (void)first;
    return true;
}
