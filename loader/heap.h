/* An arena that threads share, with a table that gives each name one symbol. All that is in a heap
 * is freed together. */
#ifndef CVET_LOADER_HEAP_H
#define CVET_LOADER_HEAP_H

#include "parser/report.h"

#include <stdatomic.h>

typedef struct cvet_heap cvet_heap;

/* A class name. Where the heap is a loader's, it also holds what that loader knows of the name. */
typedef struct cvet_symbol {
    const cvet_heap *heap;
    _Atomic(struct cvet_outline *) own_outline; /* from the loader's own sources */
    _Atomic(struct cvet_loaded_class *) loaded;
    uint32_t hash;
    uint16_t size;
    uint8_t text[];
} cvet_symbol;

static inline cvet_bytes cvet_symbol_text(const cvet_symbol *symbol)
{
    return (cvet_bytes){symbol->text, symbol->size};
}

/* Everything that allocates gives NULL when memory runs out. */
cvet_heap *cvet_heap_create(const cvet_allocator *allocator, size_t expected_symbols);
void cvet_heap_destroy(cvet_heap *heap);

CVET_MUST_USE void *cvet_heap_allocate(cvet_heap *heap, size_t size);
CVET_MUST_USE void *cvet_heap_copy(cvet_heap *heap, const void *block, size_t size);
CVET_MUST_USE const cvet_finding *cvet_heap_copy_findings(cvet_heap *heap,
                                                          const cvet_finding *findings);

/* `name` has at most 65,535 bytes. Finding a symbol that exists takes no lock. */
CVET_MUST_USE cvet_symbol *cvet_intern(cvet_heap *heap, cvet_bytes name);

typedef struct {
    cvet_bytes name;
    cvet_symbol **symbol; /* where to put it */
    uint32_t hash;
} cvet_wanted_symbol;

/* Interning in three steps, of which the second may be left out. The first two start fetching what
 * the next will need, so other work between them hides the waits for memory. */
cvet_wanted_symbol cvet_want_symbol(const cvet_heap *heap, cvet_bytes name, cvet_symbol **symbol);
void cvet_prefetch_symbols(const cvet_heap *heap, const cvet_wanted_symbol *wanted, size_t count);
CVET_MUST_USE bool cvet_intern_all(cvet_heap *heap, const cvet_wanted_symbol *wanted, size_t count);

/* NULL if the name has none yet. */
cvet_symbol *cvet_find_symbol(cvet_heap *heap, cvet_bytes name);

/* This heap's symbol for the same name. */
CVET_MUST_USE static inline cvet_symbol *cvet_adopt(cvet_heap *heap, cvet_symbol *symbol)
{
    return symbol->heap == heap ? symbol : cvet_intern(heap, cvet_symbol_text(symbol));
}

/* Threads may race to compute a value, since each gets an equal one. This stores `value` in an
 * atomic slot unless another is there, and evaluates to the one that stays. */
#define CVET_PUBLISH(slot, value)                                                                  \
    __extension__({                                                                                \
        __typeof__(value) earlier = NULL;                                                          \
        atomic_compare_exchange_strong(slot, &earlier, value) ? (value) : earlier;                 \
    })

#endif
