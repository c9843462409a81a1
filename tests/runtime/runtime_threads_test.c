/* Threads that race get one answer, and the host is asked once. Run this under ThreadSanitizer. */
#include "tests/runtime/fixture.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    THREADS = 6,
    CLASSES = 40, /* each extends the one before, and the last one's initialiser fails */
    ROUNDS = 30,
};

static cvet_runtime *runtime;
static cvet_loader *shared;
static file_list shared_files, child_files;
static pthread_barrier_t start;
static atomic_int asked[CLASSES], announced[CLASSES], wrong;
static int initialized[CLASSES]; /* ordered only by the library */
static _Atomic(cvet_loaded_class *) seen[CLASSES];

/* cmocka's own checks are for one thread. */
#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (void)(wrong += fprintf(stderr, "line %d fails\n", __LINE__) != 0))

static int number_in(const char *name)
{
    return name[0] == 'C' ? (int)strtol(name + 1, NULL, 10) : -1;
}

static void find(void *context, const char *path, cvet_request *request)
{
    if (number_in(path) >= 0)
        asked[number_in(path)]++;
    sched_yield();
    find_in_list(context, path, request);
}

static void announce(void *context, cvet_loaded_class *loaded)
{
    (void)context;
    if (number_in(cvet_class_name(loaded)) >= 0)
        announced[number_in(cvet_class_name(loaded))]++;
}

static const cvet_error *initialize(void *context, cvet_loaded_class *loaded,
                                    const cvet_member *clinit)
{
    (void)context, (void)clinit;
    int number = number_in(cvet_class_name(loaded));
    if (number < 0)
        return NULL;
    CHECK(cvet_class_initialize(loaded, NULL) && (number == 0 || initialized[number - 1] == 1));
    sched_yield();
    initialized[number]++;
    cvet_error model = {.name = "demo.Oops", .is_exception = true};
    return number == CLASSES - 1 ? cvet_error_create(runtime, &model) : NULL;
}

static void use_shared_class(cvet_loader *loader, int number)
{
    char name[32];
    (void)snprintf(name, sizeof name, "[LC%d;", number);
    cvet_loaded_class *array = cvet_loader_load(loader, name, NULL);
    cvet_loaded_class *earlier = atomic_exchange(&seen[number], array);
    CHECK(array && (!earlier || earlier == array));
    cvet_loaded_class *loaded = cvet_class_component(array);
    CHECK(cvet_class_resolve_member(loaded, constant_for(loaded, CVET_TAG_Methodref, "Base"), NULL)
              .holder);
    const cvet_error *error;
    CHECK(cvet_class_initialize(loaded, &error) == (number < CLASSES - 1));
    CHECK(initialized[number] == 1);
    cvet_error_release(error);
}

static void *race(void *argument)
{
    int thread = *(int *)argument;
    cvet_arena *arena = cvet_arena_create(NULL);
    cvet_loader_options options = {.files = child_files.items, .file_count = child_files.count};
    pthread_barrier_wait(&start);
    for (int i = 0; i < CLASSES; i++) {
        cvet_loader *child = cvet_loader_create(shared, &options, NULL);
        use_shared_class(child, (i * (thread % 2 ? 1 : 7) + thread / 2 * 13) % CLASSES);
        cvet_loaded_class *heir = cvet_loader_load(child, "Heir", NULL);
        CHECK(heir && cvet_class_initialize(heir, NULL));
        CHECK(cvet_loader_resource(child, "Base.class", arena, NULL));
        cvet_hold *hold = cvet_class_hold(heir, "running");
        CHECK(!cvet_loader_release(child) && cvet_runtime_leaks(runtime, arena, NULL));
        cvet_hold_release(hold);
    }
    cvet_arena_destroy(arena);
    return NULL;
}

static void run_threads(unsigned count, void *(*body)(void *))
{
    pthread_t threads[THREADS];
    int numbers[THREADS];
    pthread_barrier_init(&start, NULL, count);
    for (unsigned i = 0; i < count; i++) {
        numbers[i] = (int)i;
        assert_int_equal(pthread_create(&threads[i], NULL, body, &numbers[i]), 0);
    }
    for (unsigned i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&start);
    assert_int_equal(wrong, 0);
}

TEST(racing_threads_agree)
{
    save_jar("base.jar", assemble_files("class public Base | method public m (LValue;)V | return"));
    const char *source = "";
    for (int i = 0; i < CLASSES; i++)
        source = cvet_format(
            test_arena, "%sclass public C%d extends %s | constant Methodref Base m (LValue;)V\n",
            source, i, i ? cvet_format(test_arena, "C%d", i - 1) : "Base");
    shared_files = assemble_files(source);
    child_files =
        assemble_files("class public Heir extends C0 | method public m (LValue;)V | return");
    for (int round = 0; round < ROUNDS; round++) {
        runtime = new_runtime(
            (cvet_runtime_options){.class_path = STRINGS("base.jar"),
                                   .engine = {.loaded = announce, .initialize = initialize}});
        shared = new_loader(cvet_runtime_loader(runtime, CVET_TIER_APPLICATION),
                            (cvet_loader_options){.find = find, .context = &shared_files},
                            (file_list){0});
        run_threads(THREADS, race);
        for (int i = 0; i < CLASSES; i++) {
            assert_true(asked[i] == 1 && announced[i] == 1 && initialized[i] == 1);
            asked[i] = announced[i] = initialized[i] = 0;
            seen[i] = NULL;
        }
        assert_true(cvet_loader_release(shared));
        cvet_runtime_destroy(runtime);
    }
}

static atomic_int circles;

static void find_after_the_other(void *context, const char *path, cvet_request *request)
{
    pthread_barrier_wait(&start);
    const cvet_error *error;
    cvet_loader_load(shared, path[0] == 'A' ? "B" : "A", &error);
    circles += error && error->kind == CVET_JVM_ClassCircularityError;
    cvet_error_release(error);
    find_in_list(context, path, request);
}

static void *load_own(void *argument)
{
    CHECK(cvet_loader_load(shared, *(int *)argument ? "A" : "B", NULL));
    return NULL;
}

TEST(callbacks_that_wait_for_each_other_do_not_deadlock)
{
    shared_files = assemble_files("class public A\nclass public B");
    runtime = new_runtime((cvet_runtime_options){0});
    shared =
        new_loader(cvet_runtime_loader(runtime, CVET_TIER_APPLICATION),
                   (cvet_loader_options){.find = find_after_the_other, .context = &shared_files},
                   (file_list){0});
    run_threads(2, load_own);
    assert_int_equal(circles, 1);
    cvet_runtime_destroy(runtime);
}

int main(void)
{
    /* Otherwise libzip makes glibc reload the zone, under a lock that the sanitizer cannot see. */
    (void)setenv("TZ", "UTC0", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(racing_threads_agree),
        cmocka_unit_test(callbacks_that_wait_for_each_other_do_not_deadlock),
    };
    return RUN_TESTS(tests);
}
