/* Scripts of steps that both the library and a JVM can take. README.md describes them. */
#ifndef CVET_TESTS_RUNTIME_SCRIPT_H
#define CVET_TESTS_RUNTIME_SCRIPT_H

#include "loader/name_map.h"
#include "tests/runtime/engine.h"
#include "tests/runtime/fixture.h"

typedef struct {
    const char *place; /* for messages */
    const char *text, *expected;
} script_step;

typedef struct {
    CVET_VECTOR(script_step) steps;
    cvet_name_map containers; /* from a path to its file_list */
} script;

void add_step(script *s, script_step step);

/* Also saves them: as a jar if the path ends in ".jar", and otherwise as a directory. */
void add_container(script *s, const char *path, file_list files);

typedef enum {
    FROM_PATHS,
    FROM_MEMORY,
    FROM_CALLBACK,
} source_choice;

/* Each checks every step's result, or sets it where none is expected. `jdk` may be NULL for the
 * first. */
void run_on_library(script *s, const char *jdk, source_choice sources);
void run_on_jvm(script *s, const char *jdk, const char *flink_jar);

#endif
