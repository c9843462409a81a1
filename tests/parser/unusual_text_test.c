/* The parser finds out by counting whether any text needs its encoding checked. So the bytes of all
 * other constants, and the sizes of texts, must count for exactly nothing. */
#include "parser/pool.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    MOST_CONSTANTS = 12,
    LONGEST_TEXT = 400,
};

static const struct {
    uint8_t tag, size;
} kinds[] = {
#define X(name, tag, size, first_version) {tag, size},
    CVET_TAGS(X)
#undef X
};

static uint8_t notable_byte(unsigned *seed)
{
    static const uint8_t bytes[] = {0, 1, 0x7f, 0x80, 0x81, 0xff};
    return bytes[(size_t)rand_r(seed) % sizeof bytes];
}

/* Gives the end of the constant, and adds its text's unusual bytes to `*unusual`. */
static uint8_t *put_constant(uint8_t *at, size_t kind, unsigned *seed, size_t *unusual)
{
    *at++ = kinds[kind].tag;
    if (kinds[kind].tag != CVET_TAG_Utf8) {
        for (size_t i = 0; i < kinds[kind].size; i++)
            *at++ = notable_byte(seed);
        return at;
    }
    size_t size = rand_r(seed) % 4 ? (size_t)rand_r(seed) % LONGEST_TEXT : 0;
    *at++ = (uint8_t)(size >> 8);
    *at++ = (uint8_t)size;
    for (size_t i = 0; i < size; i++, at++) {
        *at = rand_r(seed) % 100 ? 'a' : notable_byte(seed);
        *unusual += *at == 0 || *at >= 0x80;
    }
    return at;
}

static void only_text_is_counted(void **state)
{
    (void)state;
    unsigned seed = 1;
    cvet_arena *arena = cvet_arena_create(NULL);
    for (int round = 0; round < 5000; round++) {
        uint8_t file[MOST_CONSTANTS * (LONGEST_TEXT + 3) + 32] = "\xca\xfe\xba\xbe\0\0\0\x37";
        uint8_t *at = file + CVET_FIRST_CONSTANT_AT;
        size_t unusual = 0;
        unsigned slots = 0;
        for (int left = rand_r(&seed) % MOST_CONSTANTS; left > 0; left--) {
            size_t kind = rand_r(&seed) % 3 ? (size_t)rand_r(&seed) % CVET_COUNT_OF(kinds) : 0;
            at = put_constant(at, kind, &seed, &unusual);
            slots += kinds[kind].size == 8 ? 2 : 1;
        }
        file[CVET_FIRST_CONSTANT_AT - 1] = (uint8_t)(slots + 1);
        cvet_parse_result parsed;
        cvet_bytes headless = {file, (size_t)(at - file) + 5};
        assert_int_equal(cvet_parse(arena, headless, NULL, &parsed), CVET_INVALID);
        const struct cvet_pool *pool = parsed.view->pool;
        assert_int_equal(parsed.view->decoded, CVET_PART_POOL);
        assert_int_equal(pool->unusual_in_text, unusual);
        cvet_arena_reset(arena);
    }
    cvet_arena_destroy(arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_text_is_counted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
