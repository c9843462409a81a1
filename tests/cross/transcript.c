/* Prints all that the parser and verifier say of each input, which no machine may change. */
#include "fuzz/harness.h"
#include "fuzz/pretend_hierarchy.h"
#include "fuzz/tools/inputs.h"

#include <inttypes.h>
#include <stdio.h>

static const char *or_dash(const char *text)
{
    return text ? text : "-";
}

static void print_frame(const cvet_frame_text *frame)
{
    for (size_t i = 0; frame && i < frame->local_count; i++)
        printf(" %s", frame->locals[i]);
    printf(" |");
    for (size_t i = 0; frame && i < frame->stack_count; i++)
        printf(" %s", frame->stack[i]);
    printf("\n");
}

static void print_verdict(const char *step, cvet_status status, const cvet_finding *finding)
{
    printf("  %s: %s\n", step, cvet_status_name(status));
    for (; finding; finding = finding->next) {
        printf("    %s %s %s %" PRId64 " %" PRId32 " %" PRId32 " %s\n",
               cvet_describe_rule(finding->rule)->id, or_dash(finding->method),
               or_dash(finding->path), finding->offset, finding->pc, finding->line,
               finding->message);
        const cvet_explanation *explanation = finding->explanation;
        if (!explanation)
            continue;
        for (size_t i = 0; i < explanation->listing_count; i++)
            printf("    %s %s\n", explanation->listing[i].mnemonic,
                   or_dash(explanation->listing[i].operands));
        print_frame(explanation->frame);
        print_frame(explanation->target_frame);
    }
}

static void verify(const cvet_class *view, cvet_stage stage, const cvet_hierarchy *hierarchy)
{
    cvet_verify_options options = {stage, hierarchy, .limits.work = 1 << 22};
    cvet_verify_result result;
    cvet_status status = cvet_verify(cvet_reused_arena(1), view, &options, &result);
    print_verdict("verify", status, result.findings);
    for (size_t i = 0; i < result.assumption_count; i++) {
        const cvet_assumption *made = &result.assumptions[i];
        printf("    assumes %d at %d, %d: %" PRIx64 "\n", (int)made->kind, made->method, made->pc,
               cvet_digest_bytes(cvet_digest_bytes(0, made->from), made->to));
    }
}

static void transcribe(cvet_bytes input, const char *path, size_t line)
{
    printf("%s:%zu\n", path, line);
    cvet_parse_options options = {.enable_preview = true, .as_module = true};
    cvet_parse_result parsed;
    cvet_status status = cvet_parse(cvet_reused_arena(0), input, &options, &parsed);
    print_verdict("module", status, parsed.findings);

    cvet_arena *arena = cvet_reused_arena(0);
    options.as_module = false;
    status = cvet_parse(arena, input, &options, &parsed);
    print_verdict("parse", status, parsed.findings);
    if (status != CVET_OK)
        return;
    cvet_hierarchy hierarchy = cvet_pretend_hierarchy(arena, parsed.view, input.size);
    verify(parsed.view, CVET_STAGE_AS_JVM, NULL);
    verify(parsed.view, CVET_STAGE_TYPE_CHECKING, &hierarchy);
    verify(parsed.view, CVET_STAGE_TYPE_INFERENCE, &hierarchy);
}

int main(int argc, char **argv)
{
    cvet_visit_inputs(argv + (argc > 0), transcribe);
    return fflush(stdout) != 0;
}
