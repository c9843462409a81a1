/* What the name of an entry or file says about it. */
#ifndef CVET_LOADER_LAYOUT_FILING_H
#define CVET_LOADER_LAYOUT_FILING_H

#include "parser/arena.h"

/* Where a container keeps classes, besides its root. */
typedef enum {
    CVET_ROOT_ONLY,    /* as on a JVM's class path */
    CVET_WEB_PREFIXES, /* BOOT-INF/classes/ and WEB-INF/classes/ */
    CVET_JMOD_PREFIX,  /* those, and classes/ */
    CVET_MODULE_PREFIX /* each module's name, in an image */
} cvet_prefixes;

typedef struct {
    cvet_bytes class_name; /* a part of the entry's name */
    uint32_t release;      /* N for META-INF/versions/N/, else 0 */
    bool is_prefixed;
    bool has_slash; /* "A.class/", which a JVM loads if there is no "A.class" */
} cvet_filing;

enum {
    CVET_FIRST_VERSIONED_RELEASE = 8,
    CVET_FIRST_MULTI_RELEASE_JVM = 9,
};

/* The highest META-INF/versions/N/ that a JVM of `release` looks in, or 0. */
static inline unsigned cvet_highest_version(unsigned release)
{
    return release < CVET_FIRST_MULTI_RELEASE_JVM ? 0 : release;
}

bool cvet_is_class_entry(cvet_bytes name);

/* For a name of which cvet_is_class_entry holds. */
cvet_filing cvet_filing_of(cvet_bytes name, cvet_prefixes prefixes);

/* N if a file's path goes through META-INF/versions/N/, else 0. */
uint32_t cvet_release_in_path(cvet_bytes path);

bool cvet_is_module_descriptor(cvet_bytes class_name);

/* Class files spell NUL and the characters past U+FFFF otherwise than zips do. Gives `name` itself
 * if it has none, and NULL data when memory runs out. */
cvet_bytes cvet_to_modified_utf8(cvet_arena *arena, cvet_bytes name);

typedef enum {
    CVET_NO_ARCHIVE,
    CVET_MAYBE_ARCHIVE, /* a suffix that other formats have too: no fault if it is no zip */
    CVET_ARCHIVE,
} cvet_archive_hint;

cvet_archive_hint cvet_archive_hint_of(cvet_bytes name);

/* Whether Spring Boot, in a jar or a WAR, would open the entry as a jar whatever its suffix. */
bool cvet_is_in_library_directory(cvet_bytes name);

/* Where a container loads a nested archive from, in the order of the search. */
typedef enum {
    CVET_PLACE_LIBRARY,
    CVET_PLACE_MODULE, /* a jar of an EAR outside its lib/ */
    CVET_PLACE_APART,  /* with a class loader of its own, or not at all */
    CVET_PLACE_COUNT
} cvet_nested_place;

cvet_nested_place cvet_place_of(cvet_bytes name, bool is_in_ear);

#endif
