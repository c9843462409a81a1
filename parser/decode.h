/* Finding the structures of a class file, apart from judging them. */
#ifndef CVET_PARSER_DECODE_H
#define CVET_PARSER_DECODE_H

#include "classvet/classfile.h"
#include "parser/report.h"

/* Decodes as far as it can, and reports what stopped it. NULL when memory runs out. */
cvet_class *cvet_decode_class(cvet_bytes bytes, cvet_report *report);

#endif
