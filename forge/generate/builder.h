/* Building a method while tracking the type of every local and operand. Each step first supplies
 * whatever it needs, so any sequence of steps is valid. A tricky method slips now and then: it
 * skips one such precaution, and keeps frames that would otherwise be right. */
#ifndef CVET_FORGE_GENERATE_BUILDER_H
#define CVET_FORGE_GENERATE_BUILDER_H

#include "forge/choice.h"
#include "forge/listing.h"

/* kind, name in a Class constant, a supertype, component. Classes, then arrays, then what only a
 * tricky method uses. */
#define CVET_REFERENCE_KINDS(X)                                                                    \
    X(OBJECT, "java/lang/Object", TOP, TOP)                                                        \
    X(SELF, NULL, TOP, TOP)                                                                        \
    X(CHAR_SEQUENCE, "java/lang/CharSequence", OBJECT, TOP)                                        \
    X(STRING, "java/lang/String", CHAR_SEQUENCE, TOP)                                              \
    X(CLONEABLE, "java/lang/Cloneable", OBJECT, TOP)                                               \
    X(NUMBER, "java/lang/Number", OBJECT, TOP)                                                     \
    X(INTEGER, "java/lang/Integer", NUMBER, TOP)                                                   \
    X(THROWABLE, "java/lang/Throwable", OBJECT, TOP)                                               \
    X(ERROR, "java/lang/Error", THROWABLE, TOP)                                                    \
    X(EXCEPTION, "java/lang/Exception", THROWABLE, TOP)                                            \
    X(BOOLEANS, "[Z", CLONEABLE, INT)                                                              \
    X(CHARS, "[C", CLONEABLE, INT)                                                                 \
    X(FLOATS, "[F", CLONEABLE, FLOAT)                                                              \
    X(DOUBLES, "[D", CLONEABLE, DOUBLE)                                                            \
    X(BYTES, "[B", CLONEABLE, INT)                                                                 \
    X(SHORTS, "[S", CLONEABLE, INT)                                                                \
    X(INTS, "[I", CLONEABLE, INT)                                                                  \
    X(LONGS, "[J", CLONEABLE, LONG)                                                                \
    X(OBJECTS, "[Ljava/lang/Object;", CLONEABLE, OBJECT)                                           \
    X(STRINGS, "[Ljava/lang/String;", OBJECTS, STRING)                                             \
    X(NUMBERS, "[Ljava/lang/Number;", OBJECTS, NUMBER)                                             \
    X(INTEGERS, "[Ljava/lang/Integer;", NUMBERS, INTEGER)                                          \
    X(INT_ROWS, "[[I", OBJECTS, INTS)                                                              \
    X(STRING_ROWS, "[[Ljava/lang/String;", OBJECTS, STRINGS)                                       \
    X(FLOAT_ROWS, "[[F", OBJECTS, FLOATS)                                                          \
    X(FACES, "[Llib/Face;", OBJECTS, FACE)                                                         \
    X(CLONEABLES, "[Ljava/lang/Cloneable;", OBJECTS, CLONEABLE)                                    \
    X(PARENTS, "[Lgen/Parent;", OBJECTS, PARENT)                                                   \
    X(MISSINGS, "[Llib/Missing;", OBJECTS, MISSING)                                                \
    X(MISSING, "lib/Missing", OBJECT, TOP)                                                         \
    X(FACE, "lib/Face", OBJECT, TOP)                                                               \
    X(BASE, "lib/Base", OBJECT, TOP)                                                               \
    X(PARENT, "gen/Parent", BASE, TOP)                                                             \
    X(SIBLING, "gen/Sibling", PARENT, TOP)

typedef enum {
    /* These have the values of cvet_map_tag. */
    CVET_KIND_TOP,
    CVET_KIND_INT,
    CVET_KIND_FLOAT,
    CVET_KIND_DOUBLE,
    CVET_KIND_LONG,
    CVET_KIND_NULL,
    CVET_KIND_UNINITIALIZED_THIS,
    CVET_KIND_UNINITIALIZED = CVET_MAP_UNINITIALIZED,
#define X(kind, ...) CVET_KIND_##kind,
    CVET_REFERENCE_KINDS(X)
#undef X
    CVET_KIND_COUNT,
    CVET_KIND_VOID = CVET_KIND_TOP,
} cvet_kind;

enum {
    CVET_BUILDER_LOCALS = 10,
    CVET_BUILDER_STACK = 32,
    CVET_BUILDER_TARGETS = 48,
    CVET_BUILDER_ARGUMENTS = 3,
};

typedef struct {
    uint8_t kind;
    uint8_t becomes; /* for an uninitialized value: its kind afterwards, and its `new` */
    uint16_t label;
} cvet_value;

/* A long or double is one entry on the stack, and is followed by TOP in the locals. */
typedef struct {
    cvet_value locals[CVET_BUILDER_LOCALS], stack[CVET_BUILDER_STACK];
    size_t depth;
} cvet_state;

/* A place that may be jumped to, or a handler. */
typedef struct {
    cvet_state state;
    int32_t label;
    bool is_placed;
    bool is_covering; /* a handler whose range has not ended: its locals still follow the code */
    cvet_handler handler;
} cvet_target;

typedef struct {
    cvet_kind arguments[CVET_BUILDER_ARGUMENTS + 1]; /* with room for a receiver */
    size_t count;
    cvet_kind result;
    cvet_bytes descriptor;
} cvet_signature;

/* What the methods of one class share. */
typedef struct {
    cvet_model *model;
    cvet_choices *choices;
    cvet_bytes name;
    cvet_kind superclass;
    bool is_tricky, has_frames;
} cvet_subject;

typedef struct {
    cvet_subject subject;
    cvet_model_code *code;
    cvet_kind result;
    bool is_constructor, is_reachable;
    cvet_state state;
    cvet_map_types framed_locals; /* of the last frame */
    cvet_listing listing;
    cvet_target targets[CVET_BUILDER_TARGETS];
    size_t target_count;
} cvet_builder;

/* kinds.c */
cvet_bytes cvet_kind_name(const cvet_subject *subject, cvet_kind kind);
uint16_t cvet_kind_index(const cvet_subject *subject, cvet_kind kind);
cvet_kind cvet_kind_parent(const cvet_subject *subject, cvet_kind kind);
cvet_kind cvet_kind_component(cvet_kind kind); /* TOP unless it is an array, or null */
cvet_kind cvet_kind_of_letter(char letter);    /* as in opcodes.def */
bool cvet_kind_fits(const cvet_subject *subject, cvet_kind from, cvet_kind to);
cvet_kind cvet_some_subkind(const cvet_subject *subject, cvet_kind reference);
cvet_kind cvet_some_class(const cvet_subject *subject);
cvet_kind cvet_some_kind(const cvet_subject *subject); /* one that has a descriptor */
cvet_bytes cvet_kind_descriptor(const cvet_subject *subject, cvet_kind kind);
cvet_signature cvet_some_signature(const cvet_subject *subject, bool is_void);

static inline unsigned cvet_kind_slots(cvet_kind kind)
{
    return kind == CVET_KIND_LONG || kind == CVET_KIND_DOUBLE ? 2 : 1;
}

static inline bool cvet_awaits_constructor(cvet_value value)
{
    return value.kind == CVET_KIND_UNINITIALIZED || value.kind == CVET_KIND_UNINITIALIZED_THIS;
}

static inline bool cvet_is_constructing(const cvet_state *state)
{
    return state->locals[0].kind == CVET_KIND_UNINITIALIZED_THIS;
}

/* values.c */
bool cvet_slips(const cvet_builder *builder);
bool cvet_value_fits(const cvet_builder *builder, cvet_value from, cvet_value to);
void cvet_inform_handlers(cvet_builder *builder); /* of the locals as they are now */
void cvet_emit_op(cvet_builder *builder, cvet_op op);
void cvet_emit(cvet_builder *builder, uint8_t opcode, int32_t operand);
void cvet_emit_local(cvet_builder *builder, uint8_t opcode, int32_t slot, int32_t increment);
void cvet_emit_label(cvet_builder *builder, int32_t label);
int32_t cvet_label_here(cvet_builder *builder);
void cvet_push_value(cvet_builder *builder, cvet_value value);
void cvet_push_kind(cvet_builder *builder, cvet_kind kind); /* nothing for VOID */
cvet_value cvet_top_value(const cvet_builder *builder);     /* TOP if there is none */
void cvet_set_local(cvet_builder *builder, size_t slot, cvet_value value);
void cvet_emit_load(cvet_builder *builder, size_t slot);
void cvet_emit_store(cvet_builder *builder, size_t slot);
void cvet_pop_to_depth(cvet_builder *builder, size_t depth);
void cvet_supply(cvet_builder *builder, cvet_kind kind);
/* Finds or supplies the operands, and forgets them. Returns the kind that the first really has. */
cvet_kind cvet_consume(cvet_builder *builder, const cvet_kind *kinds, size_t count);
cvet_kind cvet_consume_operands_of(cvet_builder *builder, uint8_t opcode);

/* instructions.c: any instruction that goes on to the next. */
void cvet_add_instruction(cvet_builder *builder);

/* members.c */
void cvet_add_field_access(cvet_builder *builder, uint8_t opcode);
void cvet_add_call(cvet_builder *builder, uint8_t opcode);
void cvet_add_initialization(cvet_builder *builder, cvet_value value); /* which is on top */
void cvet_add_protected_access(cvet_builder *builder);

/* flow.c */
cvet_map_types cvet_listed_locals(const cvet_builder *builder);
void cvet_add_exit(cvet_builder *builder);
void cvet_add_control_flow(cvet_builder *builder, int32_t steps);

/* subroutines.c */
void cvet_add_subroutine(cvet_builder *builder);
void cvet_add_tangled_subroutines(cvet_builder *builder);

#endif
