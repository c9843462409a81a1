/* Class loaders, and the classes that they define (JVMS 5.3).
 *
 * Any number of threads may load at once, and none waits for another: two that need the same class
 * both define it, and one result is kept. Every function gives NULL, or false, when memory runs
 * out. */
#ifndef CVET_LOADER_LOADER_H
#define CVET_LOADER_LOADER_H

#include "classvet/delegation.h"
#include "classvet/verifier.h"
#include "loader/outline.h"
#include "loader/verdict.h"

typedef struct cvet_loader cvet_loader;

/* The loader that defines a name, its symbol for it, and the class's outline. */
typedef struct {
    cvet_loader *loader; /* NULL: the class is missing */
    cvet_symbol *name;
    cvet_outline *outline;
} cvet_location;

/* Sets `*outline` to the class in the loader's own sources, or NULL. Its answer is remembered. */
typedef bool cvet_fetch(cvet_loader *loader, cvet_worker *worker, cvet_symbol *name,
                        cvet_outline **outline);

/* What a runtime adds to loading. A hook that gives NULL abandons the load just as lack of memory
 * does: nothing is remembered of the classes in progress, so it can be tried again. */
typedef struct {
    /* Records, if it will, that the loader's own symbol means `found`, which may be missing or have
     * failed. Gives the class that it means from now on. */
    struct cvet_loaded_class *(*admit)(cvet_loader *loader, cvet_worker *worker, cvet_symbol *name,
                                       struct cvet_loaded_class *found);
    /* Whether the latest load was abandoned for a fault that a JVM would throw, and then forgets
     * it. */
    bool (*forgive)(cvet_worker *worker);
    /* Where the memory of an abandoned definition waits for the next attempt. */
    _Atomic(struct cvet_loaded_class *) *(*spare_of)(const cvet_outline *outline);
} cvet_loader_hooks;

/* The first member of each kind's own structure. */
struct cvet_loader {
    cvet_fetch *fetch;
    cvet_heap *heap;
    /* Loaders with the same domain share their run-time packages. NULL is the platform's. */
    const void *domain;
    const char *name;
    cvet_delegation delegation;
    cvet_loader *parent;
    cvet_loader *jdk; /* the platform's loader, which defines the classes of all three tiers */
    /* Like the JDK's platform and application loaders, it sees every resolved module, and takes no
     * class of a module's package from its own sources. Any other loader without a parent sees only
     * the bootstrap tier. */
    bool is_built_in;
    const cvet_loader_hooks *hooks; /* or NULL; all loaders that see each other have the same */
};

typedef struct cvet_loaded_class {
    cvet_class_info info;
    cvet_loader *loader;
    cvet_outline *outline;
    const cvet_verdict *loading; /* unless it has failed, the rest is set */
    _Atomic(const cvet_verdict *) linking;
    cvet_symbol *blamed;         /* the supertype through which loading failed, or NULL */
    const cvet_package *package; /* for a class of the platform */
    uint32_t depth;              /* Object's is 0 */
    /* Types and their methods: of itself and its superclasses; at least of its superinterfaces. */
    uint32_t class_size, interface_size;
    uint8_t added_references; /* to methods, by HotSpot; known only where it may matter */
    bool has_defaults;        /* it, or a supertype, is an interface with instance code */
    bool has_public_private;  /* likewise */
    struct cvet_loaded_class *final_ancestor; /* the nearest superclass with a final method */
    struct cvet_short_cut *short_cut;         /* NULL unless the class is deep */
    struct cvet_loaded_class *interfaces[];   /* as in the outline; NULL for one that is missing */
} cvet_loaded_class;

/* What a name that no loader has resolves to. */
extern cvet_loaded_class cvet_missing_class;

/* A symbol's `own_outline` once the loader's sources are known to lack it. */
extern cvet_outline cvet_no_outline;

static inline cvet_loaded_class *cvet_superclass_of(const cvet_loaded_class *loaded)
{
    return (cvet_loaded_class *)loaded->info.superclass;
}

/* Sets `location` if the loader's own sources have the class, and otherwise leaves it. */
CVET_MUST_USE bool cvet_look_in(cvet_loader *loader, cvet_worker *worker, cvet_symbol *name,
                                cvet_location *location);

cvet_loaded_class *cvet_load_anew(cvet_loader *loader, cvet_worker *worker, cvet_symbol *name);

/* The class that a name means to the loader, with its supertypes. Its loading may have failed. */
static inline cvet_loaded_class *cvet_load(cvet_loader *loader, cvet_worker *worker,
                                           cvet_symbol *name)
{
    cvet_loaded_class *loaded = name->heap == loader->heap ? name->loaded : NULL;
    return loaded ? loaded : cvet_load_anew(loader, worker, name);
}

/* The class at a location, defined if it is not yet. */
cvet_loaded_class *cvet_load_located(cvet_worker *worker, cvet_location where);

/* Defines a class that no name finds, such as a hidden copy. */
cvet_loaded_class *cvet_define_apart(cvet_loader *loader, cvet_worker *worker,
                                     cvet_outline *outline);

bool cvet_share_package(const cvet_loaded_class *a, const cvet_loaded_class *b);

/* Appends why `loaded` fails with this verdict of its own: the fault, or whose it inherits. */
void cvet_report_failure(cvet_report *report, cvet_worker *worker, const cvet_loaded_class *loaded,
                         const cvet_verdict *verdict);

#endif
