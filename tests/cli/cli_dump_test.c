/* The dump of assembled classes, sound and broken. */
#include "cli/dump/dump.h"
#include "tests/cli/capture.h"
#include "tests/support/assembler.h"

static cvet_arena *arena;

static cvet_bytes assemble(const char *source)
{
    cvet_arena_reset(arena);
    cvet_assembly assembly = cvet_assemble(arena, cvet_bytes_of(source), 65);
    if (assembly.error)
        fail_msg("line %u: %s", assembly.error_line, assembly.error);
    return assembly.classes.items[0].bytes;
}

static cvet_status dump(cvet_bytes bytes, bool frames)
{
    cvet_arena *own = cvet_arena_create(NULL);
    cvet_status status = cvet_dump_class(cvet_capture(), own, &(cvet_record){.source = "T.class"},
                                         bytes, &(cvet_dump_options){.frames = frames});
    cvet_arena_destroy(own);
    return status;
}

static const char attributes[] =
    "class public final T extends java/lang/Record\n"
    "constant Float 0.1 | constant Double -1e300 | constant Long -5\n"
    "constant MethodHandle 6 Methodref B go ()V\n"
    "attribute Mystery x:CAFE\n"
    "attribute InnerClasses 1 Class T$In Class T \"In\" 0x0008\n"
    "attribute Record 1 \"x\" \"I\" 1 \"Signature\" [ \"TT;\" ]\n"
    "attribute RuntimeVisibleAnnotations 1 \"LA;\" 2 \"a\" c:[ 2 c:I Integer 1 c:@ \"LB;\" 0"
    " \"b\" c:e \"LE;\" \"ON\"\n"
    "field static f I\n"
    "attribute ConstantValue Integer 7\n"
    "attribute RuntimeVisibleTypeAnnotations 1 u1:0x13 u1:1 u1:3 u1:0 \"LA;\" 0\n"
    "method static m (I)V\n"
    "attribute MethodParameters u1:1 \"p\" 0x8010\n"
    "iload_0 | lookupswitch -3 end default end | end: frame int | wide iinc 0 -300 | return\n"
    "code_attribute LineNumberTable 1 0 42\n";

static void attributes_are_decoded(void **state)
{
    (void)state;
    static const char *const expected[] = {
        "\n  version: 65.0 (Java 21)\n  flags: 0x0011 (public final)\n",
        " 0.1f\n",
        " -1e+300d\n",
        " -5L\n",
        " REF_invokeStatic B.go:()V\n",
        "\n  Mystery: 2 bytes\n    ca fe\n",
        " In, flags 0x0008 (static)\n",
        "\n  Record:\n    component x:I\n      Signature: #",
        "\n    @LA;(a={1, @LB;()}, b=LE;.ON)\n",
        "\n      field type > type argument 0: @LA;()\n",
        " p, flags 0x8010 (final mandated)\n",
        "1  lookupswitch\n                    -3: 20\n               default: 20\n",
        "20  wide iinc       0, -300\n",
        "\n        pc 20: full, locals [int], stack []\n",
        "\n      LineNumberTable:\n        pc 0, line 42\n",
    };
    assert_int_equal(dump(assemble(attributes), false), CVET_OK);
    for (size_t i = 0; i < CVET_COUNT_OF(expected); i++)
        CVET_ASSERT_CAPTURED(expected[i]);
}

static void frames_run_up_to_the_fault_and_the_code_goes_on(void **state)
{
    (void)state;
    cvet_bytes bytes = assemble("method static bad (F)V | fload_0 | ineg | pop | return\n"
                                "method static good ()V | return");
    assert_int_equal(dump(bytes, true), CVET_INVALID);
    CVET_ASSERT_CAPTURED("| stack: [float]   locals: [float");
    CVET_ASSERT_CAPTURED(
        "]\n        1  ineg\n        2  pop\n        3  return\n  method good:()V");
    CVET_ASSERT_CAPTURED("]\n        0  return\n\nerror[operand-type]");
}

static void a_broken_class_shows_what_can_be_read(void **state)
{
    (void)state;
    assert_int_equal(dump(assemble("method static m ()V | nop | bytes x:FF01"), false),
                     CVET_INVALID);
    CVET_ASSERT_CAPTURED("0  nop\n        1  not an instruction:\n            ff 01\n");
    CVET_ASSERT_CAPTURED("error[bad-opcode]");

    assert_int_equal(dump(assemble("field kept I | method lost ()V | return | cut 9"), false),
                     CVET_INVALID);
    CVET_ASSERT_CAPTURED("\n  field kept:I\n");
    CVET_ASSERT_CAPTURED("error[truncated]");

    assert_int_equal(dump(assemble("attribute NestMembers 2 Class A"), false), CVET_INVALID);
    CVET_ASSERT_CAPTURED("malformed; the whole attribute is 4 bytes");
}

static void any_damage_gives_plain_text(void **state)
{
    (void)state;
    static const uint8_t values[] = {0x00, 0x1b, 0xff};
    cvet_bytes sound = assemble(attributes);
    for (size_t at = 0; at < sound.size; at++) {
        assert_int_equal(dump(cvet_slice(sound, 0, at), true), CVET_INVALID);
        for (size_t i = 0; i < sizeof values; i++) {
            uint8_t *damaged = cvet_copy(arena, sound.data, sound.size, 1);
            damaged[at] = values[i];
            assert_in_range(dump((cvet_bytes){damaged, sound.size}, true), CVET_OK, CVET_INVALID);
            assert_null(strpbrk(cvet_captured(), "\x1b\xff"));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(attributes_are_decoded),
        cmocka_unit_test(frames_run_up_to_the_fault_and_the_code_goes_on),
        cmocka_unit_test(a_broken_class_shows_what_can_be_read),
        cmocka_unit_test(any_damage_gives_plain_text),
    };
    arena = cvet_arena_create(NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cvet_arena_destroy(arena);
    return failures;
}
