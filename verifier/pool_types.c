#include "verifier/pool_types.h"

enum {
    LONGEST_USUAL_NAME = 256
};

/* Real names differ at their ends or in size. Those that are made not to only lose their seats. */
CVET_INLINE uint32_t *seat_of(const cvet_verifier *v, cvet_bytes name)
{
    uint64_t end = 0;
    uint64_t middle = 0;
    if (CVET_LIKELY(name.size >= sizeof end)) {
        memcpy(&end, name.data + name.size - sizeof end, sizeof end);
        memcpy(&middle, name.data + (name.size - sizeof end) * 3 / 4, sizeof middle);
    }
    uint64_t mixed = (end + name.size) * 0x9e3779b97f4a7c15U + middle * 0xc2b2ae3d27d4eb4fU;
    return &v->name_seats[mixed >> v->seat_shift];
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

/* Gives the id of the name, which is `id` if it is new; or 0. */
CVET_NOT_INLINE static uint32_t find_unseated(cvet_verifier *v, cvet_bytes name, uint32_t id)
{
    if (!cvet_index_set_reserve(v->arena, &v->name_set, 1))
        return 0;
    name_key key = {v->names.items, name};
    return cvet_index_set_add(&v->name_set, cvet_hash(name), has_text, &key, id);
}

/* Whether a name is new cannot be predicted, so a new one is added first and then found. */
CVET_INLINE cvet_type intern_class(cvet_verifier *v, cvet_bytes name)
{
    uint32_t next = (uint32_t)v->names.count;
    if (CVET_UNLIKELY(next >= CVET_MOST_NAMES)) {
        cvet_refuse_more_names(v);
        return CVET_TOP;
    }
    if (CVET_UNLIKELY(!CVET_RESERVE(v->arena, &v->names, 1)))
        return CVET_TOP;
    v->names.items[next] = (cvet_class_name){name, false};
    uint32_t *seat = seat_of(v, name);
    uint32_t newcomer = next * (*seat == 0);
    uint32_t id = *seat += newcomer;
    if (CVET_UNLIKELY(!cvet_equal(v->names.items[id].text, name))
        && !(id = find_unseated(v, name, next)))
        return CVET_TOP;
    v->names.count = next + (id == next);
    return cvet_make_type(CVET_REFERENCE, id);
}

cvet_type cvet_intern_class(cvet_verifier *v, cvet_bytes name)
{
    return intern_class(v, name);
}

/* For a class or an array. Its name is `part.name_at` bytes into `text`. */
CVET_INLINE cvet_type reference_type(cvet_verifier *v, cvet_descriptor_part part,
                                     const uint8_t *text)
{
    if (CVET_UNLIKELY(part.letter != 'L'))
        return cvet_primitive_array(part.letter, part.dimensions);
    cvet_type element = intern_class(v, (cvet_bytes){text + part.name_at, part.name_size});
    return element ? cvet_array_of(element, part.dimensions) : CVET_TOP;
}

/* The references are listed first, since no processor can predict which parts they are. */
static const cvet_type *types_of(cvet_verifier *v, const cvet_descriptor_part *parts, size_t count)
{
    cvet_arena_mark mark = cvet_mark(v->scratch);
    cvet_type *types = CVET_NEW(v->arena, cvet_type, count + CVET_FEW_SLOTS);
    uint32_t *references = CVET_NEW(v->scratch, uint32_t, count);
    if (!types || !references)
        return NULL;
    size_t reference_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        types[i] = cvet_type_of_letter(parts[i].letter);
        references[reference_count] = i;
        reference_count += (parts[i].name_size | parts[i].dimensions) != 0;
    }
    const uint8_t *text = v->view->pool->text_map.start;
    for (size_t i = 0; i < reference_count; i++)
        if (!(types[references[i]] = reference_type(v, parts[references[i]], text)))
            return NULL;
    cvet_rewind(v->scratch, mark);
    return types;
}

static const cvet_signature *note_signature(cvet_verifier *v, uint32_t utf8, const cvet_type *types,
                                            uint32_t slot_count)
{
    v->memos[utf8].signature = (cvet_signature){types, slot_count, types[slot_count]};
    return &v->memos[utf8].signature;
}

const cvet_signature *cvet_decode_signature(cvet_verifier *v, uint32_t utf8)
{
    cvet_parameters parameters;
    if (!cvet_is_method_descriptor(cvet_text(v->view, utf8), cvet_name_syntax_of(v->view), v->arena,
                                   &v->spare_parts, &parameters))
        return NULL;
    const cvet_type *types = types_of(v, v->spare_parts.items, parameters.slots + 1);
    return types ? note_signature(v, utf8, types, parameters.slots) : NULL;
}

/* For a legal field descriptor. */
static cvet_type decode_type(cvet_verifier *v, cvet_bytes descriptor)
{
    if (descriptor.size == 1)
        return cvet_type_of_letter(descriptor.data[0]);
    uint8_t dimensions = 0;
    while (CVET_UNLIKELY(descriptor.data[dimensions] == '['))
        dimensions++;
    cvet_descriptor_part part = {dimensions + 1U, (uint16_t)(descriptor.size - dimensions - 2),
                                 dimensions, descriptor.data[dimensions]};
    return reference_type(v, part, descriptor.data);
}

cvet_type cvet_decode_field_type(cvet_verifier *v, uint32_t utf8)
{
    return v->memos[utf8].type = decode_type(v, cvet_text(v->view, utf8));
}

/* `long_names` has a type for each Utf8, once one is needed: many constants can share a name. */
static cvet_type decode_class_type(cvet_verifier *v, uint32_t class_index, cvet_type **long_names)
{
    uint32_t utf8 = v->entries[class_index].first;
    cvet_bytes name = cvet_text(v->view, utf8);
    cvet_type *type = &v->memos[class_index].type;
    if (CVET_UNLIKELY(name.size > LONGEST_USUAL_NAME)) {
        if (!*long_names && !(*long_names = CVET_NEW_ZEROED(v->arena, cvet_type, v->pool_count)))
            return CVET_TOP;
        type = &(*long_names)[utf8];
    }
    if (!*type)
        *type = name.data[0] == '[' ? decode_type(v, name) : intern_class(v, name);
    return v->memos[class_index].type = *type;
}

/* Nearly all are needed, and asking at each use whether it is the first costs more than the rest.
 */
static bool decode_usual_types(cvet_verifier *v)
{
    cvet_type *long_names = NULL;
    CVET_FOR_EACH_CONSTANT (index, v->view, CVET_TAG_Class)
        if (!decode_class_type(v, index, &long_names))
            return false;
    CVET_FOR_EACH_CONSTANT (index, v->view, CVET_TAG_Fieldref)
        if (!cvet_field_type_at(v, cvet_member_of(v, index).descriptor))
            return false;
    const struct cvet_pool *pool = v->view->pool;
    const cvet_type *types = types_of(v, pool->parts.items, pool->parts.count);
    for (size_t i = 0; types && i < pool->descriptor_count; i++) {
        uint32_t utf8 = pool->descriptors[i];
        types += note_signature(v, utf8, types, v->entries[utf8].second)->slot_count + 1;
    }
    return types;
}

bool cvet_start_types(cvet_verifier *v)
{
    const cvet_class *view = v->view;
    size_t seats = cvet_table_size_for(v->pool_count + 64);
    v->seat_shift = 64 - (unsigned)__builtin_ctzll(seats);
    v->name_seats = CVET_NEW_ZEROED(v->arena, uint32_t, seats);
    v->memos = CVET_NEW_ZEROED(v->arena, cvet_pool_memo, v->pool_count);
    if (!v->memos || !v->name_seats
        || !CVET_RESERVE(v->arena, &v->names, CVET_KNOWN_NAME_COUNT + v->pool_count / 2))
        return false;
    v->names.count = CVET_LAST_PRIMITIVE_NAME + 1;
    memset(v->names.items, 0, v->names.count * sizeof *v->names.items);
#define X(id, name)                                                                                \
    if (!intern_class(v, CVET_LITERAL(name)))                                                      \
        return false;
    CVET_KNOWN_CLASSES(X)
#undef X

    if (!decode_usual_types(v))
        return false;
    for (size_t i = 0; i < view->interface_count; i++) {
        cvet_type interface = cvet_class_type(v, view->interfaces[i]);
        v->names.items[cvet_payload_of(interface)].is_direct_interface = true;
    }
    v->this_type = cvet_class_type(v, view->this_class);
    v->super_type = view->super_class ? cvet_class_type(v, view->super_class) : CVET_TOP;
    return true;
}
