/* Choosing how a class is verified, and running that over its methods. */
#include "verifier/frame.h"
#include "verifier/pool_types.h"
#include "verifier/stages.h"
#include "verifier/structure.h"

enum {
    VERSION_WITH_FALL_BACK = 50,
    SHARE_OF_FIRST_ATTEMPT = 16, /* so that a refusal takes little longer for it */
};

static bool must_stop(const cvet_verifier *v)
{
    return v->stop != CVET_OK || v->arena->exhausted || v->scratch->exhausted;
}

static void keep_findings(cvet_report *report, bool (*is_kept)(cvet_rule))
{
    report->last = NULL;
    for (cvet_finding **link = &report->first; *link;) {
        if (is_kept((*link)->rule)) {
            report->last = *link;
            link = &(*link)->next;
        } else {
            *link = (*link)->next;
        }
    }
}

static bool precedes_flow_analysis(cvet_rule rule)
{
    return rule != CVET_RULE_SUBROUTINE_FLOW;
}

static void verify_methods(cvet_verifier *v, bool (*stage)(cvet_verifier *), bool stop_at_fault)
{
    cvet_arena_mark mark = cvet_mark(v->scratch);
    for (size_t i = 0; i < v->view->methods.count; i++) {
        const cvet_member *method = &v->view->methods.items[i];
        if (!method->code)
            continue;
        v->method.member = method;
        v->method.code = method->code;
        v->method.max_stack = method->code->max_stack;
        v->method.max_locals = method->code->max_locals;
        v->method.frame_bytes = 0;
        v->pc = 0;
        bool passed = stage(v);
        cvet_rewind(v->scratch, mark);
        if (must_stop(v) || (!passed && stop_at_fault && v->fault_count > v->flow_fault_count))
            break;
    }
    /* HotSpot analyses subroutines only once every method has verified. */
    if (v->flow_fault_count > 0 && v->fault_count > v->flow_fault_count)
        keep_findings(&v->report, precedes_flow_analysis);
}

/* HotSpot takes methods in an order that the file does not fix. So every method is type-checked
 * here, and a fault that rules out the fall-back counts wherever it is. */
static bool passes_without_fall_back(cvet_verifier *v)
{
    const cvet_verify_options *options = v->options;
    cvet_verify_options quiet = {.hierarchy = options->hierarchy, .verdict_only = true};
    v->options = &quiet;
    verify_methods(v, cvet_check_types, false);
    v->options = options;
    return v->fault_count == 0 || v->has_final_fault || must_stop(v);
}

/* The faults that inference would have undone are not why the class fails. */
static bool survives_fall_back(cvet_rule rule)
{
    return rule == CVET_RULE_FRAME_FORMAT || rule == CVET_RULE_INVALID_DEPENDENCY
           || rule == CVET_RULE_LIMIT_EXCEEDED;
}

static void verify_with_fall_back(cvet_verifier *v)
{
    v->infers = !passes_without_fall_back(v);
    /* Frames are shown, and faults explained, only once it is known which verifier decides. */
    if (!must_stop(v) && (v->infers || v->fault_count > 0 || v->options->show_frame)) {
        v->report = (cvet_report){.arena = v->arena};
        v->fault_count = 0;
        memset(v->has_warned, 0, sizeof v->has_warned);
        verify_methods(v, v->infers ? cvet_infer_types : cvet_check_types,
                       v->infers && v->options->verdict_only);
    }
    if (!v->infers && v->fault_count > 0)
        keep_findings(&v->report, survives_fall_back);
}

static void verify_class(cvet_verifier *v)
{
    unsigned version = v->view->major_version;
    bool stop_at_fault = v->options->verdict_only;
    bool is_as_jvm = v->options->stage == CVET_STAGE_AS_JVM;
    if (v->options->stage == CVET_STAGE_CODE_STRUCTURE) {
        v->infers = version <= VERSION_WITH_FALL_BACK;
        verify_methods(v, cvet_check_structure, stop_at_fault);
        return;
    }
    if (is_as_jvm && version == VERSION_WITH_FALL_BACK) {
        verify_with_fall_back(v);
    } else {
        v->infers = is_as_jvm ? version < VERSION_WITH_FALL_BACK
                              : v->options->stage == CVET_STAGE_TYPE_INFERENCE;
        verify_methods(v, v->infers ? cvet_infer_types : cvet_check_types, stop_at_fault);
    }
    if (v->fault_count == 0 && !must_stop(v))
        cvet_check_capacity(v);
}

static cvet_status run(cvet_verifier *v, cvet_verify_result *result)
{
    cvet_arena *arena = v->arena;
    v->scratch = cvet_scratch_of(arena);
    v->report.arena = arena;
    v->entries = v->view->pool->entries;
    v->pool_count = v->view->pool_count;
    v->limits = cvet_limits_or_default(&v->options->limits);
    v->work_left = v->limits.work / (v->presumes ? SHARE_OF_FIRST_ATTEMPT : 1);
    if (v->scratch && cvet_start_types(v) && cvet_allocate_frame(v))
        verify_class(v);

    arena->exhausted |= v->scratch && v->scratch->exhausted;
    cvet_status status = cvet_worse(cvet_report_finish(&v->report, v->options->strict), v->stop);
    if (status == CVET_NO_MEMORY)
        return status;
    *result = (cvet_verify_result){v->report.first, v->assumptions.items, v->assumptions.count,
                                   v->needs_hierarchy};
    return cvet_worse(status, v->lacks_class ? CVET_INCOMPLETE : CVET_OK);
}

/* The order of the checks matters only where one fails, or where the caller can watch them. */
static bool may_presume(const cvet_class *view, const cvet_verify_options *options)
{
    return !options->hierarchy && !options->show_frame
           && (options->stage == CVET_STAGE_AS_JVM ? view->major_version >= VERSION_WITH_FALL_BACK
                                                   : options->stage == CVET_STAGE_TYPE_CHECKING);
}

static bool is_faultless(cvet_arena *arena, const cvet_class *view, const cvet_limits *limits,
                         cvet_verify_result *result)
{
    cvet_verify_options options = {CVET_STAGE_TYPE_CHECKING, .verdict_only = true,
                                   .limits = *limits};
    cvet_verifier v = {.view = view, .options = &options, .arena = arena, .presumes = true};
    cvet_arena_mark mark = cvet_mark(arena);
    if (run(&v, result) == CVET_OK && !result->findings)
        return true;
    *result = (cvet_verify_result){0};
    cvet_rewind(arena, mark);
    return false;
}

cvet_status cvet_verify_with(cvet_arena *arena, const cvet_class *view,
                             const cvet_verify_options *options, const cvet_short_cuts *short_cuts,
                             unsigned added_references, cvet_verify_result *result)
{
    static const cvet_verify_options defaults = {0};
    *result = (cvet_verify_result){0};
    if (!view || !view->pool->is_verifiable)
        return CVET_BAD_ARGUMENT;
    if (view->pool->most.code == 0)
        return arena->exhausted ? CVET_NO_MEMORY : CVET_OK;
    if (!options)
        options = &defaults;
    if (may_presume(view, options) && is_faultless(arena, view, &options->limits, result))
        return CVET_OK;
    return run(&(cvet_verifier){.view = view,
                                .options = options,
                                .short_cuts = short_cuts,
                                .added_references = added_references,
                                .arena = arena},
               result);
}

cvet_status cvet_verify(cvet_arena *arena, const cvet_class *view,
                        const cvet_verify_options *options, cvet_verify_result *result)
{
    return cvet_verify_with(arena, view, options, NULL, 0, result);
}
