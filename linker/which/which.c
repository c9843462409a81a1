#include "linker/which/lookup.h"
#include "loader/layout/text.h"

/* As people type it: "a.B", "a/B", "a/B.class", "La/B;" or "/app.properties". */
static cvet_bytes bare_name(cvet_bytes typed)
{
    typed = cvet_trim(typed);
    cvet_take_prefix(&typed, CVET_LITERAL("/"));
    if (cvet_ends_with(typed, CVET_LITERAL(".class")))
        typed.size -= strlen(".class");
    else if (cvet_ends_with(typed, CVET_LITERAL(";"))
             && cvet_take_prefix(&typed, CVET_LITERAL("L")))
        typed.size--;
    return typed;
}

/* For a name that nothing has. A class's simple name is seldom in lower case. */
static bool looks_like_resource(cvet_bytes typed, cvet_bytes class_name)
{
    cvet_bytes simple = cvet_last_part(class_name);
    if (memchr(typed.data, '/', typed.size))
        return memchr(typed.data, '.', typed.size);
    return simple.size > 0 && simple.data[0] >= 'a' && simple.data[0] <= 'z';
}

static void answer_for(cvet_inquiry *q, cvet_bytes typed, cvet_bytes class_name,
                       cvet_which_answer *answer)
{
    cvet_lookup lookup = cvet_look_up(q, class_name, false, q->arena);
    if (lookup.copies.count == 0) {
        cvet_lookup resource = cvet_look_up(q, typed, true, q->arena);
        answer->is_resource = resource.copies.count > 0 || looks_like_resource(typed, class_name);
        if (answer->is_resource)
            lookup = resource;
        else
            answer->similar = cvet_similar_classes(q, class_name);
    }
    answer->name =
        answer->is_resource ? cvet_to_utf8(q->arena, typed) : cvet_to_dotted(q->arena, class_name);
    answer->order = cvet_order_name(q->deployment.tree.application->base.delegation.order);
    answer->steps = lookup.steps.items;
    answer->step_count = lookup.steps.count;
    answer->copies = cvet_describe_copies(q, &lookup);
    answer->copy_count = lookup.copies.count;
}

cvet_status cvet_which(const cvet_scan_options *options, const char *name,
                       const cvet_scan_observer *observer, cvet_arena *arena,
                       cvet_which_answer *answer)
{
    cvet_bytes typed = bare_name(cvet_bytes_of(name));
    cvet_bytes class_name = cvet_with_slashes(arena, typed);
    cvet_inquiry q;
    *answer = (cvet_which_answer){0};
    if (cvet_inquiry_start(&q, options, observer, arena, class_name))
        answer_for(&q, typed, class_name, answer);
    cvet_status status = cvet_inquiry_end(&q);
    if (status == CVET_NO_MEMORY)
        *answer = (cvet_which_answer){0};
    return status;
}
