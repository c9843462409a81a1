/* What a JVM cannot show: messages, causes, ownership, pins and callbacks. */
#include "tests/runtime/engine.h"
#include "tests/runtime/fixture.h"
#include "tests/support/files.h"

#include <stdlib.h>

static test_engine engine;
static cvet_runtime *runtime;
static cvet_loader *app;
static const cvet_error *error;

static int set_up(void **state)
{
    (void)state;
    engine = (test_engine){.arena = test_arena, .said = ""};
    engine.runtime = runtime = new_runtime((cvet_runtime_options){.engine = hooks_of(&engine)});
    app = cvet_runtime_loader(runtime, CVET_TIER_APPLICATION);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    cvet_runtime_destroy(runtime);
    return 0;
}

/* Also releases the error. */
static void assert_error(const char *name, const char *message)
{
    assert_string_equal(error ? error->name : "no error", name);
    if (error && !strstr(error->message, message))
        fail_msg("\"%s\" lacks \"%s\"", error->message, message);
    cvet_error_release(error);
}

static cvet_loader *loader_of(const char *name, cvet_loader *parent, const char *source)
{
    cvet_loader_options options = {name, .delegation.order = CVET_CHILD_FIRST};
    return new_loader(parent, options, assemble_files(source));
}

static cvet_loader *loader_over(const char *path)
{
    return new_loader(app, (cvet_loader_options){path, .paths = STRINGS(path)}, (file_list){0});
}

static const char *leaks(void)
{
    const char *text = "";
    for (const cvet_leak *leak = cvet_runtime_leaks(runtime, test_arena, NULL); leak;
         leak = leak->next)
        text = cvet_format(test_arena, "%s%s: %d %s %s; ", text, leak->loader, leak->kind,
                           leak->pin, leak->class_name ? leak->class_name : "-");
    return text;
}

TEST(a_failed_cast_names_both_loaders_and_both_jars)
{
    save_jar("one.jar", assemble_files("class public demo/X"));
    save_jar("a:b.jar", assemble_files("class public demo/X"));
    cvet_loader *one = loader_over("one.jar");
    cvet_loaded_class *x = must_load(one, "demo.X");
    assert_ptr_equal(x, must_load(one, "demo/X"));
    assert_false(cvet_class_check_cast(x, must_load(loader_over("a:b.jar"), "demo.X"), &error));
    assert_error("java.lang.ClassCastException",
                 "demo.X (loader 'one.jar', from one.jar) cannot be cast to demo.X (loader "
                 "'a:b.jar', from a:b.jar)");
}

TEST(a_class_tells_of_itself)
{
    cvet_loader *loader =
        loader_of("l", app,
                  "interface I\nclass public a/\xC3\xA9 implements java/io/Closeable\n"
                  "method public close ()V | return");
    cvet_loaded_class *loaded = must_load(loader, "a.\xC3\xA9");
    assert_string_equal(cvet_class_name(cvet_class_interface(loaded, 0)), "java.io.Closeable");
    assert_null(cvet_class_interface(loaded, 1));
    assert_string_equal(cvet_class_source(cvet_class_superclass(loaded)), "jrt:/java.base");
    assert_int_equal(cvet_class_state(loaded), CVET_STATE_LOADED);
    assert_true(cvet_class_link(loaded, NULL));
    assert_int_equal(cvet_class_state(loaded), CVET_STATE_LINKED);
    cvet_class_member close = cvet_class_find_member(loaded, "close", "()V", NULL);
    assert_ptr_equal(close.declaration, cvet_class_view(loaded, NULL)->methods.items);
    assert_int_equal(close.declaration->code->bytes.data[0], CVET_OP_return);

    cvet_loaded_class *array = must_load(loader, "[[LI;");
    assert_string_equal(cvet_class_name(cvet_class_component(array)), "[LI;");
    assert_int_equal(cvet_class_flags(array), CVET_ACC_FINAL | CVET_ACC_ABSTRACT);
    assert_null(cvet_class_view(array, &error));
    assert_error("bad argument", "no class file");
    assert_string_equal(cvet_loader_name(cvet_loader_parent(cvet_loader_parent(app))), "bootstrap");
}

TEST(a_class_keeps_the_bytes_that_were_verified)
{
    save_directory("kept", assemble_files("class public X\nmethod static m ()V | return"));
    cvet_loaded_class *x = must_load(loader_over("kept"), "X");
    save_directory("kept",
                   assemble_files("class public X\nmethod static m ()V | iconst_0 | athrow"));
    assert_true(cvet_class_link(x, NULL));
    assert_int_equal(cvet_class_view(x, NULL)->methods.items[0].code->bytes.size, 1);
    assert_false(cvet_class_link(must_load(loader_over("kept"), "X"), &error));
    assert_error("java.lang.VerifyError",
                 "X (loader 'kept', from kept/X.class), in m()V at pc 1: ");
}

TEST(later_failures_keep_the_original_cause)
{
    cvet_loaded_class *x = must_load(
        loader_of("l", app,
                  "class public X\nmethod static <clinit> ()V | make java/lang/Exception | athrow"),
        "X");
    assert_false(cvet_class_initialize(x, NULL));
    assert_int_equal(cvet_class_state(x), CVET_STATE_ERRONEOUS);
    assert_false(cvet_class_initialize(x, &error));
    assert_int_equal(error->cause->kind, CVET_JVM_ExceptionInInitializerError);
    assert_string_equal(error->cause->cause->name, "java.lang.Exception");
    assert_error("java.lang.NoClassDefFoundError", "Could not initialize class X");
}

TEST(the_host_can_ask_what_pins_a_loader)
{
    cvet_loader *parent = loader_of("parent", app, "class public X");
    cvet_loader *child = loader_of("child", parent, "class public Y extends X");
    cvet_hold *hold = cvet_class_hold(must_load(child, "Y"), "a thread");
    cvet_class_check_cast(must_load(parent, "X"), must_load(child, "Y"), &error);
    assert_string_equal(leaks(), "");
    assert_false(cvet_loader_release(parent));
    assert_false(cvet_loader_release(child));
    assert_string_equal(leaks(), "parent: 0 child -; parent: 2 java.lang.ClassCastException X; "
                                 "child: 1 a thread Y; ");
    cvet_error_release(error);
    assert_string_equal(leaks(), "parent: 0 child -; child: 1 a thread Y; ");
    cvet_hold_release(hold);
    assert_string_equal(leaks(), "");
    assert_false(cvet_loader_release(app));
}

TEST(errors_and_holds_outlive_the_runtime)
{
    cvet_loaded_class *x = must_load(loader_of("l", app, "class public X"), "X");
    cvet_hold *hold = cvet_class_hold(x, NULL);
    cvet_class_check_cast(x, must_load(app, "[I"), &error);
    cvet_runtime_destroy(runtime);
    runtime = NULL;
    assert_null(error->subject);
    assert_error("java.lang.ClassCastException", "int[]");
    cvet_hold_release(hold);
}

TEST(a_released_loader_no_longer_constrains_its_parent)
{
    cvet_loader *parent = loader_of("parent", app,
                                    "class public V\nclass public Sub extends V\n"
                                    "class public Base\nmethod public m (LV;)V | return");
    cvet_loader *child = loader_of("child", parent,
                                   "class public V\nclass public Heir extends Base\n"
                                   "method public m (LV;)V | return");
    assert_true(cvet_class_link(must_load(child, "Heir"), NULL));
    must_load(child, "V");
    assert_null(cvet_loader_load(parent, "Sub", &error));
    assert_error("java.lang.LinkageError",
                 "loader 'parent' would load V (loader 'parent', from "
                 "memory), but is bound to V (loader 'child', from memory)");
    assert_true(cvet_loader_release(child));
    must_load(parent, "Sub");
}

typedef struct {
    file_list files;
    cvet_loader *loader;
    const char *log;
} nosy_host;

static void note(nosy_host *host, const char *verb, const char *object)
{
    host->log = cvet_format(test_arena, "%s%s %s; ", host->log, verb, object);
}

static void find_nosily(void *context, const char *path, cvet_request *request)
{
    nosy_host *host = context;
    note(host, "find", path);
    if (strcmp(path, "Base.class") == 0) {
        must_load(host->loader, "Helper");
        assert_null(cvet_loader_load(host->loader, "Base", &error));
        assert_error("java.lang.ClassCircularityError", "callback");
    }
    find_in_list(&host->files, path, request);
}

static void link_when_loaded(void *context, cvet_loaded_class *loaded)
{
    nosy_host *host = context;
    if (cvet_class_loader(loaded) == host->loader && cvet_class_link(loaded, NULL))
        note(host, "loaded", cvet_class_name(must_load(host->loader, cvet_class_name(loaded))));
}

static void note_unloading(void *context, cvet_loaded_class *loaded)
{
    note(context, "unloading", cvet_class_name(loaded));
}

static void note_freed(void *context)
{
    note(context, "freed", "it");
}

TEST(callbacks_may_call_the_library_and_are_asked_once)
{
    nosy_host host = {
        assemble_files("class public Helper\nclass public Base\nclass public X extends Base"), NULL,
        ""};
    cvet_runtime *own = new_runtime(
        (cvet_runtime_options){.engine = {&host, link_when_loaded, note_unloading, NULL}});
    cvet_loader_options options = {.find = find_nosily, .freed = note_freed, .context = &host};
    host.loader = new_loader(cvet_runtime_loader(own, CVET_TIER_PLATFORM), options, (file_list){0});
    for (int i = 0; i < 2; i++) {
        must_load(host.loader, "X");
        assert_null(cvet_loader_load(host.loader, "Gone", NULL));
        assert_null(cvet_loader_load(host.loader, "../secret", NULL));
    }
    assert_true(cvet_loader_release(host.loader));
    assert_string_equal(host.log,
                        "find X.class; find Base.class; find Helper.class; loaded Helper; "
                        "loaded Base; loaded X; find Gone.class; unloading X; "
                        "unloading Base; unloading Helper; freed it; ");
    cvet_runtime_destroy(own);
}

TEST(the_outline_does_not_answer_for_what_it_omits)
{
    cvet_loaded_class *x = must_load(loader_of("l", app,
                                               "class public X extends java/util/ArrayList\n"
                                               "constant Methodref X size ()I"),
                                     "X");
    assert_null(
        cvet_class_resolve_member(x, constant_for(x, CVET_TAG_Methodref, "X"), &error).holder);
    assert_error("incomplete", "needs a JDK: name one, or set JAVA_HOME");
    assert_null(cvet_loader_load(app, "jdk.internal.misc.VM", &error));
    assert_error("incomplete", "loading jdk.internal.misc.VM needs a JDK");
}

TEST(a_jdk_is_found_by_java_home_and_then_by_the_path)
{
    cvet_write_file_or_exit("jdk/bin/java", CVET_LITERAL(""));
    cvet_write_file_or_exit("jdk/lib/modules", CVET_LITERAL("no image"));
    cvet_write_file_or_exit("shim/bin/java", CVET_LITERAL(""));
    assert_int_equal(setenv("JAVA_HOME", "nowhere", 1) | setenv("PATH", "shim/bin:jdk/bin", 1), 0);
    assert_null(cvet_runtime_create(NULL, &error));
    assert_non_null(strstr(error->message, "nowhere"));
    cvet_error_release(error);
    assert_int_equal(unsetenv("JAVA_HOME"), 0);
    assert_null(cvet_runtime_create(NULL, &error));
    assert_non_null(strstr(error->message, "/jdk/lib/modules"));
    cvet_error_release(error);
    assert_int_equal(unsetenv("PATH"), 0);
    cvet_runtime *on_outline = cvet_runtime_create(NULL, &error);
    assert_null(error);
    cvet_runtime_destroy(on_outline);
}

TEST(wrong_calls_and_limits_are_named)
{
    cvet_loaded_class *x = must_load(loader_of("l", app, "class public X\nfield static f I"), "X");
    assert_null(cvet_class_resolve_class(x, 0, &error));
    assert_error("bad argument", "constant 0 of X");
    uint16_t itself = constant_for(x, CVET_TAG_Class, "X");
    assert_ptr_equal(cvet_class_resolve_class(x, itself, NULL), x);
    cvet_class_resolve_member(x, itself, &error);
    assert_error("bad argument", "is no field or method");
    cvet_class_select_method(x, cvet_class_find_member(x, "f", "I", NULL), &error);
    assert_error("bad argument", "only an instance method");
    assert_null(cvet_loader_define(cvet_loader_parent(app), CVET_LITERAL(""), NULL, &error));
    assert_error("bad argument", "only the JDK's classes");
    assert_null(cvet_loader_define(app, CVET_LITERAL(""), "upload", &error));
    assert_error("java.lang.ClassFormatError", "from upload");
    assert_null(cvet_loader_load(app, cvet_format(test_arena, "%070000d", 0), &error));
    assert_error("java.lang.ClassNotFoundException", "000...");

    cvet_loader *deepest = app;
    for (int i = 0; i < CVET_MOST_NESTED_LOADERS; i++)
        deepest = cvet_loader_create(deepest, NULL, NULL);
    must_load(deepest, "java.lang.String");
    assert_null(cvet_loader_create(deepest, NULL, &error));
    assert_error("refused", "nested more than 256 deep");

    cvet_runtime *small = new_runtime((cvet_runtime_options){.limits.class_bytes = 9});
    cvet_loader *loader =
        loader_of("l", cvet_runtime_loader(small, CVET_TIER_PLATFORM), "class public X");
    assert_null(cvet_loader_load(loader, "X", &error));
    assert_error("refused", "class-bytes");
    assert_null(cvet_loader_resource(loader, "X.class", test_arena, &error));
    assert_error("refused", "class-bytes");
    cvet_runtime_destroy(small);
}

#define IN_RUNTIME(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_RUNTIME(a_failed_cast_names_both_loaders_and_both_jars),
        IN_RUNTIME(a_class_tells_of_itself),
        IN_RUNTIME(a_class_keeps_the_bytes_that_were_verified),
        IN_RUNTIME(later_failures_keep_the_original_cause),
        IN_RUNTIME(the_host_can_ask_what_pins_a_loader),
        IN_RUNTIME(errors_and_holds_outlive_the_runtime),
        IN_RUNTIME(a_released_loader_no_longer_constrains_its_parent),
        IN_RUNTIME(callbacks_may_call_the_library_and_are_asked_once),
        IN_RUNTIME(the_outline_does_not_answer_for_what_it_omits),
        IN_RUNTIME(a_jdk_is_found_by_java_home_and_then_by_the_path),
        IN_RUNTIME(wrong_calls_and_limits_are_named),
    };
    return RUN_TESTS(tests);
}
