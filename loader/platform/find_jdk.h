/* The JDK to use when the user names none. */
#ifndef CVET_LOADER_PLATFORM_FIND_JDK_H
#define CVET_LOADER_PLATFORM_FIND_JDK_H

#include "parser/arena.h"

/* JAVA_HOME, whatever is there; else the home of the first `java` on the PATH that has one; else
 * NULL. The result is in `arena`. */
const char *cvet_find_jdk(cvet_arena *arena);

#endif
