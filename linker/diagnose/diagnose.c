#include "linker/diagnose/causes.h"
#include "loader/layout/text.h"
#include "loader/link.h"

void cvet_conclude(cvet_case *c, const char *cause, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    c->diagnosis.message = cvet_format_list(c->arena, format, arguments);
    va_end(arguments);
    c->diagnosis.cause = cause;
    c->diagnosis.is_explained = strcmp(cause, "not-reproduced") != 0;
}

void cvet_add_note(cvet_case *c, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *note = cvet_format_list(c->arena, format, arguments);
    va_end(arguments);
    (void)CVET_APPEND(c->arena, &c->notes, note);
}

static void look_up(cvet_case *c, cvet_bytes name)
{
    c->lookup = cvet_look_up(c->inquiry, name, false, c->arena);
    c->copies = cvet_describe_copies(c->inquiry, &c->lookup);
    if (!c->copies)
        c->lookup.copies.count = 0;
}

bool cvet_show_copies(cvet_case *c, cvet_bytes name)
{
    look_up(c, name);
    if (cvet_is_found(&c->lookup))
        return true;
    if (c->lookup.copies.count > 0) {
        cvet_conclude(c, "invisible-class", "%s is in %s, but the application cannot see it: %s",
                      cvet_dotted(c, name), c->copies[0].supplier.source, c->copies[0].remark);
        return false;
    }
    cvet_conclude(c, "missing-class", "%s is in none of these jars", cvet_dotted(c, name));
    cvet_strings similar = cvet_similar_classes(c->inquiry, name);
    for (size_t i = 0; i < similar.count; i++)
        cvet_add_note(c, "%s has the same simple name, and may be a moved or shaded copy",
                      similar.items[i]);
    c->diagnosis.fix = "add the jar that has it, in the version that its user was built against";
    return false;
}

cvet_loaded_class *cvet_load_named(cvet_case *c, cvet_loader *loader, cvet_bytes name)
{
    cvet_symbol *symbol = cvet_symbol_named(c->inquiry, name);
    if (!symbol)
        return NULL;
    cvet_loaded_class *loaded = cvet_load(loader, c->inquiry->worker, symbol);
    return cvet_had_memory(c->inquiry, loaded) && loaded != &cvet_missing_class ? loaded : NULL;
}

static cvet_loader *application_of(const cvet_case *c)
{
    return &c->inquiry->deployment.tree.application->base;
}

bool cvet_explain_bad_class(cvet_case *c, cvet_bytes name)
{
    cvet_worker *worker = c->inquiry->worker;
    cvet_loaded_class *loaded = cvet_load_named(c, application_of(c), name);
    if (!loaded)
        return false;
    cvet_report report = {.arena = c->arena};
    if (cvet_has_failed(loaded->loading))
        cvet_report_failure(&report, worker, loaded, loaded->loading);
    else
        cvet_had_memory(c->inquiry, cvet_link(worker, loaded, &report));
    if (cvet_report_finish(&report, false) != CVET_INVALID || !cvet_show_copies(c, name))
        return false;
    cvet_conclude(c, "invalid-class", "%s, from %s, is invalid: %s", cvet_dotted(c, name),
                  c->copies[0].supplier.source, report.first->message);
    c->diagnosis.symbol = cvet_dotted(c, name);
    c->diagnosis.finding = report.first;
    return true;
}

static void explain_bad_class(cvet_case *c)
{
    const cvet_logged_error *e = &c->error;
    cvet_bytes name = e->class_name.size > 0 ? e->class_name : e->caller;
    if (cvet_explain_bad_class(c, name))
        return;
    if (strcmp(e->error, "UnsupportedClassVersionError") == 0 && cvet_show_copies(c, name)) {
        cvet_conclude(c, "too-new",
                      "%s, from %s, was compiled for a newer Java than the one that ran it",
                      cvet_dotted(c, name), c->copies[0].supplier.source);
        c->diagnosis.fix =
            "run a newer JDK, or use a version of that jar that was built for this one";
        return;
    }
    if (e->class_name.size == 0)
        cvet_conclude(c, "not-reproduced",
                      "the log does not name the class; classvet verify finds it");
    else if (cvet_show_copies(c, name))
        cvet_conclude(c, "not-reproduced",
                      "%s passes as it is in %s, so the JVM was older (try --jdk), had other jars, "
                      "or ran an agent that rewrote it",
                      cvet_dotted(c, name), c->copies[0].supplier.source);
}

/* A class that the host defines cannot see the application's. */
static void explain_missing_class(cvet_case *c)
{
    const cvet_logged_error *e = &c->error;
    const char *name = cvet_dotted(c, e->class_name);
    cvet_loaded_class *caller = cvet_load_named(c, application_of(c), e->caller);
    if (caller && caller->outline->origin.source)
        cvet_add_note(c, "it was wanted by %s, from %s", cvet_dotted(c, e->caller),
                      cvet_to_utf8(c->arena, cvet_bytes_of(caller->outline->origin.source->path)));
    if (cvet_explain_bad_class(c, e->other) || !cvet_show_copies(c, e->class_name))
        return;
    const char *source = c->copies[0].supplier.source;
    cvet_loaded_class *loaded = cvet_load_named(c, application_of(c), e->class_name);
    if (caller && caller->loader->domain && !cvet_load_named(c, caller->loader, e->class_name)) {
        cvet_conclude(c, "invisible-class",
                      "%s is in %s, but %s belongs to the %s loader, which cannot see its child",
                      name, source, cvet_dotted(c, e->caller), caller->loader->name);
        c->diagnosis.fix = "put both classes' jars in the same loader";
    } else if (loaded && loaded->loading->missing_count > 0) {
        cvet_conclude(c, "missing-class", "%s is in %s, but its supertype %s is missing", name,
                      source, cvet_dotted(c, cvet_symbol_text(loaded->loading->missing[0])));
    } else if (!cvet_explain_bad_class(c, e->class_name)) {
        cvet_conclude(c, "not-reproduced",
                      "%s is in %s, so that jar was not on the path of the loader that was asked",
                      name, source);
    }
}

static void conclude_from_throw(cvet_case *c, cvet_bytes culprit, const cvet_logged_throw *thrown)
{
    bool lacks_another = cvet_text_after(thrown->exception, "NoClassDefFoundError").data;
    cvet_conclude(c, "failed-initialiser",
                  "%s: the static initialiser of %s threw %s, at line %zu of the log",
                  lacks_another ? "this class is not missing" : "nothing is missing",
                  cvet_dotted(c, culprit), cvet_to_utf8(c->arena, thrown->exception), thrown->line);
    if (thrown->root_cause.size > 0)
        cvet_add_note(c, "its root cause is %s", cvet_to_utf8(c->arena, thrown->root_cause));
}

/* A class also fails to initialise when a superclass does. */
static void explain_failed_initialiser(cvet_case *c)
{
    cvet_bytes culprit = c->error.class_name;
    const char *name = cvet_dotted(c, culprit);
    const cvet_name_map *failures = &c->log->failed_initialisers;
    const cvet_logged_throw *thrown = cvet_name_map_find(failures, culprit);
    look_up(c, culprit);
    for (const cvet_loaded_class *loaded = cvet_load_named(c, application_of(c), culprit);
         loaded && !thrown; loaded = cvet_superclass_of(loaded))
        thrown = cvet_name_map_find(failures, culprit = loaded->info.name);
    if (thrown)
        conclude_from_throw(c, culprit, thrown);
    else
        cvet_conclude(
            c, "failed-initialiser",
            "nothing is missing: the static initialiser of %s failed before this log starts", name);
    cvet_add_note(c,
                  "the first use throws ExceptionInInitializerError, and every later one \"Could "
                  "not initialize class %s\"",
                  name);
    c->diagnosis.fix = thrown ? "mend the cause of that exception, and restart the JVM"
                              : "look further back for the first ExceptionInInitializerError";
}

/* Twins are one name that two loaders each define. */
static void explain_twins(cvet_case *c)
{
    const cvet_logged_error *e = &c->error;
    const cvet_loader_tree *tree = &c->inquiry->deployment.tree;
    const char *name = cvet_dotted(c, e->class_name);
    look_up(c, e->class_name);
    size_t twin = 1;
    while (twin < c->lookup.copies.count
           && c->lookup.copies.items[twin].loader == c->lookup.copies.items[0].loader)
        twin++;
    bool is_double = twin < c->lookup.copies.count;
    bool is_own = is_double && c->lookup.copies.items[0].loader == tree->application;
    if (is_own || (is_double && c->lookup.copies.items[twin].state == CVET_COPY_INVISIBLE)) {
        const cvet_supplier *first = &c->copies[0].supplier;
        const cvet_supplier *second = &c->copies[twin].supplier;
        cvet_conclude(c, "twin-classes",
                      "%s is defined twice: by the %s loader from %s, and by the %s loader from %s",
                      name, first->loader, first->source, second->loader, second->source);
        c->copies[twin].remark = "its own loader defines this one";
        cvet_bytes package = cvet_package_of(e->class_name);
        if (is_own && c->lookup.copies.items[twin].loader == tree->host)
            c->diagnosis.fix = cvet_format(
                c->arena, "leave it out of the application, or add the parent-first pattern %s%s",
                package.size ? cvet_dotted(c, package) : name, package.size ? "." : "");
    } else if (e->kind == CVET_LOGGED_BAD_CAST && !cvet_equal(e->class_name, e->other)) {
        cvet_conclude(c, "not-reproduced",
                      "only one loader defines %s here, so this looks like an ordinary wrong cast",
                      name);
    } else if (is_double) {
        cvet_conclude(
            c, "not-reproduced",
            "two loaders have %s, but with this order they share one copy; try --order child-first",
            name);
    } else {
        cvet_conclude(
            c, "not-reproduced",
            "two loaders each defined %s, but fewer have it here: give the host with "
            "--parent-class-path or --flink, or look for an object that outlived a redeployment",
            name);
    }
}

static cvet_diagnosis diagnose(cvet_inquiry *q, const cvet_log *log, const cvet_logged_error *error)
{
    static void (*const explainers[])(cvet_case *) = {
        [CVET_LOGGED_MISSING_CLASS] = explain_missing_class,
        [CVET_LOGGED_FAILED_INITIALISER] = explain_failed_initialiser,
        [CVET_LOGGED_MISSING_METHOD] = cvet_explain_missing_member,
        [CVET_LOGGED_MISSING_FIELD] = cvet_explain_missing_member,
        [CVET_LOGGED_ABSTRACT_METHOD] = cvet_explain_abstract_method,
        [CVET_LOGGED_BAD_CAST] = explain_twins,
        [CVET_LOGGED_CONSTRAINT] = explain_twins,
        [CVET_LOGGED_BAD_CLASS] = explain_bad_class,
    };
    cvet_case c = {q, q->arena, log, *error,
                   .diagnosis = {error->error, cvet_to_utf8(q->arena, error->message), error->line,
                                 .count = error->count}};
    if (error->class_name.size > 0)
        c.diagnosis.symbol = cvet_dotted(&c, error->class_name);
    explainers[error->kind](&c);
    c.diagnosis.copies = c.copies;
    c.diagnosis.copy_count = c.lookup.copies.count;
    c.diagnosis.notes = cvet_strings_of(c.notes);
    return c.diagnosis;
}

cvet_status cvet_diagnose(const cvet_scan_options *options, cvet_bytes log,
                          const cvet_scan_observer *observer, cvet_arena *arena,
                          cvet_diagnoses *diagnoses)
{
    cvet_inquiry q;
    *diagnoses = (cvet_diagnoses){0};
    if (cvet_inquiry_start(&q, options, observer, arena, (cvet_bytes){0})) {
        cvet_log read = cvet_read_log(q.deployment.arena, log);
        cvet_diagnosis *items = CVET_NEW(arena, cvet_diagnosis, read.errors.count);
        if (cvet_had_memory(&q, !q.deployment.arena->exhausted) && read.errors.count == 0)
            cvet_emit_failure(
                &q.deployment, CVET_BAD_ARGUMENT,
                "the log holds no error that diagnose knows. Give it whole, with its \"Caused by\" "
                "lines; for IncompatibleClassChangeError or IllegalAccessError, run classvet link");
        for (size_t i = 0; !arena->exhausted && i < read.errors.count; i++)
            items[i] = diagnose(&q, &read, &read.errors.items[i]);
        *diagnoses = (cvet_diagnoses){items, read.errors.count, read.left_out};
    }
    cvet_status status = cvet_inquiry_end(&q);
    if (status == CVET_NO_MEMORY)
        *diagnoses = (cvet_diagnoses){0};
    return status;
}
