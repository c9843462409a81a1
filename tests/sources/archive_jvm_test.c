/* What the archive cases say of a JVM is what a JDK 25 does. */
#include "tests/sources/archive_cases.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SKIPPED = 77
};

static char *output_of(const char **command)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "output", O_WRONLY | O_CREAT, 0600);
    pid_t child;
    int result;
    assert_int_equal(posix_spawn(&child, command[0], &actions, NULL, (char **)command, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    assert_int_equal(waitpid(child, &result, 0), child);
    assert_int_equal(result, 0);
    return (char *)cvet_to_utf8(fixture.arena, cvet_read_file_or_exit(fixture.arena, "output"));
}

TEST(a_jvm_reads_each_case_as_stated)
{
    archive_cases cases = make_archive_cases();
    const char **command = CVET_NEW_ZEROED(fixture.arena, const char *, cases.count + 3);
    assert_non_null(command);
    command[0] = cvet_format(fixture.arena, "%s/bin/java", getenv("CLASSVET_JDK25"));
    command[1] = LOAD_FROM_SOURCE;
    for (size_t i = 0; i < cases.count; i++)
        save(command[i + 2] = cases.items[i].name, cases.items[i].bytes);
    char *lines = output_of(command);
    for (size_t i = 0; i < cases.count; i++) {
        const archive_case *each = &cases.items[i];
        assert_string_equal(cvet_format(fixture.arena, "%s: %s", each->name, strsep(&lines, "\n")),
                            cvet_format(fixture.arena, "%s: %s", each->name, each->jvm_loads));
    }
}

int main(void)
{
    const char *jdk = getenv("CLASSVET_JDK25");
    if (!jdk || !*jdk) {
        puts("skipped: CLASSVET_JDK25 does not name a JDK 25");
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {IN_FIXTURE(a_jvm_reads_each_case_as_stated)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
