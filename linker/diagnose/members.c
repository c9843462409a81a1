/* NoSuchMethodError, NoSuchFieldError and AbstractMethodError. */
#include "linker/diagnose/causes.h"
#include "loader/resolve.h"

enum {
    MOST_NEAR_MISSES = 5,
    MOST_COPIES_TRIED = 16,
    MOST_CALLS_TRIED = 256,
};

static bool is_method(const cvet_case *c)
{
    return c->error.kind != CVET_LOGGED_MISSING_FIELD;
}

static bool is_sound(const cvet_loaded_class *loaded)
{
    return loaded && !cvet_has_failed(loaded->loading);
}

static const char *spell_member(const cvet_case *c, cvet_bytes name, cvet_bytes descriptor)
{
    if (is_method(c))
        return cvet_spell_method(c->arena, name, descriptor, CVET_QUALIFIED);
    return cvet_format(c->arena, "%s %s",
                       cvet_spell_descriptor(c->arena, descriptor, CVET_QUALIFIED),
                       cvet_spell(c->arena, name));
}

/* Looks the logged member up in `owner`, whoever may use it. */
static cvet_resolution resolve_in(cvet_case *c, cvet_loaded_class *owner)
{
    cvet_resolution r = {.named = owner};
    if (!is_sound(owner))
        return r;
    cvet_status status =
        cvet_resolve_in(c->inquiry->worker, owner, owner, c->error.member, c->error.descriptor, &r);
    cvet_had_memory(c->inquiry, status != CVET_NO_MEMORY);
    return r;
}

/* The class that the logged name means to the caller, in this tree. */
static cvet_loaded_class *owner_in(cvet_case *c, const cvet_loader_tree *tree)
{
    cvet_loader *loader = &tree->application->base;
    const cvet_loaded_class *caller = cvet_load_named(c, loader, c->error.caller);
    cvet_loaded_class *owner = caller && caller->loader->domain
                                   ? cvet_load_named(c, caller->loader, c->error.class_name)
                                   : NULL;
    return owner ? owner : cvet_load_named(c, loader, c->error.class_name);
}

static bool works_in(cvet_case *c, const cvet_loader_tree *tree)
{
    const cvet_declared_member *member = resolve_in(c, owner_in(c, tree)).member;
    return member
           && !(c->error.kind == CVET_LOGGED_ABSTRACT_METHOD
                && member->access_flags & CVET_ACC_ABSTRACT);
}

static cvet_loaded_class *load(cvet_case *c, cvet_bytes name)
{
    return cvet_load_named(c, &c->inquiry->deployment.tree.application->base, name);
}

/* The class of the first frame, or NULL. */
static const cvet_class *read_caller(cvet_case *c)
{
    const cvet_loaded_class *caller = load(c, c->error.caller);
    cvet_parse_result parsed;
    return is_sound(caller)
                   && cvet_read_again(c->inquiry->worker, c->arena, caller->outline, &parsed)
                          == CVET_OK
               ? parsed.view
               : NULL;
}

static void assume_reference(cvet_case *c, cvet_reference reference)
{
    c->error.class_name = reference.class_name;
    c->error.member = reference.name;
    c->error.descriptor = reference.descriptor;
}

/* Before JDK 21 the message has only a field's name, and the caller's constants have the rest. */
static void complete_field(cvet_case *c)
{
    const cvet_class *caller = read_caller(c);
    for (uint32_t i = 1; caller && i < caller->pool_count; i++) {
        cvet_reference field = cvet_reference_at(caller, i);
        if (cvet_constant_at(caller, i).tag != CVET_TAG_Fieldref
            || !cvet_equal(field.name, c->error.member))
            continue;
        assume_reference(c, field);
        if (!works_in(c, &c->inquiry->deployment.tree))
            return;
    }
}

static bool is_abstract_in(cvet_case *c, cvet_loaded_class *owner, cvet_reference method)
{
    assume_reference(c, method);
    const cvet_declared_member *member = resolve_in(c, owner).member;
    return member && member->access_flags & CVET_ACC_ABSTRACT;
}

typedef struct {
    cvet_reference method;
    const cvet_loaded_class *owner;
} abstract_call;

typedef struct {
    cvet_case *c;
    CVET_VECTOR(abstract_call) calls;
    cvet_reference suspect; /* of those that lack one of the methods, the first by name */
} receiver_search;

static void try_receiver(void *context, cvet_bytes name)
{
    receiver_search *search = context;
    cvet_case *c = search->c;
    cvet_loaded_class *receiver = load(c, name);
    if (!is_sound(receiver)
        || receiver->info.access_flags & (CVET_ACC_ABSTRACT | CVET_ACC_INTERFACE))
        return;
    for (size_t i = 0; i < search->calls.count; i++) {
        abstract_call call = search->calls.items[i];
        bool fits = false;
        cvet_had_memory(c->inquiry, cvet_is_subtype(c->inquiry->worker, receiver, call.owner, &fits)
                                        != CVET_NO_MEMORY);
        if (!fits || !is_abstract_in(c, receiver, call.method))
            continue;
        cvet_bytes known = search->suspect.class_name;
        if (!known.data || strcmp(cvet_dotted(c, name), cvet_dotted(c, known)) < 0)
            search->suspect = (cvet_reference){name, call.method.name, call.method.descriptor};
        return;
    }
}

/* JDK 8 often gives no message. Then a class must lack a method that the first frame's calls. */
static void find_receiver(cvet_case *c)
{
    const cvet_class *caller = read_caller(c);
    receiver_search search = {.c = c};
    for (uint32_t i = 1; caller && i < caller->pool_count && search.calls.count < MOST_CALLS_TRIED;
         i++) {
        cvet_reference method = cvet_reference_at(caller, i);
        cvet_loaded_class *owner = load(c, method.class_name);
        if (is_abstract_in(c, owner, method))
            (void)CVET_APPEND(c->arena, &search.calls, (abstract_call){method, owner});
    }
    if (search.calls.count > 0)
        cvet_visit_class_names(c->inquiry, try_receiver, &search);
    assume_reference(c, search.suspect);
    if (search.suspect.name.data)
        cvet_add_note(c, "the log names no method, but %s calls this one",
                      cvet_dotted(c, c->error.caller));
}

static bool works_with(cvet_case *c, cvet_variant variant)
{
    cvet_loader_tree tree;
    bool works = cvet_had_memory(c->inquiry, cvet_vary(&c->inquiry->deployment, &variant, &tree))
                 && works_in(c, &tree);
    cvet_loader_tree_end(&tree);
    return works;
}

/* Each is tried in the model, for this one reference. */
static const char *find_fix(cvet_case *c, size_t wanted)
{
    const cvet_deployment *d = &c->inquiry->deployment;
    const cvet_container *jar = c->lookup.copies.items[wanted].resource.container;
    const char *source = c->copies[wanted].supplier.source;
    cvet_delegation given = d->tree.application->base.delegation;
    bool is_parent_first = given.order == CVET_PARENT_FIRST;
    cvet_delegation other =
        cvet_delegation_for(d, is_parent_first ? CVET_ORDER_CHILD_FIRST : CVET_ORDER_PARENT_FIRST);
    if (d->tree.host && works_with(c, (cvet_variant){.delegation = other}))
        return cvet_format(c->arena, "load %s", is_parent_first ? "child-first" : "parent-first");
    if (jar && works_with(c, (cvet_variant){given, CVET_MOVE_TO_APPLICATION, jar}))
        return cvet_format(c->arena, "put %s first on the application's class path", source);
    if (jar && d->tree.host && works_with(c, (cvet_variant){given, CVET_MOVE_TO_HOST, jar}))
        return cvet_format(c->arena, "put %s first on the host's class path", source);
    return NULL;
}

/* Remarks on each copy, and gives the first that has the member and is not `used`, or SIZE_MAX. */
static size_t compare_copies(cvet_case *c, const cvet_loaded_class *used)
{
    cvet_inquiry *q = c->inquiry;
    size_t wanted = SIZE_MAX;
    for (size_t i = 0; i < c->lookup.copies.count && i < MOST_COPIES_TRIED; i++) {
        const cvet_sighting *copy = &c->lookup.copies.items[i];
        if (!copy->loader)
            continue;
        cvet_outline *outline =
            cvet_outline_of_entry(&q->deployment, q->worker, copy->resource.class_entry);
        cvet_loaded_class *loaded =
            outline ? cvet_define_apart(&copy->loader->base, q->worker, outline) : NULL;
        bool has_it = cvet_had_memory(q, loaded) && resolve_in(c, loaded).member;
        c->copies[i].remark = cvet_format(c->arena, "%s the %s", has_it ? "has" : "lacks",
                                          is_method(c) ? "method" : "field");
        if (has_it && outline != used->outline && wanted == SIZE_MAX)
            wanted = i;
    }
    return wanted;
}

static void note_near_misses(cvet_case *c, const cvet_loaded_class *owner)
{
    const cvet_member_table *table;
    cvet_status status = cvet_members_of(c->inquiry->worker, owner->outline, &table);
    if (!cvet_had_memory(c->inquiry, status != CVET_NO_MEMORY) || status != CVET_OK)
        return;
    size_t end = is_method(c) ? table->count : table->field_count;
    for (size_t i = is_method(c) ? table->field_count : 0;
         i < end && c->notes.count < MOST_NEAR_MISSES; i++)
        if (cvet_equal(table->items[i].name, c->error.member))
            cvet_add_note(c, "it does have %s",
                          spell_member(c, table->items[i].name, table->items[i].descriptor));
}

static const char *source_of(const cvet_case *c, const cvet_loaded_class *loaded)
{
    const cvet_source *source = loaded->outline->origin.source;
    return source ? cvet_to_utf8(c->arena, cvet_bytes_of(source->path)) : "the JDK";
}

/* The logged class, if it is there and sound. Otherwise the case is concluded. */
static cvet_loaded_class *start_case(cvet_case *c)
{
    const cvet_logged_error *e = &c->error;
    cvet_loaded_class *owner = owner_in(c, &c->inquiry->deployment.tree);
    if (e->class_name.size == 0 || e->descriptor.size == 0) {
        cvet_conclude(
            c, "not-reproduced",
            "the log does not tell the class and the member's type, and its "
            "stack trace leads to none in these jars; classvet link finds every such error");
        return NULL;
    }
    c->diagnosis.symbol = cvet_format(c->arena, "%s.%s%s%s", cvet_dotted(c, e->class_name),
                                      cvet_spell(c->arena, e->member), is_method(c) ? "" : ":",
                                      cvet_to_utf8(c->arena, e->descriptor));
    bool is_shown = cvet_show_copies(c, e->class_name);
    if (is_shown && is_sound(owner)
        && (owner->loader->domain || c->inquiry->deployment.options->platform.jdk))
        return owner;
    if (is_shown && is_sound(owner)) {
        cvet_conclude(c, "not-reproduced", "%s is the JDK's; name the JDK that ran it with --jdk",
                      cvet_dotted(c, e->class_name));
    } else if (!is_shown || !cvet_explain_bad_class(c, e->class_name)) {
        cvet_conclude(c, "not-reproduced",
                      "the JVM had a %s, but the application finds none in these jars",
                      cvet_dotted(c, e->class_name));
        c->diagnosis.fix = NULL;
    }
    return NULL;
}

void cvet_explain_missing_member(cvet_case *c)
{
    if (!is_method(c) && c->error.class_name.size == 0)
        complete_field(c);
    cvet_loaded_class *owner = start_case(c);
    if (!owner)
        return;
    const char *name = cvet_dotted(c, c->error.class_name);
    const char *member = spell_member(c, c->error.member, c->error.descriptor);
    const char *source = source_of(c, owner);
    size_t wanted = compare_copies(c, owner);
    if (resolve_in(c, owner).member) {
        cvet_conclude(c, "not-reproduced",
                      "%s, from %s, has %s, so the JVM loaded another copy: it had other jars, or "
                      "another order",
                      name, source, member);
    } else if (wanted != SIZE_MAX) {
        cvet_conclude(c, "hidden-copy",
                      "%s comes from %s, which lacks %s and hides the copy in %s that has it", name,
                      source, member, c->copies[wanted].supplier.source);
        c->diagnosis.fix = find_fix(c, wanted);
    } else {
        cvet_conclude(c, "wrong-version",
                      "%s comes from %s, which lacks %s, and no other copy has it", name, source,
                      member);
        note_near_misses(c, owner);
        c->diagnosis.fix = owner->loader->domain ? "use the version that the caller was built "
                                                   "against, or rebuild the caller against this one"
                                                 : "run on the JDK that the caller was built with, "
                                                   "or rebuild it with javac --release";
    }
}

void cvet_explain_abstract_method(cvet_case *c)
{
    if (c->error.member.size == 0)
        find_receiver(c);
    /* A lambda's class is made at run time, and has what its interface has. */
    bool is_lambda =
        cvet_text_after(c->error.class_name, "$$Lambda").data && c->error.other.size > 0;
    if (is_lambda)
        c->error.class_name = c->error.other;
    cvet_loaded_class *receiver = start_case(c);
    if (!receiver)
        return;
    const char *name = cvet_dotted(c, c->error.class_name);
    const char *member = spell_member(c, c->error.member, c->error.descriptor);
    cvet_resolution found = resolve_in(c, receiver);
    if (!found.member || !(found.member->access_flags & CVET_ACC_ABSTRACT)) {
        cvet_conclude(c, "not-reproduced",
                      "%s, from %s, %s %s, so the JVM had other jars, or another order", name,
                      source_of(c, receiver),
                      found.member ? "has code for" : "neither has nor needs", member);
        return;
    }
    const char *declarer = cvet_dotted(c, found.holder->info.name);
    if (is_lambda) {
        cvet_conclude(c, "unimplemented-method",
                      "a lambda has no code for %s, which %s declares in %s", member, declarer,
                      source_of(c, found.holder));
        c->diagnosis.fix = cvet_format(
            c->arena, "use the version of %s that the lambda was built against", declarer);
        return;
    }
    cvet_conclude(c, "unimplemented-method",
                  "%s, from %s, has no code for %s, which %s declares in %s", name,
                  source_of(c, receiver), member, declarer, source_of(c, found.holder));
    c->diagnosis.fix =
        cvet_format(c->arena, "use a %s that was built against this version of %s", name, declarer);
    for (size_t i = 1; i < c->lookup.copies.count && i < MOST_COPIES_TRIED; i++) {
        const char *fix = find_fix(c, i);
        if (fix) {
            c->diagnosis.fix = fix;
            return;
        }
    }
}
