#include "verifier/coarse_frame.h"

#include "verifier/frame.h"
#include "verifier/pool_types.h"
#include "verifier/shuffle.h"

/* A cell is a set of kinds. A lone reference or address may also have an origin, and above that
 * the pc or cell that the origin speaks of. */
enum {
    UNSET = 1,
    NUMBER = 2,
    REFERENCE = 4,
    ADDRESS = 8,
    KINDS = 15,

    MADE_AT = 16,
    FOUND_IN = 32,
    LOCKED_AT = 48,
    ORIGIN = 48,

    PLACE_SHIFT = 6,
    MOST_LOCALS = 65536,
    MOST_ARGUMENT_SLOTS = 258, /* HotSpot 25.0.2 overruns a buffer with more, and aborts */
};

static cvet_cell cell_from(cvet_cell kind_and_origin, size_t place)
{
    return kind_and_origin | (cvet_cell)place << PLACE_SHIFT;
}

cvet_cell cvet_reference_in(size_t cell)
{
    return cell_from(REFERENCE | FOUND_IN, cell);
}

static bool is_known_reference(cvet_cell cell)
{
    return (cell & KINDS) == REFERENCE && cell & ORIGIN;
}

static bool is_locked(cvet_cell cell)
{
    return (cell & ORIGIN) == LOCKED_AT;
}

void cvet_copy_cells(const cvet_coarse_frame *frame, cvet_cell *into)
{
    for (size_t i = 0, count = cvet_cell_count(frame); i < count; i++) {
        cvet_cell cell = frame->cells[i];
        into[i] = is_known_reference(cell) && !is_locked(cell) ? cvet_reference_in(i) : cell;
    }
}

bool cvet_merge_cells(const cvet_coarse_frame *frame, cvet_cell *into)
{
    bool changed = false;
    for (size_t i = 1, count = cvet_cell_count(frame); i < count; i++) {
        cvet_cell old = into[i];
        cvet_cell cell = frame->cells[i];
        if (cell != old)
            into[i] = is_known_reference(cell) && is_known_reference(old) ? cvet_reference_in(i)
                                                                          : (cell | old) & KINDS;
        changed |= into[i] != old;
    }
    return changed;
}

bool cvet_reject_flow(cvet_verifier *v, const char *problem)
{
    v->flow_fault_count++;
    return cvet_reject_code(v, CVET_RULE_SUBROUTINE_FLOW,
                            "if every ret may return to every caller of its subroutine, %s",
                            problem);
}

bool cvet_begin_coarse_frame(cvet_verifier *v, cvet_coarse_frame *frame)
{
    uint16_t max_locals = v->method.code->max_locals;
    *frame = (cvet_coarse_frame){
        .v = v,
        .place_of = CVET_NEW_ZEROED(v->scratch, uint16_t, max_locals),
        .use_at = CVET_NEW(v->scratch, cvet_local_use, v->method.code->bytes.size),
        .max_locals = max_locals,
        .monitors_start = 1,
    };
    cvet_coarse_local every_other = {0};
    return frame->place_of && frame->use_at && CVET_APPEND(v->scratch, &frame->locals, every_other)
           && cvet_spend(v, max_locals / 8);
}

bool cvet_moves_reference(const cvet_instruction *instruction)
{
    const cvet_opcode_info *info = &cvet_opcodes[instruction->opcode];
    return (info->effect == CVET_EFFECT_LOAD && info->pushes[0] == 'A')
           || (info->effect == CVET_EFFECT_STORE && info->pops[0] == 'A');
}

bool cvet_add_cells_for(cvet_coarse_frame *frame, const cvet_instruction *instruction)
{
    const cvet_opcode_info *info = &cvet_opcodes[instruction->opcode];
    uint16_t index = (uint16_t)instruction->operand;
    frame->max_monitors += instruction->opcode == CVET_OP_monitorenter;
    frame->use_at[instruction->pc] = (cvet_local_use){.index = index};
    bool is_ret = info->effect == CVET_EFFECT_LEAVE_SUBROUTINE;
    if (!is_ret && (info->effect != CVET_EFFECT_LOAD || !cvet_moves_reference(instruction)))
        return true;
    if (!frame->place_of[index]) {
        frame->place_of[index] = (uint16_t)frame->locals.count;
        cvet_coarse_local added = {.index = index, .loaded_from = index};
        if (!CVET_APPEND(frame->v->scratch, &frame->locals, added))
            return false;
    }
    cvet_coarse_local *local = cvet_coarse_local_at(frame, index);
    uint16_t *cell = is_ret ? &local->ret_cell : &local->load_cell;
    if (!*cell)
        *cell = (uint16_t)frame->monitors_start++;
    return true;
}

/* HotSpot keeps a slot in reserve. */
static size_t max_depth(const cvet_coarse_frame *frame)
{
    return frame->v->method.code->max_stack + 1U;
}

size_t cvet_full_cell_count(const cvet_coarse_frame *frame)
{
    return frame->max_locals + frame->max_monitors + max_depth(frame);
}

bool cvet_allocate_coarse_frame(cvet_coarse_frame *frame)
{
    size_t count = frame->monitors_start + frame->max_monitors + max_depth(frame);
    if (!(frame->cells = CVET_NEW_ZEROED(frame->v->scratch, cvet_cell, count + 1)))
        return false;
    frame->monitors = frame->cells + frame->monitors_start;
    frame->stack = frame->monitors + frame->max_monitors;
    return cvet_spend(frame->v, count / 8);
}

static cvet_cell kind_of(cvet_type type)
{
    return cvet_is_object(type) || type == CVET_UNINITIALIZED_THIS ? REFERENCE : NUMBER;
}

bool cvet_enter_coarse_frame(cvet_coarse_frame *frame)
{
    const cvet_frame *parameters = &frame->v->frame;
    if (!cvet_enter_method(frame->v))
        return false;
    for (size_t i = 1; i < frame->locals.count; i++) {
        const cvet_coarse_local *local = &frame->locals.items[i];
        cvet_cell kind = local->loaded_from < parameters->local_count
                             ? kind_of(parameters->locals[local->loaded_from])
                             : UNSET;
        frame->cells[local->ret_cell] = UNSET;
        frame->cells[local->load_cell] =
            local->starts_as_null || kind == REFERENCE ? cvet_reference_in(local->load_cell) : kind;
    }
    frame->depth = frame->monitor_count = 0;
    frame->needs_repair = false;
    return true;
}

bool cvet_may_throw(const cvet_coarse_frame *frame, uint8_t opcode)
{
    switch (cvet_opcodes[opcode].effect) {
    case CVET_EFFECT_PLAIN:
        return opcode == CVET_OP_idiv || opcode == CVET_OP_ldiv || opcode == CVET_OP_irem
               || opcode == CVET_OP_lrem;
    case CVET_EFFECT_IDENTITY:
        return opcode == CVET_OP_monitorexit
                   ? frame->monitor_count == 0 || frame->monitor_count == CVET_UNPAIRED
                   : opcode == CVET_OP_monitorenter;
    case CVET_EFFECT_RETURN:
        return frame->monitor_count != 0;
    case CVET_EFFECT_LOAD:
    case CVET_EFFECT_STORE:
    case CVET_EFFECT_INCREMENT:
    case CVET_EFFECT_SHUFFLE:
    case CVET_EFFECT_CALL_SUBROUTINE:
    case CVET_EFFECT_LEAVE_SUBROUTINE:
        return false;
    default:
        return true;
    }
}

static size_t slots_of(cvet_type type)
{
    return type == CVET_VOID ? 0 : cvet_is_wide(type) ? 2 : 1;
}

static cvet_type type_of(char letter)
{
    return letter == 'A' || letter >= 'a' ? CVET_OBJECT
                                          : cvet_type_of_letter(letter ? letter : 'V');
}

static bool require_depth(const cvet_coarse_frame *frame, size_t count)
{
    return frame->depth >= count
           || cvet_reject_flow(frame->v, "this pops more than the stack holds");
}

static bool require_stack_space(const cvet_coarse_frame *frame, size_t count)
{
    return frame->depth + count <= max_depth(frame)
           || cvet_reject_flow(frame->v, "this overflows the stack");
}

static bool pop_cells(cvet_coarse_frame *frame, cvet_cell kind, size_t count)
{
    if (!require_depth(frame, count))
        return false;
    while (count-- > 0)
        if ((frame->stack[--frame->depth] & KINDS) != kind)
            return cvet_reject_flow(
                frame->v, kind == NUMBER ? "this needs a number and may get something else"
                                         : "this needs a reference and may get something else");
    return true;
}

static bool push_cells(cvet_coarse_frame *frame, cvet_cell cell, size_t count)
{
    if (!require_stack_space(frame, count))
        return false;
    while (count-- > 0)
        frame->stack[frame->depth++] = cell;
    return true;
}

static bool pop(cvet_coarse_frame *frame, cvet_type type)
{
    return type && pop_cells(frame, kind_of(type), slots_of(type));
}

static bool push(cvet_coarse_frame *frame, cvet_type type)
{
    cvet_cell made = cell_from(REFERENCE | MADE_AT, frame->v->pc);
    return type && push_cells(frame, kind_of(type) == NUMBER ? NUMBER : made, slots_of(type));
}

bool cvet_subroutine_left_by(const cvet_coarse_frame *frame, const cvet_instruction *ret,
                             uint32_t *entry)
{
    cvet_cell address = frame->cells[cvet_coarse_local_at(frame, ret->operand)->ret_cell];
    *entry = address >> PLACE_SHIFT;
    return (address & (KINDS | ORIGIN)) == (ADDRESS | MADE_AT)
           || cvet_reject_flow(frame->v,
                               "this ret's local may hold something other than its return address");
}

void cvet_forget_subroutine(cvet_coarse_frame *frame)
{
    frame->stack[frame->depth - 1] &= KINDS;
}

static bool load_reference(cvet_coarse_frame *frame, cvet_coarse_local *local)
{
    cvet_cell cell = frame->cells[local->load_cell];
    if ((cell & KINDS) == REFERENCE)
        return push_cells(frame, cell, 1);
    frame->needs_repair = true;
    local->starts_as_null |= cell & UNSET;
    if (!(cell & UNSET) && !local->split_to) {
        if (frame->max_locals == MOST_LOCALS)
            return cvet_reject_flow(frame->v, "this local may hold a reference or something else. "
                                              "HotSpot then splits it in two, past 65536 locals");
        local->split_to = (uint16_t)frame->max_locals++;
    }
    return push_cells(frame, REFERENCE, 1);
}

/* `named` is the local in the class file, and `index` where splits have moved the store. */
static void set_local(cvet_coarse_frame *frame, int32_t named, int32_t index, cvet_cell cell)
{
    const cvet_coarse_local *local = cvet_coarse_local_at(frame, named);
    if (index == local->loaded_from)
        frame->cells[local->load_cell] = cell;
    if (index == local->index)
        frame->cells[local->ret_cell] = cell;
}

static bool store_reference(cvet_coarse_frame *frame, const cvet_instruction *astore)
{
    bool is_address = frame->depth > 0 && (frame->stack[frame->depth - 1] & KINDS) == ADDRESS;
    if (!pop_cells(frame, is_address ? ADDRESS : REFERENCE, 1))
        return false;
    cvet_local_use *use = &frame->use_at[astore->pc];
    use->stored_address = is_address;
    set_local(frame, astore->operand, use->index, frame->stack[frame->depth]);
    return true;
}

static bool store_number(cvet_coarse_frame *frame, int32_t index, cvet_type type)
{
    for (int32_t i = 0; i < (int32_t)slots_of(type); i++)
        set_local(frame, index + i, index + i, NUMBER);
    return pop(frame, type);
}

static bool apply_shuffle(cvet_coarse_frame *frame, cvet_shuffle shuffle)
{
    if (!require_depth(frame, shuffle.under + shuffle.top)
        || (shuffle.duplicates && !require_stack_space(frame, shuffle.top)))
        return false;
    frame->depth = (uint32_t)cvet_shuffle_slots(shuffle, frame->stack, frame->depth);
    return true;
}

static bool rename_copies(cvet_coarse_frame *frame, cvet_cell from, cvet_cell to)
{
    size_t count = cvet_cell_count(frame);
    for (size_t i = 0; i < count; i++)
        if (frame->cells[i] == from)
            frame->cells[i] = to;
    return cvet_spend(frame->v, count);
}

static bool apply_monitor(cvet_coarse_frame *frame, bool enters)
{
    if (frame->monitor_count == CVET_UNPAIRED) /* HotSpot then takes any operand */
        return apply_shuffle(frame, (cvet_shuffle){.top = 1});
    if (!pop(frame, CVET_OBJECT))
        return false;
    cvet_cell object = frame->stack[frame->depth];
    bool pairs = enters ? !is_locked(object)
                        : is_locked(object) && frame->monitor_count > 0
                              && frame->monitors[--frame->monitor_count] == object;
    if (!pairs)
        frame->monitor_count = CVET_UNPAIRED;
    if (!pairs || !is_known_reference(object))
        return true;
    cvet_cell renamed = cell_from(REFERENCE | (enters ? LOCKED_AT : MADE_AT), frame->v->pc);
    /* It fits: a block's count is the one that it was first reached with, so each
     * monitorenter adds to it at most once. */
    if (enters)
        frame->monitors[frame->monitor_count++] = renamed;
    return rename_copies(frame, object, renamed);
}

static bool apply_member(cvet_coarse_frame *frame, const cvet_instruction *instruction)
{
    cvet_verifier *v = frame->v;
    uint8_t opcode = instruction->opcode;
    uint32_t descriptor = cvet_member_of(v, (uint32_t)instruction->operand).descriptor;
    if (opcode <= CVET_OP_putfield) {
        cvet_type type = cvet_field_type_at(v, descriptor);
        bool puts = opcode == CVET_OP_putstatic || opcode == CVET_OP_putfield;
        return (!puts || pop(frame, type)) && (opcode < CVET_OP_getfield || pop(frame, CVET_OBJECT))
               && (puts || push(frame, type));
    }
    const cvet_signature *signature = cvet_signature_at(v, descriptor);
    if (!signature)
        return false;
    if (signature->slot_count + (opcode != CVET_OP_invokestatic) > MOST_ARGUMENT_SLOTS)
        return cvet_reject_flow(v, "this call has more arguments than HotSpot's analysis can hold");
    for (size_t i = signature->slot_count; i-- > 0;)
        if (!pop_cells(frame, kind_of(signature->slots[i]), 1))
            return false;
    return (opcode == CVET_OP_invokestatic || pop(frame, CVET_OBJECT))
           && push(frame, signature->result) && cvet_spend(v, signature->slot_count);
}

static bool apply_row(cvet_coarse_frame *frame, const cvet_instruction *instruction)
{
    const cvet_opcode_info *info = &cvet_opcodes[instruction->opcode];
    for (size_t i = strlen(info->pops); i-- > 0;)
        if (!pop(frame, type_of(info->pops[i])))
            return false;
    if (instruction->opcode == CVET_OP_checkcast)
        return push_cells(frame, frame->stack[frame->depth], 1);
    return (instruction->opcode != CVET_OP_multianewarray
            || pop_cells(frame, NUMBER, (size_t)instruction->second_operand))
           && push(frame, type_of(info->pushes[0]));
}

bool cvet_apply_coarsely(cvet_coarse_frame *frame, const cvet_instruction *instruction)
{
    uint8_t opcode = instruction->opcode;
    const cvet_opcode_info *info = &cvet_opcodes[opcode];
    uint32_t operand = (uint32_t)instruction->operand;
    switch (info->effect) {
    case CVET_EFFECT_CONSTANT:
        return cvet_tag_at(frame->v->view, operand) > CVET_TAG_Double
                   ? push(frame, CVET_OBJECT)
                   : push(frame, opcode == CVET_OP_ldc2_w ? CVET_LONG : CVET_INT);
    case CVET_EFFECT_LOAD:
        return cvet_moves_reference(instruction)
                   ? load_reference(frame, cvet_coarse_local_at(frame, instruction->operand))
                   : apply_row(frame, instruction);
    case CVET_EFFECT_STORE:
        return cvet_moves_reference(instruction)
                   ? store_reference(frame, instruction)
                   : store_number(frame, instruction->operand, type_of(info->pops[0]));
    case CVET_EFFECT_SHUFFLE:
        return apply_shuffle(frame, cvet_shuffle_of(info));
    case CVET_EFFECT_FIELD:
    case CVET_EFFECT_INVOKE:
        return opcode == CVET_OP_invokedynamic || apply_member(frame, instruction);
    case CVET_EFFECT_THROW:
        return true;
    case CVET_EFFECT_CALL_SUBROUTINE:
        return push_cells(frame, cell_from(ADDRESS | MADE_AT, instruction->pc + operand), 1);
    default:
        return opcode == CVET_OP_monitorenter || opcode == CVET_OP_monitorexit
                   ? apply_monitor(frame, opcode == CVET_OP_monitorenter)
                   : apply_row(frame, instruction);
    }
}
