/* From the constant pool to types. What may have to decode one gives top, or NULL, on failure. */
#ifndef CVET_VERIFIER_POOL_TYPES_H
#define CVET_VERIFIER_POOL_TYPES_H

#include "verifier/context.h"

bool cvet_start_types(cvet_verifier *v);

cvet_type cvet_intern_class(cvet_verifier *v, cvet_bytes name);
cvet_type cvet_decode_field_type(cvet_verifier *v, uint32_t utf8);
const cvet_signature *cvet_decode_signature(cvet_verifier *v, uint32_t utf8);

static inline cvet_type cvet_class_type(const cvet_verifier *v, uint32_t class_index)
{
    return v->memos[class_index].type;
}

static inline cvet_type cvet_field_type_at(cvet_verifier *v, uint32_t utf8)
{
    cvet_type type = v->memos[utf8].type;
    return type ? type : cvet_decode_field_type(v, utf8);
}

static inline const cvet_signature *cvet_signature_at(cvet_verifier *v, uint32_t utf8)
{
    const cvet_signature *signature = &v->memos[utf8].signature;
    return CVET_LIKELY(signature->slots) ? signature : cvet_decode_signature(v, utf8);
}

static inline cvet_type cvet_caught_type(const cvet_verifier *v, cvet_handler handler)
{
    return handler.catch_type ? cvet_class_type(v, handler.catch_type) : CVET_THROWABLE;
}

/* Of a class, or of an array's element. */
static inline cvet_bytes cvet_name_of(const cvet_verifier *v, cvet_type reference)
{
    return v->names.items[cvet_payload_of(reference)].text;
}

#endif
