#include "parser/checker.h"

static const char *article_for(const char *noun)
{
    return noun[0] == 'I' ? "an" : "a";
}

void cvet_report_wrong_constant(cvet_checker *c, const uint8_t *at, const char *item,
                                const char *expected)
{
    unsigned index = cvet_u2(at);
    const char *tag = cvet_tag_name(cvet_tag_at(c->view, index));
    const char *found = cvet_format(c->arena, "is %s %s", article_for(tag), tag);
    if (index == 0)
        found = "is never a constant";
    else if (index >= c->view->pool_count)
        found = cvet_format(c->arena, "is past the last one, #%u", c->view->pool_count - 1U);
    else if (cvet_tag_at(c->view, index) == CVET_TAG_None)
        found = "is the second slot of a long or double";
    cvet_report_at(c->report, c->view, at, CVET_RULE_POOL_REFERENCE,
                   "%s must be %s %s constant, but #%u %s", item, article_for(expected), expected,
                   index, found);
}

void cvet_report_attribute_length(cvet_checker *c, const cvet_attribute *attribute, size_t expected)
{
    cvet_report_at(c->report, c->view, cvet_attribute_start(attribute) + 2,
                   CVET_RULE_ATTRIBUTE_LENGTH, "%s has a length of %zu, but its contents take %zu",
                   cvet_attribute_name(attribute->kind), attribute->body.size, expected);
}

bool cvet_reject_contents(cvet_checker *c, const cvet_attribute *attribute)
{
    return CVET_MALFORMED(c, cvet_attribute_start(attribute) + 2, ATTRIBUTE_LENGTH,
                          "%s has a length of %zu, which its contents do not fill exactly",
                          cvet_attribute_name(attribute->kind), attribute->body.size);
}

bool cvet_reject_text(cvet_checker *c, const uint8_t *at, cvet_text_role role)
{
    bool is_descriptor = role >= CVET_AS_FIELD_DESCRIPTOR;
    const char *noun = role == CVET_AS_CLASS_NAME         ? "class name"
                       : role == CVET_AS_FIELD_NAME       ? "field or variable name"
                       : role == CVET_AS_METHOD_NAME      ? "method name"
                       : role == CVET_AS_FIELD_DESCRIPTOR ? "field descriptor"
                                                          : "method descriptor";
    if (!cvet_check_index(c, at, CVET_TAG_Utf8, cvet_format(c->arena, "a %s", noun)))
        return false;
    cvet_bytes text = cvet_text(c->view, cvet_u2(at));
    const char *hint = "";
    if (role != CVET_AS_FIELD_NAME && role != CVET_AS_METHOD_NAME
        && memchr(text.data, '.', text.size))
        hint = ": packages are separated by '/', not '.'";
    else if (c->syntax.as_identifiers)
        hint = " (before version 49, names must be Java identifiers)";
    cvet_report_at(c->report, c->view, at,
                   is_descriptor                ? CVET_RULE_DESCRIPTOR
                   : role == CVET_AS_CLASS_NAME ? CVET_RULE_CLASS_NAME
                                                : CVET_RULE_MEMBER_NAME,
                   "\"%s\" (#%u) is not a legal %s%s", cvet_spell(c->arena, text), cvet_u2(at),
                   noun, hint);
    return false;
}
