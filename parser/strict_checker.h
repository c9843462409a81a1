/* What the strict checks share. They report and return false as the format checks do, and call
 * those where they can: CVET_WARN_UNLESS turns the finding into a warning. */
#ifndef CVET_PARSER_STRICT_CHECKER_H
#define CVET_PARSER_STRICT_CHECKER_H

#include "parser/checker.h"

typedef enum {
    CVET_CLASS_SIGNATURE,
    CVET_METHOD_SIGNATURE,
    CVET_FIELD_SIGNATURE,
} cvet_signature_kind;

/* What has been worked out about a constant, so that it is done once. */
typedef struct {
    uint8_t signature_kinds : 3; /* a bit for each that it has passed as */
    bool has_inner_class_entry : 1;
    bool has_parameter_count : 1;
    uint8_t parameter_count;
} cvet_constant_notes;

/* The values that are left to read at one level of an annotation. */
typedef struct {
    uint16_t count;
    bool are_named;
} cvet_value_list;

typedef struct {
    cvet_checker c;
    const cvet_limits *limits;
    cvet_constant_notes *notes;
    CVET_VECTOR(cvet_value_list) outer_values;
    const cvet_code *mapped_code;
    CVET_VECTOR(bool) is_boundary; /* its room has one for each pc of `mapped_code` */
    bool is_broken[CVET_RULE_COUNT];
} cvet_strict_checker;

/* A checker for a class that cvet_parse has finished with, and what it must give back. */
typedef struct {
    cvet_class view; /* a copy, since the format checks ask for one that they may change */
    cvet_arena_mark mark;
} cvet_second_pass;

/* False when memory runs out. Names are judged by today's syntax, whatever the version. */
bool cvet_begin_second_pass(cvet_second_pass *pass, const cvet_class *view, cvet_report *report,
                            cvet_checker *c);
void cvet_end_second_pass(const cvet_second_pass *pass, const cvet_checker *c);

/* Gives the report's last finding this rule, unless it is a refusal. */
CVET_COLD void cvet_restate_last(cvet_report *report, cvet_rule rule);

/* A rule is not checked again once it is broken, which bounds both findings and time. */
#define CVET_WARN_UNLESS(s, rule, check)                                                           \
    do {                                                                                           \
        if (!(s)->is_broken[CVET_RULE_##rule] && CVET_UNLIKELY(!(check))) {                        \
            (s)->is_broken[CVET_RULE_##rule] = true;                                               \
            cvet_restate_last((s)->c.report, CVET_RULE_##rule);                                    \
        }                                                                                          \
    } while (0)

/* Whether an instruction starts at `pc`, or the code ends there. True in code that cannot be
 * decoded, which is the verifier's to report. */
bool cvet_is_boundary(cvet_strict_checker *s, const cvet_code *code, uint32_t pc);

/* The u2s at `at` are the start and length of a variable's range in `code`. */
bool cvet_check_variable_range(cvet_strict_checker *s, const cvet_code *code, const uint8_t *at);

/* The u2 at `at` is known to be the index of a Utf8. */
bool cvet_check_signature(cvet_strict_checker *s, const uint8_t *at, cvet_signature_kind kind);

/* Annotations, parameter annotations or AnnotationDefault. */
bool cvet_check_annotations(cvet_strict_checker *s, const cvet_attribute *attribute);

/* `place` is one of CVET_IN_*. In CVET_IN_CODE, `member` is the method. */
bool cvet_check_type_annotations(cvet_strict_checker *s, const cvet_attribute *attribute,
                                 unsigned place, const cvet_member *member);

void cvet_check_attributes_strictly(cvet_strict_checker *s, cvet_lax_attributes lax);

#endif
