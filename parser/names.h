/* Judging names and descriptors as HotSpot does (JVMS 4.2 and 4.3). */
#ifndef CVET_PARSER_NAMES_H
#define CVET_PARSER_NAMES_H

#include "parser/pool.h"

enum {
    CVET_MOST_DIMENSIONS = 255,
    CVET_MOST_ARGUMENT_SLOTS = 255,
};

typedef struct {
    const cvet_text_map *map; /* that covers the text; a name as an identifier needs none */
    bool as_identifiers;      /* names are Java identifiers, as before version 49 */
} cvet_name_syntax;

static inline cvet_name_syntax cvet_name_syntax_of(const cvet_class *view)
{
    return (cvet_name_syntax){&view->pool->text_map, view->major_version < 49};
}

typedef struct {
    uint32_t count, slots;
} cvet_parameters;

/* A class name may be an array's descriptor. */
bool cvet_is_class_name(cvet_bytes text, cvet_name_syntax syntax);
bool cvet_is_field_name(cvet_bytes text, cvet_name_syntax syntax);
bool cvet_is_method_name(cvet_bytes text, cvet_name_syntax syntax);
bool cvet_is_field_descriptor(cvet_bytes text, cvet_name_syntax syntax);

/* Also leaves its parts in the spare room of `parts`, which it grows. False without memory too. */
bool cvet_is_method_descriptor(cvet_bytes text, cvet_name_syntax syntax, cvet_arena *arena,
                               cvet_descriptor_parts *parts, cvet_parameters *parameters);

static inline bool cvet_is_constructor_name(cvet_bytes name)
{
    return cvet_equal(name, CVET_LITERAL("<init>"));
}

static inline bool cvet_is_initializer_name(cvet_bytes name)
{
    return cvet_equal(name, CVET_LITERAL("<clinit>"));
}

/* Quicker forms for a legal method name, of which only those two start with <. Real names have such
 * sizes too often for a branch on that to be predicted. */
static inline bool cvet_legal_name_is_constructor(cvet_bytes name)
{
    return ((name.data[0] ^ (size_t)'<') | (name.size ^ (sizeof "<init>" - 1))) == 0;
}

static inline bool cvet_legal_name_is_initializer(cvet_bytes name)
{
    return ((name.data[0] ^ (size_t)'<') | (name.size ^ (sizeof "<clinit>" - 1))) == 0;
}

/* For a legal method descriptor. */
static inline bool cvet_returns_void(cvet_bytes descriptor)
{
    return descriptor.data[descriptor.size - 1] == 'V';
}

/* A method's flags as the JVM takes them: <clinit> is static and nothing else, whatever it says. */
static inline uint16_t cvet_effective_flags(const cvet_class *view, const cvet_member *method)
{
    return cvet_legal_name_is_initializer(cvet_text(view, method->name_index))
               ? CVET_ACC_STATIC
               : method->access_flags;
}

#endif
