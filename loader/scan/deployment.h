/* From the options of a scan to a tree of class loaders: what every command about a whole
 * application starts from.
 *
 *     cvet_deployment d;
 *     if (cvet_deployment_start(&d, options, observer)
 *         && cvet_deploy(&d, options->inputs, options->input_count)
 *         && cvet_read_inputs(&d, CVET_OUTLINE_CODE)) {
 *         cvet_report_notes(&d, SIZE_MAX);
 *         ... cvet_load(&d.tree.application->base, cvet_worker_of(&d, 0), name) ...
 *     }
 *     status = cvet_deployment_end(&d);
 *
 * A function that gives false or NULL has told the observer why, or will at the end. */
#ifndef CVET_LOADER_SCAN_DEPLOYMENT_H
#define CVET_LOADER_SCAN_DEPLOYMENT_H

#include "loader/scan/host.h"
#include "loader/scan/path_loader.h"

typedef struct {
    cvet_path_loader *application; /* the inputs, then the class path */
    cvet_path_loader *host;        /* its parent, or NULL */
    /* By `next`: the host, the application, then the plugins if they have been opened. */
    cvet_path_loader *first;
} cvet_loader_tree;

/* Must not move once started. */
typedef struct cvet_deployment {
    const cvet_scan_options *options;
    const cvet_scan_observer *observer; /* never NULL */
    cvet_settings settings;
    cvet_arena *arena; /* for the calling thread; lasts to the end */
    unsigned jobs, release;
    cvet_outline_depth consulted_depth; /* for what is read on demand; may be changed before that */
    cvet_loader *jdk;
    cvet_host host;
    cvet_class_path *class_path;
    cvet_status status; /* the greatest of any record */
    atomic_bool lacks_memory;

    /* The application that is deployed. */
    cvet_layout *layout;
    cvet_loader_tree tree;
    bool is_web;     /* a WAR under a host */
    cvet_heap *heap; /* holds the inputs' outlines */

    /* Private. */
    struct cvet_deployment_thread *threads;
    pthread_mutex_t progress_lock;
    size_t entries_read, notes_reported;
    cvet_path_loader **loaders_of; /* by the number of the scope */
    cvet_path_loader *jdk_files;   /* for inputs that are the JDK's own files */
} cvet_deployment;

/* Opens the platform, the host and the class path. `observer` may be NULL. End it in any case. */
CVET_MUST_USE bool cvet_deployment_start(cvet_deployment *d, const cvet_scan_options *options,
                                         const cvet_scan_observer *observer);

/* Gives the greatest status of any record, which is CVET_NO_MEMORY if `lacks_memory` is set. */
cvet_status cvet_deployment_end(cvet_deployment *d);

/* Lays out an application in place of any earlier one, and builds its tree. Reads no class. */
CVET_MUST_USE bool cvet_deploy(cvet_deployment *d, const cvet_input *inputs, size_t count);

/* The first pass, on all threads: gives each of layout->entries its outline. */
CVET_MUST_USE bool cvet_read_inputs(cvet_deployment *d, cvet_outline_depth depth);

/* In place of that pass, reads just the loose class files, which stand under the names that they
 * declare. If `sought` has data, it passes over a directory's files that are named otherwise. */
CVET_MUST_USE bool cvet_read_loose_inputs(cvet_deployment *d, cvet_bytes sought);

/* Adds a loader to the tree for each of Flink's plugins. No job sees their classes. */
CVET_MUST_USE bool cvet_deploy_plugins(cvet_deployment *d);

/* After the first pass: the loader in which an input's names are resolved. That is the tree's
 * application, but for another release's entry, a nested archive apart, or a file of the JDK. */
cvet_loader *cvet_loader_of(const cvet_deployment *d, const cvet_class_entry *entry);

/* Neither may overlap another call to the observer. The second gives it the records on archives
 * and paths, up to those before layout->entries[position], that it has not had yet. */
void cvet_emit_record(cvet_deployment *d, const cvet_record *record);
void cvet_report_notes(cvet_deployment *d, size_t position);
void cvet_emit_failure(cvet_deployment *d, cvet_status status, const char *failure);

/* `thread` is below `jobs`, and 0 is the caller's. */
cvet_worker *cvet_worker_of(cvet_deployment *d, unsigned thread);

/* Calls `task` for each index below `count`, on all threads. It gives false when memory runs out,
 * and then the rest are left out. */
typedef bool cvet_deployment_task(void *context, cvet_worker *worker, unsigned thread,
                                  size_t index);
CVET_MUST_USE bool cvet_run_tasks(cvet_deployment *d, size_t count, cvet_deployment_task *task,
                                  void *context);

/* The application's delegation if --order were `order`. */
cvet_delegation cvet_delegation_for(const cvet_deployment *d, cvet_order_choice order);

typedef enum {
    CVET_MOVE_NOTHING,
    CVET_MOVE_AWAY,           /* drop the jar */
    CVET_MOVE_TO_APPLICATION, /* to the front of that loader's search, from wherever it is */
    CVET_MOVE_TO_HOST,        /* likewise, if there is a host */
} cvet_move;

typedef struct {
    cvet_delegation delegation; /* the application's; its strings are borrowed */
    cvet_move move;
    const cvet_container *jar; /* as in a cvet_resource or cvet_class_entry */
} cvet_variant;

/* Fresh loaders that share the deployment's outlines and JDK, so only what is then loaded costs
 * anything. Thread-safe. End the tree in any case, and before the deployment. */
CVET_MUST_USE bool cvet_vary(cvet_deployment *d, const cvet_variant *variant,
                             cvet_loader_tree *tree);
void cvet_loader_tree_end(cvet_loader_tree *tree);

#endif
