#include "serve/route.h"

#include "classvet/store.h"
#include "loader/layout/text.h"
#include "parser/spelling.h"

/* The first star is a job id, and the second a key. */
static const struct {
    const char *pattern, *methods;
    cvet_action on_get, on_post, on_delete;
} paths[] = {
    {"/health", "GET, HEAD", .on_get = CVET_ROUTE_HEALTH},
    {"/verify", "POST, PUT", .on_post = CVET_ROUTE_VERIFY},
    {"/jobs", "GET, HEAD", .on_get = CVET_ROUTE_LIST},
    {"/jobs/*", "GET, HEAD, DELETE", .on_get = CVET_ROUTE_LIST, .on_delete = CVET_ROUTE_RELEASE},
    {"/jobs/*/jars", "GET, HEAD, POST, PUT", .on_get = CVET_ROUTE_LIST, .on_post = CVET_ROUTE_ADD},
    {"/jobs/*/jars/*", "GET, HEAD", .on_get = CVET_ROUTE_GET},
    {"/jobs/*/verify", "POST, PUT", .on_post = CVET_ROUTE_VERIFY},
};

static bool matches(cvet_arena *arena, const char *pattern, const char *path, cvet_route *route)
{
    *route = (cvet_route){0};
    for (; *pattern; pattern++) {
        size_t size = *pattern == '*' ? strcspn(path, "/") : *pattern == *path;
        if (size == 0)
            return false;
        if (*pattern == '*')
            *(route->job ? &route->key : &route->job) = cvet_format(arena, "%.*s", (int)size, path);
        path += size;
    }
    return *path == '\0';
}

cvet_route cvet_find_route(cvet_arena *arena, const char *method, const char *path)
{
    for (size_t i = 0; i < CVET_COUNT_OF(paths); i++) {
        cvet_route route;
        if (!matches(arena, paths[i].pattern, path, &route))
            continue;
        if (strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0)
            route.action = paths[i].on_get;
        else if (strcmp(method, "POST") == 0 || strcmp(method, "PUT") == 0)
            route.action = paths[i].on_post;
        else if (strcmp(method, "DELETE") == 0)
            route.action = paths[i].on_delete;
        if (!route.action)
            route.action = CVET_WRONG_METHOD;
        else if (route.job && !cvet_is_job_id(route.job))
            route.action = CVET_BAD_JOB_ID;
        route.methods = paths[i].methods;
        return route;
    }
    return (cvet_route){.action = CVET_NO_SUCH_PATH};
}
