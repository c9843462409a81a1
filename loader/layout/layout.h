/* From INPUTs and a class path to an application: every class entry, and which of them a name
 * finds. Nothing here parses a class. */
#ifndef CVET_LOADER_LAYOUT_LAYOUT_H
#define CVET_LOADER_LAYOUT_LAYOUT_H

#include "classvet/scan.h"
#include "loader/source/source.h"

/* Classes that one class loader would search together: the application's, or those of a nested
 * archive that no container would load. */
typedef struct cvet_scope {
    const struct cvet_scope *outer; /* searched after this one; NULL for the application */
    size_t number;                  /* from 0, the application, to the layout's scope_count - 1 */
} cvet_scope;

typedef struct cvet_class_entry {
    cvet_source *source;
    const cvet_scope *scope;
    const struct cvet_container *container; /* the archive or directory that a loader searches */
    /* The class name that a loader would find it under, without any prefix or ".class". For a loose
     * file it has NULL data until cvet_layout_name_loose_class. */
    cvet_bytes filed_name;
    uint32_t entry;
    uint32_t release; /* N for META-INF/versions/N/, else 0 */
    bool is_loose;    /* a file of its own, which stands under the name that it declares */
    bool is_module;   /* module-info.class */
    bool is_platform; /* in a file of the JDK named by --jdk */
    bool is_shared;   /* of the class path, which outlives the application */
    /* The layout's own, for choosing between the copies of a class. */
    uint8_t demerit;
    uint32_t rank;
    struct cvet_class_entry *next_choice;
    struct cvet_class_entry *next_copy;     /* in a ring of those with the same name, or NULL */
    _Atomic(struct cvet_outline *) outline; /* the loader's: NULL until the class has been read */
} cvet_class_entry;

/* A record for a container or path, which is reported before entries[position]. */
typedef struct {
    size_t position;
    cvet_record record;
} cvet_layout_note;

typedef struct {
    cvet_class_entry *entries; /* those to verify, in the order of the report */
    size_t entry_count;
    const cvet_layout_note *notes; /* by rising position */
    size_t note_count;
    size_t scope_count;
} cvet_layout;

typedef struct cvet_platform cvet_platform;

/* The class path, opened once and shared by every application of a scan. */
typedef struct cvet_class_path cvet_class_path;

/* These return NULL only when memory runs out. Every other problem is a note in the layout. The
 * second has `files` and then `elements`, in the syntax of java -cp, in place of the options'. */
cvet_class_path *cvet_class_path_open(const cvet_scan_options *options, unsigned jobs);
cvet_class_path *cvet_class_path_of(const cvet_scan_options *options, cvet_strings files,
                                    cvet_strings elements, unsigned jobs);
cvet_layout *cvet_layout_open(const cvet_scan_options *options, const cvet_input *inputs,
                              size_t input_count, cvet_class_path *class_path,
                              const cvet_platform *platform, unsigned jobs);

/* For resources.h. A layout's is without its class path. */
struct cvet_search_path *cvet_search_path_of_layout(cvet_layout *layout);
struct cvet_search_path *cvet_search_path_of(cvet_class_path *class_path);

/* Both accept NULL. */
void cvet_layout_close(cvet_layout *layout);
void cvet_class_path_close(cvet_class_path *class_path);

/* Files a loose class under `name`, which is borrowed. One too broken to give a name has NULL data
 * there, and is filed by its path. Call it in the order of the entries, before any search. False
 * when memory runs out. */
CVET_MUST_USE bool cvet_layout_name_loose_class(cvet_layout *layout, cvet_class_entry *entry,
                                                cvet_bytes name);

/* The entry that a JVM of `release` would load for a class name from this scope alone (for the
 * application: the inputs, what their manifests add, then the class path), or NULL. The same
 * question always gives the same pointer. Thread-safe. False when memory runs out. */
CVET_MUST_USE bool cvet_layout_find(cvet_layout *layout, const cvet_scope *scope, cvet_bytes name,
                                    unsigned release, cvet_class_entry **found);

/* Sets the record's `source` and `entry`, in `arena` where they have to be built. */
void cvet_locate_entry(const cvet_class_entry *entry, cvet_arena *arena, cvet_record *record);

#endif
