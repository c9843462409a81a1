/* Explaining one logged error against a deployment. */
#ifndef CVET_LINKER_DIAGNOSE_CAUSES_H
#define CVET_LINKER_DIAGNOSE_CAUSES_H

#include "linker/diagnose/log.h"
#include "linker/which/lookup.h"

typedef struct {
    cvet_inquiry *inquiry;
    cvet_arena *arena;
    const cvet_log *log;
    cvet_logged_error error; /* with what the jars add to the log's words */
    cvet_diagnosis diagnosis;
    cvet_string_list notes;
    cvet_lookup lookup; /* of the class whose copies are shown */
    cvet_found_copy *copies;
} cvet_case;

/* The cause "not-reproduced" is the one that explains nothing. */
CVET_PRINTF(3) void cvet_conclude(cvet_case *c, const char *cause, const char *format, ...);
CVET_PRINTF(2) void cvet_add_note(cvet_case *c, const char *format, ...);

static inline const char *cvet_dotted(const cvet_case *c, cvet_bytes name)
{
    return cvet_spell_class(c->arena, name, CVET_QUALIFIED);
}

/* Makes this class's copies the ones to show. Unless the application finds it, concludes so and
 * gives false. */
bool cvet_show_copies(cvet_case *c, cvet_bytes name);

/* NULL if the class is missing, or when memory runs out. */
cvet_loaded_class *cvet_load_named(cvet_case *c, cvet_loader *loader, cvet_bytes name);

/* Shows the class, and concludes if it cannot be defined or linked. */
bool cvet_explain_bad_class(cvet_case *c, cvet_bytes name);

void cvet_explain_missing_member(cvet_case *c);
void cvet_explain_abstract_method(cvet_case *c);

#endif
