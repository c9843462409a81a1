/* What every other header builds on: statuses, byte strings, limits and memory. */
#ifndef CLASSVET_BASE_H
#define CLASSVET_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define CVET_BEGIN_DECLARATIONS extern "C" {
#define CVET_END_DECLARATIONS }
#else
#define CVET_BEGIN_DECLARATIONS
#define CVET_END_DECLARATIONS
#endif

#define CVET_API __attribute__((visibility("default")))
#define CVET_MUST_USE __attribute__((warn_unused_result))

CVET_BEGIN_DECLARATIONS

#define CVET_VERSION "0.1.0"

/* Four verdicts, then the failures that are no verdict. Of two statuses, the greater wins. */
typedef enum {
    CVET_OK,           /* valid */
    CVET_INCOMPLETE,   /* no fault found, but the answer needs a class that is missing */
    CVET_REFUSED,      /* past a limit, so not judged */
    CVET_INVALID,      /* a JVM would reject it */
    CVET_UNREADABLE,   /* the operating system would not give us the bytes */
    CVET_BAD_ARGUMENT, /* the call itself was wrong */
    CVET_NO_MEMORY,
} cvet_status;

/* "valid", "incomplete", "refused", "invalid", and so on. Static. */
CVET_API const char *cvet_status_name(cvet_status status);

/* Borrowed bytes, not terminated. Text from a class file is modified UTF-8. */
typedef struct {
    const uint8_t *data;
    size_t size;
} cvet_bytes;

typedef struct {
    const char *const *items;
    size_t count;
} cvet_strings;

/* field, name on the command line, default, what it bounds */
#define CVET_LIMITS(X)                                                                             \
    X(class_bytes, "class-bytes", 64ULL << 20, "bytes in a class file or manifest")                \
    X(work, "work", 1ULL << 28, "slot operations to verify one class")                             \
    X(frame_bytes, "frame-bytes", 256ULL << 20, "bytes of frames held for one method")             \
    X(hierarchy_depth, "hierarchy-depth", 4096, "levels of supertypes")                            \
    X(annotation_depth, "annotation-depth", 256, "levels of nested annotation values")             \
    X(archive_entries, "archive-entries", 1000000, "entries in an archive")                        \
    X(nested_bytes, "nested-bytes", 512ULL << 20, "bytes in a nested archive")                     \
    X(inflated_bytes, "inflated-bytes", 8ULL << 30, "bytes inflated from one input")               \
    X(archive_depth, "archive-depth", 8, "levels of nested archives")                              \
    X(releases, "releases", 64, "distinct multi-release versions in an application")

/* Input past a limit is CVET_REFUSED. A field left zero takes its default. */
typedef struct {
#define X(field, ...) uint64_t field;
    CVET_LIMITS(X)
#undef X
} cvet_limits;

/* `limits` with each zero replaced by its default. NULL gives all the defaults. */
CVET_API cvet_limits cvet_limits_or_default(const cvet_limits *limits);

/* Wherever one is asked for, NULL means malloc and free. Both functions may be called from any
 * thread that uses the library. `allocate` aligns as malloc does, and returns NULL to fail. */
typedef struct {
    void *(*allocate)(void *context, size_t size);
    void (*release)(void *context, void *block);
    void *context;
} cvet_allocator;

/* Owns the results of parsing and verifying. One thread at a time may use an arena. */
typedef struct cvet_arena cvet_arena;

/* Copies `allocator`. Returns NULL when memory runs out. */
CVET_API cvet_arena *cvet_arena_create(const cvet_allocator *allocator);

/* Ends the life of every result in the arena, and keeps some memory for the next ones. After
 * CVET_NO_MEMORY, every call on the arena gives CVET_NO_MEMORY until it is reset. */
CVET_API void cvet_arena_reset(cvet_arena *arena);

/* Accepts NULL. */
CVET_API void cvet_arena_destroy(cvet_arena *arena);

CVET_END_DECLARATIONS

#endif
