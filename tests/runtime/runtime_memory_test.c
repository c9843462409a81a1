/* Memory goes back when a loader does, and running out of it changes no answer. */
#include "tests/runtime/fixture.h"
#include "tests/support/meter.h"

static const char host_classes[] =
    "class public Value\n"
    "interface public Api | method public m (LValue;)V | return\n"
    "class public Base | method public static s (LValue;)V | return\n";
static const char plugin_classes[] =
    "class public Impl extends Base implements Api\n"
    "  constant Methodref Base s (LValue;)V | constant Class [LValue; | constant Class Gone\n"
    "  method public m (LValue;)V | return\n"
    "  method static widen (LImpl;)LBase; | aload_0 | areturn\n"
    "class public Orphan extends Gone\n"
    "class public Unsound | method static m ()V | iconst_0 | athrow\n"
    "class public Throws | method static <clinit> ()V | return\n";

typedef struct {
    cvet_runtime *runtime;
    cvet_loader *host;
    file_list plugin_files;
    cvet_arena *arena;
    const cvet_error *error;
} story;

static const cvet_error *initialize(void *context, cvet_loaded_class *loaded,
                                    const cvet_member *clinit)
{
    (void)loaded;
    cvet_error model = {.name = "demo.Oops", .is_exception = true};
    return clinit ? cvet_error_create(((story *)context)->runtime, &model) : NULL;
}

static bool should_retry(story *s, cvet_jvm_error expected)
{
    bool lacked_memory = s->error && s->error->status == CVET_NO_MEMORY;
    cvet_jvm_error kind = s->error ? s->error->kind : CVET_JVM_Nothing;
    if (!lacked_memory && (kind != expected || (s->error && !kind)))
        fail_msg("%s", s->error ? s->error->message : "there is no error");
    cvet_error_release(s->error);
    cvet_arena_reset(s->arena);
    return lacked_memory;
}

/* Makes a call until it has the memory, and then checks its error. */
#define EXPECT(kind, call)                                                                         \
    for (int tries = 0; (void)(call), should_retry(s, CVET_JVM_##kind); tries++)                   \
    assert_true(tries < 8)

static void begin(story *s, meter *counts)
{
    cvet_allocator allocator = metered(counts);
    cvet_runtime_options options = {
        .use_outline = true, .allocator = &allocator, .engine = {s, .initialize = initialize}};
    EXPECT(Nothing, s->runtime = cvet_runtime_create(&options, &s->error));
    cvet_loader_options host = {.paths = STRINGS("directory", "host.jar")};
    cvet_loader *parent = cvet_runtime_loader(s->runtime, CVET_TIER_APPLICATION);
    EXPECT(Nothing, s->host = cvet_loader_create(parent, &host, &s->error));
}

static void use_members(story *s, cvet_loaded_class *impl)
{
    const cvet_error **e = &s->error;
    EXPECT(Nothing, cvet_class_initialize(impl, e));
    EXPECT(Nothing,
           cvet_class_resolve_member(impl, constant_for(impl, CVET_TAG_Methodref, "Base"), e));
    EXPECT(Nothing,
           cvet_class_resolve_class(impl, constant_for(impl, CVET_TAG_Class, "[LValue;"), e));
    EXPECT(NoClassDefFoundError,
           cvet_class_resolve_class(impl, constant_for(impl, CVET_TAG_Class, "Gone"), e));
    cvet_class_member m;
    EXPECT(Nothing,
           m = cvet_class_find_member(cvet_class_interface(impl, 0), "m", "(LValue;)V", e));
    cvet_class_member selected;
    EXPECT(Nothing, selected = cvet_class_select_method(impl, m, e));
    assert_ptr_equal(selected.holder, impl);
    EXPECT(ClassCastException, cvet_class_check_cast(m.holder, impl, e));
}

static void reload(story *s)
{
    const cvet_error **e = &s->error;
    cvet_loader_options options = {
        "plugin",        *cvet_flink_job_delegation(), .files = s->plugin_files.items,
        .file_count = 1, .find = find_in_list,         .context = &s->plugin_files};
    cvet_loader *plugin;
    cvet_loaded_class *loaded;
    EXPECT(Nothing, plugin = cvet_loader_create(s->host, &options, e));
    EXPECT(Nothing, loaded = cvet_loader_load(plugin, "Impl", e));
    use_members(s, loaded);
    EXPECT(NoClassDefFoundError, cvet_loader_load(plugin, "Orphan", e));
    EXPECT(Nothing, loaded = cvet_loader_define(plugin, s->plugin_files.items[2].content, NULL, e));
    EXPECT(VerifyError, cvet_class_link(loaded, e));
    EXPECT(Nothing, loaded = cvet_loader_load(plugin, "Throws", e));
    EXPECT(Nothing, cvet_class_link(loaded, e));
    while (cvet_class_state(loaded) != CVET_STATE_ERRONEOUS)
        assert_false(cvet_class_initialize(loaded, NULL));
    EXPECT(NoClassDefFoundError, cvet_class_initialize(loaded, e));
    const cvet_resource_copy *copy;
    EXPECT(Nothing, copy = cvet_loader_resources(plugin, "notes.txt", s->arena, e));
    assert_non_null(copy);
    cvet_hold *hold = cvet_class_hold(loaded, "an instance");
    assert_int_equal(cvet_loader_release(plugin), !hold);
    cvet_hold_release(hold);
}

static story new_story(void)
{
    file_list host_files = assemble_files(host_classes);
    save_directory("directory", (file_list){host_files.items, 1, 1});
    assert_true(CVET_APPEND(test_arena, &host_files,
                            (cvet_memory_file){"notes.txt", CVET_LITERAL("notes")}));
    save_jar("host.jar", host_files);
    return (story){.plugin_files = assemble_files(plugin_classes),
                   .arena = cvet_arena_create(NULL)};
}

static void end(story *s, const meter *counts)
{
    cvet_runtime_destroy(s->runtime);
    assert_int_equal(counts->bytes, 0);
}

TEST(ten_thousand_reloads_leave_memory_flat)
{
    story s = new_story();
    meter counts = {0};
    begin(&s, &counts);
    reload(&s);
    size_t after_first = counts.bytes;
    for (int i = 1; i < 10000; i++)
        reload(&s);
    print_message("%zu bytes after 1 reload, %zu after 10,000\n", after_first,
                  (size_t)counts.bytes);
    assert_int_equal(counts.bytes, after_first);
    end(&s, &counts);
    cvet_arena_destroy(s.arena);
}

TEST(a_load_that_fails_again_takes_no_more_memory)
{
    meter counts = {0};
    cvet_allocator allocator = metered(&counts);
    story s = {new_runtime((cvet_runtime_options){.allocator = &allocator}), .host = NULL};
    cvet_loader *loader = new_loader(cvet_runtime_loader(s.runtime, CVET_TIER_PLATFORM),
                                     (cvet_loader_options){0}, assemble_files(plugin_classes));
    size_t settled = 0;
    for (int i = 0; i < 5000; i++) {
        assert_null(cvet_loader_load(loader, "Orphan", NULL));
        settled = i == 1 ? counts.bytes : settled;
    }
    assert_int_equal(counts.bytes, settled);
    end(&s, &counts);
}

/* Under AddressSanitizer every block of an arena is an allocation, so each can fail. */
TEST(each_allocation_fails_in_turn)
{
    story s = new_story();
    meter counts = {0};
    begin(&s, &counts);
    reload(&s);
    end(&s, &counts);
    size_t total = counts.calls;
    for (size_t n = 1; n <= total; n++) {
        counts = (meter){.first_failure = n, .last_failure = n + n % 3};
        begin(&s, &counts);
        reload(&s);
        end(&s, &counts);
    }
    print_message("%zu allocations\n", total);
    cvet_arena_destroy(s.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ten_thousand_reloads_leave_memory_flat),
        cmocka_unit_test(a_load_that_fails_again_takes_no_more_memory),
        cmocka_unit_test(each_allocation_fails_in_turn),
    };
    return RUN_TESTS(tests);
}
