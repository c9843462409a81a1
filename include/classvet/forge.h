/* Test inputs for any JVM or bytecode tool: generating, mutating and shrinking classes.
 *
 * Results live in the arena. The same arguments give the same bytes on every machine, within one
 * version of the library. */
#ifndef CLASSVET_FORGE_H
#define CLASSVET_FORGE_H

#include "classvet/base.h"

CVET_BEGIN_DECLARATIONS

typedef enum {
    CVET_GENERATE_VALID,  /* a class that a JVM defines and links, needing only java.base */
    CVET_GENERATE_TRICKY, /* one small method, valid or not, dense in the subtler rules */
    CVET_GENERATE_MODULE, /* a valid module-info.class */
} cvet_generate_kind;

/* Zero is the default for every field. */
typedef struct {
    cvet_generate_kind kind;
    uint64_t seed;
    cvet_bytes choices;     /* a fuzzer's bytes, which make the choices until they run out */
    unsigned major_version; /* 0: any up to that of Java 25 */
    const char *name;       /* with slashes; NULL for "gen/Subject". A module ignores it */
} cvet_generate_options;

typedef struct {
    cvet_bytes name; /* with slashes */
    cvet_bytes bytes;
} cvet_class_file;

typedef struct {
    cvet_class_file subject;
    const cvet_class_file *companions; /* valid classes that a tricky one may need */
    size_t companion_count;
} cvet_generated;

/* Returns CVET_OK, CVET_NO_MEMORY, or CVET_BAD_ARGUMENT for a version that does not exist or has
 * no such kind of class. `options` may be NULL. */
CVET_API CVET_MUST_USE cvet_status cvet_generate(cvet_arena *arena,
                                                 const cvet_generate_options *options,
                                                 cvet_generated *result);

/* Zero is the default for every field. */
typedef struct {
    uint64_t seed;
    unsigned edits;    /* 0: usually one, sometimes a few */
    size_t most_bytes; /* of the mutant; 0 for no limit */
    bool as_supertype; /* favour what a subclass can see: flags, members and supertypes */
} cvet_mutate_options;

typedef struct {
    cvet_bytes bytes;
    const char *description; /* such as "methods[2]: swap an opcode; downgrade the version" */
} cvet_mutant;

/* Takes any bytes: those that are no class get byte edits. The mutant differs from them.
 * Returns CVET_OK or CVET_NO_MEMORY. `options` may be NULL. */
CVET_API CVET_MUST_USE cvet_status cvet_mutate(cvet_arena *arena, cvet_bytes bytes,
                                               const cvet_mutate_options *options,
                                               cvet_mutant *result);

/* Whether `candidate`, which is valid during the call, still shows what is being looked for. */
typedef bool (*cvet_predicate)(void *context, cvet_bytes candidate);

/* Removes structures, then bytes, while `holds` does. Returns CVET_OK, CVET_NO_MEMORY, or
 * CVET_BAD_ARGUMENT if it does not hold for `bytes`. `holds` must not use `arena`. */
CVET_API CVET_MUST_USE cvet_status cvet_shrink(cvet_arena *arena, cvet_bytes bytes,
                                               cvet_predicate holds, void *context,
                                               cvet_bytes *smallest);

CVET_END_DECLARATIONS

#endif
