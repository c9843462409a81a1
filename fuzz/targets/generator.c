/* Any bytes as the generator's choices. What it calls valid must be. */
#include "classvet/forge.h"
#include "classvet/scan.h"
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    static const cvet_generate_kind kinds[] = {CVET_GENERATE_VALID, CVET_GENERATE_VALID,
                                               CVET_GENERATE_TRICKY, CVET_GENERATE_MODULE};
    cvet_generate_options options = {kinds[data[0] % 4], data[0], .choices = {data + 1, size - 1}};
    cvet_generated made;
    CVET_REQUIRE(cvet_generate(cvet_reused_arena(0), &options, &made) == CVET_OK);
    bool is_module = options.kind == CVET_GENERATE_MODULE;
    cvet_input input = {is_module ? "module-info.class" : "Subject.class", made.subject.bytes};
    cvet_status status =
        cvet_scan(&(cvet_scan_options){.inputs = &input, .input_count = 1, .jobs = 1}, NULL);
    CVET_REQUIRE(options.kind == CVET_GENERATE_TRICKY ? status <= CVET_INVALID : status == CVET_OK);
    return 0;
}
