/* Every width of vector finds the stops that the definitions give, one byte at a time. */
#include "parser/text_map.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static bool is_stop(cvet_stop_set set, uint8_t byte, uint8_t next)
{
    static const char *const stops[] = {
        [CVET_STOP_CLASS_NAME] = ".;[",
        [CVET_STOP_METHOD_NAME] = ".;[/<>",
        [CVET_STOP_SIGNATURE] = ".;[<>:",
    };
    return (byte != 0 && strchr(stops[set], byte)) || (byte == '/' && next == '/');
}

/* Mostly letters, at a density that changes from text to text so that long runs come up too. */
static cvet_bytes random_text(cvet_arena *arena, unsigned *seed)
{
    static const char notable[] = "///.;[<>:";
    size_t size = (size_t)rand_r(seed) % 300;
    int rarity = 1 + rand_r(seed) % 100;
    uint8_t *text = CVET_NEW(arena, uint8_t, size);
    for (size_t i = 0; i < size; i++) {
        int choice = rand_r(seed);
        text[i] = choice % rarity    ? 'a'
                  : rand_r(seed) % 2 ? (uint8_t)notable[(size_t)rand_r(seed) % sizeof notable]
                                     : (uint8_t)rand_r(seed);
    }
    return (cvet_bytes){text, size};
}

static void check_every_search(const cvet_text_map *map, cvet_bytes text, cvet_stop_set set,
                               unsigned *seed)
{
    size_t stop = text.size;
    for (size_t start = text.size + 1; start-- > 0;) {
        if (start < text.size
            && is_stop(set, text.data[start], start + 1 < text.size ? text.data[start + 1] : 0))
            stop = start;
        size_t end = start + (size_t)rand_r(seed) % (text.size - start + 1);
        assert_int_equal(start + cvet_find_stop(map, cvet_slice(text, start, end), set),
                         stop < end ? stop : end);
    }
}

static void vectors_agree_with_the_definitions(void **state)
{
    (void)state;
    unsigned seed = 1;
    cvet_arena *arena = cvet_arena_create(NULL);
    for (int round = 0; round < 1000; round++) {
        cvet_bytes text = random_text(arena, &seed);
        size_t unusual_count = 0;
        for (size_t i = 0; i < text.size; i++)
            unusual_count += text.data[i] == 0 || text.data[i] >= 0x80;
        for (cvet_vectors vectors = 0; vectors <= cvet_widest_vectors(); vectors++) {
            cvet_text_map map;
            assert_true(cvet_map_text(arena, text, vectors, &map));
            assert_int_equal(map.unusual_count, unusual_count);
            for (cvet_stop_set set = 0; set < CVET_STOP_SET_COUNT; set++)
                check_every_search(&map, text, set, &seed);
        }
        cvet_arena_reset(arena);
    }
    cvet_arena_destroy(arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(vectors_agree_with_the_definitions)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
