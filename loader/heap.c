#include "loader/heap.h"

#include "loader/dense_arena.h"
#include "parser/bytes.h"
#include "parser/hash.h"

#include <pthread.h>

/* Growing leaves the old table in place, so that a reader never needs the lock. */
typedef struct {
    size_t capacity;
    _Atomic(cvet_symbol *) slots[];
} symbol_table;

enum {
    MOST_LANES = 16,
    LEAST_SYMBOLS_FOR_LANES = 4096,
    SLOTS_CLAIMED_AT_ONCE = 32,
};

/* Where one thread allocates and adds symbols, unless there are more threads than lanes. */
typedef struct {
    pthread_mutex_t lock;
    cvet_arena *arena;   /* made on first use */
    size_t symbols_left; /* of those that it has claimed room for in the table */
    char apart[CVET_CACHE_LINE];
} lane;

struct cvet_heap {
    _Atomic(symbol_table *) table; /* replaced only with every lane locked */
    cvet_allocator allocator;
    size_t lane_count;           /* a power of two */
    char apart[CVET_CACHE_LINE]; /* keeps writers from disturbing readers */
    atomic_size_t claimed;
    char also_apart[CVET_CACHE_LINE];
    lane lanes[]; /* the arena of the first holds the heap itself */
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
    size_t lane_count = expected_symbols >= LEAST_SYMBOLS_FOR_LANES ? MOST_LANES : 1;
    cvet_arena *arena = cvet_dense_arena_create(allocator);
    cvet_heap *heap =
        arena ? cvet_allocate(arena, sizeof *heap + lane_count * sizeof(lane), 1) : NULL;
    symbol_table *table = heap ? new_table(arena, expected_symbols + SLOTS_CLAIMED_AT_ONCE) : NULL;
    if (!table) {
        cvet_arena_destroy(arena);
        return NULL;
    }
    *heap = (cvet_heap){.table = table, .allocator = arena->allocator, .lane_count = lane_count};
    for (size_t i = 0; i < lane_count; i++)
        heap->lanes[i] = (lane){.lock = PTHREAD_MUTEX_INITIALIZER};
    heap->lanes[0].arena = arena;
    return heap;
}

void cvet_heap_destroy(cvet_heap *heap)
{
    for (size_t i = heap ? heap->lane_count : 0; i-- > 0;) {
        pthread_mutex_destroy(&heap->lanes[i].lock);
        cvet_arena_destroy(heap->lanes[i].arena);
    }
}

/* The calling thread's lane, locked; or NULL when memory runs out. */
static lane *enter(cvet_heap *heap)
{
    static atomic_uint threads_seen;
    static _Thread_local unsigned thread_number;
    if (thread_number == 0)
        thread_number = ++threads_seen;
    lane *own = &heap->lanes[(thread_number - 1) & (heap->lane_count - 1)];
    pthread_mutex_lock(&own->lock);
    if (own->arena || (own->arena = cvet_dense_arena_create(&heap->allocator)))
        return own;
    pthread_mutex_unlock(&own->lock);
    return NULL;
}

/* Gives whether there was enough memory. One failure must not spoil the lane for later calls. */
static bool leave(lane *own)
{
    bool had_memory = !own->arena->exhausted;
    own->arena->exhausted = false;
    pthread_mutex_unlock(&own->lock);
    return had_memory;
}

void *cvet_heap_allocate(cvet_heap *heap, size_t size)
{
    lane *own = enter(heap);
    void *block = own ? cvet_allocate(own->arena, size, 1) : NULL;
    return own && leave(own) ? block : NULL;
}

void *cvet_heap_copy(cvet_heap *heap, const void *block, size_t size)
{
    void *copy = cvet_heap_allocate(heap, size);
    return copy && size ? memcpy(copy, block, size) : copy;
}

const cvet_finding *cvet_heap_copy_findings(cvet_heap *heap, const cvet_finding *findings)
{
    lane *own = enter(heap);
    if (!own)
        return NULL;
    cvet_report report = {.arena = own->arena};
    cvet_report_copy(&report, findings);
    return leave(own) ? report.first : NULL;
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

static bool is_crowded(const cvet_heap *heap)
{
    return heap->claimed > heap->table->capacity / 2;
}

static void grow(cvet_heap *heap, cvet_arena *arena)
{
    symbol_table *old = heap->table;
    symbol_table *table = new_table(arena, heap->claimed);
    for (size_t i = 0; table && i < old->capacity; i++) {
        cvet_symbol *symbol = old->slots[i];
        _Atomic(cvet_symbol *) *slot;
        if (symbol && !find(table, cvet_symbol_text(symbol), symbol->hash, &slot))
            atomic_init(slot, symbol);
    }
    if (table)
        heap->table = table;
}

/* Claims room for more symbols. It may let go of the lane for a while, since locks are taken in
 * order. False when memory runs out. */
static bool claim_room(cvet_heap *heap, lane *own)
{
    heap->claimed += SLOTS_CLAIMED_AT_ONCE;
    bool has_room = !is_crowded(heap);
    if (!has_room) {
        pthread_mutex_unlock(&own->lock);
        for (size_t i = 0; i < heap->lane_count; i++)
            pthread_mutex_lock(&heap->lanes[i].lock);
        if (is_crowded(heap))
            grow(heap, own->arena);
        has_room = !is_crowded(heap);
        for (size_t i = 0; i < heap->lane_count; i++)
            if (&heap->lanes[i] != own)
                pthread_mutex_unlock(&heap->lanes[i].lock);
    }
    if (has_room)
        own->symbols_left += SLOTS_CLAIMED_AT_ONCE;
    else
        heap->claimed -= SLOTS_CLAIMED_AT_ONCE;
    return has_room;
}

static cvet_symbol *new_symbol(const cvet_heap *heap, cvet_arena *arena, cvet_bytes name,
                               uint32_t hash)
{
    cvet_symbol *symbol = cvet_allocate(arena, sizeof *symbol + name.size, 1);
    if (!symbol)
        return NULL;
    *symbol = (cvet_symbol){.heap = heap, .hash = hash, .size = (uint16_t)name.size};
    if (name.size)
        memcpy(symbol->text, name.data, name.size);
    return symbol;
}

/* Another lane may take the slot first, even for the same name. */
static cvet_symbol *add(cvet_heap *heap, lane *own, cvet_bytes name, uint32_t hash)
{
    if (own->symbols_left == 0 && !claim_room(heap, own))
        return NULL;
    cvet_symbol *made = NULL;
    for (;;) {
        _Atomic(cvet_symbol *) *slot;
        cvet_symbol *found = find(heap->table, name, hash, &slot);
        if (found || (!made && !(made = new_symbol(heap, own->arena, name, hash))))
            return found;
        if (atomic_compare_exchange_strong(slot, &found, made))
            break;
    }
    own->symbols_left--;
    return made;
}

cvet_symbol *cvet_find_symbol(cvet_heap *heap, cvet_bytes name)
{
    _Atomic(cvet_symbol *) *slot;
    return find(heap->table, name, cvet_hash(name), &slot);
}

cvet_wanted_symbol cvet_want_symbol(const cvet_heap *heap, cvet_bytes name, cvet_symbol **symbol)
{
    const symbol_table *table = heap->table;
    uint32_t hash = cvet_hash(name);
    cvet_prefetch((uintptr_t)&table->slots[hash & (table->capacity - 1)]);
    return (cvet_wanted_symbol){name, symbol, hash};
}

void cvet_prefetch_symbols(const cvet_heap *heap, const cvet_wanted_symbol *wanted, size_t count)
{
    symbol_table *table = heap->table;
    for (size_t i = 0; i < count; i++) {
        uintptr_t likely = (uintptr_t)atomic_load_explicit(
            &table->slots[wanted[i].hash & (table->capacity - 1)], memory_order_relaxed);
        cvet_prefetch_lines(likely, 2);
    }
}

bool cvet_intern_all(cvet_heap *heap, const cvet_wanted_symbol *wanted, size_t count)
{
    cvet_prefetch_symbols(heap, wanted, count);
    symbol_table *table = heap->table;
    bool has_all = true;
    for (size_t i = 0; i < count; i++) {
        _Atomic(cvet_symbol *) *slot;
        has_all &= (*wanted[i].symbol = find(table, wanted[i].name, wanted[i].hash, &slot)) != NULL;
    }
    if (has_all)
        return true;
    lane *own = enter(heap);
    size_t done = 0;
    while (own && done < count
           && (*wanted[done].symbol
               || (*wanted[done].symbol = add(heap, own, wanted[done].name, wanted[done].hash))))
        done++;
    return own && leave(own);
}

cvet_symbol *cvet_intern(cvet_heap *heap, cvet_bytes name)
{
    cvet_symbol *symbol;
    cvet_wanted_symbol wanted = cvet_want_symbol(heap, name, &symbol);
    return cvet_intern_all(heap, &wanted, 1) ? symbol : NULL;
}
