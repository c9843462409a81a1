/* The class as a whole. The verifier's frames are written as it finds them, never collected, so
 * the methods are written through a cursor that its callback moves. */
#include "cli/dump/parts.h"
#include "cli/formats/diagnostic.h"
#include "parser/report.h"

enum {
    FRAME_DEPTH = 7
};

typedef struct {
    cvet_dump dump;
    size_t method;
    bool is_begun; /* the method's heading has been written */
    uint32_t pc;
} method_cursor;

static void put_header(const cvet_dump *dump)
{
    const cvet_class *view = dump->view;
    if (view->decoded >= CVET_PART_VERSION) {
        cvet_dump_line(dump, 1, "");
        cvet_print(dump->out, "version: %u.%u", view->major_version, view->minor_version);
        int release = view->major_version - CVET_VERSION_OF_RELEASE_0;
        if (release > 0)
            cvet_print(dump->out, " (Java %s%d)", release < 5 ? "1." : "", release);
    }
    if (view->decoded >= CVET_PART_HEADER) {
        cvet_dump_line(dump, 1, "flags: ");
        cvet_dump_flags(dump, view->access_flags, CVET_FLAGS_OF_CLASS);
        cvet_dump_line(dump, 1, "this_class: ");
        cvet_dump_reference(dump, view->this_class);
        cvet_dump_line(dump, 1, "super_class: ");
        cvet_dump_reference(dump, view->super_class);
    }
    for (size_t i = 0; i < view->interface_count; i++) {
        cvet_dump_line(dump, 1, "interface: ");
        cvet_dump_reference(dump, view->interfaces[i]);
    }
    if (view->pool_count > 1)
        cvet_dump_pool(dump);
    for (size_t i = 0; i < view->fields.count; i++)
        cvet_dump_member(dump, &view->fields.items[i], "field", CVET_FLAGS_OF_FIELD, 1);
}

/* Returns the method's code, or NULL. */
static const cvet_code *begin_method(method_cursor *cursor)
{
    const cvet_dump *dump = &cursor->dump;
    const cvet_member *method = &dump->view->methods.items[cursor->method];
    const cvet_code *code = method->code;
    if (cursor->is_begun)
        return code;
    cursor->is_begun = true;
    cursor->pc = 0;
    cvet_dump_member(dump, method, "method", CVET_FLAGS_OF_METHOD, 1);
    if (code) {
        cvet_dump_line(dump, 2, "");
        cvet_print(dump->out, "Code: max_stack %u, max_locals %u", code->max_stack,
                   code->max_locals);
    }
    return code;
}

static void finish_methods_before(method_cursor *cursor, size_t method)
{
    for (; cursor->method < method; cursor->method++) {
        const cvet_code *code = begin_method(cursor);
        if (code) {
            cvet_dump_instructions(&cursor->dump, code, &cursor->pc, code->bytes.size);
            cvet_dump_handlers(&cursor->dump, code);
            cvet_dump_attributes(&cursor->dump, code->attributes, NULL, 3);
        }
        cursor->is_begun = false;
    }
}

static void show_frame(void *context, size_t method, uint32_t pc, const cvet_frame_text *frame)
{
    method_cursor *cursor = context;
    finish_methods_before(cursor, method);
    if (method != cursor->method)
        return;
    cvet_dump_instructions(&cursor->dump, begin_method(cursor), &cursor->pc, pc);
    if (pc != cursor->pc)
        return;
    cvet_dump_line(&cursor->dump, FRAME_DEPTH, "| ");
    cvet_put_frame(cursor->dump.out, frame);
}

static void put_class_attributes(const cvet_dump *dump)
{
    const cvet_class *view = dump->view;
    const cvet_attribute *record = NULL;
    if (view->components.count > 0) {
        record = cvet_find_attribute(view->attributes, CVET_ATTRIBUTE_Record);
        cvet_dump_line(dump, 1, "Record:");
    }
    for (size_t i = 0; i < view->components.count; i++)
        cvet_dump_member(dump, &view->components.items[i], "component", CVET_FLAGS_OF_FIELD, 2);
    cvet_dump_attributes(dump, view->attributes, record, 1);
}

static cvet_status load_nothing(void *context, cvet_bytes name, const cvet_class_info **info,
                                const cvet_finding **fault)
{
    const cvet_class_info *current = context;
    *fault = NULL;
    *info = cvet_equal(name, current->name) ? current : NULL;
    return *info ? CVET_OK : CVET_INCOMPLETE;
}

static cvet_status protect_nothing(void *context, const cvet_class_info *start,
                                   cvet_member_kind kind, cvet_bytes name, cvet_bytes descriptor,
                                   bool *answer)
{
    (void)context, (void)start, (void)kind, (void)name, (void)descriptor;
    *answer = false;
    return CVET_OK;
}

/* With every other class missing, which finds just the faults that no other class could mend. */
static cvet_status verify_alone(cvet_arena *arena, method_cursor *cursor,
                                const cvet_dump_options *options, cvet_verify_result *result)
{
    const cvet_class *view = cursor->dump.view;
    cvet_class_info current = {.name = cvet_class_name_at(view, view->this_class),
                               .access_flags = view->access_flags,
                               .lacks_ancestor = view->super_class != 0};
    cvet_hierarchy hierarchy = {&current, &current, load_nothing, protect_nothing};
    cvet_verify_options how = {
        .hierarchy = &hierarchy,
        .limits = options->parse.limits,
        .show_frame = options->frames ? show_frame : NULL,
        .show_frame_context = cursor,
    };
    cvet_status status = cvet_verify(arena, view, &how, result);
    return status == CVET_INCOMPLETE ? CVET_OK : status;
}

cvet_status cvet_dump_class(cvet_output *out, cvet_arena *arena, const cvet_record *origin,
                            cvet_bytes bytes, const cvet_dump_options *options)
{
    cvet_parse_result parsed;
    cvet_status status = cvet_parse(arena, bytes, &options->parse, &parsed);
    if (status == CVET_NO_MEMORY)
        return status;
    cvet_put(out, "class file ");
    cvet_put_location(out, origin);
    cvet_print(out, ", %zu byte%s", bytes.size, cvet_plural(bytes.size, "s"));

    method_cursor cursor = {.dump = {out, parsed.view}};
    cvet_verify_result verified = {0};
    put_header(&cursor.dump);
    if (status == CVET_OK && !options->parse.as_module)
        status = verify_alone(arena, &cursor, options, &verified);
    finish_methods_before(&cursor, parsed.view->methods.count);
    put_class_attributes(&cursor.dump);
    cvet_put(out, "\n\n");

    const cvet_finding *lists[] = {parsed.findings, verified.findings};
    for (size_t i = 0; i < CVET_COUNT_OF(lists); i++)
        for (const cvet_finding *finding = lists[i]; finding; finding = finding->next)
            cvet_put_finding(out, origin, finding);
    return status;
}
