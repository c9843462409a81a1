/* JVMS 4.1, 4.5 and 4.6, with HotSpot's leniency towards old versions. Each function below says
 * what is wrong with the flags, or returns NULL. */
#include "parser/checker.h"

enum {
    VISIBILITY = CVET_ACC_PUBLIC | CVET_ACC_PRIVATE | CVET_ACC_PROTECTED
};

static const char *visibility_fault(unsigned flags)
{
    unsigned visibility = flags & VISIBILITY;
    return visibility & (visibility - 1) ? "only one of public, private and protected may be set"
                                         : NULL;
}

static const char *class_fault(unsigned flags, unsigned version)
{
    bool is_interface = flags & CVET_ACC_INTERFACE;
    bool is_abstract = flags & CVET_ACC_ABSTRACT || (is_interface && version < 50);
    if (is_abstract && flags & CVET_ACC_FINAL)
        return "an abstract class or an interface cannot be final";
    if (is_interface && !is_abstract)
        return "from version 50, an interface must be marked abstract";
    if (version >= 49 && is_interface && flags & (CVET_ACC_SUPER | CVET_ACC_ENUM))
        return "an interface cannot have ACC_SUPER or ACC_ENUM";
    if (version >= 49 && !is_interface && flags & CVET_ACC_ANNOTATION)
        return "an annotation must be an interface";
    return NULL;
}

static const char *field_fault(unsigned flags, unsigned version, bool in_interface)
{
    if (in_interface) {
        unsigned required = CVET_ACC_PUBLIC | CVET_ACC_STATIC | CVET_ACC_FINAL;
        unsigned judged = required | VISIBILITY | CVET_ACC_VOLATILE | CVET_ACC_TRANSIENT
                          | (version >= 49 ? CVET_ACC_ENUM : 0);
        return (flags & judged) == required
                   ? NULL
                   : "an interface's field must be public, static, final and nothing else";
    }
    if (flags & CVET_ACC_FINAL && flags & CVET_ACC_VOLATILE)
        return "a field cannot be both final and volatile";
    return visibility_fault(flags);
}

static const char *abstract_method_fault(unsigned flags, unsigned version)
{
    if (!(flags & CVET_ACC_ABSTRACT))
        return NULL;
    if (flags & (CVET_ACC_PRIVATE | CVET_ACC_STATIC | CVET_ACC_FINAL | CVET_ACC_NATIVE))
        return "an abstract method cannot be private, static, final or native";
    if (version >= 49 && flags & (CVET_ACC_SYNCHRONIZED | (version < 61 ? CVET_ACC_STRICT : 0)))
        return "an abstract method cannot be synchronized or strictfp";
    return NULL;
}

static const char *interface_method_fault(unsigned flags, unsigned version)
{
    unsigned public_abstract = CVET_ACC_PUBLIC | CVET_ACC_ABSTRACT;
    if (version < 52 && ((flags & public_abstract) != public_abstract || flags & CVET_ACC_STATIC))
        return "before version 52, an interface's method must be public and abstract";
    if (flags & (CVET_ACC_FINAL | CVET_ACC_NATIVE | (version >= 49 ? CVET_ACC_SYNCHRONIZED : 0)))
        return "an interface's method cannot be final, native or synchronized";
    if (version < 49)
        return NULL;
    if ((flags & VISIBILITY) != CVET_ACC_PUBLIC && (flags & VISIBILITY) != CVET_ACC_PRIVATE)
        return "an interface's method must be either public or private";
    return abstract_method_fault(flags, version);
}

static const char *method_fault(unsigned flags, unsigned version, bool in_interface,
                                cvet_bytes name)
{
    if (cvet_legal_name_is_initializer(name))
        return version < 51 || flags & CVET_ACC_STATIC ? NULL
                                                       : "from version 51, <clinit> must be static";
    if (in_interface)
        return interface_method_fault(flags, version);
    unsigned not_for_constructor = CVET_ACC_STATIC | CVET_ACC_FINAL | CVET_ACC_SYNCHRONIZED
                                   | CVET_ACC_NATIVE | CVET_ACC_ABSTRACT
                                   | (version >= 49 ? CVET_ACC_BRIDGE : 0);
    if (name.data[0] == '<' && flags & not_for_constructor)
        return "a constructor cannot be static, final, synchronized, native, abstract or a bridge";
    const char *fault = visibility_fault(flags);
    return fault ? fault : abstract_method_fault(flags, version);
}

static bool in_interface(const cvet_checker *c)
{
    return c->view->access_flags & CVET_ACC_INTERFACE;
}

bool cvet_check_class_flags(cvet_checker *c, const uint8_t *at)
{
    unsigned flags = cvet_u2(at);
    if (c->view->major_version >= 53 && flags & CVET_ACC_MODULE)
        return CVET_MALFORMED(c, at, MODULE_AS_CLASS,
                              "the flags 0x%04x have ACC_MODULE, so this is not a class", flags);
    const char *fault = class_fault(flags, c->view->major_version);
    return !fault || CVET_MALFORMED(c, at, CLASS_FLAGS, "illegal flags 0x%04x: %s", flags, fault);
}

bool cvet_check_field_flags(cvet_checker *c, const uint8_t *at)
{
    const char *fault = field_fault(cvet_u2(at), c->view->major_version, in_interface(c));
    return !fault
           || CVET_MALFORMED(c, at, FIELD_FLAGS, "field %s has the illegal flags 0x%04x: %s",
                             cvet_spell(c->arena, cvet_text(c->view, cvet_u2(at + 2))), cvet_u2(at),
                             fault);
}

bool cvet_check_method_flags(cvet_checker *c, const uint8_t *at, cvet_bytes name)
{
    const char *fault = method_fault(cvet_u2(at), c->view->major_version, in_interface(c), name);
    return !fault
           || CVET_MALFORMED(c, at, METHOD_FLAGS, "method %s has the illegal flags 0x%04x: %s",
                             cvet_spell(c->arena, name), cvet_u2(at), fault);
}
