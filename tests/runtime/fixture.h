/* What the runtime's tests share. Each program runs in a directory of its own. */
#ifndef CVET_TESTS_RUNTIME_FIXTURE_H
#define CVET_TESTS_RUNTIME_FIXTURE_H

#include "classvet/runtime.h"
#include "parser/bytes.h"
#include "parser/spelling.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define RUN_TESTS(tests) cmocka_run_group_tests(tests, enter_fixture, leave_fixture)
#define STRINGS(...)                                                                               \
    ((cvet_strings){(const char *[]){__VA_ARGS__}, CVET_COUNT_OF(((const char *[]){__VA_ARGS__}))})

extern cvet_arena *test_arena;

int enter_fixture(void **state);
int leave_fixture(void **state);

typedef CVET_VECTOR(cvet_memory_file) file_list;

/* tests/rules/README.md gives the syntax, to which README.md here adds. */
file_list assemble_files(const char *source);

void save_directory(const char *path, file_list files);
void save_jar(const char *path, file_list files);

/* With the built-in outline, unless the options name a JDK. */
cvet_runtime *new_runtime(cvet_runtime_options options);
cvet_loader *new_loader(cvet_loader *parent, cvet_loader_options options, file_list files);
cvet_loaded_class *must_load(cvet_loader *loader, const char *name);

/* The index of the first constant with that tag and class name. */
uint16_t constant_for(cvet_loaded_class *loaded, cvet_tag tag, const char *class_name);

/* A loader's callback whose context is a file_list. */
void find_in_list(void *context, const char *path, cvet_request *request);

#endif
