/* An editable class, and its writer. Nothing here judges: any field may hold any value.
 *
 * A model lives in an arena and borrows the bytes put into it. Failures stick, to the arena or to
 * `overflowed`, and cvet_write_model reports them, so code that builds a class checks only that. */
#ifndef CVET_FORGE_MODEL_H
#define CVET_FORGE_MODEL_H

#include "classvet/classfile.h"
#include "forge/buffer.h"

typedef struct {
    uint8_t tag;      /* CVET_TAG_None, as after a long or double, writes nothing */
    cvet_bytes bytes; /* a Utf8's text; otherwise all that follows the tag */
} cvet_model_constant;

typedef struct {
    uint16_t name_index;
    cvet_bytes body;              /* after `code`, if there is one */
    struct cvet_model_code *code; /* or NULL */
    int32_t length_error;         /* added to the length that is written */
} cvet_model_attribute;

typedef CVET_VECTOR(cvet_model_attribute) cvet_model_attributes;

typedef struct cvet_model_code {
    uint16_t max_stack, max_locals;
    cvet_bytes bytes;
    CVET_VECTOR(cvet_handler) handlers;
    cvet_model_attributes attributes; /* only their bodies are written */
} cvet_model_code;

typedef struct {
    uint16_t access_flags, name_index, descriptor_index;
    cvet_model_attributes attributes;
} cvet_model_member;

typedef CVET_VECTOR(cvet_model_member) cvet_model_members;

typedef struct {
    cvet_arena *arena;
    uint32_t magic;
    uint16_t minor_version, major_version;
    CVET_VECTOR(cvet_model_constant) pool; /* by index, so the first is unused */
    uint16_t access_flags, this_class, super_class;
    CVET_VECTOR(uint16_t) interfaces;
    cvet_model_members fields, methods;
    cvet_model_attributes attributes;
    cvet_bytes trailing; /* after the end of the class */
    bool overflowed;     /* a constant did not fit the pool */

    /* Private: a hash table of the first `indexed` constants. */
    uint16_t *slots;
    size_t slot_count, indexed;
} cvet_model;

/* A class with nothing in it, not even a name. */
void cvet_init_model(cvet_model *model, cvet_arena *arena, uint16_t major_version);

/* Takes any class whose structures fit the file, and writing it back gives the same bytes.
 * Returns CVET_OK, CVET_INVALID or CVET_NO_MEMORY. */
CVET_MUST_USE cvet_status cvet_read_model(cvet_model *model, cvet_arena *arena, cvet_bytes bytes);

/* The file, in the model's arena. CVET_REFUSED if a count or length does not fit its field. */
CVET_MUST_USE cvet_status cvet_write_model(const cvet_model *model, cvet_bytes *file);

/* Adds a constant, even if it is there already. Copies `bytes`. Returns its index, or 0. */
uint16_t cvet_append_constant(cvet_model *model, uint8_t tag, cvet_bytes bytes);

/* Each finds the constant or adds it, and returns its index, or 0 on failure. */
uint16_t cvet_pool_constant(cvet_model *model, uint8_t tag, cvet_bytes bytes);
uint16_t cvet_pool_utf8(cvet_model *model, cvet_bytes text);
/* Any but a Utf8, from what follows its tag read as one number: a value's bits, an index,
 * `first << 16 | second`, or `kind << 16 | index`. */
uint16_t cvet_pool_number(cvet_model *model, cvet_tag tag, uint64_t bits);
/* A Class, String, MethodType, Module or Package. */
uint16_t cvet_pool_named(cvet_model *model, cvet_tag tag, cvet_bytes text);
uint16_t cvet_pool_class(cvet_model *model, cvet_bytes name);
uint16_t cvet_pool_name_and_type(cvet_model *model, cvet_bytes name, cvet_bytes descriptor);
/* A Fieldref, Methodref or InterfaceMethodref. */
uint16_t cvet_pool_reference(cvet_model *model, cvet_tag tag, cvet_reference reference);

/* The bytes after a tag (for Utf8, before the text); 0 for a value that is no tag. */
size_t cvet_size_after_tag(uint8_t tag);

/* As cvet_constant_at, cvet_utf8_at and cvet_class_name_at. */
cvet_constant cvet_model_constant_at(const cvet_model *model, size_t index);
cvet_bytes cvet_model_utf8_at(const cvet_model *model, size_t index);
cvet_bytes cvet_model_class_name_at(const cvet_model *model, size_t index);

/* Each returns what it added, or NULL. A member or attribute moves when its list grows. */
cvet_model_member *cvet_add_member(cvet_model *model, cvet_model_members *members,
                                   uint16_t access_flags, cvet_bytes name, cvet_bytes descriptor);
cvet_model_attribute *cvet_add_attribute(cvet_model *model, cvet_model_attributes *attributes,
                                         cvet_bytes name, cvet_bytes body);
cvet_model_code *cvet_add_code(cvet_model *model, cvet_model_member *method);

/* The first of that name, or NULL. */
cvet_model_attribute *cvet_attribute_named(const cvet_model *model,
                                           const cvet_model_attributes *attributes,
                                           cvet_bytes name);

/* A method's first code, or NULL. */
cvet_model_code *cvet_code_of(const cvet_model_member *method);

#endif
