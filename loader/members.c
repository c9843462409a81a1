#include "loader/members.h"

#include "parser/pool.h"

cvet_declared_member cvet_member_named(cvet_bytes name, cvet_bytes descriptor)
{
    return (cvet_declared_member){name, descriptor,
                                  cvet_combine_hashes(cvet_hash(name), cvet_hash(descriptor)), 0};
}

typedef struct {
    const cvet_declared_member *items, *sought;
} member_key;

static bool is_sought(const void *key, uint32_t item)
{
    const member_key *k = key;
    return cvet_equal(k->items[item].name, k->sought->name)
           && cvet_equal(k->items[item].descriptor, k->sought->descriptor);
}

const cvet_declared_member *cvet_find_member(const cvet_member_table *table,
                                             const cvet_declared_member *sought)
{
    member_key key = {table->items, sought};
    uint32_t item = cvet_index_set_probe(&table->index, sought->hash, is_sought, &key)->item;
    return item ? &table->items[item - 1] : NULL;
}

static const cvet_member *member_at(const cvet_class *view, size_t index)
{
    return index < view->fields.count ? &view->fields.items[index]
                                      : &view->methods.items[index - view->fields.count];
}

/* Members share their text, so each Utf8 is copied once. */
typedef struct {
    const cvet_class *view;
    uint32_t *end_of; /* by pool index: where its copy ends; 0 if it has none */
    size_t size;
    uint8_t *copy;
} text_block;

static void make_room(text_block *block, uint16_t index)
{
    size_t size = cvet_utf8_at(block->view, index).size;
    if (size > 0 && block->end_of[index] == 0)
        block->end_of[index] = (uint32_t)(block->size += size);
}

static cvet_bytes copy_of(const text_block *block, uint16_t index)
{
    size_t size = cvet_utf8_at(block->view, index).size;
    return (cvet_bytes){block->copy + (size ? block->end_of[index] - size : 0), size};
}

static void fill(cvet_member_table *table, cvet_declared_member *items, const text_block *text)
{
    const cvet_class *view = text->view;
    for (uint16_t index = 1; index < view->pool_count; index++) {
        cvet_bytes original = cvet_utf8_at(view, index);
        if (text->end_of[index])
            memcpy(text->copy + text->end_of[index] - original.size, original.data, original.size);
    }
    for (uint32_t i = 0; i < table->count; i++) {
        const cvet_member *member = member_at(view, i);
        items[i] = (cvet_declared_member){copy_of(text, member->name_index),
                                          copy_of(text, member->descriptor_index), 0,
                                          member->access_flags};
        if (items[i].name.size && items[i].descriptor.size)
            items[i].hash = cvet_member_hash(view, member->name_index, member->descriptor_index);
        cvet_index_set_add(&table->index, items[i].hash, is_sought, &(member_key){items, &items[i]},
                           i);
    }
}

static const cvet_member_table *build(cvet_arena *arena, cvet_heap *heap, const cvet_class *view)
{
    size_t count = view->fields.count + view->methods.count;
    text_block text = {view, CVET_NEW_ZEROED(arena, uint32_t, view->pool_count), 0, NULL};
    if (!text.end_of)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        make_room(&text, member_at(view, i)->name_index);
        make_room(&text, member_at(view, i)->descriptor_index);
    }
    size_t capacity = cvet_table_size_for(count);
    cvet_member_table *table =
        cvet_heap_allocate(heap, sizeof *table + count * sizeof(cvet_declared_member)
                                     + capacity * sizeof(cvet_index_slot) + text.size);
    if (!table)
        return NULL;
    cvet_declared_member *items = (cvet_declared_member *)(table + 1);
    cvet_index_slot *slots = memset(items + count, 0, capacity * sizeof *slots);
    text.copy = (uint8_t *)(slots + capacity);
    *table = (cvet_member_table){items, view->fields.count, count, {slots, 0, capacity}};
    fill(table, items, &text);
    return table;
}

cvet_status cvet_members_of(cvet_worker *worker, cvet_outline *outline,
                            const cvet_member_table **table)
{
    if ((*table = outline->members))
        return CVET_OK;
    cvet_arena_reset(worker->loading);
    cvet_parse_result parsed;
    cvet_status status = cvet_read_again(worker, worker->loading, outline, &parsed);
    if (status != CVET_OK)
        return status;
    const cvet_member_table *built = build(worker->loading, outline->heap, parsed.view);
    if (!built)
        return CVET_NO_MEMORY;
    *table = CVET_PUBLISH(&outline->members, built);
    return CVET_OK;
}
