/* A method's code as lists of instructions and frames that name places by label, so that either
 * can be edited and the offsets worked out afterwards. */
#ifndef CVET_FORGE_LISTING_H
#define CVET_FORGE_LISTING_H

#include "forge/model.h"
#include "parser/instruction.h"

enum {
    CVET_NO_OPCODE = 0xff, /* takes no room, and only carries a label */
    CVET_NO_LABEL = -1,
};

typedef struct {
    int32_t label;
    uint8_t opcode;
    bool is_wide;
    uint8_t filler;                  /* for padding and reserved bytes */
    int32_t operand, second_operand; /* as in cvet_instruction, with a label for a target */
    cvet_switch_case *cases;         /* each `jump` is a label */
} cvet_op;

/* The tags of verification types (JVMS 4.7.4). */
typedef enum {
    CVET_MAP_TOP,
    CVET_MAP_INTEGER,
    CVET_MAP_FLOAT,
    CVET_MAP_DOUBLE,
    CVET_MAP_LONG,
    CVET_MAP_NULL,
    CVET_MAP_UNINITIALIZED_THIS,
    CVET_MAP_OBJECT,
    CVET_MAP_UNINITIALIZED,
    CVET_MAP_TAG_COUNT
} cvet_map_tag;

typedef struct {
    uint8_t tag;
    uint16_t value; /* a class's index, or the label of a `new` */
} cvet_map_type;

typedef CVET_VECTOR(cvet_map_type) cvet_map_types;

/* As the file states it: unless it is full, `locals` are those appended. One that has no short
 * form is written as full. */
typedef struct {
    int32_t label;
    bool is_full, is_extended;
    uint8_t chopped;
    cvet_map_types locals, stack;
} cvet_map_frame;

typedef CVET_VECTOR(cvet_map_frame) cvet_map_frames;

typedef struct {
    CVET_VECTOR(cvet_op) ops;
    cvet_map_frames frames;
    int32_t label_count;
    const int32_t *pcs; /* by label, once assembled */
} cvet_listing;

/* Each label is a pc in `code`. False if the instructions or frames cannot be decoded. */
CVET_MUST_USE bool cvet_list_code(const cvet_model *model, const cvet_model_code *code,
                                  cvet_listing *listing);

/* Replaces the bytes and StackMapTable of `code`, and turns the labels in its handlers and debug
 * tables into pcs. */
void cvet_assemble_listing(cvet_model *model, cvet_model_code *code, cvet_listing *listing);

/* A label that does not exist stands for itself. */
static inline int32_t cvet_pc_of_label(const cvet_listing *listing, int32_t label)
{
    return label >= 0 && label < listing->label_count ? listing->pcs[label] : label;
}

CVET_MUST_USE bool cvet_read_map_frames(cvet_arena *arena, cvet_bytes table,
                                        cvet_map_frames *frames);
cvet_bytes cvet_write_map_frames(cvet_arena *arena, const cvet_listing *listing);

#endif
