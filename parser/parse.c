/* The order of the format checks, and those on the class's own header (JVMS 4.1). */
#include "parser/capacity.h"
#include "parser/checker.h"
#include "parser/decode.h"
#include "parser/index_set.h"
#include "parser/module.h"
#include "parser/strict.h"

enum {
    FIRST_VERSION_WITH_PREVIEW = 56,
    PREVIEW_MINOR = 0xffff,
};

static bool check_preview(cvet_checker *c, const cvet_parse_options *options)
{
    const uint8_t *at = c->view->bytes.data + 4;
    unsigned release = c->view->major_version - (unsigned)CVET_VERSION_OF_RELEASE_0;
    if (options->release ? release != options->release : release < CVET_DEFAULT_RELEASE)
        return CVET_MALFORMED(c, at, PREVIEW_VERSION,
                              "the class uses preview features of Java %u, which Java %u lacks",
                              release, options->release ? options->release : CVET_DEFAULT_RELEASE);
    return options->enable_preview || options->as_module
           || CVET_MALFORMED(c, at, PREVIEW_VERSION,
                             "the class uses preview features of Java %u, and needs "
                             "--enable-preview",
                             release);
}

static bool check_version(cvet_checker *c, const cvet_parse_options *options)
{
    const uint8_t *at = c->view->bytes.data + 4;
    unsigned major = c->view->major_version;
    unsigned minor = c->view->minor_version;
    unsigned newest = CVET_NEWEST_VERSION - CVET_VERSION_OF_RELEASE_0;
    if (options->release && options->release < newest)
        newest = options->release;
    if (major < CVET_OLDEST_VERSION)
        return CVET_MALFORMED(c, at + 2, CLASS_VERSION,
                              "class-file version %u is older than the first, 45", major);
    if (major > newest + CVET_VERSION_OF_RELEASE_0)
        return CVET_MALFORMED(c, at + 2, CLASS_VERSION,
                              "class-file version %u is for Java %u, but the newest allowed is "
                              "Java %u",
                              major, major - CVET_VERSION_OF_RELEASE_0, newest);
    if (major < FIRST_VERSION_WITH_PREVIEW || minor == 0)
        return true;
    if (minor == PREVIEW_MINOR)
        return check_preview(c, options);
    return CVET_MALFORMED(c, at, CLASS_VERSION,
                          "version %u.%u: from 56, the minor version is 0 or, for preview, 65535",
                          major, minor);
}

static const uint8_t *header_of(const cvet_class *view)
{
    return view->bytes.data + view->pool->header;
}

static bool check_plain_class(cvet_checker *c, const uint8_t *at, const char *item, cvet_rule rule)
{
    if (!cvet_check_index(c, at, CVET_TAG_Class, item))
        return false;
    cvet_bytes name = cvet_class_text(c->view, cvet_u2(at));
    if (name.data[0] != '[')
        return true;
    cvet_report_at(c->report, c->view, at, rule, "%s cannot be an array, but it is %s", item,
                   cvet_spell_class(c->arena, name, CVET_QUALIFIED));
    return false;
}

static bool is_object(const cvet_class *view, uint16_t class_index)
{
    return cvet_equal(cvet_class_name_at(view, class_index), CVET_LITERAL("java/lang/Object"));
}

static bool check_header(cvet_checker *c)
{
    const uint8_t *at = header_of(c->view);
    if (!cvet_check_class_flags(c, at))
        return false;
    if (cvet_has_module_constant(c->view))
        return CVET_MALFORMED(c, at, POOL_TAG,
                              "only a module descriptor may have Module or Package constants");
    if (!check_plain_class(c, at + 2, "this_class", CVET_RULE_CLASS_NAME))
        return false;
    if (c->view->super_class == 0)
        return is_object(c->view, c->view->this_class)
               || CVET_MALFORMED(c, at + 4, BAD_SUPERTYPE,
                                 "the class has no superclass, but it is not java.lang.Object");
    return check_plain_class(c, at + 4, "super_class", CVET_RULE_BAD_SUPERTYPE);
}

typedef struct {
    const cvet_class *view;
    cvet_bytes name;
} interface_key;

static bool is_same_interface(const void *key, uint32_t item)
{
    const interface_key *k = key;
    return cvet_equal(cvet_class_text(k->view, k->view->interfaces[item]), k->name);
}

static bool check_interfaces(cvet_checker *c)
{
    const cvet_class *view = c->view;
    const uint8_t *at = header_of(view) + 8;
    cvet_index_set seen = {0};
    bool may_repeat = view->interface_count > 1;
    if (may_repeat && !cvet_index_set_reserve(c->scratch, &seen, view->interface_count))
        return false;
    for (uint32_t i = 0; i < view->interface_count; i++, at += 2) {
        if (!check_plain_class(c, at, "a superinterface", CVET_RULE_BAD_SUPERTYPE))
            return false;
        interface_key key = {view, cvet_class_text(view, view->interfaces[i])};
        if (may_repeat
            && cvet_index_set_add(&seen, cvet_hash(key.name), is_same_interface, &key, i) != i)
            return CVET_MALFORMED(c, at, DUPLICATE_INTERFACE, "the interface %s is listed twice",
                                  cvet_spell_class(c->arena, key.name, CVET_QUALIFIED));
    }
    return !(view->access_flags & CVET_ACC_INTERFACE) || is_object(view, view->super_class)
           || CVET_MALFORMED(c, header_of(view) + 4, BAD_SUPERTYPE,
                             "an interface's superclass must be java.lang.Object");
}

static bool check_part(cvet_checker *c, cvet_class_part part, const cvet_parse_options *options)
{
    switch (part) {
    case CVET_PART_VERSION:
        return check_version(c, options);
    case CVET_PART_POOL:
        return cvet_check_pool(c);
    case CVET_PART_HEADER:
        return check_header(c);
    case CVET_PART_INTERFACES:
        return check_interfaces(c);
    case CVET_PART_FIELDS:
        return cvet_check_fields(c);
    case CVET_PART_METHODS:
        return cvet_check_methods(c);
    default:
        return cvet_check_class_attributes(c);
    }
}

/* A fault in what could be decoded comes earlier in the file than the one that stopped decoding,
 * so it takes that one's place. */
static void check_class(cvet_class *view, const cvet_parse_options *options,
                        cvet_lax_attributes *lax, cvet_report *report)
{
    cvet_report earlier = {.arena = report->arena};
    cvet_checker c = {
        .view = view,
        .report = &earlier,
        .arena = report->arena,
        .scratch = cvet_scratch_of(report->arena),
        .syntax = cvet_name_syntax_of(view),
        .lax = lax,
    };
    if (!c.scratch || (view->decoded >= CVET_PART_POOL && !cvet_map_pool(&c)))
        return;
    cvet_arena_mark mark = cvet_mark(c.scratch);
    cvet_class_part last = view->decoded;
    if (options->as_module && last > CVET_PART_VERSION)
        last = CVET_PART_VERSION;
    while (view->checked < last && check_part(&c, view->checked + 1, options))
        view->checked++;
    cvet_rewind(c.scratch, mark);
    c.arena->exhausted |= c.scratch->exhausted;
    if (earlier.first)
        *report = earlier;
}

static const cvet_class *parse(cvet_bytes bytes, const cvet_parse_options *options,
                               cvet_report *report)
{
    cvet_limits limits = cvet_limits_or_default(&options->limits);
    if (bytes.size > limits.class_bytes) {
        cvet_report_limit(report, "the class", CVET_LIMIT_class_bytes, limits.class_bytes);
        return cvet_decode_class((cvet_bytes){0}, &(cvet_report){.arena = report->arena});
    }
    cvet_class *view = cvet_decode_class(bytes, report);
    /* The JDK stops reading a module descriptor at its last attribute. */
    if (view && options->as_module && view->decoded == CVET_PART_ATTRIBUTES)
        *report = (cvet_report){.arena = report->arena};
    cvet_lax_attributes lax = {0};
    if (view)
        check_class(view, options, &lax, report);
    if (report->first && options->as_module && report->first->rule != CVET_RULE_LIMIT_EXCEEDED)
        report->first->error = CVET_JVM_InvalidModuleDescriptorException;
    if (!view || report->first || report->arena->exhausted)
        return view;
    if (options->as_module) {
        cvet_check_module(view, report);
    } else if (cvet_check_table_sizes(view, report)) {
        view->pool->is_verifiable = true;
        cvet_check_strictly(view, lax, &limits, report);
    }
    return view;
}

cvet_status cvet_parse(cvet_arena *arena, cvet_bytes bytes, const cvet_parse_options *options,
                       cvet_parse_result *result)
{
    static const cvet_parse_options defaults = {0};
    if (!options)
        options = &defaults;
    cvet_report report = {.arena = arena};
    const cvet_class *view = parse(bytes, options, &report);
    cvet_status status = cvet_report_finish(&report, options->strict);
    *result = (cvet_parse_result){status == CVET_NO_MEMORY ? NULL : view, report.first};
    return status;
}
