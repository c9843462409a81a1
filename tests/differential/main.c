/* The differential tester: makes trials, and has HotSpot and classvet judge each. */
#include "forge/generate/long_method.h"
#include "loader/parallel.h"
#include "tests/differential/trial.h"

#include <ctype.h>
#include <err.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    BATCH = 2000,
    TRIALS_PER_SEED = 40,
};

static const struct {
    const char *name;
    unsigned share;
} kinds[] = {
#define X(name, share) {#name, share},
    CVET_TRIAL_KINDS(X)
#undef X
};

typedef struct {
    uint64_t seed;
    size_t count;
    cvet_trial_kind kind;
    const char *directory;
    cvet_strings jars;
    cvet_judges judges;
    cvet_choices choices;
    cvet_trials seeds;
    cvet_tally *tally;
    cvet_arena *arena; /* for one batch */
} run;

static void generate(run *r, cvet_generate_kind kind, cvet_trial *trial)
{
    cvet_generate_options options = {kind, .seed = cvet_random_bits(&r->choices)};
    cvet_generated made;
    if (cvet_generate(r->arena, &options, &made) != CVET_OK)
        errx(2, "cannot generate a class");
    *trial =
        (cvet_trial){{made.subject}, 1, .compiler = CVET_BY_GENERATOR, .origin = "the generator"};
    for (size_t i = 0; i < made.companion_count; i++)
        trial->files[trial->file_count++] = made.companions[i];
}

static void generate_long_method(run *r, cvet_trial *trial)
{
    *trial = (cvet_trial){.file_count = 1,
                          .compiler = CVET_BY_GENERATOR,
                          .origin = "the generator",
                          .description = "none"};
    cvet_choices choices = {.state = cvet_random_bits(&r->choices)};
    if (cvet_generate_long_method(r->arena, choices, &trial->files[0]) != CVET_OK)
        errx(2, "cannot generate a class");
}

static void take_away(cvet_trial *trial, size_t file)
{
    trial->files[file] = trial->files[--trial->file_count];
}

/* The JVM knows the subject by the name that it declares, so the jar must too. */
static void refile_subject(run *r, cvet_trial *trial)
{
    cvet_parse_result decoded;
    if (cvet_decode(r->arena, trial->files[0].bytes, &decoded) == CVET_NO_MEMORY
        || cvet_equal(trial->files[0].name, CVET_LITERAL("module-info")))
        return;
    cvet_bytes name = cvet_class_name_at(decoded.view, decoded.view->this_class);
    bool is_plain = name.size > 0 && name.size < 1000;
    for (size_t i = 0; i < name.size; i++)
        is_plain &= isalnum(name.data[i]) || (i > 0 && strchr("/$_", name.data[i]) && name.data[i]);
    trial->files[0].name = is_plain ? name : CVET_LITERAL("Misnamed");
    for (size_t i = trial->file_count; i-- > 1;)
        if (cvet_equal(trial->files[i].name, name))
            take_away(trial, i);
}

static void mutate(run *r, cvet_trial *trial, size_t file)
{
    cvet_mutate_options options = {cvet_random_bits(&r->choices), .as_supertype = file > 0};
    cvet_mutant mutant;
    if (cvet_mutate(r->arena, trial->files[file].bytes, &options, &mutant) != CVET_OK)
        errx(2, "cannot mutate a class");
    trial->files[file].bytes = mutant.bytes;
    trial->description = cvet_format(
        r->arena, "%s: %s", cvet_spell(r->arena, trial->files[file].name), mutant.description);
    refile_subject(r, trial);
}

static void choose_parent(run *r, cvet_trial *trial, bool needs_companion)
{
    uint32_t share = cvet_below(&r->choices, 100);
    *trial = r->seeds.items[cvet_below(&r->choices, r->seeds.count)];
    for (int tries = 0; needs_companion && trial->file_count == 1 && tries < 10; tries++)
        *trial = r->seeds.items[cvet_below(&r->choices, r->seeds.count)];
    if (needs_companion ? share < 25 || trial->file_count == 1 : share < 5)
        generate(r, CVET_GENERATE_TRICKY, trial);
    else if (!needs_companion && share < 16)
        generate(r, share == 5 ? CVET_GENERATE_MODULE : CVET_GENERATE_VALID, trial);
}

static void make_trial(run *r, cvet_trial *trial)
{
    cvet_trial_kind kind = r->kind;
    if (kind == CVET_TRIAL_MIXED) {
        kind = CVET_TRIAL_mutant;
        for (unsigned at = cvet_below(&r->choices, 100); at >= kinds[kind].share; kind++)
            at -= kinds[kind].share;
    }
    if (kind == CVET_TRIAL_mutant || kind == CVET_TRIAL_supertype) {
        choose_parent(r, trial, kind == CVET_TRIAL_supertype);
        mutate(r, trial,
               kind == CVET_TRIAL_mutant ? 0 : 1 + cvet_below(&r->choices, trial->file_count - 1));
    } else if (kind == CVET_TRIAL_long) {
        generate_long_method(r, trial);
    } else {
        generate(r, kind == CVET_TRIAL_tricky ? CVET_GENERATE_TRICKY : CVET_GENERATE_VALID, trial);
        trial->description = "none";
    }
    trial->kind = kind;
}

/* Whether the subject has a fault that no other class could mend. */
static bool is_invalid_alone(cvet_arena *arena, cvet_bytes bytes)
{
    cvet_parse_result parsed;
    cvet_verify_result verified;
    cvet_status status =
        cvet_parse(arena, bytes, &(cvet_parse_options){.release = CVET_DEFAULT_RELEASE}, &parsed);
    if (status == CVET_OK)
        status = cvet_verify(arena, parsed.view, &(cvet_verify_options){.verdict_only = true},
                             &verified);
    return status == CVET_INVALID;
}

/* Without one of its companions, a class that is invalid in its own right must stay invalid, and a
 * valid one must not become so. */
static void check_absences(run *r, const cvet_trial *trials, size_t count, size_t first_number)
{
    cvet_trial *reduced = CVET_NEW(r->arena, cvet_trial, count);
    size_t *indexes = CVET_NEW(r->arena, size_t, count);
    cvet_exit_if_exhausted(r->arena);
    size_t chosen = 0;
    for (size_t i = 0; i < count; i++) {
        cvet_outcome outcome = cvet_outcome_of(&trials[i]);
        if (trials[i].file_count == 1
            || !(outcome == CVET_BOTH_ACCEPT
                 || (outcome == CVET_SAME_ERROR
                     && is_invalid_alone(r->arena, trials[i].files[0].bytes))))
            continue;
        cvet_trial *trial = &reduced[chosen];
        indexes[chosen++] = i;
        *trial = trials[i];
        size_t file = 1 + (first_number + i) % (trial->file_count - 1);
        trial->description = cvet_format(r->arena, "%s; HotSpot also had %s", trial->description,
                                         cvet_spell(r->arena, trial->files[file].name));
        take_away(trial, file);
    }
    cvet_ask_classvet(&r->judges, r->arena, reduced, chosen);
    for (size_t k = 0; k < chosen; k++)
        cvet_count_absence(r->tally, &reduced[k], first_number + indexes[k],
                           (reduced[k].status == CVET_INVALID)
                               == (trials[indexes[k]].status == CVET_INVALID));
}

static void run_batch(run *r, size_t first_number, size_t count)
{
    cvet_arena_reset(r->arena);
    cvet_trial *trials = CVET_NEW(r->arena, cvet_trial, count);
    cvet_exit_if_exhausted(r->arena);
    for (size_t i = 0; i < count; i++)
        make_trial(r, &trials[i]);
    cvet_ask_both(&r->judges, r->arena, trials, count);
    for (size_t i = 0; i < count; i++)
        cvet_count_trial(r->tally, &trials[i], first_number + i);
    check_absences(r, trials, count, first_number);
}

static _Noreturn void show_usage(int status)
{
    (void)fputs(
        "usage: scripts/differential [OPTION...] [JAR...]\n"
        "Has the JDK 25 in CLASSVET_JDK25 and classvet judge mutants of the classes in the JARs\n"
        "(default: in that JDK) and generated classes, and saves every disagreement.\n"
        "  --seed N      default: the time\n"
        "  --count N     trials; default 20000\n"
        "  --jobs N      threads; default: the cores available\n"
        "  --kind KIND   only mutant, supertype, tricky, long or generated trials\n"
        "  --output DIR  for the disagreements; default: build/disagreements\n",
        status ? stderr : stdout);
    exit(status);
}

static uint64_t number_in(const char *text, uint64_t least, uint64_t most)
{
    char *end;
    uint64_t number = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || number < least || number > most)
        errx(2, "'%s' is not a number from %" PRIu64 " to %" PRIu64, text, least, most);
    return number;
}

static cvet_trial_kind kind_named(const char *name)
{
    for (cvet_trial_kind kind = CVET_TRIAL_mutant; kind < CVET_TRIAL_MIXED; kind++)
        if (strcmp(name, kinds[kind].name) == 0)
            return kind;
    show_usage(2);
}

static void read_options(run *r, int argc, char **argv)
{
    static const struct option options[] = {
        {"seed", required_argument, NULL, 's'},
        {"count", required_argument, NULL, 'c'},
        {"jobs", required_argument, NULL, 'j'},
        {"kind", required_argument, NULL, 'k'},
        {"output", required_argument, NULL, 'o'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    for (int option; (option = getopt_long(argc, argv, "j:o:h", options, NULL)) != -1;) {
        if (option == 's')
            r->seed = number_in(optarg, 0, INT64_MAX);
        else if (option == 'c')
            r->count = number_in(optarg, 1, INT32_MAX);
        else if (option == 'j')
            r->judges.jobs = (unsigned)number_in(optarg, 1, CVET_MOST_JOBS);
        else if (option == 'k')
            r->kind = kind_named(optarg);
        else if (option == 'o')
            r->directory = optarg;
        else
            show_usage(option == 'h' ? 0 : 2);
    }
    r->jars = (cvet_strings){(const char *const *)argv + optind, (size_t)(argc - optind)};
}

int main(int argc, char **argv)
{
    run r = {(uint64_t)time(NULL), 20000, CVET_TRIAL_MIXED, "disagreements",
             .judges.jobs = cvet_available_cores()};
    read_options(&r, argc, argv);
    r.judges.oracle =
        cvet_oracle_start(&(cvet_oracle_options){cvet_jdk25_or_skip(), .threads = r.judges.jobs});
    cvet_arena *lasting = cvet_arena_create(NULL);
    r.arena = cvet_arena_create(NULL);
    if (!r.judges.oracle || !lasting || !r.arena)
        errx(2, "cannot start");
    r.choices.state = r.seed;
    if (r.kind == CVET_TRIAL_mutant || r.kind == CVET_TRIAL_supertype || r.kind == CVET_TRIAL_MIXED)
        r.seeds = cvet_choose_seeds(&r.judges, lasting, &r.choices, r.jars,
                                    r.count / TRIALS_PER_SEED + 1);
    printf("Seed %" PRIu64 ": %zu trials, from %zu real classes.\n", r.seed, r.count,
           r.seeds.count);
    (void)fflush(stdout);
    r.tally = cvet_start_tally(lasting, r.directory, r.seed);
    for (size_t done = 0; done < r.count; done += BATCH)
        run_batch(&r, done, r.count - done < BATCH ? r.count - done : BATCH);
    bool passes = cvet_finish_tally(r.tally, &r.judges);
    cvet_oracle_stop(r.judges.oracle);
    cvet_arena_destroy(r.arena);
    cvet_arena_destroy(lasting);
    return passes ? 0 : 1;
}
