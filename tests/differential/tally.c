/* Counting outcomes, and saving the disagreements. */
#include "loader/name_map.h"
#include "tests/differential/trial.h"
#include "tests/support/files.h"

#include <ctype.h>
#include <err.h>
#include <inttypes.h>
#include <stdio.h>

static const char *const outcome_names[CVET_OUTCOME_COUNT] = {
    [CVET_HOTSPOT_DIED] = "hotspot-died",
    [CVET_EITHER_VERDICT] = "either-verdict",
    [CVET_OTHER_ERROR] = "other-error",
    [CVET_WRONGLY_ACCEPTED] = "wrongly-accepted",
    [CVET_WRONGLY_REJECTED] = "wrongly-rejected",
    [CVET_GENERATED_INVALID] = "generated-invalid",
    [CVET_CHANGED_BY_ABSENCE] = "changed-by-absence",
};

/* Rows of the totals: each trial counts in the first, and in one of each group after it. */
enum {
    VERSION_ROWS = 1,
    COMPILER_ROWS = VERSION_ROWS + 5,
    KIND_ROWS = COMPILER_ROWS + CVET_COMPILER_COUNT,
    ROW_COUNT = KIND_ROWS + CVET_TRIAL_MIXED,
    MOST_SHRUNK = 60,
    BY_CHANCE = 10, /* other errors that a short run may have beyond one in a thousand */
};
static const char *const row_names[ROW_COUNT] = {"all",
                                                 "version 45-48",
                                                 "version 49",
                                                 "version 50",
                                                 "version 51-54",
                                                 "version 55-",
                                                 "from javac",
                                                 "from scalac",
                                                 "from kotlinc",
                                                 "from generator",
#define X(name, share) "kind " #name,
                                                 CVET_TRIAL_KINDS(X)
#undef X
};

/* Disagreements with the same outcome, rule and start of HotSpot's message. */
typedef struct {
    const char *key;
    cvet_outcome outcome;
    size_t count, number;
    cvet_trial smallest;
} disagreement;

struct cvet_tally {
    cvet_arena *arena, *scratch;
    const char *directory;
    uint64_t seed;
    size_t rows[ROW_COUNT][CVET_OUTCOME_COUNT];
    size_t absences, wrong_absences;
    cvet_name_map by_key;
    CVET_VECTOR(disagreement *) disagreements;
};

cvet_tally *cvet_start_tally(cvet_arena *arena, const char *directory, uint64_t seed)
{
    cvet_tally tally = {arena, cvet_scratch_of(arena), directory, .seed = seed};
    cvet_tally *copy = cvet_copy(arena, &tally, 1, sizeof tally);
    cvet_exit_if_exhausted(arena);
    return copy;
}

static bool has_killed_hotspot(const cvet_trial *trial)
{
    return strcmp(trial->hotspot.verdict, CVET_ORACLE_CRASH) == 0
           || strcmp(trial->hotspot.verdict, CVET_ORACLE_HANG) == 0;
}

/* HotSpot may overwrite a table and not notice. */
static bool has_no_fixed_verdict(const cvet_trial *trial)
{
    return trial->depends_on_method_order
           || strcmp(trial->rule, cvet_describe_rule(CVET_RULE_PUBLIC_PRIVATE_METHOD)->id) == 0;
}

cvet_outcome cvet_outcome_of(const cvet_trial *trial)
{
    const char *verdict = trial->hotspot.verdict;
    if (strcmp(verdict, CVET_ORACLE_VALID) == 0)
        return trial->status == CVET_OK      ? CVET_BOTH_ACCEPT
               : has_no_fixed_verdict(trial) ? CVET_EITHER_VERDICT
                                             : CVET_WRONGLY_REJECTED;
    if (has_killed_hotspot(trial))
        return trial->status == CVET_OK ? CVET_WRONGLY_ACCEPTED : CVET_HOTSPOT_DIED;
    if (trial->kind == CVET_TRIAL_generated)
        return CVET_GENERATED_INVALID;
    if (trial->status == CVET_OK)
        return CVET_WRONGLY_ACCEPTED;
    if (strcmp(verdict, "NoClassDefFoundError") == 0)
        return CVET_HOTSPOT_LACKS_CLASS;
    bool is_same = trial->status == CVET_INVALID && strcmp(verdict, trial->error) == 0;
    return is_same ? CVET_SAME_ERROR : CVET_OTHER_ERROR;
}

/* Takes the plain words of HotSpot's message, and leaves out names and numbers. */
static const char *key_of(cvet_arena *arena, const cvet_trial *trial, cvet_outcome outcome)
{
    const char *words = "";
    const char *word = outcome == CVET_CHANGED_BY_ABSENCE ? "" : trial->hotspot.message;
    for (int taken = 0; *word && taken < 7; word += strspn(word, " \n")) {
        size_t size = strcspn(word, " \n");
        size_t letters =
            isalpha((unsigned char)*word) ? 1 + strspn(word + 1, "abcdefghijklmnopqrstuvwxyz") : 0;
        if (letters == size) {
            words = cvet_format(arena, "%s %.*s", words, (int)size, word);
            taken++;
        }
        word += size;
    }
    return cvet_format(arena, "%s: HotSpot %s%s; classvet %s %s %s", outcome_names[outcome],
                       trial->hotspot.verdict, words, cvet_status_name(trial->status), trial->error,
                       trial->rule);
}

static const char *save(const cvet_tally *tally, const cvet_trial *trial, cvet_outcome outcome,
                        size_t number, const char *suffix)
{
    cvet_arena *arena = tally->scratch;
    const char *path = cvet_format(arena, "%s/%s/%" PRIu64 "-%zu%s", tally->directory,
                                   outcome_names[outcome], tally->seed, number, suffix);
    const char *report = cvet_format(
        arena,
        "seed %" PRIu64 ", trial %zu: %s of %s from %s\nedits: %s\nHotSpot: %s %s\n"
        "classvet: %s %s [%s] %s%s\n",
        tally->seed, number, row_names[KIND_ROWS + trial->kind],
        cvet_spell(arena, trial->files[0].name), trial->origin, trial->description,
        trial->hotspot.verdict, trial->hotspot.message, cvet_status_name(trial->status),
        trial->error, trial->rule, trial->message,
        trial->status == CVET_INCOMPLETE && trial->missing.count ? trial->missing.items[0] : "");
    cvet_bytes jar = cvet_jar_of(arena, trial);
    cvet_exit_if_exhausted(arena);
    cvet_write_file_or_exit(cvet_format(arena, "%s/report.txt", path), cvet_bytes_of(report));
    cvet_write_file_or_exit(cvet_format(arena, "%s/subject.class", path), trial->files[0].bytes);
    cvet_write_file_or_exit(cvet_format(arena, "%s/all.jar", path), jar);
    return path;
}

static cvet_bytes kept(cvet_arena *arena, cvet_bytes bytes)
{
    return (cvet_bytes){cvet_copy(arena, bytes.data, bytes.size, 1), bytes.size};
}

static void note_disagreement(cvet_tally *tally, const cvet_trial *trial, cvet_outcome outcome,
                              size_t number)
{
    cvet_arena *arena = tally->arena;
    cvet_arena_reset(tally->scratch);
    save(tally, trial, outcome, number, "");
    const char *key = cvet_format(arena, "%s", key_of(tally->scratch, trial, outcome));
    void **slot = cvet_name_map_insert(arena, &tally->by_key, cvet_bytes_of(key));
    cvet_exit_if_exhausted(arena);
    if (!*slot) {
        *slot = cvet_copy(arena, &(disagreement){key, .outcome = outcome}, 1, sizeof(disagreement));
        if (!*slot || !CVET_APPEND(arena, &tally->disagreements, *slot))
            errx(2, "out of memory");
    }
    disagreement *d = *slot;
    if (d->count++ > 0 && d->smallest.files[0].bytes.size <= trial->files[0].bytes.size)
        return;
    d->number = number;
    d->smallest = *trial;
    d->smallest.description = cvet_format(arena, "%s", trial->description);
    for (size_t i = 0; i < trial->file_count; i++)
        d->smallest.files[i] = (cvet_class_file){kept(arena, trial->files[i].name),
                                                 kept(arena, trial->files[i].bytes)};
}

static size_t version_row(cvet_bytes bytes)
{
    unsigned version = bytes.size >= 8 ? cvet_u2(bytes.data + 6) : 0;
    return (size_t)VERSION_ROWS + (version >= 49) + (version >= 50) + (version >= 51)
           + (version >= 55);
}

void cvet_count_trial(cvet_tally *tally, const cvet_trial *trial, size_t number)
{
    cvet_outcome outcome = cvet_outcome_of(trial);
    tally->rows[0][outcome]++;
    tally->rows[version_row(trial->files[0].bytes)][outcome]++;
    tally->rows[COMPILER_ROWS + trial->compiler][outcome]++;
    tally->rows[KIND_ROWS + trial->kind][outcome]++;
    if (outcome >= CVET_HOTSPOT_DIED)
        note_disagreement(tally, trial, outcome, number);
}

void cvet_count_absence(cvet_tally *tally, const cvet_trial *trial, size_t number, bool is_right)
{
    tally->absences++;
    tally->wrong_absences += !is_right;
    if (!is_right)
        note_disagreement(tally, trial, CVET_CHANGED_BY_ABSENCE, number);
}

typedef struct {
    const cvet_judges *judges;
    cvet_arena *arena;
    disagreement *wanted;
} search;

static bool disagrees_alike(void *context, cvet_bytes candidate)
{
    const search *s = context;
    cvet_trial *trial = &s->wanted->smallest;
    cvet_arena_reset(s->arena);
    trial->files[0].bytes = candidate;
    cvet_ask_both(s->judges, s->arena, trial, 1);
    cvet_outcome outcome = cvet_outcome_of(trial);
    return outcome == s->wanted->outcome
           && strcmp(key_of(s->arena, trial, outcome), s->wanted->key) == 0;
}

static void show_disagreement(cvet_tally *tally, const cvet_judges *judges, disagreement *d,
                              bool may_shrink)
{
    search s = {judges, tally->scratch, d};
    const char *suffix = "";
    cvet_bytes smallest;
    /* Each candidate that kills the JVM would cost a restart. */
    if (may_shrink && !has_killed_hotspot(&d->smallest)
        && cvet_shrink(tally->arena, d->smallest.files[0].bytes, disagrees_alike, &s, &smallest)
               == CVET_OK
        && disagrees_alike(&s, smallest)) {
        suffix = "-shrunk";
        save(tally, &d->smallest, d->outcome, d->number, suffix);
    }
    printf("%6zu %s\n       %s/%s/%" PRIu64 "-%zu%s\n", d->count, d->key, tally->directory,
           outcome_names[d->outcome], tally->seed, d->number, suffix);
}

static void show_row(const char *name, const size_t *counts)
{
    size_t total = 0;
    for (size_t i = 0; i < CVET_OUTCOME_COUNT; i++)
        total += counts[i];
    size_t compared = counts[CVET_SAME_ERROR] + counts[CVET_OTHER_ERROR];
    if (total > 0)
        printf("%-15s %8zu %8zu %8zu %8zu %8zu %8zu %8zu %8.3f%%\n", name, total,
               counts[CVET_BOTH_ACCEPT], counts[CVET_HOTSPOT_LACKS_CLASS], counts[CVET_SAME_ERROR],
               counts[CVET_OTHER_ERROR], counts[CVET_WRONGLY_ACCEPTED],
               counts[CVET_WRONGLY_REJECTED],
               compared ? 100.0 * (double)counts[CVET_SAME_ERROR] / (double)compared : 100.0);
}

bool cvet_finish_tally(cvet_tally *tally, const cvet_judges *judges)
{
    printf(
        "                             both    class     same    other  wrongly  wrongly      same\n"
        "                  trials   accept  missing    error    error accepted rejected     "
        "error\n");
    for (size_t row = 0; row < ROW_COUNT; row++)
        show_row(row_names[row], tally->rows[row]);
    const size_t *all = tally->rows[0];
    printf("\nHotSpot crashed or hung on %zu, and rejected %zu classes generated as valid.\n"
           "On %zu, the bytes do not fix its verdict.\n"
           "With a needed class taken away, %zu of %zu verdicts changed that should not.\n",
           all[CVET_HOTSPOT_DIED], all[CVET_GENERATED_INVALID], all[CVET_EITHER_VERDICT],
           tally->wrong_absences, tally->absences);
    for (size_t i = 0; i < tally->disagreements.count; i++) {
        (void)fflush(stdout);
        show_disagreement(tally, judges, tally->disagreements.items[i], i < MOST_SHRUNK);
    }
    return all[CVET_WRONGLY_ACCEPTED] + all[CVET_WRONGLY_REJECTED] + all[CVET_GENERATED_INVALID]
                   + tally->wrong_absences
               == 0
           && all[CVET_OTHER_ERROR] <= all[CVET_SAME_ERROR] / 999 + BY_CHANCE;
}
