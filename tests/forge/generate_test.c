#include "tests/forge/fixture.h"

enum {
    CLASSES = 3000
};

typedef struct {
    bool opcodes[256], wide_opcodes[256], tags[256], map_tags[256], frame_types[256], versions[256];
} coverage;

static void cover_types(coverage *seen, cvet_map_types types)
{
    for (size_t i = 0; i < types.count; i++)
        seen->map_tags[types.items[i].tag] = true;
}

/* The two short forms count as one type each, whatever their offset. */
static size_t type_of(const cvet_map_frame *frame)
{
    if (frame->is_full)
        return 255;
    if (frame->stack.count)
        return frame->is_extended ? 247 : 64;
    return frame->is_extended ? 251 + frame->locals.count - frame->chopped : 0;
}

static void cover_class(coverage *seen, cvet_arena *arena, cvet_bytes bytes)
{
    cvet_model model;
    assert_int_equal(cvet_read_model(&model, arena, bytes), CVET_OK);
    seen->versions[model.major_version] = true;
    for (size_t i = 0; i < model.pool.count; i++)
        seen->tags[model.pool.items[i].tag] = true;
    for (size_t i = 0; i < model.methods.count; i++) {
        const cvet_model_code *code = cvet_code_of(&model.methods.items[i]);
        cvet_listing listing = {0};
        assert_true(!code || cvet_list_code(&model, code, &listing));
        for (size_t k = 0; k < listing.ops.count; k++) {
            cvet_op op = listing.ops.items[k];
            (op.is_wide ? seen->wide_opcodes : seen->opcodes)[op.opcode] = true;
        }
        for (size_t k = 0; k < listing.frames.count; k++) {
            seen->frame_types[type_of(&listing.frames.items[k])] = true;
            cover_types(seen, listing.frames.items[k].locals);
            cover_types(seen, listing.frames.items[k].stack);
        }
    }
}

static void valid_classes_cover_the_format(void **state)
{
    coverage seen = {.opcodes[CVET_OP_wide] = true};
    cover_class(&seen, *state, generated(*state, CVET_GENERATE_MODULE, 0));
    for (uint64_t seed = 0; seed < CLASSES; seed++) {
        cvet_arena_reset(*state);
        cover_class(&seen, *state, generated(*state, CVET_GENERATE_VALID, seed));
    }
    for (int i = 0; i < 256; i++) {
        uint8_t operands = cvet_opcodes[i].operands;
        bool widens = operands == CVET_OPERANDS_LOCAL || operands == CVET_OPERANDS_INCREMENT;
        if (cvet_opcodes[i].mnemonic && (!seen.opcodes[i] || seen.wide_opcodes[i] != widens))
            fail_msg("%s is not covered", cvet_opcodes[i].mnemonic);
        assert_int_equal(seen.tags[i], i == CVET_TAG_None || cvet_size_after_tag((uint8_t)i) > 0);
        assert_int_equal(seen.map_tags[i], i < CVET_MAP_TAG_COUNT);
        assert_int_equal(seen.frame_types[i], i == 0 || i == 64 || i >= 247);
        assert_int_equal(seen.versions[i], i >= 45 && i <= 69);
    }
}

/* Bytes that a fuzzer likes: runs of one value, or of a few. */
static void any_choices_give_a_valid_class(void **state)
{
    uint8_t bytes[2048];
    for (unsigned pattern = 0; pattern < 1024; pattern++) {
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (uint8_t)(pattern + i % (pattern / 256 + 1) * 37);
        cvet_arena_reset(*state);
        cvet_generated made;
        cvet_generate_options options = {.choices = {bytes, sizeof bytes}};
        assert_int_equal(cvet_generate(*state, &options, &made), CVET_OK);
        assert_int_equal(soundness_of(*state, made.subject.bytes), SOUND);
    }
}

static void tricky_classes_go_both_ways(void **state)
{
    size_t counts[SOUND + 1] = {0};
    for (uint64_t seed = 0; seed < CLASSES; seed++) {
        cvet_arena_reset(*state);
        counts[soundness_of(*state, generated(*state, CVET_GENERATE_TRICKY, seed))]++;
    }
    assert_in_range(counts[MALFORMED], 0, CLASSES / 50);
    assert_in_range(counts[SOUND], CLASSES / 3, CLASSES * 9 / 10);
}

static void a_version_that_does_not_exist_is_refused(void **state)
{
    static const cvet_generate_options wrong[] = {
        {.major_version = 44}, {.major_version = 72}, {CVET_GENERATE_MODULE, .major_version = 52}};
    cvet_generated made;
    for (size_t i = 0; i < CVET_COUNT_OF(wrong); i++)
        assert_int_equal(cvet_generate(*state, &wrong[i], &made), CVET_BAD_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(valid_classes_cover_the_format),
        cmocka_unit_test(any_choices_give_a_valid_class),
        cmocka_unit_test(tricky_classes_go_both_ways),
        cmocka_unit_test(a_version_that_does_not_exist_is_refused),
    };
    return cmocka_run_group_tests(tests, create_arena, destroy_arena);
}
