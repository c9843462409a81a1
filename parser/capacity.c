#include "parser/capacity.h"

#include "parser/bytes.h"

enum {
    /* HotSpot counts these in 16 bits. */
    MOST_VARIABLES = 65535,
    MOST_VARIABLE_TABLES = 32768,
    /* It keeps each of these in one block of at most 16 MiB, with a little more. */
    MOST_LINES = 2000000,
    MOST_KEPT_BYTES = 16000000,

    EMPTY_TABLE_SIZE = 8,
};

static bool is_within(cvet_report *report, size_t count, size_t most, const char *unit)
{
    if (count > most)
        cvet_report_capacity(report, most, unit);
    return count <= most;
}

static bool is_kept_whole(cvet_attribute_kind kind)
{
    return kind == CVET_ATTRIBUTE_RuntimeVisibleAnnotations
           || kind == CVET_ATTRIBUTE_RuntimeVisibleParameterAnnotations
           || kind == CVET_ATTRIBUTE_RuntimeVisibleTypeAnnotations
           || kind == CVET_ATTRIBUTE_AnnotationDefault || kind == CVET_ATTRIBUTE_StackMapTable
           || kind == CVET_ATTRIBUTE_BootstrapMethods || kind == CVET_ATTRIBUTE_Record;
}

static bool check_attributes(cvet_attributes attributes, cvet_report *report)
{
    for (size_t i = 0; i < attributes.count; i++)
        if (is_kept_whole(attributes.items[i].kind)
            && !is_within(report, attributes.items[i].body.size, MOST_KEPT_BYTES,
                          "bytes in an attribute"))
            return false;
    return true;
}

typedef struct {
    size_t tables, rows;
} totals;

static totals add_up(const cvet_code *code, cvet_attribute_kind kind)
{
    totals sum = {0};
    for (size_t i = 0; i < code->attributes.count; i++) {
        if (code->attributes.items[i].kind == kind) {
            sum.tables++;
            sum.rows += cvet_u2(code->attributes.items[i].body.data);
        }
    }
    return sum;
}

static bool check_code(const cvet_code *code, cvet_report *report)
{
    totals variables = add_up(code, CVET_ATTRIBUTE_LocalVariableTable);
    return is_within(report, variables.rows, MOST_VARIABLES, "LocalVariableTable rows in a method")
           && is_within(report, variables.tables, MOST_VARIABLE_TABLES,
                        "LocalVariableTables in a method")
           && is_within(report, add_up(code, CVET_ATTRIBUTE_LocalVariableTypeTable).tables,
                        MOST_VARIABLE_TABLES, "LocalVariableTypeTables in a method")
           && is_within(report, add_up(code, CVET_ATTRIBUTE_LineNumberTable).rows, MOST_LINES,
                        "LineNumberTable rows in a method")
           && check_attributes(code->attributes, report);
}

static bool check_members(cvet_members members, cvet_report *report)
{
    for (size_t i = 0; i < members.count; i++) {
        const cvet_member *member = &members.items[i];
        if (!check_attributes(member->attributes, report)
            || (member->code && !check_code(member->code, report)))
            return false;
    }
    return true;
}

bool cvet_check_table_sizes(const cvet_class *view, cvet_report *report)
{
    return CVET_IS_TOO_SMALL(view->bytes.size <= (size_t)MOST_VARIABLE_TABLES * EMPTY_TABLE_SIZE)
           || (check_members(view->fields, report) && check_members(view->methods, report)
               && check_attributes(view->attributes, report));
}
