#include "parser/arena.h"

#include <stdlib.h>
#include <string.h>

struct cvet_arena_chunk {
    cvet_arena_chunk *previous;
    size_t size;
    size_t total; /* with the sizes of those before it in its list */
    _Alignas(CVET_ARENA_ALIGNMENT) uint8_t data[];
};

enum {
    SMALLEST_CHUNK = 16 << 10,
    LARGEST_SHARED_CHUNK = 1 << 20,
    LARGEST_KEPT_CHUNK = 4 << 20,
    MOST_KEPT_BYTES = 16 << 20,
};

static void *allocate_with_malloc(void *context, size_t size)
{
    (void)context;
    return malloc(size);
}

static void release_with_free(void *context, void *block)
{
    (void)context;
    free(block);
}

cvet_allocator cvet_allocator_or_default(const cvet_allocator *allocator)
{
    return allocator ? *allocator : (cvet_allocator){allocate_with_malloc, release_with_free, NULL};
}

cvet_arena *cvet_arena_create(const cvet_allocator *allocator)
{
    cvet_allocator chosen = cvet_allocator_or_default(allocator);
    cvet_arena *arena = chosen.allocate(chosen.context, sizeof *arena);
    if (arena)
        *arena = (cvet_arena){.allocator = chosen};
    return arena;
}

cvet_arena *cvet_scratch_of(cvet_arena *arena)
{
    if (!arena->scratch)
        arena->scratch = cvet_arena_create(&arena->allocator);
    if (!arena->scratch)
        arena->exhausted = true;
    return arena->scratch;
}

static void release(const cvet_arena *arena, void *block)
{
    arena->allocator.release(arena->allocator.context, block);
}

static size_t total_of(const cvet_arena_chunk *list)
{
    return list ? list->total : 0;
}

static void push(cvet_arena_chunk **list, cvet_arena_chunk *chunk)
{
    chunk->previous = *list;
    chunk->total = total_of(*list) + chunk->size;
    *list = chunk;
}

size_t cvet_arena_size(const cvet_arena *arena)
{
    return total_of(arena->chunks) - arena->left;
}

static void release_spare_chunks(cvet_arena *arena)
{
    while (arena->spare_chunks) {
        cvet_arena_chunk *chunk = arena->spare_chunks;
        arena->spare_chunks = chunk->previous;
        release(arena, chunk);
    }
}

/* Under a sanitizer each block is a chunk of its own and is never reused, so that overruns, stale
 * pointers and unset bytes are seen, and each allocation can be made to fail. */
#ifdef CVET_ARENA_IS_WATCHED
static const bool shares_chunks = false;
#else
static const bool shares_chunks = true;
#endif

static size_t next_chunk_size(const cvet_arena *arena, size_t needed)
{
    size_t size = SMALLEST_CHUNK;
    if (arena->chunks)
        size = arena->chunks->size < LARGEST_SHARED_CHUNK / 2 ? arena->chunks->size * 2
                                                              : LARGEST_SHARED_CHUNK;
    return shares_chunks && size > needed ? size : needed;
}

static cvet_arena_chunk *take_chunk(cvet_arena *arena, size_t needed)
{
    /* Dropping the spares that are too small keeps this constant-time. */
    while (arena->spare_chunks) {
        cvet_arena_chunk *chunk = arena->spare_chunks;
        arena->spare_chunks = chunk->previous;
        if (chunk->size >= needed)
            return chunk;
        release(arena, chunk);
    }
    size_t size = next_chunk_size(arena, needed);
    cvet_arena_chunk *chunk =
        arena->allocator.allocate(arena->allocator.context, sizeof *chunk + size);
    if (chunk && arena->prepare_chunk)
        arena->prepare_chunk(chunk, size);
    if (chunk)
        chunk->size = size;
    return chunk;
}

void *cvet_allocate_slowly(cvet_arena *arena, size_t size)
{
    cvet_arena_chunk *chunk = NULL;
    if (size <= SIZE_MAX / 2 && !arena->exhausted) {
        if (shares_chunks)
            size = (size + CVET_ARENA_ALIGNMENT - 1) & ~(size_t)(CVET_ARENA_ALIGNMENT - 1);
        chunk = take_chunk(arena, size);
    }
    if (!chunk) {
        arena->exhausted = true;
        return NULL;
    }
    push(&arena->chunks, chunk);
    arena->next = chunk->data + size;
    arena->left = chunk->size - size;
    return chunk->data;
}

bool cvet_grow(cvet_arena *arena, void *items, size_t count, size_t *capacity, size_t more,
               size_t item_size)
{
    size_t larger = *capacity < 8 ? 16 : *capacity * 2;
    if (larger - count < more)
        larger = more > SIZE_MAX - count ? SIZE_MAX : count + more;
    void *moved = cvet_allocate(arena, larger, item_size);
    if (!moved)
        return false;
    void *old;
    memcpy(&old, items, sizeof old);
    if (count)
        memcpy(moved, old, count * item_size);
    memcpy(items, &moved, sizeof moved);
    *capacity = larger;
    return true;
}

void cvet_drop_chunks(cvet_arena *arena, const cvet_arena_chunk *last_kept)
{
    while (arena->chunks != last_kept) {
        cvet_arena_chunk *chunk = arena->chunks;
        arena->chunks = chunk->previous;
        if (shares_chunks && chunk->size <= LARGEST_KEPT_CHUNK
            && total_of(arena->spare_chunks) < MOST_KEPT_BYTES)
            push(&arena->spare_chunks, chunk);
        else
            release(arena, chunk);
    }
}

/* The latest chunk tends to be the largest. It stays in place, so that the next job and its rewinds
 * seldom leave the quick path. */
void cvet_arena_reset(cvet_arena *arena)
{
    for (; arena; arena = arena->scratch) {
        cvet_arena_chunk *latest = arena->chunks;
        bool stays = shares_chunks && latest && latest->size <= LARGEST_SHARED_CHUNK;
        if (stays)
            arena->chunks = latest->previous;
        cvet_rewind(arena, (cvet_arena_mark){0});
        if (stays) {
            push(&arena->chunks, latest);
            arena->next = latest->data;
            arena->left = latest->size;
        }
        arena->exhausted = false;
    }
}

void cvet_arena_destroy(cvet_arena *arena)
{
    while (arena) {
        cvet_arena *scratch = arena->scratch;
        cvet_drop_chunks(arena, NULL);
        release_spare_chunks(arena);
        release(arena, arena);
        arena = scratch;
    }
}
