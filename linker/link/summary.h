/* What link keeps of a class's code when it is first read: the references that each method uses.
 * Like an outline, a summary belongs to no loader. */
#ifndef CVET_LINKER_LINK_SUMMARY_H
#define CVET_LINKER_LINK_SUMMARY_H

#include "linker/link/guards.h"
#include "loader/resolve.h"

enum {
    CVET_REFERS_TO_OWN_MEMBER = CVET_TAG_Package + 1, /* `name_at` is its index */
    CVET_REFERS_TO_BOOTSTRAP, /* `name_at` is its routine; the descriptor is the site's name */
};

/* A constant, as one kind of instruction uses it. */
typedef struct {
    cvet_symbol *owner;              /* the class, or element class; NULL if that is primitive */
    uint32_t name_at, descriptor_at; /* in the summary's text */
    uint16_t name_size, descriptor_size;
    /* The constant's tag, or one of the above. A String spells the name of `owner`. */
    uint8_t kind;
    uint8_t opcode; /* invokedynamic for the class that a call site yields, before its bootstrap */
    uint8_t dimensions;
    bool is_in_initializer;
} cvet_link_reference;

typedef struct {
    uint32_t reference;
    uint16_t pc;
    cvet_error_set guard;
} cvet_use;

/* A method or, after those, an entry of BootstrapMethods with its arguments. */
typedef struct {
    uint32_t first_use;
    /* For the latter: the first place that uses it, and what every such place guards. */
    uint16_t method, pc;
    cvet_error_set guard;
} cvet_routine;

typedef struct cvet_summary {
    _Atomic(struct cvet_link_class *) linked; /* one for each loader that defines the class */
    const cvet_link_reference *references;
    const cvet_routine *routines; /* with one more, which ends the uses */
    const cvet_use *uses;
    const uint8_t *text;
    uint32_t reference_count, routine_count, method_count;
    bool is_refused; /* past the limit on work */
} cvet_summary;

/* For cvet_settings. Keeps the member table too. The JDK's classes have no routines. */
bool cvet_summarise(cvet_arena *scratch, cvet_outline *outline, const cvet_class *view,
                    const cvet_limits *limits);

/* The class name is that of the element, for an array. */
cvet_reference cvet_spell_reference(const cvet_outline *outline,
                                    const cvet_link_reference *reference);

#endif
