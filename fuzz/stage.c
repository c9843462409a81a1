/* The properties of a stage of the verifier. */
#include "fuzz/class_input.h"
#include "fuzz/pretend_hierarchy.h"
#include "parser/report.h"

enum {
    VERSION_WITH_FALL_BACK = 50
};

typedef struct {
    cvet_bytes input;
    const cvet_class *view;
    cvet_verify_options options; /* with a hierarchy, and for the verdict only */
    cvet_status status;          /* under those options */
} subject;

static cvet_status verify(const subject *s, cvet_verify_options options, cvet_verify_result *result)
{
    cvet_status status = cvet_verify(cvet_reused_arena(1), s->view, &options, result);
    cvet_check_verdict(status, result->findings);
    return status;
}

/* Runs that do more or less work may meet a limit at different places. */
static bool agree(cvet_status a, cvet_status b)
{
    return a == b || a == CVET_REFUSED || b == CVET_REFUSED;
}

static void explains_the_same_in_a_new_arena(subject *s)
{
    cvet_verify_options options = s->options;
    options.verdict_only = false;
    cvet_verify_result first;
    cvet_status status = verify(s, options, &first);
    CVET_REQUIRE(agree(status, s->status));

    cvet_arena *arena = cvet_arena_create(NULL);
    cvet_verify_result second;
    CVET_REQUIRE(arena && cvet_verify(arena, s->view, &options, &second) == status);
    cvet_report copy = {.arena = cvet_reused_arena(2)};
    cvet_report_copy(&copy, second.findings);
    cvet_arena_destroy(arena);
    CVET_REQUIRE(cvet_digest_findings(0, first.findings) == cvet_digest_findings(0, copy.first));
}

static void assumptions_settle_to_the_same(subject *s)
{
    cvet_verify_options options = s->options;
    options.hierarchy = NULL;
    cvet_verify_result result;
    cvet_status status = verify(s, options, &result);
    if (result.needs_hierarchy) {
        CVET_REQUIRE(status != CVET_OK);
        return;
    }
    for (size_t i = 0; i < result.assumption_count && status < CVET_REFUSED; i++)
        status =
            cvet_worse(status, cvet_settle(s->options.hierarchy, s->view, &result.assumptions[i]));
    CVET_REQUIRE(agree(status, s->status));
}

static void read_frame(void *context, size_t method, uint32_t pc, const cvet_frame_text *frame)
{
    const cvet_class *view = ((const subject *)context)->view;
    CVET_REQUIRE(method < view->methods.count && pc < view->methods.items[method].code->bytes.size);
    (void)cvet_digest_frame(0, frame);
}

static cvet_verify_options showing_frames(subject *s)
{
    cvet_verify_options options = s->options;
    options.show_frame = read_frame;
    options.show_frame_context = s;
    return options;
}

static void showing_frames_changes_nothing(subject *s)
{
    CVET_REQUIRE(agree(verify(s, showing_frames(s), &(cvet_verify_result){0}), s->status));
}

static void tight_limits_only_refuse(subject *s)
{
    cvet_verify_options options = s->options;
    for (unsigned i = 0; i < 16; i++) {
        if (!cvet_has_turn(s->input, i, 16))
            continue;
        options.limits = s->options.limits;
        *(i < 12 ? &options.limits.work : &options.limits.frame_bytes) =
            i < 12 ? 1 + i * i * i / 4 : 1U << 2 * (i - 11);
        CVET_REQUIRE(agree(verify(s, options, &(cvet_verify_result){0}), s->status));
    }
}

static void the_version_picks_the_stage(subject *s)
{
    cvet_verify_options options = s->input.size % 2 ? s->options : showing_frames(s);
    options.stage = CVET_STAGE_AS_JVM;
    options.verdict_only = s->input.size % 3 == 0;
    cvet_status status = verify(s, options, &(cvet_verify_result){0});
    unsigned version = s->view->major_version;
    if (s->options.stage == CVET_STAGE_CODE_STRUCTURE || s->status == CVET_REFUSED)
        return;
    bool infers = s->options.stage == CVET_STAGE_TYPE_INFERENCE;
    if (version == VERSION_WITH_FALL_BACK)
        CVET_REQUIRE(infers || s->status != CVET_OK || agree(status, CVET_OK));
    else if (infers == (version < VERSION_WITH_FALL_BACK))
        CVET_REQUIRE(agree(status, s->status));
}

static cvet_status verify_with(void *context, const cvet_allocator *allocator)
{
    subject *s = context;
    cvet_verify_options options = s->input.size % 8 ? s->options : showing_frames(s);
    options.verdict_only = false;
    options.hierarchy = s->input.size % 3 ? options.hierarchy : NULL;
    cvet_arena *arena = cvet_arena_create(allocator);
    cvet_status status =
        arena ? cvet_verify(arena, s->view, &options, &(cvet_verify_result){0}) : CVET_NO_MEMORY;
    cvet_arena_destroy(arena);
    return status;
}

static void lack_of_memory_is_no_verdict(subject *s)
{
    cvet_starve(s->input, verify_with, s);
}

void cvet_fuzz_stage(cvet_bytes input, cvet_stage stage)
{
    static void (*const properties[])(subject *) = {
        explains_the_same_in_a_new_arena, assumptions_settle_to_the_same,
        showing_frames_changes_nothing,   tight_limits_only_refuse,
        the_version_picks_the_stage,      lack_of_memory_is_no_verdict,
    };
    static const cvet_parse_options parsing = {.enable_preview = true, .limits = CVET_FUZZ_LIMITS};
    cvet_arena *arena = cvet_reused_arena(0);
    cvet_parse_result parsed;
    if (cvet_parse(arena, input, &parsing, &parsed) != CVET_OK)
        return;
    cvet_hierarchy hierarchy = cvet_pretend_hierarchy(arena, parsed.view, input.size);
    subject s = {input, parsed.view,
                 .options = {stage, &hierarchy, .verdict_only = true, .limits = parsing.limits}};
    s.status = verify(&s, s.options, &(cvet_verify_result){0});
    for (unsigned i = 0; i < CVET_COUNT_OF(properties); i++)
        if (cvet_has_turn(input, i, 31))
            properties[i](&s);
}
