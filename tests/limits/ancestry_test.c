/* Short cuts up a deep chain pass over no class that matters. Each probe is a class that depends on
 * one level of the chain, and whose name starts with its verdict. */
#include "classvet/scan.h"
#include "tests/limits/edge.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    DEPTH = 400,
    PROBES_PER_LEVEL = 10,
    PUBLIC_FINAL = CVET_ACC_PUBLIC | CVET_ACC_FINAL,
};

static const char *link_name(jar *j, unsigned level)
{
    return TEXT(j, "p%u/validLink", level);
}

/* An interface hides the field i, and a public member h, of the level before. */
static void add_link(jar *j, unsigned level)
{
    begin_class(j, link_name(j, level), level ? link_name(j, level - 1) : OBJECT);
    add_native(j, PUBLIC_FINAL, TEXT(j, "open%u", level), "()V");
    add_native(j, CVET_ACC_FINAL, TEXT(j, "local%u", level), "()V");
    add_native(j, CVET_ACC_PROTECTED, TEXT(j, "m%u", level), "()V");
    add_field(j, CVET_ACC_PROTECTED, TEXT(j, "f%u", level), "I");
    add_field(j, CVET_ACC_PROTECTED, TEXT(j, "h%u", level + 1), "I");
    add_field(j, CVET_ACC_PUBLIC, TEXT(j, "h%u", level), "I");
    add_field(j, CVET_ACC_PROTECTED, TEXT(j, "i%u", level + 1), "I");
    if (level % 16 == 0)
        implement(j, TEXT(j, "q/validConstants%u", level));
    end_class(j);

    begin_class(j, TEXT(j, "q/validConstants%u", level), OBJECT);
    j->model.access_flags = INTERFACE;
    add_field(j, PUBLIC_FINAL | STATIC, TEXT(j, "i%u", level), "I");
    end_class(j);
}

static void override(jar *j, const char *name, const char *method)
{
    begin_class(j, name, link_name(j, DEPTH - 1));
    add_native(j, CVET_ACC_PUBLIC, method, "()V");
    end_class(j);
}

static void use(jar *j, const char *name, cvet_tag tag, const char *member)
{
    const char *last = link_name(j, DEPTH - 1);
    begin_class(j, name, last);
    begin_method(j, STATIC, "use", TEXT(j, "(L%s;)V", last));
    if (tag == CVET_TAG_Fieldref)
        EMIT(j, OP(aload_0), OP(getfield), U2(reference(j, tag, last, member, "I")), OP(return ));
    else
        EMIT(j, OP(aload_0), OP(invokevirtual), U2(reference(j, tag, last, member, "()V")),
             OP(return ));
    end_method(j);
    end_class(j);
}

static void convert(jar *j, const char *name, unsigned from, unsigned to)
{
    begin_class(j, name, OBJECT);
    begin_method(j, STATIC, "m", TEXT(j, "(L%s;)L%s;", link_name(j, from), link_name(j, to)));
    EMIT(j, OP(aload_0), OP(areturn));
    end_method(j);
    end_class(j);
}

static void add_probes(jar *j, unsigned level)
{
    override(j, TEXT(j, "q/invalidOpen%u", level), TEXT(j, "open%u", level));
    override(j, TEXT(j, "p%u/invalidLocal", level), TEXT(j, "local%u", level));
    override(j, TEXT(j, "q/validLocal%u", level), TEXT(j, "local%u", level));
    use(j, TEXT(j, "q/invalidCall%u", level), CVET_TAG_Methodref, TEXT(j, "m%u", level));
    use(j, TEXT(j, "q/invalidField%u", level), CVET_TAG_Fieldref, TEXT(j, "f%u", level));
    use(j, TEXT(j, "p%u/validField", level), CVET_TAG_Fieldref, TEXT(j, "f%u", level));
    use(j, TEXT(j, "q/validHidden%u", level), CVET_TAG_Fieldref, TEXT(j, "h%u", level));
    use(j, TEXT(j, "q/%sConstant%u", level % 16 ? "invalid" : "valid", level), CVET_TAG_Fieldref,
        TEXT(j, "i%u", level));
    convert(j, TEXT(j, "q/validUp%u", level), DEPTH - 1, level);
    convert(j, TEXT(j, "q/%sDown%u", level == DEPTH - 1 ? "valid" : "invalid", level), level,
            DEPTH - 1);
}

static void build(jar *j, unsigned depth)
{
    EACH (level, depth) {
        add_link(j, level);
        add_probes(j, level);
    }
}

static void count_if_right(void *context, const cvet_record *record)
{
    size_t *right = context;
    const char *verdict = cvet_status_name(record->status);
    const char *simple_name = strchr(record->class_name, '.') + 1;
    if (strncmp(simple_name, verdict, strlen(verdict)) == 0)
        ++*right;
    else
        print_error("%s is %s\n", record->class_name, verdict);
}

static void every_level_is_seen(void **state)
{
    (void)state;
    cvet_arena *arena = cvet_arena_create(NULL);
    cvet_input input = {"deep.jar",
                        build_edge(arena, &(edge){.build = build, .version = 52}, DEPTH)};
    size_t right = 0;
    cvet_status status = cvet_scan(&(cvet_scan_options){.inputs = &input, .input_count = 1},
                                   &(cvet_scan_observer){&right, count_if_right, NULL});
    cvet_arena_destroy(arena);
    assert_int_equal(status, CVET_INVALID);
    assert_int_equal(right, DEPTH * (2 + PROBES_PER_LEVEL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_level_is_seen)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
