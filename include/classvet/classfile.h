/* The parser: bytes to a read-only view of a class (JVMS chapter 4).
 *
 * A view borrows the bytes and lives in an arena. It is valid until the bytes change or the arena
 * is reset, and any number of threads may read it. The accessors take any index and any view,
 * even that of a broken class. */
#ifndef CLASSVET_CLASSFILE_H
#define CLASSVET_CLASSFILE_H

#include "classvet/finding.h"

CVET_BEGIN_DECLARATIONS

enum {
    CVET_OLDEST_VERSION = 45,
    CVET_NEWEST_VERSION = 71,
    CVET_VERSION_OF_RELEASE_0 = 44, /* Java N has class-file version 44 + N */
    CVET_DEFAULT_RELEASE = 25,
};

enum {
    CVET_ACC_PUBLIC = 0x0001,
    CVET_ACC_PRIVATE = 0x0002,
    CVET_ACC_PROTECTED = 0x0004,
    CVET_ACC_STATIC = 0x0008,
    CVET_ACC_FINAL = 0x0010,
    CVET_ACC_SUPER = 0x0020,
    CVET_ACC_SYNCHRONIZED = 0x0020,
    CVET_ACC_VOLATILE = 0x0040,
    CVET_ACC_BRIDGE = 0x0040,
    CVET_ACC_TRANSIENT = 0x0080,
    CVET_ACC_VARARGS = 0x0080,
    CVET_ACC_NATIVE = 0x0100,
    CVET_ACC_INTERFACE = 0x0200,
    CVET_ACC_ABSTRACT = 0x0400,
    CVET_ACC_STRICT = 0x0800,
    CVET_ACC_SYNTHETIC = 0x1000,
    CVET_ACC_ANNOTATION = 0x2000,
    CVET_ACC_ENUM = 0x4000,
    CVET_ACC_MODULE = 0x8000,
};

/* name, tag, bytes after the tag (for Utf8, before the text), first version */
#define CVET_TAGS(X)                                                                               \
    X(Utf8, 1, 2, 45)                                                                              \
    X(Integer, 3, 4, 45)                                                                           \
    X(Float, 4, 4, 45)                                                                             \
    X(Long, 5, 8, 45)                                                                              \
    X(Double, 6, 8, 45)                                                                            \
    X(Class, 7, 2, 45)                                                                             \
    X(String, 8, 2, 45)                                                                            \
    X(Fieldref, 9, 4, 45)                                                                          \
    X(Methodref, 10, 4, 45)                                                                        \
    X(InterfaceMethodref, 11, 4, 45)                                                               \
    X(NameAndType, 12, 4, 45)                                                                      \
    X(MethodHandle, 15, 3, 51)                                                                     \
    X(MethodType, 16, 2, 51)                                                                       \
    X(Dynamic, 17, 4, 55)                                                                          \
    X(InvokeDynamic, 18, 4, 51)                                                                    \
    X(Module, 19, 2, 53)                                                                           \
    X(Package, 20, 2, 53)

typedef enum {
    CVET_TAG_None, /* index 0, an index past the pool, or the second slot of a long or double */
#define X(name, tag, ...) CVET_TAG_##name = (tag),
    CVET_TAGS(X)
#undef X
} cvet_tag;

/* Where an attribute can stand. */
enum {
    CVET_IN_CLASS = 1,
    CVET_IN_FIELD = 2,
    CVET_IN_METHOD = 4,
    CVET_IN_CODE = 8,
    CVET_IN_COMPONENT = 16,
    CVET_IN_MEMBER = CVET_IN_FIELD | CVET_IN_METHOD,
    CVET_IN_DECLARATION = CVET_IN_CLASS | CVET_IN_MEMBER | CVET_IN_COMPONENT,
};

/* name, first version, places (JVMS tables 4.7-B and 4.7-C) */
#define CVET_ATTRIBUTES(X)                                                                         \
    X(Code, 45, CVET_IN_METHOD)                                                                    \
    X(LineNumberTable, 45, CVET_IN_CODE)                                                           \
    X(LocalVariableTable, 45, CVET_IN_CODE)                                                        \
    X(LocalVariableTypeTable, 49, CVET_IN_CODE)                                                    \
    X(StackMapTable, 50, CVET_IN_CODE)                                                             \
    X(SourceFile, 45, CVET_IN_CLASS)                                                               \
    X(InnerClasses, 45, CVET_IN_CLASS)                                                             \
    X(Signature, 49, CVET_IN_DECLARATION)                                                          \
    X(ConstantValue, 45, CVET_IN_FIELD)                                                            \
    X(Exceptions, 45, CVET_IN_METHOD)                                                              \
    X(EnclosingMethod, 49, CVET_IN_CLASS)                                                          \
    X(Synthetic, 45, CVET_IN_CLASS | CVET_IN_MEMBER)                                               \
    X(Deprecated, 45, CVET_IN_CLASS | CVET_IN_MEMBER)                                              \
    X(SourceDebugExtension, 49, CVET_IN_CLASS)                                                     \
    X(RuntimeVisibleAnnotations, 49, CVET_IN_DECLARATION)                                          \
    X(RuntimeInvisibleAnnotations, 49, CVET_IN_DECLARATION)                                        \
    X(RuntimeVisibleParameterAnnotations, 49, CVET_IN_METHOD)                                      \
    X(RuntimeInvisibleParameterAnnotations, 49, CVET_IN_METHOD)                                    \
    X(RuntimeVisibleTypeAnnotations, 52, CVET_IN_DECLARATION | CVET_IN_CODE)                       \
    X(RuntimeInvisibleTypeAnnotations, 52, CVET_IN_DECLARATION | CVET_IN_CODE)                     \
    X(AnnotationDefault, 49, CVET_IN_METHOD)                                                       \
    X(BootstrapMethods, 51, CVET_IN_CLASS)                                                         \
    X(MethodParameters, 52, CVET_IN_METHOD)                                                        \
    X(Module, 53, CVET_IN_CLASS)                                                                   \
    X(ModulePackages, 53, CVET_IN_CLASS)                                                           \
    X(ModuleMainClass, 53, CVET_IN_CLASS)                                                          \
    X(NestHost, 55, CVET_IN_CLASS)                                                                 \
    X(NestMembers, 55, CVET_IN_CLASS)                                                              \
    X(Record, 60, CVET_IN_CLASS)                                                                   \
    X(PermittedSubclasses, 61, CVET_IN_CLASS)

typedef enum {
    CVET_ATTRIBUTE_Unknown,
#define X(name, ...) CVET_ATTRIBUTE_##name,
    CVET_ATTRIBUTES(X)
#undef X
    CVET_ATTRIBUTE_COUNT
} cvet_attribute_kind;

typedef struct {
    cvet_bytes body; /* after the six-byte header */
    uint16_t name_index;
    /* Unknown also for a predefined name in a place or version where it means nothing. As in
     * HotSpot, SourceDebugExtension and MethodParameters count from version 45, and type
     * annotations from 49. */
    cvet_attribute_kind kind;
} cvet_attribute;

typedef struct {
    const cvet_attribute *items;
    size_t count;
} cvet_attributes;

typedef struct {
    cvet_bytes bytes;
    cvet_bytes exception_table; /* read it with cvet_handler_at */
    uint16_t max_stack, max_locals, handler_count;
    cvet_attributes attributes;
} cvet_code;

typedef struct {
    uint16_t start_pc, end_pc, handler_pc, catch_type;
} cvet_handler;

/* A field, a method or a record component. */
typedef struct {
    uint32_t offset; /* in the file */
    uint16_t access_flags, name_index, descriptor_index;
    cvet_attributes attributes;
    const cvet_code *code; /* the first Code attribute, if it is well-formed; else NULL */
} cvet_member;

typedef struct {
    const cvet_member *items;
    size_t count;
} cvet_members;

/* The parts of a class file, in order. */
typedef enum {
    CVET_PART_NOTHING,
    CVET_PART_VERSION,
    CVET_PART_POOL,
    CVET_PART_HEADER, /* access_flags, this_class and super_class */
    CVET_PART_INTERFACES,
    CVET_PART_FIELDS,
    CVET_PART_METHODS,
    CVET_PART_ATTRIBUTES,
} cvet_class_part;

/* Counts cover what could be read, so they are safe to loop over in a broken class too. */
typedef struct {
    cvet_bytes bytes;
    cvet_class_part decoded; /* the last part that was read whole */
    cvet_class_part checked; /* the last part that passed cvet_parse's checks */
    uint16_t minor_version, major_version;
    uint16_t pool_count; /* constants have indexes from 1 to pool_count - 1 */
    uint16_t access_flags, this_class, super_class;
    size_t interface_count;
    const uint16_t *interfaces;
    cvet_members fields, methods;
    cvet_members components; /* of the first Record attribute */
    cvet_attributes attributes;
    struct cvet_pool *pool; /* private */
} cvet_class;

/* Zero is the default for every field. */
typedef struct {
    unsigned release; /* the newest Java release allowed; 0 allows every known one */
    bool enable_preview;
    bool strict;    /* what the JVMS forbids and HotSpot tolerates is an error, not a warning */
    bool as_module; /* the bytes are a module-info.class */
    cvet_limits limits;
} cvet_parse_options;

typedef struct {
    const cvet_class *view; /* NULL only after CVET_NO_MEMORY */
    cvet_finding *findings; /* errors first */
} cvet_parse_result;

/* Reads `bytes` and makes every check that a JVM makes on the file alone when it defines a class.
 * Returns CVET_OK, CVET_INVALID, CVET_REFUSED or CVET_NO_MEMORY. `options` may be NULL. */
CVET_API CVET_MUST_USE cvet_status cvet_parse(cvet_arena *arena, cvet_bytes bytes,
                                              const cvet_parse_options *options,
                                              cvet_parse_result *result);

/* Only finds the structures, and judges nothing but whether they fit the file: for trusted
 * classes, and for tools that work on broken ones. The view cannot be verified. */
CVET_API CVET_MUST_USE cvet_status cvet_decode(cvet_arena *arena, cvet_bytes bytes,
                                               cvet_parse_result *result);

/* A constant as the file states it. */
typedef struct {
    cvet_tag tag;
    cvet_bytes bytes; /* a Utf8's text; otherwise all that follows the tag */
    /* The indexes that it holds, in order, else 0. A MethodHandle's `first` is its kind, and a
     * dynamic constant's or call site's is its bootstrap method. */
    uint16_t first, second;
} cvet_constant;

CVET_API cvet_constant cvet_constant_at(const cvet_class *view, uint32_t index);

/* "Utf8", "Class" and so on; "None" for a value that is no tag. Static. */
CVET_API const char *cvet_tag_name(cvet_tag tag);

/* Empty, with NULL data, unless the constant is of that kind. */
CVET_API cvet_bytes cvet_utf8_at(const cvet_class *view, uint32_t index);
CVET_API cvet_bytes cvet_class_name_at(const cvet_class *view, uint32_t index);

typedef struct {
    cvet_bytes class_name, name, descriptor;
} cvet_reference;

/* For a field or method reference. A NameAndType, Dynamic or InvokeDynamic has no class name. */
CVET_API cvet_reference cvet_reference_at(const cvet_class *view, uint32_t index);

/* The first of that kind, or NULL. */
CVET_API const cvet_attribute *cvet_find_attribute(cvet_attributes attributes,
                                                   cvet_attribute_kind kind);

/* All zero past the end of the table. */
CVET_API cvet_handler cvet_handler_at(const cvet_code *code, size_t index);

/* The source line of the instruction at `pc`, or -1. */
CVET_API int32_t cvet_line_at(const cvet_code *code, uint32_t pc);

/* The name of the local variable in `slot` at `pc`; empty if the class does not say. */
CVET_API cvet_bytes cvet_local_name_at(const cvet_class *view, const cvet_code *code, uint32_t slot,
                                       uint32_t pc);

CVET_END_DECLARATIONS

#endif
