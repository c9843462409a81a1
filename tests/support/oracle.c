#include "tests/support/oracle.h"

#include "forge/buffer.h"

#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    DEFAULT_PATIENCE = 30,
    STARTUP_PATIENCE = 120,
    SEND_AHEAD = 1 << 16,
    /* A message can quote a few constants of 64 KiB each. */
    LONGEST_LINE = 1 << 21,
};

struct cvet_oracle {
    cvet_oracle_options options;
    cvet_arena *arena;
    pid_t process; /* 0 when none runs */
    int socket;    /* its standard input and output */
    cvet_buffer outgoing;
    size_t sent, received;
    char incoming[LONGEST_LINE];
};

typedef struct {
    const cvet_oracle_case *cases;
    cvet_oracle_answer *answers; /* an empty verdict: not yet answered */
    size_t count;
} batch;

const char *cvet_jdk25_or_skip(void)
{
    const char *jdk = getenv("CLASSVET_JDK25");
    if (jdk && *jdk)
        return jdk;
    puts("skipped: set CLASSVET_JDK25 to the directory of a JDK 25");
    exit(CVET_EXIT_SKIPPED);
}

static void end_process(cvet_oracle *oracle)
{
    if (oracle->process == 0)
        return;
    close(oracle->socket);
    kill(oracle->process, SIGKILL);
    waitpid(oracle->process, NULL, 0);
    oracle->process = 0;
}

static int spawn_java(cvet_oracle *oracle, int socket)
{
    char java[4096];
    char threads[16];
    (void)snprintf(java, sizeof java, "%s/bin/java", oracle->options.jdk);
    (void)snprintf(threads, sizeof threads, "%u", oracle->options.threads);
    /* Nearly all the time goes to the JVM's own C++ and to unloading classes. */
    const char *arguments[] = {java,
                               "-XX:+UseSerialGC",
                               "-XX:TieredStopAtLevel=1",
                               "-Xmn64m",
                               "-Xmx1g",
                               "-XX:MetaspaceSize=96m",
                               "-XX:-StackTraceInThrowable",
                               "-XX:-UsePerfData",
                               "-XX:+SuppressFatalErrorMessage",
                               "-XX:-CreateCoredumpOnCrash",
                               "-XX:+DisplayVMOutputToStderr",
                               "-Xlog:disable",
                               oracle->options.enable_preview ? "--enable-preview" : "-Xshare:auto",
                               CLASSVET_ORACLE_SOURCE,
                               "cases",
                               "-j",
                               threads,
                               oracle->options.class_path ? "-cp" : NULL,
                               oracle->options.class_path,
                               NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, socket, STDOUT_FILENO);
    int error = posix_spawn(&oracle->process, java, &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static bool start_process(cvet_oracle *oracle)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        perror("oracle: socketpair");
        return false;
    }
    int error = spawn_java(oracle, ends[1]);
    close(ends[1]);
    if (error) {
        close(ends[0]);
        oracle->process = 0;
        (void)fprintf(stderr, "oracle: %s/bin/java: %s\n", oracle->options.jdk, strerror(error));
        return false;
    }
    oracle->socket = ends[0];
    oracle->outgoing.count = oracle->sent = oracle->received = 0;

    static const char ready[] = "ready\t25\n";
    char greeting[sizeof ready] = "";
    struct pollfd event = {.fd = oracle->socket, .events = POLLIN};
    if (poll(&event, 1, STARTUP_PATIENCE * 1000) == 1
        && recv(oracle->socket, greeting, sizeof ready - 1, MSG_WAITALL) > 0
        && strcmp(greeting, ready) == 0)
        return true;
    (void)fprintf(stderr, "oracle: %s did not start as a JDK 25\n", oracle->options.jdk);
    end_process(oracle);
    return false;
}

static void put_string(cvet_buffer *out, cvet_bytes bytes)
{
    CVET_PUT_U4(out, bytes.size);
    cvet_put_bytes(out, bytes);
}

/* As tests/oracle/Case.java reads it. */
static void put_case(cvet_buffer *out, size_t id, const cvet_oracle_case *next)
{
    CVET_PUT_U4(out, id);
    CVET_PUT_U4(out, next->is_module);
    put_string(out, cvet_bytes_of(next->class_in_jar ? next->class_in_jar : ""));
    put_string(out, next->subject);
    CVET_PUT_U4(out, next->companion_count);
    for (size_t i = 0; i < next->companion_count; i++) {
        const cvet_oracle_companion *companion = &next->companions[i];
        put_string(out, cvet_bytes_of(companion->filed_name ? companion->filed_name : ""));
        put_string(out, companion->bytes);
    }
}

/* Refills the outgoing bytes, once they have all been sent, from the cases at `*next`. */
static void queue_cases(cvet_oracle *oracle, batch work, size_t *next)
{
    if (oracle->sent < oracle->outgoing.count)
        return;
    oracle->outgoing.count = oracle->sent = 0;
    for (; *next < work.count && oracle->outgoing.count < SEND_AHEAD; ++*next)
        if (!work.answers[*next].verdict[0])
            put_case(&oracle->outgoing, *next, &work.cases[*next]);
}

/* False when the JVM has gone, or has printed something that is no answer. */
static bool receive_answers(cvet_oracle *oracle, batch work)
{
    char *line = oracle->incoming;
    ssize_t size =
        recv(oracle->socket, line + oracle->received, LONGEST_LINE - oracle->received, 0);
    if (size <= 0)
        return false;
    char *end = line + oracle->received + size;
    for (char *newline; (newline = memchr(line, '\n', (size_t)(end - line))); line = newline + 1) {
        *newline = '\0';
        size_t id = strtoul(strsep(&line, "\t"), NULL, 10);
        const char *verdict = strsep(&line, "\t");
        if (!line || id >= work.count)
            return false;
        cvet_oracle_answer *answer = &work.answers[id];
        (void)snprintf(answer->verdict, sizeof answer->verdict, "%s", verdict);
        (void)snprintf(answer->message, sizeof answer->message, "%s", line);
    }
    oracle->received = (size_t)(end - line);
    memmove(oracle->incoming, line, oracle->received);
    return true;
}

static size_t first_unanswered(batch work, size_t from)
{
    while (from < work.count && work.answers[from].verdict[0])
        from++;
    return from;
}

/* NULL when every case is answered. Otherwise how the JVM failed, and it is no longer running. */
static const char *exchange(cvet_oracle *oracle, batch work)
{
    const char *failure = NULL;
    size_t next = 0;
    for (size_t at = 0; !failure && (at = first_unanswered(work, at)) < work.count;) {
        queue_cases(oracle, work, &next);
        size_t unsent = oracle->outgoing.count - oracle->sent;
        struct pollfd event = {.fd = oracle->socket, .events = unsent ? POLLIN | POLLOUT : POLLIN};
        if (poll(&event, 1, (int)oracle->options.patience * 1000) == 0) {
            failure = CVET_ORACLE_HANG;
        } else if (event.revents & ~POLLOUT) {
            failure = receive_answers(oracle, work) ? NULL : CVET_ORACLE_CRASH;
        } else if (event.revents) {
            ssize_t size = send(oracle->socket, oracle->outgoing.items + oracle->sent, unsent,
                                MSG_DONTWAIT | MSG_NOSIGNAL);
            oracle->sent += size > 0 ? (size_t)size : 0;
        }
    }
    if (failure)
        end_process(oracle);
    return failure;
}

static bool is_running(cvet_oracle *oracle)
{
    return !oracle->arena->exhausted && (oracle->process != 0 || start_process(oracle));
}

/* The JVM's threads take cases in order, so one of the first few without an answer stopped it. */
static bool retry_suspects_alone(cvet_oracle *oracle, batch work)
{
    size_t at = 0;
    for (unsigned i = 0; i < oracle->options.threads; i++) {
        at = first_unanswered(work, at);
        if (at == work.count)
            break;
        if (!is_running(oracle))
            return false;
        cvet_oracle_answer *answer = &work.answers[at];
        const char *failure = exchange(oracle, (batch){&work.cases[at], answer, 1});
        if (failure)
            (void)snprintf(answer->verdict, sizeof answer->verdict, "%s", failure);
    }
    return true;
}

bool cvet_oracle_judge(cvet_oracle *oracle, const cvet_oracle_case *cases, size_t count,
                       cvet_oracle_answer *answers)
{
    batch work = {cases, answers, count};
    for (size_t i = 0; i < count; i++)
        answers[i].verdict[0] = answers[i].message[0] = '\0';
    while (first_unanswered(work, 0) < count)
        if (!is_running(oracle) || (exchange(oracle, work) && !retry_suspects_alone(oracle, work)))
            return false;
    return !oracle->arena->exhausted;
}

cvet_oracle *cvet_oracle_start(const cvet_oracle_options *options)
{
    cvet_oracle *oracle = calloc(1, sizeof *oracle);
    if (!oracle)
        return NULL;
    oracle->options = *options;
    oracle->options.threads = options->threads ? options->threads : 1;
    oracle->options.patience = options->patience ? options->patience : DEFAULT_PATIENCE;
    oracle->outgoing.arena = oracle->arena = cvet_arena_create(NULL);
    if (oracle->arena && start_process(oracle))
        return oracle;
    cvet_oracle_stop(oracle);
    return NULL;
}

void cvet_oracle_stop(cvet_oracle *oracle)
{
    if (!oracle)
        return;
    end_process(oracle);
    cvet_arena_destroy(oracle->arena);
    free(oracle);
}
