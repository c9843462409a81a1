#include "loader/error_methods.h"

#include "forge/model.h"
#include "loader/name_map.h"
#include "loader/resolve_lookup.h"

enum {
    CONSTANTS_PER_METHOD = 4, /* a name, a descriptor, and a message with its String */
    SHARED_CONSTANTS = 9,     /* for the constructors of the two errors */
    WORK_PER_SUPERTYPE = 32,
    NEVER_IMPLEMENTS = CVET_ACC_PRIVATE | CVET_ACC_STATIC,
};

typedef struct {
    cvet_worker worker; /* look-ups reset an arena that the definer is using */
    cvet_arena *arena;
    cvet_loaded_class *derived;
    cvet_class_list interfaces;
    size_t examined; /* the first so many: HotSpot leaves the methods of the rest as they are */
    uint64_t work_per_walk, work_left;
    cvet_status status;                 /* once it has failed, look-ups find nothing */
    const cvet_declared_member *method; /* at hand */
    cvet_buffer holders;                /* of that method, as indexes in `interfaces` */
    cvet_model grown; /* the class, with the constants added so far but for messages */
    size_t added_methods, message_constants;
    bool each_adds_descriptor;
    cvet_name_map conflicts; /* by what their messages would say */
} filler;

static bool may_overflow(const cvet_loaded_class *derived)
{
    size_t most = derived->interface_methods;
    return derived->has_defaults && most > 0
           && (derived->outline->member_count + most > UINT16_MAX
               || derived->outline->pool_count + CONSTANTS_PER_METHOD * most + SHARED_CONSTANTS
                      > UINT16_MAX);
}

static void add_saturating(uint16_t *count, size_t more)
{
    *count = *count + more < UINT16_MAX ? (uint16_t)(*count + more) : UINT16_MAX;
}

static void inherit(cvet_loaded_class *derived, const cvet_loaded_class *supertype)
{
    derived->has_defaults |= supertype->has_defaults;
    add_saturating(&derived->interface_methods, supertype->interface_methods);
    if (cvet_is_interface(supertype))
        add_saturating(&derived->interface_methods, supertype->outline->overriding_count);
}

/* Inheriting counts an interface once for each path to it. */
static bool recount(cvet_arena *arena, cvet_loaded_class *derived)
{
    cvet_arena_mark mark = cvet_mark(arena);
    cvet_supertype_walk walk = cvet_walk_supertypes_in(arena, derived);
    derived->interface_methods = 0;
    for (const cvet_loaded_class *each; (each = cvet_next_supertype(&walk));)
        if (each != derived && cvet_is_interface(each))
            add_saturating(&derived->interface_methods, each->outline->overriding_count);
    cvet_rewind(arena, mark);
    return !arena->exhausted;
}

static bool list_interfaces(filler *f)
{
    cvet_supertype_walk walk = cvet_walk_supertypes(&f->worker, f->derived);
    bool is_examined = true;
    for (cvet_loaded_class *each; (each = cvet_next_supertype(&walk));) {
        if (!cvet_is_interface(each)) {
            /* A concrete class of the JDK leaves nothing abstract. */
            is_examined &= each->has_defaults
                           && (!each->package || each->info.access_flags & CVET_ACC_ABSTRACT);
        } else if (each != f->derived && CVET_APPEND(f->arena, &f->interfaces, each)) {
            f->examined += is_examined;
        }
    }
    f->work_per_walk = WORK_PER_SUPERTYPE * walk.steps;
    return !walk.arena->exhausted && !f->arena->exhausted;
}

static bool spend_on_walk(filler *f)
{
    if (f->status == CVET_OK && f->work_per_walk > f->work_left)
        f->status = CVET_REFUSED;
    f->work_left -= f->status == CVET_OK ? f->work_per_walk : 0;
    return f->status == CVET_OK;
}

static const cvet_declared_member *inherited(filler *f, cvet_loaded_class *start, unsigned unwanted)
{
    cvet_resolution found = {0};
    if (f->status == CVET_OK)
        f->status = cvet_look_up_inherited(&f->worker, start, f->method, unwanted, &found);
    return found.member;
}

/* Among the interfaces above `start`, and itself. -1 if none declares the method. */
static ptrdiff_t count_defaults(filler *f, cvet_loaded_class *start)
{
    cvet_resolution found = {0};
    size_t count = 0;
    if (spend_on_walk(f))
        f->status = cvet_look_up_default(&f->worker, start, f->method, &found, &count);
    return found.member ? (ptrdiff_t)count : -1;
}

/* Gives the index of the first. */
static size_t list_holders(filler *f)
{
    size_t first = 0;
    f->holders.count = 0;
    for (size_t i = f->interfaces.count; f->status == CVET_OK && i-- > 0;) {
        cvet_resolution found = {0};
        f->status = cvet_look_up_declared(&f->worker, f->interfaces.items[i], f->method,
                                          NEVER_IMPLEMENTS, &found);
        if (found.member)
            CVET_PUT_U4(&f->holders, first = i);
    }
    return first;
}

static bool comes_by_own_interface(filler *f, const cvet_loaded_class *loaded)
{
    for (size_t i = 0; i < loaded->outline->interface_count; i++)
        if (count_defaults(f, loaded->interfaces[i]) >= 0)
            return true;
    return false;
}

static bool was_added_to_superclass(filler *f)
{
    cvet_loaded_class *each = f->derived;
    while (f->status == CVET_OK && (each = cvet_superclass_of(each)) && each->has_defaults)
        if (comes_by_own_interface(f, each) && count_defaults(f, each) != 1)
            return true;
    return false;
}

/* Whether HotSpot looks for a default. It takes up again what a superclass was given, or has as a
 * static method, unless a private method hides that. */
static bool is_vacant(filler *f, bool is_examined)
{
    const cvet_declared_member *found = inherited(f, f->derived, NEVER_IMPLEMENTS);
    /* An interface inherits only the public methods of Object. */
    if (found && (!cvet_is_interface(f->derived) || found->access_flags & CVET_ACC_PUBLIC))
        return false;
    const cvet_declared_member *nearest = inherited(f, f->derived, 0);
    if (nearest && (nearest->access_flags & NEVER_IMPLEMENTS) == CVET_ACC_PRIVATE)
        return comes_by_own_interface(f, f->derived) && !was_added_to_superclass(f);
    return is_examined || inherited(f, cvet_superclass_of(f->derived), 0);
}

/* That of a conflict gives the method's name and holders, so overloads can share one. */
static bool needs_new_message(filler *f, bool is_conflict)
{
    if (!is_conflict)
        return true;
    CVET_PUT_U2(&f->holders, cvet_pool_utf8(&f->grown, f->method->name));
    cvet_bytes key = cvet_buffer_bytes(&f->holders);
    key.data = cvet_copy(f->arena, key.data, key.size, 1);
    void **slot = key.data ? cvet_name_map_insert(f->arena, &f->conflicts, key) : NULL;
    bool is_new = slot && !*slot;
    if (is_new)
        *slot = f;
    return is_new;
}

static void add_error_method(filler *f, bool is_conflict)
{
    cvet_model *grown = &f->grown;
    cvet_reference constructor = {
        .class_name = is_conflict ? CVET_LITERAL("java/lang/IncompatibleClassChangeError")
                                  : CVET_LITERAL("java/lang/AbstractMethodError"),
        .name = CVET_LITERAL("<init>"),
        .descriptor = CVET_LITERAL("(Ljava/lang/String;)V"),
    };
    f->added_methods++;
    cvet_pool_reference(grown, CVET_TAG_Methodref, constructor);
    cvet_pool_utf8(grown, f->method->name);
    if (needs_new_message(f, is_conflict))
        f->message_constants += 2;
    size_t count = grown->pool.count;
    f->each_adds_descriptor &= cvet_pool_utf8(grown, f->method->descriptor) >= count;
}

/* Each method is taken once, for the first interface that declares it. */
static void fill_vacancy(filler *f, size_t interface)
{
    if (!spend_on_walk(f) || list_holders(f) != interface || !is_vacant(f, interface < f->examined))
        return;
    ptrdiff_t default_count = count_defaults(f, f->derived);
    if (f->status == CVET_OK && default_count != 1)
        add_error_method(f, default_count > 1);
}

/* HotSpot checks before it adds, and its last addition is a descriptor. Which method comes last
 * does not follow from the bytes. */
static bool has_too_many_constants(const filler *f)
{
    return f->grown.overflowed
           || f->grown.pool.count + f->message_constants - f->each_adds_descriptor > UINT16_MAX;
}

static bool fits(const filler *f)
{
    return !has_too_many_constants(f) && f->grown.methods.count + f->added_methods <= UINT16_MAX;
}

static void fill_vacancies_of(filler *f, size_t interface)
{
    const cvet_member_table *table;
    f->status = cvet_members_of(&f->worker, f->interfaces.items[interface]->outline, &table);
    for (size_t i = 0; f->status == CVET_OK && i < table->count - table->field_count; i++) {
        f->method = &table->items[table->field_count + i];
        if (cvet_takes_part_in_overriding(f->method->name, f->method->access_flags))
            fill_vacancy(f, interface);
        if (f->status == CVET_OK && !fits(f))
            f->status = CVET_INVALID;
    }
}

static cvet_status fill_vacancies(filler *f)
{
    cvet_parse_result parsed;
    f->status = cvet_read_again(&f->worker, f->arena, f->derived->outline, &parsed);
    if (f->status == CVET_OK)
        f->status = cvet_read_model(&f->grown, f->arena, parsed.view->bytes);
    if (f->status == CVET_OK && !list_interfaces(f))
        f->status = CVET_NO_MEMORY;
    for (size_t i = 0; f->status == CVET_OK && i < f->interfaces.count; i++)
        fill_vacancies_of(f, i);
    return f->arena->exhausted ? CVET_NO_MEMORY : f->status;
}

/* The built-in outline does not say which methods a class other than Object implements. */
static const cvet_loaded_class *outlined_superclass(const filler *f)
{
    const cvet_loaded_class *each = f->derived;
    while (!each->package && each->info.superclass)
        each = cvet_superclass_of(each);
    return each->info.superclass && cvet_platform_is_outline(f->worker.settings->platform) ? each
                                                                                           : NULL;
}

static cvet_status explain(const filler *f, cvet_status status, cvet_report *report)
{
    const cvet_loaded_class *outlined = status == CVET_INVALID ? outlined_superclass(f) : NULL;
    if (outlined) {
        cvet_report_add(report, CVET_RULE_LIMIT_EXCEEDED,
                        "the class is so near HotSpot's limit on its size that the methods of %s "
                        "decide. The built-in platform lacks them: name a JDK",
                        cvet_spell_class(report->arena, outlined->info.name, CVET_QUALIFIED));
        return CVET_REFUSED;
    }
    if (status == CVET_INVALID)
        cvet_report_add(report, CVET_RULE_ERROR_METHODS,
                        "HotSpot adds a method that throws for each interface method without "
                        "exactly one default, and %zu of them take the class past 65535 %s",
                        f->added_methods, has_too_many_constants(f) ? "constants" : "methods");
    else if (status == CVET_REFUSED)
        cvet_report_limit(report, "the class", CVET_LIMIT_work,
                          f->worker.settings->parsing.limits.work);
    else if (status == CVET_UNREADABLE)
        cvet_report_message(report, CVET_RULE_ENTRY_UNREADABLE,
                            "it or a supertype could not be read again");
    return status;
}

static cvet_status check_closely(const cvet_settings *settings, cvet_loaded_class *derived,
                                 cvet_report *report)
{
    filler f = {.derived = derived,
                .work_left = settings->parsing.limits.work,
                .each_adds_descriptor = true};
    cvet_status status = CVET_NO_MEMORY;
    if (cvet_worker_start(&f.worker, settings)) {
        f.arena = f.holders.arena = f.worker.verifying;
        status = explain(&f, fill_vacancies(&f), report);
    }
    cvet_worker_end(&f.worker);
    return status;
}

cvet_status cvet_check_error_methods(cvet_worker *worker, cvet_loaded_class *derived,
                                     cvet_report *report)
{
    derived->has_defaults = derived->outline->has_instance_code;
    if (derived->info.superclass)
        inherit(derived, cvet_superclass_of(derived));
    for (size_t i = 0; i < derived->outline->interface_count; i++)
        inherit(derived, derived->interfaces[i]);
    if (derived->outline->is_trusted || !may_overflow(derived))
        return CVET_OK;
    if (!recount(report->arena, derived))
        return CVET_NO_MEMORY;
    return may_overflow(derived) ? check_closely(worker->settings, derived, report) : CVET_OK;
}
