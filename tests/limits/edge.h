/* Inputs at the edges of the format. Each is a jar, made to a size. Running out of memory aborts.
 */
#ifndef CVET_TESTS_LIMITS_EDGE_H
#define CVET_TESTS_LIMITS_EDGE_H

#include "classvet/bytecode.h"
#include "forge/model.h"
#include "parser/spelling.h"
#include "tests/support/zip_builder.h"

/* A jar, and the class and method that are being added to it. */
typedef struct {
    cvet_arena *arena;
    cvet_arena *class_arena; /* reset after each class */
    CVET_VECTOR(cvet_zip_item) entries;
    uint16_t version;
    cvet_model model;
    cvet_model_code *method;
    cvet_buffer code, frames, table; /* the last is any attribute's body */
    unsigned frame_count;
    size_t after_last_frame;
} jar;

typedef struct {
    const char *name, *description; /* in which N is the size */
    void (*build)(jar *, unsigned size);
    unsigned size;
    uint16_t version;
    cvet_status verdict, verdict_at_tenth;
    bool has_long_dump; /* more than linear in the classes' bytes */
} edge;

/* Each ends with a row of zeros. */
extern const edge format_edges[], code_edges[], hierarchy_edges[], archive_edges[];

/* NULL past the last. */
const edge *edge_at(size_t index);

cvet_bytes build_edge(cvet_arena *arena, const edge *which, unsigned size);

typedef struct {
    cvet_status status;
    char message[300]; /* of the first finding on the last class with any; or empty */
} edge_outcome;

/* Builds a jar of this version, and scans it with the default limits. */
edge_outcome scan_built(void (*build)(jar *, unsigned size), uint16_t version, unsigned size);

enum {
    LONGEST = 65535,
    STATIC = CVET_ACC_STATIC,
    INTERFACE = CVET_ACC_PUBLIC | CVET_ACC_INTERFACE | CVET_ACC_ABSTRACT,
};

#define OBJECT "java/lang/Object"

/* These strings last until the class ends. */
#define TEXT(j, ...) cvet_format((j)->class_arena, __VA_ARGS__)
const char *repeat(jar *j, const char *text, size_t count);
/* A method descriptor whose parameters are of the classes numbered from `first`. */
const char *taking_classes(jar *j, unsigned first, unsigned count);

void add_entry(jar *j, const char *name, cvet_bytes data);
cvet_bytes end_jar(jar *j); /* and starts another */

void begin_class(jar *j, const char *name, const char *superclass);
void implement(jar *j, const char *name);
cvet_bytes write_class(jar *j);
void end_class(jar *j); /* files it under its name */

uint16_t utf8(jar *j, const char *text);
uint16_t class_named(jar *j, const char *name);
uint16_t reference(jar *j, cvet_tag tag, const char *owner, const char *name, const char *type);
/* A new Class constant, even where an equal one is there. */
uint16_t another_class(jar *j, uint16_t name);

cvet_model_member *add_field(jar *j, unsigned flags, const char *name, const char *type);
cvet_model_member *add_native(jar *j, unsigned flags, const char *name, const char *type);
/* Its body is `table`, which starts afresh. */
void add_attribute(jar *j, cvet_model_attributes *attributes, const char *name);

/* max_stack and max_locals are as large as can be. */
void begin_method(jar *j, unsigned flags, const char *name, const char *type);
void add_handler(jar *j, size_t start, size_t end, size_t handler);
/* Each puts a frame at the end of the code, which the caller completes. */
void begin_frame(jar *j, uint8_t extended_kind);
void same_frame(jar *j);
void end_method(jar *j);

/* A class T with one static method, which ends in a return. */
void begin_only_method(jar *j, const char *type);
void end_only_method(jar *j);

void put_bytes(cvet_buffer *buffer, const unsigned *bytes, size_t count);

#define PUT(buffer, ...)                                                                           \
    put_bytes(buffer, (unsigned[]){__VA_ARGS__}, sizeof((unsigned[]){__VA_ARGS__}) / sizeof(int))
#define EMIT(j, ...) PUT(&(j)->code, __VA_ARGS__)
#define OP(mnemonic) CVET_OP_##mnemonic
#define U2(value) (unsigned)(value) >> 8, (unsigned)(value)
#define U4(value) U2((unsigned)(value) >> 16), U2(value)
#define EACH(i, count) for (unsigned i = 0; (i) < (count); (i)++)

enum {
    FRAME_ONE_STACK_ITEM = 247,
    FRAME_SAME = 251,
    FRAME_FULL = 255,
    ITEM_INT = 1,
    ITEM_OBJECT = 7,
};

#endif
