#include "cli/formats/inquiry.h"

#include "cli/formats/diagnostic.h"
#include "cli/inputs.h"
#include "parser/report.h"

static const char *const state_names[] = {[CVET_COPY_LOADED] = "loaded",
                                          [CVET_COPY_HIDDEN] = "hidden",
                                          [CVET_COPY_INVISIBLE] = "invisible"};

/* A faulty archive bears on the answer, but is no part of it. */
static void on_record(void *context, const cvet_record *record)
{
    cvet_invocation *invocation = context;
    if (record->kind == CVET_RECORD_FAILURE)
        cvet_fail_for_record(invocation, record);
    else if (record->status != CVET_OK)
        cvet_put_finding(invocation->err, record, record->findings);
}

cvet_status cvet_ask(cvet_invocation *invocation, cvet_strings paths, cvet_question *question,
                     void *context)
{
    cvet_scan_observer observer = {.context = invocation, .record = on_record};
    cvet_scan_options options;
    if (!cvet_prepare_scan(invocation, paths, &observer, &options)
        || options.input_count < paths.count)
        return CVET_BAD_ARGUMENT;
    if (options.host.order != CVET_ORDER_BOTH)
        return question(invocation, &options, &observer, context);
    options.host.order = CVET_ORDER_PARENT_FIRST;
    cvet_status status = question(invocation, &options, &observer, context);
    options.host.order = CVET_ORDER_CHILD_FIRST;
    if (status >= CVET_BAD_ARGUMENT)
        return status;
    if (cvet_wants_format(invocation, "text"))
        cvet_put(invocation->out, "\n");
    return cvet_worse(status, question(invocation, &options, NULL, context));
}

void cvet_put_supplier(cvet_output *out, const cvet_supplier *supplier)
{
    cvet_print(out, "%s", supplier->source);
    if (supplier->coordinates)
        cvet_print(out, " (%s)", supplier->coordinates);
    cvet_print(out, ", in the %s loader", supplier->loader);
}

void cvet_put_copies(cvet_output *out, const cvet_found_copy *copies, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const cvet_found_copy *copy = &copies[i];
        cvet_print_styled(out,
                          copy->state == CVET_COPY_LOADED ? CVET_STYLE_GOOD : CVET_STYLE_WARNING,
                          "  %-10s", state_names[copy->state]);
        cvet_put_supplier(out, &copy->supplier);
        /* An entry is worth naming where it is not simply the name that was sought. */
        if (copy->entry
            && (strstr(copy->entry, "-INF/versions/") || strstr(copy->entry, "-INF/classes/")
                || cvet_starts_with(cvet_bytes_of(copy->entry),
                                    cvet_bytes_of(copy->supplier.source))))
            cvet_print(out, ", as %s", copy->entry);
        cvet_print_line(out, "%s%s", copy->remark ? ": " : "", copy->remark ? copy->remark : "");
    }
}

static const struct {
    const char *name, *id;
} differences[CVET_DIFFERENCE_COUNT] = {
    [CVET_DIFFERENT_API] = {"different API", "different_api"},
    [CVET_DIFFERENT_CODE] = {"different code", "different_code"},
    [CVET_NOT_COMPARED] = {"not compared", "not_compared"},
    [CVET_IDENTICAL] = {"identical", "identical"},
};

const char *cvet_difference_name(cvet_difference difference)
{
    return differences[difference].name;
}

const char *cvet_difference_id(cvet_difference difference)
{
    return differences[difference].id;
}

json_t *cvet_json_append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *cvet_json_supplier(const cvet_supplier *supplier)
{
    return json_pack("{ss ss? ss}", "source", supplier->source, "coordinates",
                     supplier->coordinates, "loader", supplier->loader);
}

json_t *cvet_json_copies(const cvet_found_copy *copies, size_t count)
{
    json_t *array = json_array();
    for (const cvet_found_copy *copy = copies; count-- > 0; copy++)
        /* clang-format off */
        array = cvet_json_append(array, json_pack("{ss ss ss? ss? ss ss*}",
            "state", state_names[copy->state],
            "source", copy->supplier.source,
            "entry", copy->entry,
            "coordinates", copy->supplier.coordinates,
            "loader", copy->supplier.loader,
            "remark", copy->remark));
    /* clang-format on */
    return array;
}

json_t *cvet_json_strings(cvet_strings strings)
{
    json_t *array = json_array();
    for (size_t i = 0; i < strings.count; i++)
        array = cvet_json_append(array, json_string(strings.items[i]));
    return array;
}

void cvet_put_record(cvet_output *out, json_t *record)
{
    cvet_put_json(out, record);
    cvet_put(out, "\n");
}
