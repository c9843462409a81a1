/* Following one name through a deployment's loaders, for which, conflicts and diagnose. Running out
 * of memory is left to the arena, and cvet_inquiry_end reports it. */
#ifndef CVET_LINKER_WHICH_LOOKUP_H
#define CVET_LINKER_WHICH_LOOKUP_H

#include "classvet/inquiry.h"
#include "loader/delegation.h"
#include "loader/scan/deployment.h"

typedef struct {
    cvet_deployment deployment;
    cvet_arena *arena; /* takes the answer */
    cvet_worker *worker;
    cvet_name_map suppliers; /* by container */
} cvet_inquiry;

/* Deploys the inputs and the plugins, with `sought` as for cvet_read_loose_inputs. End it in any
 * case. */
CVET_MUST_USE bool cvet_inquiry_start(cvet_inquiry *q, const cvet_scan_options *options,
                                      const cvet_scan_observer *observer, cvet_arena *arena,
                                      cvet_bytes sought);
cvet_status cvet_inquiry_end(cvet_inquiry *q);

/* Passes on `had_enough`, and notes it if it is false. */
static inline bool cvet_had_memory(cvet_inquiry *q, bool had_enough)
{
    q->arena->exhausted |= !had_enough;
    return had_enough;
}

typedef struct {
    cvet_path_loader *loader;  /* NULL for the JDK */
    cvet_resource resource;    /* unless it is the JDK's */
    const cvet_module *module; /* if it is */
    cvet_copy_state state;
} cvet_sighting;

typedef struct {
    CVET_VECTOR(cvet_sighting) copies; /* in the order of the search, then those out of its sight */
    CVET_VECTOR(cvet_search_step) steps;
} cvet_lookup;

/* From the application's loader. `name` has slashes. The vectors live in `arena`, and the steps
 * have static loader names, since no plugin's loader is ever asked. */
cvet_lookup cvet_look_up(cvet_inquiry *q, cvet_bytes name, bool is_resource, cvet_arena *arena);

static inline bool cvet_is_found(const cvet_lookup *lookup)
{
    return lookup->copies.count > 0 && lookup->copies.items[0].state == CVET_COPY_LOADED;
}

/* NULL for a name that is too long for a class, or when memory runs out. */
cvet_symbol *cvet_symbol_named(cvet_inquiry *q, cvet_bytes name);

cvet_supplier cvet_describe_container(cvet_inquiry *q, const cvet_path_loader *loader,
                                      const cvet_container *container);
cvet_supplier cvet_describe_supplier(cvet_inquiry *q, const cvet_sighting *copy);

/* One for each of the lookup's copies, or NULL. */
cvet_found_copy *cvet_describe_copies(cvet_inquiry *q, const cvet_lookup *lookup);

/* "child-first" and so on. Static. */
const char *cvet_order_name(cvet_order order);

/* Calls `visit` once for each class name in the jars and INPUTs of the host and the application. */
void cvet_visit_class_names(cvet_inquiry *q, void (*visit)(void *context, cvet_bytes name),
                            void *context);

/* The first few classes with the same simple name, sorted. */
cvet_strings cvet_similar_classes(cvet_inquiry *q, cvet_bytes name);

/* A class name as a class file spells it. */
cvet_bytes cvet_with_slashes(cvet_arena *arena, cvet_bytes dotted);

#endif
