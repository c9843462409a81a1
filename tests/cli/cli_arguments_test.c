/* Usage errors, help, and explain. */
#include "tests/cli/capture.h"

#define RUN(...) CVET_RUN(CVET_LITERAL("text"), __VA_ARGS__)

static void wrong_usage_names_the_cause(void **state)
{
    (void)state;
    static const struct {
        const char *arguments[5], *message;
    } cases[] = {
        {{NULL}, "name a command"},
        {{"verfy"}, "unknown command 'verfy'; did you mean 'verify'?"},
        {{"app.jar"}, "as in: classvet verify app.jar"},
        {{"--strict", "verify"}, "the command must come before --strict"},
        {{"verify"}, "verify needs INPUT..."},
        {{"verify", "--classpath=x"}, "unknown option '--classpath'; did you mean '--class-path'?"},
        {{"verify", "--\033[2J"}, "unknown option '--\\u001b[2J'"},
        {{"verify", "--frames"}, "verify does not take --frames"},
        {{"verify", "--strict=no"}, "--strict takes no value"},
        {{"verify", "x", "--jdk"}, "--jdk needs a value"},
        {{"verify", "-j0"}, "--jobs needs a positive whole number, not '0'"},
        {{"verify", "-j", "-1"}, "not '-1'"},
        {{"verify", "--jobs=4294967297"}, "not '4294967297'"},
        {{"verify", "--release", "1.8"}, "not '1.8'"},
        {{"verify", "--release", "65", "x"}, "--release is a Java release from 1 to"},
        {{"verify", "--format", "xml"}, "must be text, json or sarif, not 'xml'"},
        {{"verify", "--limit", "class-byte=1"}, "did you mean 'class-bytes'?"},
        {{"verify", "--limit", "work"}, "--limit needs work=N"},
        {{"verify", "--limit", "work=99999999999G"}, "--limit needs work=N"},
        {{"verify", "-", "-"}, "standard input can be read only once"},
        {{"verify", "@/no/such/file"}, "cannot read the argument file /no/such/file"},
        {{"dump", "a", "b", "c"}, "'c' is one too many"},
        {{"explain", "operand_type"}, "did you mean 'operand-type'?"},
        {{"explain", "zzzzzzzzzzzz"}, "'classvet explain' lists them all"},
    };
    for (size_t i = 0; i < CVET_COUNT_OF(cases); i++) {
        assert_int_equal(cvet_run_captured(CVET_LITERAL("text"), cases[i].arguments), 2);
        CVET_ASSERT_CAPTURED(cases[i].message);
    }
}

static void options_are_read_in_every_spelling(void **state)
{
    (void)state;
    const char *const arguments[] = {
        "a", "-cp", "b", "--class-path=c=d", "-j3", "--limit", "work=2k", "--each", "-", "--", "-v",
    };
    cvet_invocation run = {.command = &cvet_verify_command, .arena = cvet_arena_create(NULL)};
    assert_true(cvet_parse_arguments(&run, (cvet_strings){arguments, CVET_COUNT_OF(arguments)}));
    assert_int_equal(run.options.class_path.count, 2);
    assert_string_equal(run.options.class_path.items[1], "c=d");
    assert_int_equal(run.options.jobs, 3);
    assert_int_equal(run.options.limits.work, 2048);
    assert_string_equal(run.options.format, "text");
    assert_true(run.options.each && !run.options.verbose);
    assert_int_equal(run.operands.count, 3);
    assert_string_equal(run.operands.items[2], "-v");
    cvet_arena_destroy(run.arena);
}

static void help_covers_every_command_and_option(void **state)
{
    (void)state;
    for (const cvet_command *const *command = cvet_commands; *command; command++) {
        assert_int_equal(RUN("--help"), 0);
        CVET_ASSERT_CAPTURED((*command)->summary);
        assert_int_equal(RUN("help", (*command)->name), 0);
        for (const cvet_option *option = (*command)->options; *option; option++)
            CVET_ASSERT_CAPTURED(cvet_option_table[*option].name);
        for (const char *line = cvet_captured(); *line; line = strchr(line, '\n') + 1)
            assert_in_range(strcspn(line, "\n"), 0, 80);
    }
    assert_int_equal(RUN("verify", "-h"), 0);
    CVET_ASSERT_CAPTURED("class-bytes=64M");
    assert_int_equal(RUN("--version"), 0);
    assert_string_equal(cvet_captured(), "classvet " CVET_VERSION "\n");
}

static void explain_knows_every_rule(void **state)
{
    (void)state;
    for (cvet_rule rule = 0; rule < CVET_RULE_COUNT; rule++) {
        assert_int_equal(RUN("explain", cvet_describe_rule(rule)->id), 0);
        CVET_ASSERT_CAPTURED("Usual cause: ");
    }
    assert_int_equal(RUN("explain", "java.lang.VerifyError"), 0);
    CVET_ASSERT_CAPTURED("operand-type");
    assert_null(strstr(cvet_captured(), "bad-magic"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_usage_names_the_cause),
        cmocka_unit_test(options_are_read_in_every_spelling),
        cmocka_unit_test(help_covers_every_command_and_option),
        cmocka_unit_test(explain_knows_every_rule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
