/* jsr and ret (JVMS 4.10.2.5). */
#include "forge/generate/builder.h"

enum {
    ADDRESS_SLOT = CVET_BUILDER_LOCALS - 1,
    FIRST_TANGLED_SLOT = 6,
    MOST_REGIONS = 5,
    BLOCKS = 3, /* in a region */
};

static void emit_call(cvet_builder *builder, int32_t label)
{
    cvet_emit(builder, cvet_chance(builder->subject.choices, 20) ? CVET_OP_jsr_w : CVET_OP_jsr,
              label);
}

/* Stores the value that arrives with control: a return address or an exception. */
static void store_arrival(cvet_builder *builder, size_t slot)
{
    cvet_emit_store(builder, slot);
    builder->state.locals[slot] = (cvet_value){0};
}

/* One that is called once or twice, and leaves the stack and the other locals alone. */
void cvet_add_subroutine(cvet_builder *builder)
{
    cvet_pop_to_depth(builder, 0);
    for (size_t slot = 0; slot < CVET_BUILDER_LOCALS; slot++)
        if (cvet_awaits_constructor(builder->state.locals[slot]) && !builder->subject.is_tricky)
            return;
    int32_t entry = builder->listing.label_count++;
    int32_t after = builder->listing.label_count++;
    for (int32_t calls = cvet_between(builder->subject.choices, 1, 2); calls > 0; calls--)
        emit_call(builder, entry);
    cvet_emit(builder, CVET_OP_goto, after);
    cvet_emit_label(builder, entry);
    cvet_push_kind(builder, CVET_KIND_OBJECT);
    store_arrival(builder, ADDRESS_SLOT);
    cvet_supply(builder, cvet_some_kind(&builder->subject));
    cvet_pop_to_depth(builder, 0);
    cvet_emit_local(builder, CVET_OP_ret, ADDRESS_SLOT, 0);
    cvet_emit_label(builder, after);
}

/* Code in regions of a few labelled blocks: the main one, subroutines, and perhaps a handler. */
typedef struct {
    cvet_builder *builder;
    cvet_choices *choices;
    int32_t first_label, subroutines, regions;
    int32_t region; /* being written */
} tangle;

static int32_t block_label(const tangle *t, int32_t region, int32_t block)
{
    return t->first_label + region * BLOCKS + block;
}

/* Mostly in the present region, and never an entry that expects a value. */
static int32_t some_block(const tangle *t)
{
    int32_t region = cvet_chance(t->choices, 70)
                         ? t->region
                         : (int32_t)cvet_below(t->choices, (size_t)t->regions);
    return block_label(t, region, cvet_between(t->choices, region > 0, BLOCKS - 1));
}

static int32_t address_slot(const tangle *t, int32_t region)
{
    return cvet_slips(t->builder) ? cvet_between(t->choices, 1, ADDRESS_SLOT)
                                  : FIRST_TANGLED_SLOT + (region + 3) % 4;
}

static void add_statement(const tangle *t)
{
    uint32_t choice = cvet_below(t->choices, 10);
    /* Calling only later subroutines avoids recursion. */
    int32_t first = t->region > t->subroutines || cvet_slips(t->builder) ? 1 : t->region + 1;
    if (choice < 4 && first <= t->subroutines) {
        emit_call(t->builder, block_label(t, cvet_between(t->choices, first, t->subroutines), 0));
    } else if (choice < 6) {
        cvet_consume_operands_of(t->builder, CVET_OP_ifeq);
        cvet_emit(t->builder, CVET_OP_ifeq, some_block(t));
    } else {
        cvet_add_instruction(t->builder);
    }
    if (t->builder->state.depth > 0 && first <= t->subroutines && cvet_chance(t->choices, 15)) {
        emit_call(t->builder, block_label(t, t->subroutines, 0)); /* with operands waiting */
        t->builder->code->max_stack += 4;
        cvet_add_instruction(t->builder);
    }
    if (!cvet_slips(t->builder))
        cvet_pop_to_depth(t->builder, 0);
}

static void end_region(const tangle *t)
{
    uint32_t choice = cvet_below(t->choices, 10);
    int32_t left = choice == 0 ? cvet_between(t->choices, 1, t->subroutines) : t->region;
    if (choice < 7 && left >= 1 && left <= t->subroutines)
        cvet_emit_local(t->builder, CVET_OP_ret, address_slot(t, left), 0);
    else if (choice > 7)
        cvet_emit(t->builder, CVET_OP_goto, some_block(t));
    else
        cvet_add_exit(t->builder);
}

/* The arriving value is sometimes copied, so that either slot will do, or dropped. */
static void begin_region(const tangle *t)
{
    uint32_t choice = cvet_below(t->choices, 12);
    cvet_push_kind(t->builder, CVET_KIND_OBJECT);
    if (choice == 0) {
        cvet_emit(t->builder, CVET_OP_dup, 0);
        cvet_push_kind(t->builder, CVET_KIND_OBJECT);
        store_arrival(t->builder, (size_t)cvet_between(t->choices, 1, ADDRESS_SLOT));
    }
    if (choice == 1)
        cvet_pop_to_depth(t->builder, 0);
    else
        store_arrival(t->builder, (size_t)address_slot(t, t->region));
}

static void add_region(const tangle *t)
{
    for (int32_t block = 0; block < BLOCKS; block++) {
        cvet_emit_label(t->builder, block_label(t, t->region, block));
        if (block == 0 && t->region > 0)
            begin_region(t);
        for (int32_t i = cvet_between(t->choices, t->region == 0, 1 + (t->region == 0)); i > 0; i--)
            add_statement(t);
    }
    if (!cvet_slips(t->builder))
        end_region(t);
}

static void add_handler(const tangle *t)
{
    int32_t last = t->subroutines + 1;
    int32_t region = cvet_between(t->choices, 0, last - 1);
    int32_t start = block_label(t, region, cvet_between(t->choices, 0, 1));
    int32_t end = block_label(t, cvet_between(t->choices, region + 1, last), 0);
    cvet_handler handler = {(uint16_t)start, (uint16_t)end, (uint16_t)block_label(t, last, 0), 0};
    (void)CVET_APPEND(t->builder->subject.model->arena, &t->builder->code->handlers, handler);
}

/* Nested, shared, and left by ret, goto or an exception. The types of locals are only a guess. */
void cvet_add_tangled_subroutines(cvet_builder *builder)
{
    tangle t = {builder, builder->subject.choices, .first_label = builder->listing.label_count};
    t.subroutines = cvet_between(t.choices, 1, MOST_REGIONS - 2);
    t.regions = t.subroutines + 1 + cvet_chance(t.choices, 40);
    builder->listing.label_count += t.regions * BLOCKS;
    cvet_state at_entry = builder->state;
    for (; t.region < t.regions; t.region++) {
        builder->state = at_entry;
        add_region(&t);
    }
    if (t.regions > t.subroutines + 1)
        for (int32_t i = cvet_between(t.choices, 1, 2); i > 0; i--)
            add_handler(&t);
}
