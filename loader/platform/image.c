/* JDK 9 and later: the modules of lib/modules, from their descriptors. */
#include "classvet/bytecode.h"
#include "loader/platform/parts.h"
#include "loader/source/jimage.h"
#include "parser/module_attribute.h"
#include "parser/reader.h"

enum {
    DO_NOT_RESOLVE_BY_DEFAULT = 0x0001, /* in the ModuleResolution attribute */
    LAST_RELEASE_OPEN_AS_JDK_8 = 15,
};

typedef struct {
    cvet_platform *platform;
    cvet_source *image;
    cvet_reading *reading;
} loading;

static cvet_status read_resource(cvet_source *image, cvet_bytes name, cvet_reading *reading,
                                 cvet_bytes *out)
{
    size_t entry;
    return cvet_jimage_find(image, name, &entry) ? image->kind->read(image, entry, reading, out)
                                                 : CVET_INCOMPLETE;
}

static cvet_status read_class_under(cvet_source *image, cvet_bytes module, cvet_bytes directory,
                                    cvet_bytes class_name, cvet_reading *reading, cvet_bytes *out)
{
    cvet_bytes parts[] = {module, directory, class_name, CVET_LITERAL(".class")};
    cvet_bytes name = cvet_join(reading->report->arena, parts, CVET_COUNT_OF(parts));
    return name.data ? read_resource(image, name, reading, out) : CVET_NO_MEMORY;
}

static cvet_status read_class(cvet_platform *platform, const cvet_package *package,
                              cvet_bytes class_name, cvet_reading *reading, cvet_bytes *out)
{
    cvet_source *image = platform->sources.items[0];
    cvet_bytes module = package->module->name;
    cvet_status status = CVET_INCOMPLETE;
    if (platform->enable_preview)
        status = read_class_under(image, module, CVET_LITERAL("/META-INF/preview/"), class_name,
                                  reading, out);
    if (status == CVET_INCOMPLETE)
        status = read_class_under(image, module, CVET_LITERAL("/"), class_name, reading, out);
    return status;
}

/* Copied, since the descriptor's bytes are the caller's. Empty, never NULL, if it is not there. */
static cvet_bytes keep_name(const loading *l, const cvet_class *view, uint16_t index, cvet_tag tag)
{
    cvet_bytes name = cvet_name_at(view, index, tag);
    name.data = cvet_copy(l->platform->arena, name.data, name.size, 1);
    return name.data ? name : CVET_LITERAL("");
}

static bool add_directive(const loading *l, const cvet_class *view, cvet_module_node *node,
                          cvet_directive_kind kind, const cvet_directive *directive)
{
    cvet_arena *arena = l->platform->arena;
    if (kind == CVET_DIRECTIVE_REQUIRES)
        return (directive->flags & CVET_REQUIRES_STATIC)
               || CVET_APPEND(arena, &node->required,
                              keep_name(l, view, directive->index, CVET_TAG_Module));
    if (kind == CVET_DIRECTIVE_USES || kind == CVET_DIRECTIVE_PROVIDES) {
        cvet_name_list *services = kind == CVET_DIRECTIVE_USES ? &node->used : &node->provided;
        return CVET_APPEND(arena, services, keep_name(l, view, directive->index, CVET_TAG_Class));
    }
    cvet_package *package =
        cvet_add_package(l->platform, node, keep_name(l, view, directive->index, CVET_TAG_Package));
    if (package && directive->targets.size == 0) {
        package->is_exported = true; /* at run time, an open package is exported too */
        node->exports_api |= kind == CVET_DIRECTIVE_EXPORTS;
    }
    return package != NULL;
}

static bool add_packages(const loading *l, const cvet_class *view, cvet_module_node *node,
                         bool is_open)
{
    const cvet_attribute *attribute =
        cvet_find_attribute(view->attributes, CVET_ATTRIBUTE_ModulePackages);
    for (size_t at = 2; attribute && at + 2 <= attribute->body.size; at += 2) {
        cvet_bytes name = keep_name(l, view, cvet_u2(attribute->body.data + at), CVET_TAG_Package);
        cvet_package *package = cvet_add_package(l->platform, node, name);
        if (!package)
            return false;
        package->is_exported |= is_open;
    }
    return true;
}

static bool is_on_request(const cvet_class *view)
{
    for (size_t i = 0; i < view->attributes.count; i++) {
        const cvet_attribute *attribute = &view->attributes.items[i];
        if (cvet_equal(cvet_utf8_at(view, attribute->name_index), CVET_LITERAL("ModuleResolution")))
            return attribute->body.size == 2
                   && (cvet_u2(attribute->body.data) & DO_NOT_RESOLVE_BY_DEFAULT);
    }
    return false;
}

static cvet_status add_module(const loading *l, cvet_bytes descriptor)
{
    cvet_arena *arena = l->reading->report->arena;
    cvet_parse_result decoded;
    cvet_status status = cvet_decode(arena, descriptor, &decoded);
    if (status != CVET_OK)
        return status;
    const cvet_class *view = decoded.view;
    const cvet_attribute *attribute = cvet_find_attribute(view->attributes, CVET_ATTRIBUTE_Module);
    cvet_module_attribute module;
    if (!attribute || !cvet_read_module_attribute(arena, attribute->body, &module))
        return CVET_INVALID;
    cvet_bytes name = keep_name(l, view, module.name_index, CVET_TAG_Module);
    cvet_module_node *node = cvet_add_module(l->platform, name, CVET_TIER_APPLICATION);
    if (!node || !add_packages(l, view, node, module.flags & CVET_MODULE_OPEN))
        return CVET_NO_MEMORY;
    node->is_on_request = is_on_request(view);
    if (cvet_equal(name, CVET_LITERAL("java.base")))
        l->platform->release = view->major_version - (unsigned)CVET_VERSION_OF_RELEASE_0;
    for (cvet_directive_kind kind = 0; kind < CVET_DIRECTIVE_KINDS; kind++)
        for (size_t i = 0; i < module.directives[kind].count; i++)
            if (!add_directive(l, view, node, kind, &module.directives[kind].items[i]))
                return CVET_NO_MEMORY;
    return CVET_OK;
}

static cvet_status add_modules(const loading *l)
{
    const size_t *entries;
    size_t count = cvet_jimage_descriptors(l->image, &entries);
    cvet_arena *arena = l->reading->report->arena;
    for (size_t i = 0; i < count; i++) {
        cvet_arena_mark mark = cvet_mark(arena);
        cvet_bytes descriptor;
        cvet_status status = l->image->kind->read(l->image, entries[i], l->reading, &descriptor);
        if (status == CVET_OK)
            status = add_module(l, descriptor);
        if (status != CVET_OK)
            return status;
        cvet_rewind(arena, mark);
    }
    return l->platform->release ? CVET_OK : CVET_INVALID;
}

/* Returns the tier of the next list. A list of strings ends where it is stored or returned. */
static cvet_tier read_module_lists(const loading *l, const cvet_class *view, cvet_bytes code,
                                   cvet_tier tier)
{
    bool is_in_list = false;
    cvet_instruction instruction;
    for (uint32_t pc = 0;
         tier != CVET_TIER_APPLICATION && cvet_decode_instruction(code, pc, &instruction);
         pc += instruction.length) {
        uint8_t opcode = instruction.opcode;
        if (opcode == CVET_OP_ldc || opcode == CVET_OP_ldc_w) {
            cvet_bytes name = cvet_name_at(view, (uint32_t)instruction.operand, CVET_TAG_String);
            cvet_module_node *node = cvet_name_map_find(&l->platform->modules_by_name, name);
            if (node)
                node->module.tier = tier;
            /* jlink may have left out every module of a list, but never java.base. */
            is_in_list |= node || (name.data && tier == CVET_TIER_PLATFORM);
        } else if (is_in_list && (opcode == CVET_OP_putstatic || opcode == CVET_OP_areturn)) {
            tier++;
            is_in_list = false;
        }
    }
    return tier;
}

/* Only the code of ModuleLoaderMap says which loader defines a module. It lists the bootstrap
 * loader's modules, then the platform loader's. */
static cvet_status assign_tiers(const loading *l)
{
    cvet_bytes bytes;
    cvet_status status = read_resource(
        l->image, CVET_LITERAL("java.base/jdk/internal/module/ModuleLoaderMap$Modules.class"),
        l->reading, &bytes);
    if (status == CVET_INCOMPLETE)
        status = read_resource(l->image,
                               CVET_LITERAL("java.base/jdk/internal/module/ModuleLoaderMap.class"),
                               l->reading, &bytes);
    cvet_parse_result decoded;
    if (status == CVET_OK)
        status = cvet_decode(l->reading->report->arena, bytes, &decoded);
    if (status != CVET_OK)
        return status;
    cvet_tier tier = CVET_TIER_BOOTSTRAP;
    for (size_t i = 0; i < decoded.view->methods.count; i++) {
        const cvet_code *code = decoded.view->methods.items[i].code;
        if (code)
            tier = read_module_lists(l, decoded.view, code->bytes, tier);
    }
    return tier == CVET_TIER_APPLICATION ? CVET_OK : CVET_INVALID;
}

/* The default of these releases is --illegal-access=permit. */
static cvet_status open_packages_of_jdk_8(const loading *l)
{
    cvet_bytes lines;
    cvet_status status =
        read_resource(l->image, CVET_LITERAL("java.base/jdk/internal/module/jdk8_packages.dat"),
                      l->reading, &lines);
    while (status == CVET_OK && lines.size > 0) {
        cvet_bytes line = cvet_take_piece(&lines, '\n');
        cvet_bytes name = cvet_to_slashed(l->reading->report->arena, cvet_take_piece(&line, '\r'));
        cvet_package *package = cvet_name_map_find(&l->platform->packages, name);
        if (package)
            package->is_exported = true;
    }
    return status;
}

cvet_status cvet_load_image(cvet_platform *platform, cvet_source *image, cvet_reading *reading)
{
    loading l = {platform, image, reading};
    platform->read = read_class;
    cvet_status status = add_modules(&l);
    if (status == CVET_OK)
        status = assign_tiers(&l);
    if (status == CVET_OK && platform->release <= LAST_RELEASE_OPEN_AS_JDK_8)
        status = open_packages_of_jdk_8(&l);
    return status;
}
