/* Files that are replaced whole and durably. Each function that gives an int gives 0 or an errno,
 * where EBADMSG means damage. */
#ifndef CVET_STORE_FILES_H
#define CVET_STORE_FILES_H

#include "store/record.h"

#include <limits.h>

/* A value, so that naming a file can never fail. */
typedef struct {
    char text[PATH_MAX];
} cvet_path;

CVET_PRINTF(1) cvet_path cvet_path_of(const char *format, ...);

int cvet_open_to_read(const char *path, int *descriptor);
int cvet_create_file(const char *path, int *descriptor);
int cvet_write_all(int descriptor, cvet_bytes bytes);

/* For the store's text files, which are small. */
int cvet_read_text(cvet_arena *arena, const char *path, cvet_bytes *content);

/* Checks that all of `from` has the hash `key`, and copies it to `to` unless that is -1. */
int cvet_check_and_copy(int from, int to, const char *key);

/* Flushes a file or directory to the device; or the directory that holds it. */
int cvet_sync(const char *path);
int cvet_sync_parent(const char *path);

/* Flushes `temporary`, renames it to `path`, and flushes the new name. */
int cvet_move_into_place(const char *temporary, const char *path);

/* Appends the names in a directory that `is_wanted`. One that is not there is empty. */
int cvet_list_names(cvet_arena *arena, const char *path, bool (*is_wanted)(const char *name),
                    cvet_name_list *names);

/* Sorts, and drops repeats. */
void cvet_sort_names(cvet_name_list *names);
bool cvet_sorted_lists(const cvet_name_list *names, const char *name);

#endif
