/* What a jar, or an unpacked one, says of itself. Each call reads it anew, into `arena`, which is
 * exhausted when memory runs out. */
#ifndef CVET_LOADER_LAYOUT_JAR_FACTS_H
#define CVET_LOADER_LAYOUT_JAR_FACTS_H

#include "loader/layout/resources.h"

typedef struct {
    const char *main_class, *start_class; /* as written, trimmed; or NULL */
    const char *class_path_index;         /* Spring Boot's; or NULL */
    bool is_sealed;                       /* by the main section */
    cvet_name_map sealing;                /* the packages whose own section says either */
} cvet_jar_facts;

/* All zero if there is no manifest. */
cvet_jar_facts cvet_read_jar_facts(const cvet_container *container, cvet_arena *arena,
                                   cvet_reading *reading);

/* `package` has slashes, and none at its end. */
bool cvet_is_sealed(const cvet_jar_facts *facts, cvet_bytes package);

/* "group:artifact:version", or NULL if it carries none that is plainly its own. */
const char *cvet_read_coordinates(const cvet_container *container, cvet_arena *arena,
                                  cvet_reading *reading);

#endif
