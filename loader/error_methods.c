#include "loader/error_methods.h"

#include "forge/model.h"
#include "loader/name_map.h"
#include "loader/resolve.h"
#include "loader/signatures.h"

enum {
    CONSTANTS_PER_METHOD = 4, /* a name, a descriptor, and a message with its String */
    SHARED_CONSTANTS = 9,     /* for the constructors of the two errors */
};

typedef struct {
    cvet_method_search search;
    cvet_loaded_class *derived;
    const cvet_loaded_class *outlined; /* superclass, or NULL */
    cvet_model grown;                  /* the class, with the constants added but for messages */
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

static bool comes_by_own_interface(filler *f, const cvet_loaded_class *loaded)
{
    for (size_t i = 0; i < loaded->outline->interface_count; i++)
        if (cvet_count_defaults(&f->search, loaded->interfaces[i]) >= 0)
            return true;
    return false;
}

static bool was_added_to_superclass(filler *f)
{
    cvet_loaded_class *each = f->derived;
    while (f->search.status == CVET_OK && (each = cvet_superclass_of(each)) && each->has_defaults)
        if (comes_by_own_interface(f, each) && cvet_count_defaults(&f->search, each) != 1)
            return true;
    return false;
}

/* Whether HotSpot looks for a default. It takes up again what a superclass was given, or has as a
 * static method, unless a private method hides that. */
static bool is_vacant(filler *f, const cvet_loaded_class *bringer)
{
    const cvet_declared_member *found =
        cvet_find_in_classes(&f->search, f->derived, CVET_NEVER_OVERRIDES);
    /* An interface inherits only the public methods of Object. */
    if (found && (!cvet_is_interface(f->derived) || found->access_flags & CVET_ACC_PUBLIC))
        return false;
    const cvet_declared_member *nearest = cvet_find_in_classes(&f->search, f->derived, 0);
    if (nearest && (nearest->access_flags & CVET_NEVER_OVERRIDES) == CVET_ACC_PRIVATE)
        return comes_by_own_interface(f, f->derived) && !was_added_to_superclass(f);
    if (cvet_find_in_classes(&f->search, cvet_superclass_of(f->derived), 0))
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
    uint32_t parts[] = {s->holders, cvet_pool_utf8(&f->grown, f->search.method->name)};
    cvet_bytes key = {cvet_copy(f->search.arena, parts, 1, sizeof parts), sizeof parts};
    void **slot = key.data ? cvet_name_map_insert(f->search.arena, &f->conflicts, key) : NULL;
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
    cvet_pool_utf8(grown, f->search.method->name);
    if (needs_new_message(f, s, is_conflict))
        f->message_constants += 2;
    count = grown->pool.count;
    f->each_adds_descriptor &= cvet_pool_utf8(grown, f->search.method->descriptor) >= count;
}

static void fill_vacancy(filler *f, const cvet_inherited_signature *s)
{
    f->search.method = s->method;
    if (!is_vacant(f, s->bringer))
        return;
    ptrdiff_t default_count = s->has_many_holders ? cvet_count_defaults(&f->search, f->derived)
                                                  : !(s->method->access_flags & CVET_ACC_ABSTRACT);
    if (f->search.status == CVET_OK && default_count != 1)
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

static void fill_vacancies(filler *f)
{
    cvet_method_search *s = &f->search;
    cvet_parse_result parsed;
    if (s->status == CVET_OK)
        s->status = cvet_read_again(&s->worker, s->arena, f->derived->outline, &parsed);
    if (s->status == CVET_OK)
        s->status = cvet_read_model(&f->grown, s->arena, parsed.view->bytes);
    cvet_signatures signatures = cvet_list_signatures(s, f->derived, cvet_can_override);
    for (size_t i = 0; s->status == CVET_OK && i < signatures.count; i++) {
        fill_vacancy(f, &signatures.items[i]);
        if (s->status == CVET_OK && !fits(f))
            s->status = CVET_INVALID;
    }
}

cvet_status cvet_check_error_methods(const cvet_settings *settings, cvet_loaded_class *derived,
                                     cvet_report *report)
{
    filler f = {.derived = derived,
                .outlined = outlined_superclass(settings, derived),
                .each_adds_descriptor = true};
    cvet_begin_method_search(&f.search, settings);
    fill_vacancies(&f);
    cvet_status status = cvet_end_method_search(&f.search, report);
    if (status != CVET_INVALID)
        return status;
    if (f.outlined) {
        cvet_report_add(report, CVET_RULE_LIMIT_EXCEEDED,
                        "the class is so near HotSpot's limit on its size that the methods of %s "
                        "decide. The built-in platform lacks them: name a JDK",
                        cvet_spell_class(report->arena, f.outlined->info.name, CVET_QUALIFIED));
        return CVET_REFUSED;
    }
    cvet_report_add(report, CVET_RULE_ERROR_METHODS,
                    "HotSpot adds a method that throws for each interface method without exactly "
                    "one default, and %zu of them take the class past 65535 %s",
                    f.added_methods, has_too_many_constants(&f) ? "constants" : "methods");
    return CVET_INVALID;
}
