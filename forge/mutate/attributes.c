/* Edits of attributes in every place, debug tables among them. */
#include "forge/mutate/mutation.h"
#include "forge/samples.h"

/* With the owner's attributes, a method's code has its own. */
static cvet_model_attributes *some_list(cvet_mutation *m)
{
    uint32_t share = cvet_below(m->choices, 100);
    cvet_model_members *members = share < 12 ? &m->model->fields : &m->model->methods;
    cvet_model_member *member = CVET_SOME_ITEM(m, members);
    if (!member || share >= 65)
        return &m->model->attributes;
    cvet_model_code *code = cvet_code_of(member);
    return code && share >= 30 ? &code->attributes : &member->attributes;
}

static cvet_model_attribute *some_attribute(cvet_mutation *m)
{
    cvet_model_attributes *list = some_list(m);
    return CVET_SOME_ITEM(m, list);
}

static bool rearrange(cvet_mutation *m)
{
    cvet_model_attributes *list = some_list(m);
    return CVET_REARRANGE(m, list);
}

static bool copy_elsewhere(cvet_mutation *m)
{
    const cvet_model_attribute *attribute = some_attribute(m);
    cvet_model_attributes *list = some_list(m);
    return attribute && CVET_APPEND(m->model->arena, list, *attribute);
}

static bool add_sample(cvet_mutation *m)
{
    cvet_model_attributes *list = some_list(m);
    cvet_attribute_kind kind = (cvet_attribute_kind)cvet_below(m->choices, CVET_ATTRIBUTE_COUNT);
    for (int copies = 1 + cvet_chance(m->choices, 25); copies > 0; copies--)
        cvet_add_sample_attribute(m->model, list, kind);
    return true;
}

static bool change_name(cvet_mutation *m)
{
    cvet_model_attributes samples = {0};
    cvet_add_sample_attribute(m->model, &samples,
                              (cvet_attribute_kind)cvet_below(m->choices, CVET_ATTRIBUTE_COUNT));
    cvet_model_attribute *attribute = some_attribute(m);
    if (!attribute || !samples.count)
        return false;
    attribute->name_index = cvet_chance(m->choices, 85)
                                ? samples.items[0].name_index
                                : cvet_other_constant(m, attribute->name_index);
    return true;
}

static bool change_length(cvet_mutation *m)
{
    cvet_model_attribute *attribute = some_attribute(m);
    if (attribute)
        attribute->length_error = cvet_nudge(m->choices, 0);
    return attribute != NULL;
}

static bool edit_bytes(cvet_mutation *m)
{
    cvet_model_attribute *attribute = some_attribute(m);
    cvet_bytes *bytes = attribute ? &attribute->body : &m->model->trailing;
    *bytes = cvet_edit_bytes(m->model->arena, m->choices, *bytes);
    return true;
}

/* Nearly every body is made of u2 indexes, pcs, flags and counts, perhaps after one u1. */
static bool change_number(cvet_mutation *m)
{
    cvet_model_attribute *attribute = some_attribute(m);
    if (!attribute || attribute->body.size < 2)
        return false;
    cvet_bytes body = attribute->body;
    size_t at = body.size % 2 + 2 * (size_t)cvet_below(m->choices, body.size / 2);
    uint16_t number = cvet_u2(body.data + at);
    uint32_t share = cvet_below(m->choices, 100);
    if (share < 40)
        number = (uint16_t)cvet_nudge(m->choices, number);
    else if (share < 50)
        number ^= (uint16_t)(1 << cvet_below(m->choices, 16));
    else
        number = cvet_other_constant(m, number);
    cvet_buffer out = {.arena = m->model->arena};
    cvet_put_bytes(&out, body);
    cvet_patch(&out, at, 2, number);
    attribute->body = cvet_buffer_bytes(&out);
    return true;
}

/* For a body that is a count and rows of one size. */
static bool rearrange_rows(cvet_mutation *m)
{
    cvet_model_attribute *attribute = some_attribute(m);
    size_t count = attribute && attribute->body.size > 2 ? cvet_u2(attribute->body.data) : 0;
    if (count == 0 || (attribute->body.size - 2) % count != 0)
        return false;
    size_t row_size = (attribute->body.size - 2) / count;
    cvet_buffer out = {.arena = m->model->arena};
    if (!CVET_RESERVE(out.arena, &out, attribute->body.size + row_size))
        return false;
    cvet_put_bytes(&out, attribute->body);
    cvet_rearrange(m->choices, out.items + 2, &count, row_size);
    cvet_patch(&out, 0, 2, count);
    attribute->body = (cvet_bytes){out.items, 2 + count * row_size};
    return true;
}

const cvet_edit cvet_attribute_edits[] = {
    {10, rearrange, "drop, repeat or move an attribute"},
    {6, copy_elsewhere, "copy an attribute elsewhere"},
    {14, add_sample, "add an attribute"},
    {7, change_name, "rename an attribute"},
    {3, change_length, "falsify an attribute's length"},
    {10, edit_bytes, "edit an attribute's bytes"},
    {35, change_number, "change a number in an attribute"},
    {20, rearrange_rows, "drop, repeat or move a row of an attribute"},
    {0},
};
