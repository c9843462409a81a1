/* Any lines as the method, path, Host and Authorization of a request to classvet-serve. */
#include "fuzz/harness.h"
#include "loader/layout/text.h"
#include "parser/spelling.h"
#include "serve/route.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cvet_arena *arena = cvet_reused_arena(0);
    cvet_bytes rest = size ? (cvet_bytes){data, size} : CVET_LITERAL("");
    const char *lines[4];
    for (size_t i = 0; i < CVET_COUNT_OF(lines); i++) {
        cvet_bytes line = cvet_take_until(&rest, "\n");
        lines[i] = cvet_format(arena, "%.*s", (int)line.size, line.data);
    }
    cvet_route route = cvet_find_route(arena, lines[0], lines[1]);
    if (route.action > CVET_BAD_JOB_ID && route.job)
        CVET_REQUIRE(route.job[0] && route.job[0] != '.' && !strpbrk(route.job, "/%\\"));
    if (route.action == CVET_ROUTE_GET)
        CVET_REQUIRE(route.job && route.key);

    cvet_guard guard = {true, cvet_key_of(CVET_LITERAL("secret"))};
    cvet_credentials credentials = {.host = lines[2], .authorization = lines[3]};
    if (!cvet_is_foreign(&guard, &credentials))
        CVET_REQUIRE(strcasestr(lines[2], "localhost") || strstr(lines[2], "127.")
                     || lines[2][0] == '[');
    if (cvet_is_authorized(&guard, &credentials))
        CVET_REQUIRE(cvet_ends_with(cvet_bytes_of(lines[3]), CVET_LITERAL(" secret")));
    return 0;
}
