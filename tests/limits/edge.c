#include "tests/limits/edge.h"

#include "classvet/scan.h"

#include <stdio.h>
#include <stdlib.h>

static void require(bool condition)
{
    if (!condition)
        abort();
}

const edge *edge_at(size_t index)
{
    const edge *const lists[] = {format_edges, code_edges, hierarchy_edges, archive_edges};
    for (size_t i = 0; i < CVET_COUNT_OF(lists); i++)
        for (const edge *which = lists[i]; which->name; which++)
            if (index-- == 0)
                return which;
    return NULL;
}

cvet_bytes build_edge(cvet_arena *arena, const edge *which, unsigned size)
{
    jar j = {arena, cvet_arena_create(NULL), .version = which->version};
    require(j.class_arena);
    which->build(&j, size);
    cvet_arena_destroy(j.class_arena);
    return end_jar(&j);
}

const char *repeat(jar *j, const char *text, size_t count)
{
    size_t size = strlen(text);
    char *result = CVET_NEW_ZEROED(j->class_arena, char, size *count + 1);
    require(result);
    for (size_t at = 0; at < size * count; at += size)
        memcpy(result + at, text, size + 1);
    return result;
}

const char *taking_classes(jar *j, unsigned first, unsigned count)
{
    cvet_buffer parameters = {.arena = j->class_arena};
    EACH (i, count)
        cvet_put_bytes(&parameters, cvet_bytes_of(TEXT(j, "L%x;", first + i)));
    return TEXT(j, "(%.*s)V", (int)parameters.count, parameters.items);
}

void add_entry(jar *j, const char *name, cvet_bytes data)
{
    cvet_zip_item item = {.name = cvet_bytes_of(cvet_format(j->arena, "%s", name)), .data = data};
    require(CVET_APPEND(j->arena, &j->entries, item));
}

cvet_bytes end_jar(jar *j)
{
    size_t count = j->entries.count;
    j->entries.count = 0;
    return cvet_build_zip(j->arena, (cvet_zip_shape){.is_zip64 = count >= UINT16_MAX},
                          j->entries.items, count);
}

void begin_class(jar *j, const char *name, const char *superclass)
{
    cvet_init_model(&j->model, j->class_arena, j->version);
    j->model.access_flags = CVET_ACC_PUBLIC;
    j->model.this_class = class_named(j, name);
    j->model.super_class = class_named(j, superclass);
    j->table = (cvet_buffer){.arena = j->class_arena};
}

void implement(jar *j, const char *name)
{
    uint16_t index = class_named(j, name);
    require(CVET_APPEND(j->class_arena, &j->model.interfaces, index));
}

cvet_bytes write_class(jar *j)
{
    cvet_bytes file;
    require(cvet_write_model(&j->model, &file) == CVET_OK);
    file.data = cvet_copy(j->arena, file.data, file.size, 1);
    require(file.data);
    return file;
}

void end_class(jar *j)
{
    cvet_bytes name = cvet_model_class_name_at(&j->model, j->model.this_class);
    add_entry(j, TEXT(j, "%.*s.class", (int)name.size, name.data), write_class(j));
    cvet_arena_reset(j->class_arena);
}

uint16_t utf8(jar *j, const char *text)
{
    return cvet_pool_utf8(&j->model, cvet_bytes_of(text));
}

uint16_t class_named(jar *j, const char *name)
{
    return cvet_pool_class(&j->model, cvet_bytes_of(name));
}

uint16_t reference(jar *j, cvet_tag tag, const char *owner, const char *name, const char *type)
{
    return cvet_pool_reference(
        &j->model, tag,
        (cvet_reference){cvet_bytes_of(owner), cvet_bytes_of(name), cvet_bytes_of(type)});
}

uint16_t another_class(jar *j, uint16_t name)
{
    uint8_t body[] = {(uint8_t)(name >> 8), (uint8_t)name};
    return cvet_append_constant(&j->model, CVET_TAG_Class, (cvet_bytes){body, sizeof body});
}

static cvet_model_member *add_member(jar *j, cvet_model_members *members, unsigned flags,
                                     const char *name, const char *type)
{
    cvet_model_member *member = cvet_add_member(&j->model, members, (uint16_t)flags,
                                                cvet_bytes_of(name), cvet_bytes_of(type));
    require(member);
    return member;
}

cvet_model_member *add_field(jar *j, unsigned flags, const char *name, const char *type)
{
    return add_member(j, &j->model.fields, flags, name, type);
}

cvet_model_member *add_native(jar *j, unsigned flags, const char *name, const char *type)
{
    return add_member(j, &j->model.methods, flags | CVET_ACC_NATIVE, name, type);
}

void add_attribute(jar *j, cvet_model_attributes *attributes, const char *name)
{
    cvet_add_attribute(&j->model, attributes, cvet_bytes_of(name), cvet_buffer_bytes(&j->table));
    j->table = (cvet_buffer){.arena = j->class_arena};
}

void begin_method(jar *j, unsigned flags, const char *name, const char *type)
{
    j->method = cvet_add_code(&j->model, add_member(j, &j->model.methods, flags, name, type));
    require(j->method);
    j->method->max_stack = j->method->max_locals = UINT16_MAX;
    j->code = j->frames = (cvet_buffer){.arena = j->class_arena};
    j->after_last_frame = j->frame_count = 0;
    PUT(&j->frames, U2(0));
}

void add_handler(jar *j, size_t start, size_t end, size_t handler)
{
    require(CVET_APPEND(j->class_arena, &j->method->handlers,
                        (cvet_handler){(uint16_t)start, (uint16_t)end, (uint16_t)handler, 0}));
}

void begin_frame(jar *j, uint8_t extended_kind)
{
    PUT(&j->frames, extended_kind, U2(j->code.count - j->after_last_frame));
    j->after_last_frame = j->code.count + 1;
    j->frame_count++;
}

void same_frame(jar *j)
{
    begin_frame(j, FRAME_SAME);
}

void end_method(jar *j)
{
    j->method->bytes = cvet_buffer_bytes(&j->code);
    cvet_patch(&j->frames, 0, 2, j->frame_count);
    if (j->frame_count > 0 && j->version >= 50)
        cvet_add_attribute(&j->model, &j->method->attributes, CVET_LITERAL("StackMapTable"),
                           cvet_buffer_bytes(&j->frames));
}

void begin_only_method(jar *j, const char *type)
{
    begin_class(j, "T", OBJECT);
    begin_method(j, STATIC, "m", type);
}

void end_only_method(jar *j)
{
    EMIT(j, OP(return ));
    end_method(j);
    end_class(j);
}

void put_bytes(cvet_buffer *buffer, const unsigned *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        CVET_PUT_U1(buffer, bytes[i]);
}

static void keep_message(void *context, const cvet_record *record)
{
    edge_outcome *outcome = context;
    if (record->findings)
        (void)snprintf(outcome->message, sizeof outcome->message, "%s", record->findings->message);
}

edge_outcome scan_built(void (*build)(jar *, unsigned size), uint16_t version, unsigned size)
{
    cvet_arena *arena = cvet_arena_create(NULL);
    require(arena);
    cvet_input input = {"a.jar",
                        build_edge(arena, &(edge){.build = build, .version = version}, size)};
    edge_outcome outcome = {0};
    outcome.status = cvet_scan(&(cvet_scan_options){.inputs = &input, .input_count = 1},
                               &(cvet_scan_observer){&outcome, .record = keep_message});
    cvet_arena_destroy(arena);
    return outcome;
}
