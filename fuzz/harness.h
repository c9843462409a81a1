/* What the fuzz targets share. A target is one file of fuzz/targets that defines this function. */
#ifndef CVET_FUZZ_HARNESS_H
#define CVET_FUZZ_HARNESS_H

#include "classvet/finding.h"
#include "parser/arena.h"
#include "parser/bytes.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define CVET_REQUIRE(property)                                                                     \
    ((property) ? (void)0 : cvet_property_failed(#property, __FILE__, __LINE__))

_Noreturn void cvet_property_failed(const char *property, const char *file, int line);

/* A fuzzer needs speed, so it gives an input only the checks that the input's hash picks. A replay
 * sets this, and gives it all of them. */
extern bool cvet_checks_everything;

/* Whether this input gets the check that is number `turn` in a round of `turns`. */
bool cvet_has_turn(cvet_bytes input, unsigned turn, unsigned turns);

/* Calls `run` with an allocator that fails once: at one allocation or, in a replay, at each in
 * turn. `run` must then give CVET_NO_MEMORY, and must always release all that it took. */
void cvet_starve(cvet_bytes input, cvet_status (*run)(void *context, const cvet_allocator *),
                 void *context);

/* The same arena, reset, for each `number` below 4. It serves input after input. */
cvet_arena *cvet_reused_arena(unsigned number);

/* Digests read all of their argument, so that sanitizers see it and two results can be compared.
 * Text may be NULL, and must otherwise be UTF-8. */
uint64_t cvet_digest_bytes(uint64_t digest, cvet_bytes bytes);
uint64_t cvet_digest_text(uint64_t digest, const char *text);
uint64_t cvet_digest_frame(uint64_t digest, const cvet_frame_text *frame);
uint64_t cvet_digest_findings(uint64_t digest, const cvet_finding *findings);

/* Requires a verdict, which the first finding explains if it is bad. Notes the rules. */
void cvet_check_verdict(cvet_status status, const cvet_finding *findings);

extern bool cvet_rule_has_fired[CVET_RULE_COUNT];

#endif
