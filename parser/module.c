/* The verdict of java.lang.module.ModuleDescriptor.read, since no JVM defines a module-info. */
#include "parser/module.h"

#include "parser/module_attribute.h"
#include "parser/module_names.h"
#include "parser/strict_checker.h"

enum {
    FIRST_VERSION = 53,
    RESOLUTION_WARNINGS = 0x000e, /* deprecated, deprecated for removal, and incubating */
};

typedef struct {
    cvet_module_names names;
    cvet_module_name *own_name; /* once the Module attribute is read */
    bool lists_packages;
} module_checker;

#define REJECT(m, at, ...) CVET_MALFORMED(&(m)->names.c, at, MODULE_DESCRIPTOR, __VA_ARGS__)

static const char *dotted(const module_checker *m, cvet_bytes name)
{
    return cvet_spell_class(m->names.c.arena, name, CVET_QUALIFIED);
}

static bool is_named(const cvet_module_name *name, const char *text)
{
    return cvet_equal(name->text, cvet_bytes_of(text));
}

static bool check_header(module_checker *m)
{
    const cvet_class *view = m->names.c.view;
    const uint8_t *at = view->bytes.data + view->pool->header;
    if (view->access_flags != CVET_ACC_MODULE)
        return REJECT(m, at, "the flags are 0x%04x, but a module's are ACC_MODULE alone",
                      view->access_flags);
    const cvet_module_name *name = cvet_check_module_name(&m->names, at + 2, CVET_TAG_Class);
    if (!name)
        return false;
    if (!is_named(name, "module-info"))
        return REJECT(m, at + 2, "this_class is %s, not module-info", dotted(m, name->text));
    const char *extra = view->super_class       ? "a superclass"
                        : view->interface_count ? "interfaces"
                        : view->fields.count    ? "fields"
                        : view->methods.count   ? "methods"
                                                : NULL;
    return !extra || REJECT(m, at + 4, "a module descriptor cannot have %s", extra);
}

static bool check_listed(module_checker *m, const uint8_t *at, cvet_bytes package)
{
    const cvet_module_name *name = cvet_find_module_name(&m->names, package);
    return !m->lists_packages || (name && name->is_listed_package)
           || REJECT(m, at, "the package %s is missing from ModulePackages", dotted(m, package));
}

static bool check_packaged(module_checker *m, const uint8_t *at, const cvet_module_name *name)
{
    return cvet_package_of(name->text).size > 0
           || REJECT(m, at, "the class %s is in the unnamed package", dotted(m, name->text));
}

/* A provider or the main class. */
static bool check_own_class(module_checker *m, const uint8_t *at)
{
    cvet_module_name *name = cvet_check_module_name(&m->names, at, CVET_TAG_Class);
    if (name && !name->has_known_package)
        name->has_known_package =
            check_packaged(m, at, name) && check_listed(m, at, cvet_package_of(name->text));
    return name && name->has_known_package;
}

static bool check_requires(module_checker *m, const cvet_directive *directive,
                           const cvet_module_name *name)
{
    cvet_checker *c = &m->names.c;
    if (name == m->own_name || is_named(m->own_name, "java.base"))
        return REJECT(m, directive->at, "the module %s cannot require %s",
                      cvet_spell(c->arena, m->own_name->text), cvet_spell(c->arena, name->text));
    unsigned forbidden =
        CVET_ACC_SYNTHETIC | (c->view->major_version > FIRST_VERSION ? CVET_REQUIRES_STATIC : 0);
    if (is_named(name, "java.base") && directive->flags & forbidden)
        return REJECT(m, directive->at + 2, "'requires java.base' cannot be %s",
                      directive->flags & CVET_ACC_SYNTHETIC ? "synthetic" : "static");
    return cvet_check_optional_index(c, directive->at + 4, CVET_TAG_Utf8, "requires_version_index");
}

static bool check_target_modules(module_checker *m, const cvet_directive *directive)
{
    for (size_t i = 0; i < directive->targets.size; i += 2) {
        const uint8_t *at = directive->targets.data + i;
        cvet_module_name *target = cvet_check_module_name(&m->names, at, CVET_TAG_Module);
        if (!target)
            return false;
        if (target->target_of == directive)
            return REJECT(m, at, "the module %s is a target twice",
                          cvet_spell(m->names.c.arena, target->text));
        target->target_of = directive;
    }
    return true;
}

static bool check_providers(module_checker *m, const cvet_directive *directive,
                            const cvet_module_name *service)
{
    for (size_t i = 0; i < directive->targets.size; i += 2)
        if (!check_own_class(m, directive->targets.data + i))
            return false;
    return directive->targets.size > 0
           || REJECT(m, directive->at, "'provides %s' has no provider", dotted(m, service->text));
}

static bool check_directive(module_checker *m, cvet_directive_kind kind,
                            const cvet_directive *directive)
{
    static const struct {
        const char *keyword;
        cvet_tag tag;
    } kinds[CVET_DIRECTIVE_KINDS] = {
        {"requires", CVET_TAG_Module}, {"exports", CVET_TAG_Package}, {"opens", CVET_TAG_Package},
        {"uses", CVET_TAG_Class},      {"provides", CVET_TAG_Class},
    };
    const uint8_t *at = directive->at;
    cvet_module_name *name = cvet_check_module_name(&m->names, at, kinds[kind].tag);
    if (!name)
        return false;
    if (name->directives & 1U << kind)
        return REJECT(m, at, "'%s %s' is declared twice", kinds[kind].keyword,
                      dotted(m, name->text));
    name->directives |= (uint8_t)(1U << kind);
    switch (kind) {
    case CVET_DIRECTIVE_REQUIRES:
        return check_requires(m, directive, name);
    case CVET_DIRECTIVE_USES:
        return check_packaged(m, at, name)
               && (cvet_is_java_class_name(m->names.c.scratch, name->text)
                   || REJECT(m, at, "the service %s is not a Java name", dotted(m, name->text)));
    case CVET_DIRECTIVE_PROVIDES:
        return check_packaged(m, at, name) && check_providers(m, directive, name);
    default:
        return check_listed(m, at, name->text) && check_target_modules(m, directive);
    }
}

static bool check_module(module_checker *m, const cvet_attribute *attribute)
{
    cvet_checker *c = &m->names.c;
    const uint8_t *at = attribute->body.data;
    cvet_module_attribute module;
    if (!cvet_read_module_attribute(c->scratch, attribute->body, &module))
        return REJECT(m, at - 4, "the tables of the Module attribute do not fill it exactly");
    m->own_name = cvet_check_module_name(&m->names, at, CVET_TAG_Module);
    if (!m->own_name
        || !cvet_check_optional_index(c, at + 4, CVET_TAG_Utf8, "module_version_index"))
        return false;
    if (module.flags & CVET_MODULE_OPEN && module.directives[CVET_DIRECTIVE_OPENS].count > 0)
        return REJECT(m, at + 2, "an open module cannot also open single packages");
    for (cvet_directive_kind kind = 0; kind < CVET_DIRECTIVE_KINDS; kind++)
        for (size_t i = 0; i < module.directives[kind].count; i++)
            if (!check_directive(m, kind, &module.directives[kind].items[i]))
                return false;
    const cvet_module_name *base = cvet_find_module_name(&m->names, CVET_LITERAL("java.base"));
    return base == m->own_name || (base && base->directives & 1U << CVET_DIRECTIVE_REQUIRES)
           || REJECT(m, at + 6, "the module does not require java.base");
}

static bool check_packages(module_checker *m, const cvet_attribute *attribute)
{
    cvet_bytes rows;
    if (!cvet_check_table(&m->names.c, attribute, 2, &rows))
        return false;
    for (const uint8_t *at = rows.data; at < rows.data + rows.size; at += 2) {
        cvet_module_name *name = cvet_check_module_name(&m->names, at, CVET_TAG_Package);
        if (!name)
            return false;
        if (name->is_listed_package)
            return REJECT(m, at, "the package %s is listed twice", dotted(m, name->text));
        name->is_listed_package = true;
    }
    m->lists_packages = true;
    return true;
}

static bool check_hashes(module_checker *m, const cvet_attribute *attribute)
{
    cvet_reader reader = cvet_reader_of(attribute->body);
    uint16_t count = 0;
    bool fits = cvet_skip(&reader, 2) && cvet_read_u2(&reader, &count);
    for (; fits && count > 0; count--) {
        const uint8_t *at = reader.next;
        cvet_bytes hash;
        fits = cvet_skip(&reader, 2) && cvet_read_table(&reader, 1, &hash);
        if (fits && !cvet_check_module_name(&m->names, at, CVET_TAG_Module))
            return false;
        if (fits && hash.size == 0)
            return REJECT(m, at + 2, "a module's hash is empty");
    }
    if (!fits || reader.left > 0)
        return REJECT(m, attribute->body.data - 4, "the hashes do not fill ModuleHashes exactly");
    return cvet_check_index(&m->names.c, attribute->body.data, CVET_TAG_Utf8, "algorithm_index");
}

/* ModuleMainClass, ModuleTarget or ModuleResolution, each of which is one u2. */
static bool check_short_attribute(module_checker *m, cvet_bytes body, const cvet_module_name *name)
{
    if (body.size != 2)
        return REJECT(m, body.data - 4, "%s has a length of %zu, not 2",
                      cvet_spell(m->names.c.arena, name->text), body.size);
    if (is_named(name, "ModuleMainClass"))
        return check_own_class(m, body.data);
    if (is_named(name, "ModuleTarget"))
        return cvet_check_optional_index(&m->names.c, body.data, CVET_TAG_Utf8,
                                         "target_platform_index");
    return __builtin_popcount(cvet_u2(body.data) & RESOLUTION_WARNINGS) <= 1
           || REJECT(m, body.data, "ModuleResolution asks for more than one kind of warning");
}

/* Only a list of names is refused. NestHost and later attributes are not on it. */
static bool is_for_classes_only(const cvet_module_name *name)
{
    static const cvet_attribute_kind kinds[] = {
        CVET_ATTRIBUTE_AnnotationDefault,
        CVET_ATTRIBUTE_BootstrapMethods,
        CVET_ATTRIBUTE_Code,
        CVET_ATTRIBUTE_ConstantValue,
        CVET_ATTRIBUTE_Deprecated,
        CVET_ATTRIBUTE_EnclosingMethod,
        CVET_ATTRIBUTE_Exceptions,
        CVET_ATTRIBUTE_LineNumberTable,
        CVET_ATTRIBUTE_LocalVariableTable,
        CVET_ATTRIBUTE_LocalVariableTypeTable,
        CVET_ATTRIBUTE_MethodParameters,
        CVET_ATTRIBUTE_RuntimeInvisibleParameterAnnotations,
        CVET_ATTRIBUTE_RuntimeInvisibleTypeAnnotations,
        CVET_ATTRIBUTE_RuntimeVisibleParameterAnnotations,
        CVET_ATTRIBUTE_RuntimeVisibleTypeAnnotations,
        CVET_ATTRIBUTE_Signature,
        CVET_ATTRIBUTE_StackMapTable,
        CVET_ATTRIBUTE_Synthetic,
    };
    for (size_t i = 0; i < CVET_COUNT_OF(kinds); i++)
        if (is_named(name, cvet_attribute_name(kinds[i])))
            return true;
    return false;
}

static bool check_attribute(module_checker *m, const cvet_attribute *attribute,
                            cvet_module_name *name)
{
    const uint8_t *at = cvet_attribute_start(attribute);
    bool ok = true;
    if (is_for_classes_only(name))
        return REJECT(m, at, "a module descriptor cannot have the attribute %s",
                      cvet_spell(m->names.c.arena, name->text));
    if (name->is_used_attribute)
        return REJECT(m, at, "a second %s attribute is not allowed",
                      cvet_spell(m->names.c.arena, name->text));
    if (is_named(name, "Module"))
        ok = check_module(m, attribute);
    else if (is_named(name, "ModulePackages"))
        ok = check_packages(m, attribute);
    else if (is_named(name, "ModuleHashes"))
        ok = check_hashes(m, attribute);
    else if (is_named(name, "ModuleMainClass") || is_named(name, "ModuleTarget")
             || is_named(name, "ModuleResolution"))
        ok = check_short_attribute(m, attribute->body, name);
    else if (!is_named(name, "SourceFile") && !is_named(name, "SourceDebugExtension"))
        return true; /* it may be repeated */
    name->is_used_attribute = true;
    return ok;
}

/* Checks ModulePackages, which the others refer to; or all the others. */
static bool check_attributes(module_checker *m, bool of_packages)
{
    cvet_attributes attributes = m->names.c.view->attributes;
    for (size_t i = 0; i < attributes.count; i++) {
        const cvet_attribute *attribute = &attributes.items[i];
        cvet_module_name *name =
            cvet_check_module_name(&m->names, cvet_attribute_start(attribute), CVET_TAG_Utf8);
        if (!name
            || (is_named(name, "ModulePackages") == of_packages
                && !check_attribute(m, attribute, name)))
            return false;
    }
    return true;
}

static bool check_descriptor(module_checker *m)
{
    const cvet_class *view = m->names.c.view;
    if (view->major_version < FIRST_VERSION)
        return REJECT(m, view->bytes.data + 6,
                      "a module descriptor needs class-file version 53 or later, not %u",
                      view->major_version);
    return cvet_decode_module_names(&m->names) && check_header(m) && check_attributes(m, true)
           && check_attributes(m, false)
           && (m->own_name
               || REJECT(m, view->bytes.data + view->pool->header, "there is no Module attribute"));
}

void cvet_check_module(const cvet_class *view, cvet_report *report)
{
    cvet_second_pass pass;
    module_checker m = {0};
    if (!cvet_begin_second_pass(&pass, view, report, &m.names.c))
        return;
    if (!check_descriptor(&m))
        cvet_restate_last(report, CVET_RULE_MODULE_DESCRIPTOR);
    cvet_end_second_pass(&pass, &m.names.c);
}
