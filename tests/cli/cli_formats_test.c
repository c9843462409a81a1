/* The reporters, on records made by hand. */
#include "cli/formats/json.h"
#include "tests/cli/capture.h"

#define STRINGS(...)                                                                               \
    (const char *const[])                                                                          \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }

static const cvet_listed_instruction listing[] = {
    {1, "invokestatic", "Integer.valueOf", "produced here (line 10)", false},
    {5, "aload_1", "name", NULL, true},
    {6, "invokevirtual", "String.length", NULL, false},
};
static const cvet_frame_text frame = {STRINGS("int", "Integer"), STRINGS("Integer"), 2, 1, 1, -1};
static const cvet_frame_text target = {STRINGS("int", "String"), NULL, 2, 0, 1, -1};
static const cvet_explanation explanation = {
    "int size(int)", "Foo.java", "String", "Integer", listing, 3, &frame, &target, 12,
};
static cvet_finding fault = {
    .rule = CVET_RULE_OPERAND_TYPE,
    .severity = CVET_SEVERITY_ERROR,
    .error = CVET_JVM_VerifyError,
    .message = "needs a {String}",
    .method = "size(I)I",
    .offset = 412,
    .pc = 6,
    .line = 11,
    .explanation = &explanation,
};
static cvet_finding warning = {
    .rule = CVET_RULE_MISFILED_CLASS,
    .severity = CVET_SEVERITY_WARNING,
    .message = "misfiled\033[2J",
    .offset = -1,
    .pc = -1,
    .line = -1,
};
static const uint8_t plain_entry[] = "demo/Foo.class";
static const uint8_t hostile_entry[] = "../\"\\\n\0\xff\xc2\x9b%.class";
static const cvet_record invalid = {
    .status = CVET_INVALID,
    .source = "lib/a.jar",
    .entry = {plain_entry, sizeof plain_entry - 1},
    .class_name = "demo.Foo",
    .findings = &fault,
};
static const cvet_record hostile = {.source = "/a b:#.jar",
                                    .entry = {hostile_entry, sizeof hostile_entry - 1},
                                    .findings = &warning};
static const cvet_record incomplete = {.status = CVET_INCOMPLETE,
                                       .source = "lib/B.class",
                                       .class_name = "B",
                                       .missing = {STRINGS("a.One", "z.One", "z.Two"), 3}};
static const cvet_record failure = {
    .kind = CVET_RECORD_FAILURE, .status = CVET_UNREADABLE, .source = "\xff", .failure = "gone"};

/* `records` ends in NULL. */
static cvet_exit report(cvet_reporter reporter, const cvet_record *const *records)
{
    reporter.out = cvet_capture();
    reporter.arena = cvet_arena_create(NULL);
    for (; *records; records++)
        cvet_reporter_add(&reporter, *records);
    cvet_reporter_end(&reporter);
    cvet_arena_destroy(reporter.arena);
    return cvet_reporter_exit(&reporter);
}

#define REPORT(format, ...)                                                                        \
    report((cvet_reporter){.kind = &cvet_##format##_reporter},                                     \
           (const cvet_record *[]){__VA_ARGS__, NULL})

static void text_explains_a_fault_in_code(void **state)
{
    (void)state;
    assert_int_equal(REPORT(text, &invalid), 1);
    assert_string_equal(
        cvet_captured(),
        "error[operand-type]: needs a {String}\n"
        "  --> lib/a.jar!/demo/Foo.class, int size(int), Foo.java:11\n"
        "      1  invokestatic  Integer.valueOf    produced here (line 10)\n"
        "    ...\n"
        "      5  aload_1       name\n"
        "  >   6  invokevirtual String.length\n"
        "  arrives with    stack: [Integer]   locals: [int, >Integer<]\n"
        "  frame at 12     stack: []   locals: [int, >String<]\n"
        "  A JVM throws VerifyError (JVMS 4.10.1.9). More: classvet explain operand-type\n"
        "\n"
        "1 class: 1 invalid\n");
}

static void text_names_every_invalid_class_of_a_flood(void **state)
{
    (void)state;
    cvet_finding first = fault;
    first.next = &fault;
    cvet_record twice = invalid;
    twice.findings = &first;
    const cvet_record *records[13] = {0};
    for (size_t i = 0; i < 12; i++)
        records[i] = &twice;
    report((cvet_reporter){.kind = &cvet_text_reporter}, records);
    CVET_ASSERT_CAPTURED("explain operand-type\n\n"
                         "error[operand-type]: lib/a.jar!/demo/Foo.class, size: needs a {String}\n"
                         "error[operand-type]: lib/a.jar!/demo/Foo.class, size: needs a {String}\n"
                         "  20 of 24 errors are shown in full; --verbose shows all\n");
}

static void text_digests_warnings_and_missing_classes(void **state)
{
    (void)state;
    assert_int_equal(REPORT(text, &hostile, &hostile, &hostile, &hostile, &incomplete, &incomplete),
                     3);
    CVET_ASSERT_CAPTURED(
        "  --> /a b:#.jar!/../\"\\\\n\\u0000\\xff\\u009b%.class: misfiled\\u001b[2J\n"
        "  and 1 more, which --verbose lists\n");
    CVET_ASSERT_CAPTURED("no fault found in 2 classes, but 3 classes are missing\n"
                         "  a.One    needed by 2 in B.class\n"
                         "  z.* (2)  needed by 2 in B.class\n");
    CVET_ASSERT_CAPTURED("\n6 classes: 4 valid, 2 incomplete; 4 warnings\n");

    cvet_reporter verbose = {.kind = &cvet_text_reporter, .verbose = true, .allow_missing = true};
    assert_int_equal(report(verbose, (const cvet_record *[]){&incomplete, NULL}), 0);
    CVET_ASSERT_CAPTURED("incomplete: needs a.One, z.One, z.Two\n  --> lib/B.class\n");
}

static void text_escapes_what_would_act_on_a_terminal(void **state)
{
    (void)state;
    /* An e-acute, a surrogate pair, a direction override and its end, DEL, an overlong ESC. */
    cvet_put_text(cvet_capture(), CVET_LITERAL("\xc3\xa9 \xed\xa0\xbd\xed\xb8\x80 "
                                               "\xe2\x80\xae\xe2\x80\xac \x7f \xc0\x9b"));
    assert_string_equal(cvet_captured(),
                        "\xc3\xa9 \xf0\x9f\x98\x80 \\u202e\\u202c \\u007f \\u001b");
}

static void json_has_the_promised_fields(void **state)
{
    (void)state;
    assert_int_equal(REPORT(json, &invalid, &incomplete, &hostile, &failure), 2);
    CVET_ASSERT_CAPTURED(
        "{\"type\":\"class\",\"source\":\"lib/a.jar\",\"entry\":\"demo/Foo.class\",\"class\":"
        "\"demo.Foo\",\"status\":\"invalid\",\"missing\":[],\"findings\":[{\"severity\":\"error\","
        "\"rule\":\"operand-type\",\"error\":\"VerifyError\",\"jvms\":\"4.10.1.9\",\"message\":"
        "\"needs a "
        "{String}\",\"expected\":\"String\",\"found\":\"Integer\",\"method\":\"size(I)I\","
        "\"pc\":6,\"line\":11,\"offset\":412}]}\n");
    CVET_ASSERT_CAPTURED("\"entry\":null,\"class\":\"B\",\"status\":\"incomplete\","
                         "\"missing\":[\"a.One\",\"z.One\",\"z.Two\"],\"findings\":[]}\n");
    CVET_ASSERT_CAPTURED("\"entry\":\"../\\\"\\\\\\n\\uFFFD\\uFFFD\\u009B%.class\",\"class\":null");
    CVET_ASSERT_CAPTURED("{\"type\":\"failure\",\"source\":\"\\uFFFD\",\"message\":\"gone\"}\n"
                         "{\"type\":\"summary\",\"valid\":1,\"invalid\":1,\"incomplete\":1,"
                         "\"refused\":0,\"warnings\":1,");
}

static void json_parses_whatever_the_entry_is_called(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 5000; round++) {
        uint8_t name[6];
        for (size_t i = 0; i < sizeof name; i++) {
            seed = seed * 6364136223846793005U + 1442695040888963407U;
            name[i] = (uint8_t)(seed >> 56);
        }
        cvet_record record = {.source = "a.jar", .entry = {name, (size_t)round % sizeof name}};
        REPORT(json, &record);
        json_t *line = json_loads(cvet_captured(), JSON_DISABLE_EOF_CHECK, NULL);
        assert_true(json_is_string(json_object_get(line, "entry")));
        json_decref(line);
    }
}

/* Every property that the schema requires, and none that it does not allow: '!' forbids others. */
static void sarif_meets_its_schema(void **state)
{
    (void)state;
    REPORT(sarif, &invalid, &hostile, &incomplete, &failure);
    json_t *log = json_loads(cvet_captured(), JSON_REJECT_DUPLICATES, NULL);
    json_t *rules = NULL;
    json_t *results = NULL;
    int succeeded = true;
    const char *text;
    const char *version;
    /* clang-format off */
    assert_int_equal(json_unpack(log, "{ss ss s[{s{s{ss ss so!}!} so s[{sb si s[{s{ss!}}]!}]!}!]!}",
        "$schema", &text, "version", &version, "runs",
        "tool", "driver", "name", &text, "version", &text, "rules", &rules,
        "results", &results,
        "invocations", "executionSuccessful", &succeeded, "exitCode", &(int){0},
        "toolExecutionNotifications", "message", "text", &text), 0);
    assert_string_equal(version, "2.1.0");
    assert_false(succeeded);
    assert_int_equal(json_array_size(results), 3);
    for (size_t i = 0; i < json_array_size(results); i++) {
        const char *id;
        const char *level;
        int index;
        assert_int_equal(json_unpack(json_array_get(results, i), "{ss si ss s{ss!} s[{s{s{ss!}}}] s{}!}",
            "ruleId", &id, "ruleIndex", &index, "level", &level, "message", "text", &text,
            "locations", "physicalLocation", "artifactLocation", "uri", &text, "properties"), 0);
        assert_string_equal(level, i == 0 ? "error" : "warning");
        assert_int_equal(json_unpack(json_array_get(rules, (size_t)index), "{ss s{ss!}}",
            "id", &text, "shortDescription", "text", &level), 0);
        assert_string_equal(text, id);
    }
    /* clang-format on */
    json_decref(log);
    CVET_ASSERT_CAPTURED("\"text\":\"needs a {{String}}\"");
    CVET_ASSERT_CAPTURED("{\"uri\":\"lib/a.jar!/demo/Foo.class\"},\"region\":{\"byteOffset\":412}");
    CVET_ASSERT_CAPTURED("\"file:///a%20b%3A%23.jar!/..%2F%22%5C%0A%00%FF%C2%9B%25.class\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_explains_a_fault_in_code),
        cmocka_unit_test(text_names_every_invalid_class_of_a_flood),
        cmocka_unit_test(text_digests_warnings_and_missing_classes),
        cmocka_unit_test(text_escapes_what_would_act_on_a_terminal),
        cmocka_unit_test(json_has_the_promised_fields),
        cmocka_unit_test(json_parses_whatever_the_entry_is_called),
        cmocka_unit_test(sarif_meets_its_schema),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
