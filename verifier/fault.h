/* Reporting a fault at the verifier's current pc. Each `reject` function returns false. */
#ifndef CVET_VERIFIER_FAULT_H
#define CVET_VERIFIER_FAULT_H

#include "verifier/context.h"

/* A fault in the structure of the code, which no frame explains. */
CVET_COLD CVET_PRINTF(3) bool cvet_reject_code(cvet_verifier *v, cvet_rule rule, const char *format,
                                               ...);

/* The same for an entry of one of the method's tables, at `at` in the file. */
CVET_COLD CVET_PRINTF(4) bool cvet_reject_entry(cvet_verifier *v, const uint8_t *at, cvet_rule rule,
                                                const char *format, ...);

/* The instruction does not suit the frame before it. */
CVET_COLD CVET_PRINTF(3) bool cvet_reject(cvet_verifier *v, cvet_rule rule, const char *format,
                                          ...);

/* The same, where the value in a slot of the stack is to blame. */
CVET_COLD CVET_PRINTF(4) bool cvet_reject_value(cvet_verifier *v, size_t slot, cvet_rule rule,
                                                const char *format, ...);

/* The value in a slot of the stack is not of the expected type or, if that is top, not what `kind`
 * says, such as "an array". */
CVET_COLD bool cvet_reject_operand(cvet_verifier *v, size_t slot, cvet_type expected,
                                   const char *kind);
CVET_COLD bool cvet_reject_local(cvet_verifier *v, size_t slot, cvet_type expected,
                                 const char *kind);

/* The instruction needs `needed` more slots than it has already popped. */
CVET_COLD bool cvet_reject_underflow(cvet_verifier *v, size_t needed);
CVET_COLD bool cvet_reject_overflow(cvet_verifier *v, size_t pushed);

typedef enum {
    CVET_DIFFERS_IN_DEPTH,
    CVET_DIFFERS_IN_LOCAL,
    CVET_DIFFERS_IN_STACK,
    CVET_DIFFERS_IN_THIS,
} cvet_difference;

/* `arriving` does not fit `target`, the declared or inferred frame at `target_pc`. */
CVET_COLD bool cvet_reject_arrival(cvet_verifier *v, const cvet_fixed_frame *arriving,
                                   const cvet_fixed_frame *target, uint32_t target_pc,
                                   cvet_difference difference, size_t slot);

/* What the JVMS forbids and HotSpot tolerates: at `at` in the file or, if that is NULL, in the
 * current instruction. Only a class's first of each rule is reported. */
CVET_COLD void cvet_warn(cvet_verifier *v, const uint8_t *at, cvet_rule rule, const char *message);

CVET_COLD bool cvet_reject_dependency(cvet_verifier *v, cvet_bytes name, const cvet_finding *fault);

/* Packages are named only where two classes would otherwise read the same. */
CVET_COLD cvet_name_style cvet_style_for(const cvet_verifier *v, cvet_type a, cvet_type b);

#endif
