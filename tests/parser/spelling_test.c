/* Names are checked and copied in runs, which must not show at any size or place. */
#include "parser/spelling.h"
#include "parser/utf8.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    LONGEST = 70
};

static void one_unusual_byte_is_seen_anywhere(void **state)
{
    (void)state;
    static const uint8_t unusual[] = {0, 0x80, 0xff};
    uint8_t text[LONGEST + 1];
    for (size_t size = 0; size <= LONGEST; size++) {
        for (size_t at = 0; at <= size; at++) {
            memset(text, at % 2 ? 1 : 0x7f, sizeof text);
            text[at] = unusual[(size + at) % sizeof unusual];
            assert_int_equal(cvet_is_all_usual((cvet_bytes){text, size}), at == size);
        }
    }
}

static void every_slash_becomes_a_dot(void **state)
{
    (void)state;
    unsigned seed = 1;
    cvet_arena *arena = cvet_arena_create(NULL);
    for (size_t round = 0; round < 2000; round++) {
        size_t size = round % LONGEST;
        uint8_t name[LONGEST];
        char dotted[LONGEST] = "";
        for (size_t i = 0; i < size; i++) {
            bool is_slash = rand_r(&seed) % 3 == 0;
            name[i] = (uint8_t)(is_slash ? '/' : 'a' + rand_r(&seed) % 26);
            dotted[i] = (char)(is_slash ? '.' : name[i]);
        }
        assert_int_equal(strcmp(cvet_to_dotted(arena, (cvet_bytes){name, size}), dotted), 0);
    }
    cvet_arena_destroy(arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_unusual_byte_is_seen_anywhere),
                                       cmocka_unit_test(every_slash_becomes_a_dot)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
