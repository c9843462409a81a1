#include "verifier/handlers.h"

enum {
    WORD_BITS = 64,
    STRETCH = 256, /* bytes of code */
};

static size_t words_for(const cvet_code *code)
{
    return code->handler_count / WORD_BITS + 1;
}

bool cvet_index_handlers(cvet_verifier *v)
{
    cvet_method *method = &v->method;
    const cvet_code *code = method->code;
    size_t words = words_for(code);
    method->covering = CVET_NEW(v->scratch, uint16_t, code->handler_count);
    if (!method->covering || words == 1)
        return method->covering;
    uint64_t *near =
        CVET_NEW_ZEROED(v->scratch, uint64_t, (code->bytes.size / STRETCH + 1) * words);
    if (!near)
        return false;
    size_t work = 0;
    for (size_t i = 0; i < code->handler_count; i++) {
        cvet_handler handler = cvet_handler_at(code, i);
        for (size_t at = handler.start_pc / STRETCH; at * STRETCH < handler.end_pc; at++, work++)
            near[at * words + i / WORD_BITS] |= UINT64_C(1) << i % WORD_BITS;
    }
    method->handlers_near = near;
    return cvet_spend(v, work);
}

CVET_INLINE bool covers(const cvet_code *code, size_t index, uint32_t pc)
{
    const uint8_t *row = code->exception_table.data + 8 * index;
    return cvet_u2(row) <= pc && pc < cvet_u2(row + 2);
}

static bool find_in_long_table(cvet_verifier *v, size_t *count)
{
    const cvet_method *method = &v->method;
    size_t words = words_for(method->code);
    const uint64_t *near = method->handlers_near + v->pc / STRETCH * words;
    size_t work = words;
    for (size_t word = 0; word < words; word++) {
        for (uint64_t bits = near[word]; bits; bits &= bits - 1, work++) {
            size_t index = word * WORD_BITS + (size_t)__builtin_ctzll(bits);
            if (covers(method->code, index, v->pc))
                method->covering[(*count)++] = (uint16_t)index;
        }
    }
    return cvet_spend(v, work);
}

bool cvet_find_handlers(cvet_verifier *v, size_t *count)
{
    const cvet_method *method = &v->method;
    const cvet_code *code = method->code;
    *count = 0;
    if (code->handler_count >= WORD_BITS)
        return find_in_long_table(v, count);
    for (size_t i = 0; i < code->handler_count; i++)
        if (covers(code, i, v->pc))
            method->covering[(*count)++] = (uint16_t)i;
    return cvet_spend(v, code->handler_count);
}
