#include "forge/plugin/mutator.h"

#include "classvet/forge.h"
#include "forge/choice.h"

#include <stdlib.h>

/* libFuzzer's own. Weak, since AFL++ has none. */
__attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

typedef struct {
    cvet_arena *arena;
    cvet_choices choices;
} mutator;

/* Now and then a new class, and often where the input is none, so an empty corpus will do. Empty
 * when memory runs out. */
static cvet_bytes next_input(mutator *m, cvet_bytes input, size_t most)
{
    bool is_class = cvet_starts_with(input, CVET_LITERAL("\xca\xfe\xba\xbe"));
    if (cvet_chance(&m->choices, is_class ? 2 : 50)) {
        cvet_generate_options options = {.seed = cvet_random_bits(&m->choices)};
        options.kind = cvet_chance(&m->choices, 50) ? CVET_GENERATE_VALID : CVET_GENERATE_TRICKY;
        cvet_generated generated;
        if (cvet_generate(m->arena, &options, &generated) == CVET_OK
            && generated.subject.bytes.size <= most)
            return generated.subject.bytes;
    }
    cvet_mutate_options options = {.seed = cvet_random_bits(&m->choices), .most_bytes = most};
    cvet_mutant mutant;
    if (most == 0 || cvet_mutate(m->arena, input, &options, &mutant) != CVET_OK)
        return CVET_LITERAL("");
    return mutant.bytes;
}

void *afl_custom_init(void *afl, unsigned seed)
{
    (void)afl;
    mutator *m = malloc(sizeof *m);
    if (m)
        *m = (mutator){cvet_arena_create(NULL), {.state = seed}};
    if (!m || !m->arena)
        abort(); /* AFL++ takes no failure from here */
    return m;
}

/* NOLINTBEGIN(readability-non-const-parameter): the signature is AFL++'s */
size_t afl_custom_fuzz(void *state, uint8_t *data, size_t size, const uint8_t **mutant,
                       uint8_t *other, size_t other_size, size_t most)
{
    (void)other;
    (void)other_size;
    mutator *m = state;
    cvet_arena_reset(m->arena);
    cvet_bytes bytes = next_input(m, (cvet_bytes){data, size}, most);
    *mutant = bytes.data;
    return bytes.size;
}
/* NOLINTEND(readability-non-const-parameter) */

const char *afl_custom_describe(void *state, size_t most)
{
    (void)state;
    return most > sizeof "classvet" ? "classvet" : "";
}

void afl_custom_deinit(void *state)
{
    cvet_arena_destroy(((mutator *)state)->arena);
    free(state);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    mutator m = {.choices.state = seed};
    /* A custom mutator replaces libFuzzer's, which alone uses dictionaries and traced compares. */
    if (LLVMFuzzerMutate && cvet_chance(&m.choices, 20))
        return LLVMFuzzerMutate(data, size, most);
    m.arena = cvet_arena_create(NULL);
    if (!m.arena)
        return 0;
    cvet_bytes bytes = next_input(&m, (cvet_bytes){data, size}, most);
    memcpy(data, bytes.data, bytes.size);
    cvet_arena_destroy(m.arena);
    return bytes.size;
}
