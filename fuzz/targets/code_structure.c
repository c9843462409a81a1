/* A class file, through the static constraints on code. */
#include "fuzz/class_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cvet_fuzz_stage((cvet_bytes){data, size}, CVET_STAGE_CODE_STRUCTURE);
    return 0;
}
