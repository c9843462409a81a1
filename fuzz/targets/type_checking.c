/* A class file of any version, verified against its stack maps. */
#include "fuzz/class_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cvet_fuzz_stage((cvet_bytes){data, size}, CVET_STAGE_TYPE_CHECKING);
    return 0;
}
