/* write_edge: lists the edges, as name, size, verdict, whether `dump` is linear, and description.
 * write_edge NAME SIZE FILE: writes one. */
#include "tests/limits/edge.h"
#include "tests/support/files.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    const edge *which;
    for (size_t i = 0; (which = edge_at(i)); i++) {
        if (argc == 1) {
            printf("%s %u %s %s %s\n", which->name, which->size, cvet_status_name(which->verdict),
                   which->has_long_dump ? "long" : "linear", which->description);
        } else if (argc == 4 && strcmp(argv[1], which->name) == 0) {
            cvet_arena *arena = cvet_arena_create(NULL);
            unsigned size = (unsigned)strtoul(argv[2], NULL, 10);
            cvet_write_file_or_exit(argv[3], build_edge(arena, which, size));
            cvet_arena_destroy(arena);
            return 0;
        }
    }
    if (argc > 1)
        (void)fputs("usage: write_edge [NAME SIZE FILE], with a NAME that it lists\n", stderr);
    return argc > 1 ? 2 : 0;
}
