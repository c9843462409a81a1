#include "loader/scan/host.h"

#include "loader/layout/text.h"
#include "loader/layout/walk.h"
#include "loader/scan/flink.h"

#include <stdlib.h>

#define WEB_API(root) root "servlet.", root "el.", root "websocket.", root "security.auth.message."

/* Tomcat 9 has the javax names, and later ones the jakarta names. Since a class that the parent
 * lacks comes from the WAR after all, one list serves for both. */
static const char *const tomcat_patterns[] = {
    WEB_API("javax."),    WEB_API("jakarta."),  "jakarta.annotation.", "org.apache.catalina.",
    "org.apache.coyote.", "org.apache.el.",     "org.apache.jasper.",  "org.apache.juli.",
    "org.apache.naming.", "org.apache.tomcat.",
};
static const char *const tomcat_exceptions[] = {
    "javax.servlet.jsp.jstl.", "jakarta.servlet.jsp.jstl.", "org.apache.tomcat.jdbc."};

/* No working loader takes these from an application. */
static const char *const plain_patterns[] = {"java."};

void cvet_append_strings(cvet_arena *arena, cvet_string_list *list, cvet_strings more)
{
    for (size_t i = 0; i < more.count; i++)
        (void)CVET_APPEND(arena, list, more.items[i]);
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void cvet_sort_strings(const cvet_string_list *list)
{
    if (list->count > 0)
        qsort((void *)list->items, list->count, sizeof *list->items, compare_strings);
}

static void add_patterns(cvet_arena *arena, cvet_delegation *delegation, cvet_strings lists)
{
    cvet_string_list patterns = {0};
    cvet_append_strings(arena, &patterns, delegation->parent_first_patterns);
    for (size_t i = 0; i < lists.count; i++) {
        for (cvet_bytes rest = cvet_bytes_of(lists.items[i]); rest.size > 0;) {
            cvet_bytes pattern = cvet_trim(cvet_take_until(&rest, ";,"));
            if (pattern.size > 0)
                (void)CVET_APPEND(arena, &patterns, cvet_to_dotted(arena, pattern));
        }
    }
    delegation->parent_first_patterns = cvet_strings_of(patterns);
}

cvet_status cvet_host_open(cvet_host *host, const cvet_scan_options *options, unsigned jobs,
                           cvet_arena *arena, const char **failure)
{
    const cvet_host_options *given = &options->host;
    *host = (cvet_host){0};
    if (given->yarn && !given->flink) {
        *failure = "--yarn needs --flink";
        return CVET_BAD_ARGUMENT;
    }
    if (!given->flink && !given->class_path.count && !given->order
        && !given->parent_first_patterns.count)
        return CVET_OK;
    host->delegation.parent_first_patterns =
        (cvet_strings){plain_patterns, CVET_COUNT_OF(plain_patterns)};
    host->web_delegation = (cvet_delegation){CVET_JDK_THEN_CHILD,
                                             {tomcat_patterns, CVET_COUNT_OF(tomcat_patterns)},
                                             {tomcat_exceptions, CVET_COUNT_OF(tomcat_exceptions)}};
    cvet_status status = given->flink ? cvet_plan_flink(host, options, arena, failure) : CVET_OK;
    add_patterns(arena, &host->delegation, given->parent_first_patterns);
    add_patterns(arena, &host->web_delegation, given->parent_first_patterns);
    if (arena->exhausted || status != CVET_OK)
        return arena->exhausted ? CVET_NO_MEMORY : status;
    host->class_path =
        cvet_class_path_of(options, cvet_strings_of(host->jars), given->class_path, jobs);
    return host->class_path ? CVET_OK : CVET_NO_MEMORY;
}

void cvet_host_close(cvet_host *host)
{
    cvet_class_path_close(host->class_path);
    for (size_t i = 0; i < host->plugins.count; i++)
        cvet_class_path_close(host->plugins.items[i].class_path);
}

bool cvet_open_plugin(cvet_plugin *plugin, const cvet_scan_options *options, unsigned jobs,
                      cvet_arena *arena)
{
    cvet_path_list items = {0};
    cvet_string_list jars = {0};
    if (plugin->class_path || !cvet_list_jars(arena, plugin->directory, &items))
        return plugin->class_path;
    for (size_t i = 0; i < items.count; i++)
        if (!items.items[i].is_directory && !items.items[i].error
            && !CVET_APPEND(arena, &jars, items.items[i].path))
            return false;
    return (plugin->class_path =
                cvet_class_path_of(options, cvet_strings_of(jars), (cvet_strings){0}, jobs));
}
