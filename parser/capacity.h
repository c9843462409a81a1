/* Sizes that the format allows, but that crash HotSpot as it defines the class. */
#ifndef CVET_PARSER_CAPACITY_H
#define CVET_PARSER_CAPACITY_H

#include "classvet/classfile.h"
#include "parser/report.h"

/* For a class that has passed the format checks. False after reporting a limit. */
bool cvet_check_table_sizes(const cvet_class *view, cvet_report *report);

#endif
