#include "loader/runtime/loading.h"

#include "loader/platform/parts.h"
#include "loader/runtime/constraints.h"
#include "loader/runtime/questions.h"
#include "loader/runtime/sources.h"
#include "parser/names.h"

static cvet_status read_kept(cvet_source *source, size_t entry, cvet_reading *reading,
                             cvet_bytes *out)
{
    (void)entry;
    const cvet_class_record *record = (const cvet_class_record *)source;
    cvet_report_copy(reading->report, record->findings);
    *out = record->bytes;
    return record->status;
}

static const cvet_source_kind kept_kind = {.read = read_kept};

static const char *keep_text(cvet_heap *heap, const char *text)
{
    return cvet_heap_copy(heap, text, strlen(text) + 1);
}

/* Whatever reads the class from now on reads this copy, so what is verified is what is run. */
static cvet_outline *keep(cvet_call *call, cvet_loader *loader, const cvet_own_file *file)
{
    cvet_heap *heap = loader->heap;
    cvet_class_record draft = {
        .source = {&kept_kind, file->origin.source ? file->source : keep_text(heap, file->source),
                   1},
        .bytes = {cvet_heap_copy(heap, file->content.data, file->content.size), file->content.size},
        .status = file->status,
        .findings = file->findings ? cvet_heap_copy_findings(heap, file->findings) : NULL,
    };
    cvet_class_record *record = cvet_heap_copy(heap, &draft, sizeof draft);
    if (!record || !draft.source.path || !draft.bytes.data || (file->findings && !draft.findings))
        return NULL;
    cvet_origin origin = {.source = &record->source, .release = file->origin.release};
    cvet_outline *outline =
        cvet_read_outline(&call->worker, heap, origin, (cvet_bytes){0},
                          loader->domain ? CVET_OUTLINE_CODE : CVET_OUTLINE_TRUSTED);
    if (!outline || !outline->name)
        return outline;
    cvet_arena *scratch = call->worker.loading;
    record->name = keep_text(heap, cvet_to_dotted(scratch, cvet_symbol_text(outline->name)));
    return record->name && !scratch->exhausted ? outline : NULL;
}

static cvet_outline *fetch_once(cvet_call *call, cvet_loader *loader, cvet_symbol *name)
{
    cvet_outline *outline = name->own_outline;
    if (outline)
        return outline;
    cvet_own_file file;
    cvet_arena_reset(call->worker.loading);
    if (!cvet_read_own_class(call, cvet_state_of(loader), cvet_symbol_text(name),
                             call->worker.loading, &file))
        return NULL;
    outline = file.source ? keep(call, loader, &file) : &cvet_no_outline;
    return outline ? CVET_PUBLISH(&name->own_outline, outline) : NULL;
}

bool cvet_fetch_and_keep(cvet_loader *loader, cvet_worker *worker, cvet_symbol *name,
                         cvet_outline **outline)
{
    cvet_call *call = cvet_call_of(worker);
    cvet_question question;
    bool asks_host = cvet_state_of(loader)->find;
    if (asks_host && !cvet_begin_question(call, name, &question))
        return false;
    *outline = fetch_once(call, loader, name);
    if (asks_host)
        cvet_end_question(call, &question);
    return *outline;
}

/* Makes the call's ClassNotFoundException what a reference to the class throws. */
static bool throw_undefined(cvet_call *call, cvet_bytes name)
{
    call->missing = name;
    return call->error
           && cvet_throw(call, CVET_JVM_NoClassDefFoundError, NULL, "%s",
                         cvet_spell(call->arena, name));
}

static bool throw_not_found(cvet_call *call, const cvet_loader *loader, cvet_bytes name)
{
    return cvet_throw(call, CVET_JVM_ClassNotFoundException, NULL, "%s (asked of loader '%s')",
                      cvet_spell_class(call->arena, name, CVET_QUALIFIED), loader->name);
}

/* Of a package that its module conceals, the outline has only a few classes. */
static void fail_as_missing(cvet_call *call, const cvet_loader *loader, cvet_bytes name)
{
    const cvet_package *package =
        cvet_platform_package(call->runtime->settings.platform, cvet_package_of(name));
    if (cvet_platform_is_outline(call->runtime->settings.platform) && package
        && package->module->is_resolved && !package->is_exported) {
        cvet_give_up(call, CVET_INCOMPLETE, "loading %s " CVET_NEEDS_JDK,
                     cvet_spell_class(call->arena, name, CVET_QUALIFIED));
        return;
    }
    throw_not_found(call, loader, name);
    throw_undefined(call, name);
}

bool cvet_throw_load_failure(cvet_call *call, const cvet_loaded_class *failed)
{
    const cvet_verdict *verdict = failed->loading;
    cvet_report report = {.arena = call->arena};
    cvet_report_failure(&report, &call->worker, failed, verdict);
    if (call->arena->exhausted)
        return false;
    cvet_throw_finding(call, verdict->status, cvet_describe_class(call, failed), report.first,
                       NULL);
    return call->error && call->error->kind == CVET_JVM_ClassNotFoundException
           && throw_undefined(call, verdict->culprit->info.name);
}

void cvet_enrol_class(cvet_loaded_class *loaded)
{
    cvet_class_record *record = cvet_record_of(loaded);
    cvet_loader_state *loader = cvet_state_of(loaded->loader);
    record->loaded = loaded;
    record->next = loader->classes;
    loader->classes = record;
}

void cvet_announce_class(cvet_loaded_class *loaded)
{
    const cvet_engine *engine = &cvet_runtime_of(loaded)->engine;
    if (engine->loaded)
        engine->loaded(engine->context, loaded);
}

/* Gives the class that the name already has, if it has one. */
static cvet_loaded_class *record_class(cvet_call *call, cvet_loader *loader, cvet_symbol *name,
                                       cvet_loaded_class *found)
{
    pthread_mutex_lock(&call->runtime->lock);
    cvet_loaded_class *meant = name->loaded;
    bool is_new = false;
    if (!meant || cvet_has_failed(meant->loading)) {
        meant = cvet_check_constraints(call, cvet_state_of(loader), name, found) ? found : NULL;
        if ((is_new = meant && found->loader == loader)) {
            cvet_enrol_class(found);
            name->own_outline = found->outline;
        }
        if (meant)
            name->loaded = found;
    }
    pthread_mutex_unlock(&call->runtime->lock);
    if (is_new)
        cvet_announce_class(found);
    return meant;
}

static cvet_loaded_class *admit(cvet_loader *loader, cvet_worker *worker, cvet_symbol *name,
                                cvet_loaded_class *found)
{
    cvet_call *call = cvet_call_of(worker);
    if (found == &cvet_missing_class) {
        fail_as_missing(call, loader, cvet_symbol_text(name));
        return NULL;
    }
    if (!cvet_has_failed(found->loading))
        return record_class(call, loader, name, found);
    return found->loader == loader ? CVET_PUBLISH(&name->loaded, found) : found;
}

static bool forgive(cvet_worker *worker)
{
    cvet_call *call = cvet_call_of(worker);
    if (!call->error || call->error->status != CVET_INVALID)
        return false;
    call->error = NULL;
    return true;
}

static _Atomic(cvet_loaded_class *) *spare_of(const cvet_outline *outline)
{
    return &((cvet_class_record *)outline->origin.source)->spare;
}

const cvet_loader_hooks cvet_runtime_hooks = {admit, forgive, spare_of};

cvet_loaded_class *cvet_require_class(cvet_call *call, cvet_loader *loader, cvet_bytes name)
{
    cvet_symbol *symbol = cvet_intern(loader->heap, name);
    cvet_loaded_class *loaded = symbol ? cvet_load(loader, &call->worker, symbol) : NULL;
    if (!loaded || !cvet_has_failed(loaded->loading))
        return loaded;
    cvet_throw_load_failure(call, loaded);
    return NULL;
}

static bool parse_name(cvet_bytes name, cvet_field_type *type)
{
    *type = (cvet_field_type){.letter = 'L', .class_name = name};
    if (cvet_starts_with(name, CVET_LITERAL("["))
        && (!cvet_take_type(&name, type) || name.size > 0))
        return false;
    cvet_bytes element = type->class_name;
    return type->dimensions <= CVET_MOST_DIMENSIONS && type->letter != 'V'
           && (type->letter != 'L'
               || (element.size > 0 && element.size <= UINT16_MAX && element.data[0] != '['));
}

static cvet_loaded_class *load_by_name(cvet_call *call, cvet_loader *loader, const char *text)
{
    cvet_bytes name = cvet_class_file_text(call, text);
    if (!name.data)
        return NULL;
    name = cvet_to_slashed(call->arena, name);
    cvet_field_type type;
    if (call->arena->exhausted || !(parse_name(name, &type) || throw_not_found(call, loader, name)))
        return NULL;
    cvet_loaded_class *element = NULL;
    if (type.letter != 'L' || (element = cvet_require_class(call, loader, type.class_name)))
        return cvet_array_class(call, element, type.letter, type.dimensions);
    if (call->error && cvet_equal(call->missing, type.class_name))
        call->error = call->error->cause;
    return NULL;
}

cvet_loaded_class *cvet_loader_load(cvet_loader *loader, const char *name, const cvet_error **error)
{
    cvet_call *call = cvet_begin_call(cvet_state_of(loader)->runtime);
    cvet_loaded_class *loaded = call ? load_by_name(call, loader, name) : NULL;
    return cvet_end_call(call, loaded, error) ? loaded : NULL;
}

static bool define(cvet_call *call, cvet_loader *loader, cvet_bytes content, const char *source,
                   cvet_loaded_class **defined)
{
    if (cvet_state_of(loader)->is_permanent
        && loader != call->runtime->tiers[CVET_TIER_APPLICATION])
        return cvet_give_up(call, CVET_BAD_ARGUMENT, "loader '%s' has only the JDK's classes",
                            loader->name);
    cvet_own_file file = {source ? source : "memory", .content = content};
    cvet_outline *outline = keep(call, loader, &file);
    if (!outline || !(*defined = cvet_define_apart(loader, &call->worker, outline)))
        return false;
    if (cvet_has_failed((*defined)->loading))
        return cvet_throw_load_failure(call, *defined);
    cvet_loaded_class *meant = record_class(call, loader, outline->name, *defined);
    return meant
           && (meant == *defined
               || cvet_throw(call, CVET_JVM_LinkageError, meant,
                             "duplicate class definition: loader '%s' already has %s", loader->name,
                             cvet_describe_class(call, meant)));
}

cvet_loaded_class *cvet_loader_define(cvet_loader *loader, cvet_bytes content, const char *source,
                                      const cvet_error **error)
{
    cvet_call *call = cvet_begin_call(cvet_state_of(loader)->runtime);
    cvet_loaded_class *defined = NULL;
    bool is_defined = call && define(call, loader, content, source, &defined);
    return cvet_end_call(call, is_defined, error) ? defined : NULL;
}
