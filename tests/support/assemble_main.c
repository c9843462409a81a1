/* assemble SOURCE DIRECTORY: writes each class of SOURCE to DIRECTORY/NAME.class. */
#include "tests/support/assembler.h"
#include "tests/support/files.h"

#include <err.h>
#include <limits.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(2, "usage: assemble SOURCE DIRECTORY (\"-\" reads standard input)");
    cvet_arena *arena = cvet_arena_create(NULL);
    if (!arena)
        errx(2, "out of memory");
    cvet_assembly assembly =
        cvet_assemble(arena, cvet_read_file_or_exit(arena, argv[1]), CVET_ASSEMBLER_VERSION);
    if (assembly.error)
        errx(2, "%s:%u: %s", argv[1], assembly.error_line, assembly.error);
    for (size_t i = 0; i < assembly.classes.count; i++) {
        char path[PATH_MAX];
        (void)snprintf(path, sizeof path, "%s/%s.class", argv[2], assembly.classes.items[i].name);
        cvet_write_file_or_exit(path, assembly.classes.items[i].bytes);
    }
    cvet_arena_destroy(arena);
    return 0;
}
