#include "loader/runtime/errors.h"

#include <string.h>

const cvet_error cvet_out_of_memory = {CVET_NO_MEMORY, .name = "out of memory",
                                       .message = "out of memory"};

typedef struct {
    cvet_allocator allocator;
    cvet_pin pin;
    cvet_error chain[];
} exported_error;

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static size_t size_of_copy(const cvet_error *error)
{
    size_t size = 0;
    for (; error; error = error->cause)
        size +=
            sizeof *error + strlen(or_empty(error->name)) + strlen(or_empty(error->message)) + 2;
    return size;
}

static const char *place_text(char **next, const char *text)
{
    size_t size = strlen(or_empty(text)) + 1;
    *next += size;
    return memcpy(*next - size, or_empty(text), size);
}

/* A cause may be about a class of any loader, so none keeps its subject. */
static cvet_error *copy_into(cvet_error *chain, const cvet_error *error, cvet_loaded_class *subject)
{
    size_t count = 0;
    for (const cvet_error *link = error; link; link = link->cause)
        count++;
    char *text = (char *)(chain + count);
    for (size_t i = 0; error; i++, error = error->cause) {
        chain[i] = *error;
        chain[i].status = error->status ? error->status : CVET_INVALID;
        chain[i].name = place_text(&text, error->name);
        chain[i].message = place_text(&text, error->message);
        chain[i].cause = error->cause ? &chain[i + 1] : NULL;
        chain[i].subject = i == 0 ? subject : NULL;
    }
    return chain;
}

const cvet_error *cvet_export_error(const cvet_allocator *allocator, const cvet_error *error)
{
    exported_error *copy =
        allocator->allocate(allocator->context, sizeof *copy + size_of_copy(error));
    if (!copy)
        return &cvet_out_of_memory;
    cvet_error *first = copy_into(copy->chain, error, error->subject);
    copy->allocator = *allocator;
    copy->pin =
        (cvet_pin){.kind = CVET_PINNED_BY_ERROR, .text = first->name, .held = &first->subject};
    if (error->subject)
        cvet_attach_pin(&copy->pin, error->subject->loader);
    return first;
}

const cvet_error *cvet_remember_error(cvet_loaded_class *subject, const cvet_error *error)
{
    cvet_error *chain = cvet_heap_allocate(subject->loader->heap, size_of_copy(error));
    return chain ? copy_into(chain, error, subject) : NULL;
}

const cvet_error *cvet_error_create(cvet_runtime *runtime, const cvet_error *model)
{
    return cvet_export_error(runtime->settings.allocator, model);
}

void cvet_error_release(const cvet_error *error)
{
    if (!error || error == &cvet_out_of_memory)
        return;
    exported_error *copy =
        (exported_error *)((const char *)error - offsetof(exported_error, chain));
    cvet_detach_pin(&copy->pin);
    copy->allocator.release(copy->allocator.context, copy);
}
