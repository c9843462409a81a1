/* The options of every command, from options.def. */
#ifndef CVET_CLI_OPTIONS_H
#define CVET_CLI_OPTIONS_H

#include "classvet/scan.h"

typedef bool cvet_option_FLAG;
typedef const char *cvet_option_TEXT;
typedef unsigned cvet_option_NUMBER;
typedef const char *cvet_option_FORMAT;
typedef cvet_strings cvet_option_LIST;
typedef cvet_limits cvet_option_LIMIT;

/* An option that was not given is zero, but for the format, which is the command's first. */
typedef struct {
#define CVET_OPTION(field, kind, ...) cvet_option_##kind field;
#include "cli/options.def"
#undef CVET_OPTION
} cvet_options;

typedef enum {
    CVET_OPTIONS_END,
#define CVET_OPTION(field, ...) CVET_OPTION_##field,
#include "cli/options.def"
#undef CVET_OPTION
    CVET_OPTION_COUNT
} cvet_option;

/* For a command's list: the options that describe a host, and the platform. */
#define CVET_HOST_OPTIONS                                                                          \
    CVET_OPTION_parent_class_path, CVET_OPTION_order, CVET_OPTION_parent_first_patterns,           \
        CVET_OPTION_flink, CVET_OPTION_yarn
#define CVET_PLATFORM_OPTIONS                                                                      \
    CVET_OPTION_jdk, CVET_OPTION_release, CVET_OPTION_enable_preview, CVET_OPTION_add_exports,     \
        CVET_OPTION_add_modules

typedef enum {
    CVET_TAKES_FLAG,
    CVET_TAKES_TEXT,
    CVET_TAKES_NUMBER,
    CVET_TAKES_FORMAT,
    CVET_TAKES_LIST,
    CVET_TAKES_LIMIT,
} cvet_option_kind;

typedef struct {
    size_t offset; /* in cvet_options */
    cvet_option_kind kind;
    const char *name, *short_name, *value_name, *help;
} cvet_option_info;

extern const cvet_option_info cvet_option_table[CVET_OPTION_COUNT];

typedef struct {
    size_t offset; /* in cvet_limits */
    const char *name;
    uint64_t default_value;
    const char *unit;
} cvet_limit_info;

/* Ends in a NULL name. */
extern const cvet_limit_info cvet_limit_table[];

#endif
