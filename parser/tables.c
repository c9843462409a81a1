/* The names and defaults behind the public enumerations. */
#include "classvet/finding.h"
#include "parser/compiler.h"

const char *cvet_status_name(cvet_status status)
{
    static const char *const names[] = {
        [CVET_OK] = "valid",
        [CVET_INCOMPLETE] = "incomplete",
        [CVET_REFUSED] = "refused",
        [CVET_INVALID] = "invalid",
        [CVET_UNREADABLE] = "unreadable",
        [CVET_BAD_ARGUMENT] = "bad argument",
        [CVET_NO_MEMORY] = "out of memory",
    };
    return (size_t)status < CVET_COUNT_OF(names) ? names[status] : "unknown";
}

cvet_limits cvet_limits_or_default(const cvet_limits *limits)
{
    cvet_limits chosen = limits ? *limits : (cvet_limits){0};
#define X(field, name, default_value, unit)                                                        \
    if (chosen.field == 0)                                                                         \
        chosen.field = (default_value);
    CVET_LIMITS(X)
#undef X
    return chosen;
}

const char *cvet_jvm_error_name(cvet_jvm_error error)
{
    static const char *const names[] = {
#define X(name) [CVET_JVM_##name] = #name,
        CVET_JVM_ERRORS(X)
#undef X
    };
    return (size_t)error < CVET_COUNT_OF(names) ? names[error] : NULL;
}

const cvet_rule_info *cvet_describe_rule(cvet_rule rule)
{
    static const cvet_rule_info rules[] = {
#define CVET_RULE(name, id, severity, error, ...)                                                  \
    {id, CVET_SEVERITY_##severity, CVET_JVM_##error, __VA_ARGS__},
#include "classvet/rules.def"
#undef CVET_RULE
    };
    return (size_t)rule < CVET_COUNT_OF(rules) ? &rules[rule] : NULL;
}
