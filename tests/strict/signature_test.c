/* Signatures get the same verdict and message whether or not vectors search them. */
#include "parser/strict_checker.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

/* "" for a sound signature. The view is of a file that has only that text and some slack. */
static const char *fault_of(cvet_arena *arena, const char *signature, bool with_vectors)
{
    static const uint8_t header[] = {0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 52, 0, 2, CVET_TAG_Utf8, 0};
    uint8_t file[300];
    size_t size = strlen(signature);
    memset(file, '/', sizeof file);
    memcpy(file, header, sizeof header);
    file[sizeof header] = (uint8_t)size;
    memcpy(file + sizeof header + 1, cvet_bytes_of(signature).data, size);
    uint8_t *index = file + sizeof file - 2;
    index[0] = 0;
    index[1] = 1;

    cvet_parse_result decoded;
    assert_int_equal(cvet_decode(arena, (cvet_bytes){file, sizeof file}, &decoded), CVET_INVALID);
    cvet_class view = *decoded.view;
    cvet_report report = {.arena = arena};
    cvet_constant_notes notes[2] = {0};
    cvet_strict_checker s = {.c = {.view = &view, .report = &report, .arena = arena},
                             .notes = notes};
    s.c.syntax.limit = with_vectors ? file + sizeof file : file;
    return cvet_check_signature(&s, index, CVET_FIELD_SIGNATURE) ? "" : report.first->message;
}

static void vectors_change_nothing(void **state)
{
    (void)state;
    static const char sound[] = "Ljava/util/concurrent/Map<[La/b;+Lsome/longer/name/A<*>.B;>;";
    static const char alphabet[] = "///.;[<>:=?9aL\xc3";
    unsigned seed = 1;
    int accepted = 0;
    cvet_arena *arena = cvet_arena_create(NULL);
    for (int round = 0; round < 20000; round++) {
        char text[sizeof sound];
        memcpy(text, sound, sizeof sound);
        for (int changes = rand_r(&seed) % 3; changes >= 0; changes--)
            text[(size_t)rand_r(&seed) % strlen(sound)] =
                alphabet[(size_t)rand_r(&seed) % sizeof alphabet];
        const char *fault = fault_of(arena, text, false);
        assert_string_equal(fault_of(arena, text, true), fault);
        accepted += *fault == 0;
        cvet_arena_reset(arena);
    }
    assert_in_range(accepted, 1000, 19000);
    cvet_arena_destroy(arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(vectors_change_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
