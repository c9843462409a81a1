/* plugin-host HOST V1 V2: a host that loads two versions of a plugin, one beside the other. Each
 * argument is a jar or a directory of classes. The *.classes files here are their sources. */
#include <classvet/runtime.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cvet_runtime *runtime;

static void show(const cvet_error *error)
{
    for (const cvet_error *link = error; link; link = link->cause)
        printf("  %s%s: %s\n", link == error ? "" : "  caused by ", link->name, link->message);
    cvet_error_release(error);
}

static void *require(void *result, const cvet_error *error)
{
    if (result)
        return result;
    show(error);
    exit(1);
}

static void trace(const char *event, const cvet_loaded_class *loaded)
{
    if (strncmp(cvet_class_source(loaded), "jrt:", 4) != 0)
        printf("  [%s %s, loader '%s', from %s]\n", event, cvet_class_name(loaded),
               cvet_loader_name(cvet_class_loader(loaded)), cvet_class_source(loaded));
}

static void on_loaded(void *context, cvet_loaded_class *loaded)
{
    (void)context;
    trace("loaded", loaded);
}

static void on_unloading(void *context, cvet_loaded_class *loaded)
{
    (void)context;
    trace("unloading", loaded);
}

/* A real engine would run the code. This one knows only that `athrow` on null throws. */
static const cvet_error *run_clinit(void *context, cvet_loaded_class *loaded,
                                    const cvet_member *clinit)
{
    (void)context, (void)loaded;
    cvet_bytes code = clinit ? clinit->code->bytes : (cvet_bytes){0};
    if (code.size < 2 || code.data[0] != CVET_OP_aconst_null || code.data[1] != CVET_OP_athrow)
        return NULL;
    cvet_error thrown = {.name = "java.lang.NullPointerException",
                         .message = "cannot throw null",
                         .is_exception = true};
    return cvet_error_create(runtime, &thrown);
}

static cvet_loaded_class *load(cvet_loader *loader, const char *name)
{
    const cvet_error *error;
    cvet_loaded_class *loaded = cvet_loader_load(loader, name, &error);
    return require(loaded, error);
}

/* A plugin gets its own copy of everything but the JDK and the host's API. */
static cvet_loader *open_plugin(cvet_loader *host, const char *name, const char *path)
{
    static const char *const shared[] = {"java.", "api."};
    cvet_loader_options options = {
        .name = name,
        .delegation = {.order = CVET_CHILD_FIRST, .parent_first_patterns = {shared, 2}},
        .paths = {&path, 1},
    };
    const cvet_error *error;
    cvet_loader *loader = cvet_loader_create(host, &options, &error);
    return require(loader, error);
}

static void cast(cvet_loaded_class *from, cvet_loaded_class *to)
{
    const cvet_error *error;
    if (cvet_class_check_cast(from, to, &error))
        printf("  %s is an %s\n", cvet_class_name(from), cvet_class_name(to));
    show(error);
}

static void start(cvet_loaded_class *plugin)
{
    const cvet_error *error;
    if (cvet_class_initialize(plugin, &error))
        printf("  %s has started\n", cvet_class_name(plugin));
    show(error);
}

static void unload(cvet_loader *loader, cvet_hold *hold)
{
    cvet_arena *arena = cvet_arena_create(NULL);
    if (!cvet_loader_release(loader) && arena)
        for (const cvet_leak *leak = cvet_runtime_leaks(runtime, arena, NULL); leak;
             leak = leak->next)
            printf("  loader '%s' is pinned by %s\n", leak->loader, leak->pin);
    cvet_arena_destroy(arena);
    cvet_hold_release(hold);
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        (void)fputs("usage: plugin-host HOST V1 V2\n", stderr);
        return 2;
    }
    cvet_runtime_options options = {
        .use_outline = true,
        .class_path = {(const char *const *)&argv[1], 1},
        .engine = {.loaded = on_loaded, .unloading = on_unloading, .initialize = run_clinit},
    };
    const cvet_error *error;
    runtime = cvet_runtime_create(&options, &error);
    cvet_loader *host = cvet_runtime_loader(require(runtime, error), CVET_TIER_APPLICATION);

    puts("Child-first loading shares the API, and nothing else:");
    cvet_loader *v1 = open_plugin(host, "v1", argv[2]);
    cvet_loaded_class *old = load(v1, "plugin.Greeter");
    cvet_hold *instance = cvet_class_hold(old, "an instance in the host's cache");
    cast(old, load(host, "api.Extension"));
    cvet_loaded_class *own_settings = load(v1, "lib.Settings");
    cast(own_settings, load(host, "lib.Settings"));

    puts("An initialiser fails, and the second error still says why:");
    start(old);
    start(old);

    puts("Hot reload puts the repaired version beside the old:");
    cvet_loader *v2 = open_plugin(host, "v2", argv[3]);
    start(load(v2, "plugin.Greeter"));

    puts("Unloading waits for the last pin:");
    unload(v1, instance);

    puts("The end:");
    cvet_runtime_destroy(runtime);
    return 0;
}
