/* The URLs of a manifest's Class-Path. */
#ifndef CVET_LOADER_LAYOUT_CLASS_PATH_URL_H
#define CVET_LOADER_LAYOUT_CLASS_PATH_URL_H

#include "parser/arena.h"

/* Takes the next URL off an unfolded value. False when there is none. */
CVET_MUST_USE bool cvet_next_url(cvet_bytes *class_path, cvet_bytes *url);

/* Such a URL, as "C:/lib/a.jar", makes a JVM skip the jar that names it. */
bool cvet_has_unknown_scheme(cvet_bytes url);

/* Whether a JVM may make another path of it than cvet_resolve_url does. Java trims control
 * characters, replaces bad UTF-8, and takes dots out only before a query and before decoding. */
bool cvet_is_doubtful_url(cvet_bytes url);

/* The absolute path that `url` names in the jar at the absolute path `base`. That of a directory
 * ends in a slash. NULL if it names no local file, or when memory runs out. */
const char *cvet_resolve_url(cvet_arena *arena, const char *base, cvet_bytes url);

#endif
