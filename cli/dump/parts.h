/* What the files of the dump share. A line is begun with its line break, and so is never ended. */
#ifndef CVET_CLI_DUMP_PARTS_H
#define CVET_CLI_DUMP_PARTS_H

#include "cli/dump/dump.h"
#include "parser/reader.h"

typedef struct {
    cvet_output *out;
    const cvet_class *view;
} cvet_dump;

static inline void cvet_dump_line(const cvet_dump *dump, size_t depth, const char *lead)
{
    cvet_put(dump->out, "\n");
    cvet_put_spaces(dump->out, 2 * depth);
    cvet_put(dump->out, lead);
}

/* What the constant stands for: "java/lang/String.length:()I". Very long text is cut short, since
 * any number of places can refer to it. */
void cvet_dump_constant(const cvet_dump *dump, uint32_t index);

/* The same after its index: "#7 java/lang/String". */
void cvet_dump_reference(const cvet_dump *dump, uint32_t index);

void cvet_dump_pool(const cvet_dump *dump);

typedef enum {
    CVET_FLAGS_OF_CLASS,
    CVET_FLAGS_OF_FIELD,
    CVET_FLAGS_OF_METHOD,
    CVET_FLAGS_OF_PARAMETER,
    CVET_FLAGS_OF_MODULE,
    CVET_FLAGS_OF_REQUIRES,
} cvet_flags_owner;

/* "0x0009 (public static)" */
void cvet_dump_flags(const cvet_dump *dump, uint16_t flags, cvet_flags_owner owner);

void cvet_dump_hex(const cvet_dump *dump, cvet_bytes bytes, size_t depth);

/* `elsewhere`, which may be NULL, is left out. */
void cvet_dump_attributes(const cvet_dump *dump, cvet_attributes attributes,
                          const cvet_attribute *elsewhere, size_t depth);

/* "field size:I", its flags, and its attributes but for the Code that `member->code` holds. */
void cvet_dump_member(const cvet_dump *dump, const cvet_member *member, const char *kind,
                      cvet_flags_owner owner, size_t depth);

/* Each takes one structure from the reader. False at the first thing that makes no sense. */
bool cvet_dump_annotation(const cvet_dump *dump, cvet_reader *reader);
bool cvet_dump_type_annotation(const cvet_dump *dump, cvet_reader *reader);
bool cvet_dump_element_value(const cvet_dump *dump, cvet_reader *reader);
bool cvet_dump_stack_map_table(const cvet_dump *dump, cvet_reader *reader, size_t depth);

/* Writes the instructions from `*pc` that start before `end`, and moves `*pc` past them. */
void cvet_dump_instructions(const cvet_dump *dump, const cvet_code *code, uint32_t *pc, size_t end);

void cvet_dump_handlers(const cvet_dump *dump, const cvet_code *code);

#endif
