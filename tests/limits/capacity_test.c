/* Each side of the sizes that HotSpot has no room for. */
#include "tests/limits/edge.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    GROUP = 250, /* of names, descriptors or parameters */
    CALLS_PER_METHOD = 13000,
    METHODS_PER_TYPE = 49999,
};

static unsigned at_most(unsigned count, unsigned most)
{
    return count < most ? count : most;
}

static void variable_rows(jar *j, unsigned n)
{
    begin_only_method(j, "()V");
    EACH (table, 2) {
        unsigned rows = (n + table) / 2;
        uint16_t name = utf8(j, table ? "a" : "b");
        uint16_t type = utf8(j, "I");
        PUT(&j->table, U2(rows));
        EACH (i, rows)
            PUT(&j->table, U2(0), U2(1), U2(name), U2(type), U2(i));
        add_attribute(j, &j->method->attributes, "LocalVariableTable");
    }
    end_only_method(j);
}

static void empty_tables(jar *j, unsigned n, const char *name)
{
    begin_only_method(j, "()V");
    EACH (i, n) {
        PUT(&j->table, U2(0));
        add_attribute(j, &j->method->attributes, name);
    }
    end_only_method(j);
}

static void variable_tables(jar *j, unsigned n)
{
    empty_tables(j, n, "LocalVariableTable");
}

static void type_tables(jar *j, unsigned n)
{
    empty_tables(j, n, "LocalVariableTypeTable");
}

static void line_rows(jar *j, unsigned n)
{
    begin_only_method(j, "()V");
    for (unsigned rows; (rows = at_most(n, LONGEST)) > 0; n -= rows) {
        PUT(&j->table, U2(rows));
        EACH (i, rows)
            PUT(&j->table, U2(0), U2(i % 2 * LONGEST));
        add_attribute(j, &j->method->attributes, "LineNumberTable");
    }
    end_only_method(j);
}

static void add_annotation_bytes(jar *j, unsigned n, cvet_model_attributes *attributes)
{
    cvet_put_bytes(&j->table, cvet_bytes_of(repeat(j, "?", n)));
    add_attribute(j, attributes, "RuntimeVisibleAnnotations");
    end_class(j);
}

static void class_annotation(jar *j, unsigned n)
{
    begin_class(j, "T", OBJECT);
    add_annotation_bytes(j, n, &j->model.attributes);
}

static void field_annotation(jar *j, unsigned n)
{
    begin_class(j, "T", OBJECT);
    add_annotation_bytes(j, n, &add_field(j, 0, "f", "I")->attributes);
}

static void call_sites(jar *j, unsigned n)
{
    begin_class(j, "T", OBJECT);
    uint64_t bootstrap = reference(j, CVET_TAG_Methodref, "T", "b", "()V");
    uint16_t handle = cvet_pool_number(&j->model, CVET_TAG_MethodHandle, 6 << 16 | bootstrap);
    uint16_t site = cvet_pool_number(
        &j->model, CVET_TAG_InvokeDynamic,
        cvet_pool_name_and_type(&j->model, CVET_LITERAL("s"), CVET_LITERAL("()V")));
    PUT(&j->table, U2(1), U2(handle), U2(0));
    add_attribute(j, &j->model.attributes, "BootstrapMethods");
    for (unsigned calls; (calls = at_most(n, CALLS_PER_METHOD)) > 0; n -= calls) {
        begin_method(j, STATIC, TEXT(j, "m%u", n), "()V");
        EACH (i, calls)
            EMIT(j, OP(invokedynamic), U2(site), U2(0));
        EMIT(j, OP(return ));
        end_method(j);
    }
    end_class(j);
}

static void parameter_classes(jar *j, unsigned n)
{
    begin_class(j, "T", OBJECT);
    EACH (i, n / GROUP) {
        begin_method(j, STATIC, "m", taking_classes(j, i * GROUP, GROUP));
        EMIT(j, OP(return ));
        end_method(j);
    }
    end_class(j);
}

static void array_name(jar *j, unsigned n)
{
    begin_only_method(j, "()V");
    uint16_t element = class_named(j, repeat(j, "a", n - strlen("[L;")));
    EMIT(j, OP(iconst_0), OP(anewarray), U2(element));
    end_only_method(j);
}

static void add_methods(jar *j, unsigned count, unsigned flags)
{
    EACH (i, count)
        cvet_add_member(&j->model, &j->model.methods, (uint16_t)flags,
                        cvet_bytes_of(TEXT(j, "m%u", i % GROUP)),
                        cvet_bytes_of(TEXT(j, "(LT%u;)V", i / GROUP)));
}

/* Each is reached by two paths. */
static void large_interfaces(jar *j, unsigned n)
{
    EACH (i, n) {
        begin_class(j, TEXT(j, "I%u", i), OBJECT);
        j->model.access_flags = INTERFACE;
        add_methods(j, METHODS_PER_TYPE, CVET_ACC_PUBLIC | CVET_ACC_ABSTRACT);
        end_class(j);
    }
    EACH (level, 2) {
        begin_class(j, level ? "T" : "S", level ? "S" : OBJECT);
        EACH (i, n)
            implement(j, TEXT(j, "I%u", i));
        end_class(j);
    }
}

static void large_superclasses(jar *j, unsigned n)
{
    EACH (i, n) {
        begin_class(j, TEXT(j, "C%u", i), i ? TEXT(j, "C%u", i - 1) : OBJECT);
        add_methods(j, METHODS_PER_TYPE, CVET_ACC_NATIVE);
        end_class(j);
    }
}

/* HotSpot adds one for hasNext, and one for next. */
static void own_methods(jar *j, unsigned n)
{
    begin_class(j, "T", OBJECT);
    implement(j, "java/util/Iterator");
    add_methods(j, n, CVET_ACC_NATIVE);
    end_class(j);
}

typedef struct {
    const char *message; /* a part of it */
    void (*build)(jar *, unsigned);
    unsigned fitting, too_large;
    uint16_t version;
    cvet_status verdict;
} boundary;

static boundary boundaries[] = {
    {"65535 LocalVariableTable rows", variable_rows, 65535, 65536, 52, CVET_REFUSED},
    {"32768 LocalVariableTables", variable_tables, 32768, 32769, 52, CVET_REFUSED},
    {"32768 LocalVariableTypeTables", type_tables, 32768, 32769, 52, CVET_REFUSED},
    {"2000000 LineNumberTable rows", line_rows, 2000000, 2000001, 52, CVET_REFUSED},
    {"16000000 bytes in an attribute", class_annotation, 16000000, 16000001, 52, CVET_REFUSED},
    {"bytes in an attribute", field_annotation, 16000000, 16000001, 52, CVET_REFUSED},
    {"1048575 invokedynamic", call_sites, 1048575, 1048576, 52, CVET_REFUSED},
    {"60000 class names", parameter_classes, 59750, 60000, 49, CVET_REFUSED},
    {"65535 bytes in an array's name", array_name, 65535, 65536, 52, CVET_REFUSED},
    {"1000000 supertypes and inherited methods", large_interfaces, 19, 20, 52, CVET_REFUSED},
    {"inherited methods", large_superclasses, 19, 20, 52, CVET_REFUSED},
    {"past 65535 methods", own_methods, 65533, 65534, 52, CVET_INVALID},
};

static void only_the_larger_fails(void **state)
{
    const boundary *b = *state;
    assert_int_equal(scan_built(b->build, b->version, b->fitting).status, CVET_OK);
    edge_outcome larger = scan_built(b->build, b->version, b->too_large);
    assert_int_equal(larger.status, b->verdict);
    assert_non_null(strstr(larger.message, b->message));
}

int main(void)
{
    struct CMUnitTest tests[CVET_COUNT_OF(boundaries)];
    for (size_t i = 0; i < CVET_COUNT_OF(boundaries); i++)
        tests[i] = (struct CMUnitTest){boundaries[i].message, only_the_larger_fails,
                                       .initial_state = &boundaries[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
