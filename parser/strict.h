/* Warnings: what the JVMS forbids and HotSpot tolerates. */
#ifndef CVET_PARSER_STRICT_H
#define CVET_PARSER_STRICT_H

#include "classvet/classfile.h"
#include "parser/checker.h"

/* For a class that has passed all of HotSpot's format checks. */
void cvet_check_strictly(const cvet_class *view, cvet_lax_attributes lax, const cvet_limits *limits,
                         cvet_report *report);

#endif
