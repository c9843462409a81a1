/* Saying why a reference does not resolve. */
#include "loader/resolve.h"

static const char *spell(cvet_arena *arena, cvet_bytes name)
{
    return cvet_spell_class(arena, name, CVET_QUALIFIED);
}

const char *cvet_spell_member(cvet_arena *arena, cvet_bytes name, cvet_bytes descriptor,
                              cvet_name_style style)
{
    if (cvet_starts_with(descriptor, CVET_LITERAL("(")))
        return cvet_spell_method(arena, name, descriptor, style);
    return cvet_format(arena, "%s %s", cvet_spell_descriptor(arena, descriptor, style),
                       cvet_spell(arena, name));
}

static const char *access_of(unsigned flags)
{
    return flags & CVET_ACC_PRIVATE     ? "private"
           : flags & CVET_ACC_PROTECTED ? "protected"
                                        : "package-private";
}

static const char *explain_member(cvet_arena *arena, const char *actor, const char *member,
                                  const cvet_resolution *r)
{
    const char *holder = spell(arena, r->holder->info.name);
    unsigned flags = r->member->access_flags;
    switch (r->rule) {
    case CVET_RULE_STATIC_MISMATCH:
        return cvet_format(arena, "%s of %s is %s", member, holder,
                           flags & CVET_ACC_STATIC ? "static, but is used on an instance"
                                                   : "not static, but is used as if it were");
    case CVET_RULE_FINAL_FIELD_WRITE:
        return cvet_format(arena, "%s sets the final field %s of %s", actor, member, holder);
    case CVET_RULE_ABSTRACT_METHOD:
        return cvet_format(arena, "%s has no code for the abstract method %s of %s", actor, member,
                           holder);
    case CVET_RULE_CONFLICTING_DEFAULTS:
        return cvet_format(arena, "%s inherits the default method %s from %s and another interface",
                           actor, member, holder);
    case CVET_RULE_INTERFACE_NOT_IMPLEMENTED:
        return cvet_format(arena, "%s does not implement %s", actor,
                           spell(arena, r->named->info.name));
    default:
        return cvet_format(arena, "%s of %s is %s, and %s", member, holder, access_of(flags),
                           r->rule == CVET_RULE_SPLIT_PACKAGE ? cvet_format(
                               arena, "%s, of the same package, has another loader", actor)
                                                              : "out of its caller's reach");
    }
}

static const char *explain_class(cvet_arena *arena, const char *actor, const cvet_resolution *r)
{
    const char *named = spell(arena, r->named->info.name);
    switch (r->rule) {
    case CVET_RULE_MISSING_CLASS:
        return cvet_format(arena, "%s is missing, and is a supertype of %s",
                           spell(arena, cvet_symbol_text(r->missing)), named);
    case CVET_RULE_ABSTRACT_INSTANCE:
        return cvet_format(arena, "%s is %s, so it cannot be instantiated", named,
                           cvet_is_interface(r->named) ? "an interface" : "abstract");
    case CVET_RULE_CONCEALED_PACKAGE:
        return cvet_format(arena, "%s is in a package that %s does not export", named,
                           cvet_spell(arena, r->named->package->module->name));
    case CVET_RULE_SPLIT_PACKAGE:
        return cvet_format(arena,
                           "%s is not public, and %s, of the same package, has another loader",
                           named, actor);
    default:
        return cvet_format(arena, "%s is not public, and %s is in another package", named, actor);
    }
}

const char *cvet_explain_resolution(cvet_arena *arena, const cvet_loaded_class *actor,
                                    cvet_reference reference, const cvet_resolution *resolution)
{
    const cvet_resolution *r = resolution;
    const char *named = spell(arena, reference.class_name);
    const char *member =
        reference.name.size > 0
            ? cvet_spell_member(arena, reference.name, reference.descriptor, CVET_SIMPLE)
            : "";
    if (r->rule == CVET_RULE_MISSING_CLASS && !r->named)
        return cvet_format(arena, "%s is missing", spell(arena, cvet_symbol_text(r->missing)));
    if (r->named && cvet_has_failed(r->named->loading))
        return cvet_format(arena, "%s cannot be loaded: %s", named,
                           r->named->loading->fault->message);
    if (!r->named) /* an array of primitives */
        return cvet_format(arena, "an array cannot be used for %s", member);
    if (r->rule == CVET_RULE_CLASS_KIND)
        return cvet_format(arena, "%s is %s", named,
                           !r->dimensions && cvet_is_interface(r->named)
                               ? "an interface, but is called as a class"
                               : "a class, but is called as an interface");
    if (r->rule == CVET_RULE_NO_SUCH_FIELD || r->rule == CVET_RULE_NO_SUCH_METHOD)
        return cvet_format(arena, "%s has no %s %s", named,
                           r->rule == CVET_RULE_NO_SUCH_FIELD ? "field" : "method", member);
    const char *actor_name = spell(arena, actor->info.name);
    return r->member ? explain_member(arena, actor_name, member, r)
                     : explain_class(arena, actor_name, r);
}
