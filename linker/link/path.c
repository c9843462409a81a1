/* The call path of a finding, with source lines. */
#include "linker/link/findings.h"

enum {
    LONGEST_PATH = 64
};

typedef struct {
    const cvet_link_class *in;
    uint32_t method; /* or CVET_WHOLE_CLASS */
    uint16_t pc;
} stop;

/* The arguments of a bootstrap method stand where the first call site with them does. */
static stop stop_at(const cvet_link_class *subject, uint32_t routine, uint16_t pc)
{
    return (stop){
        subject, routine == CVET_WHOLE_CLASS ? routine : subject->summary->routines[routine].method,
        pc};
}

static cvet_link_frame frame_of(cvet_model *model, cvet_worker *worker, cvet_arena *arena, stop at)
{
    const cvet_loaded_class *loaded = at.in->loaded;
    cvet_link_frame frame = {cvet_to_dotted(arena, loaded->info.name),
                             .source = cvet_spell_source(arena, loaded), .line = -1};
    if (!cvet_spend(model, loaded->info.name.size * CVET_WORK_PER_BYTE)
        || at.method == CVET_WHOLE_CLASS)
        return frame;
    const cvet_member_table *table = loaded->outline->members;
    const cvet_declared_member *method = &table->items[table->field_count + at.method];
    frame.method = cvet_format(arena, "%s%s", cvet_to_utf8(arena, method->name),
                               cvet_to_utf8(arena, method->descriptor));
    cvet_arena_reset(worker->loading);
    cvet_parse_result parsed;
    cvet_status status = cvet_read_class(worker, worker->loading, &loaded->outline->origin,
                                         loaded->info.name, CVET_READ_TRUSTED, &parsed);
    arena->exhausted |= status == CVET_NO_MEMORY;
    if (status != CVET_OK || at.method >= parsed.view->methods.count)
        return frame;
    const cvet_code *code = parsed.view->methods.items[at.method].code;
    const cvet_attribute *file =
        cvet_find_attribute(parsed.view->attributes, CVET_ATTRIBUTE_SourceFile);
    frame.line = code ? cvet_line_at(code, at.pc) : -1;
    if (file && file->body.size == 2)
        frame.source_file =
            cvet_to_utf8(arena, cvet_utf8_at(parsed.view, cvet_u2(file->body.data)));
    size_t kept = strlen(frame.method) + (frame.source_file ? strlen(frame.source_file) : 0);
    cvet_spend(model, parsed.view->bytes.size + kept * CVET_WORK_PER_BYTE);
    return frame;
}

void cvet_trace_path(cvet_model *model, cvet_worker *worker, cvet_arena *arena, cvet_cause *cause)
{
    if (model->status != CVET_OK)
        return;
    cvet_position place = cause->site->place;
    CVET_VECTOR(stop) stops = {0};
    cvet_arena_reset(worker->linking);
    bool has_memory =
        CVET_APPEND(worker->linking, &stops, stop_at(place.in, place.routine, place.pc));
    const cvet_step *steps = model->steps.items;
    for (uint32_t at = place.step; has_memory && steps[at].caller; at = steps[at].caller) {
        const cvet_step *caller = &steps[steps[at].caller];
        bool is_bootstrap = !steps[at].call && steps[at].routine != CVET_WHOLE_CLASS
                            && steps[at].routine >= steps[at].in->summary->method_count;
        stop next = stop_at(caller->in, caller->routine, steps[at].caller_pc);
        if (is_bootstrap)
            stops.items[stops.count - 1] = next;
        else if (caller->routine != CVET_WHOLE_CLASS)
            has_memory = CVET_APPEND(worker->linking, &stops, next);
    }
    cvet_spend(model, stops.count * CVET_WORK_PER_STEP);
    cvet_link_finding *finding = &cause->finding;
    size_t length = stops.count < LONGEST_PATH ? stops.count : LONGEST_PATH;
    cvet_link_frame *path = CVET_NEW(arena, cvet_link_frame, length);
    arena->exhausted |= !has_memory;
    finding->frames_left_out = stops.count - length;
    for (size_t i = 0; path && i < length; i++)
        path[i] = frame_of(model, worker, arena,
                           stops.items[i < length / 2 ? i : i + finding->frames_left_out]);
    finding->path = path;
    finding->path_length = length;
}
