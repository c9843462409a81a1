#include "cli/dump/dump.h"
#include "cli/formats/diagnostic.h"
#include "cli/inputs.h"
#include "loader/layout/layout.h"
#include "loader/platform/platform.h"

#include <errno.h>

typedef struct {
    cvet_invocation *invocation;
    cvet_bytes wanted; /* dotted, without ".class"; NULL data for every class */
    cvet_report report;
    cvet_reading reading;
    cvet_status worst;
    size_t shown;
} dumping;

static void show_record(void *context, const cvet_record *record)
{
    dumping *run = context;
    run->worst = cvet_worse(run->worst, record->status);
    if (record->kind == CVET_RECORD_FAILURE)
        cvet_fail_for_record(run->invocation, record);
    for (const cvet_finding *finding = record->findings; finding; finding = finding->next)
        if (finding->severity == CVET_SEVERITY_ERROR)
            cvet_put_finding(run->invocation->out, record, finding);
}

static cvet_bytes plain_name(cvet_arena *arena, cvet_bytes name)
{
    cvet_bytes suffix = CVET_LITERAL(".class");
    if (cvet_ends_with(name, suffix))
        name.size -= suffix.size;
    return cvet_bytes_of(cvet_to_dotted(arena, name));
}

static bool is_wanted(const dumping *run, cvet_bytes name)
{
    return !run->wanted.data || cvet_equal(plain_name(run->report.arena, name), run->wanted);
}

static bool declares_wanted(const dumping *run, cvet_bytes bytes)
{
    cvet_parse_result decoded;
    return cvet_decode(run->report.arena, bytes, &decoded) != CVET_NO_MEMORY
           && is_wanted(run, cvet_class_name_at(decoded.view, decoded.view->this_class));
}

static void dump_entry(dumping *run, const cvet_class_entry *entry)
{
    cvet_arena *arena = run->report.arena;
    cvet_record record = {.kind = CVET_RECORD_CLASS};
    cvet_locate_entry(entry, arena, &record);
    bool is_chosen = is_wanted(run, entry->filed_name) || is_wanted(run, record.entry);
    if (!is_chosen && !entry->is_loose)
        return;
    cvet_bytes bytes;
    record.status = entry->source->kind->read(entry->source, entry->entry, &run->reading, &bytes);
    if (record.status == CVET_OK && !is_chosen && !declares_wanted(run, bytes))
        return;
    run->shown++;
    const cvet_options *given = &run->invocation->options;
    cvet_dump_options options = {.parse = {.enable_preview = given->enable_preview,
                                           .as_module = entry->is_module,
                                           .limits = given->limits},
                                 .frames = given->frames};
    if (record.status == CVET_OK)
        record.status = cvet_dump_class(run->invocation->out, arena, &record, bytes, &options);
    record.findings = run->report.first;
    if (record.status > CVET_INVALID) {
        record.kind = CVET_RECORD_FAILURE;
        record.failure = record.status == CVET_UNREADABLE ? run->reading.failure
                                                          : cvet_status_name(record.status);
    }
    show_record(run, &record);
}

static void dump_layout(dumping *run, const cvet_layout *layout)
{
    cvet_arena *arena = run->report.arena;
    size_t note = 0;
    for (size_t i = 0; i <= layout->entry_count && !run->invocation->out->error; i++) {
        for (; note < layout->note_count && layout->notes[note].position <= i; note++)
            show_record(run, &layout->notes[note].record);
        if (i < layout->entry_count)
            dump_entry(run, &layout->entries[i]);
        if (arena->exhausted)
            cvet_output_fail(run->invocation->out, ENOMEM);
        cvet_arena_reset(arena);
        run->report = (cvet_report){.arena = arena};
    }
}

/* False when memory runs out. */
static bool dump_input(dumping *run, cvet_scan_options *options)
{
    options->ignore_manifest_class_path = true;
    cvet_platform *platform = NULL;
    cvet_class_path *class_path = cvet_class_path_open(options, 1);
    cvet_layout *layout = NULL;
    if (class_path && cvet_platform_open(options, &run->reading, &platform) == CVET_OK)
        layout = cvet_layout_open(options, options->inputs, 1, class_path, platform, 1);
    bool is_open = layout != NULL;
    if (is_open)
        dump_layout(run, layout);
    cvet_reading_end(&run->reading);
    cvet_layout_close(layout);
    cvet_class_path_close(class_path);
    cvet_platform_close(platform);
    return is_open;
}

static cvet_exit dump(cvet_invocation *invocation)
{
    const char *const *operands = invocation->operands.items;
    dumping run = {.invocation = invocation, .reading.report = &run.report};
    if (invocation->operands.count > 1)
        run.wanted = plain_name(invocation->arena, cvet_bytes_of(operands[1]));
    cvet_scan_observer observer = {.context = &run, .record = show_record};
    cvet_scan_options options;
    if (!cvet_prepare_scan(invocation, (cvet_strings){operands, 1}, &observer, &options))
        return CVET_EXIT_FAILURE;

    run.report.arena = cvet_arena_create(NULL);
    if (!run.report.arena || (options.input_count > 0 && !dump_input(&run, &options)))
        cvet_output_fail(invocation->out, ENOMEM);
    cvet_arena_destroy(run.report.arena);
    if (run.shown > 0 || run.worst != CVET_OK || invocation->out->error)
        return cvet_exit_for(run.worst);
    return run.wanted.data ? cvet_fail(invocation, "%s holds no class %s", operands[0], operands[1])
                           : cvet_fail(invocation, "%s holds no classes", operands[0]);
}

const cvet_command cvet_dump_command = {
    .name = "dump",
    .operands = "INPUT [CLASS]",
    .summary = "What is in this class, even a broken one?",
    .description =
        "Shows the constant pool, members, attributes and instructions of each class in INPUT, or "
        "of every copy of CLASS. INPUT is as for verify.\n"
        "Of a broken class it shows all that it can read, then the fault, and exits with 1. It "
        "looks at each class alone; verify also finds the faults that involve other classes.",
    .examples = "classvet dump Foo.class\n"
                "classvet dump --frames app.jar com.example.Foo\n",
    .fewest_operands = 1,
    .most_operands = 2,
    .options = (const cvet_option[]){CVET_OPTION_frames, CVET_OPTION_enable_preview,
                                     CVET_OPTION_limits, CVET_OPTIONS_END},
    .run = dump,
};
