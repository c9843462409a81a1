/* The structure of the Module attribute (JVMS 4.7.25). Its indexes are not judged here. */
#ifndef CVET_PARSER_MODULE_ATTRIBUTE_H
#define CVET_PARSER_MODULE_ATTRIBUTE_H

#include "classvet/classfile.h"

enum {
    CVET_MODULE_OPEN = 0x0020,
    CVET_REQUIRES_STATIC = 0x0040,
};

typedef enum {
    CVET_DIRECTIVE_REQUIRES,
    CVET_DIRECTIVE_EXPORTS,
    CVET_DIRECTIVE_OPENS,
    CVET_DIRECTIVE_USES,
    CVET_DIRECTIVE_PROVIDES,
    CVET_DIRECTIVE_KINDS
} cvet_directive_kind;

typedef struct {
    const uint8_t *at;
    uint16_t index; /* of the module, package or service */
    uint16_t flags, version_index;
    cvet_bytes targets; /* u2 indexes: the modules after `to`, or the classes after `with` */
} cvet_directive;

typedef struct {
    const cvet_directive *items;
    size_t count;
} cvet_directives;

typedef struct {
    uint16_t name_index, flags, version_index;
    cvet_directives directives[CVET_DIRECTIVE_KINDS];
} cvet_module_attribute;

/* False unless the tables fill `body` exactly, and when memory runs out. */
CVET_MUST_USE bool cvet_read_module_attribute(cvet_arena *arena, cvet_bytes body,
                                              cvet_module_attribute *module);

/* The text that a Module, Package or Class constant names. NULL data unless it has that tag. */
cvet_bytes cvet_name_at(const cvet_class *view, uint32_t index, cvet_tag tag);

#endif
