/* The scenarios give what they say, from each kind of source, and on a real JVM too. */
#include "loader/pieces.h"
#include "tests/runtime/script.h"
#include "tests/support/files.h"

#include <stdlib.h>

static script scenarios;
static const char *jdk;

/* Takes the indented lines that follow. */
static file_list take_files(cvet_bytes *rest, const char *path)
{
    const uint8_t *start = rest->data;
    while (cvet_starts_with(*rest, CVET_LITERAL(" ")))
        cvet_take_piece(rest, '\n');
    file_list files =
        assemble_files(cvet_to_utf8(test_arena, (cvet_bytes){start, (size_t)(rest->data - start)}));
    assert_true(
        CVET_APPEND(test_arena, &files, (cvet_memory_file){"where.txt", cvet_bytes_of(path)}));
    return files;
}

static void read_scenarios(const char *name)
{
    cvet_bytes rest =
        cvet_read_file_or_exit(test_arena, cvet_format(test_arena, "%s/%s", SCENARIOS, name));
    const char *title = "";
    while (rest.size > 0) {
        const char *line = cvet_to_utf8(test_arena, cvet_take_piece(&rest, '\n'));
        const char *arrow = strstr(line, " => ");
        if (strncmp(line, "scenario ", strlen("scenario ")) == 0)
            title = line;
        if (strncmp(line, "classes ", strlen("classes ")) == 0) {
            const char *path = line + strlen("classes ");
            assert_null(cvet_name_map_find(&scenarios.containers, cvet_bytes_of(path)));
            add_container(&scenarios, path, take_files(&rest, path));
        } else if (*line && (jdk || !strstr(title, "(needs a JDK)"))) {
            const char *text =
                arrow ? cvet_format(test_arena, "%.*s", (int)(arrow - line), line) : line;
            add_step(&scenarios, (script_step){title, text, arrow ? arrow + 4 : "ok"});
        }
    }
}

TEST(from_paths)
{
    read_scenarios("loading.scenarios");
    read_scenarios("resolution.scenarios");
    read_scenarios("initialization.scenarios");
    print_message("%zu steps%s\n", scenarios.steps.count,
                  jdk ? "" : ", without those that need a JDK");
    run_on_library(&scenarios, jdk, FROM_PATHS);
}

TEST(from_memory)
{
    run_on_library(&scenarios, jdk, FROM_MEMORY);
}

TEST(from_a_callback)
{
    run_on_library(&scenarios, jdk, FROM_CALLBACK);
}

TEST(on_a_jvm)
{
    if (!jdk) {
        print_message("CLASSVET_JDK25 does not name a JDK 25\n");
        skip();
    }
    run_on_jvm(&scenarios, jdk, NULL);
}

int main(void)
{
    jdk = getenv("CLASSVET_JDK25");
    if (jdk && !*jdk)
        jdk = NULL;
    const struct CMUnitTest tests[] = {cmocka_unit_test(from_paths), cmocka_unit_test(from_memory),
                                       cmocka_unit_test(from_a_callback),
                                       cmocka_unit_test(on_a_jvm)};
    return RUN_TESTS(tests);
}
