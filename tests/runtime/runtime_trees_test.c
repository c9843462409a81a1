/* Random trees of loaders give the defining loaders, errors and resource orders that URLClassLoader
 * and Flink's ChildFirstClassLoader do. CLASSVET_FLINK_JAR names a flink-dist jar. */
#include "forge/choice.h"
#include "tests/runtime/script.h"
#include "tests/support/oracle.h"

#include <stdlib.h>

enum {
    TREES = 1000,
    CONTAINERS = 24,
    MOST_LOADERS = 6,
    QUESTIONS = 24,
};

static const char *const classes[] = {
    "a/A",           "a/B",
    "a/b/C",         "Top",
    "scala/S",       "scalax/S",
    "org/slf4jx/Z",  "org/apache/flink/F",
    "org/xml/X",     "javax/sql/Own",
    "java/lang/Own", "javax/sql/DataSource",
    "java/sql/Ref",  "javax/crypto/Cipher",
};
static const char *const resources[] = {"a/r.txt", "META-INF/services/a.A",
                                        "org/apache/flink/f.txt", "java/lang/Object.class",
                                        "java/sql/Connection.class"};
enum {
    SUPERCLASSES = 9, /* the first classes, whose packages are not the JDK's */
    OWN_RESOURCES = 3,
};

static cvet_choices choices = {.state = 1};
static const char *jdk;

static size_t below(size_t limit)
{
    return cvet_below(&choices, limit);
}

#define ANY(list) list[below(CVET_COUNT_OF(list))]

/* Of a number past the last, nothing is there. */
static const char *container_path(size_t number)
{
    return cvet_format(test_arena, "c%zu%s", number, number % 2 ? ".jar" : "");
}

static void add_random_container(script *s, const char *path, bool has_manifest)
{
    const char *source = "";
    for (size_t i = 0; i < CVET_COUNT_OF(classes); i++)
        if (below(3) == 0)
            source = cvet_format(test_arena, "%sclass public %s extends %s\n", source, classes[i],
                                 i > 0 && below(3) == 0
                                     ? classes[below(i < SUPERCLASSES ? i : SUPERCLASSES)]
                                     : "java/lang/Object");
    file_list files = assemble_files(source);
    for (size_t i = 0; i < OWN_RESOURCES; i++)
        if (below(2))
            assert_true(CVET_APPEND(test_arena, &files,
                                    (cvet_memory_file){resources[i], cvet_bytes_of(path)}));
    const char *manifest =
        cvet_format(test_arena, "Class-Path: %s\n", container_path(below(CONTAINERS) | 1));
    if (has_manifest)
        assert_true(
            CVET_APPEND(test_arena, &files,
                        (cvet_memory_file){"META-INF/MANIFEST.MF", cvet_bytes_of(manifest)}));
    add_container(s, path, files);
}

static const char *flink_policy(void)
{
    cvet_strings patterns = cvet_flink_job_delegation()->parent_first_patterns;
    const char *policy = "flink:";
    for (size_t i = 0; i < patterns.count; i++)
        policy = cvet_format(test_arena, "%s%s%s", policy, i ? ";" : "", patterns.items[i]);
    return policy;
}

static void add_tree(script *s, const char *place, const char *flink)
{
    const char *policies[] = {
        "parent-first", "parent-first", flink, "child-first:java.", "child-first:java.;a.;Top",
        "child-first"};
    /* Flink's loader cannot list resources without a parent, so only the others get the bootstrap
     * loader. */
    const char *roots[] = {"platform", "app"};
    size_t count = 1 + below(MOST_LOADERS);
    add_step(s, (script_step){place, "scenario", NULL});
    for (size_t i = 0; i < count; i++) {
        const char *policy = ANY(policies);
        const char *parent = i && below(5) ? cvet_format(test_arena, "L%zu", below(i))
                             : policy[0] == 'p' && below(3) == 0 ? "bootstrap"
                                                                 : ANY(roots);
        const char *text = cvet_format(test_arena, "loader L%zu %s %s", i, parent, policy);
        for (size_t paths = below(4); paths > 0; paths--)
            text = cvet_format(test_arena, "%s %s", text, container_path(below(CONTAINERS + 2)));
        add_step(s, (script_step){place, text, NULL});
    }
    for (size_t i = 0; i < QUESTIONS; i++) {
        const char *verb = i % 3 ? "load" : below(2) ? "resource" : "resources";
        const char *name =
            i % 3 ? cvet_to_dotted(test_arena, cvet_bytes_of(ANY(classes))) : ANY(resources);
        add_step(s, (script_step){place,
                                  cvet_format(test_arena, "%s L%zu %s", verb, below(count), name),
                                  NULL});
    }
}

TEST(a_jvm_agrees_on_random_trees)
{
    script s = {0};
    add_random_container(&s, "app", false);
    for (size_t i = 0; i < CONTAINERS; i++)
        add_random_container(&s, container_path(i), i % 6 == 1);
    const char *flink = flink_policy();
    for (size_t i = 0; i < TREES; i++)
        add_tree(&s, cvet_format(test_arena, "tree %zu", i), flink);
    const char *flink_jar = getenv("CLASSVET_FLINK_JAR");
    print_message("%d trees, %zu steps, against %s\n", TREES, s.steps.count,
                  flink_jar ? "Flink's loader"
                            : "a stand-in for Flink's loader: CLASSVET_FLINK_JAR is not set");
    run_on_jvm(&s, jdk, flink_jar);
    run_on_library(&s, jdk, FROM_PATHS);
}

int main(void)
{
    jdk = cvet_jdk25_or_skip();
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_jvm_agrees_on_random_trees)};
    return RUN_TESTS(tests);
}
