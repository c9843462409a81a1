/* Any bytes as the choices for a method with jsr of up to 64 KiB, which no input is as a class. */
#include "forge/generate/long_method.h"
#include "classvet/verifier.h"
#include "fuzz/harness.h"

static cvet_status verify(cvet_arena *arena, const cvet_class *view, cvet_verify_options options)
{
    cvet_verify_result result;
    cvet_status status = cvet_verify(arena, view, &options, &result);
    cvet_check_verdict(status, result.findings);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cvet_arena *arena = cvet_reused_arena(0);
    cvet_bytes input = {data, size};
    cvet_class_file file;
    cvet_parse_result parsed;
    CVET_REQUIRE(
        cvet_generate_long_method(arena, (cvet_choices){size, cvet_reader_of(input)}, &file)
        == CVET_OK);
    CVET_REQUIRE(cvet_parse(arena, file.bytes, NULL, &parsed) == CVET_OK);
    cvet_status status = verify(arena, parsed.view, (cvet_verify_options){0});
    CVET_REQUIRE(status <= CVET_INVALID);
    if (cvet_has_turn(input, 0, 4)) {
        cvet_verify_options tight = {.verdict_only = true,
                                     .limits.work = 1 + cvet_digest_bytes(0, input) % (1 << 21)};
        cvet_status limited = verify(arena, parsed.view, tight);
        CVET_REQUIRE(limited == status || limited == CVET_REFUSED);
    }
    return 0;
}
