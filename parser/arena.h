/* Allocating from an arena. Failure returns NULL and also sticks to the arena, so code that only
 * builds text need not check each step: the entry point checks `exhausted` once. */
#ifndef CVET_PARSER_ARENA_H
#define CVET_PARSER_ARENA_H

#include "classvet/base.h"
#include "parser/compiler.h"

#include <string.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(memory_sanitizer)
#define CVET_ARENA_IS_WATCHED 1
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define CVET_ARENA_IS_WATCHED 1
#endif

enum {
    CVET_ARENA_ALIGNMENT = 8
};

typedef struct cvet_arena_chunk cvet_arena_chunk;

struct cvet_arena {
    uint8_t *next;
    size_t left; /* a multiple of the alignment */
    cvet_arena_chunk *chunks, *spare_chunks;
    cvet_arena *scratch;
    cvet_allocator allocator;
    void (*prepare_chunk)(void *start, size_t size); /* called for each new one; or NULL */
    bool exhausted;
};

/* `allocator`, or malloc and free for NULL. */
cvet_allocator cvet_allocator_or_default(const cvet_allocator *allocator);

void *cvet_allocate_slowly(cvet_arena *arena, size_t size);

/* Not zeroed. Not NULL for a size of 0. */
CVET_MUST_USE static inline void *cvet_allocate(cvet_arena *arena, size_t count, size_t item_size)
{
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size))
        size = SIZE_MAX;
#ifndef CVET_ARENA_IS_WATCHED
    if (CVET_LIKELY(size < arena->left)) {
        void *block = arena->next;
        size = (size + CVET_ARENA_ALIGNMENT - 1) & ~(size_t)(CVET_ARENA_ALIGNMENT - 1);
        arena->next += size;
        arena->left -= size;
        return block;
    }
#endif
    return cvet_allocate_slowly(arena, size);
}

CVET_MUST_USE static inline void *cvet_allocate_zeroed(cvet_arena *arena, size_t count,
                                                       size_t item_size)
{
    void *block = cvet_allocate(arena, count, item_size);
    return block ? memset(block, 0, count * item_size) : NULL;
}

/* The `padding` after the block, a multiple of the alignment, may be read, and may be in use. */
CVET_MUST_USE static inline void *cvet_allocate_padded(cvet_arena *arena, size_t size,
                                                       size_t padding)
{
    void *block = cvet_allocate(arena, size + padding, 1);
#ifndef CVET_ARENA_IS_WATCHED
    if (block) {
        arena->next -= padding;
        arena->left += padding;
    }
#endif
    return block;
}

CVET_MUST_USE static inline void *cvet_copy(cvet_arena *arena, const void *items, size_t count,
                                            size_t item_size)
{
    void *block = cvet_allocate(arena, count, item_size);
    return block && count ? memcpy(block, items, count * item_size) : block;
}

#define CVET_NEW(arena, type, count) ((type *)cvet_allocate(arena, count, sizeof(type)))
#define CVET_NEW_ZEROED(arena, type, count)                                                        \
    ((type *)cvet_allocate_zeroed(arena, count, sizeof(type)))

/* The bytes in use, apart from the scratch arena's. */
size_t cvet_arena_size(const cvet_arena *arena);

/* Rewinding frees all that was allocated since the mark. It does not clear `exhausted`. */
typedef struct {
    cvet_arena_chunk *chunk;
    uint8_t *next;
    size_t left;
} cvet_arena_mark;

static inline cvet_arena_mark cvet_mark(const cvet_arena *arena)
{
    return (cvet_arena_mark){arena->chunks, arena->next, arena->left};
}

void cvet_drop_chunks(cvet_arena *arena, const cvet_arena_chunk *last_kept);

static inline void cvet_rewind(cvet_arena *arena, cvet_arena_mark mark)
{
    if (CVET_UNLIKELY(arena->chunks != mark.chunk))
        cvet_drop_chunks(arena, mark.chunk);
    arena->next = mark.next;
    arena->left = mark.left;
}

/* A second arena that `arena` owns and resets, for work that is rewound while results grow. */
CVET_MUST_USE cvet_arena *cvet_scratch_of(cvet_arena *arena);

/* A growing array in an arena. Zero is empty. Growing moves the items. */
#define CVET_VECTOR(type)                                                                          \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* `items` is the address of the vector's pointer. */
CVET_MUST_USE bool cvet_grow(cvet_arena *arena, void *items, size_t count, size_t *capacity,
                             size_t more, size_t item_size);

/* Both are false when memory runs out, and evaluate `vector` more than once. */
#define CVET_RESERVE(arena, vector, more)                                                          \
    ((vector)->capacity - (vector)->count >= (more)                                                \
     || cvet_grow(arena, &(vector)->items, (vector)->count, &(vector)->capacity, more,             \
                  sizeof(__typeof__(*(vector)->items))))
#define CVET_APPEND(arena, vector, ...)                                                            \
    (CVET_RESERVE(arena, vector, 1)                                                                \
     && ((vector)->items[(vector)->count] = (__VA_ARGS__), ++(vector)->count))

#endif
