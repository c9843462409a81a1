/* Kills add, release and gc, or fills their disk, at a random one of the calls that change a file.
 * The linker sends those calls here. */
#include "tests/store/fixture.h"

#include "store/files.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    JOBS = 3,
    JARS = 4,
    FAULTS = 500,
    SUCCEEDED = 10,
    FAILED,
};

static struct {
    bool is_armed, kills;
    int calls_left;
    ino_t flushed;    /* the latest file or directory */
    ino_t renamed_in; /* a directory whose new name is not yet flushed, or 0 */
} fault;

static bool strikes(void)
{
    if (!fault.is_armed || fault.calls_left-- > 0)
        return false;
    if (fault.kills)
        (void)raise(SIGKILL);
    errno = ENOSPC;
    return true;
}

static ino_t inode_of(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 ? facts.st_ino : 0;
}

#define WRAP(result, name, ...)                                                                    \
    result __real_##name(__VA_ARGS__);                                                             \
    result __wrap_##name(__VA_ARGS__);                                                             \
    result __wrap_##name(__VA_ARGS__)

/* Writes are short, so that a fault can tear a file. */
WRAP(ssize_t, write, int descriptor, const void *data, size_t size)
{
    return strikes() ? -1
                     : __real_write(descriptor, data, fault.is_armed && size > 128 ? 128 : size);
}

/* A kill loses nothing that was written. What a power cut would need is checked instead: a file is
 * flushed before it is renamed, and its directory before the next step. */
WRAP(int, fsync, int descriptor)
{
    struct stat facts;
    if (strikes() || fstat(descriptor, &facts) != 0)
        return -1;
    fault.flushed = facts.st_ino;
    if (fault.renamed_in == facts.st_ino)
        fault.renamed_in = 0;
    return 0;
}

WRAP(int, rename, const char *from, const char *to)
{
    if (strikes())
        return -1;
    if (fault.renamed_in || fault.flushed != inode_of(from))
        abort();
    fault.renamed_in = inode_of(cvet_path_of("%.*s", (int)(strrchr(to, '/') - to), to).text);
    return __real_rename(from, to);
}

WRAP(int, unlink, const char *path)
{
    return fault.kills && strikes() ? -1 : __real_unlink(path);
}

WRAP(int, mkdir, const char *path, mode_t mode)
{
    return !inode_of(path) && strikes() ? -1 : __real_mkdir(path, mode);
}

typedef enum {
    ABSENT,
    IN_DOUBT,
    HELD
} knowledge;

typedef struct {
    cvet_store *store;
    cvet_bytes jars[JARS];
    knowledge known[JOBS][JARS];
    unsigned short seed[3];
} trial;

static const char *const jobs[JOBS] = {"a", "b", "c"};

static int below(trial *t, int count)
{
    return (int)(nrand48(t->seed) % count);
}

enum {
    RELEASE,
    COLLECT,
    ADD
};

/* Gives SUCCEEDED, or FAILED for a fault. */
static int attempt(trial *t, int action, int job, int jar, bool kills)
{
    int calls = below(t, action == ADD ? 30 : action == COLLECT ? 8 : 5);
    pid_t child = fork();
    if (child == 0) {
        (void)signal(SIGABRT, SIG_DFL);
        fault.is_armed = true;
        fault.kills = kills;
        fault.calls_left = calls;
        cvet_status status = action == ADD ? cvet_add_jar(t->store, jobs[job], t->jars[jar])
                             : action == RELEASE
                                 ? cvet_store_release(t->store, jobs[job])
                                 : cvet_store_collect(t->store, &(cvet_collection){0});
        if (status == CVET_OK && !fault.renamed_in)
            _exit(SUCCEEDED);
        _exit(status == CVET_UNREADABLE && strstr(t->store->failure, strerror(ENOSPC)) ? FAILED
                                                                                       : 1);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (kills && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        return FAILED;
    assert_true(WIFEXITED(status));
    assert_in_range(WEXITSTATUS(status), SUCCEEDED, kills ? SUCCEEDED : FAILED);
    return WEXITSTATUS(status);
}

static void check_jar(trial *t, int job, int jar)
{
    cvet_bytes content = t->jars[jar];
    int descriptor;
    cvet_status status =
        cvet_store_get(t->store, jobs[job], cvet_key_of(content).text, &descriptor);
    if (status != CVET_OK) {
        assert_int_equal(status, CVET_REFUSED);
        assert_int_not_equal(t->known[job][jar], HELD);
        return;
    }
    uint8_t served[1024];
    assert_int_not_equal(t->known[job][jar], ABSENT);
    assert_int_equal(read(descriptor, served, sizeof served), content.size);
    assert_memory_equal(served, content.data, content.size);
    close(descriptor);
}

static void check_nothing_is_left(trial *t)
{
    cvet_collection collection;
    for (int job = 0; job < JOBS; job++)
        assert_int_equal(cvet_store_release(t->store, jobs[job]), CVET_OK);
    assert_int_equal(cvet_store_collect(t->store, &collection), CVET_OK);
    const char *roots[] = {t->store->directory, t->store->mirror};
    for (size_t i = 0; i < 2 && roots[i]; i++) {
        assert_int_equal(rmdir(cvet_path_of("%s/jars", roots[i]).text), 0);
        assert_int_equal(rmdir(cvet_path_of("%s/tmp", roots[i]).text), 0);
    }
}

static void run_trial(cvet_store *store, bool kills)
{
    trial t = {store, .seed = {1, kills, store->mirror != NULL}};
    for (int i = 0; i < JARS; i++)
        t.jars[i] = cvet_jar_of(store->arena, cvet_format(store->arena, "class C%d", i), NULL);
    assert_int_equal(cvet_store_prepare(store), CVET_OK);
    for (int faults = 0; faults < FAULTS / 2;) {
        cvet_arena_mark mark = cvet_mark(store->arena);
        int action = below(&t, 4);
        int job = below(&t, JOBS);
        int jar = below(&t, JARS);
        action = action < ADD ? action : ADD;
        bool is_done = attempt(&t, action, job, jar, kills) == SUCCEEDED;
        faults += !is_done;
        knowledge *known = t.known[job];
        if (action == ADD && known[jar] != HELD)
            known[jar] = is_done ? HELD : IN_DOUBT;
        for (int i = 0; action == RELEASE && i < JARS; i++)
            known[i] = is_done || known[i] == ABSENT ? ABSENT : IN_DOUBT;
        if (store->mirror && below(&t, 8) == 0)
            cvet_remove_tree(store->directory);
        for (int i = 0; i < JOBS * JARS; i++)
            check_jar(&t, i / JARS, i % JARS);
        cvet_rewind(store->arena, mark);
    }
    check_nothing_is_left(&t);
}

static void with_and_without_mirror(cvet_store *store, bool kills)
{
    run_trial(store, kills);
    store->mirror = NULL;
    run_trial(store, kills);
}

static void kills_lose_nothing(void **state)
{
    with_and_without_mirror(*state, true);
}

static void a_full_disk_loses_nothing(void **state)
{
    with_and_without_mirror(*state, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CVET_STORE_TEST(kills_lose_nothing),
        CVET_STORE_TEST(a_full_disk_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
