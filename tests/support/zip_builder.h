/* Zip archives for tests, sound or damaged. Every field left zero gives what the jar tool would.
 * Running out of memory aborts. */
#ifndef CVET_TESTS_SUPPORT_ZIP_BUILDER_H
#define CVET_TESTS_SUPPORT_ZIP_BUILDER_H

#include "parser/arena.h"
#include "parser/bytes.h"

typedef struct {
    cvet_bytes name, data;
    cvet_bytes extra, comment; /* in the central directory */
    uint16_t flags;
    uint16_t declared_method;
    bool is_stored;
    bool is_streamed;    /* with its sizes after its data */
    bool shares_data;    /* with the item before it, whose name alone differs */
    bool has_bad_header; /* the local one */
    bool has_bad_crc, has_bad_data;
    int64_t size_error, packed_size_error; /* added to what the central directory declares */
} cvet_zip_item;

typedef struct {
    cvet_bytes prefix;
    bool adjusts_offsets; /* to count the prefix */
    bool is_zip64;
    cvet_bytes gap; /* after the central directory */
    cvet_bytes comment, trailer;
    int count_error;
    uint16_t disk;
} cvet_zip_shape;

cvet_bytes cvet_build_zip(cvet_arena *arena, cvet_zip_shape shape, const cvet_zip_item *items,
                          size_t count);

/* CVET_BUILD_ZIP(arena, shape, {.name = ..., .data = ...}, ...) */
#define CVET_BUILD_ZIP(arena, shape, ...)                                                          \
    cvet_build_zip(arena, shape, (cvet_zip_item[]){__VA_ARGS__},                                   \
                   CVET_COUNT_OF(((cvet_zip_item[]){__VA_ARGS__})))

#endif
