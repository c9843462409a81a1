/* The oracle's promises: it runs nothing, keeps cases apart, and outlives its JVM. */
#include "tests/support/oracle.h"

#include "parser/bytes.h"
#include "tests/support/assembler.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static cvet_arena *arena;
static cvet_oracle *oracle;

static cvet_oracle_case case_of(const char *source)
{
    cvet_assembly assembly = cvet_assemble(arena, cvet_bytes_of(source), CVET_ASSEMBLER_VERSION);
    assert_null(assembly.error);
    return (cvet_oracle_case){.subject = assembly.classes.items[0].bytes};
}

static void expect(const char *source, const char *verdict)
{
    cvet_oracle_case question = case_of(source);
    cvet_oracle_answer answer;
    assert_true(cvet_oracle_judge(oracle, &question, 1, &answer));
    assert_string_equal(answer.verdict, verdict);
}

/* The JVM is this program's only child. */
static void signal_jvm(int signal)
{
    char path[64];
    char child[16];
    (void)snprintf(path, sizeof path, "/proc/self/task/%d/children", getpid());
    FILE *children = fopen(path, "r");
    if (!children)
        skip();
    assert_non_null(fgets(child, sizeof child, children));
    assert_int_equal(fclose(children), 0);
    pid_t jvm = (pid_t)strtol(child, NULL, 10);
    assert_true(jvm > 0);
    assert_int_equal(kill(jvm, signal), 0);
}

static void links_but_does_not_initialize(void **state)
{
    (void)state;
    expect("class T | method static <clinit> ()V | aconst_null | athrow", "valid");
    expect("interface T | method static <clinit> ()V | aconst_null | athrow", "valid");
    expect("interface T | method static <clinit> ()V | athrow", "VerifyError");
}

static void answers_a_batch_in_order(void **state)
{
    (void)state;
    enum {
        COUNT = 3000
    };
    const cvet_oracle_case kinds[] = {case_of(""), case_of("cut 1"), case_of("class T extends A")};
    const char *const verdicts[] = {"valid", "ClassFormatError", "NoClassDefFoundError"};
    static cvet_oracle_case cases[COUNT];
    static cvet_oracle_answer answers[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        cases[i] = kinds[i % 3];
    assert_true(cvet_oracle_judge(oracle, cases, COUNT, answers));
    for (size_t i = 0; i < COUNT; i++)
        assert_string_equal(answers[i].verdict, verdicts[i % 3]);
}

static void does_not_blame_a_case_for_a_dead_or_stuck_jvm(void **state)
{
    (void)state;
    signal_jvm(SIGKILL);
    expect("", "valid");
    signal_jvm(SIGSTOP);
    expect("cut 1", "ClassFormatError");
}

int main(void)
{
    oracle = cvet_oracle_start(
        &(cvet_oracle_options){.jdk = cvet_jdk25_or_skip(), .threads = 2, .patience = 3});
    arena = cvet_arena_create(NULL);
    if (!oracle || !arena)
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(links_but_does_not_initialize),
        cmocka_unit_test(answers_a_batch_in_order),
        cmocka_unit_test(does_not_blame_a_case_for_a_dead_or_stuck_jvm),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cvet_oracle_stop(oracle);
    cvet_arena_destroy(arena);
    return failures;
}
