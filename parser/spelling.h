/* Turning class-file text into strings for people. Every result is terminated, valid UTF-8, and
 * lives in the arena. When memory runs out the result is "" and the arena is exhausted. */
#ifndef CVET_PARSER_SPELLING_H
#define CVET_PARSER_SPELLING_H

#include "parser/arena.h"
#include "parser/descriptor.h"

#include <stdarg.h>

CVET_PRINTF(2) const char *cvet_format(cvet_arena *arena, const char *format, ...);
__attribute__((format(printf, 2, 0))) const char *
cvet_format_list(cvet_arena *arena, const char *format, va_list arguments);

/* Modified or standard UTF-8, whole. U+FFFD stands for a malformed byte, a lone surrogate or NUL.
 */
const char *cvet_to_utf8(cvet_arena *arena, cvet_bytes text);

/* The same with dots for slashes: "java.util.Map$Entry". */
const char *cvet_to_dotted(cvet_arena *arena, cvet_bytes class_name);

/* A finding's `method`. Each part is cut at 8 KiB, since any number of methods can share it. */
const char *cvet_identify_method(cvet_arena *arena, cvet_bytes name, cvet_bytes descriptor);

/* The rest are for messages, and cut very long text short with "...". */
const char *cvet_spell(cvet_arena *arena, cvet_bytes text);

typedef enum {
    CVET_QUALIFIED, /* java.lang.String */
    CVET_SIMPLE,    /* String */
} cvet_name_style;

/* The name in a Class constant, which may be an array's: "java.lang.String[]". */
const char *cvet_spell_class(cvet_arena *arena, cvet_bytes name, cvet_name_style style);

const char *cvet_spell_type(cvet_arena *arena, cvet_field_type type, cvet_name_style style);

/* A field descriptor, or V: "int[]". One that is malformed is given as it is. */
const char *cvet_spell_descriptor(cvet_arena *arena, cvet_bytes descriptor, cvet_name_style style);

/* "size(int, String)", or with its result "int size(int, String)". */
const char *cvet_spell_call(cvet_arena *arena, cvet_bytes name, cvet_bytes descriptor,
                            cvet_name_style style);
const char *cvet_spell_method(cvet_arena *arena, cvet_bytes name, cvet_bytes descriptor,
                              cvet_name_style style);

#endif
