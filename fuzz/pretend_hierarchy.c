#include "fuzz/pretend_hierarchy.h"

#include "fuzz/harness.h"

#define CLASS(name, parent, ...)                                                                   \
    {                                                                                              \
        {(const uint8_t *)(name), sizeof(name) - 1}, parent, __VA_ARGS__                           \
    }

static const cvet_class_info known[] = {
    CLASS("java/lang/Object", NULL, 0, false),
    CLASS("java/lang/Throwable", &known[0], 0, false),
    CLASS("java/lang/Exception", &known[1], 0, false),
    CLASS("java/lang/RuntimeException", &known[2], 0, false),
    CLASS("java/lang/Number", &known[0], 0, false),
    CLASS("Orphan", NULL, 0, true),
    CLASS("java/lang/Error", &known[1], 0, false),
    CLASS("java/lang/Integer", &known[4], CVET_ACC_FINAL, false),
    CLASS("java/lang/String", &known[0], CVET_ACC_FINAL, false),
    CLASS("java/lang/Cloneable", &known[0], CVET_ACC_INTERFACE, false),
    CLASS("java/lang/Runnable", &known[0], CVET_ACC_INTERFACE, false),
    CLASS("java/io/Serializable", &known[0], CVET_ACC_INTERFACE, false),
};

enum {
    POSSIBLE_PARENTS = 6, /* the first of `known` */
    MISSING = POSSIBLE_PARENTS,
    UNLOADABLE,
    OVER_LIMIT,
    INTERFACE,
    FATES = 16, /* the rest are interfaces too */
};

typedef struct {
    cvet_arena *arena;
    uint64_t seed;
    cvet_class_info current;
} world;

static cvet_status load(void *context, cvet_bytes name, const cvet_class_info **info,
                        const cvet_finding **fault)
{
    static const cvet_finding faults[] = {
        {.rule = CVET_RULE_TRUNCATED, .error = CVET_JVM_ClassFormatError, .message = "cut short"},
        {.rule = CVET_RULE_LIMIT_EXCEEDED, .message = "too large"},
    };
    world *w = context;
    CVET_REQUIRE(name.size > 0 && name.data[0] != '[');
    *info = cvet_equal(name, w->current.name) ? &w->current : NULL;
    for (size_t i = 0; !*info && i < CVET_COUNT_OF(known); i++)
        if (cvet_equal(name, known[i].name))
            *info = &known[i];
    if (*info)
        return CVET_OK;
    uint64_t fate = cvet_digest_bytes(w->seed, name) % FATES;
    if (fate == MISSING)
        return CVET_INCOMPLETE;
    if (fate == UNLOADABLE || fate == OVER_LIMIT) {
        *fault = &faults[fate - UNLOADABLE];
        return fate == UNLOADABLE ? CVET_INVALID : CVET_REFUSED;
    }
    const cvet_class_info *parent = &known[fate < INTERFACE ? fate : 0];
    cvet_class_info made = {name, parent, fate < INTERFACE ? 0 : CVET_ACC_INTERFACE,
                            parent->lacks_ancestor};
    made.name.data = cvet_copy(w->arena, name.data, name.size, 1);
    *info = cvet_copy(w->arena, &made, 1, sizeof made);
    CVET_REQUIRE(*info && made.name.data);
    return CVET_OK;
}

static cvet_status is_protected(void *context, const cvet_class_info *start, cvet_member_kind kind,
                                cvet_bytes name, cvet_bytes descriptor, bool *answer)
{
    uint64_t digest = cvet_digest_bytes(((world *)context)->seed + kind, name);
    *answer = cvet_equal(start->name, known[0].name)
                  ? cvet_equal(name, CVET_LITERAL("clone"))
                  : cvet_digest_bytes(digest, descriptor) % 2 == 0;
    return CVET_OK;
}

cvet_hierarchy cvet_pretend_hierarchy(cvet_arena *arena, const cvet_class *view, uint64_t seed)
{
    world *w = CVET_NEW_ZEROED(arena, world, 1);
    CVET_REQUIRE(w);
    *w = (world){.arena = arena, .seed = seed};
    const cvet_class_info *parent = NULL;
    const cvet_finding *fault;
    bool lacks_parent =
        view->super_class
        && load(w, cvet_class_name_at(view, view->super_class), &parent, &fault) != CVET_OK;
    w->current =
        (cvet_class_info){cvet_class_name_at(view, view->this_class), parent, view->access_flags,
                          parent ? parent->lacks_ancestor : lacks_parent};
    return (cvet_hierarchy){w, &w->current, load, is_protected};
}
