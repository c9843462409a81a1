#include "loader/heap.h"

#include "parser/bytes.h"
#include "parser/hash.h"

#include <pthread.h>

/* Growing leaves the old table in place, so that a reader never needs the lock. */
typedef struct {
    size_t capacity;
    _Atomic(cvet_symbol *) slots[];
} symbol_table;

enum {
    LANES = 16,
    LEAST_SYMBOLS_FOR_LANES = 4096,
};

/* Where one thread allocates, unless there are more threads than lanes. */
typedef struct {
    pthread_mutex_t lock;
    cvet_arena *arena; /* made on first use */
    char apart[CVET_CACHE_LINE];
} lane;

struct cvet_heap {
    _Atomic(symbol_table *) table;
    lane *lanes; /* NULL in a small heap */
    cvet_allocator allocator;
    char apart[CVET_CACHE_LINE]; /* keeps writers from disturbing readers */
    pthread_mutex_t lock;
    cvet_arena *arena;
    size_t symbol_count;
};

static symbol_table *new_table(cvet_arena *arena, size_t symbols)
{
    size_t capacity = cvet_table_size_for(symbols);
    symbol_table *table =
        cvet_allocate_zeroed(arena, 1, sizeof *table + capacity * sizeof table->slots[0]);
    if (table)
        table->capacity = capacity;
    return table;
}

cvet_heap *cvet_heap_create(const cvet_allocator *allocator, size_t expected_symbols)
{
    cvet_arena *arena = cvet_arena_create(allocator);
    cvet_heap *heap = arena ? CVET_NEW(arena, cvet_heap, 1) : NULL;
    symbol_table *table = heap ? new_table(arena, expected_symbols + 32) : NULL;
    bool is_large = expected_symbols >= LEAST_SYMBOLS_FOR_LANES;
    lane *lanes = table && is_large ? CVET_NEW(arena, lane, LANES) : NULL;
    if (!table || (is_large && !lanes)) {
        cvet_arena_destroy(arena);
        return NULL;
    }
    for (size_t i = 0; lanes && i < LANES; i++)
        lanes[i] = (lane){.lock = PTHREAD_MUTEX_INITIALIZER};
    *heap = (cvet_heap){.table = table,
                        .lanes = lanes,
                        .allocator = arena->allocator,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .arena = arena};
    return heap;
}

void cvet_heap_destroy(cvet_heap *heap)
{
    if (!heap)
        return;
    for (size_t i = 0; heap->lanes && i < LANES; i++) {
        pthread_mutex_destroy(&heap->lanes[i].lock);
        cvet_arena_destroy(heap->lanes[i].arena);
    }
    pthread_mutex_destroy(&heap->lock);
    cvet_arena_destroy(heap->arena);
}

static void lock(cvet_heap *heap)
{
    pthread_mutex_lock(&heap->lock);
}

/* One failure must not spoil the heap for later calls. */
static bool unlock(cvet_heap *heap)
{
    bool had_memory = !heap->arena->exhausted;
    heap->arena->exhausted = false;
    pthread_mutex_unlock(&heap->lock);
    return had_memory;
}

static void *allocate_in_lane(cvet_heap *heap, size_t size)
{
    static atomic_uint threads_seen;
    static _Thread_local unsigned thread_number;
    if (thread_number == 0)
        thread_number = ++threads_seen;
    lane *own = &heap->lanes[thread_number % LANES];
    pthread_mutex_lock(&own->lock);
    void *block = NULL;
    if (own->arena || (own->arena = cvet_arena_create(&heap->allocator))) {
        block = cvet_allocate(own->arena, size, 1);
        own->arena->exhausted = false;
    }
    pthread_mutex_unlock(&own->lock);
    return block;
}

void *cvet_heap_allocate(cvet_heap *heap, size_t size)
{
    if (heap->lanes)
        return allocate_in_lane(heap, size);
    lock(heap);
    void *block = cvet_allocate(heap->arena, size, 1);
    unlock(heap);
    return block;
}

void *cvet_heap_copy(cvet_heap *heap, const void *block, size_t size)
{
    void *copy = cvet_heap_allocate(heap, size);
    return copy && size ? memcpy(copy, block, size) : copy;
}

const cvet_finding *cvet_heap_copy_findings(cvet_heap *heap, const cvet_finding *findings)
{
    cvet_report report = {.arena = heap->arena};
    lock(heap);
    cvet_report_copy(&report, findings);
    return unlock(heap) ? report.first : NULL;
}

/* Gives the name's symbol, or NULL and the free slot where it belongs. */
static cvet_symbol *find(symbol_table *table, cvet_bytes name, uint32_t hash,
                         _Atomic(cvet_symbol *) **free_slot)
{
    for (size_t i = hash;; i++) {
        *free_slot = &table->slots[i & (table->capacity - 1)];
        cvet_symbol *symbol = atomic_load_explicit(*free_slot, memory_order_acquire);
        if (!symbol || (symbol->hash == hash && cvet_equal(cvet_symbol_text(symbol), name)))
            return symbol;
    }
}

static symbol_table *grow(cvet_heap *heap, symbol_table *old)
{
    symbol_table *table = new_table(heap->arena, old->capacity);
    if (!table)
        return NULL;
    for (size_t i = 0; i < old->capacity; i++) {
        cvet_symbol *symbol = old->slots[i];
        _Atomic(cvet_symbol *) *slot;
        if (symbol && !find(table, cvet_symbol_text(symbol), symbol->hash, &slot))
            atomic_init(slot, symbol);
    }
    heap->table = table;
    return table;
}

static cvet_symbol *add(cvet_heap *heap, cvet_bytes name, uint32_t hash)
{
    symbol_table *table = heap->table;
    if (heap->symbol_count >= table->capacity / 2 && !(table = grow(heap, table)))
        return NULL;
    _Atomic(cvet_symbol *) *slot;
    cvet_symbol *symbol = find(table, name, hash, &slot);
    if (symbol || !(symbol = cvet_allocate(heap->arena, sizeof *symbol + name.size, 1)))
        return symbol;
    *symbol = (cvet_symbol){.heap = heap, .hash = hash, .size = (uint16_t)name.size};
    if (name.size)
        memcpy(symbol->text, name.data, name.size);
    atomic_store_explicit(slot, symbol, memory_order_release);
    heap->symbol_count++;
    return symbol;
}

cvet_symbol *cvet_find_symbol(cvet_heap *heap, cvet_bytes name)
{
    _Atomic(cvet_symbol *) *slot;
    return find(heap->table, name, cvet_hash(name), &slot);
}

bool cvet_intern_all(cvet_heap *heap, cvet_wanted_symbol *wanted, size_t count)
{
    symbol_table *table = heap->table;
    for (size_t i = 0; i < count; i++) {
        wanted[i].hash = cvet_hash(wanted[i].name);
        __builtin_prefetch(&table->slots[wanted[i].hash & (table->capacity - 1)]);
    }
    for (size_t i = 0; i < count; i++) {
        uintptr_t likely = (uintptr_t)atomic_load_explicit(
            &table->slots[wanted[i].hash & (table->capacity - 1)], memory_order_relaxed);
        cvet_prefetch(likely);
        cvet_prefetch(likely + CVET_CACHE_LINE);
    }
    bool has_all = true;
    for (size_t i = 0; i < count; i++) {
        _Atomic(cvet_symbol *) *slot;
        has_all &= (*wanted[i].symbol = find(table, wanted[i].name, wanted[i].hash, &slot)) != NULL;
    }
    if (has_all)
        return true;
    lock(heap);
    for (size_t i = 0; i < count; i++)
        if (!*wanted[i].symbol)
            *wanted[i].symbol = add(heap, wanted[i].name, wanted[i].hash);
    return unlock(heap);
}

cvet_symbol *cvet_intern(cvet_heap *heap, cvet_bytes name)
{
    cvet_symbol *symbol;
    return cvet_intern_all(heap, &(cvet_wanted_symbol){name, &symbol, 0}, 1) ? symbol : NULL;
}
