#include "tests/store/fixture.h"

#include "loader/parallel.h"
#include "tests/support/files.h"

#include <stdatomic.h>

enum {
    THREADS = 16,
    LEASES = 2000,
};

typedef struct {
    cvet_store *store;
    cvet_runtime *runtime;
    cvet_library_cache *cache;
    atomic_int loaded, unloaded, faults;
    cvet_loader *expected; /* or NULL */
} platform;

static void count_load(void *context, cvet_loaded_class *loaded)
{
    ((platform *)context)->loaded += strcmp(cvet_class_name(loaded), "A") == 0;
}

static void count_unload(void *context, cvet_loaded_class *loaded)
{
    ((platform *)context)->unloaded += strcmp(cvet_class_name(loaded), "A") == 0;
}

static void add(platform *p, const char *source, const char *manifest)
{
    cvet_bytes jar = cvet_jar_of(p->store->arena, source, manifest);
    assert_in_range(cvet_add_jar(p->store, "job", jar), CVET_OK, CVET_INCOMPLETE);
}

static const char *write_jar(platform *p, const char *source)
{
    const char *path = cvet_format(p->store->arena, "%s.jar", p->store->directory);
    cvet_write_file_or_exit(path, cvet_jar_of(p->store->arena, source, NULL));
    return path;
}

static void start(platform *p, cvet_strings host, const cvet_delegation *delegation)
{
    cvet_runtime_options options = {.use_outline = true,
                                    .class_path = host,
                                    .engine = {p, count_load, .unloading = count_unload}};
    assert_non_null(p->runtime = cvet_runtime_create(&options, NULL));
    p->cache = cvet_library_cache_create(cvet_runtime_loader(p->runtime, CVET_TIER_APPLICATION),
                                         delegation, NULL);
    add(p, "class public A", NULL);
}

static void stop(platform *p)
{
    cvet_library_cache_destroy(p->cache);
    cvet_runtime_destroy(p->runtime);
}

static cvet_lease *take(platform *p, cvet_status expected)
{
    cvet_lease *lease;
    assert_int_equal(cvet_lease_take(p->cache, p->store, "job", &lease), expected);
    return lease;
}

static cvet_loaded_class *load(const cvet_lease *lease, const char *name)
{
    return cvet_loader_load(cvet_lease_loader(lease), name, NULL);
}

static size_t collect(platform *p)
{
    cvet_collection collection;
    assert_int_equal(cvet_store_collect(p->store, &collection), CVET_OK);
    return collection.removed;
}

static void leases_share_a_loader_until_the_last_release(void **state)
{
    platform p = {.store = *state};
    start(&p, (cvet_strings){0}, NULL);
    cvet_remove_tree(p.store->directory);
    cvet_lease *first = take(&p, CVET_OK);
    cvet_lease *second = take(&p, CVET_OK);
    assert_non_null(load(first, "A"));
    assert_ptr_equal(load(first, "A"), load(second, "A"));

    add(&p, "class public B", NULL);
    assert_null(take(&p, CVET_REFUSED));
    assert_non_null(strstr(p.store->failure, "another set of jars"));
    cvet_lease_release(first);
    assert_int_equal(p.unloaded, 0);
    cvet_lease_release(second);
    assert_int_equal(p.unloaded, 1);

    first = take(&p, CVET_OK);
    assert_non_null(load(first, "B"));
    cvet_lease_release(first);
    stop(&p);
}

static void jars_stay_until_their_loader_is_freed(void **state)
{
    platform p = {.store = *state};
    start(&p, (cvet_strings){0}, NULL);
    cvet_lease *lease = take(&p, CVET_OK);
    assert_int_equal(cvet_store_release(p.store, "job"), CVET_OK);
    assert_int_equal(collect(&p), 0);
    cvet_hold *hold = cvet_class_hold(load(lease, "A"), "an instance");
    cvet_lease_release(lease);
    assert_int_equal(collect(&p), 0);
    cvet_hold_release(hold);
    assert_int_equal(collect(&p), 1);
    assert_null(take(&p, CVET_REFUSED));
    stop(&p);
}

static void the_order_and_the_host_settle_classes(void **state)
{
    for (cvet_order order = CVET_PARENT_FIRST; order <= CVET_CHILD_FIRST; order++) {
        platform p = {.store = *state};
        const char *host = write_jar(&p, "class public A");
        start(&p, (cvet_strings){&host, 1}, &(cvet_delegation){.order = order});
        cvet_lease *lease = take(&p, CVET_OK);
        assert_int_equal(cvet_class_loader(load(lease, "A")) == cvet_lease_loader(lease),
                         order == CVET_CHILD_FIRST);
        cvet_lease_release(lease);
        stop(&p);
    }
}

static void no_manifest_is_followed(void **state)
{
    platform p = {.store = *state};
    start(&p, (cvet_strings){0}, NULL);
    const char *outside = write_jar(&p, "class public Outside");
    add(&p, "class public B extends Outside",
        cvet_format(p.store->arena, "Class-Path: %s\n", outside));
    cvet_lease *lease = take(&p, CVET_OK);
    assert_null(load(lease, "Outside"));
    assert_null(load(lease, "B"));
    cvet_lease_release(lease);
    stop(&p);
}

static void nested_libraries_are_searched(void **state)
{
    platform p = {.store = *state};
    cvet_arena *arena = p.store->arena;
    start(&p, (cvet_strings){0}, NULL);
    cvet_zip_item items[] = {
        {.name = CVET_LITERAL("lib/base.jar"),
         .data = cvet_jar_of(arena, "class public Base", "Name: nested\n")},
        {.name = CVET_LITERAL("other/apart.jar"),
         .data = cvet_jar_of(arena, "class public Apart", NULL)},
        /* A signed jar gets a note, which is no fault. */
        {.name = CVET_LITERAL("META-INF/A.SF"), .data = CVET_LITERAL("")},
        {.name = CVET_LITERAL("META-INF/A.RSA"), .data = CVET_LITERAL("")},
    };
    cvet_bytes jar = cvet_build_zip(arena, (cvet_zip_shape){0}, items, CVET_COUNT_OF(items));
    assert_int_equal(cvet_add_jar(p.store, "job", jar), CVET_OK);
    add(&p, "class public B extends Base", NULL);
    cvet_lease *lease = take(&p, CVET_OK);
    cvet_loaded_class *child = load(lease, "B");
    assert_non_null(child);
    assert_true(cvet_class_link(child, NULL));
    assert_non_null(strstr(cvet_class_source(load(lease, "Base")), ".jar!/lib/base.jar"));
    assert_non_null(
        cvet_loader_resource(cvet_lease_loader(lease), "META-INF/MANIFEST.MF", arena, NULL));
    assert_null(load(lease, "Apart"));

    const cvet_error *error;
    cvet_loader_options directory = {.paths = {&p.store->directory, 1}, .search_nested = true};
    assert_null(cvet_loader_create(cvet_lease_loader(lease), &directory, &error));
    assert_int_equal(error->status, CVET_BAD_ARGUMENT);
    cvet_error_release(error);
    cvet_lease_release(lease);
    stop(&p);
}

static void use_two_leases(void *context, unsigned worker, size_t index)
{
    (void)worker;
    (void)index;
    platform *p = context;
    cvet_store store = *p->store;
    store.arena = cvet_arena_create(NULL);
    cvet_lease *leases[2] = {0};
    p->faults += cvet_lease_take(p->cache, &store, "job", &leases[0]) != CVET_OK
                 || cvet_lease_take(p->cache, &store, "job", &leases[1]) != CVET_OK
                 || !load(leases[0], "A") || load(leases[0], "A") != load(leases[1], "A")
                 || (p->expected && cvet_lease_loader(leases[0]) != p->expected);
    cvet_lease_release(leases[0]);
    cvet_lease_release(leases[1]);
    cvet_arena_destroy(store.arena);
}

static void be_refused(void *context, unsigned worker, size_t index)
{
    (void)worker;
    (void)index;
    platform *p = context;
    cvet_store store = *p->store;
    store.arena = cvet_arena_create(NULL);
    cvet_lease *lease;
    p->faults += cvet_lease_take(p->cache, &store, "job", &lease) != CVET_REFUSED;
    cvet_arena_destroy(store.arena);
}

static void many_threads_share_and_unload(void **state)
{
    platform p = {.store = *state};
    start(&p, (cvet_strings){0}, NULL);
    cvet_lease *lease = take(&p, CVET_OK);
    p.expected = cvet_lease_loader(lease);
    cvet_run_in_parallel(THREADS, LEASES / 2, use_two_leases, &p);
    add(&p, "class public B", NULL);
    cvet_run_in_parallel(THREADS, LEASES / 2, be_refused, &p);
    assert_int_equal(p.loaded, 1);
    assert_int_equal(p.unloaded, 0);
    cvet_lease_release(lease);

    /* Short bursts, so that the loader comes and goes while threads race for it. */
    p.expected = NULL;
    for (int burst = 0; burst < LEASES / 2 / THREADS; burst++) {
        cvet_run_in_parallel(THREADS, THREADS, use_two_leases, &p);
        assert_int_equal(p.unloaded, p.loaded);
    }
    assert_int_equal(p.faults, 0);
    stop(&p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CVET_STORE_TEST(leases_share_a_loader_until_the_last_release),
        CVET_STORE_TEST(jars_stay_until_their_loader_is_freed),
        CVET_STORE_TEST(the_order_and_the_host_settle_classes),
        CVET_STORE_TEST(no_manifest_is_followed),
        CVET_STORE_TEST(nested_libraries_are_searched),
        CVET_STORE_TEST(many_threads_share_and_unload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
