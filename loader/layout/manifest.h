/* A jar's manifest, parsed as a JVM does. */
#ifndef CVET_LOADER_LAYOUT_MANIFEST_H
#define CVET_LOADER_LAYOUT_MANIFEST_H

#include "parser/arena.h"

enum {
    CVET_LARGEST_MANIFEST = 16000000 /* that a JVM reads */
};

typedef struct {
    cvet_bytes name;     /* in any case */
    cvet_bytes folded;   /* the value, with the line breaks that continue it */
    bool starts_section; /* other than the main one; then the attribute is Name */
} cvet_manifest_attribute;

/* Start one with {.rest = text}. */
typedef struct {
    cvet_bytes rest;
    size_t line;       /* the last one read, from 1 */
    const char *fault; /* what is wrong with that line, or NULL */
} cvet_manifest_reader;

/* False at the end of the text, or at a fault. The attribute borrows from the text. */
CVET_MUST_USE bool cvet_next_attribute(cvet_manifest_reader *reader, cvet_manifest_attribute *out);

/* The value, terminated. NULL data when memory runs out. */
cvet_bytes cvet_unfold(cvet_arena *arena, cvet_bytes folded);

/* What decides where a JVM looks for classes. */
typedef struct {
    cvet_bytes class_path; /* folded; NULL data if there is none */
    bool is_multi_release, has_main_class;
    const char *fault; /* or NULL */
    size_t fault_line;
} cvet_manifest;

cvet_manifest cvet_parse_manifest(cvet_bytes text);

#endif
