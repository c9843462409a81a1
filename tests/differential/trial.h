/* One class with what it needs, and what HotSpot and classvet say of it. These programs exit when
 * memory runs out or a judge fails. */
#ifndef CVET_TESTS_DIFFERENTIAL_TRIAL_H
#define CVET_TESTS_DIFFERENTIAL_TRIAL_H

#include "classvet/forge.h"
#include "classvet/scan.h"
#include "forge/choice.h"
#include "parser/spelling.h"
#include "tests/support/oracle.h"

enum {
    CVET_MOST_TRIAL_FILES = 7
};

/* name, its share of a mixed run */
#define CVET_TRIAL_KINDS(X)                                                                        \
    X(mutant, 66)   /* of a real class or a generated one */                                       \
    X(supertype, 8) /* an unchanged class under a mutant */                                        \
    X(tricky, 23)                                                                                  \
    X(long, 1)      /* a method that HotSpot must lengthen, near the limits */                     \
    X(generated, 2) /* must be valid */

typedef enum {
#define X(name, share) CVET_TRIAL_##name,
    CVET_TRIAL_KINDS(X)
#undef X
    CVET_TRIAL_MIXED
} cvet_trial_kind;

typedef enum {
    CVET_BY_JAVAC, /* or by a tool that does not say */
    CVET_BY_SCALAC,
    CVET_BY_KOTLINC,
    CVET_BY_GENERATOR,
    CVET_COMPILER_COUNT
} cvet_compiler;

typedef struct {
    cvet_class_file files[CVET_MOST_TRIAL_FILES]; /* the subject, then its companions */
    size_t file_count;
    cvet_trial_kind kind;
    cvet_compiler compiler;
    const char *origin, *description;

    cvet_oracle_answer hotspot;
    bool depends_on_method_order; /* HotSpot accepted it, but rejects one of its methods alone */
    cvet_status status;
    const char *error, *rule, *message; /* of the first error, else empty */
    cvet_strings missing;
} cvet_trial;

/* judge.c */
typedef struct {
    cvet_oracle *oracle;
    unsigned jobs;
    const char *platform; /* classvet's JDK; NULL for its built-in outline */
} cvet_judges;

void cvet_exit_if_exhausted(const cvet_arena *arena);
cvet_bytes cvet_jar_of(cvet_arena *arena, const cvet_trial *trial);
void cvet_ask_classvet(const cvet_judges *judges, cvet_arena *arena, cvet_trial *trials,
                       size_t count);
void cvet_ask_both(const cvet_judges *judges, cvet_arena *arena, cvet_trial *trials, size_t count);

/* seeds.c: up to `wanted` small classes, each with the companions that it needs. Without jars they
 * come from the JDK. */
typedef CVET_VECTOR(cvet_trial) cvet_trials;
cvet_trials cvet_choose_seeds(const cvet_judges *judges, cvet_arena *arena, cvet_choices *choices,
                              cvet_strings jars, size_t wanted);

/* tally.c */
typedef enum {
    CVET_BOTH_ACCEPT,
    CVET_SAME_ERROR,
    CVET_HOTSPOT_LACKS_CLASS, /* so any status but valid agrees */
    /* The rest are saved. */
    CVET_HOTSPOT_DIED,
    CVET_EITHER_VERDICT, /* and classvet takes the stricter */
    CVET_OTHER_ERROR,
    CVET_WRONGLY_ACCEPTED,
    CVET_WRONGLY_REJECTED,
    CVET_GENERATED_INVALID,
    CVET_CHANGED_BY_ABSENCE,
    CVET_OUTCOME_COUNT
} cvet_outcome;

typedef struct cvet_tally cvet_tally;

cvet_tally *cvet_start_tally(cvet_arena *arena, const char *directory, uint64_t seed);
cvet_outcome cvet_outcome_of(const cvet_trial *trial);
void cvet_count_trial(cvet_tally *tally, const cvet_trial *trial, size_t number);
/* For a trial that was judged again with a companion taken away. */
void cvet_count_absence(cvet_tally *tally, const cvet_trial *trial, size_t number, bool is_right);
/* Prints the totals and a shrunk example of each kind of disagreement. True if the run passes. */
bool cvet_finish_tally(cvet_tally *tally, const cvet_judges *judges);

#endif
