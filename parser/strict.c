#include "parser/strict.h"

void cvet_check_strictly(const cvet_class *view, const cvet_limits *limits, cvet_report *report)
{
    (void)view;
    (void)limits;
    (void)report;
}
