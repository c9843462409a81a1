#include "cli/formats/diagnostic.h"

#include "cli/formats/reporter.h"

#include <inttypes.h>

enum {
    MOST_FRAME_ENTRIES = 40,
    WIDEST_ALIGNED_OPERANDS = 40,
};

void cvet_put_label(cvet_output *out, cvet_severity severity, const char *id)
{
    static const cvet_style styles[] = {
        [CVET_SEVERITY_NOTE] = CVET_STYLE_NOTE,
        [CVET_SEVERITY_WARNING] = CVET_STYLE_WARNING,
        [CVET_SEVERITY_ERROR] = CVET_STYLE_ERROR,
    };
    cvet_print_styled(out, styles[severity], "%s[%s]", cvet_severity_name(severity), id);
}

void cvet_put_location(cvet_output *out, const cvet_record *record)
{
    cvet_put_text(out, cvet_bytes_of(record->source ? record->source : ""));
    if (record->entry.data) {
        cvet_put(out, "!/");
        cvet_put_text(out, record->entry);
    }
}

/* Of a long list, shows the entries around `focus`. */
static void put_types(cvet_output *out, cvet_strings types, int32_t marked, size_t focus)
{
    if (marked >= 0)
        focus = (size_t)marked;
    size_t end = focus < MOST_FRAME_ENTRIES ? MOST_FRAME_ENTRIES : focus + MOST_FRAME_ENTRIES / 2;
    end = end < types.count ? end : types.count;
    size_t start = end > MOST_FRAME_ENTRIES ? end - MOST_FRAME_ENTRIES : 0;
    cvet_put(out, "[");
    if (start > 0)
        cvet_print(out, "(%zu more)", start);
    for (size_t i = start; i < end; i++) {
        cvet_put(out, i > 0 ? ", " : "");
        if (marked >= 0 && i == (size_t)marked)
            cvet_print_styled(out, CVET_STYLE_ERROR, ">%s<", types.items[i]);
        else
            cvet_put_text(out, cvet_bytes_of(types.items[i]));
    }
    if (end < types.count)
        cvet_print(out, ", (%zu more)", types.count - end);
    cvet_put(out, "]");
}

void cvet_put_frame(cvet_output *out, const cvet_frame_text *frame)
{
    cvet_put(out, "stack: ");
    put_types(out, (cvet_strings){frame->stack, frame->stack_count}, frame->marked_stack,
              frame->stack_count);
    cvet_put(out, "   locals: ");
    put_types(out, (cvet_strings){frame->locals, frame->local_count}, frame->marked_local, 0);
}

static void put_frames(cvet_output *out, const cvet_explanation *explanation)
{
    if (explanation->frame) {
        cvet_put(out, explanation->target_frame ? "  arrives with    " : "  ");
        cvet_put_frame(out, explanation->frame);
        cvet_put(out, "\n");
    }
    if (explanation->target_frame) {
        cvet_print(out, "  frame at %-6" PRIu32 " ", explanation->target_pc);
        cvet_put_frame(out, explanation->target_frame);
        cvet_put(out, "\n");
    }
}

static int widen(int width, const char *text)
{
    int size = text ? (int)strnlen(text, WIDEST_ALIGNED_OPERANDS) : 0;
    return size > width ? size : width;
}

static void put_listing(cvet_output *out, const cvet_explanation *explanation, int32_t fault_pc)
{
    int mnemonic_width = 0;
    int operands_width = 0;
    for (size_t i = 0; i < explanation->listing_count; i++) {
        mnemonic_width = widen(mnemonic_width, explanation->listing[i].mnemonic);
        operands_width = widen(operands_width, explanation->listing[i].operands);
    }
    for (size_t i = 0; i < explanation->listing_count; i++) {
        const cvet_listed_instruction *line = &explanation->listing[i];
        const char *operands = line->operands ? line->operands : "";
        bool is_fault = (int64_t)line->pc == fault_pc;
        bool has_more = *operands || line->remark;
        if (line->follows_gap && i > 0)
            cvet_put(out, "    ...\n");
        cvet_print_styled(out, is_fault ? CVET_STYLE_ERROR : CVET_STYLE_PLAIN,
                          "  %c%4" PRIu32 "  %-*s%-*s", is_fault ? '>' : ' ', line->pc,
                          has_more ? mnemonic_width + 1 : 0, line->mnemonic ? line->mnemonic : "?",
                          line->remark ? operands_width : 0, operands);
        if (line->remark)
            cvet_print_styled(out, CVET_STYLE_NOTE, "    %s", line->remark);
        cvet_put(out, "\n");
    }
}

static void put_place(cvet_output *out, const cvet_record *record, const cvet_finding *finding,
                      const cvet_explanation *explanation)
{
    cvet_print_styled(out, CVET_STYLE_NOTE, "  --> ");
    cvet_put_location(out, record);
    const char *method = explanation->method ? explanation->method : finding->method;
    if (method)
        cvet_print(out, ", %s", method);
    if (finding->pc >= 0 && explanation->listing_count == 0)
        cvet_print(out, ", pc %" PRId32, finding->pc);
    if (finding->line >= 0 && explanation->source_file)
        cvet_print(out, ", %s:%" PRId32, explanation->source_file, finding->line);
    else if (finding->line >= 0)
        cvet_print(out, ", line %" PRId32, finding->line);
    if (finding->path && explanation->listing_count == 0)
        cvet_print(out, ", %s", finding->path);
    if (finding->offset >= 0 && explanation->listing_count == 0)
        cvet_print(out, ", byte %" PRId64 " (0x%" PRIx64 ")", finding->offset,
                   (uint64_t)finding->offset);
    cvet_put(out, "\n");
}

static void put_consequence(cvet_output *out, const cvet_finding *finding)
{
    const cvet_rule_info *rule = cvet_describe_rule(finding->rule);
    const char *error = cvet_jvm_error_name(finding->error);
    cvet_put(out, "  ");
    if (error)
        cvet_print(out, "A JVM throws %s%s", error, rule->jvms ? " " : ". ");
    else if (rule->severity == CVET_SEVERITY_WARNING)
        cvet_print(out, "An error only under --strict%s", rule->jvms ? " " : ". ");
    if (rule->jvms)
        cvet_print(out, "(JVMS %s). ", rule->jvms);
    cvet_print_line(out, "More: classvet explain %s", rule->id);
}

void cvet_put_finding(cvet_output *out, const cvet_record *record, const cvet_finding *finding)
{
    static const cvet_explanation no_explanation;
    const cvet_explanation *explanation =
        finding->explanation ? finding->explanation : &no_explanation;
    cvet_put_label(out, finding->severity, cvet_describe_rule(finding->rule)->id);
    cvet_print_styled(out, CVET_STYLE_BOLD, ": %s", finding->message);
    cvet_put(out, "\n");
    put_place(out, record, finding, explanation);
    put_listing(out, explanation, finding->pc);
    put_frames(out, explanation);
    put_consequence(out, finding);
    cvet_put(out, "\n");
}
