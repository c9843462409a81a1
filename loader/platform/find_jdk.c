#include "loader/platform/find_jdk.h"

#include "loader/pieces.h"
#include "parser/spelling.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* A version manager's script has no JDK around it. */
static const char *home_of_java_in(cvet_arena *arena, cvet_bytes directory)
{
    char real[PATH_MAX];
    if (directory.size == 0
        || !realpath(cvet_format(arena, "%.*s/java", (int)directory.size, directory.data), real))
        return NULL;
    cvet_bytes home = cvet_package_of(cvet_package_of(cvet_bytes_of(real)));
    real[home.size] = 0;
    bool is_jdk = access(cvet_format(arena, "%s/lib/modules", real), R_OK) == 0
                  || access(cvet_format(arena, "%s/lib/rt.jar", real), R_OK) == 0
                  || access(cvet_format(arena, "%s/jre/lib/rt.jar", real), R_OK) == 0;
    return is_jdk ? cvet_format(arena, "%s", real) : NULL;
}

const char *cvet_find_jdk(cvet_arena *arena)
{
    const char *home = getenv("JAVA_HOME");
    if (home && *home)
        return cvet_format(arena, "%s", home);
    const char *path = getenv("PATH");
    home = NULL;
    for (cvet_bytes rest = cvet_bytes_of(path ? path : ""); rest.size > 0 && !home;)
        home = home_of_java_in(arena, cvet_take_piece(&rest, ':'));
    return home;
}
