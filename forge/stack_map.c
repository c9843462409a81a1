/* Reading and writing a StackMapTable as it stands, without judging it (JVMS 4.7.4). */
#include "forge/listing.h"
#include "parser/reader.h"

enum {
    SAME_LOCALS_1 = 64,
    RESERVED = 128,
    SAME_LOCALS_1_EXTENDED = 247,
    SAME_EXTENDED = 251, /* chop frames are below it, and append frames above */
    FULL = 255,
    MOST_CHANGED_LOCALS = 3,
};

static bool has_value(uint8_t tag)
{
    return tag == CVET_MAP_OBJECT || tag == CVET_MAP_UNINITIALIZED;
}

static bool read_types(cvet_arena *arena, cvet_reader *reader, size_t count, cvet_map_types *types)
{
    if (count > reader->left)
        return false;
    *types = (cvet_map_types){CVET_NEW_ZEROED(arena, cvet_map_type, count), count, count};
    for (size_t i = 0; types->items && i < count; i++) {
        cvet_map_type *type = &types->items[i];
        if (!cvet_read_u1(reader, &type->tag)
            || (has_value(type->tag) && !cvet_read_u2(reader, &type->value)))
            return false;
    }
    return types->items != NULL;
}

static bool read_counted_types(cvet_arena *arena, cvet_reader *reader, cvet_map_types *types)
{
    uint16_t count;
    return cvet_read_u2(reader, &count) && read_types(arena, reader, count, types);
}

static bool read_frame(cvet_arena *arena, cvet_reader *reader, int32_t previous,
                       cvet_map_frame *frame)
{
    uint8_t type;
    if (!cvet_read_u1(reader, &type))
        return false;
    uint16_t delta = type % SAME_LOCALS_1;
    if (type >= RESERVED && (type < SAME_LOCALS_1_EXTENDED || !cvet_read_u2(reader, &delta)))
        return false;
    *frame = (cvet_map_frame){.label = (uint16_t)(previous + 1 + delta),
                              .is_full = type == FULL,
                              .is_extended = type >= RESERVED};
    if (type == FULL)
        return read_counted_types(arena, reader, &frame->locals)
               && read_counted_types(arena, reader, &frame->stack);
    if (type >= SAME_EXTENDED)
        return read_types(arena, reader, (size_t)type - SAME_EXTENDED, &frame->locals);
    if (type > SAME_LOCALS_1_EXTENDED)
        frame->chopped = (uint8_t)(SAME_EXTENDED - type);
    else if (type >= SAME_LOCALS_1)
        return read_types(arena, reader, 1, &frame->stack);
    return true;
}

bool cvet_read_map_frames(cvet_arena *arena, cvet_bytes table, cvet_map_frames *frames)
{
    cvet_reader reader = cvet_reader_of(table);
    uint16_t count;
    if (!cvet_read_u2(&reader, &count))
        return false;
    cvet_map_frame frame = {.label = -1};
    for (; count > 0; count--)
        if (!read_frame(arena, &reader, frame.label, &frame) || !CVET_APPEND(arena, frames, frame))
            return false;
    return reader.left == 0;
}

static size_t frame_type(const cvet_map_frame *frame, uint16_t delta)
{
    size_t changed = frame->locals.count + frame->chopped;
    if (frame->is_full || changed > MOST_CHANGED_LOCALS || (frame->chopped && frame->locals.count)
        || frame->stack.count > (changed ? 0 : 1))
        return FULL;
    if (changed)
        return SAME_EXTENDED + frame->locals.count - frame->chopped;
    if (frame->is_extended || delta >= SAME_LOCALS_1)
        return frame->stack.count ? SAME_LOCALS_1_EXTENDED : SAME_EXTENDED;
    return frame->stack.count * SAME_LOCALS_1 + delta;
}

static void put_types(cvet_buffer *out, const cvet_listing *listing, const cvet_map_types *types,
                      bool counted)
{
    if (counted)
        CVET_PUT_U2(out, types->count);
    for (size_t i = 0; i < types->count; i++) {
        cvet_map_type type = types->items[i];
        CVET_PUT_U1(out, type.tag);
        if (has_value(type.tag))
            CVET_PUT_U2(out, type.tag == CVET_MAP_OBJECT ? type.value
                                                         : cvet_pc_of_label(listing, type.value));
    }
}

cvet_bytes cvet_write_map_frames(cvet_arena *arena, const cvet_listing *listing)
{
    cvet_buffer out = {.arena = arena};
    CVET_PUT_U2(&out, listing->frames.count);
    int64_t previous = -1;
    for (size_t i = 0; i < listing->frames.count; i++) {
        const cvet_map_frame *frame = &listing->frames.items[i];
        int32_t pc = cvet_pc_of_label(listing, frame->label);
        uint16_t delta = (uint16_t)(pc - previous - 1);
        size_t type = frame_type(frame, delta);
        CVET_PUT_U1(&out, type);
        if (type >= RESERVED)
            CVET_PUT_U2(&out, delta);
        put_types(&out, listing, &frame->locals, type == FULL);
        put_types(&out, listing, &frame->stack, type == FULL);
        previous = pc;
    }
    return cvet_buffer_bytes(&out);
}
