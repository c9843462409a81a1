/* A loaded class: linking it, resolving its references and initialising it (JVMS 5.4 and 5.5).
 *
 * A class is its name and its defining loader, and two handles are the same class only if they are
 * equal. All that a class gives lives as long as it does. classvet/runtime.h says how calls fail.
 */
#ifndef CLASSVET_CLASS_H
#define CLASSVET_CLASS_H

#include "classvet/bytecode.h"
#include "classvet/classfile.h"
#include "classvet/error.h"

CVET_BEGIN_DECLARATIONS

/* Accessors */

/* As Class.getName: "java.util.Map$Entry", "[Ljava.lang.String;". */
CVET_API const char *cvet_class_name(const cvet_loaded_class *loaded);

/* The loader that defined it. */
CVET_API cvet_loader *cvet_class_loader(const cvet_loaded_class *loaded);

/* The path of its jar or class file, "jrt:/java.base", "memory", or what the host said. */
CVET_API const char *cvet_class_source(const cvet_loaded_class *loaded);

CVET_API uint16_t cvet_class_flags(const cvet_loaded_class *loaded);

/* NULL for Object; past the last direct superinterface; for all but an array of references. */
CVET_API cvet_loaded_class *cvet_class_superclass(const cvet_loaded_class *loaded);
CVET_API cvet_loaded_class *cvet_class_interface(const cvet_loaded_class *loaded, size_t index);
CVET_API cvet_loaded_class *cvet_class_component(const cvet_loaded_class *loaded);

/* A pointer of the host's own, NULL at first. The host orders its threads' use of it. */
CVET_API void **cvet_class_data(cvet_loaded_class *loaded);

typedef enum {
    CVET_STATE_LOADED,
    CVET_STATE_LINKED,
    CVET_STATE_INITIALIZING,
    CVET_STATE_INITIALIZED,
    CVET_STATE_ERRONEOUS, /* its initialisation failed */
} cvet_state;

CVET_API cvet_state cvet_class_state(const cvet_loaded_class *loaded);

/* The very bytes that are verified, parsed: its constants, members and code. An array has none. */
CVET_API const cvet_class *cvet_class_view(cvet_loaded_class *loaded, const cvet_error **error);

/* Life cycle */

/* Verifies the supertypes and then the class, which may load others, and imposes the loader
 * constraints of overriding. */
CVET_API bool cvet_class_link(cvet_loaded_class *loaded, const cvet_error **error);

/* Links the class and initialises it, after its superclasses and those superinterfaces that have
 * default methods. Waits for another thread that is doing so, and returns at once if this one is.
 *
 * If an initialiser fails, the call gives what it threw, inside an ExceptionInInitializerError if
 * that is an exception. Later calls give NoClassDefFoundError, caused by an
 * ExceptionInInitializerError, caused by what was thrown. */
CVET_API bool cvet_class_initialize(cvet_loaded_class *loaded, const cvet_error **error);

/* Resolution. `index` is in the constant pool of `from`. Each constant is resolved once: the next
 * call takes no lock, or fails with the same error. */

CVET_API cvet_loaded_class *cvet_class_resolve_class(cvet_loaded_class *from, uint16_t index,
                                                     const cvet_error **error);

/* A field or method. After a failure, all three are NULL. */
typedef struct {
    cvet_loaded_class *named;       /* the class in which it was looked up */
    cvet_loaded_class *holder;      /* the class that declares it */
    const cvet_member *declaration; /* in the holder's view */
} cvet_class_member;

/* For a Fieldref, Methodref or InterfaceMethodref: looks it up, checks access, and imposes its
 * loader constraints. */
CVET_API cvet_class_member cvet_class_resolve_member(cvet_loaded_class *from, uint16_t index,
                                                     const cvet_error **error);

/* The same for the operand of an instruction in `from`'s `method`, with what the instruction
 * demands: static or not, and final only where it may be set. For invokespecial it gives the method
 * to run. For new, it gives only `named`, which is a class that can have instances. */
CVET_API cvet_class_member cvet_class_resolve_operand(cvet_loaded_class *from,
                                                      const cvet_member *method, cvet_opcode opcode,
                                                      uint16_t index, const cvet_error **error);

/* The method that invokevirtual or invokeinterface runs on an instance of `receiver`. */
CVET_API cvet_class_member cvet_class_select_method(cvet_loaded_class *receiver,
                                                    cvet_class_member resolved,
                                                    const cvet_error **error);

/* Looks a field or method up by name, as JNI does: with no check of access. Both are UTF-8. */
CVET_API cvet_class_member cvet_class_find_member(cvet_loaded_class *loaded, const char *name,
                                                  const char *descriptor, const cvet_error **error);

/* As checkcast, on an instance of `from`. The ClassCastException names both classes' loaders and
 * sources. */
CVET_API bool cvet_class_check_cast(cvet_loaded_class *from, cvet_loaded_class *to,
                                    const cvet_error **error);

CVET_END_DECLARATIONS

#endif
