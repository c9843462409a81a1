#include "tests/forge/fixture.h"

static void expect_to_write(const cvet_model *model, cvet_bytes expected)
{
    cvet_bytes written;
    assert_int_equal(cvet_write_model(model, &written), CVET_OK);
    assert_true(cvet_equal(written, expected));
}

static void a_decoded_class_is_written_back_the_same(void **state)
{
    size_t decoded = 0;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        cvet_arena_reset(*state);
        cvet_bytes bytes = mutated(*state, generated(*state, seed % 3, seed), seed);
        cvet_model model;
        if (cvet_read_model(&model, *state, bytes) != CVET_OK)
            continue;
        expect_to_write(&model, bytes);
        decoded++;
    }
    assert_true(decoded > 2700);
}

static void listed_code_is_assembled_the_same(void **state)
{
    for (uint64_t seed = 0; seed < 500; seed++) {
        cvet_arena_reset(*state);
        cvet_bytes bytes = generated(*state, CVET_GENERATE_VALID, seed);
        cvet_model model;
        assert_int_equal(cvet_read_model(&model, *state, bytes), CVET_OK);
        cvet_model_code *code = cvet_code_of(&model.methods.items[0]);
        cvet_listing listing;
        assert_true(cvet_list_code(&model, code, &listing));
        cvet_assemble_listing(&model, code, &listing);
        expect_to_write(&model, bytes);
    }
}

static void a_full_pool_keeps_its_indexes_and_refuses_more(void **state)
{
    cvet_model model;
    cvet_bytes written;
    cvet_init_model(&model, *state, 52);
    for (int round = 0; round < 2; round++)
        for (uint32_t value = 1; value < UINT16_MAX; value++)
            assert_int_equal(cvet_pool_number(&model, CVET_TAG_Integer, value), value);
    assert_int_equal(cvet_write_model(&model, &written), CVET_OK);
    assert_int_equal(cvet_pool_utf8(&model, CVET_LITERAL("more")), 0);
    assert_int_equal(cvet_write_model(&model, &written), CVET_REFUSED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_decoded_class_is_written_back_the_same),
        cmocka_unit_test(listed_code_is_assembled_the_same),
        cmocka_unit_test(a_full_pool_keeps_its_indexes_and_refuses_more),
    };
    return cmocka_run_group_tests(tests, create_arena, destroy_arena);
}
