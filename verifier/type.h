/* Verification types (JVMS 4.10.1.2), each one small integer: equal types are equal integers. */
#ifndef CVET_VERIFIER_TYPE_H
#define CVET_VERIFIER_TYPE_H

#include "classvet/base.h"

/* From the low bits up: four of kind, eight of array dimensions, and twenty of payload. */
typedef uint32_t cvet_type;

enum {
    CVET_TOP,
    CVET_INT,
    CVET_FLOAT,
    CVET_NULL,
    CVET_LONG,
    CVET_LONG_HALF, /* the second slot */
    CVET_DOUBLE,
    CVET_DOUBLE_HALF,
    CVET_UNINITIALIZED_THIS,
    CVET_UNINITIALIZED,  /* payload: the pc of its `new` */
    CVET_RETURN_ADDRESS, /* payload: the pc of its subroutine */
    CVET_REFERENCE,      /* payload: the name of the class, or of an array's element */
    CVET_VOID,

    CVET_KIND_BITS = 15,
    CVET_ONE_DIMENSION = 1 << 4,
    CVET_PAYLOAD_SHIFT = 12,
    CVET_MOST_NAMES = 1 << 20,
};

#define CVET_PRIMITIVE_LETTERS "BCDFIJSZ"
#define CVET_KNOWN_CLASSES(X)                                                                      \
    X(OBJECT, "java/lang/Object")                                                                  \
    X(STRING, "java/lang/String")                                                                  \
    X(CLASS, "java/lang/Class")                                                                    \
    X(THROWABLE, "java/lang/Throwable")                                                            \
    X(CLONEABLE, "java/lang/Cloneable")                                                            \
    X(SERIALIZABLE, "java/io/Serializable")                                                        \
    X(METHOD_HANDLE, "java/lang/invoke/MethodHandle")                                              \
    X(METHOD_TYPE, "java/lang/invoke/MethodType")

/* The first names are the primitive elements of arrays, then the classes that the rules mention. */
enum {
    CVET_LAST_PRIMITIVE_NAME = sizeof CVET_PRIMITIVE_LETTERS - 2,
#define X(id, name) CVET_NAME_##id,
    CVET_KNOWN_CLASSES(X)
#undef X
    CVET_KNOWN_NAME_COUNT
};

enum {
#define X(id, name) CVET_##id = CVET_NAME_##id << CVET_PAYLOAD_SHIFT | CVET_REFERENCE,
    CVET_KNOWN_CLASSES(X)
#undef X
};

static inline cvet_type cvet_make_type(unsigned kind, uint32_t payload)
{
    return payload << CVET_PAYLOAD_SHIFT | kind;
}

static inline unsigned cvet_kind_of(cvet_type type)
{
    return type & CVET_KIND_BITS;
}

static inline unsigned cvet_dimensions_of(cvet_type type)
{
    return type >> 4 & 255;
}

static inline uint32_t cvet_payload_of(cvet_type type)
{
    return type >> CVET_PAYLOAD_SHIFT;
}

static inline cvet_type cvet_element_of(cvet_type array)
{
    return cvet_make_type(CVET_REFERENCE, cvet_payload_of(array));
}

static inline cvet_type cvet_array_of(cvet_type type, unsigned dimensions)
{
    return type + dimensions * CVET_ONE_DIMENSION;
}

/* For one of CVET_PRIMITIVE_LETTERS. */
static inline cvet_type cvet_primitive_array(uint8_t letter, unsigned dimensions)
{
    static const uint8_t names['Z' + 1] = {
        ['B'] = 0, ['C'] = 1, ['D'] = 2, ['F'] = 3, ['I'] = 4, ['J'] = 5, ['S'] = 6, ['Z'] = 7,
    };
    return cvet_array_of(cvet_make_type(CVET_REFERENCE, names[letter]), dimensions);
}

static inline bool cvet_has_primitive_element(cvet_type reference)
{
    return cvet_payload_of(reference) <= CVET_LAST_PRIMITIVE_NAME;
}

/* For a letter of a descriptor, of its parts, or of the opcode table. Top for that of a reference.
 */
static inline cvet_type cvet_type_of_letter(int letter)
{
    static const uint8_t types['z' + 1] = {
        ['B'] = CVET_INT,    ['C'] = CVET_INT,         ['I'] = CVET_INT,  ['S'] = CVET_INT,
        ['Z'] = CVET_INT,    ['F'] = CVET_FLOAT,       ['J'] = CVET_LONG, ['K'] = CVET_LONG_HALF,
        ['D'] = CVET_DOUBLE, ['E'] = CVET_DOUBLE_HALF, ['N'] = CVET_NULL, ['V'] = CVET_VOID,
    };
    return types[letter];
}

static inline bool cvet_is_wide(cvet_type type)
{
    return (type | (CVET_LONG ^ CVET_DOUBLE)) == CVET_DOUBLE;
}

static inline bool cvet_is_half(cvet_type type)
{
    return type == CVET_LONG_HALF || type == CVET_DOUBLE_HALF;
}

static inline bool cvet_is_uninitialized(cvet_type type)
{
    return type == CVET_UNINITIALIZED_THIS || cvet_kind_of(type) == CVET_UNINITIALIZED;
}

/* Null, or an initialized object or array. */
static inline bool cvet_is_object(cvet_type type)
{
    return cvet_kind_of(type) == CVET_REFERENCE || type == CVET_NULL;
}

static inline bool cvet_is_any_reference(cvet_type type)
{
    unsigned kinds = 1 << CVET_REFERENCE | 1 << CVET_NULL | 1 << CVET_UNINITIALIZED
                     | 1 << CVET_UNINITIALIZED_THIS;
    return kinds >> cvet_kind_of(type) & 1;
}

#endif
