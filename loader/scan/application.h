/* The loaders of one application: a layout's scopes, each as seen at one release. */
#ifndef CVET_LOADER_SCAN_APPLICATION_H
#define CVET_LOADER_SCAN_APPLICATION_H

#include "loader/layout/layout.h"
#include "loader/loader.h"

typedef struct cvet_application cvet_application;

/* Borrows the layout and the platform's loader. `release` is the multi-release choice. NULL when
 * memory runs out. */
cvet_application *cvet_application_create(const cvet_settings *settings, cvet_layout *layout,
                                          cvet_loader *platform, unsigned release);
void cvet_application_destroy(cvet_application *application);

/* Reads one of the layout's entries, and checks all that can be checked of it alone. */
CVET_MUST_USE bool cvet_read_entry(cvet_application *application, cvet_worker *worker,
                                   cvet_class_entry *entry);

/* Call this once, from one thread, after every entry has been read and before any is loaded. */
CVET_MUST_USE bool cvet_start_loading(cvet_application *application);

/* The loader in which an entry's names are resolved. */
cvet_loader *cvet_loader_of(cvet_application *application, const cvet_class_entry *entry);

#endif
