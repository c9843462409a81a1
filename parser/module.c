#include "parser/module.h"

void cvet_check_module(const cvet_class *view, cvet_report *report)
{
    (void)view;
    (void)report;
}
