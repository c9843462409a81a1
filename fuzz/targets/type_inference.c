/* A class file of any version, verified by inferring its types. */
#include "fuzz/class_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cvet_fuzz_stage((cvet_bytes){data, size}, CVET_STAGE_TYPE_INFERENCE);
    return 0;
}
