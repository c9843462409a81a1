/* The entry points that AFL++ and libFuzzer look for, as their documentation declares them. */
#ifndef CVET_FORGE_PLUGIN_MUTATOR_H
#define CVET_FORGE_PLUGIN_MUTATOR_H

#include "classvet/base.h"

CVET_API void *afl_custom_init(void *afl, unsigned seed);
CVET_API size_t afl_custom_fuzz(void *state, uint8_t *data, size_t size, const uint8_t **mutant,
                                uint8_t *other, size_t other_size, size_t most);
CVET_API const char *afl_custom_describe(void *state, size_t most);
CVET_API void afl_custom_deinit(void *state);
CVET_API size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

#endif
