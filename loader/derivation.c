#include "loader/derivation.h"

#include "loader/members.h"
#include "parser/bytes.h"

enum {
    MOST_FILTERED_METHODS = 2048
};

bool cvet_share_package(const cvet_loaded_class *a, const cvet_loaded_class *b)
{
    return a->loader->domain == b->loader->domain
           && cvet_equal(cvet_package_of(a->info.name), cvet_package_of(b->info.name));
}

static const char *spell(const cvet_report *report, const cvet_loaded_class *loaded)
{
    return cvet_spell_class(report->arena, loaded->info.name, CVET_QUALIFIED);
}

static const char *role_of(const cvet_loaded_class *supertype)
{
    return supertype->info.access_flags & CVET_ACC_INTERFACE ? "superinterface" : "superclass";
}

static bool share_module(const cvet_loaded_class *a, const cvet_loaded_class *b)
{
    return a->loader->domain == b->loader->domain
           && (!a->package || !b->package || a->package->module == b->package->module);
}

static bool is_listed(const cvet_outline *sealed, const cvet_symbol *name)
{
    cvet_symbol *const *permitted = sealed->related + sealed->interface_count;
    size_t first = 0;
    for (size_t end = sealed->permitted_count; first < end;) {
        size_t middle = (first + end) / 2;
        if (permitted[middle]->hash < name->hash)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < sealed->permitted_count && permitted[i]->hash == name->hash; i++)
        if (cvet_equal(cvet_symbol_text(permitted[i]), cvet_symbol_text(name)))
            return true;
    return false;
}

static bool check_sealing(const cvet_loaded_class *derived, const cvet_loaded_class *supertype,
                          cvet_report *report)
{
    const char *reason = NULL;
    if (!supertype->outline->is_sealed)
        return true;
    if (!is_listed(supertype->outline, derived->outline->name))
        reason = "does not permit this class";
    else if (!share_module(derived, supertype))
        reason = "is in another module";
    else if (!(derived->info.access_flags & CVET_ACC_PUBLIC)
             && !cvet_share_package(derived, supertype))
        reason = "is in another package, while this class is not public";
    if (reason)
        cvet_report_add(report, CVET_RULE_SEALED_SUPERTYPE, "the %s %s is sealed, and %s",
                        role_of(supertype), spell(report, supertype), reason);
    return !reason;
}

/* The JDK's own classes are trusted to keep to their modules' exports. */
static bool check_access(const cvet_loaded_class *derived, const cvet_loaded_class *supertype,
                         cvet_report *report)
{
    if (!(supertype->info.access_flags & CVET_ACC_PUBLIC)) {
        if (cvet_share_package(derived, supertype))
            return true;
        cvet_report_add(report, CVET_RULE_INACCESSIBLE_SUPERTYPE,
                        "the %s %s is not public, and is in another run-time package",
                        role_of(supertype), spell(report, supertype));
        return false;
    }
    if (!derived->loader->domain || !supertype->package || supertype->package->is_exported)
        return true;
    const char *module = cvet_spell(report->arena, supertype->package->module->name);
    cvet_report_add(
        report, CVET_RULE_INACCESSIBLE_SUPERTYPE,
        "the %s %s is not exported by %s (allow it with --add-exports %s/%s=ALL-UNNAMED)",
        role_of(supertype), spell(report, supertype), module, module,
        cvet_spell_class(report->arena, cvet_package_of(supertype->info.name), CVET_QUALIFIED));
    return false;
}

static bool check_superclass(const cvet_loaded_class *derived, const cvet_loaded_class *superclass,
                             cvet_report *report)
{
    if (superclass->info.access_flags & CVET_ACC_INTERFACE) {
        cvet_report_add(report, CVET_RULE_SUPERCLASS_IS_INTERFACE,
                        "the superclass %s is an interface", spell(report, superclass));
        return false;
    }
    if (superclass->info.access_flags & CVET_ACC_FINAL) {
        cvet_report_add(report, CVET_RULE_FINAL_SUPERCLASS, "the superclass %s is final",
                        spell(report, superclass));
        return false;
    }
    return check_sealing(derived, superclass, report) && check_access(derived, superclass, report);
}

/* A class with very many methods skips the filter, since check_overrides can start from the
 * ancestor's fewer. */
static bool may_override_final(const cvet_outline *derived, const cvet_outline *ancestor)
{
    if (derived->overriding_count > MOST_FILTERED_METHODS)
        return true;
    for (size_t i = 0; i < derived->overriding_count; i++)
        if (cvet_filter_may_hold(ancestor->final_methods, derived->hashes[i]))
            return true;
    return false;
}

static cvet_status reject_override(cvet_report *report, const cvet_declared_member *method,
                                   const char *ancestor)
{
    cvet_arena *arena = report->arena;
    cvet_finding *finding = cvet_report_add(
        report, CVET_RULE_FINAL_OVERRIDE, "%s overrides a final method of %s",
        cvet_spell_method(arena, method->name, method->descriptor, CVET_SIMPLE), ancestor);
    finding->method = cvet_identify_method(arena, method->name, method->descriptor);
    return CVET_INVALID;
}

static cvet_status check_overrides(cvet_worker *worker, const cvet_loaded_class *derived,
                                   const cvet_loaded_class *ancestor, cvet_report *report)
{
    const cvet_member_table *own;
    const cvet_member_table *inherited;
    cvet_status status = cvet_members_of(worker, derived->outline, &own);
    if (status != CVET_OK || (status = cvet_members_of(worker, ancestor->outline, &inherited))) {
        cvet_report_add(report, CVET_RULE_ENTRY_UNREADABLE,
                        "this class or its superclass %s could not be read again",
                        spell(report, ancestor));
        return status;
    }
    unsigned visible =
        cvet_share_package(derived, ancestor) ? 0 : CVET_ACC_PUBLIC | CVET_ACC_PROTECTED;
    const cvet_member_table *fewer =
        inherited->count - inherited->field_count < own->count - own->field_count ? inherited : own;
    for (size_t i = fewer->field_count; i < fewer->count; i++) {
        const cvet_declared_member *item = &fewer->items[i];
        const cvet_declared_member *method = fewer == own ? item : cvet_find_member(own, item);
        const cvet_declared_member *other = fewer == own ? cvet_find_member(inherited, item) : item;
        if (!method || !other || !(other->access_flags & CVET_ACC_FINAL)
            || !cvet_takes_part_in_overriding(method->name,
                                              method->access_flags | other->access_flags)
            || (visible && !(other->access_flags & visible)))
            continue;
        return reject_override(report, method, spell(report, ancestor));
    }
    return CVET_OK;
}

/* Whatever a missing ancestor is, it extends Object. */
static cvet_status check_overrides_of_object(cvet_worker *worker, const cvet_loaded_class *derived,
                                             cvet_report *report)
{
    static const char *const finals[][2] = {
        {"getClass", "()Ljava/lang/Class;"},
        {"notify", "()V"},
        {"notifyAll", "()V"},
        {"wait", "()V"},
        {"wait", "(J)V"},
        {"wait", "(JI)V"},
    };
    cvet_outline *outline = derived->outline;
    for (size_t i = 0; i < CVET_COUNT_OF(finals); i++) {
        cvet_declared_member sought =
            cvet_member_named(cvet_bytes_of(finals[i][0]), cvet_bytes_of(finals[i][1]));
        for (size_t k = 0; k < outline->overriding_count; k++) {
            if (outline->hashes[k] != sought.hash)
                continue;
            const cvet_member_table *own;
            cvet_status status = cvet_members_of(worker, outline, &own);
            if (status != CVET_OK) {
                cvet_report_message(report, CVET_RULE_ENTRY_UNREADABLE,
                                    "this class could not be read again");
                return status;
            }
            const cvet_declared_member *method = cvet_find_member(own, &sought);
            if (method && cvet_takes_part_in_overriding(method->name, method->access_flags))
                return reject_override(report, method, "java.lang.Object");
        }
    }
    return CVET_OK;
}

cvet_status cvet_check_derivation(cvet_worker *worker, cvet_loaded_class *derived,
                                  cvet_report *report)
{
    const cvet_loaded_class *superclass = cvet_superclass_of(derived);
    if (superclass && !check_superclass(derived, superclass, report))
        return CVET_INVALID;
    for (size_t i = derived->outline->interface_count; i-- > 0;) {
        const cvet_loaded_class *interface = derived->interfaces[i];
        if (interface && !(check_sealing(derived, interface, report) && check_access(derived, interface, report)))
            return CVET_INVALID;
    }
    cvet_status status = CVET_OK;
    const cvet_loaded_class *ancestor =
        derived->outline->overriding_count ? derived->final_ancestor : NULL;
    for (; ancestor && status == CVET_OK; ancestor = ancestor->final_ancestor)
        if (may_override_final(derived->outline, ancestor->outline))
            status = check_overrides(worker, derived, ancestor, report);
    return status == CVET_OK && derived->info.lacks_ancestor
               ? check_overrides_of_object(worker, derived, report)
               : status;
}
