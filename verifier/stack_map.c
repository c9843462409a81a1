#include "verifier/stack_map.h"

#include "parser/reader.h"
#include "verifier/fault.h"
#include "verifier/pool_types.h"

enum {
    LAST_SAME = 63,
    LAST_ONE_STACK_ITEM = 127,
    ONE_STACK_ITEM_EXTENDED = 247,
    SAME_EXTENDED = 251,
    FULL = 255,

    ITEM_OBJECT = 7,
    ITEM_UNINITIALIZED = 8,
    MOST_APPENDED = 3,
    SPARE_LOCALS = 8,
    NOWHERE = INT32_MAX,
};

/* Successive frames share one array of locals for as long as they agree on a prefix of it. */
typedef struct {
    cvet_verifier *v;
    cvet_reader reader;
    const uint8_t *frame_start;
    cvet_type *locals;
    uint32_t local_count;   /* in the latest frame */
    uint32_t written, room; /* slots of the array that some frame uses, and that it has */
    uint32_t first_uninitialized_this, first_uninitialized; /* slots, or NOWHERE */
    bool has_read_uninitialized;
} map_decoder;

static bool claims_instruction(cvet_verifier *v, size_t pc)
{
    return pc < v->method.code->bytes.size && cvet_claim_boundary(v, pc);
}

static bool reject_end(const map_decoder *d)
{
    return cvet_reject_entry(d->v, d->frame_start, CVET_RULE_FRAME_FORMAT,
                             "StackMapTable ends inside a frame");
}

CVET_COLD static bool reject_type(map_decoder *d, cvet_reader reader)
{
    const uint8_t *at = reader.next;
    if (reader.left > 0 && at[0] > ITEM_UNINITIALIZED)
        return cvet_reject_entry(d->v, at, CVET_RULE_FRAME_FORMAT,
                                 "a frame has a type with the unknown tag %u", at[0]);
    if (reader.left < 3)
        return reject_end(d);
    if (at[0] == ITEM_OBJECT)
        return cvet_reject_entry(d->v, at + 1, CVET_RULE_FRAME_FORMAT,
                                 "a frame names #%u as a class, but it is not one",
                                 cvet_u2(at + 1));
    return cvet_reject_entry(d->v, at + 1, CVET_RULE_FRAME_UNINITIALIZED,
                             "a frame has an object made at pc %u, but no new is there",
                             cvet_u2(at + 1));
}

/* Reads `values` types into twice as many slots at most, and sets how many they took. HotSpot reads
 * on past a misplaced uninitialized object, so a later fault, which has no fall-back, comes first.
 */
static bool read_types(map_decoder *d, uint32_t values, cvet_type *slots, uint32_t *count)
{
    static const uint8_t plain_types[] = {
        CVET_TOP, CVET_INT, CVET_FLOAT, CVET_DOUBLE, CVET_LONG, CVET_NULL, CVET_UNINITIALIZED_THIS,
    };
    cvet_verifier *v = d->v;
    cvet_reader reader = d->reader;
    cvet_reader misplaced = {0};
    cvet_type *next = slots;
    for (; values > 0; values--) {
        cvet_reader start = reader;
        uint8_t tag;
        uint16_t operand = 0;
        if (!cvet_read_u1(&reader, &tag)
            || (tag >= ITEM_OBJECT && !cvet_read_u2(&reader, &operand)))
            return reject_type(d, start);
        if (tag < ITEM_OBJECT) {
            next[0] = plain_types[tag];
            next[1] = next[0] + 1;
            d->has_read_uninitialized |= next[0] == CVET_UNINITIALIZED_THIS;
            next += cvet_is_wide(next[0]) ? 2 : 1;
        } else if (tag == ITEM_OBJECT && cvet_tag_of(v, operand) == CVET_TAG_Class) {
            *next++ = cvet_class_type(v, operand);
        } else if (tag == ITEM_UNINITIALIZED && claims_instruction(v, operand)
                   && v->method.code->bytes.data[operand] == CVET_OP_new) {
            *next++ = cvet_make_type(CVET_UNINITIALIZED, operand);
            d->has_read_uninitialized = true;
        } else if (tag != ITEM_UNINITIALIZED) {
            return reject_type(d, start);
        } else if (!misplaced.next) {
            misplaced = start;
        }
    }
    if (misplaced.next)
        return reject_type(d, misplaced);
    d->reader = reader;
    *count = (uint32_t)(next - slots);
    return true;
}

/* A count that the remaining bytes cannot hold must not size an allocation. */
static uint32_t room_for(const map_decoder *d, uint32_t values)
{
    return 2 * (values < d->reader.left ? values : (uint32_t)d->reader.left);
}

static bool check_size(const map_decoder *d, uint32_t slots, size_t most, const char *limit)
{
    return slots <= most
           || cvet_reject_entry(d->v, d->frame_start, CVET_RULE_FRAME_SIZE,
                                "a frame needs %u slots, but %s is %zu", slots, limit, most);
}

/* Moves the latest frame's locals to an array of their own, with room for `more`. */
static bool unshare_locals(map_decoder *d, const cvet_type *from, uint32_t more)
{
    d->room = d->local_count + d->local_count / 4 + more + SPARE_LOCALS;
    d->written = d->local_count;
    d->locals = cvet_hold(d->v, d->room * sizeof(cvet_type));
    return d->locals && memcpy(d->locals, from, d->local_count * sizeof(cvet_type));
}

/* Makes the `count` slots after the latest frame's locals part of them. */
static bool extend_locals(map_decoder *d, uint32_t count)
{
    uint32_t end = d->local_count + count;
    for (uint32_t slot = end; d->has_read_uninitialized && slot-- > d->local_count;) {
        if (cvet_is_uninitialized(d->locals[slot]) && slot < d->first_uninitialized)
            d->first_uninitialized = slot;
        if (d->locals[slot] == CVET_UNINITIALIZED_THIS && slot < d->first_uninitialized_this)
            d->first_uninitialized_this = slot;
    }
    d->has_read_uninitialized = false;
    d->local_count = end;
    d->written = end > d->written ? end : d->written;
    return check_size(d, end, d->v->method.code->max_locals, "max_locals");
}

static bool append_locals(map_decoder *d, uint32_t values)
{
    cvet_type added[2 * MOST_APPENDED];
    uint32_t count = 0;
    if (!read_types(d, values, added, &count))
        return false;
    bool fits = d->local_count + count <= d->room;
    for (uint32_t i = 0; i < count && d->local_count + i < d->written; i++)
        fits &= d->locals[d->local_count + i] == added[i];
    if (!fits && !unshare_locals(d, d->locals, 0))
        return false;
    for (uint32_t i = 0; i < count; i++)
        d->locals[d->local_count + i] = added[i];
    return extend_locals(d, count);
}

static void keep_locals(map_decoder *d, uint32_t count)
{
    d->local_count = count;
    if (d->first_uninitialized >= count)
        d->first_uninitialized = NOWHERE;
    if (d->first_uninitialized_this >= count)
        d->first_uninitialized_this = NOWHERE;
}

static bool chop_locals(map_decoder *d, uint32_t values)
{
    uint32_t count = d->local_count;
    for (uint32_t i = 0; i < values; i++) {
        if (count == 0)
            return cvet_reject_entry(d->v, d->frame_start, CVET_RULE_FRAME_SIZE,
                                     "a frame chops %u locals, but the one before it has %u",
                                     values, i);
        count -= cvet_is_half(d->locals[count - 1]) ? 2 : 1;
    }
    keep_locals(d, count);
    return true;
}

static bool read_stack(map_decoder *d, uint32_t values, cvet_fixed_frame *frame)
{
    if (values == 0)
        return true;
    cvet_type *stack = cvet_hold(d->v, room_for(d, values) * sizeof(cvet_type));
    frame->stack = stack;
    return stack && read_types(d, values, stack, &frame->depth)
           && check_size(d, frame->depth, d->v->method.max_stack, "max_stack");
}

static bool read_full_frame(map_decoder *d, cvet_fixed_frame *frame)
{
    uint16_t values;
    uint32_t count = 0;
    if (!cvet_read_u2(&d->reader, &values))
        return reject_end(d);
    keep_locals(d, 0);
    if (!unshare_locals(d, d->locals, room_for(d, values))
        || !read_types(d, values, d->locals, &count) || !extend_locals(d, count))
        return false;
    return cvet_read_u2(&d->reader, &values) ? read_stack(d, values, frame) : reject_end(d);
}

static bool read_frame(map_decoder *d, cvet_fixed_frame *frame, uint16_t *offset_delta)
{
    uint8_t kind;
    if (!cvet_read_u1(&d->reader, &kind))
        return reject_end(d);
    if (kind <= LAST_ONE_STACK_ITEM) {
        *offset_delta = kind & LAST_SAME;
        return kind <= LAST_SAME || read_stack(d, 1, frame);
    }
    if (kind < ONE_STACK_ITEM_EXTENDED)
        return cvet_reject_entry(d->v, d->frame_start, CVET_RULE_FRAME_FORMAT,
                                 "frame type %u is reserved", kind);
    if (!cvet_read_u2(&d->reader, offset_delta))
        return reject_end(d);
    if (kind == ONE_STACK_ITEM_EXTENDED)
        return read_stack(d, 1, frame);
    if (kind <= SAME_EXTENDED)
        return chop_locals(d, SAME_EXTENDED - (uint32_t)kind);
    return kind == FULL ? read_full_frame(d, frame)
                        : append_locals(d, (uint32_t)kind - SAME_EXTENDED);
}

static bool read_frames(map_decoder *d, uint32_t count, cvet_stack_map *map)
{
    cvet_verifier *v = d->v;
    int64_t pc = -1;
    for (uint32_t i = 0; i < count; i++) {
        cvet_fixed_frame *frame = CVET_NEW(v->scratch, cvet_fixed_frame, 1);
        uint16_t offset_delta = 0;
        if (!frame)
            return false;
        *frame = (cvet_fixed_frame){.stack = d->locals};
        if (d->reader.left > 0)
            d->frame_start = d->reader.next;
        if (!read_frame(d, frame, &offset_delta))
            return false;
        pc += offset_delta + 1;
        if (!claims_instruction(v, (size_t)pc))
            return cvet_reject_entry(v, d->frame_start, CVET_RULE_FRAME_OFFSET,
                                     "a frame is for pc %lld, where no instruction starts",
                                     (long long)pc);
        frame->locals = d->locals;
        frame->local_count = d->local_count;
        frame->this_is_uninitialized = d->first_uninitialized_this != NOWHERE;
        frame->may_hold_uninitialized = d->first_uninitialized != NOWHERE;
        map->frame_at[pc] = frame;
        v->method.marks[pc] |= CVET_AT_JOIN;
    }
    return d->reader.left == 0
           || cvet_reject_entry(v, d->reader.next, CVET_RULE_FRAME_FORMAT,
                                "StackMapTable has %zu bytes after its last frame", d->reader.left);
}

bool cvet_decode_stack_map(cvet_verifier *v, cvet_stack_map *map)
{
    cvet_bytes table = cvet_checked(v->method.code)->stack_map;
    uint32_t this_slot = v->frame.this_is_uninitialized ? 0 : NOWHERE;
    map_decoder d = {
        .v = v,
        .reader = cvet_reader_of(table),
        .frame_start = table.data,
        .local_count = (uint32_t)v->frame.local_count,
        .first_uninitialized_this = this_slot,
        .first_uninitialized = this_slot,
    };
    uint16_t count;
    if (!cvet_read_u2(&d.reader, &count))
        return reject_end(&d);
    if (count == 0) /* HotSpot then ignores whatever follows */
        return true;
    map->frame_at = CVET_NEW(v->scratch, cvet_fixed_frame *, v->method.code->bytes.size);
    return map->frame_at && unshare_locals(&d, v->frame.locals, 0) && read_frames(&d, count, map);
}
