#include "tests/runtime/script.h"

#include "loader/pieces.h"
#include "tests/support/files.h"

#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const script *script;
    source_choice sources;
    test_engine engine;
    CVET_VECTOR(cvet_loader *) loaders;
    cvet_bytes words; /* those left of the current step */
    const cvet_error *error;
} player;

void add_step(script *s, script_step step)
{
    assert_true(CVET_APPEND(test_arena, &s->steps, step));
}

void add_container(script *s, const char *path, file_list files)
{
    (strstr(path, ".jar") ? save_jar : save_directory)(path, files);
    void **slot = cvet_name_map_insert(test_arena, &s->containers, cvet_bytes_of(path));
    if (slot)
        *slot = cvet_copy(test_arena, &files, 1, sizeof files);
}

static const char *next_word(player *p)
{
    return cvet_to_utf8(test_arena, cvet_take_piece(&p->words, ' '));
}

static cvet_strings split(cvet_bytes text, uint8_t separator)
{
    CVET_VECTOR(const char *) pieces = {0};
    while (text.size > 0) {
        const char *piece = cvet_to_utf8(test_arena, cvet_take_piece(&text, separator));
        assert_true(CVET_APPEND(test_arena, &pieces, piece));
    }
    return (cvet_strings){pieces.items, pieces.count};
}

static cvet_loader *next_loader(player *p)
{
    const char *name = next_word(p);
    for (size_t i = 0; i < p->loaders.count; i++)
        if (strcmp(cvet_loader_name(p->loaders.items[i]), name) == 0)
            return p->loaders.items[i];
    fail_msg("no loader %s", name);
    return NULL;
}

static cvet_loaded_class *next_class(player *p)
{
    cvet_loader *loader = next_loader(p);
    return cvet_loader_load(loader, next_word(p), &p->error);
}

static file_list *files_in(const player *p, cvet_strings paths)
{
    file_list all = {0};
    for (size_t i = 0; i < paths.count; i++) {
        const file_list *files =
            cvet_name_map_find(&p->script->containers, cvet_bytes_of(paths.items[i]));
        for (size_t j = 0; files && j < files->count; j++)
            assert_true(CVET_APPEND(test_arena, &all, files->items[j]));
    }
    return cvet_copy(test_arena, &all, 1, sizeof all);
}

static void add_loader(player *p)
{
    cvet_loader_options options = {.name = next_word(p)};
    cvet_loader *parent = next_loader(p);
    cvet_bytes policy = cvet_take_piece(&p->words, ' ');
    if (!cvet_equal(cvet_take_piece(&policy, ':'), CVET_LITERAL("parent-first")))
        options.delegation =
            (cvet_delegation){CVET_CHILD_FIRST, .parent_first_patterns = split(policy, ';')};
    cvet_strings paths = split(p->words, ' ');
    if (p->sources == FROM_PATHS)
        options.paths = paths;
    if (p->sources == FROM_CALLBACK) {
        options.find = find_in_list;
        options.context = files_in(p, paths);
    }
    cvet_loader *loader = new_loader(
        parent, options, p->sources == FROM_MEMORY ? *files_in(p, paths) : (file_list){0});
    assert_true(CVET_APPEND(test_arena, &p->loaders, loader));
}

static void start_afresh(player *p)
{
    for (; p->loaders.count > CVET_TIER_APPLICATION + 1; p->loaders.count--)
        assert_true(cvet_loader_release(p->loaders.items[p->loaders.count - 1]));
    p->engine.traces = false;
}

static const char *list_resources(player *p, bool all)
{
    cvet_loader *loader = next_loader(p);
    const cvet_resource_copy *copy = (all ? cvet_loader_resources : cvet_loader_resource)(
        loader, next_word(p), test_arena, &p->error);
    const char *text = "found";
    for (; copy; copy = copy->next) {
        bool is_jdk = strncmp(copy->source, "jrt:", 4) == 0;
        const char *label = is_jdk ? copy->source : cvet_to_utf8(test_arena, copy->content);
        text = cvet_format(test_arena, "%s %s", text, label);
    }
    return text;
}

static cvet_loaded_class *define(player *p)
{
    cvet_loader *loader = next_loader(p);
    return cvet_loader_define(loader, cvet_read_file_or_exit(test_arena, next_word(p)), NULL,
                              &p->error);
}

static const char *take_class_step(player *p, const char *verb)
{
    cvet_loaded_class *loaded = strcmp(verb, "define") == 0 ? define(p) : next_class(p);
    if (!loaded)
        return NULL;
    if (strcmp(verb, "link") == 0)
        cvet_class_link(loaded, &p->error);
    else if (strcmp(verb, "init") == 0)
        cvet_class_initialize(loaded, &p->error);
    else if (strcmp(verb, "run") == 0)
        p->error = run_static(&p->engine, loaded, next_word(p));
    else if (strcmp(verb, "cast") == 0)
        cvet_class_check_cast(loaded, next_class(p), &p->error);
    else
        return cvet_loader_name(cvet_class_loader(loaded));
    return "ok";
}

static const char *take_step(player *p)
{
    const char *verb = next_word(p);
    if (strcmp(verb, "scenario") == 0)
        start_afresh(p);
    else if (strcmp(verb, "trace") == 0)
        p->engine.traces = true;
    else if (strcmp(verb, "loader") == 0)
        add_loader(p);
    else if (strncmp(verb, "resource", strlen("resource")) == 0)
        return list_resources(p, strcmp(verb, "resources") == 0);
    else
        return take_class_step(p, verb);
    return "ok";
}

static const char *spell_error(const cvet_error *error)
{
    const char *text = "";
    for (; error; error = error->cause) {
        if (error->status != CVET_INVALID)
            return error->message;
        text = cvet_format(test_arena, "%s%s%s", text, strrchr(error->name, '.') + 1,
                           error->cause ? " < " : "");
        /* A JVM keeps only the text of what made a class erroneous. */
        if (error->kind == CVET_JVM_NoClassDefFoundError && error->cause
            && error->cause->kind == CVET_JVM_ExceptionInInitializerError)
            return cvet_format(test_arena, "%sExceptionInInitializerError", text);
    }
    return text;
}

static bool check_result(script_step *step, const char *result)
{
    step->expected = step->expected ? step->expected : result;
    if (strcmp(step->expected, result) == 0)
        return true;
    print_error("%s: %s\n  expected: %s\n  got:      %s\n", step->place, step->text, step->expected,
                result);
    return false;
}

void run_on_library(script *s, const char *jdk, source_choice sources)
{
    player p = {s, sources, .engine.arena = test_arena};
    p.engine.runtime = new_runtime((cvet_runtime_options){
        .platform.jdk = jdk, .class_path = STRINGS("app"), .engine = hooks_of(&p.engine)});
    for (cvet_tier tier = 0; tier <= CVET_TIER_APPLICATION; tier++)
        assert_true(
            CVET_APPEND(test_arena, &p.loaders, cvet_runtime_loader(p.engine.runtime, tier)));
    size_t wrong = 0;
    for (size_t i = 0; i < s->steps.count; i++) {
        p.words = cvet_bytes_of(s->steps.items[i].text);
        p.engine.said = "";
        const char *result = take_step(&p);
        result =
            cvet_format(test_arena, "%s%s", p.engine.said, p.error ? spell_error(p.error) : result);
        wrong += !check_result(&s->steps.items[i], result);
        cvet_error_release(p.error);
        p.error = NULL;
    }
    cvet_runtime_destroy(p.engine.runtime);
    assert_int_equal(wrong, 0);
}

void run_on_jvm(script *s, const char *jdk, const char *flink_jar)
{
    FILE *file = fopen("steps", "w");
    assert_non_null(file);
    for (size_t i = 0; i < s->steps.count; i++)
        assert_true(fprintf(file, "%s\n", s->steps.items[i].text) > 0);
    assert_int_equal(fclose(file), 0);
    const char *command[] = {cvet_format(test_arena, "%s/bin/java", jdk),
                             "-XX:TieredStopAtLevel=1",
                             "-XX:+UseSerialGC",
                             "-cp",
                             "app",
                             TWIN_SOURCE,
                             "steps",
                             "results",
                             flink_jar,
                             NULL};
    pid_t child;
    int exit_status;
    assert_int_equal(posix_spawn(&child, command[0], NULL, NULL, (char **)command, environ), 0);
    assert_int_equal(waitpid(child, &exit_status, 0), child);
    assert_int_equal(exit_status, 0);
    cvet_bytes results = cvet_read_file_or_exit(test_arena, "results");
    size_t wrong = 0;
    for (size_t i = 0; i < s->steps.count; i++)
        wrong += !check_result(&s->steps.items[i],
                               cvet_to_utf8(test_arena, cvet_take_piece(&results, '\n')));
    assert_int_equal(wrong, 0);
}
