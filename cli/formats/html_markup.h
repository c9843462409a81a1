/* What the parts of the page share. */
#ifndef CVET_CLI_FORMATS_HTML_MARKUP_H
#define CVET_CLI_FORMATS_HTML_MARKUP_H

#include "cli/formats/html.h"

/* Writes `markup` as it is, with each %s as escaped text (nothing for NULL) and each %zu as a
 * number. Attributes must be in single or double quotes. */
CVET_PRINTF(2) void cvet_put_markup(cvet_output *out, const char *markup, ...);

/* The last part of a path. */
const char *cvet_short_source(const char *source);

/* The loaders with their jars, and a line from each winner to the jar that it hides. */
void cvet_put_picture(cvet_output *out, cvet_arena *arena, const cvet_conflict_report *report);

extern const char cvet_page_style[];

#endif
