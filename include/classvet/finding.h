/* Rules, and the findings that break them. */
#ifndef CLASSVET_FINDING_H
#define CLASSVET_FINDING_H

#include "classvet/base.h"

CVET_BEGIN_DECLARATIONS

/* What a JVM throws. */
#define CVET_JVM_ERRORS(X)                                                                         \
    X(ClassFormatError)                                                                            \
    X(UnsupportedClassVersionError)                                                                \
    X(VerifyError)                                                                                 \
    X(NoClassDefFoundError)                                                                        \
    X(ClassNotFoundException)                                                                      \
    X(ClassCircularityError)                                                                       \
    X(IncompatibleClassChangeError)                                                                \
    X(IllegalAccessError)                                                                          \
    X(LinkageError)                                                                                \
    X(SecurityException)                                                                           \
    X(NoSuchFieldError)                                                                            \
    X(NoSuchMethodError)                                                                           \
    X(AbstractMethodError)                                                                         \
    X(InstantiationError)                                                                          \
    X(ClassCastException)                                                                          \
    X(ServiceConfigurationError)                                                                   \
    X(ExceptionInInitializerError)                                                                 \
    X(InvalidModuleDescriptorException)                                                            \
    X(InternalError)

typedef enum {
    CVET_JVM_Nothing,
#define X(name) CVET_JVM_##name,
    CVET_JVM_ERRORS(X)
#undef X
} cvet_jvm_error;

/* The simple class name, or NULL for CVET_JVM_Nothing. Static. */
CVET_API const char *cvet_jvm_error_name(cvet_jvm_error error);

typedef enum {
    CVET_SEVERITY_NOTE,    /* never changes a verdict */
    CVET_SEVERITY_WARNING, /* an error under the `strict` option */
    CVET_SEVERITY_ERROR,
} cvet_severity;

typedef enum {
#define CVET_RULE(name, ...) CVET_RULE_##name,
#include "classvet/rules.def"
#undef CVET_RULE
    CVET_RULE_COUNT
} cvet_rule;

typedef struct {
    const char *id; /* such as "operand-type" */
    cvet_severity severity;
    cvet_jvm_error error;
    const char *jvms; /* the section of the JVM specification, or NULL */
    const char *summary;
    const char *usual_cause;
} cvet_rule_info;

/* Static. NULL for a value that is no rule. */
CVET_API const cvet_rule_info *cvet_describe_rule(cvet_rule rule);

/* A frame's types in Java's spelling. A long or double is one entry, followed in `locals` by
 * "-" for its second slot. The marks index the entry at fault, or are -1. */
typedef struct {
    const char *const *locals, *const *stack; /* the top of the stack is last */
    size_t local_count, stack_count;
    int32_t marked_local, marked_stack;
} cvet_frame_text;

typedef struct {
    uint32_t pc;
    const char *mnemonic, *operands;
    const char *remark; /* such as "produced here (line 10)", or NULL */
    bool follows_gap;   /* instructions before this one are left out */
} cvet_listed_instruction;

/* The context of a fault in code. Any pointer may be NULL. */
typedef struct {
    const char *method;      /* in Java's spelling: "int size(int)" */
    const char *source_file; /* "Foo.java" */
    const char *expected, *found;
    const cvet_listed_instruction *listing;
    size_t listing_count;
    const cvet_frame_text *frame; /* before the instruction, or as it arrives at the target */
    const cvet_frame_text *target_frame; /* what `frame` had to fit, at `target_pc` */
    uint32_t target_pc;
} cvet_explanation;

/* Every string is valid UTF-8, and may hold control characters from the input. */
typedef struct cvet_finding {
    struct cvet_finding *next;
    cvet_rule rule;
    cvet_severity severity;
    cvet_jvm_error error; /* the rule's own, unless inherited from another class's fault */
    const char *message;
    const char *method; /* "size(I)I", or NULL */
    const char *path;   /* to the structure, such as "methods[2].Code.LineNumberTable", or NULL */
    int64_t offset;     /* in the file, or -1 */
    int32_t pc, line;   /* or -1 */
    const cvet_explanation *explanation; /* or NULL */
} cvet_finding;

CVET_END_DECLARATIONS

#endif
