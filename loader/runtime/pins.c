/* What keeps a loader alive, and telling the host about it. */
#include "loader/runtime/call.h"

#include <string.h>

struct cvet_hold {
    cvet_allocator allocator;
    cvet_pin pin;
    cvet_loaded_class *held;
    char reason[];
};

void cvet_attach_pin(cvet_pin *pin, cvet_loader *loader)
{
    cvet_loader_state *pinned = cvet_state_of(loader);
    pthread_mutex_lock(&pinned->runtime->lock);
    pin->loader = pinned;
    pin->link = &pinned->pins;
    if ((pin->next = pinned->pins))
        pin->next->link = &pin->next;
    pinned->pins = pin;
    pthread_mutex_unlock(&pinned->runtime->lock);
}

cvet_loader_state *cvet_unlink_pin(cvet_pin *pin)
{
    cvet_loader_state *pinned = pin->loader;
    if (!pinned)
        return NULL;
    pthread_mutex_lock(&pinned->runtime->lock);
    if ((*pin->link = pin->next))
        pin->next->link = pin->link;
    bool is_due = pinned->is_released && !pinned->pins;
    pthread_mutex_unlock(&pinned->runtime->lock);
    return is_due ? pinned : NULL;
}

void cvet_detach_pin(cvet_pin *pin)
{
    cvet_free_loader(cvet_unlink_pin(pin));
}

bool cvet_loader_release(cvet_loader *loader)
{
    cvet_loader_state *released = cvet_state_of(loader);
    if (!released || released->is_permanent)
        return false;
    pthread_mutex_lock(&released->runtime->lock);
    released->is_released = true;
    bool is_due = !released->pins;
    pthread_mutex_unlock(&released->runtime->lock);
    if (is_due)
        cvet_free_loader(released);
    return is_due;
}

cvet_hold *cvet_class_hold(cvet_loaded_class *loaded, const char *reason)
{
    const cvet_allocator *allocator = cvet_runtime_of(loaded)->settings.allocator;
    reason = reason ? reason : "";
    size_t size = strlen(reason) + 1;
    cvet_hold *hold = allocator->allocate(allocator->context, sizeof *hold + size);
    if (!hold)
        return NULL;
    hold->allocator = *allocator;
    hold->held = loaded;
    hold->pin = (cvet_pin){.kind = CVET_PINNED_BY_HOLD,
                           .text = memcpy(hold->reason, reason, size),
                           .held = &hold->held};
    cvet_attach_pin(&hold->pin, loaded->loader);
    return hold;
}

void cvet_hold_release(cvet_hold *hold)
{
    if (!hold)
        return;
    cvet_detach_pin(&hold->pin);
    hold->allocator.release(hold->allocator.context, hold);
}

static const cvet_leak *add_leak(cvet_arena *arena, const cvet_leak *list, const cvet_pin *pin)
{
    cvet_leak leak = {list, cvet_format(arena, "%s", pin->loader->base.name), pin->kind,
                      cvet_format(arena, "%s", pin->text),
                      pin->held ? cvet_format(arena, "%s", cvet_class_name(*pin->held)) : NULL};
    return cvet_copy(arena, &leak, 1, sizeof leak);
}

const cvet_leak *cvet_runtime_leaks(cvet_runtime *runtime, cvet_arena *arena,
                                    const cvet_error **error)
{
    const cvet_leak *list = NULL;
    pthread_mutex_lock(&runtime->lock);
    for (const cvet_loader_state *loader = runtime->loaders; loader; loader = loader->next)
        for (const cvet_pin *pin = loader->is_released ? loader->pins : NULL; pin; pin = pin->next)
            list = add_leak(arena, list, pin);
    pthread_mutex_unlock(&runtime->lock);
    return (arena->exhausted ? cvet_end_call(NULL, false, error) : cvet_succeed(error)) ? list
                                                                                        : NULL;
}
