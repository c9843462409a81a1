#include "fuzz/harness.h"

#include "parser/utf8.h"

#include <stdio.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    USUAL_ALLOCATIONS = 64,
    /* Past the usual ones a replay takes longer and longer steps, since each repeats the work. */
    STEP_DIVISOR = 32,
};

bool cvet_checks_everything;
bool cvet_rule_has_fired[CVET_RULE_COUNT];

/* For merging, so that the inputs kept are the best for a replay. */
__attribute__((constructor)) static void read_environment(void)
{
    cvet_checks_everything = getenv("CLASSVET_CHECK_EVERYTHING") != NULL;
}

void cvet_property_failed(const char *property, const char *file, int line)
{
    (void)fprintf(stderr, "SUMMARY: property failed: %s:%d: %s\n", file, line, property);
    abort();
}

bool cvet_has_turn(cvet_bytes input, unsigned turn, unsigned turns)
{
    return cvet_checks_everything || cvet_digest_bytes(turns, input) % turns == turn;
}

typedef struct {
    size_t made, failing, live;
} allocations;

static void *allocate(void *context, size_t size)
{
    allocations *all = context;
    if (all->made++ == all->failing)
        return NULL;
    all->live++;
    return malloc(size);
}

static void release(void *context, void *block)
{
    ((allocations *)context)->live -= block != NULL;
    free(block);
}

void cvet_starve(cvet_bytes input, cvet_status (*run)(void *context, const cvet_allocator *),
                 void *context)
{
    size_t failing = cvet_checks_everything ? 0 : cvet_digest_bytes(0, input) % USUAL_ALLOCATIONS;
    bool has_failed;
    do {
        allocations all = {.failing = failing};
        cvet_status status = run(context, &(cvet_allocator){allocate, release, &all});
        has_failed = all.made > failing;
        CVET_REQUIRE((status == CVET_NO_MEMORY) == has_failed);
        CVET_REQUIRE(all.live == 0);
        failing += 1 + (failing < USUAL_ALLOCATIONS ? 0 : failing / STEP_DIVISOR);
    } while (cvet_checks_everything && has_failed);
}

cvet_arena *cvet_reused_arena(unsigned number)
{
    static cvet_arena *arenas[4];
    if (!arenas[number])
        arenas[number] = cvet_arena_create(NULL);
    CVET_REQUIRE(arenas[number]);
    cvet_arena_reset(arenas[number]);
    return arenas[number];
}

uint64_t cvet_digest_bytes(uint64_t digest, cvet_bytes bytes)
{
    return XXH64(bytes.data, bytes.size, digest);
}

static uint64_t digest_number(uint64_t digest, int64_t number)
{
    return cvet_digest_bytes(digest, (cvet_bytes){(const uint8_t *)&number, sizeof number});
}

uint64_t cvet_digest_text(uint64_t digest, const char *text)
{
    if (!text)
        return digest + 1;
    cvet_bytes bytes = cvet_bytes_of(text);
    for (cvet_bytes rest = bytes; rest.size > 0;) {
        if (rest.data[0] < 0x80) {
            rest = cvet_slice(rest, 1, rest.size);
            continue;
        }
        size_t size = rest.size;
        uint32_t character = cvet_take_character(&rest);
        CVET_REQUIRE(character != CVET_MALFORMED_CHARACTER && character >> 11 != 0xd800 >> 11);
        CVET_REQUIRE(cvet_encode_utf8(character, (uint8_t[4]){0}) == size - rest.size);
    }
    return cvet_digest_bytes(digest, bytes);
}

static uint64_t digest_types(uint64_t digest, const char *const *types, size_t count, int32_t mark)
{
    CVET_REQUIRE(mark == -1 || (size_t)mark < count);
    for (size_t i = 0; i < count; i++)
        digest = cvet_digest_text(digest, types[i]);
    return digest_number(digest, mark);
}

uint64_t cvet_digest_frame(uint64_t digest, const cvet_frame_text *frame)
{
    if (!frame)
        return digest + 1;
    digest = digest_types(digest, frame->locals, frame->local_count, frame->marked_local);
    return digest_types(digest, frame->stack, frame->stack_count, frame->marked_stack);
}

static uint64_t digest_explanation(uint64_t digest, const cvet_explanation *explanation)
{
    const char *texts[] = {explanation->method, explanation->source_file, explanation->expected,
                           explanation->found};
    for (size_t i = 0; i < CVET_COUNT_OF(texts); i++)
        digest = cvet_digest_text(digest, texts[i]);
    for (size_t i = 0; i < explanation->listing_count; i++) {
        const cvet_listed_instruction *listed = &explanation->listing[i];
        digest = cvet_digest_text(digest + listed->pc, listed->mnemonic);
        digest = cvet_digest_text(cvet_digest_text(digest, listed->operands), listed->remark);
    }
    digest = cvet_digest_frame(digest, explanation->frame);
    return cvet_digest_frame(digest, explanation->target_frame);
}

uint64_t cvet_digest_findings(uint64_t digest, const cvet_finding *findings)
{
    for (const cvet_finding *f = findings; f; f = f->next) {
        const int64_t numbers[] = {f->rule, f->severity, f->error, f->offset, f->pc, f->line};
        digest = cvet_digest_bytes(digest, (cvet_bytes){(const uint8_t *)numbers, sizeof numbers});
        digest = cvet_digest_text(cvet_digest_text(digest, f->message), f->method);
        digest = cvet_digest_text(digest, f->path);
        if (f->explanation)
            digest = digest_explanation(digest, f->explanation);
    }
    return digest;
}

void cvet_check_verdict(cvet_status status, const cvet_finding *findings)
{
    CVET_REQUIRE(status <= CVET_INVALID);
    bool has_error = findings && findings->severity == CVET_SEVERITY_ERROR;
    CVET_REQUIRE(has_error == (status >= CVET_REFUSED));
    for (const cvet_finding *f = findings; f; f = f->next) {
        CVET_REQUIRE(cvet_describe_rule(f->rule) && f->message);
        CVET_REQUIRE(!cvet_jvm_error_name(f->error) == (f->error == CVET_JVM_Nothing));
        CVET_REQUIRE(has_error || f->severity != CVET_SEVERITY_ERROR);
        cvet_rule_has_fired[f->rule] = true;
    }
}
