/* JVMS 4.7.3 and 4.7.12 to 4.7.14: what is checked of a Code attribute when its class is defined.
 * Instructions and frames wait for the verifier. */
#include "parser/checker.h"
#include "parser/index_set.h"

enum {
    VARIABLE_SIZE = 10
};

static bool check_handlers(cvet_checker *c, const cvet_code *code)
{
    for (size_t i = 0; i < code->handler_count; i++) {
        const uint8_t *at = code->exception_table.data + 8 * i;
        cvet_handler handler = cvet_handler_at(code, i);
        if (handler.start_pc >= handler.end_pc)
            return CVET_MALFORMED(c, at, HANDLER_RANGE,
                                  "the handler covers nothing: its range is from pc %u to pc %u",
                                  handler.start_pc, handler.end_pc);
        if (handler.end_pc > code->bytes.size || handler.handler_pc >= code->bytes.size)
            return CVET_MALFORMED(
                c, at, HANDLER_RANGE,
                "the handler at pc %u covers pc %u to %u, but the code ends at %zu",
                handler.handler_pc, handler.start_pc, handler.end_pc, code->bytes.size);
        if (!cvet_check_optional_index(c, at + 6, CVET_TAG_Class, "catch_type"))
            return false;
    }
    return true;
}

static bool check_lines(cvet_checker *c, const cvet_attribute *attribute, const cvet_code *code)
{
    cvet_bytes rows;
    if (!cvet_check_table(c, attribute, 4, &rows))
        return false;
    for (const uint8_t *row = rows.data; row < rows.data + rows.size; row += 4)
        if (CVET_UNLIKELY(cvet_u2(row) >= code->bytes.size))
            return CVET_MALFORMED(c, row, LINE_NUMBER,
                                  "line %u starts at pc %u, but the code ends at %zu",
                                  cvet_u2(row + 2), cvet_u2(row), code->bytes.size);
    return true;
}

static const char *variable_name(cvet_checker *c, const uint8_t *row)
{
    return cvet_spell(c->arena, cvet_text(c->view, cvet_u2(row + 4)));
}

CVET_INLINE bool check_variable(cvet_checker *c, const uint8_t *row, const cvet_code *code,
                                bool is_generic)
{
    if (!cvet_check_text(c, row + 4, CVET_AS_FIELD_NAME)
        || !(is_generic ? cvet_check_index(c, row + 6, CVET_TAG_Utf8, "signature_index")
                        : cvet_check_text(c, row + 6, CVET_AS_FIELD_DESCRIPTOR)))
        return false;
    unsigned start_pc = cvet_u2(row);
    unsigned end_pc = start_pc + cvet_u2(row + 2);
    if (start_pc >= code->bytes.size || end_pc > code->bytes.size)
        return CVET_MALFORMED(c, row, LOCAL_VARIABLE,
                              "variable %s lives from pc %u to %u, but the code ends at %zu",
                              variable_name(c, row), start_pc, end_pc, code->bytes.size);
    unsigned last_slot = cvet_u2(row + 8);
    if (!is_generic) {
        uint8_t letter = c->entries[cvet_u2(row + 6)].lead;
        last_slot += (letter == 'J') | (letter == 'D');
    }
    return last_slot < code->max_locals
           || CVET_MALFORMED(c, row + 8, LOCAL_VARIABLE,
                             "variable %s needs slot %u, but max_locals is %u",
                             variable_name(c, row), last_slot, code->max_locals);
}

/* What the tables of one kind have held so far. */
typedef struct {
    size_t count;
    uint64_t slots, repeated_slots; /* modulo 64 */
    size_t shortfall;               /* 0 while every range is the whole code */
} variable_tally;

CVET_INLINE bool check_variables(cvet_checker *c, const cvet_attribute *attribute,
                                 const cvet_code *code, bool is_generic, variable_tally *tally)
{
    cvet_bytes rows;
    if (!cvet_check_table(c, attribute, VARIABLE_SIZE, &rows))
        return false;
    for (const uint8_t *row = rows.data; row < rows.data + rows.size; row += VARIABLE_SIZE) {
        if (!check_variable(c, row, code, is_generic))
            return false;
        uint64_t slot = UINT64_C(1) << row[9] % 64;
        tally->repeated_slots |= tally->slots & slot;
        tally->slots |= slot;
        tally->shortfall |= code->bytes.size - cvet_u2(row + 2);
    }
    tally->count += cvet_u2(attribute->body.data);
    return true;
}

/* A variable is its range, the index of its name, and its slot. */
static uint64_t identity_of(const uint8_t *row)
{
    return (uint64_t)cvet_u4(row) << 32 | (uint32_t)cvet_u2(row + 4) << 16 | cvet_u2(row + 8);
}

typedef struct {
    const uint8_t *file;
    uint64_t identity;
} variable_key;

static bool is_same_variable(const void *key, uint32_t offset)
{
    const variable_key *k = key;
    return identity_of(k->file + offset) == k->identity;
}

/* Collects the rows of every table of one kind in `seen`. Each must be in `described`, if given. */
CVET_INLINE bool check_identities(cvet_checker *c, const cvet_code *code, cvet_attribute_kind kind,
                                  cvet_index_set *seen, const cvet_index_set *described)
{
    for (size_t i = 0; i < code->attributes.count; i++) {
        if (code->attributes.items[i].kind != kind)
            continue;
        cvet_bytes body = code->attributes.items[i].body;
        for (const uint8_t *row = body.data + 2; row < body.data + body.size;
             row += VARIABLE_SIZE) {
            variable_key key = {c->view->bytes.data, identity_of(row)};
            uint32_t hash = cvet_hash_number(key.identity);
            uint32_t offset = (uint32_t)(row - key.file);
            if (described && !cvet_index_set_probe(described, hash, is_same_variable, &key)->item)
                return CVET_MALFORMED(c, row, LOCAL_VARIABLE_TYPE,
                                      "variable %s in slot %u has a generic type, but no "
                                      "LocalVariableTable entry with the same range",
                                      variable_name(c, row), cvet_u2(row + 8));
            if (cvet_index_set_add(seen, hash, is_same_variable, &key, offset) != offset)
                return CVET_MALFORMED(c, row, DUPLICATE_LOCAL_VARIABLE,
                                      "variable %s in slot %u is listed twice for the same range",
                                      variable_name(c, row), cvet_u2(row + 8));
        }
    }
    return true;
}

static bool check_distinct_variables(cvet_checker *c, const cvet_code *code, size_t plain_count,
                                     size_t generic_count)
{
    cvet_arena_mark mark = cvet_mark(c->scratch);
    cvet_index_set plain = {0};
    cvet_index_set generic = {0};
    bool ok = cvet_index_set_reserve(c->scratch, &plain, plain_count)
              && check_identities(c, code, CVET_ATTRIBUTE_LocalVariableTable, &plain, NULL)
              && (generic_count == 0
                  || (cvet_index_set_reserve(c->scratch, &generic, generic_count)
                      && check_identities(c, code, CVET_ATTRIBUTE_LocalVariableTypeTable, &generic,
                                          &plain)));
    cvet_rewind(c->scratch, mark);
    return ok;
}

static bool check_code_attributes(cvet_checker *c, cvet_checked_code *checked, bool *is_lax)
{
    const cvet_code *code = &checked->code;
    checked->stack_map = (cvet_bytes){0};
    uint32_t seen = 0;
    variable_tally plain = {0};
    variable_tally generic = {0};
    for (size_t i = 0; i < code->attributes.count; i++) {
        const cvet_attribute *attribute = &code->attributes.items[i];
        bool ok;
        if (attribute->kind == CVET_ATTRIBUTE_LineNumberTable) {
            ok = check_lines(c, attribute, code);
        } else if (attribute->kind == CVET_ATTRIBUTE_LocalVariableTable) {
            ok = check_variables(c, attribute, code, false, &plain);
        } else if (attribute->kind == CVET_ATTRIBUTE_StackMapTable) {
            ok = cvet_check_first_of_kind(c, attribute, &seen);
            checked->stack_map = attribute->body;
        } else {
            *is_lax |= attribute->kind != CVET_ATTRIBUTE_Unknown;
            ok = attribute->kind == CVET_ATTRIBUTE_LocalVariableTypeTable
                     ? check_variables(c, attribute, code, true, &generic)
                     : cvet_check_index(c, cvet_attribute_start(attribute), CVET_TAG_Utf8,
                                        "attribute_name_index");
        }
        if (!ok)
            return false;
    }
    checked->has_inner_variable = plain.shortfall != 0;
    bool may_clash = plain.repeated_slots || (plain.count > 0 && generic.count > 0);
    return !may_clash || c->view->major_version < 49
           || check_distinct_variables(c, code, plain.count, generic.count);
}

static void note_sizes(struct cvet_pool *pool, const cvet_code *code)
{
    pool->most.locals = code->max_locals > pool->most.locals ? code->max_locals : pool->most.locals;
    pool->most.stack = code->max_stack > pool->most.stack ? code->max_stack : pool->most.stack;
    pool->most.code = code->bytes.size > pool->most.code ? code->bytes.size : pool->most.code;
}

bool cvet_check_code(cvet_checker *c, const cvet_attribute *attribute, const cvet_member *method)
{
    const cvet_code *code = method->code;
    if (!code)
        return cvet_reject_contents(c, attribute);
    if (code->bytes.size == 0 || code->bytes.size > UINT16_MAX)
        return CVET_MALFORMED(c, code->bytes.data - 4, CODE_LENGTH,
                              "the method has %zu bytes of code, but must have from 1 to 65535",
                              code->bytes.size);
    note_sizes(c->view->pool, code);
    bool is_lax = false;
    return check_handlers(c, code) && check_code_attributes(c, (cvet_checked_code *)code, &is_lax)
           && (!is_lax
               || cvet_note_lax(c, (cvet_lax_attribute){attribute, method, CVET_IN_METHOD}));
}
