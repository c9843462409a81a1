/* Choosing edits, and the edits that need no knowledge of a class. */
#include "classvet/forge.h"
#include "forge/mutate/mutation.h"
#include "parser/spelling.h"

enum {
    MOST_ATTEMPTS = 20
};

bool cvet_rearrange(cvet_choices *choices, void *items, size_t *count, size_t item_size)
{
    if (*count == 0)
        return false;
    uint8_t *one = (uint8_t *)items + item_size * cvet_below(choices, *count);
    uint8_t *other = (uint8_t *)items + item_size * cvet_below(choices, *count);
    uint8_t *end = (uint8_t *)items + item_size * *count;
    uint32_t how = cvet_below(choices, one == other ? 2 : 3);
    if (how == 0) {
        memmove(one, one + item_size, (size_t)(end - one) - item_size);
        --*count;
    } else if (how == 1) {
        memmove(one + item_size, one, (size_t)(end - one));
        ++*count;
    } else {
        memcpy(end, one, item_size);
        memcpy(one, other, item_size);
        memcpy(other, end, item_size);
    }
    return true;
}

int32_t cvet_nudge(cvet_choices *choices, int32_t value)
{
    static const int32_t steps[] = {-1, -1, -1, 1, 1, 1, -2, 2, 3};
    static const int32_t edges[] = {0, 0, 1, -1, 127, 255, 256, 32767, 65534, INT32_MAX, INT32_MIN};
    if (cvet_chance(choices, 20))
        return CVET_PICK(choices, edges);
    return (int32_t)((uint32_t)value + (uint32_t)CVET_PICK(choices, steps));
}

cvet_bytes cvet_edit_bytes(cvet_arena *arena, cvet_choices *choices, cvet_bytes bytes)
{
    cvet_buffer out = {.arena = arena};
    size_t at = cvet_below(choices, bytes.size);
    size_t rest = bytes.size ? at + 1 : 0;
    cvet_put_bytes(&out, cvet_slice(bytes, 0, at));
    switch (bytes.size ? cvet_below(choices, 10) : 0) {
    case 0: /* insert */
        CVET_PUT_U1(&out, cvet_below(choices, 256));
        rest = at;
        break;
    case 1: /* delete */
        break;
    case 2: /* cut short */
        rest = bytes.size;
        break;
    case 3:
    case 4:
    case 5:
        CVET_PUT_U1(&out, bytes.data[at] ^ 1 << cvet_below(choices, 8));
        break;
    default:
        CVET_PUT_U1(&out, cvet_nudge(choices, bytes.data[at]));
    }
    cvet_put_bytes(&out, cvet_slice(bytes, rest, bytes.size));
    return cvet_buffer_bytes(&out);
}

/* Returns the description, or NULL if nothing changed. */
static const char *apply_one_of(cvet_mutation *mutation, const cvet_edit *edits)
{
    unsigned total = 0;
    for (const cvet_edit *edit = edits; edit->weight; edit++)
        total += edit->weight;
    for (unsigned at = cvet_below(mutation->choices, total); at >= edits->weight; edits++)
        at -= edits->weight;
    return edits->apply(mutation) ? edits->description : NULL;
}

static size_t code_size(const cvet_model_member *method)
{
    const cvet_model_code *code = method ? cvet_code_of(method) : NULL;
    return code ? code->bytes.size : 0;
}

static const char *edit_code(cvet_mutation *mutation, const cvet_edit *edits)
{
    cvet_model *model = mutation->model;
    /* The longer of two, as most methods are too short to have a branch. */
    const cvet_model_member *method = CVET_SOME_ITEM(mutation, &model->methods);
    const cvet_model_member *other = CVET_SOME_ITEM(mutation, &model->methods);
    if (code_size(other) > code_size(method))
        method = other;
    if (code_size(method) == 0)
        return NULL;
    mutation->code = cvet_code_of(method);
    const char *description = "edit the code's bytes";
    if (cvet_chance(mutation->choices, 3)
        || !cvet_list_code(model, mutation->code, &mutation->listing)) {
        mutation->code->bytes =
            cvet_edit_bytes(model->arena, mutation->choices, mutation->code->bytes);
    } else {
        description = apply_one_of(mutation, edits);
        if (!description)
            return NULL;
        cvet_assemble_listing(model, mutation->code, &mutation->listing);
    }
    return cvet_format(model->arena, "methods[%td]: %s", method - model->methods.items,
                       description);
}

static const char *edit_class(cvet_mutation *mutation, bool as_supertype)
{
    uint32_t share = cvet_below(mutation->choices, 100);
    if (share < 12 || (as_supertype && cvet_chance(mutation->choices, 70)))
        return apply_one_of(mutation, cvet_declaration_edits);
    if (share < 22)
        return apply_one_of(mutation, cvet_pool_edits);
    if (share < 33)
        return apply_one_of(mutation, cvet_attribute_edits);
    return edit_code(mutation, share < 55 ? cvet_code_table_edits : cvet_instruction_edits);
}

static unsigned some_edit_count(cvet_choices *choices)
{
    return cvet_chance(choices, 75) ? 1 : 2 + cvet_below(choices, 2);
}

static cvet_status mutate_structure(cvet_arena *arena, cvet_choices *choices, cvet_bytes bytes,
                                    const cvet_mutate_options *options, cvet_mutant *result)
{
    cvet_model model;
    cvet_status status = cvet_read_model(&model, arena, bytes);
    if (status != CVET_OK)
        return status;
    cvet_mutation mutation = {.model = &model, .choices = choices};
    const char *story = "";
    if (!options->edits && cvet_chance(choices, 25) && cvet_downgrade(&mutation))
        story = "downgrade the version";
    unsigned edits = options->edits ? options->edits : some_edit_count(choices);
    for (unsigned failures = 0; edits > 0 && failures < MOST_ATTEMPTS;) {
        const char *step = edit_class(&mutation, options->as_supertype);
        failures = step ? 0 : failures + 1;
        if (step) {
            story = *story ? cvet_format(arena, "%s; %s", story, step) : step;
            edits--;
        }
    }
    result->description = story;
    return cvet_write_model(&model, &result->bytes);
}

cvet_status cvet_mutate(cvet_arena *arena, cvet_bytes bytes, const cvet_mutate_options *options,
                        cvet_mutant *result)
{
    cvet_mutate_options chosen = options ? *options : (cvet_mutate_options){0};
    cvet_choices choices = {.state = chosen.seed};
    size_t most = chosen.most_bytes ? chosen.most_bytes : SIZE_MAX;
    cvet_status status = cvet_chance(&choices, 2) ? CVET_INVALID : CVET_OK;
    cvet_arena_mark mark = cvet_mark(arena);
    for (int attempt = 0; status <= CVET_REFUSED && attempt < MOST_ATTEMPTS; attempt++) {
        status = mutate_structure(arena, &choices, bytes, &chosen, result);
        if (status == CVET_OK && result->bytes.size <= most && !cvet_equal(result->bytes, bytes))
            return CVET_OK;
        cvet_rewind(arena, mark);
    }
    do {
        cvet_rewind(arena, mark);
        *result = (cvet_mutant){cvet_edit_bytes(arena, &choices, bytes), "edit the bytes"};
        if (result->bytes.size > most)
            result->bytes.size = most;
    } while (!arena->exhausted && cvet_equal(result->bytes, bytes));
    return arena->exhausted ? CVET_NO_MEMORY : CVET_OK;
}
