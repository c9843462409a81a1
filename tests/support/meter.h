/* An allocator that counts. */
#ifndef CVET_TESTS_SUPPORT_METER_H
#define CVET_TESTS_SUPPORT_METER_H

#include "classvet/base.h"

#include <stdatomic.h>

typedef struct {
    atomic_size_t bytes, calls;
    atomic_size_t most_bytes;           /* held at once; exact on one thread */
    size_t first_failure, last_failure; /* of the calls, from 1 */
} meter;

cvet_allocator metered(meter *counts);

#endif
