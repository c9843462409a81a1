#include "parser/module_attribute.h"

#include "parser/arena.h"
#include "parser/reader.h"

static bool read_directive(cvet_reader *reader, cvet_directive_kind kind, cvet_directive *directive)
{
    *directive = (cvet_directive){.at = reader->next};
    if (!cvet_read_u2(reader, &directive->index))
        return false;
    switch (kind) {
    case CVET_DIRECTIVE_REQUIRES:
        return cvet_read_u2(reader, &directive->flags)
               && cvet_read_u2(reader, &directive->version_index);
    case CVET_DIRECTIVE_USES:
        return true;
    case CVET_DIRECTIVE_PROVIDES:
        return cvet_read_table(reader, 2, &directive->targets);
    default:
        return cvet_read_u2(reader, &directive->flags)
               && cvet_read_table(reader, 2, &directive->targets);
    }
}

static bool read_directives(cvet_arena *arena, cvet_reader *reader, cvet_directive_kind kind,
                            cvet_directives *directives)
{
    uint16_t count;
    if (!cvet_read_u2(reader, &count) || count > reader->left / 2)
        return false;
    cvet_directive *items = CVET_NEW(arena, cvet_directive, count);
    if (!items)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!read_directive(reader, kind, &items[i]))
            return false;
    *directives = (cvet_directives){items, count};
    return true;
}

bool cvet_read_module_attribute(cvet_arena *arena, cvet_bytes body, cvet_module_attribute *module)
{
    cvet_reader reader = cvet_reader_of(body);
    if (!cvet_read_u2(&reader, &module->name_index) || !cvet_read_u2(&reader, &module->flags)
        || !cvet_read_u2(&reader, &module->version_index))
        return false;
    for (cvet_directive_kind kind = 0; kind < CVET_DIRECTIVE_KINDS; kind++)
        if (!read_directives(arena, &reader, kind, &module->directives[kind]))
            return false;
    return reader.left == 0;
}

cvet_bytes cvet_name_at(const cvet_class *view, uint32_t index, cvet_tag tag)
{
    cvet_constant constant = cvet_constant_at(view, index);
    return cvet_utf8_at(view, constant.tag == tag ? constant.first : 0);
}
