#include "classvet/forge.h"
#include "cli/mutate_io.h"
#include "parser/spelling.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    DEFAULT_TIMEOUT = 10,
    CANNOT_RUN = 127, /* as in a shell */
};

typedef struct {
    cvet_invocation *invocation;
    const char *path; /* of each candidate */
    const char **command;
    int first_status; /* as from waitpid */
    size_t runs;
    bool is_broken; /* an error has been reported */
} experiment;

/* In a process group of its own, so that what it starts can be ended with it. */
static _Noreturn void become_command(const experiment *e, int log)
{
    unsigned timeout = e->invocation->options.timeout;
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (setpgid(0, 0) == 0 && dup2(nothing, STDIN_FILENO) >= 0 && dup2(log, STDOUT_FILENO) >= 0
        && dup2(log, STDERR_FILENO) >= 0) {
        alarm(timeout ? timeout : DEFAULT_TIMEOUT);
        execvp(e->command[0], (char *const *)e->command);
    }
    _exit(CANNOT_RUN);
}

static bool log_contains(int log, const char *text)
{
    off_t size = lseek(log, 0, SEEK_END);
    void *bytes = size > 0 ? mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, log, 0) : MAP_FAILED;
    if (bytes == MAP_FAILED)
        return false;
    bool is_found = memmem(bytes, (size_t)size, text, strlen(text)) != NULL;
    munmap(bytes, (size_t)size);
    return is_found;
}

/* Whether the command ran and printed what --match asks for. */
static bool run_command(experiment *e, int *status)
{
    FILE *log = tmpfile();
    pid_t child = log ? fork() : -1;
    if (child == 0)
        become_command(e, fileno(log));
    e->is_broken = child < 0 || waitpid(child, status, 0) != child;
    if (e->is_broken)
        cvet_fail(e->invocation, "cannot run '%s': %s", e->command[0], strerror(errno));
    else
        kill(-child, SIGKILL);
    const char *text = e->invocation->options.match;
    bool matches = !e->is_broken && (!text || log_contains(fileno(log), text));
    if (log)
        (void)fclose(log);
    return matches;
}

static bool still_fails(void *context, cvet_bytes candidate)
{
    experiment *e = context;
    e->is_broken = e->is_broken || !cvet_save_output(e->invocation, e->path, candidate);
    int status = 0;
    bool matches = !e->is_broken && run_command(e, &status);
    if (e->runs++ == 0)
        e->first_status = status;
    bool could_run = !WIFEXITED(status) || WEXITSTATUS(status) != CANNOT_RUN;
    return matches && could_run && status == e->first_status
           && (status != 0 || e->invocation->options.match);
}

static cvet_exit say_why_not(const experiment *e)
{
    const char *text = e->invocation->options.match;
    const char *input = e->invocation->operands.items[0];
    if (WIFEXITED(e->first_status) && WEXITSTATUS(e->first_status) == CANNOT_RUN)
        return cvet_fail(e->invocation, "cannot find or run '%s'", e->command[0]);
    if (text)
        return cvet_fail(e->invocation, "'%s' does not print '%s' for %s", e->command[0], text,
                         input);
    return cvet_fail(e->invocation, "'%s' does not fail on %s", e->command[0], input);
}

static cvet_exit shrink_at(cvet_invocation *invocation, cvet_bytes input, const char *path)
{
    cvet_strings operands = invocation->operands;
    experiment e = {invocation, path,
                    .command =
                        CVET_NEW_ZEROED(invocation->arena, const char *, operands.count + 1)};
    cvet_arena *arena = cvet_scratch_of(invocation->arena);
    if (!e.command || !arena)
        return CVET_EXIT_FAILURE;
    e.command[operands.count - 1] = path;
    for (size_t i = 1; i < operands.count; i++) {
        bool is_placeholder = strcmp(operands.items[i], "{}") == 0;
        e.command[i - 1] = is_placeholder ? path : operands.items[i];
        if (is_placeholder)
            e.command[operands.count - 1] = NULL;
    }
    cvet_bytes smallest;
    cvet_status status = cvet_shrink(arena, input, still_fails, &e, &smallest);
    invocation->arena->exhausted |= status == CVET_NO_MEMORY;
    if (status == CVET_BAD_ARGUMENT && !e.is_broken)
        return say_why_not(&e);
    if (status != CVET_OK || !cvet_save_output(invocation, invocation->options.output, smallest))
        return CVET_EXIT_FAILURE;
    cvet_print_line(invocation->err, "Shrank %zu bytes to %zu in %zu runs.%s", input.size,
                    smallest.size, e.runs,
                    smallest.size ? "" : " It fails on anything: say how it must with --match.");
    return e.is_broken ? CVET_EXIT_FAILURE : CVET_EXIT_OK;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts;
    (void)kind;
    (void)place;
    return remove(path);
}

static cvet_exit shrink(cvet_invocation *invocation)
{
    const char *name = invocation->operands.items[0];
    cvet_bytes input;
    if (!cvet_check_output(invocation) || !cvet_load_input(invocation, name, &input))
        return CVET_EXIT_FAILURE;
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : P_tmpdir;
    char *directory = (char *)cvet_format(invocation->arena, "%s/classvet-XXXXXX", parent);
    if (invocation->arena->exhausted || !mkdtemp(directory))
        return cvet_fail(invocation, "cannot make a directory in %s: %s", parent, strerror(errno));
    name = strcmp(name, "-") == 0 ? "Input.class" : basename(name);
    cvet_exit result =
        shrink_at(invocation, input, cvet_format(invocation->arena, "%s/%s", directory, name));
    (void)nftw(directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return result;
}

const cvet_command cvet_shrink_command = {
    .name = "shrink",
    .operands = "CLASS -- COMMAND...",
    .summary = "Make a class smaller while a command keeps failing on it",
    .description =
        "Removes members, attributes, instructions, constants and then bytes from the class in the "
        "file CLASS, for as long as COMMAND ends as it did at first: with the same exit status or "
        "signal. The path of each candidate replaces an argument {}, or else is added at the end.\n"
        "Many tools fail in the same way on any broken class. --match keeps to one failure.",
    .examples = "classvet shrink Crash.class -o Small.class -- ./my-parser\n"
                "classvet shrink Foo.class -o Small.class --match 'Bad type' -- ./load {}\n",
    .fewest_operands = 2,
    .most_operands = SIZE_MAX,
    .options = (const cvet_option[]){CVET_OPTION_output, CVET_OPTION_match, CVET_OPTION_timeout,
                                     CVET_OPTIONS_END},
    .run = shrink,
};
