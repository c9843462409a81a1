/* Text to class files, well-formed or not. tests/rules/README.md gives the syntax. */
#ifndef CVET_TESTS_SUPPORT_ASSEMBLER_H
#define CVET_TESTS_SUPPORT_ASSEMBLER_H

#include "parser/arena.h"

/* The usual class-file version of a test. */
#define CVET_ASSEMBLER_VERSION 52

typedef struct {
    const char *name; /* "demo/Foo": as declared, unless `filed` gave another */
    cvet_bytes bytes;
} cvet_assembled_class;

typedef struct {
    CVET_VECTOR(cvet_assembled_class) classes; /* in the order of the source */
    const char *error;                         /* NULL on success */
    unsigned error_line;
    int32_t here; /* the pc of the first label named "here", or -1 */
} cvet_assembly;

/* The result is in `arena`. `version` is for the classes that state none. */
cvet_assembly cvet_assemble(cvet_arena *arena, cvet_bytes source, uint16_t version);

#endif
