#include "loader/method_search.h"

#include "loader/resolve_lookup.h"

enum {
    WORK_PER_SUPERTYPE = 32,
    BYTES_PER_WORK = 32,
};

void cvet_begin_method_search(cvet_method_search *s, const cvet_settings *settings)
{
    *s = (cvet_method_search){.work_left = settings->parsing.limits.work};
    s->status = cvet_worker_start(&s->worker, settings) ? CVET_OK : CVET_NO_MEMORY;
    s->arena = s->worker.verifying;
}

cvet_status cvet_end_method_search(cvet_method_search *s, cvet_report *report)
{
    cvet_status status = s->arena && s->arena->exhausted ? CVET_NO_MEMORY : s->status;
    if (status == CVET_REFUSED)
        cvet_report_limit(report, "the class", CVET_LIMIT_work,
                          s->worker.settings->parsing.limits.work);
    else if (status == CVET_UNREADABLE)
        cvet_report_message(report, CVET_RULE_ENTRY_UNREADABLE,
                            "it or a supertype could not be read again");
    cvet_worker_end(&s->worker);
    return status;
}

bool cvet_spend_on_method(cvet_method_search *s, uint64_t count)
{
    size_t size = s->method ? s->method->name.size + s->method->descriptor.size : 0;
    uint64_t work = count * (WORK_PER_SUPERTYPE + size / BYTES_PER_WORK);
    if (s->status == CVET_OK && work > s->work_left)
        s->status = CVET_REFUSED;
    s->work_left -= s->status == CVET_OK ? work : 0;
    return s->status == CVET_OK;
}

const cvet_declared_member *cvet_find_in_classes(cvet_method_search *s, cvet_loaded_class *start,
                                                 unsigned unwanted)
{
    cvet_resolution found = {0};
    if (cvet_spend_on_method(s, 1))
        s->status = cvet_look_up_inherited(&s->worker, start, s->method, unwanted, &found);
    return found.member;
}

ptrdiff_t cvet_count_defaults(cvet_method_search *s, cvet_loaded_class *start)
{
    cvet_resolution found = {0};
    size_t count = 0;
    if (cvet_spend_on_method(s, s->steps))
        s->status = cvet_look_up_default(&s->worker, start, s->method, &found, &count);
    return found.member ? (ptrdiff_t)count : -1;
}
