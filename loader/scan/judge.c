#include "loader/scan/judge.h"

#include "loader/delegation.h"
#include "loader/link.h"
#include "loader/platform/platform.h"
#include "parser/bytes.h"

enum {
    LINES_OF_USUAL_OUTLINE = 6 /* with its arrays */
};

static void warn_if_misfiled(cvet_report *report, const cvet_class_entry *entry, cvet_bytes name)
{
    if (!entry->is_loose && !cvet_equal(entry->filed_name, name))
        cvet_report_add(report, CVET_RULE_MISFILED_CLASS, "the entry for %s declares the class %s",
                        cvet_spell_class(report->arena, entry->filed_name, CVET_QUALIFIED),
                        cvet_spell_class(report->arena, name, CVET_QUALIFIED));
}

/* `winner` is what the class's own name finds. */
static void warn_if_hidden(const cvet_judge *judge, cvet_report *report, cvet_bytes name,
                           const cvet_location *winner)
{
    if (winner->loader && winner->loader->domain)
        return;
    const cvet_package *package =
        cvet_platform_package(judge->worker->settings->platform, cvet_package_of(name));
    if (!package || !package->module->is_resolved || !(winner->loader || package->is_exclusive))
        return;
    cvet_arena *arena = report->arena;
    if (winner->loader)
        cvet_report_add(report, CVET_RULE_HIDDEN_BY_PLATFORM,
                        "the JDK has its own %s, so this copy is never loaded",
                        cvet_spell_class(arena, name, CVET_QUALIFIED));
    else
        cvet_report_add(report, CVET_RULE_HIDDEN_BY_PLATFORM,
                        "the JDK's module %s owns the package of %s, so this copy is never loaded",
                        cvet_spell(arena, package->module->name),
                        cvet_spell_class(arena, name, CVET_QUALIFIED));
}

static cvet_loaded_class *load_as_itself(const cvet_judge *judge, cvet_class_entry *entry,
                                         cvet_report *report)
{
    cvet_loader *loader = cvet_loader_of(judge->deployment, entry);
    cvet_outline *outline = entry->outline;
    cvet_location winner = {0};
    if (!outline->name)
        return cvet_define_apart(loader, judge->worker, outline);
    if (!cvet_locate(loader, judge->worker, outline->name, &winner))
        return NULL;
    cvet_bytes name = cvet_symbol_text(outline->name);
    warn_if_misfiled(report, entry, name);
    if (winner.outline == outline && winner.loader == loader)
        return cvet_load_located(judge->worker, winner);
    if (loader->domain && !cvet_starts_with(name, CVET_LITERAL("java/")))
        warn_if_hidden(judge, report, name, &winner);
    return cvet_define_apart(loader, judge->worker, outline);
}

static const cvet_verdict *judge_class(const cvet_judge *judge, cvet_class_entry *entry,
                                       cvet_report *report)
{
    cvet_loaded_class *loaded = load_as_itself(judge, entry, report);
    if (!loaded)
        return NULL;
    const cvet_outline *outline = loaded->outline;
    const cvet_verdict *verdict = loaded->loading;
    bool fails_as_parsed = verdict->culprit == loaded && outline->status != CVET_OK
                           && verdict->fault->rule == outline->findings->rule;
    if (cvet_has_failed(verdict) && !fails_as_parsed)
        cvet_report_failure(report, judge->worker, loaded, verdict);
    cvet_report_copy(report, outline->findings);
    if (cvet_has_failed(verdict))
        return verdict;
    return cvet_link(judge->worker, loaded, report);
}

/* Very long names are cut, since every subclass repeats them. */
static cvet_strings spell_missing(cvet_arena *arena, const cvet_verdict *verdict)
{
    const char **names = CVET_NEW(arena, const char *, verdict->missing_count);
    if (!names || verdict->missing_count == 0)
        return (cvet_strings){0};
    for (size_t i = 0; i < verdict->missing_count; i++)
        names[i] = cvet_spell_class(arena, cvet_symbol_text(verdict->missing[i]), CVET_QUALIFIED);
    cvet_sort_strings(&(cvet_string_list){names, .count = verdict->missing_count});
    return (cvet_strings){names, verdict->missing_count};
}

static const char *class_name_of(cvet_arena *arena, const cvet_class_entry *entry)
{
    const cvet_outline *outline = entry->outline;
    if (entry->is_module)
        return "module-info";
    cvet_bytes name = outline->name ? cvet_symbol_text(outline->name) : entry->filed_name;
    return name.data ? cvet_to_dotted(arena, name) : NULL;
}

static void prefetch_symbols(const cvet_outline *outline)
{
    cvet_prefetch_lines((uintptr_t)outline->name, 2);
    cvet_prefetch((uintptr_t)outline->superclass);
    for (size_t i = 0; i < outline->assumption_count; i++) {
        cvet_prefetch((uintptr_t)outline->assumptions[i].from);
        cvet_prefetch((uintptr_t)outline->assumptions[i].to);
    }
}

static void prefetch_choice(const cvet_class_entry *entry)
{
    const cvet_symbol *name = entry->outline->name;
    const cvet_search_path *path = entry->container->owner;
    if (name)
        cvet_name_map_prefetch(&path->indexes.items[entry->scope->number].first_choices,
                               name->hash);
}

/* Each round reads what the one before it fetched. */
void cvet_prefetch_entries(const cvet_class_entry *entries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        cvet_prefetch_lines((uintptr_t)entries[i].outline, LINES_OF_USUAL_OUTLINE);
        cvet_prefetch((uintptr_t)entries[i].filed_name.data);
    }
    for (size_t i = 0; i < count; i++)
        prefetch_symbols(entries[i].outline);
    for (size_t i = 0; i < count; i++)
        prefetch_choice(&entries[i]);
}

bool cvet_judge_entry(const cvet_judge *judge, cvet_class_entry *entry, cvet_record *record)
{
    cvet_report report = {.arena = judge->arena};
    const cvet_outline *outline = entry->outline;
    const cvet_verdict *verdict = &(cvet_verdict){outline->status, .fault = outline->findings};
    if (entry->is_module)
        cvet_report_copy(&report, outline->findings);
    else if (!(verdict = judge_class(judge, entry, &report)))
        return false;
    *record = (cvet_record){
        .kind = CVET_RECORD_CLASS,
        .class_name = class_name_of(judge->arena, entry),
        .missing = spell_missing(judge->arena, verdict),
    };
    cvet_locate_entry(entry, judge->arena, record);
    record->status = cvet_worse(cvet_report_finish(&report, judge->deployment->options->strict),
                                verdict->status);
    record->findings = report.first;
    if (record->status == CVET_UNREADABLE) {
        record->kind = CVET_RECORD_FAILURE;
        record->failure = verdict->fault->message;
        record->findings = NULL;
    }
    return record->status != CVET_NO_MEMORY;
}
