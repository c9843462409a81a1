/* A stand-in for your tool: it counts a class's branch targets. It has a bug on purpose, deep
 * enough that edits of bytes seldom reach it. */
#include <classvet/bytecode.h>
#include <classvet/classfile.h>

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void count_targets(cvet_bytes code)
{
    unsigned *counts = calloc(code.size, sizeof *counts);
    cvet_instruction at;
    for (uint32_t pc = 0; counts && cvet_decode_instruction(code, pc, &at); pc += at.length) {
        int64_t target = (int64_t)pc + at.operand;
        /* The bug: the second test lets a jump to the very end through. */
        if (at.opcode == CVET_OP_goto && target >= 0 && target <= (int64_t)code.size)
            counts[target]++;
    }
    free(counts);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cvet_arena *arena = cvet_arena_create(NULL);
    cvet_parse_result parsed;
    if (arena && cvet_parse(arena, (cvet_bytes){data, size}, NULL, &parsed) == CVET_OK)
        for (size_t i = 0; i < parsed.view->methods.count; i++)
            if (parsed.view->methods.items[i].code)
                count_targets(parsed.view->methods.items[i].code->bytes);
    cvet_arena_destroy(arena);
    return 0;
}
