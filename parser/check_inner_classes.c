/* JVMS 4.7.6. HotSpot looks for a repeated entry in file order, and gives up, accepting the class,
 * at the first cycle of outer classes or the first two different entries for one class. */
#include "parser/checker.h"
#include "parser/index_set.h"

enum {
    ROW_SIZE = 8,
    DEFINED_FLAGS = 0x763f,
    NO_ROW = UINT16_MAX,
};

typedef struct {
    const cvet_class *view;
    const uint8_t *rows;
    uint32_t count;
} inner_table;

typedef struct {
    const inner_table *table;
    uint16_t class_index;
} inner_key;

static const uint8_t *row_at(const inner_table *table, uint32_t row)
{
    return table->rows + ROW_SIZE * (size_t)row;
}

static bool has_inner_index(const void *key, uint32_t row)
{
    const inner_key *k = key;
    return cvet_u2(row_at(k->table, row)) == k->class_index;
}

static bool has_inner_name(const void *key, uint32_t row)
{
    const inner_key *k = key;
    cvet_bytes name = cvet_class_text(k->table->view, cvet_u2(row_at(k->table, row)));
    cvet_bytes sought = cvet_class_text(k->table->view, k->class_index);
    return name.data == sought.data || cvet_equal(name, sought);
}

static uint32_t hash_of_name(const inner_key *key)
{
    const cvet_class *view = key->table->view;
    return cvet_remember_hash(view, cvet_entry(view, key->class_index)->first);
}

static bool check_row(cvet_checker *c, const uint8_t *row)
{
    if (!cvet_check_index(c, row, CVET_TAG_Class, "inner_class_info_index")
        || !cvet_check_optional_index(c, row + 2, CVET_TAG_Class, "outer_class_info_index")
        || !cvet_check_optional_index(c, row + 4, CVET_TAG_Utf8, "inner_name_index"))
        return false;
    uint16_t outer = cvet_u2(row + 2);
    if (outer && (outer == cvet_u2(row) || cvet_class_text(c->view, outer).data[0] == '['))
        return CVET_MALFORMED(
            c, row + 2, INNER_CLASS, "%s cannot be the outer class of %s",
            cvet_spell_class(c->arena, cvet_class_text(c->view, outer), CVET_QUALIFIED),
            cvet_spell_class(c->arena, cvet_class_text(c->view, cvet_u2(row)), CVET_QUALIFIED));
    return cvet_check_class_flags(c, row + 6);
}

/* For each row, the first one that describes its outer class, or NO_ROW. */
static uint16_t *link_to_outer_rows(cvet_checker *c, const inner_table *table)
{
    cvet_index_set by_name = {0};
    uint16_t *outer_row = CVET_NEW(c->scratch, uint16_t, table->count);
    if (!outer_row || !cvet_index_set_reserve(c->scratch, &by_name, table->count))
        return NULL;
    for (uint32_t row = 0; row < table->count; row++) {
        inner_key key = {table, cvet_u2(row_at(table, row))};
        cvet_index_set_add(&by_name, hash_of_name(&key), has_inner_name, &key, row);
    }
    for (uint32_t row = 0; row < table->count; row++) {
        inner_key key = {table, cvet_u2(row_at(table, row) + 2)};
        outer_row[row] = NO_ROW;
        if (key.class_index == 0)
            continue;
        uint32_t found =
            cvet_index_set_probe(&by_name, hash_of_name(&key), has_inner_name, &key)->item;
        if (found)
            outer_row[row] = (uint16_t)(found - 1);
    }
    return outer_row;
}

/* Whether the chain of outer classes from any row up to `last` runs into a cycle. */
static bool reaches_cycle(cvet_checker *c, const inner_table *table, uint32_t last)
{
    uint16_t *outer_row = link_to_outer_rows(c, table);
    uint32_t *visited_from = CVET_NEW_ZEROED(c->scratch, uint32_t, table->count);
    for (uint32_t start = 0; outer_row && visited_from && start <= last; start++) {
        inner_key outer = {table, cvet_u2(row_at(table, start) + 2)};
        if (outer.class_index && has_inner_name(&outer, start))
            return true;
        uint32_t row = start;
        for (; row != NO_ROW && visited_from[row] == 0; row = outer_row[row])
            visited_from[row] = start + 1;
        if (row != NO_ROW && visited_from[row] == start + 1)
            return true;
    }
    return false;
}

static bool check_distinct(cvet_checker *c, const inner_table *table)
{
    cvet_index_set seen = {0};
    if (!cvet_index_set_reserve(c->scratch, &seen, table->count))
        return false;
    uint32_t first = NO_ROW;
    const uint8_t *repeat = NULL;
    for (uint32_t row = 0; row < table->count; row++) {
        inner_key key = {table, cvet_u2(row_at(table, row))};
        uint32_t earlier = cvet_index_set_add(&seen, cvet_hash_number(key.class_index),
                                              has_inner_index, &key, row);
        if (earlier != row && earlier < first) {
            first = earlier;
            repeat = row_at(table, row);
        }
    }
    if (!repeat)
        return true;
    const uint8_t *original = row_at(table, first);
    unsigned implied = c->view->major_version < 50 && cvet_u2(repeat + 6) & CVET_ACC_INTERFACE
                           ? CVET_ACC_ABSTRACT
                           : 0;
    unsigned flag_changes = (cvet_u2(original + 6) ^ cvet_u2(repeat + 6)) & DEFINED_FLAGS;
    if (memcmp(original, repeat, 6) != 0 || flag_changes & ~implied
        || reaches_cycle(c, table, first))
        return true;
    return CVET_MALFORMED(
        c, repeat, INNER_CLASS, "%s has two identical InnerClasses entries",
        cvet_spell_class(c->arena, cvet_class_text(c->view, cvet_u2(repeat)), CVET_QUALIFIED));
}

bool cvet_check_inner_classes(cvet_checker *c, const cvet_attribute *attribute)
{
    bool is_old = c->view->major_version < 49;
    /* HotSpot reads the rows by their count, and only later, if at all, compares the length. */
    cvet_reader rest = {attribute->body.data,
                        c->view->bytes.size - (size_t)(attribute->body.data - c->view->bytes.data)};
    cvet_bytes rows;
    if (!cvet_read_table(&rest, ROW_SIZE, &rows))
        return CVET_MALFORMED(c, cvet_attribute_start(attribute) + 2, ATTRIBUTE_LENGTH,
                              "the entries of InnerClasses run past the end of the file");
    inner_table table = {c->view, rows.data, (uint32_t)(rows.size / ROW_SIZE)};
    for (uint32_t row = 0; row < table.count; row++)
        if (!check_row(c, row_at(&table, row)))
            return false;
    return is_old
           || (cvet_check_length(c, attribute, 2 + rows.size)
               && (table.count < 2 || check_distinct(c, &table)));
}
