#include "loader/members.h"

#include "parser/pool.h"
#include "parser/reader.h"

cvet_declared_member cvet_member_named(cvet_bytes name, cvet_bytes descriptor)
{
    return (cvet_declared_member){name, descriptor,
                                  cvet_combine_hashes(cvet_hash(name), cvet_hash(descriptor)), 0};
}

/* A short text is copied into `room`, so that the eight bytes before its end can be read. */
static cvet_bytes padded(cvet_bytes text, uint64_t room[2])
{
    if (text.size >= sizeof *room)
        return text;
    if (text.size > 0)
        memcpy(&room[1], text.data, text.size);
    return (cvet_bytes){(const uint8_t *)&room[1], text.size};
}

uint32_t cvet_member_sample(const cvet_declared_member *member)
{
    uint64_t name[2] = {0};
    uint64_t descriptor[2] = {0};
    return cvet_sample_method(padded(member->name, name), padded(member->descriptor, descriptor));
}

typedef struct {
    const cvet_declared_member *items, *sought;
} member_key;

static bool is_sought(const void *key, uint32_t item)
{
    const member_key *k = key;
    return cvet_have_same_signature(&k->items[item], k->sought);
}

const cvet_declared_member *cvet_find_member(const cvet_member_table *table,
                                             const cvet_declared_member *sought)
{
    member_key key = {table->items, sought};
    uint32_t item = cvet_index_set_probe(&table->index, sought->hash, is_sought, &key)->item;
    return item ? &table->items[item - 1] : NULL;
}

/* A nest's members follow the methods in the table, with an empty descriptor. */
bool cvet_lists_nest_member(const cvet_member_table *table, cvet_bytes class_name)
{
    cvet_declared_member sought = cvet_member_named(class_name, CVET_LITERAL(""));
    return cvet_find_member(table, &sought);
}

static uint16_t class_text_index(const cvet_class *view, const uint8_t *class_index)
{
    uint16_t index = cvet_u2(class_index);
    return cvet_tag_at(view, index) == CVET_TAG_Class ? cvet_entry(view, index)->first : 0;
}

typedef struct {
    const cvet_class *view;
    cvet_bytes nest_rows;
    /* Members share their text, so each Utf8 is copied once. */
    uint32_t *end_of; /* by pool index: where its copy ends; 0 if it has none */
    size_t size, copied;
    uint8_t *copy;
} draft;

static cvet_member member_at(const draft *d, size_t index)
{
    const cvet_class *view = d->view;
    if (index < view->fields.count)
        return view->fields.items[index];
    if ((index -= view->fields.count) < view->methods.count)
        return view->methods.items[index];
    index -= view->methods.count;
    return (cvet_member){.name_index = class_text_index(view, d->nest_rows.data + 2 * index)};
}

static void make_room(draft *d, uint16_t index)
{
    if (cvet_tag_at(d->view, index) == CVET_TAG_Utf8 && d->end_of[index] == 0)
        d->end_of[index] = (uint32_t)(d->size += cvet_text(d->view, index).size);
}

/* Ask in the order in which room was made. */
static cvet_bytes copy_of(draft *d, uint16_t index)
{
    if (cvet_tag_at(d->view, index) != CVET_TAG_Utf8)
        return (cvet_bytes){0};
    cvet_bytes text = cvet_text(d->view, index);
    uint8_t *copy = d->copy + d->end_of[index] - text.size;
    if (d->end_of[index] > d->copied) {
        memcpy(copy, text.data, text.size);
        d->copied = d->end_of[index];
    }
    return (cvet_bytes){copy, text.size};
}

static void fill(draft *d, cvet_member_table *table, cvet_declared_member *items, size_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        cvet_member member = member_at(d, i);
        cvet_declared_member *item = &items[i];
        item->name = copy_of(d, member.name_index);
        item->descriptor = copy_of(d, member.descriptor_index);
        item->access_flags = member.access_flags;
        item->hash = item->name.size && item->descriptor.size
                         ? cvet_member_hash(d->view, member.name_index, member.descriptor_index)
                         : cvet_member_named(item->name, item->descriptor).hash;
        cvet_index_set_add(&table->index, item->hash, is_sought, &(member_key){items, item}, i);
    }
}

/* Gives the pool index of the host's name, or 0. */
static uint16_t read_nest(draft *d)
{
    const cvet_attribute *host = cvet_find_attribute(d->view->attributes, CVET_ATTRIBUTE_NestHost);
    const cvet_attribute *members =
        cvet_find_attribute(d->view->attributes, CVET_ATTRIBUTE_NestMembers);
    cvet_reader reader = cvet_reader_of(members ? members->body : (cvet_bytes){0});
    if (!cvet_read_table(&reader, 2, &d->nest_rows))
        d->nest_rows.size = 0;
    return host && host->body.size == 2 ? class_text_index(d->view, host->body.data) : 0;
}

static const cvet_member_table *build_table(cvet_arena *scratch, cvet_heap *heap,
                                            const cvet_class *view)
{
    draft d = {view, .end_of = CVET_NEW_ZEROED(scratch, uint32_t, view->pool_count)};
    if (!d.end_of)
        return NULL;
    uint16_t nest_host = read_nest(&d);
    size_t member_count = view->fields.count + view->methods.count;
    size_t count = member_count + d.nest_rows.size / 2;
    for (size_t i = 0; i < count; i++) {
        cvet_member member = member_at(&d, i);
        make_room(&d, member.name_index);
        make_room(&d, member.descriptor_index);
    }
    make_room(&d, nest_host);
    size_t capacity = cvet_table_size_for(count * 2 / 3 + 1);
    cvet_member_table *table =
        cvet_heap_allocate(heap, sizeof *table + count * sizeof(cvet_declared_member)
                                     + capacity * sizeof(cvet_index_slot) + d.size);
    if (!table)
        return NULL;
    cvet_declared_member *items = (cvet_declared_member *)(table + 1);
    cvet_index_slot *slots = memset(items + count, 0, capacity * sizeof *slots);
    d.copy = (uint8_t *)(slots + capacity);
    *table =
        (cvet_member_table){items, view->fields.count, member_count, .index = {slots, 0, capacity}};
    fill(&d, table, items, count);
    table->nest_host = copy_of(&d, nest_host);
    return table;
}

const cvet_member_table *cvet_keep_members(cvet_arena *scratch, cvet_outline *outline,
                                           const cvet_class *view)
{
    const cvet_member_table *table = build_table(scratch, outline->heap, view);
    return table ? CVET_PUBLISH(&outline->members, table) : NULL;
}

cvet_status cvet_members_in(cvet_worker *worker, const cvet_outline *outline, cvet_heap *heap,
                            const cvet_member_table **table)
{
    if ((*table = outline->members))
        return CVET_OK;
    cvet_arena_reset(worker->loading);
    cvet_parse_result parsed;
    cvet_status status = cvet_read_again(worker, worker->loading, outline, &parsed);
    if (status != CVET_OK)
        return status;
    *table = build_table(worker->loading, heap, parsed.view);
    return *table ? CVET_OK : CVET_NO_MEMORY;
}

cvet_status cvet_members_of(cvet_worker *worker, cvet_outline *outline,
                            const cvet_member_table **table)
{
    if ((*table = outline->members))
        return CVET_OK;
    cvet_status status = cvet_members_in(worker, outline, outline->heap, table);
    if (status == CVET_OK)
        *table = CVET_PUBLISH(&outline->members, *table);
    return status;
}
