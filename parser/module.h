/* Module descriptors (JVMS 4.7.25). */
#ifndef CVET_PARSER_MODULE_H
#define CVET_PARSER_MODULE_H

#include "classvet/classfile.h"
#include "parser/report.h"

/* Judges a decoded module-info.class. */
void cvet_check_module(const cvet_class *view, cvet_report *report);

#endif
