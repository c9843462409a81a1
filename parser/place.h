/* Saying where in a class file a finding is. */
#ifndef CVET_PARSER_PLACE_H
#define CVET_PARSER_PLACE_H

#include "classvet/classfile.h"
#include "parser/report.h"

/* Sets the finding's offset, its path and, inside a method, its method. `at` points into the view's
 * bytes or just past them. The path is found from the offset, so checks carry no context. */
CVET_COLD void cvet_place_finding(cvet_arena *arena, const cvet_class *view, const uint8_t *at,
                                  cvet_finding *finding);

/* Adds a finding at `at`. */
CVET_COLD CVET_PRINTF(5) void cvet_report_at(cvet_report *report, const cvet_class *view,
                                             const uint8_t *at, cvet_rule rule, const char *format,
                                             ...);

/* Where a constant's tag is. */
const uint8_t *cvet_constant_start(const cvet_class *view, uint32_t index);

static inline const uint8_t *cvet_attribute_start(const cvet_attribute *attribute)
{
    return attribute->body.data - 6;
}

#endif
