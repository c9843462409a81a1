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
        cvet_refuse(v, CVET_LIMIT_work, v->limits.work);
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

/* Nearly all are needed, and asking at each use whether it is the first costs more than the rest.
 */
static bool decode_descriptors(cvet_verifier *v)
{
    const struct cvet_pool *pool = v->view->pool;
    /* A class must not be refused for names that its code never uses, and each takes a byte. */
    bool may_have_too_many_names = pool->header >= CVET_MOST_NAMES;
    if (may_have_too_many_names)
        return true;
    for (size_t i = 0; i < pool->descriptor_count; i++)
        if (!cvet_decode_signature(v, pool->descriptors[i]))
            return false;
    return true;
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

    for (size_t i = 0; i < view->interface_count; i++) {
        cvet_type interface = cvet_class_type(v, view->interfaces[i]);
        if (!interface)
            return false;
        v->names.items[cvet_payload_of(interface)].is_direct_interface = true;
    }
    v->this_type = cvet_class_type(v, view->this_class);
    v->super_type = view->super_class ? cvet_class_type(v, view->super_class) : CVET_TOP;
    return v->this_type && (v->super_type || !view->super_class) && decode_descriptors(v);
}

/* Takes one type, or V, off the front of a legal descriptor that ends at `end`. */
CVET_INLINE cvet_type take_type(cvet_verifier *v, const uint8_t **at, const uint8_t *end)
{
    unsigned dimensions = 0;
    while (CVET_UNLIKELY((*at)[dimensions] == '['))
        dimensions++;
    uint8_t letter = (*at)[dimensions];
    const uint8_t *name = *at += dimensions + 1;
    if (letter != 'L')
        return CVET_UNLIKELY(dimensions) ? cvet_primitive_array(letter, dimensions)
                                         : cvet_type_of_letter(letter);
    size_t size = cvet_find_stop(&v->view->pool->text_map, (cvet_bytes){name, (size_t)(end - name)},
                                 CVET_STOP_CLASS_NAME);
    cvet_type element = intern_class(v, (cvet_bytes){name, size});
    *at = name + size + 1;
    return element ? cvet_array_of(element, dimensions) : CVET_TOP;
}

static cvet_type decode_type(cvet_verifier *v, cvet_bytes descriptor)
{
    return take_type(v, &descriptor.data, descriptor.data + descriptor.size);
}

cvet_type cvet_decode_class_type(cvet_verifier *v, uint32_t class_index)
{
    uint32_t utf8 = v->entries[class_index].first;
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
        *type = name.data[0] == '[' ? decode_type(v, name) : intern_class(v, name);
    return v->memos[class_index].type = *type;
}

cvet_type cvet_decode_field_type(cvet_verifier *v, uint32_t utf8)
{
    return v->memos[utf8].type = decode_type(v, cvet_text(v->view, utf8));
}

const cvet_signature *cvet_decode_signature(cvet_verifier *v, uint32_t utf8)
{
    cvet_bytes text = cvet_text(v->view, utf8);
    size_t room = v->entries[utf8].second;
    if (room == UINT16_MAX)
        room = 2 * text.size;
    cvet_signature *signature =
        cvet_allocate(v->arena, sizeof *signature + (room + CVET_FEW_SLOTS) * sizeof(cvet_type), 1);
    if (!signature)
        return NULL;
    const uint8_t *at = text.data + 1;
    const uint8_t *end = text.data + text.size;
    cvet_type *slot = signature->slots;
    uint32_t values = 0;
    for (; *at != ')'; values++) {
        cvet_type type = take_type(v, &at, end);
        if (!type)
            return NULL;
        slot[0] = type;
        slot[1] = type + 1;
        slot += 1 + cvet_is_wide(type);
    }
    at++;
    memset(slot, CVET_TOP, CVET_FEW_SLOTS * sizeof *slot);
    signature->slot_count = (uint32_t)(slot - signature->slots);
    signature->value_count = values;
    signature->result = take_type(v, &at, end);
    return v->memos[utf8].signature = signature->result ? signature : NULL;
}
