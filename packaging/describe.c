#include "packaging/describe.h"

#include "parser/arena.h"

#include <err.h>

static const struct {
    const char *name;
    void (*write)(cvet_output *out, cvet_arena *arena);
} kinds[] = {
    {"man", cvet_write_man_page},
    {"bash", cvet_write_bash_completion},
    {"zsh", cvet_write_zsh_completion},
    {"fish", cvet_write_fish_completion},
};

const cvet_option_info *cvet_option_at(const cvet_command *command, size_t index)
{
    size_t count = 0;
    while (command->options[count] != CVET_OPTIONS_END)
        count++;
    if (index > count)
        return NULL;
    return &cvet_option_table[index < count ? command->options[index] : CVET_OPTION_help];
}

int main(int argc, char **argv)
{
    size_t kind = 0;
    while (argc == 3 && kind < CVET_COUNT_OF(kinds) && strcmp(argv[1], kinds[kind].name) != 0)
        kind++;
    if (argc != 3 || kind == CVET_COUNT_OF(kinds))
        errx(2, "usage: cvet_describe man|bash|zsh|fish FILE");
    cvet_arena *arena = cvet_arena_create(NULL);
    FILE *file = fopen(argv[2], "w");
    if (!arena || !file)
        err(2, "%s", argv[2]);

    cvet_output out;
    cvet_output_open(&out, file);
    kinds[kind].write(&out, arena);
    cvet_flush(&out);
    if (fclose(file) != 0 || out.error || arena->exhausted)
        err(2, "%s", argv[2]);
    cvet_arena_destroy(arena);
    return 0;
}
