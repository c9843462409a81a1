/* Saying why a class fails, where the fault may be another's. */
#include "loader/loader.h"
#include "parser/bytes.h"

enum {
    MOST_CYCLE_STEPS = 8
};

static const char *spell(cvet_arena *arena, cvet_bytes name)
{
    return cvet_spell_class(arena, name, CVET_QUALIFIED);
}

/* Follows the supertypes that were blamed, which have all been loaded. */
static const char *describe_cycle(cvet_arena *arena, cvet_worker *worker,
                                  const cvet_loaded_class *loaded)
{
    cvet_bytes seen[MOST_CYCLE_STEPS];
    const char *chain = spell(arena, loaded->info.name);
    for (size_t step = 0; step < MOST_CYCLE_STEPS && loaded && loaded->blamed; step++) {
        cvet_bytes next = cvet_symbol_text(loaded->blamed);
        seen[step] = loaded->info.name;
        chain = cvet_format(arena, "%s -> %s", chain, spell(arena, next));
        for (size_t i = 0; i <= step; i++)
            if (cvet_equal(seen[i], next))
                return chain;
        loaded = cvet_load(loaded->loader, worker, loaded->blamed);
    }
    arena->exhausted |= !loaded;
    return cvet_format(arena, "%s -> ...", chain);
}

void cvet_report_failure(cvet_report *report, cvet_worker *worker, const cvet_loaded_class *loaded,
                         const cvet_verdict *verdict)
{
    const cvet_finding *fault = verdict->fault;
    cvet_arena *arena = report->arena;
    if (verdict->culprit == loaded) {
        cvet_report_copy(report, fault);
    } else if (!verdict->culprit) {
        cvet_report_add(report, fault->rule, "%s: %s", fault->message,
                        describe_cycle(arena, worker, loaded));
    } else {
        bool is_inherited_as_is =
            verdict->status != CVET_INVALID || fault->rule == CVET_RULE_WRONG_NAME;
        cvet_report_add(report, is_inherited_as_is ? fault->rule : CVET_RULE_INVALID_SUPERTYPE,
                        "its supertype %s %s%s%s: %s", spell(arena, verdict->culprit->info.name),
                        verdict == loaded->loading ? "cannot be loaded" : "fails verification",
                        fault->method ? " in " : "",
                        fault->method ? cvet_spell(arena, cvet_bytes_of(fault->method)) : "",
                        fault->message)
            ->error = fault->error;
    }
}
