/* One application under one tree of loaders: its classes with their references resolved, what is
 * reachable, and the faults. Threads only resolve and sift, so all that is reported is found in a
 * fixed order. */
#ifndef CVET_LINKER_LINK_MODEL_H
#define CVET_LINKER_LINK_MODEL_H

#include "classvet/link.h"
#include "linker/link/summary.h"
#include "loader/resolve_lookup.h"
#include "loader/scan/deployment.h"

typedef struct cvet_link_class cvet_link_class;

/* What goes wrong, wherever it does. */
typedef struct cvet_fault {
    cvet_resolution resolution;
    cvet_reference reference;
    const cvet_loaded_class *actor; /* as for cvet_explain_resolution */
    cvet_loaded_class *pair[2];     /* twins, or two classes of a sealed package */
    const cvet_finding *finding;    /* for a class that fails verification */
    const cvet_resource *listing;   /* for a service provider: the file that names it */
    bool is_of_lambda;              /* the actor is the interface of a lambda */
    const struct cvet_fault *next;  /* of a class as a whole */
} cvet_fault;

/* What a reference resolves to. */
typedef struct {
    cvet_link_class *named, *holder; /* NULL unless it resolves that far */
    uint32_t member;                 /* an index into the holder's table */
    bool is_resolved, is_bound;      /* the latter: a call that needs no selection */
    bool is_dead_end;                /* following it would find nothing */
} cvet_target;

/* A routine, or the class as a whole for CVET_WHOLE_CLASS, and the step that led there. */
typedef struct {
    cvet_link_class *in;
    uint32_t routine;
    uint32_t step; /* 0 for an entry point, or where nothing leads */
    uint16_t pc;
    cvet_error_set open; /* the errors that no handler stops from here */
} cvet_position;

enum {
    CVET_WHOLE_CLASS = 0xffffff
};

/* Control reaches a routine, or a virtual call, with errors open that were not open before. */
typedef struct {
    cvet_link_class *in;
    const struct cvet_call *call; /* or NULL */
    uint32_t routine;
    uint32_t caller, earlier; /* steps: the one that made this, and the last to the same routine */
    uint16_t caller_pc;
    cvet_error_set gained;
} cvet_step;

typedef struct {
    uint32_t last_step;
    cvet_error_set open;
} cvet_progress_mark;

typedef struct {
    cvet_position place;
    cvet_link_class *subject;
    cvet_link_class *other;
    uint32_t number;
} cvet_deferred;

typedef CVET_VECTOR(cvet_deferred) cvet_deferred_list;

/* What a walk through a class and its supertypes meets. */
typedef struct {
    unsigned steps : 31; /* 0 until it is known */
    unsigned has_abstract_type : 1;
} cvet_ancestry;

struct cvet_link_class {
    cvet_loaded_class *loaded;
    const cvet_summary *summary;
    cvet_link_class *twin_of_outline; /* the next in the summary's list */
    cvet_link_class *next_created;
    cvet_target *targets;      /* by reference; NULL until the class is prepared */
    const cvet_fault **faults; /* likewise; NULL while it has none */
    const cvet_fault *own_faults;
    cvet_progress_mark *marks; /* by routine, then the class as a whole; or NULL */
    CVET_VECTOR(cvet_link_class *) instances;
    CVET_VECTOR(uint32_t) calls;        /* steps */
    cvet_deferred_list guarded_lambdas; /* to enter again when `call_open` grows */
    cvet_bytes lambda_method;           /* the name of the method that its lambdas have, if known */
    _Atomic(cvet_ancestry) ancestry;
    cvet_position first_use;
    cvet_error_set instance_open, call_open;
    atomic_bool is_input;
    bool is_entry;    /* each of its methods is an entry point */
    bool is_complete; /* no call can fail to select a method of it */
    bool has_misfit;  /* it takes a class for an interface that the class does not implement */
    bool is_used, is_dead_end;
    cvet_error_set service_open;
};

typedef struct {
    const cvet_fault *fault;
    cvet_position place;
    cvet_excuse excuse; /* a first one, to which those of the place are added */
} cvet_site;

typedef CVET_VECTOR(cvet_link_class *) cvet_link_class_list;

typedef struct {
    cvet_deployment *deployment;
    cvet_loader_tree tree;
    cvet_strings main_classes; /* with slashes; none: every method of the inputs */
    bool is_trial;             /* only errors matter, so only what is reachable is resolved */

    cvet_worker *worker; /* the calling thread's */
    cvet_arena *arena, *scratch;
    cvet_heap *heap;
    _Atomic(cvet_status) status; /* the first failure; CVET_REFUSED past `most_work` */
    _Atomic(uint64_t) work;
    uint64_t most_work;
    _Atomic(cvet_link_class *) created;

    cvet_link_class_list inputs, visited, used;
    CVET_VECTOR(cvet_step) steps;
    CVET_VECTOR(struct cvet_call *) calls;
    cvet_index_set call_index;
    cvet_deferred_list callbacks, lambdas, services, misfits, casts;
    cvet_name_map probed_packages;
    CVET_VECTOR(cvet_site) sites;
    size_t reflective_calls;
    bool is_self_contained; /* all code is the inputs', and all of it is an entry point */
    bool loads_services, lacks_main;
} cvet_model;

/* model.c */

/* Give the model its first four fields. End it in any case; only one may exist at a time. */
cvet_status cvet_analyse(cvet_model *model);
void cvet_end_model(cvet_model *model);

/* False, and the model's status is set, unless `status` is CVET_OK. */
bool cvet_holds(cvet_model *model, cvet_status status);
bool cvet_is_stopped(const cvet_model *model);

/* These give NULL once the model has failed. The second also does for a class that is missing. */
cvet_link_class *cvet_link_class_of(cvet_model *model, cvet_loaded_class *loaded);
cvet_loaded_class *cvet_model_load(cvet_model *model, cvet_worker *worker, cvet_loader *loader,
                                   cvet_bytes name);
const cvet_fault *cvet_keep_fault(cvet_model *model, cvet_fault fault);

void cvet_add_site(cvet_model *model, const cvet_fault *fault, cvet_position place,
                   cvet_excuse excuse);

/* The class and its supertypes, in `arena`. */
cvet_link_class_list cvet_list_supertypes(cvet_model *model, cvet_worker *worker, cvet_arena *arena,
                                          cvet_loaded_class *loaded);

static inline bool cvet_can_run(const cvet_loaded_class *loaded)
{
    return loaded->loading->status == CVET_OK;
}

static inline bool cvet_is_in_host(const cvet_model *model, const cvet_loaded_class *loaded)
{
    return model->tree.host && loaded->loader == &model->tree.host->base;
}

static inline bool cvet_is_abstract(const cvet_loaded_class *loaded)
{
    return loaded->info.access_flags & (CVET_ACC_ABSTRACT | CVET_ACC_INTERFACE);
}

/* work.c */

enum {
    CVET_WORK_PER_STEP = 4, /* through supertypes or members */
    CVET_WORK_PER_BYTE = 8, /* that is kept */
};

uint64_t cvet_work_allowed(const cvet_deployment *deployment);

/* False, and the model is stopped, past the limit. */
bool cvet_spend(cvet_model *model, uint64_t units);
bool cvet_spend_on_lookups(cvet_model *model, cvet_worker *worker, cvet_link_class *start,
                           size_t count);
cvet_ancestry cvet_ancestry_of(cvet_model *model, cvet_worker *worker, cvet_link_class *subject);

/* targets.c: each class is the business of one thread at a time. */

/* Links the class, and makes room for its targets. */
CVET_MUST_USE bool cvet_prepare_class(cvet_model *model, cvet_worker *worker,
                                      cvet_link_class *subject);
void cvet_resolve_target(cvet_model *model, cvet_worker *worker, cvet_link_class *subject,
                         uint32_t reference);
void cvet_resolve_inputs(cvet_model *model);

/* Whether every call selects a method of its instances. */
bool cvet_is_complete(cvet_model *model, cvet_worker *worker, cvet_link_class *subject);

/* Appends to `misfits`, if set, each class that the verifier let pass for an interface that it does
 * not implement. Gives whether there is one. */
bool cvet_find_misfits(cvet_model *model, cvet_worker *worker, cvet_link_class *subject,
                       cvet_deferred_list *misfits);

/* reach.c */

void cvet_reach(cvet_model *model);
void cvet_enter(cvet_model *model, cvet_link_class *subject, uint32_t routine, cvet_position from);
void cvet_enter_member(cvet_model *model, const cvet_resolution *method, cvet_position from);
void cvet_mark_used(cvet_model *model, cvet_link_class *subject, cvet_position from);
uint32_t cvet_add_step(cvet_model *model, cvet_step step, cvet_position from);

/* Where an error at an instruction stands. `step` is one by which `error` gets out, if any does. */
cvet_position cvet_position_of(const cvet_model *model, cvet_link_class *subject, uint32_t routine,
                               cvet_use use, cvet_jvm_error error);

/* dispatch.c */

void cvet_instantiate(cvet_model *model, cvet_link_class *subject, cvet_position from);
void cvet_call_virtual(cvet_model *model, const cvet_target *target, uint8_t opcode,
                       cvet_position from);
void cvet_dispatch_call(cvet_model *model, uint32_t step);
void cvet_call_back(cvet_model *model, cvet_deferred instance);
void cvet_add_instance(cvet_model *model, cvet_link_class *type, cvet_link_class *instance);

/* lambdas.c */

/* `use` is the creator's use of the interface, as the result of a call site. */
void cvet_create_lambda(cvet_model *model, cvet_link_class *interface, const cvet_summary *creator,
                        uint32_t use, cvet_position from);
void cvet_create_lambdas_of(cvet_model *model, const cvet_link_class *subject);
void cvet_enter_lambda(cvet_model *model, cvet_deferred lambda);

/* Notes that a method of the type is called with these errors open. */
void cvet_open_calls(cvet_model *model, cvet_link_class *type, cvet_error_set open);

/* Whether the selection fails on an instance of the receiver or, for an interface, on a lambda. */
bool cvet_fails_on(cvet_model *model, cvet_worker *worker, const cvet_link_class *receiver,
                   const cvet_resolution *selection);

/* services.c */

void cvet_load_service(cvet_model *model, cvet_deferred service);

/* twins.c */

/* Sets `twins` to the first class of the descriptor on which the loaders of a and b disagree. */
bool cvet_find_twins(cvet_model *model, cvet_worker *worker, const cvet_loaded_class *a,
                     const cvet_loaded_class *b, cvet_bytes descriptor,
                     cvet_loaded_class *twins[2]);
void cvet_check_override_constraints(cvet_model *model, cvet_worker *worker,
                                     cvet_link_class *subject);
void cvet_check_lambda_constraints(cvet_model *model, cvet_link_class *interface,
                                   cvet_position from);
void cvet_check_casts(cvet_model *model);
void cvet_check_sealing(cvet_model *model);

/* The jar or directory that a class came from; NULL for the JDK's. */
const cvet_container *cvet_container_of(cvet_arena *arena, const cvet_loaded_class *loaded);

/* sites.c */

/* Adds the faults of the inputs and of all that is reachable, and settles each site's excuse. */
void cvet_collect_sites(cvet_model *model);

#endif
