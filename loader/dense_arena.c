#include "loader/dense_arena.h"

#include <sys/mman.h>
#include <unistd.h>

#ifdef MADV_POPULATE_WRITE
enum {
    SMALLEST_MAPPED_CHUNK = 512 << 10 /* so that a small arena wastes nothing */
};

/* Only advice: where the kernel declines, the pages are mapped as they are written. */
static void map_pages(void *start, size_t size)
{
    size_t page = (size_t)getpagesize();
    size_t skipped = -(uintptr_t)start % page;
    if (size >= SMALLEST_MAPPED_CHUNK + skipped)
        (void)madvise((uint8_t *)start + skipped, (size - skipped) / page * page,
                      MADV_POPULATE_WRITE);
}
#else
#define map_pages NULL
#endif

cvet_arena *cvet_dense_arena_create(const cvet_allocator *allocator)
{
    cvet_arena *arena = cvet_arena_create(allocator);
    if (arena)
        arena->prepare_chunk = map_pages;
    return arena;
}
