/* Lets AFL++ run the objects that were compiled for libFuzzer, so that one build serves both. Its
 * driver runs the persistent loop, and this copies their edge counters to its map. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* From AFL++'s runtime, which sizes its map by the last location before main starts. */
extern uint8_t *__afl_area_ptr;
extern uint32_t __afl_final_loc;

void __sanitizer_cov_8bit_counters_init(uint8_t *start, const uint8_t *end);
int __real_LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int __wrap_LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum {
    FIRST_LOCATION = 64 /* the runtime keeps the first few to itself */
};

static uint8_t *counters;
static size_t counter_count;

void __sanitizer_cov_8bit_counters_init(uint8_t *start, const uint8_t *end)
{
    counters = start;
    counter_count = (size_t)(end - start);
    __afl_final_loc = (uint32_t)(FIRST_LOCATION + counter_count);
}

int __wrap_LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* The driver's buffer is larger than the input, which would hide a read past its end. */
    uint8_t *copy = malloc(size ? size : 1);
    if (!copy)
        abort();
    memset(counters, 0, counter_count);
    int result = __real_LLVMFuzzerTestOneInput(memcpy(copy, data, size), size);
    memcpy(__afl_area_ptr + FIRST_LOCATION, counters, counter_count);
    free(copy);
    return result;
}
