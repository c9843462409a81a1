/* Array classes (JVMS 5.3.3), which belong to the loader of their elements. */
#include "loader/pieces.h"
#include "loader/runtime/loading.h"

typedef struct {
    cvet_class_record record;
    cvet_outline outline;
} array_parts;

static cvet_bytes name_of_array(cvet_arena *arena, const cvet_loaded_class *component,
                                uint8_t letter)
{
    bool needs_marks = component && !cvet_is_array(component);
    cvet_bytes pieces[] = {needs_marks ? CVET_LITERAL("[L") : CVET_LITERAL("["),
                           component ? component->info.name : (cvet_bytes){&letter, 1},
                           needs_marks ? CVET_LITERAL(";") : CVET_LITERAL("")};
    return cvet_join(arena, pieces, CVET_COUNT_OF(pieces));
}

static cvet_loaded_class *make_array(cvet_call *call, cvet_loaded_class *component, uint8_t letter)
{
    cvet_loader *jdk = call->runtime->jdk;
    cvet_loaded_class *object;
    cvet_loaded_class *interfaces[2];
    if (!(object = cvet_require_class(call, jdk, CVET_LITERAL("java/lang/Object")))
        || !(interfaces[0] = cvet_require_class(call, jdk, CVET_LITERAL("java/lang/Cloneable")))
        || !(interfaces[1] = cvet_require_class(call, jdk, CVET_LITERAL("java/io/Serializable"))))
        return NULL;
    const cvet_loaded_class *model = component ? component : object;
    cvet_heap *heap = model->loader->heap;
    cvet_bytes name = name_of_array(call->arena, component, letter);
    const char *dotted = name.data ? cvet_to_dotted(call->arena, name) : "";
    array_parts *parts = cvet_heap_allocate(heap, sizeof *parts);
    cvet_loaded_class *array = cvet_heap_allocate(heap, sizeof *array + sizeof interfaces);
    if (call->arena->exhausted || !parts || !array
        || !(name.data = cvet_heap_copy(heap, name.data, name.size))
        || !(dotted = cvet_heap_copy(heap, dotted, strlen(dotted) + 1)))
        return NULL;
    *parts = (array_parts){
        {.source.path = cvet_class_source(model),
         .name = dotted,
         .component = component,
         .state = CVET_STATE_INITIALIZED},
        {.origin.source = &parts->record.source, .interface_count = CVET_COUNT_OF(interfaces)},
    };
    unsigned flags =
        (model->info.access_flags & CVET_ACC_PUBLIC) | CVET_ACC_FINAL | CVET_ACC_ABSTRACT;
    *array = (cvet_loaded_class){{name, &object->info, (uint16_t)flags, false},
                                 model->loader,
                                 &parts->outline,
                                 &cvet_sound_verdict,
                                 &cvet_sound_verdict,
                                 .package = model->package,
                                 .depth = 1};
    memcpy((void *)array->interfaces, (const void *)interfaces, sizeof interfaces);
    return array;
}

static cvet_loaded_class *array_of(cvet_call *call, cvet_loaded_class *component, uint8_t letter)
{
    cvet_runtime *runtime = call->runtime;
    _Atomic(cvet_loaded_class *) *slot =
        component ? &cvet_record_of(component)->array : &runtime->primitive_arrays[letter - 'A'];
    cvet_loaded_class *array = *slot;
    if (array || !(array = make_array(call, component, letter)))
        return array;
    pthread_mutex_lock(&runtime->lock);
    bool is_first = !*slot;
    if (is_first) {
        cvet_enrol_class(array);
        *slot = array;
    }
    pthread_mutex_unlock(&runtime->lock);
    if (is_first)
        cvet_announce_class(array);
    return *slot;
}

cvet_loaded_class *cvet_array_class(cvet_call *call, cvet_loaded_class *element, uint8_t letter,
                                    size_t dimensions)
{
    for (; dimensions > 0; dimensions--)
        if (!(element = array_of(call, element, letter)))
            return NULL;
    return element;
}
