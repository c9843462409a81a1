/* A case of a *.cases file becomes several trials: its defect and its twin, at each version. */
#ifndef CVET_TESTS_RULES_TRIAL_H
#define CVET_TESTS_RULES_TRIAL_H

#include "classvet/scan.h"
#include "tests/support/assembler.h"

#define NO_RULE CVET_RULE_COUNT

typedef struct {
    const char *title; /* "code.cases:12: aaload needs an array (defect, version 49)" */
    cvet_scan_options options;
    const cvet_assembled_class *classes; /* the first is judged */
    size_t class_count;
    cvet_bytes jar; /* if its data is set, it stands for the classes */

    cvet_status status;
    cvet_rule rule;        /* the first error or, when valid, one of the warnings; or NO_RULE */
    cvet_rule absent_rule; /* or NO_RULE */
    int32_t pc;
    const char *error;       /* in classvet's finding, or NULL for none */
    const char *missing;     /* or NULL for whatever is */
    const char *jvm_verdict; /* NULL where another trial asks the JVM the same */
} trial;

typedef CVET_VECTOR(trial) trials;

/* Appends the file's trials, which live in `arena`. Exits if the file is malformed. */
void read_cases(cvet_arena *arena, const char *path, trials *all);

/* `traits` are the words after `jar`. NULL data if one is unknown. */
cvet_bytes pack_jar(cvet_arena *arena, const trial *packed, const char *traits);

#endif
