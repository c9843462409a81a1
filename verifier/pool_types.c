#include "verifier/pool_types.h"

enum {
    LONGEST_USUAL_NAME = 256
};

static const cvet_class_name known_names[CVET_KNOWN_NAME_COUNT] = {
#define X(id, name) [CVET_NAME_##id] = {{(const uint8_t *)(name), sizeof(name) - 1}, false},
    CVET_KNOWN_CLASSES(X)
#undef X
};

bool cvet_start_types(cvet_verifier *v)
{
    const cvet_class *view = v->view;
    size_t likely_names = view->pool_count / 4U;
    v->memos = CVET_NEW_ZEROED(v->arena, cvet_pool_memo, view->pool_count);
    if (!v->memos || !CVET_RESERVE(v->arena, &v->names, CVET_KNOWN_NAME_COUNT + likely_names)
        || !cvet_index_set_reserve(v->arena, &v->name_set, likely_names))
        return false;
    memcpy(v->names.items, known_names, sizeof known_names);
    v->names.count = CVET_KNOWN_NAME_COUNT;

    for (size_t i = 0; i < view->interface_count; i++) {
        cvet_type interface = cvet_class_type(v, view->interfaces[i]);
        if (!interface)
            return false;
        v->names.items[cvet_payload_of(interface)].is_direct_interface = true;
    }
    v->this_type = cvet_class_type(v, view->this_class);
    v->super_type = view->super_class ? cvet_class_type(v, view->super_class) : CVET_TOP;
    return v->this_type && (v->super_type || !view->super_class);
}

typedef struct {
    const cvet_class_name *names;
    cvet_bytes text;
} name_key;

static bool has_text(const void *key, uint32_t name)
{
    const name_key *k = key;
    return cvet_equal(k->names[name].text, k->text);
}

/* 0 if the class is not one that the rules mention. */
static uint32_t known_name(cvet_bytes name)
{
#define X(id, text)                                                                                \
    if (cvet_equal(name, CVET_LITERAL(text)))                                                      \
        return CVET_NAME_##id;
    CVET_KNOWN_CLASSES(X)
#undef X
    return 0;
}

cvet_type cvet_intern_class(cvet_verifier *v, cvet_bytes name)
{
    uint32_t id = known_name(name);
    if (id)
        return cvet_make_type(CVET_REFERENCE, id);
    uint32_t next = (uint32_t)v->names.count;
    if (!cvet_index_set_reserve(v->arena, &v->name_set, 1) || !CVET_RESERVE(v->arena, &v->names, 1))
        return CVET_TOP;
    name_key key = {v->names.items, name};
    id = cvet_index_set_add(&v->name_set, cvet_hash(name), has_text, &key, next);
    if (id == next)
        v->names.items[v->names.count++] = (cvet_class_name){name, false};
    if (CVET_UNLIKELY(id >= CVET_MOST_NAMES)) {
        cvet_refuse(v, CVET_LIMIT_work, v->limits.work);
        return CVET_TOP;
    }
    return cvet_make_type(CVET_REFERENCE, id);
}

/* Takes one type, or V, off the front of a legal descriptor. */
CVET_INLINE cvet_type take_type(cvet_verifier *v, cvet_bytes *text)
{
    unsigned dimensions = 0;
    while (text->data[dimensions] == '[')
        dimensions++;
    uint8_t letter = text->data[dimensions];
    *text = cvet_slice(*text, dimensions + 1, text->size);
    if (letter != 'L')
        return dimensions ? cvet_primitive_array(letter, dimensions) : cvet_type_of_letter(letter);
    size_t size = cvet_find_stop(&v->view->pool->text_map, *text, CVET_STOP_CLASS_NAME);
    cvet_type element = cvet_intern_class(v, cvet_slice(*text, 0, size));
    *text = cvet_slice(*text, size + 1, text->size);
    return element ? cvet_array_of(element, dimensions) : CVET_TOP;
}

cvet_type cvet_decode_class_type(cvet_verifier *v, uint32_t class_index)
{
    uint32_t utf8 = cvet_entry(v->view, class_index)->first;
    cvet_bytes name = cvet_text(v->view, utf8);
    cvet_type *type = &v->memos[class_index].type;
    /* Many constants can share one long name. */
    if (CVET_UNLIKELY(name.size > LONGEST_USUAL_NAME)) {
        if (!v->long_names
            && !(v->long_names = CVET_NEW_ZEROED(v->arena, cvet_type, v->view->pool_count)))
            return CVET_TOP;
        type = &v->long_names[utf8];
    }
    if (!*type)
        *type = name.data[0] == '[' ? take_type(v, &name) : cvet_intern_class(v, name);
    return v->memos[class_index].type = *type;
}

cvet_type cvet_decode_field_type(cvet_verifier *v, uint32_t utf8)
{
    cvet_bytes descriptor = cvet_text(v->view, utf8);
    return v->memos[utf8].type = take_type(v, &descriptor);
}

const cvet_signature *cvet_decode_signature(cvet_verifier *v, uint32_t utf8)
{
    cvet_bytes text = cvet_text(v->view, utf8);
    size_t room = cvet_entry(v->view, utf8)->second;
    if (room == UINT16_MAX)
        room = 2 * text.size;
    cvet_signature *signature =
        cvet_allocate(v->arena, sizeof *signature + room * sizeof(cvet_type), 1);
    if (!signature)
        return NULL;
    uint32_t slots = 0;
    uint32_t values = 0;
    for (text = cvet_slice(text, 1, text.size); text.data[0] != ')'; values++) {
        cvet_type type = take_type(v, &text);
        if (!type)
            return NULL;
        signature->slots[slots++] = type;
        if (cvet_is_wide(type))
            signature->slots[slots++] = type + 1;
    }
    text = cvet_slice(text, 1, text.size);
    signature->slot_count = slots;
    signature->value_count = values;
    signature->result = take_type(v, &text);
    return v->memos[utf8].signature = signature->result ? signature : NULL;
}
