/* What the host options come to: the parent's class path, and the application's delegation. */
#ifndef CVET_LOADER_SCAN_HOST_H
#define CVET_LOADER_SCAN_HOST_H

#include "classvet/delegation.h"
#include "loader/layout/layout.h"

typedef CVET_VECTOR(const char *) cvet_string_list;

typedef struct {
    const char *name, *directory;
    cvet_class_path *class_path; /* NULL until it is opened */
} cvet_plugin;

/* Zero is no host. */
typedef struct {
    cvet_class_path *class_path;
    bool is_flink;
    cvet_string_list jars;      /* Flink's, which come before --parent-class-path */
    cvet_string_list user_jars; /* usrlib/, which comes before --class-path */
    cvet_delegation delegation; /* the application's by default, unless it is a WAR */
    cvet_delegation web_delegation, plugin_delegation;
    CVET_VECTOR(cvet_plugin) plugins; /* but for the one that the application is */
} cvet_host;

/* CVET_OK or CVET_NO_MEMORY; or CVET_BAD_ARGUMENT or CVET_UNREADABLE, with the reason in
 * `*failure`. Close it in any case. */
CVET_MUST_USE cvet_status cvet_host_open(cvet_host *host, const cvet_scan_options *options,
                                         unsigned jobs, cvet_arena *arena, const char **failure);
void cvet_host_close(cvet_host *host);

/* Opens a plugin's jars, unless they are open. False when memory runs out. */
CVET_MUST_USE bool cvet_open_plugin(cvet_plugin *plugin, const cvet_scan_options *options,
                                    unsigned jobs, cvet_arena *arena);

/* The arena is exhausted when memory runs out. */
void cvet_append_strings(cvet_arena *arena, cvet_string_list *list, cvet_strings more);

void cvet_sort_strings(const cvet_string_list *list);

static inline cvet_strings cvet_strings_of(cvet_string_list list)
{
    return (cvet_strings){list.items, list.count};
}

#endif
