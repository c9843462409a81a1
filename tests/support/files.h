/* Whole files, for test programs. Each function says why it failed and exits. */
#ifndef CVET_TESTS_SUPPORT_FILES_H
#define CVET_TESTS_SUPPORT_FILES_H

#include "classvet/base.h"

/* The bytes are in `arena`. "-" is standard input. */
cvet_bytes cvet_read_file_or_exit(cvet_arena *arena, const char *path);

/* Creates the directories on the way. */
void cvet_write_file_or_exit(const char *path, cvet_bytes content);

#endif
