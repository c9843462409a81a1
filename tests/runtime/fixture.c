#include "tests/runtime/fixture.h"

#include "loader/pieces.h"
#include "tests/support/assembler.h"
#include "tests/support/files.h"
#include "tests/support/zip_builder.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

cvet_arena *test_arena;
static char directory[] = "/tmp/classvet-runtime-XXXXXX";

int enter_fixture(void **state)
{
    (void)state;
    test_arena = cvet_arena_create(NULL);
    return !test_arena || !mkdtemp(directory) || chdir(directory);
}

static int remove_file(const char *path, const struct stat *facts, int type, struct FTW *place)
{
    (void)facts, (void)type, (void)place;
    return remove(path);
}

int leave_fixture(void **state)
{
    (void)state;
    cvet_arena_destroy(test_arena);
    return nftw(directory, remove_file, 16, FTW_DEPTH | FTW_PHYS);
}

static const struct {
    const char *name, *expansion; /* $ stands for the word after the name */
} macros[] = {
    {"say", "getstatic java/lang/System out Ljava/io/PrintStream; | ldc String \"$\" | "
            "invokevirtual java/io/PrintStream println (Ljava/lang/String;)V"},
    {"make", "new $ | dup | invokespecial $ <init> ()V"},
    {"constructor", "method public <init> ()V | aload_0 | invokespecial $ <init> ()V | return"},
};

static const char *expand_word(cvet_bytes word, cvet_bytes *line)
{
    for (size_t i = 0; i < CVET_COUNT_OF(macros); i++) {
        if (!cvet_equal(word, cvet_bytes_of(macros[i].name)))
            continue;
        const char *argument = cvet_to_utf8(test_arena, cvet_take_piece(line, ' '));
        cvet_bytes rest = cvet_bytes_of(macros[i].expansion);
        const char *text = "";
        while (rest.size > 0) {
            bool has_more = memchr(rest.data, '$', rest.size);
            const char *piece = cvet_to_utf8(test_arena, cvet_take_piece(&rest, '$'));
            text = cvet_format(test_arena, "%s%s%s", text, piece, has_more ? argument : "");
        }
        return text;
    }
    return cvet_to_utf8(test_arena, word);
}

file_list assemble_files(const char *source)
{
    const char *expanded = "";
    for (cvet_bytes rest = cvet_bytes_of(source); rest.size > 0;) {
        const char *words = "";
        for (cvet_bytes line = cvet_take_piece(&rest, '\n'); line.size > 0;) {
            cvet_bytes word = cvet_take_piece(&line, ' ');
            words = cvet_format(test_arena, "%s %s", words, expand_word(word, &line));
        }
        expanded = cvet_format(test_arena, "%s%s\n", expanded, words);
    }
    cvet_assembly assembly = cvet_assemble(test_arena, cvet_bytes_of(expanded), 55);
    if (assembly.error)
        fail_msg("line %u: %s, in:\n%s", assembly.error_line, assembly.error, source);
    file_list files = {0};
    for (size_t i = 0; i < assembly.classes.count; i++) {
        const cvet_assembled_class *each = &assembly.classes.items[i];
        cvet_memory_file file = {cvet_format(test_arena, "%s.class", each->name), each->bytes};
        assert_true(CVET_APPEND(test_arena, &files, file));
    }
    return files;
}

void save_directory(const char *path, file_list files)
{
    cvet_write_file_or_exit(cvet_format(test_arena, "%s/empty", path), CVET_LITERAL(""));
    for (size_t i = 0; i < files.count; i++)
        cvet_write_file_or_exit(cvet_format(test_arena, "%s/%s", path, files.items[i].path),
                                files.items[i].content);
}

void save_jar(const char *path, file_list files)
{
    cvet_zip_item *items = CVET_NEW(test_arena, cvet_zip_item, files.count);
    for (size_t i = 0; items && i < files.count; i++)
        items[i] =
            (cvet_zip_item){cvet_bytes_of(files.items[i].path), .data = files.items[i].content};
    cvet_write_file_or_exit(path,
                            cvet_build_zip(test_arena, (cvet_zip_shape){0}, items, files.count));
}

static void assert_no_error(const cvet_error *error)
{
    if (error)
        fail_msg("%s: %s", error->name, error->message);
}

cvet_runtime *new_runtime(cvet_runtime_options options)
{
    const cvet_error *error;
    options.use_outline = true;
    cvet_runtime *runtime = cvet_runtime_create(&options, &error);
    assert_no_error(error);
    return runtime;
}

cvet_loader *new_loader(cvet_loader *parent, cvet_loader_options options, file_list files)
{
    const cvet_error *error;
    options.files = files.items;
    options.file_count = files.count;
    cvet_loader *loader = cvet_loader_create(parent, &options, &error);
    assert_no_error(error);
    return loader;
}

cvet_loaded_class *must_load(cvet_loader *loader, const char *name)
{
    const cvet_error *error;
    cvet_loaded_class *loaded = cvet_loader_load(loader, name, &error);
    assert_no_error(error);
    return loaded;
}

uint16_t constant_for(cvet_loaded_class *loaded, cvet_tag tag, const char *class_name)
{
    const cvet_class *view = cvet_class_view(loaded, NULL);
    for (uint16_t i = 1; view && i < view->pool_count; i++) {
        cvet_bytes name = tag == CVET_TAG_Class ? cvet_class_name_at(view, i)
                                                : cvet_reference_at(view, i).class_name;
        if (cvet_constant_at(view, i).tag == tag && cvet_equal(name, cvet_bytes_of(class_name)))
            return i;
    }
    return 0;
}

void find_in_list(void *context, const char *path, cvet_request *request)
{
    const file_list *files = context;
    for (size_t i = files->count; i-- > 0;)
        if (strcmp(files->items[i].path, path) == 0)
            cvet_request_answer(request, files->items[i].content, NULL);
}
