/* The strict checks on constants and flags. */
#include "parser/strict.h"

#include "parser/strict_checker.h"
#include "parser/utf8.h"

enum {
    LAST_VERSION_WITH_LAX_UTF8 = 47,
    FIRST_VERSION_WITH_FULL_FLAG_RULES = 50,
    FIRST_VERSION_WITHOUT_STRICTFP = 61,
};

bool cvet_begin_second_pass(cvet_second_pass *pass, const cvet_class *view, cvet_report *report,
                            cvet_checker *c)
{
    cvet_arena *scratch = cvet_scratch_of(report->arena);
    if (!scratch)
        return false;
    *pass = (cvet_second_pass){*view, cvet_mark(scratch)};
    *c = (cvet_checker){
        .view = &pass->view, .report = report, .arena = report->arena, .scratch = scratch};
    c->syntax.map = &view->pool->text_map;
    cvet_start_checker(c);
    return true;
}

void cvet_end_second_pass(const cvet_second_pass *pass, const cvet_checker *c)
{
    cvet_rewind(c->scratch, pass->mark);
    c->arena->exhausted |= c->scratch->exhausted;
}

void cvet_restate_last(cvet_report *report, cvet_rule rule)
{
    cvet_finding *finding = report->last;
    if (!finding || finding->rule == CVET_RULE_LIMIT_EXCEEDED)
        return;
    finding->rule = rule;
    finding->severity = cvet_describe_rule(rule)->severity;
    finding->error = cvet_describe_rule(rule)->error;
}

static bool check_shortest_form(cvet_checker *c, uint32_t index)
{
    cvet_bytes text = cvet_text(c->view, index);
    size_t bad = cvet_find_bad_utf8(text, false);
    return bad == text.size
           || CVET_MALFORMED(c, text.data + bad, LAX_UTF8,
                             "constant #%u, \"%s\", has an overlong character at byte %zu", index,
                             cvet_spell(c->arena, text), bad);
}

static bool check_by_todays_syntax(cvet_checker *c, uint32_t index, cvet_descriptor_parts *room)
{
    cvet_bytes text = cvet_text(c->view, index);
    unsigned roles = cvet_entry(c->view, index)->roles;
    cvet_parameters parameters;
    return ((!(roles & CVET_AS_CLASS_NAME) || cvet_is_class_name(text, c->syntax))
            && (!(roles & CVET_AS_FIELD_DESCRIPTOR) || cvet_is_field_descriptor(text, c->syntax))
            && (!(roles & CVET_AS_METHOD_DESCRIPTOR)
                || cvet_is_method_descriptor(text, c->syntax, c->scratch, room, &parameters)))
           || CVET_MALFORMED(c, cvet_constant_start(c->view, index), LAX_NAME,
                             "in \"%s\" (#%u), a class name starts or ends with a slash",
                             cvet_spell(c->arena, text), index);
}

static void check_old_text(cvet_strict_checker *s)
{
    const cvet_class *view = s->c.view;
    bool may_be_overlong =
        view->pool->unusual_in_text > 0 && view->major_version <= LAST_VERSION_WITH_LAX_UTF8;
    cvet_descriptor_parts room = {0};
    CVET_FOR_EACH_CONSTANT (index, view, CVET_TAG_Utf8) {
        if (may_be_overlong)
            CVET_WARN_UNLESS(s, LAX_UTF8, check_shortest_form(&s->c, index));
        CVET_WARN_UNLESS(s, LAX_NAME, check_by_todays_syntax(&s->c, index, &room));
    }
}

static bool check_handle(cvet_checker *c, uint32_t index)
{
    cvet_constant handle = cvet_constant_at(c->view, index);
    if (cvet_entry(c->view, handle.second)->tag != CVET_TAG_InterfaceMethodref)
        return true;
    cvet_bytes name = cvet_text(c->view, cvet_name_and_type(c->view, handle.second)->first);
    return name.data[0] != '<'
           || CVET_MALFORMED(c, cvet_constant_start(c->view, index), HANDLE_TO_INITIALIZER,
                             "a method handle of kind %u names %s of an interface", handle.first,
                             cvet_spell(c->arena, name));
}

static void check_constants(cvet_strict_checker *s)
{
    const cvet_class *view = s->c.view;
    CVET_FOR_EACH_CONSTANT (index, view, CVET_TAG_MethodHandle)
        CVET_WARN_UNLESS(s, HANDLE_TO_INITIALIZER, check_handle(&s->c, index));
    uint32_t overlong = view->pool->overlong_descriptor;
    CVET_WARN_UNLESS(
        s, LONG_DESCRIPTOR,
        overlong == 0
            || CVET_MALFORMED(&s->c, cvet_constant_start(view, overlong), LONG_DESCRIPTOR,
                              "the parameters in descriptor #%u take more than 255 slots",
                              overlong));
}

/* Judges the flags as HotSpot would if the class were newer. */
static bool check_flags(cvet_checker c)
{
    cvet_class newer = *c.view;
    unsigned version = newer.major_version;
    const uint8_t *file = newer.bytes.data;
    if (newer.access_flags & CVET_ACC_MODULE)
        return CVET_MALFORMED(&c, file + newer.pool->header, LAX_FLAGS,
                              "the flags 0x%04x have ACC_MODULE, but this is a class",
                              newer.access_flags);
    if (version >= FIRST_VERSION_WITH_FULL_FLAG_RULES)
        return true;
    c.view = &newer;
    /* ACC_STRICT means nothing in version 45, as again later. */
    newer.major_version = version == CVET_OLDEST_VERSION ? FIRST_VERSION_WITHOUT_STRICTFP
                                                         : FIRST_VERSION_WITH_FULL_FLAG_RULES;
    bool ok = cvet_check_class_flags(&c, file + newer.pool->header);
    for (size_t i = 0; ok && i < newer.fields.count; i++)
        ok = cvet_check_field_flags(&c, file + newer.fields.items[i].offset);
    for (size_t i = 0; ok && i < newer.methods.count; i++) {
        cvet_bytes name = cvet_text(&newer, newer.methods.items[i].name_index);
        ok = cvet_is_initializer_name(name)
             || cvet_check_method_flags(&c, file + newer.methods.items[i].offset, name);
    }
    if (!ok && c.report->last)
        c.report->last->message = cvet_format(
            c.arena, "%s; the JVMS asks the same of version %u, though HotSpot does not",
            c.report->last->message, version);
    return ok;
}

void cvet_check_strictly(const cvet_class *view, cvet_lax_attributes lax, const cvet_limits *limits,
                         cvet_report *report)
{
    cvet_second_pass pass;
    cvet_strict_checker s = {.limits = limits};
    if (!cvet_begin_second_pass(&pass, view, report, &s.c))
        return;
    s.notes = CVET_NEW_ZEROED(s.c.scratch, cvet_constant_notes, view->pool_count);
    if (s.notes) {
        if (cvet_name_syntax_of(view).as_identifiers)
            check_old_text(&s);
        check_constants(&s);
        CVET_WARN_UNLESS(&s, LAX_FLAGS, check_flags(s.c));
        cvet_check_attributes_strictly(&s, lax);
    }
    cvet_end_second_pass(&pass, &s.c);
}
