/* The names in a module descriptor, as java.lang.module reads them. It decodes text before it
 * compares any, so two spellings of a name are one name. Checks report as in checker.h. */
#ifndef CVET_PARSER_MODULE_NAMES_H
#define CVET_PARSER_MODULE_NAMES_H

#include "parser/checker.h"
#include "parser/index_set.h"

/* One for all the Utf8 constants that decode alike. */
typedef struct {
    cvet_bytes text; /* standard UTF-8 */
    bool is_legal_module, is_legal_path;
    /* The rest is the user's. */
    bool is_listed_package, has_known_package, is_used_attribute;
    uint8_t directives;    /* a bit for each kind that has had it as its subject */
    const void *target_of; /* the last directive that had it as a target */
} cvet_module_name;

typedef struct {
    cvet_checker c;
    cvet_module_name *names; /* by the index of the first such constant */
    uint16_t *first_alike;   /* by the index of any Utf8 */
    cvet_index_set by_text;
} cvet_module_names;

/* Checks the pool's encoding, and fills in all but `c`. */
bool cvet_decode_module_names(cvet_module_names *m);

/* NULL if no constant has that text. */
cvet_module_name *cvet_find_module_name(const cvet_module_names *m, cvet_bytes text);

/* The legal name of the Utf8, Module, Package or Class whose index is the u2 at `at`; or NULL. */
cvet_module_name *cvet_check_module_name(cvet_module_names *m, const uint8_t *at, cvet_tag tag);

/* Whether every part of a class name could be written in Java. */
bool cvet_is_java_class_name(cvet_arena *scratch, cvet_bytes name);

#endif
