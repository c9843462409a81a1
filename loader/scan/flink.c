#include "loader/scan/flink.h"

#include "loader/layout/text.h"
#include "loader/layout/walk.h"
#include "loader/scan/flink_config.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

typedef struct {
    const char *path;
    unsigned group;   /* the lower ones come first, */
    const char *name; /* and then these decide: the path within the distribution or container */
} placed_jar;

typedef CVET_VECTOR(placed_jar) jar_list;

enum {
    BEFORE_LIBRARIES,
    AMONG_LIBRARIES,
    DISTRIBUTION,
    AFTER_DISTRIBUTION
};

typedef struct {
    const cvet_scan_options *options;
    cvet_arena *arena;
    cvet_status status;
    const char *failure;
} plan;

static void fail(plan *p, cvet_status status, const char *path, const char *reason)
{
    if (p->status != CVET_OK)
        return;
    p->status = status;
    p->failure = cvet_format(p->arena, "%s: %s", path, reason);
}

static const char *path_of(const plan *p, const char *name)
{
    return cvet_join_path(p->arena, p->options->host.flink, name);
}

/* A directory that is not there is empty. */
static bool is_listed(plan *p, cvet_listed_path listed)
{
    if (listed.error && listed.error != ENOENT && listed.error != ENOTDIR)
        fail(p, CVET_UNREADABLE, listed.path, strerror(listed.error));
    return !listed.error;
}

static jar_list find_jars(plan *p, const char *directory)
{
    const char *root = path_of(p, directory);
    cvet_path_list below = {0};
    jar_list jars = {0};
    if (!cvet_walk(p->arena, root, &(cvet_name_map){0}, &below))
        return jars;
    for (size_t i = 0; i < below.count; i++) {
        const char *path = below.items[i].path;
        cvet_bytes name = cvet_last_part(cvet_bytes_of(path));
        if (!is_listed(p, below.items[i]) || !cvet_ends_with(name, CVET_LITERAL(".jar")))
            continue;
        bool is_distribution = cvet_starts_with(name, CVET_LITERAL("flink-dist"));
        (void)CVET_APPEND(p->arena, &jars,
                          (placed_jar){path, is_distribution ? DISTRIBUTION : AMONG_LIBRARIES,
                                       path + strlen(root) - strlen(directory)});
    }
    return jars;
}

static int compare_jars(const void *left, const void *right)
{
    const placed_jar *a = left;
    const placed_jar *b = right;
    int by_name = strcmp(a->name, b->name);
    return a->group != b->group ? (int)a->group - (int)b->group
           : by_name            ? by_name
                                : strcmp(a->path, b->path);
}

static cvet_string_list in_order(plan *p, jar_list jars)
{
    cvet_string_list paths = {0};
    if (jars.count > 0)
        qsort(jars.items, jars.count, sizeof *jars.items, compare_jars);
    for (size_t i = 0; i < jars.count; i++)
        (void)CVET_APPEND(p->arena, &paths, jars.items[i].path);
    return paths;
}

static cvet_bytes load(plan *p, const char *path)
{
    cvet_reading reading = {.report = &(cvet_report){.arena = p->arena}};
    cvet_bytes text = {0};
    cvet_file file;
    cvet_status status = cvet_file_open(path, &reading, &file);
    if (status == CVET_OK) {
        if (file.size > CVET_LARGEST_FLINK_CONFIG)
            fail(p, CVET_BAD_ARGUMENT, path, "it is larger than 1 MiB");
        else
            status = cvet_file_load(&file, 0, (size_t)file.size, p->arena, &reading, &text);
        cvet_file_close(&file);
    }
    if (status == CVET_UNREADABLE)
        fail(p, status, path, reading.failure);
    return status == CVET_OK ? text : (cvet_bytes){0};
}

static bool exists(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 || (errno != ENOENT && errno != ENOTDIR);
}

/* Given both files, Flink 1 reads the old one and Flink 2 the new. */
static cvet_flink_config read_config(plan *p, jar_list libraries)
{
    bool is_flink_2 = false;
    for (size_t i = 0; i < libraries.count; i++)
        is_flink_2 |= strstr(libraries.items[i].name, "/flink-dist-2.") != NULL;
    const char *flat = path_of(p, "conf/flink-conf.yaml");
    const char *nested = path_of(p, "conf/config.yaml");
    const char *path = exists(flat) && !(is_flink_2 && exists(nested)) ? flat : nested;
    cvet_flink_config config;
    const char *fault = cvet_parse_flink_config(
        p->arena, exists(path) ? load(p, path) : (cvet_bytes){0}, path == flat, &config);
    if (fault)
        fail(p, CVET_BAD_ARGUMENT, path, fault);
    return config;
}

/* YARN ships the job's jars to the top of the container, beside lib/. */
static void ship_user_jars(plan *p, cvet_yarn_choice yarn, jar_list *jars)
{
    const cvet_scan_options *options = p->options;
    if (yarn == CVET_YARN_AS_CONFIGURED || yarn == CVET_YARN_DISABLED)
        return;
    if (options->each && options->input_count > 1)
        fail(p, CVET_BAD_ARGUMENT, "--each",
             "on YARN a job's jars are on Flink's class path too, so give one job at a time");
    unsigned group = yarn == CVET_YARN_FIRST  ? BEFORE_LIBRARIES
                     : yarn == CVET_YARN_LAST ? AFTER_DISTRIBUTION
                                              : AMONG_LIBRARIES;
    for (size_t i = 0; i < options->input_count; i++) {
        const char *path = options->inputs[i].path;
        const char *name = (const char *)cvet_last_part(cvet_bytes_of(path)).data;
        if (!options->inputs[i].content.data)
            (void)CVET_APPEND(p->arena, jars, (placed_jar){path, group, name});
    }
}

static bool lies_in(const char *path, const char *directory)
{
    char real_path[PATH_MAX];
    char real_directory[PATH_MAX];
    if (!realpath(path, real_path) || !realpath(directory, real_directory))
        return false;
    size_t size = strlen(real_directory);
    return strncmp(real_path, real_directory, size) == 0
           && (real_path[size] == '/' || real_path[size] == 0);
}

/* Whether the application is one of them. */
static bool list_plugins(plan *p, cvet_host *host)
{
    const cvet_scan_options *options = p->options;
    cvet_path_list items = {0};
    bool is_plugin = false;
    if (!cvet_list_jars(p->arena, path_of(p, "plugins"), &items))
        return false;
    for (size_t i = 0; i < items.count; i++) {
        const char *path = items.items[i].path;
        if (!is_listed(p, items.items[i]) || !items.items[i].is_directory)
            continue;
        const char *name = cvet_spell(p->arena, cvet_last_part(cvet_bytes_of(path)));
        if (options->input_count > 0 && lies_in(options->inputs[0].path, path))
            is_plugin = true;
        else
            (void)CVET_APPEND(p->arena, &host->plugins,
                              (cvet_plugin){cvet_format(p->arena, "plugin %s", name), path, NULL});
    }
    return is_plugin;
}

cvet_status cvet_plan_flink(cvet_host *host, const cvet_scan_options *options, cvet_arena *arena,
                            const char **failure)
{
    plan p = {options, arena, CVET_OK, NULL};
    jar_list libraries = find_jars(&p, "lib");
    if (libraries.count == 0)
        fail(&p, CVET_BAD_ARGUMENT, options->host.flink,
             "not a Flink distribution, since there are no jars in its lib/");
    cvet_flink_config config = read_config(&p, libraries);
    host->is_flink = true;
    host->plugin_delegation = (cvet_delegation){
        CVET_PLUGIN, .parent_first_patterns = cvet_strings_of(config.plugin_patterns)};
    if (list_plugins(&p, host)) {
        host->delegation = host->plugin_delegation;
    } else {
        host->delegation = (cvet_delegation){
            config.order == CVET_ORDER_PARENT_FIRST ? CVET_PARENT_FIRST : CVET_CHILD_FIRST,
            .parent_first_patterns = cvet_strings_of(config.job_patterns)};
        host->user_jars = in_order(&p, find_jars(&p, "usrlib"));
        ship_user_jars(&p, options->host.yarn ? options->host.yarn : config.yarn, &libraries);
    }
    host->jars = in_order(&p, libraries);
    *failure = p.failure;
    return p.status;
}
