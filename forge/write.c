/* A model to bytes (JVMS 4.1). */
#include "forge/model.h"

typedef struct {
    cvet_buffer out;
    bool overflowed;
} writer;

static void put_count(writer *w, size_t count)
{
    w->overflowed |= count > UINT16_MAX;
    CVET_PUT_U2(&w->out, count);
}

/* Returns where the body starts. */
static size_t begin_attribute(writer *w, const cvet_model_attribute *attribute)
{
    CVET_PUT_U2(&w->out, attribute->name_index);
    CVET_PUT_U4(&w->out, 0);
    return w->out.count;
}

static void end_attribute(writer *w, const cvet_model_attribute *attribute, size_t start)
{
    cvet_put_bytes(&w->out, attribute->body);
    size_t length = w->out.count - start;
    w->overflowed |= length > UINT32_MAX;
    cvet_patch(&w->out, start - 4, 4, (uint32_t)length + (uint32_t)attribute->length_error);
}

static void put_code(writer *w, const cvet_model_code *code)
{
    CVET_PUT_U2(&w->out, code->max_stack);
    CVET_PUT_U2(&w->out, code->max_locals);
    CVET_PUT_U4(&w->out, code->bytes.size);
    cvet_put_bytes(&w->out, code->bytes);
    put_count(w, code->handlers.count);
    for (size_t i = 0; i < code->handlers.count; i++) {
        cvet_handler handler = code->handlers.items[i];
        CVET_PUT_U2(&w->out, handler.start_pc);
        CVET_PUT_U2(&w->out, handler.end_pc);
        CVET_PUT_U2(&w->out, handler.handler_pc);
        CVET_PUT_U2(&w->out, handler.catch_type);
    }
    put_count(w, code->attributes.count);
    for (size_t i = 0; i < code->attributes.count; i++) {
        const cvet_model_attribute *attribute = &code->attributes.items[i];
        end_attribute(w, attribute, begin_attribute(w, attribute));
    }
}

static void put_attributes(writer *w, const cvet_model_attributes *attributes)
{
    put_count(w, attributes->count);
    for (size_t i = 0; i < attributes->count; i++) {
        const cvet_model_attribute *attribute = &attributes->items[i];
        size_t start = begin_attribute(w, attribute);
        if (attribute->code)
            put_code(w, attribute->code);
        end_attribute(w, attribute, start);
    }
}

static void put_members(writer *w, const cvet_model_members *members)
{
    put_count(w, members->count);
    for (size_t i = 0; i < members->count; i++) {
        const cvet_model_member *member = &members->items[i];
        CVET_PUT_U2(&w->out, member->access_flags);
        CVET_PUT_U2(&w->out, member->name_index);
        CVET_PUT_U2(&w->out, member->descriptor_index);
        put_attributes(w, &member->attributes);
    }
}

static void put_pool(writer *w, const cvet_model *model)
{
    put_count(w, model->pool.count);
    for (size_t i = 0; i < model->pool.count; i++) {
        cvet_model_constant constant = model->pool.items[i];
        if (constant.tag == CVET_TAG_None)
            continue;
        CVET_PUT_U1(&w->out, constant.tag);
        if (constant.tag == CVET_TAG_Utf8)
            put_count(w, constant.bytes.size);
        cvet_put_bytes(&w->out, constant.bytes);
    }
}

cvet_status cvet_write_model(const cvet_model *model, cvet_bytes *file)
{
    writer w = {{.arena = model->arena}, model->overflowed};
    CVET_PUT_U4(&w.out, model->magic);
    CVET_PUT_U2(&w.out, model->minor_version);
    CVET_PUT_U2(&w.out, model->major_version);
    put_pool(&w, model);
    CVET_PUT_U2(&w.out, model->access_flags);
    CVET_PUT_U2(&w.out, model->this_class);
    CVET_PUT_U2(&w.out, model->super_class);
    put_count(&w, model->interfaces.count);
    for (size_t i = 0; i < model->interfaces.count; i++)
        CVET_PUT_U2(&w.out, model->interfaces.items[i]);
    put_members(&w, &model->fields);
    put_members(&w, &model->methods);
    put_attributes(&w, &model->attributes);
    cvet_put_bytes(&w.out, model->trailing);
    *file = cvet_buffer_bytes(&w.out);
    if (model->arena->exhausted)
        return CVET_NO_MEMORY;
    return w.overflowed ? CVET_REFUSED : CVET_OK;
}
