/* What a request asks for, and whether it may. Nothing here needs the HTTP library. */
#ifndef CVET_SERVE_ROUTE_H
#define CVET_SERVE_ROUTE_H

#include "store/record.h"

typedef enum {
    CVET_NO_SUCH_PATH,
    CVET_WRONG_METHOD,
    CVET_BAD_JOB_ID,
    CVET_ROUTE_HEALTH,
    CVET_ROUTE_LIST,
    CVET_ROUTE_GET,
    CVET_ROUTE_RELEASE,
    CVET_ROUTE_ADD,
    CVET_ROUTE_VERIFY,
} cvet_action;

typedef struct {
    cvet_action action;
    const char *job, *key; /* or NULL */
    const char *methods;   /* those that the path allows, or NULL */
} cvet_route;

/* `path` is as the client sent it. Escapes are never decoded, since no valid path needs one. */
cvet_route cvet_find_route(cvet_arena *arena, const char *method, const char *path);

typedef struct {
    bool is_loopback;
    cvet_key token; /* its hash, or "" if none is needed */
} cvet_guard;

/* NULL for a header that is absent. */
typedef struct {
    const char *host, *origin, *fetch_site, *authorization;
} cvet_credentials;

/* A page in the user's browser can reach loopback, directly or by pointing its own name there. */
bool cvet_is_foreign(const cvet_guard *guard, const cvet_credentials *credentials);

bool cvet_is_authorized(const cvet_guard *guard, const cvet_credentials *credentials);

/* Whether `address` is the text of an IPv4 or IPv6 loopback address. */
bool cvet_is_loopback(const char *address);

#endif
