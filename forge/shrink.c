/* Each pass numbers the things of one sort, and tries to do without ever shorter runs of them. */
#include "classvet/forge.h"
#include "forge/compact.h"
#include "forge/listing.h"

/* Things from `first` to before `end` go. `seen` counts them all. */
typedef struct {
    size_t first, end, seen;
} run;

static bool takes_next(run *r)
{
    size_t number = r->seen++;
    return number >= r->first && number < r->end;
}

static void drop_items(run *r, void *items, size_t *count, size_t item_size)
{
    uint8_t *bytes = items;
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++)
        if (!takes_next(r))
            memmove(bytes + item_size * kept++, bytes + item_size * i, item_size);
    *count = kept;
}

#define DROP(r, vector) drop_items(r, (vector)->items, &(vector)->count, sizeof *(vector)->items)

static void drop_declarations(cvet_model *model, run *r)
{
    DROP(r, &model->methods);
    DROP(r, &model->fields);
    DROP(r, &model->interfaces);
    DROP(r, &model->attributes);
}

static void drop_tables(cvet_model *model, run *r)
{
    for (size_t i = 0; i < model->fields.count; i++)
        DROP(r, &model->fields.items[i].attributes);
    for (size_t i = 0; i < model->methods.count; i++) {
        cvet_model_code *code = cvet_code_of(&model->methods.items[i]);
        DROP(r, &model->methods.items[i].attributes);
        if (code) {
            DROP(r, &code->attributes);
            DROP(r, &code->handlers);
        }
    }
}

/* An instruction takes its frame with it. */
static void drop_listed_instructions(cvet_listing *listing, run *r)
{
    cvet_map_frames *frames = &listing->frames;
    size_t next = 0;
    size_t kept = 0;
    for (size_t i = 0; i < listing->ops.count; i++) {
        cvet_op *op = &listing->ops.items[i];
        bool goes = op->opcode != CVET_NO_OPCODE && takes_next(r);
        if (goes)
            op->opcode = CVET_NO_OPCODE;
        for (; next < frames->count && frames->items[next].label <= op->label; next++)
            if (!goes)
                frames->items[kept++] = frames->items[next];
    }
    frames->count = kept;
}

static void drop_instructions(cvet_model *model, run *r)
{
    for (size_t i = 0; i < model->methods.count; i++) {
        cvet_model_code *code = cvet_code_of(&model->methods.items[i]);
        cvet_listing listing;
        if (!code || !cvet_list_code(model, code, &listing))
            continue;
        size_t before = r->seen;
        drop_listed_instructions(&listing, r);
        if (before < r->end && r->first < r->seen)
            cvet_assemble_listing(model, code, &listing);
    }
}

static void drop_unused_constants(cvet_model *model, run *r)
{
    if (takes_next(r))
        cvet_compact_pool(model);
}

/* For where renumbering loses the fault: an empty Utf8 keeps its index. */
static void blank_constants(cvet_model *model, run *r)
{
    for (size_t i = 1; i < model->pool.count; i++) {
        cvet_model_constant *constant = &model->pool.items[i];
        if (constant->bytes.size > 0 && takes_next(r))
            *constant = (cvet_model_constant){.tag = CVET_TAG_Utf8};
    }
}

typedef void (*pass)(cvet_model *model, run *r);

typedef struct {
    cvet_arena *work;
    cvet_predicate holds;
    void *context;
    uint8_t *best;
    size_t size;
    bool is_exhausted;
} shrinker;

/* A NULL pass drops bytes. */
static cvet_status reduce(const shrinker *s, pass drop, run *r, cvet_bytes *candidate)
{
    if (!drop) {
        uint8_t *bytes = cvet_copy(s->work, s->best, s->size, 1);
        *candidate = (cvet_bytes){bytes, s->size};
        if (bytes)
            drop_items(r, bytes, &candidate->size, 1);
        return bytes ? CVET_OK : CVET_NO_MEMORY;
    }
    cvet_model model;
    cvet_status status = cvet_read_model(&model, s->work, (cvet_bytes){s->best, s->size});
    if (status != CVET_OK)
        return status;
    drop(&model, r);
    return cvet_write_model(&model, candidate);
}

static bool try_without(shrinker *s, pass drop, run *r)
{
    cvet_bytes candidate;
    cvet_arena_reset(s->work);
    cvet_status status = reduce(s, drop, r, &candidate);
    s->is_exhausted |= status == CVET_NO_MEMORY;
    if (status != CVET_OK || r->first == r->end || candidate.size >= s->size
        || !s->holds(s->context, candidate))
        return false;
    memcpy(s->best, candidate.data, candidate.size);
    s->size = candidate.size;
    return true;
}

static void run_pass(shrinker *s, pass drop)
{
    run r = {0};
    try_without(s, drop, &r);
    for (size_t length = r.seen; length > 0; length /= 2)
        for (size_t first = 0; first < r.seen && !s->is_exhausted;) {
            r = (run){first, first + length, 0};
            if (!try_without(s, drop, &r))
                first += length;
        }
}

static void run_passes(shrinker *s)
{
    static const pass structural[] = {drop_declarations, drop_tables, drop_instructions,
                                      drop_unused_constants};
    for (size_t before = SIZE_MAX; s->size < before;) {
        before = s->size;
        for (size_t i = 0; i < CVET_COUNT_OF(structural); i++)
            run_pass(s, structural[i]);
        if (s->size == before)
            run_pass(s, blank_constants);
        if (s->size == before)
            run_pass(s, NULL);
    }
}

cvet_status cvet_shrink(cvet_arena *arena, cvet_bytes bytes, cvet_predicate holds, void *context,
                        cvet_bytes *smallest)
{
    if (!holds(context, bytes))
        return CVET_BAD_ARGUMENT;
    shrinker s = {.holds = holds, .context = context, .size = bytes.size};
    s.best = cvet_copy(arena, bytes.data, bytes.size, 1);
    s.work = cvet_arena_create(&arena->allocator);
    s.is_exhausted = !s.best || !s.work;
    if (!s.is_exhausted)
        run_passes(&s);
    cvet_arena_destroy(s.work);
    arena->exhausted |= s.is_exhausted;
    *smallest = (cvet_bytes){s.best, s.size};
    return arena->exhausted ? CVET_NO_MEMORY : CVET_OK;
}
