/* A store with a mirror in a new directory, for cmocka. */
#ifndef CVET_TESTS_STORE_FIXTURE_H
#define CVET_TESTS_STORE_FIXTURE_H

#include "classvet/store.h"
#include "parser/spelling.h"
#include "store/record.h"
#include "tests/support/zip_builder.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* The state is a cvet_store. */
int cvet_set_up_store(void **state);
int cvet_tear_down_store(void **state);

#define CVET_STORE_TEST(test)                                                                      \
    cmocka_unit_test_setup_teardown(test, cvet_set_up_store, cvet_tear_down_store)

void cvet_remove_tree(const char *path);

/* A jar of the one class that `source` assembles to, and of a manifest unless that is NULL. */
cvet_bytes cvet_jar_of(cvet_arena *arena, const char *source, const char *manifest);

cvet_status cvet_add_jar(cvet_store *store, const char *job, cvet_bytes jar);

#endif
