#include "loader/error_methods.h"

#include "forge/model.h"
#include "loader/name_map.h"
#include "loader/resolve_lookup.h"
#include "loader/signatures.h"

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
    const cvet_loaded_class *outlined; /* superclass, or NULL */
    cvet_signatures signatures;
    uint64_t work_left;
    cvet_status status;                 /* once it has failed, look-ups find nothing */
    const cvet_declared_member *method; /* at hand */
    cvet_model grown;                   /* the class, with the constants added but for messages */
    size_t added_methods, message_constants;
    bool each_adds_descriptor;
    cvet_name_map conflicts; /* by what their messages would say */
} filler;

bool cvet_may_lack_room_for_error_methods(const cvet_loaded_class *derived)
{
    const cvet_outline *outline = derived->outline;
    uint32_t most = derived->interface_size;
    bool is_small =
        outline->member_count + most <= UINT16_MAX
        && outline->pool_count + CONSTANTS_PER_METHOD * most + SHARED_CONSTANTS <= UINT16_MAX
        && !outline->has_few_spare_call_entries;
    return derived->has_defaults && !outline->is_trusted && !CVET_IS_TOO_SMALL(is_small);
}

/* The nearest, unless it is Object. The built-in outline lacks most of its methods. */
static const cvet_loaded_class *outlined_superclass(const cvet_settings *settings,
                                                    const cvet_loaded_class *each)
{
    while (!each->package && each->info.superclass)
        each = cvet_superclass_of(each);
    return each->info.superclass && cvet_platform_is_outline(settings->platform) ? each : NULL;
}

static bool spend_on_walk(filler *f)
{
    uint64_t work = f->signatures.steps * (WORK_PER_SUPERTYPE + cvet_work_to_compare(f->method));
    if (f->status == CVET_OK && work > f->work_left)
        f->status = CVET_REFUSED;
    f->work_left -= f->status == CVET_OK ? work : 0;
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
static bool is_vacant(filler *f, const cvet_loaded_class *bringer)
{
    const cvet_declared_member *found = inherited(f, f->derived, NEVER_IMPLEMENTS);
    /* An interface inherits only the public methods of Object. */
    if (found && (!cvet_is_interface(f->derived) || found->access_flags & CVET_ACC_PUBLIC))
        return false;
    const cvet_declared_member *nearest = inherited(f, f->derived, 0);
    if (nearest && (nearest->access_flags & NEVER_IMPLEMENTS) == CVET_ACC_PRIVATE)
        return comes_by_own_interface(f, f->derived) && !was_added_to_superclass(f);
    if (inherited(f, cvet_superclass_of(f->derived), 0))
        return true;
    /* A concrete class of the JDK leaves nothing abstract, but may have such a static method. */
    return bringer->package
               ? bringer->has_defaults
                     && (!f->outlined || f->outlined->info.access_flags & CVET_ACC_ABSTRACT)
               : bringer->has_defaults || f->outlined;
}

/* That of a conflict gives the method's name and holders, so overloads can share one. */
static bool needs_new_message(filler *f, const cvet_inherited_signature *s, bool is_conflict)
{
    if (!is_conflict)
        return true;
    uint32_t parts[] = {s->holders, cvet_pool_utf8(&f->grown, f->method->name)};
    cvet_bytes key = {cvet_copy(f->arena, parts, 1, sizeof parts), sizeof parts};
    void **slot = key.data ? cvet_name_map_insert(f->arena, &f->conflicts, key) : NULL;
    bool is_new = slot && !*slot;
    if (is_new)
        *slot = f;
    return is_new;
}

static void add_error_method(filler *f, const cvet_inherited_signature *s, bool is_conflict)
{
    cvet_model *grown = &f->grown;
    cvet_reference constructor = {
        .class_name = is_conflict ? CVET_LITERAL("java/lang/IncompatibleClassChangeError")
                                  : CVET_LITERAL("java/lang/AbstractMethodError"),
        .name = CVET_LITERAL("<init>"),
        .descriptor = CVET_LITERAL("(Ljava/lang/String;)V"),
    };
    f->added_methods++;
    size_t count = grown->pool.count;
    if (cvet_pool_reference(grown, CVET_TAG_Methodref, constructor) >= count)
        f->derived->added_references++;
    cvet_pool_utf8(grown, f->method->name);
    if (needs_new_message(f, s, is_conflict))
        f->message_constants += 2;
    count = grown->pool.count;
    f->each_adds_descriptor &= cvet_pool_utf8(grown, f->method->descriptor) >= count;
}

static void fill_vacancy(filler *f, const cvet_inherited_signature *s)
{
    f->method = s->method;
    if (!is_vacant(f, s->bringer))
        return;
    ptrdiff_t default_count = s->has_many_holders ? count_defaults(f, f->derived)
                                                  : !(s->method->access_flags & CVET_ACC_ABSTRACT);
    if (f->status == CVET_OK && default_count != 1)
        add_error_method(f, s, default_count > 1);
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

static cvet_status fill_vacancies(filler *f)
{
    cvet_parse_result parsed;
    f->status = cvet_read_again(&f->worker, f->arena, f->derived->outline, &parsed);
    if (f->status == CVET_OK)
        f->status = cvet_read_model(&f->grown, f->arena, parsed.view->bytes);
    if (f->status == CVET_OK)
        f->status =
            cvet_list_signatures(&f->worker, f->arena, f->derived, &f->work_left, &f->signatures);
    for (size_t i = 0; f->status == CVET_OK && i < f->signatures.list.count; i++) {
        fill_vacancy(f, &f->signatures.list.items[i]);
        if (f->status == CVET_OK && !fits(f))
            f->status = CVET_INVALID;
    }
    return f->arena->exhausted ? CVET_NO_MEMORY : f->status;
}

static cvet_status explain(const filler *f, cvet_status status, cvet_report *report)
{
    if (status == CVET_INVALID && f->outlined) {
        cvet_report_add(report, CVET_RULE_LIMIT_EXCEEDED,
                        "the class is so near HotSpot's limit on its size that the methods of %s "
                        "decide. The built-in platform lacks them: name a JDK",
                        cvet_spell_class(report->arena, f->outlined->info.name, CVET_QUALIFIED));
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

cvet_status cvet_check_error_methods(const cvet_settings *settings, cvet_loaded_class *derived,
                                     cvet_report *report)
{
    filler f = {.derived = derived,
                .outlined = outlined_superclass(settings, derived),
                .work_left = settings->parsing.limits.work,
                .each_adds_descriptor = true};
    cvet_status status = CVET_NO_MEMORY;
    if (cvet_worker_start(&f.worker, settings)) {
        f.arena = f.worker.verifying;
        status = explain(&f, fill_vacancies(&f), report);
    }
    cvet_worker_end(&f.worker);
    return status;
}
