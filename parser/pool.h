/* The constant pool as the parser indexes it. Only cvet_tag_at takes any index; the other functions
 * trust that a constant has the kind they name, which cvet_parse proves for all that it checks. */
#ifndef CVET_PARSER_POOL_H
#define CVET_PARSER_POOL_H

#include "classvet/classfile.h"
#include "parser/bytes.h"
#include "parser/hash.h"
#include "parser/text_map.h"

enum {
    CVET_FIRST_CONSTANT_AT = 10,
    CVET_LONGEST_REHASHED_TEXT = 1024,
};

/* The roles in which a Utf8 has passed its check, so that each is checked once. */
typedef enum {
    CVET_AS_CLASS_NAME = 1,
    CVET_AS_FIELD_NAME = 2,
    CVET_AS_METHOD_NAME = 4,
    CVET_AS_FIELD_DESCRIPTOR = 8,
    CVET_AS_METHOD_DESCRIPTOR = 16,
    CVET_WITH_WIDE_PARAMETER = 32, /* not a role, but found along with the last */
} cvet_text_role;

/* The indexes of two Utf8s. */
typedef struct {
    uint16_t descriptor, name;
} cvet_typed_name;

typedef struct {
    uint32_t offset; /* of what follows the tag; for a Utf8, of the text */
    union {
        uint32_t hash;          /* of a Utf8, at least a long one that members share; else 0 */
        cvet_typed_name member; /* of a constant that has a NameAndType, once it is checked */
    };
    uint16_t second; /* a method descriptor's parameter slots; otherwise the u2 after `first` */
    uint16_t first;  /* a Utf8's size; otherwise the first u2 after the tag */
    uint8_t tag;
    uint8_t lead;           /* a Utf8's first byte, if it has one; or that of the member's name */
    uint8_t roles;          /* cvet_text_role */
    uint8_t attribute_kind; /* what a Utf8 means as an attribute's name, plus one; 0: not known */
} cvet_pool_entry;

/* A method descriptor, taken apart: one of these for each slot of its parameters, and then one for
 * its result. */
typedef struct {
    uint32_t name_at; /* for L: from the start of the text map */
    uint16_t name_size;
    uint8_t dimensions;
    uint8_t letter; /* of the element; K and E for the second slots of J and D */
} cvet_descriptor_part;

typedef CVET_VECTOR(cvet_descriptor_part) cvet_descriptor_parts;

struct cvet_pool {
    cvet_pool_entry *entries;
    /* The constants of each tag as a list that ends in 0. Checks take one kind at a time,
     * since the order in the file is none that a processor can predict. */
    uint16_t *with_tag[CVET_TAG_Package + 1];
    size_t unusual_outside_text; /* bytes that are zero or not ASCII */
    size_t header;               /* the offset where the constants that were decoded end */
    size_t end;                  /* the offset up to which the file was decoded */

    /* Set by cvet_parse. */
    cvet_text_map text_map;
    uint16_t *descriptors; /* the method descriptors whose parts were kept */
    size_t descriptor_count;
    cvet_descriptor_parts parts;  /* of those, in the same order */
    uint16_t overlong_descriptor; /* one whose parameters take over 255 slots, or 0 */
    size_t unusual_in_text;       /* bytes of the Utf8s that are zero or not ASCII */
    struct {
        size_t locals, stack, code;
    } most;             /* that any one method has */
    bool is_verifiable; /* it found no fault that a JVM would */
};

#define CVET_FOR_EACH_CONSTANT(index, view, tag)                                                   \
    for (const uint16_t *index##_at = (view)->pool->with_tag[tag]; index##_at; index##_at = NULL)  \
        for (uint32_t index; ((index) = *index##_at++) != 0;)

/* What the format checks note of a method's code, to spare the verifier a search. */
typedef struct {
    cvet_code code;
    cvet_bytes stack_map;
    bool has_inner_variable; /* one whose range starts or ends inside the code */
} cvet_checked_code;

static inline const cvet_checked_code *cvet_checked(const cvet_code *code)
{
    return (const cvet_checked_code *)code;
}

static inline cvet_tag cvet_tag_at(const cvet_class *view, uint32_t index)
{
    return index < view->pool_count ? (cvet_tag)view->pool->entries[index].tag : CVET_TAG_None;
}

static inline const cvet_pool_entry *cvet_entry(const cvet_class *view, uint32_t index)
{
    return &view->pool->entries[index];
}

static inline cvet_bytes cvet_text(const cvet_class *view, uint32_t utf8)
{
    const cvet_pool_entry *entry = cvet_entry(view, utf8);
    return (cvet_bytes){view->bytes.data + entry->offset, entry->first};
}

static inline cvet_bytes cvet_class_text(const cvet_class *view, uint32_t class_index)
{
    return cvet_text(view, cvet_entry(view, class_index)->first);
}

/* Of a field or method reference, or a dynamic constant or call site. */
static inline const cvet_pool_entry *cvet_name_and_type(const cvet_class *view, uint32_t index)
{
    return cvet_entry(view, cvet_entry(view, index)->second);
}

static inline uint32_t cvet_text_hash(const cvet_class *view, uint32_t utf8)
{
    uint32_t hash = cvet_entry(view, utf8)->hash;
    return hash ? hash : cvet_hash(cvet_text(view, utf8));
}

/* For text that many constants may share. Only while the class is being parsed. */
CVET_INLINE uint32_t cvet_remember_hash(const cvet_class *view, uint32_t utf8)
{
    return view->pool->entries[utf8].hash = cvet_text_hash(view, utf8);
}

static inline uint32_t cvet_combine_hashes(uint32_t name_hash, uint32_t descriptor_hash)
{
    return name_hash * 31 + descriptor_hash;
}

static inline uint32_t cvet_member_hash(const cvet_class *view, uint32_t name, uint32_t descriptor)
{
    return cvet_combine_hashes(cvet_text_hash(view, name), cvet_text_hash(view, descriptor));
}

static inline const cvet_attribute *cvet_attribute_of(cvet_attributes attributes,
                                                      cvet_attribute_kind kind)
{
    for (size_t i = 0; i < attributes.count; i++)
        if (attributes.items[i].kind == kind)
            return &attributes.items[i];
    return NULL;
}

/* Whether ldc or a bootstrap method can take such a constant. */
static inline bool cvet_is_loadable(cvet_tag tag)
{
    return (tag >= CVET_TAG_Integer && tag <= CVET_TAG_String)
           || (tag >= CVET_TAG_MethodHandle && tag <= CVET_TAG_Dynamic);
}

/* The class-file version that introduced a tag; 0 for a byte that is none. */
unsigned cvet_first_version_of(uint8_t tag);

CVET_CONST const char *cvet_attribute_name(cvet_attribute_kind kind);

#endif
