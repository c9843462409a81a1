/* A request, from its headers through its body to its answer. */
#include "cli/formats/json.h"
#include "cli/store.h"
#include "loader/layout/text.h"
#include "parser/spelling.h"
#include "serve/server.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* A client that is still sending may never see an answer, so this much of a body that is not
     * wanted is read first. */
    MOST_DISCARDED = 64 << 20,
    /* Records are left out past this many bytes, and faults past twice as many. */
    MOST_REPORTED = 1 << 20,
    UNPROCESSABLE = 422,
    TOO_LARGE = 413,
};

typedef struct {
    cvet_server *server;
    struct MHD_Connection *connection;
    cvet_store store; /* whose arena holds the request */
    cvet_route route;
    cvet_upload *upload;
    uint64_t discarded;
    unsigned code;       /* 0 until the answer is known */
    const char *failure; /* what the answer says, if it is only that */
    const char *key;     /* of the jar that was admitted */
} request;

typedef struct {
    cvet_reporter reporter; /* first, so that it leads back here */
    size_t omitted;
} upload_report;

static void refuse(request *r, unsigned code, const char *failure)
{
    r->code = code;
    r->failure = failure;
}

static void log_failure(const char *failure)
{
    (void)fprintf(stderr, "classvet-serve: %s\n", failure);
}

/* `refusal` is the code for CVET_REFUSED. */
static bool succeeds(request *r, cvet_status status, unsigned refusal)
{
    if (status == CVET_REFUSED) {
        refuse(r, refusal, r->store.failure);
    } else if (status != CVET_OK) {
        refuse(r, MHD_HTTP_INTERNAL_SERVER_ERROR, r->store.failure);
        log_failure(r->failure);
    }
    return status == CVET_OK;
}

static const char *header(const request *r, const char *name)
{
    return MHD_lookup_connection_value(r->connection, MHD_HEADER_KIND, name);
}

static uint64_t declared_size(const request *r)
{
    const char *length = header(r, "Content-Length");
    return length ? strtoull(length, NULL, 10) : 0;
}

static void begin_upload(request *r)
{
    const char *type = header(r, "Content-Type");
    /* A jar wrapped in a form is still a zip, and would be kept with its wrapping. */
    if (type && cvet_starts_in_any_case(cvet_bytes_of(type), "multipart/"))
        refuse(r, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
               "send the jar as the body and not in a form, as with curl -T app.jar");
    else if (declared_size(r) > r->store.largest_jar)
        refuse(r, TOO_LARGE,
               cvet_format(r->store.arena, CVET_TOO_LARGE_FORMAT, "upload", r->store.largest_jar));
    else if (succeeds(r, cvet_upload_begin(&r->store, &r->upload), TOO_LARGE))
        succeeds(r, cvet_upload_next(r->upload, "upload"), TOO_LARGE);
}

/* True if the answer should not wait for the body. */
static bool read_headers(request *r, const char *method, const char *path)
{
    const cvet_guard *guard = &r->server->guard;
    cvet_credentials credentials = {header(r, "Host"), header(r, "Origin"),
                                    header(r, "Sec-Fetch-Site"), header(r, "Authorization")};
    r->route = cvet_find_route(r->store.arena, method, path);
    cvet_action action = r->route.action;
    if (cvet_is_foreign(guard, &credentials))
        refuse(r, MHD_HTTP_FORBIDDEN,
               "on loopback, the Host must be loopback too, and web pages may not send requests");
    else if (action != CVET_ROUTE_HEALTH && !cvet_is_authorized(guard, &credentials))
        refuse(r, MHD_HTTP_UNAUTHORIZED, "send the token as: Authorization: Bearer TOKEN");
    else if (r->server->is_stopping)
        refuse(r, MHD_HTTP_SERVICE_UNAVAILABLE, "the server is stopping");
    if (r->code || action == CVET_ROUTE_HEALTH)
        return r->code || declared_size(r) > 0 || header(r, "Transfer-Encoding");
    if (action == CVET_NO_SUCH_PATH)
        refuse(r, MHD_HTTP_NOT_FOUND,
               "the paths are /health, /verify, /jobs and /jobs/ID[/verify|/jars[/KEY]]");
    else if (action == CVET_WRONG_METHOD)
        refuse(r, MHD_HTTP_METHOD_NOT_ALLOWED,
               cvet_format(r->store.arena, "this path takes %s", r->route.methods));
    else if (action == CVET_BAD_JOB_ID)
        refuse(r, MHD_HTTP_BAD_REQUEST, CVET_JOB_ID_RULE);
    else if (action == CVET_ROUTE_ADD || action == CVET_ROUTE_VERIFY)
        begin_upload(r);
    return r->code && (header(r, "Expect") || declared_size(r) > MOST_DISCARDED);
}

static void end_upload(request *r)
{
    cvet_upload_end(r->upload);
    r->upload = NULL;
}

static bool read_body(request *r, cvet_bytes part)
{
    if (r->code || !r->upload)
        return (r->discarded += part.size) <= MOST_DISCARDED;
    if (!succeeds(r, cvet_upload_write(r->upload, part), TOO_LARGE))
        end_upload(r);
    return true;
}

static void add_if_notable(cvet_reporter *reporter, const cvet_record *record)
{
    if (record->status == CVET_OK && !record->findings)
        return;
    size_t size = (size_t)ftell(reporter->out->file) + reporter->out->size;
    if (size < (record->status > CVET_INCOMPLETE ? 2 * MOST_REPORTED : MOST_REPORTED))
        cvet_json_reporter.add(reporter, record);
    else
        ((upload_report *)reporter)->omitted++;
}

static void on_record(void *reporter, const cvet_record *record)
{
    if (record->status > CVET_INVALID)
        log_failure(record->failure);
    cvet_reporter_add(reporter, record);
}

/* The job's turn comes first, so that one job's queue cannot use up the verifications. */
static cvet_status judge_in_turn(request *r, const cvet_scan_observer *observer, cvet_strings *keys)
{
    cvet_status status = cvet_upload_await_turn(r->upload, r->route.job);
    if (status != CVET_OK)
        return status;
    while (sem_wait(&r->server->verifications) != 0)
        continue;
    status = r->route.action == CVET_ROUTE_ADD
                 ? cvet_upload_admit(r->upload, r->route.job, observer, keys)
                 : cvet_upload_judge(r->upload, r->route.job, observer);
    sem_post(&r->server->verifications);
    return status;
}

static void judge_upload(request *r, cvet_output *out)
{
    cvet_reporter_kind kind = {.add = add_if_notable, .end = cvet_json_reporter.end};
    upload_report report = {.reporter = {&kind, out, r->store.arena, .allow_missing = true}};
    cvet_scan_observer observer = {&report.reporter, .record = on_record};
    cvet_strings keys = {0};
    cvet_status status = judge_in_turn(r, &observer, &keys);
    end_upload(r);

    if (r->store.failure)
        on_record(&report.reporter,
                  &(cvet_record){CVET_RECORD_FAILURE, status, .failure = r->store.failure});
    if (report.omitted > 0)
        cvet_print_line(out, "{\"type\":\"omitted\",\"records\":%zu}", report.omitted);
    if (keys.count > 0)
        cvet_put_jar_record(out, r->route.job, r->key = keys.items[0]);
    cvet_reporter_end(&report.reporter);
    r->code = status > CVET_INVALID      ? MHD_HTTP_INTERNAL_SERVER_ERROR
              : status > CVET_INCOMPLETE ? UNPROCESSABLE
              : r->key                   ? MHD_HTTP_CREATED
                                         : MHD_HTTP_OK;
}

static void act(request *r, cvet_output *out)
{
    r->code = MHD_HTTP_OK;
    if (r->upload) {
        judge_upload(r, out);
    } else if (r->route.action == CVET_ROUTE_LIST) {
        succeeds(r, cvet_put_jars(&r->store, r->route.job, out, cvet_put_jar_record), 0);
    } else if (r->route.action == CVET_ROUTE_RELEASE) {
        if (succeeds(r, cvet_store_release(&r->store, r->route.job), 0))
            r->code = MHD_HTTP_NO_CONTENT;
    } else if (cvet_store_prepare(&r->store) == CVET_OK) {
        cvet_put(out, "{\"type\":\"health\",\"status\":\"ok\"}\n");
    } else {
        log_failure(r->store.failure); /* which is not for a client without the token */
        refuse(r, MHD_HTTP_SERVICE_UNAVAILABLE, "the store or its mirror cannot be written");
    }
}

static struct MHD_Response *respond_with_json(request *r)
{
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    if (!file)
        return NULL;
    cvet_output out;
    cvet_output_open(&out, file);
    if (!r->code)
        act(r, &out);
    if (r->failure) {
        json_t *message = cvet_json_text(r->store.arena, cvet_bytes_of(r->failure));
        cvet_put_json(&out, json_pack("{ss so}", "type", "failure", "message", message));
        cvet_put(&out, "\n");
    }
    cvet_flush(&out);
    bool is_whole = fclose(file) == 0 && !out.error && !r->store.arena->exhausted;
    struct MHD_Response *response =
        is_whole ? MHD_create_response_from_buffer(size, text, MHD_RESPMEM_MUST_FREE) : NULL;
    if (response)
        MHD_add_response_header(response, "Content-Type", "application/x-ndjson");
    else
        free(text);
    return response;
}

static struct MHD_Response *respond_with_jar(request *r)
{
    int descriptor;
    cvet_status status = cvet_store_get(&r->store, r->route.job, r->route.key, &descriptor);
    if (!succeeds(r, status, MHD_HTTP_NOT_FOUND))
        return respond_with_json(r);
    struct stat facts;
    struct MHD_Response *response =
        fstat(descriptor, &facts) == 0
            ? MHD_create_response_from_fd64((uint64_t)facts.st_size, descriptor)
            : NULL;
    if (response)
        MHD_add_response_header(response, "Content-Type", "application/java-archive");
    else
        close(descriptor);
    r->code = MHD_HTTP_OK;
    return response;
}

static enum MHD_Result answer(request *r)
{
    bool is_download = !r->code && r->route.action == CVET_ROUTE_GET;
    struct MHD_Response *response = is_download ? respond_with_jar(r) : respond_with_json(r);
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    if (r->key)
        MHD_add_response_header(
            response, "Location",
            cvet_format(r->store.arena, "/jobs/%s/jars/%s", r->route.job, r->key));
    if (r->code == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(response, "WWW-Authenticate", "Bearer");
    if (r->code == MHD_HTTP_METHOD_NOT_ALLOWED)
        MHD_add_response_header(response, "Allow", r->route.methods);
    enum MHD_Result result = MHD_queue_response(r->connection, r->code, response);
    MHD_destroy_response(response);
    return result;
}

static request *new_request(cvet_server *server, struct MHD_Connection *connection)
{
    cvet_arena *arena = cvet_arena_create(NULL);
    request *r = arena ? CVET_NEW(arena, request, 1) : NULL;
    if (!r) {
        cvet_arena_destroy(arena);
        return NULL;
    }
    *r = (request){server, connection, .store = server->store};
    r->store.arena = arena;
    server->requests++;
    return r;
}

enum MHD_Result cvet_handle_request(void *context, struct MHD_Connection *connection,
                                    const char *path, const char *method, const char *version,
                                    const char *body, size_t *body_size, void **state)
{
    (void)version;
    cvet_client *client =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    bool is_new = !*state;
    if (!client || (is_new && !(*state = new_request(context, connection))))
        return MHD_NO;
    request *r = *state;
    enum MHD_Result result = MHD_YES;
    client->is_waiting = true;
    if (is_new ? read_headers(r, method, path) : *body_size == 0) {
        result = answer(r);
        client->arrears = 0;
    } else if (!is_new && !read_body(r, (cvet_bytes){(const uint8_t *)body, *body_size})) {
        result = MHD_NO;
    }
    client->is_waiting = false;
    *body_size = 0;
    return result;
}

void cvet_end_request(void *context, struct MHD_Connection *connection, void **state,
                      enum MHD_RequestTerminationCode why)
{
    (void)connection;
    (void)why;
    cvet_server *server = context;
    request *r = *state;
    if (!r)
        return;
    end_upload(r);
    cvet_arena_destroy(r->store.arena);
    *state = NULL;
    server->requests--;
}
