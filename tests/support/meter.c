#include "tests/support/meter.h"

#include <stddef.h>
#include <stdlib.h>

typedef union {
    size_t size;
    max_align_t alignment;
} block_header;

static void *allocate(void *context, size_t size)
{
    meter *counts = context;
    size_t call = ++counts->calls;
    if (call >= counts->first_failure && call <= counts->last_failure)
        return NULL;
    block_header *header = malloc(sizeof *header + size);
    if (!header)
        return NULL;
    header->size = size;
    size_t held = atomic_fetch_add(&counts->bytes, size) + size;
    if (held > counts->most_bytes)
        counts->most_bytes = held;
    return header + 1;
}

static void release(void *context, void *block)
{
    block_header *header = (block_header *)block - 1;
    ((meter *)context)->bytes -= header->size;
    free(header);
}

cvet_allocator metered(meter *counts)
{
    return (cvet_allocator){allocate, release, counts};
}
