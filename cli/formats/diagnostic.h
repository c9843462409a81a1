/* One finding as text for people. */
#ifndef CVET_CLI_FORMATS_DIAGNOSTIC_H
#define CVET_CLI_FORMATS_DIAGNOSTIC_H

#include "classvet/scan.h"
#include "cli/output.h"

/* "error[operand-type]" */
void cvet_put_label(cvet_output *out, cvet_severity severity, const char *id);

/* "lib/a.jar!/demo/Foo.class" */
void cvet_put_location(cvet_output *out, const cvet_record *record);

/* "stack: [Integer]   locals: [int, Integer]", with >marks< around the entry at fault. */
void cvet_put_frame(cvet_output *out, const cvet_frame_text *frame);

/* The message, the place, the code and frames around it, and a blank line. */
void cvet_put_finding(cvet_output *out, const cvet_record *record, const cvet_finding *finding);

#endif
