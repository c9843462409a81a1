/* What the commands which, conflicts and diagnose share. */
#ifndef CVET_CLI_FORMATS_INQUIRY_H
#define CVET_CLI_FORMATS_INQUIRY_H

#include "classvet/inquiry.h"
#include "cli/formats/json.h"

/* Asks a question about `paths`: once, or under each order for --order both. */
typedef cvet_status cvet_question(cvet_invocation *invocation, const cvet_scan_options *options,
                                  const cvet_scan_observer *observer, void *context);
cvet_status cvet_ask(cvet_invocation *invocation, cvet_strings paths, cvet_question *question,
                     void *context);

static inline bool cvet_wants_format(const cvet_invocation *invocation, const char *format)
{
    return strcmp(invocation->options.format, format) == 0;
}

/* "lib/a.jar (group:a:1.0), in the host loader" */
void cvet_put_supplier(cvet_output *out, const cvet_supplier *supplier);
void cvet_put_copies(cvet_output *out, const cvet_found_copy *copies, size_t count);

/* "different API" and so on, and for JSON "different_api". */
const char *cvet_difference_name(cvet_difference difference);
const char *cvet_difference_id(cvet_difference difference);

/* NULL when memory runs out. */
json_t *cvet_json_supplier(const cvet_supplier *supplier);
json_t *cvet_json_copies(const cvet_found_copy *copies, size_t count);
json_t *cvet_json_strings(cvet_strings strings);

/* Takes the references to both, and gives the array; or NULL if either is NULL. */
json_t *cvet_json_append(json_t *array, json_t *item);

/* As cvet_put_json, and ends the line. */
void cvet_put_record(cvet_output *out, json_t *record);

#endif
