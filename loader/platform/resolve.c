/* The module graph that the java launcher builds for a class-path application. */
#include "loader/platform/parts.h"
#include "parser/bytes.h"

enum {
    FIRST_MODULAR_RELEASE = 9,
    LAST_RELEASE_ROOTED_AT_JAVA_SE = 10,
};

static cvet_module_node *find_module(const cvet_platform *platform, cvet_bytes name)
{
    return cvet_name_map_find(&platform->modules_by_name, name);
}

static bool is_default_root(const cvet_platform *platform, const cvet_module_node *node)
{
    const cvet_module_node *java_se = platform->release <= LAST_RELEASE_ROOTED_AT_JAVA_SE
                                          ? find_module(platform, CVET_LITERAL("java.se"))
                                          : NULL;
    if (java_se && cvet_starts_with(node->module.name, CVET_LITERAL("java.")))
        return node == java_se;
    return node->exports_api && !node->is_on_request;
}

static cvet_status add_root(cvet_platform *platform, cvet_bytes name, cvet_reading *reading)
{
    cvet_module_node *node = find_module(platform, name);
    if (node) {
        node->module.is_resolved = true;
    } else if (cvet_equal(name, CVET_LITERAL("ALL-SYSTEM"))) {
        for (size_t i = 0; i < platform->modules.count; i++)
            platform->modules.items[i]->module.is_resolved = true;
    } else if (name.size > 0 && !cvet_equal(name, CVET_LITERAL("ALL-DEFAULT"))
               && !cvet_equal(name, CVET_LITERAL("ALL-MODULE-PATH"))) {
        return cvet_platform_fail(reading, "--add-modules: this Java %u has no module '%s'",
                                  platform->release, cvet_spell(reading->report->arena, name));
    }
    return CVET_OK;
}

static cvet_status add_roots(cvet_platform *platform, cvet_strings lists, cvet_reading *reading)
{
    for (size_t i = 0; i < platform->modules.count; i++) {
        cvet_module_node *node = platform->modules.items[i];
        node->module.is_resolved = is_default_root(platform, node);
    }
    cvet_status status = CVET_OK;
    for (size_t i = 0; i < lists.count; i++)
        for (cvet_bytes list = cvet_bytes_of(lists.items[i]); list.size > 0 && status == CVET_OK;)
            status = add_root(platform, cvet_take_piece(&list, ','), reading);
    return status;
}

static bool provides_any(const cvet_module_node *node, const cvet_name_map *services)
{
    for (size_t i = 0; i < node->provided.count; i++)
        if (cvet_name_map_find(services, node->provided.items[i]))
            return true;
    return false;
}

/* Resolves what `node` requires, and notes the services that it uses. */
static bool follow(cvet_platform *platform, cvet_module_node *node, cvet_name_map *services)
{
    node->module.is_resolved = node->is_followed = true;
    for (size_t i = 0; i < node->required.count; i++) {
        cvet_module_node *required = find_module(platform, node->required.items[i]);
        if (required)
            required->module.is_resolved = true;
    }
    for (size_t i = 0; i < node->used.count; i++) {
        void **user = cvet_name_map_insert(platform->arena, services, node->used.items[i]);
        if (!user)
            return false;
        *user = node;
    }
    return true;
}

static cvet_status close_graph(cvet_platform *platform)
{
    cvet_name_map services = {0};
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < platform->modules.count; i++) {
            cvet_module_node *node = platform->modules.items[i];
            if (node->is_followed || !(node->module.is_resolved || provides_any(node, &services)))
                continue;
            if (!follow(platform, node, &services))
                return CVET_NO_MEMORY;
            grew = true;
        }
    }
    return CVET_OK;
}

/* As java does, this passes over a module or package that this release lacks. */
static cvet_status add_export(cvet_platform *platform, const char *option, cvet_reading *reading)
{
    cvet_bytes targets = cvet_bytes_of(option);
    cvet_bytes dotted = cvet_take_piece(&targets, '=');
    cvet_bytes module = cvet_take_piece(&dotted, '/');
    bool has_target = false;
    bool is_for_class_path = false;
    while (targets.size > 0) {
        cvet_bytes target = cvet_take_piece(&targets, ',');
        has_target |= target.size > 0;
        is_for_class_path |= cvet_equal(target, CVET_LITERAL("ALL-UNNAMED"));
    }
    if (module.size == 0 || dotted.size == 0 || memchr(dotted.data, '/', dotted.size)
        || !has_target)
        return cvet_platform_fail(reading,
                                  "--add-exports: '%s' is not MODULE/PACKAGE=TARGET, such as "
                                  "java.base/sun.nio.ch=ALL-UNNAMED",
                                  cvet_spell(reading->report->arena, cvet_bytes_of(option)));
    cvet_package *package =
        cvet_name_map_find(&platform->packages, cvet_to_slashed(platform->arena, dotted));
    if (package && is_for_class_path && cvet_equal(package->module->name, module))
        package->is_exported = true;
    return CVET_OK;
}

cvet_status cvet_resolve_modules(cvet_platform *platform, const cvet_platform_options *options,
                                 cvet_reading *reading)
{
    if (platform->release < FIRST_MODULAR_RELEASE) {
        if (options->add_modules.count == 0 && options->add_exports.count == 0)
            return CVET_OK;
        return cvet_platform_fail(reading, "JDK 8 has no modules, so it takes no %s",
                                  options->add_modules.count ? "--add-modules" : "--add-exports");
    }
    cvet_status status = add_roots(platform, options->add_modules, reading);
    if (status == CVET_OK)
        status = close_graph(platform);
    for (size_t i = 0; i < platform->all_packages.count; i++) {
        cvet_package *package = platform->all_packages.items[i];
        package->is_exclusive = package->module->is_resolved;
    }
    for (size_t i = 0; i < options->add_exports.count && status == CVET_OK; i++)
        status = add_export(platform, options->add_exports.items[i], reading);
    return status;
}
