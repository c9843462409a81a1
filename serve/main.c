#include "cli/inputs.h"
#include "cli/store.h"
#include "loader/layout/text.h"
#include "loader/parallel.h"
#include "parser/spelling.h"
#include "serve/server.h"

#include <errno.h>
#include <malloc.h>
#include <netdb.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    DEFAULT_TIMEOUT = 30,
    LONGEST_TOKEN = 4096,
    CONNECTION_MEMORY = 128 << 10, /* for its headers, and then for each piece of its body */
};

typedef struct {
    struct sockaddr_storage socket;
    socklen_t size;
    char host[NI_MAXHOST], port[NI_MAXSERV];
} address;

static bool read_token(cvet_invocation *invocation, cvet_guard *guard)
{
    const char *path = invocation->options.token_file;
    const char *variable = getenv("CLASSVET_TOKEN");
    if (!path && !variable)
        return true;
    cvet_bytes text = cvet_bytes_of(path ? "" : variable);
    uint8_t buffer[LONGEST_TOKEN + 1];
    FILE *file = path ? fopen(path, "rb") : NULL;
    if (file)
        text = (cvet_bytes){buffer, fread(buffer, 1, sizeof buffer, file)};
    int error = path && (!file || ferror(file)) ? errno : text.size > LONGEST_TOKEN ? EFBIG : 0;
    if (file)
        (void)fclose(file);
    path = path ? path : "CLASSVET_TOKEN";
    if (error) {
        cvet_fail(invocation, "cannot read the token in %s: %s", path, strerror(error));
        return false;
    }
    cvet_take_prefix(&text, CVET_LITERAL("\xef\xbb\xbf"));
    text = cvet_trim(text);
    bool is_word = text.size > 0;
    for (size_t i = 0; i < text.size; i++)
        is_word &= text.data[i] > ' ' && text.data[i] <= '~';
    guard->token = cvet_key_of(text);
    if (is_word && guard->token.text[0])
        return true;
    cvet_fail(invocation, "%s must hold a token: one word of ASCII", path);
    return false;
}

static int spell_address(address *at)
{
    return getnameinfo((struct sockaddr *)&at->socket, at->size, at->host, sizeof at->host,
                       at->port, sizeof at->port, NI_NUMERICHOST | NI_NUMERICSERV);
}

static bool resolve(cvet_invocation *invocation, const char *text, address *at)
{
    const char *colon = strrchr(text, ':');
    char *end = NULL;
    if (!colon || strtoul(colon + 1, &end, 10) > UINT16_MAX || end == colon + 1 || *end) {
        cvet_usage_error(invocation, "--listen needs HOST:PORT, not '%s'", text);
        return false;
    }
    int brackets = text[0] == '[' && colon[-1] == ']';
    const char *host =
        cvet_format(invocation->arena, "%.*s", (int)(colon - text) - 2 * brackets, text + brackets);
    struct addrinfo *found;
    int error =
        getaddrinfo(host, colon + 1, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (!error) {
        memcpy(&at->socket, found->ai_addr, at->size = found->ai_addrlen);
        freeaddrinfo(found);
        error = spell_address(at);
    }
    if (error)
        cvet_fail(invocation, "cannot listen on %s: %s", text, gai_strerror(error));
    return !error;
}

/* Gives -1 with errno set, or the socket; `at` then has the port that was chosen for 0. */
static int listen_on(address *at)
{
    struct sockaddr *name = (struct sockaddr *)&at->socket;
    int listener = socket(name->sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0
        || (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0
            && bind(listener, name, at->size) == 0 && listen(listener, SOMAXCONN) == 0
            && getsockname(listener, name, &at->size) == 0 && spell_address(at) == 0))
        return listener;
    close(listener);
    return -1;
}

static size_t leave_escapes(void *context, struct MHD_Connection *connection, char *text)
{
    (void)context;
    (void)connection;
    return strlen(text);
}

static struct MHD_Daemon *start(cvet_server *server, int listener)
{
    /* clang-format off */
    return MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0, NULL, NULL,
        cvet_handle_request, server,
        MHD_OPTION_LISTEN_SOCKET, listener,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)CVET_MOST_CLIENTS,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_MEMORY,
        MHD_OPTION_NOTIFY_CONNECTION, cvet_track_client, server,
        MHD_OPTION_NOTIFY_COMPLETED, cvet_end_request, server,
        MHD_OPTION_UNESCAPE_CALLBACK, leave_escapes, NULL,
        MHD_OPTION_END);
    /* clang-format on */
}

static cvet_exit run(cvet_invocation *invocation, cvet_server *server, address *at)
{
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGINT);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);
    int listener = listen_on(at);
    struct MHD_Daemon *daemon = listener < 0 ? NULL : start(server, listener);
    if (!daemon)
        return cvet_fail(invocation, "cannot listen on %s, port %s: %s", at->host, at->port,
                         strerror(errno));
    bool is_six = strchr(at->host, ':');
    cvet_print_line(invocation->out, "listening on http://%s%s%s:%s", is_six ? "[" : "", at->host,
                    is_six ? "]" : "", at->port);
    cvet_flush(invocation->out);

    const struct timespec tick = {.tv_nsec = 1000000000 / CVET_TICKS_PER_SECOND};
    while (!server->is_stopping || server->requests > 0) {
        if (sigtimedwait(&stops, NULL, &tick) > 0 && !atomic_exchange(&server->is_stopping, true)) {
            MHD_quiesce_daemon(daemon);
            shutdown(listener, SHUT_RDWR); /* it may not be closed until the daemon has stopped */
        }
        cvet_drop_slow_clients(server);
    }
    MHD_stop_daemon(daemon);
    close(listener);
    return CVET_EXIT_OK;
}

static void fail_for(void *invocation, const cvet_record *record)
{
    if (record->kind == CVET_RECORD_FAILURE)
        cvet_fail_for_record(invocation, record);
}

/* Judging an empty jar finds a wrong --jdk or --flink now, and not at every upload. */
static bool try_store(cvet_invocation *invocation, cvet_store store)
{
    static const uint8_t empty_zip[22] = {'P', 'K', 5, 6};
    cvet_upload *upload;
    store.largest_jar = 0;
    bool works =
        cvet_upload_begin(&store, &upload) == CVET_OK && cvet_upload_next(upload, "") == CVET_OK
        && cvet_upload_write(upload, (cvet_bytes){empty_zip, sizeof empty_zip}) == CVET_OK
        && cvet_upload_judge(upload, NULL, &(cvet_scan_observer){invocation, .record = fail_for})
               == CVET_OK;
    cvet_upload_end(upload);
    if (!works)
        cvet_fail(invocation, "%s", store.failure ? store.failure : "no jar could be admitted");
    return works;
}

static cvet_exit serve(cvet_invocation *invocation)
{
    static cvet_server server = {.lock = PTHREAD_MUTEX_INITIALIZER};
    const cvet_options *given = &invocation->options;
    address at = {0};
    if (!cvet_describe_store(invocation, &server.store) || !read_token(invocation, &server.guard)
        || !resolve(invocation, given->listen ? given->listen : "127.0.0.1:8484", &at))
        return CVET_EXIT_FAILURE;
    server.guard.is_loopback = cvet_is_loopback(at.host);
    if (!server.guard.is_loopback && !server.guard.token.text[0])
        return cvet_fail(invocation,
                         "%s is not loopback, so it needs a token: give --token-file FILE, or set "
                         "CLASSVET_TOKEN",
                         at.host);
    if (!try_store(invocation, server.store))
        return CVET_EXIT_FAILURE;
    server.store.largest_jar = given->max_size ? given->max_size : CVET_LARGEST_JAR;
    server.timeout = given->client_timeout ? given->client_timeout : DEFAULT_TIMEOUT;
    unsigned verifications = given->verifications ? given->verifications : cvet_available_cores();
    sem_init(&server.verifications, 0, verifications);
#ifdef M_ARENA_MAX
    /* Otherwise glibc keeps a scan's memory for each of many threads, though few scan at once. */
    mallopt(M_ARENA_MAX, (int)verifications);
#endif
    struct rlimit files; /* an upload needs four descriptors */
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    return run(invocation, &server, &at);
}

static const cvet_command command = {
    .name = "serve",
    .is_own_program = true,
    .operands = "--store DIR",
    .description =
        "Serves a store of verified jars over HTTP, until SIGTERM or SIGINT. Answers are JSON "
        "Lines.\n"
        "PUT or POST a jar to /jobs/ID/jars to add it, or to /verify or /jobs/ID/verify only to "
        "judge it. GET /jobs/ID/jars/KEY downloads, GET /jobs or /jobs/ID lists, DELETE /jobs/ID "
        "releases, and GET /health checks.",
    .examples = "classvet-serve --store jars --flink /opt/flink\n"
                "curl -T app.jar http://127.0.0.1:8484/jobs/42/jars\n",
    .options =
        (const cvet_option[]){CVET_OPTION_listen, CVET_OPTION_token_file, CVET_OPTION_verifications,
                              CVET_OPTION_client_timeout, CVET_STORE_OPTIONS, CVET_OPTIONS_END},
};

static cvet_exit interpret(cvet_invocation *invocation, cvet_strings arguments)
{
    if (!cvet_expand_argument_files(invocation, &arguments)
        || !cvet_parse_arguments(invocation, arguments))
        return CVET_EXIT_FAILURE;
    if (invocation->options.version)
        cvet_put(invocation->out, "classvet-serve " CVET_VERSION "\n");
    else if (invocation->options.help)
        cvet_show_help(invocation);
    else if (invocation->operands.count > 0)
        return cvet_usage_error(invocation, "'%s' is no option", invocation->operands.items[0]);
    else
        return serve(invocation);
    return CVET_EXIT_OK;
}

int main(int argc, char **argv)
{
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    cvet_output out;
    cvet_output err;
    cvet_output_open(&out, stdout);
    cvet_output_open(&err, stderr);
    cvet_invocation invocation = {&command, .out = &out, .err = &err,
                                  .arena = cvet_arena_create(NULL)};
    cvet_strings arguments = {(const char *const *)argv + 1, argc > 0 ? (size_t)argc - 1 : 0};
    cvet_exit result = invocation.arena ? interpret(&invocation, arguments) : CVET_EXIT_FAILURE;
    cvet_flush(&out);
    cvet_flush(&err);
    cvet_arena_destroy(invocation.arena);
    return (int)result;
}
