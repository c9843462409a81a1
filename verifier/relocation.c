#include "verifier/relocation.h"

#include "verifier/coarse_frame.h"

enum {
    MOST_GROWTH = 4,          /* of any code, as a factor: from aload_0 to wide aload */
    GROWTH_OF_FAR_JUMP = 2,   /* to goto_w or jsr_w */
    GROWTH_OF_FAR_BRANCH = 8, /* a goto and a goto_w after it */
};

static bool is_near(int32_t reach)
{
    return reach >= INT16_MIN && reach <= INT16_MAX;
}

bool cvet_begin_relocation(cvet_verifier *v, cvet_relocation *r)
{
    size_t size = v->method.code->bytes.size;
    *r = (cvet_relocation){v, CVET_NEW_ZEROED(v->scratch, int32_t, size), .size = (int32_t)size};
    for (uint32_t pc = 0; pc < size;) {
        cvet_instruction instruction = cvet_instruction_at(v, pc);
        const cvet_opcode_info *info = &cvet_opcodes[instruction.opcode];
        cvet_elastic elastic = {.pc = (uint16_t)pc,
                                .flow = info->flow,
                                .offset = (int32_t)pc,
                                .padding = (int32_t)cvet_switch_padding(pc),
                                .reach = instruction.operand};
        bool is_elastic = info->operands == CVET_OPERANDS_BRANCH
                              ? !is_near(MOST_GROWTH * instruction.operand)
                              : info->flow == CVET_FLOW_SWITCH;
        if (is_elastic && !CVET_APPEND(v->scratch, &r->elastics, elastic))
            return false;
        pc += instruction.length;
    }
    return r->growth;
}

int32_t cvet_offset_of(const cvet_relocation *r, uint32_t pc)
{
    int32_t offset = (int32_t)pc;
    for (uint32_t i = pc; i > 0; i &= i - 1)
        offset += r->growth[i];
    return offset;
}

static void start_waiting(cvet_relocation *r, cvet_elastic *elastic)
{
    elastic->is_waiting = true;
    elastic->next_waiting = NULL;
    *(r->first_waiting ? &r->last_waiting->next_waiting : &r->first_waiting) = elastic;
    r->last_waiting = elastic;
}

/* While a jump waits, HotSpot still goes by the old reach in the code. It can then overlook a
 * change, so that the far jump misses its target. */
static void stretch_jump(cvet_relocation *r, cvet_elastic *jump, int32_t changed, int32_t growth)
{
    if ((jump->offset > changed) == (jump->offset + jump->reach > changed))
        return;
    int32_t stretch = jump->reach > 0 ? growth : -growth;
    if (jump->is_far || is_near(jump->reach + stretch)) {
        jump->reach += stretch;
    } else if (jump->is_waiting) {
        jump->wanted_reach += stretch;
    } else {
        jump->wanted_reach = jump->reach + stretch;
        start_waiting(r, jump);
    }
}

static int32_t padding_to_add(const cvet_elastic *table)
{
    return (int32_t)cvet_switch_padding((uint32_t)table->offset) - table->padding;
}

static int32_t with_spare_room(int32_t size)
{
    return size + size / 4;
}

/* HotSpot fails if its buffer would pass the limit, even though the code might not. */
static bool make_room(cvet_relocation *r, int32_t growth)
{
    int32_t needed = r->size + growth;
    if (needed > r->buffer_size)
        r->buffer_size = needed > with_spare_room(r->size) ? needed : with_spare_room(r->size);
    r->size = needed;
    return r->buffer_size <= UINT16_MAX
           || cvet_reject_flow(r->v, "this local may hold a reference or something else. HotSpot "
                                     "then splits it in two, and has no room for the longer code");
}

static bool move_code_after(cvet_relocation *r, uint32_t pc, int32_t growth)
{
    if (growth == 0)
        return true;
    if (!make_room(r, growth) || !cvet_spend(r->v, 2 * r->elastics.count))
        return false;
    int32_t changed = cvet_offset_of(r, pc);
    for (size_t i = 0; i < r->elastics.count; i++) {
        cvet_elastic *elastic = &r->elastics.items[i];
        if (elastic->flow != CVET_FLOW_SWITCH)
            stretch_jump(r, elastic, changed, growth);
        if (elastic->offset > changed)
            elastic->offset += growth;
        if (elastic->flow == CVET_FLOW_SWITCH && !elastic->is_waiting && padding_to_add(elastic))
            start_waiting(r, elastic);
    }
    for (uint32_t i = pc + 1; i < r->v->method.code->bytes.size; i += i & -i)
        r->growth[i] += growth;
    return true;
}

static bool adapt(cvet_relocation *r, cvet_elastic *elastic)
{
    elastic->is_waiting = false;
    if (elastic->flow == CVET_FLOW_SWITCH) {
        int32_t growth = padding_to_add(elastic);
        elastic->padding += growth;
        return move_code_after(r, elastic->pc, growth);
    }
    elastic->is_far = true;
    elastic->reach = elastic->wanted_reach; /* its own growth then stretches it like any other */
    return move_code_after(r, elastic->pc,
                           elastic->flow == CVET_FLOW_BRANCH ? GROWTH_OF_FAR_BRANCH
                                                             : GROWTH_OF_FAR_JUMP);
}

bool cvet_resize_instruction(cvet_relocation *r, uint32_t pc, int32_t growth)
{
    r->v->pc = pc;
    r->buffer_size = with_spare_room(r->size) < UINT16_MAX ? with_spare_room(r->size) : UINT16_MAX;
    bool ok = move_code_after(r, pc, growth);
    while (ok && r->first_waiting) {
        cvet_elastic *elastic = r->first_waiting;
        r->first_waiting = elastic->next_waiting;
        ok = adapt(r, elastic);
    }
    return ok;
}
