/* The main function of a target without a fuzzer: gives every check to each input named. */
#include "fuzz/harness.h"
#include "fuzz/tools/inputs.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((weak)) void __msan_scoped_disable_interceptor_checks(void);

/* Shared with the parent, which names the input however the child dies. */
static struct {
    char path[4096];
    size_t line, count;
} * progress;

static void replay(cvet_bytes input, const char *path, size_t line)
{
    (void)snprintf(progress->path, sizeof progress->path, "%s", path);
    progress->line = line;
    progress->count++;
    /* A block of the input's exact size, so that a sanitizer sees a read past its end. */
    uint8_t *copy = malloc(input.size ? input.size : 1);
    CVET_REQUIRE(copy);
    alarm(60);
    LLVMFuzzerTestOneInput(memcpy(copy, input.data, input.size), input.size);
    free(copy);
}

static int replay_all(char **paths)
{
    cvet_checks_everything = true;
    cvet_visit_inputs(paths, replay);
    progress->path[0] = '\0';
    printf("%zu inputs passed\n", progress->count);
    for (cvet_rule rule = 0; rule < CVET_RULE_COUNT; rule++)
        if (cvet_rule_has_fired[rule])
            printf("fired %s\n", cvet_describe_rule(rule)->id);
    /* The code that writes coverage at exit is not instrumented, so its bytes would look unset. */
    if (__msan_scoped_disable_interceptor_checks)
        __msan_scoped_disable_interceptor_checks();
    return progress->count == 0;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        errx(2, "usage: %s FILE-OR-DIRECTORY...", argv[0]);
    progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t child = progress == MAP_FAILED ? -1 : fork();
    if (child == 0)
        return replay_all(argv + 1);
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        err(2, "cannot start");
    if (status != 0 && progress->path[0])
        warnx(progress->line ? "failed on %s, line %zu" : "failed on %s", progress->path,
              progress->line);
    return status != 0;
}
