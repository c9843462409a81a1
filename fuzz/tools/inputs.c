#include "fuzz/tools/inputs.h"

#include "parser/bytes.h"
#include "parser/spelling.h"
#include "tests/support/files.h"

#include <dirent.h>
#include <err.h>
#include <resolv.h>

static void visit_pack(cvet_arena *arena, cvet_bytes pack, const char *path,
                       cvet_input_visitor visit)
{
    char *text = CVET_NEW_ZEROED(arena, char, pack.size + 1);
    uint8_t *bytes = CVET_NEW_ZEROED(arena, uint8_t, pack.size + 1);
    if (!text || !bytes)
        errx(2, "out of memory");
    memcpy(text, pack.data, pack.size);
    for (size_t number = 1; text && *text; number++) {
        size_t size = 0;
        for (char *line = strsep(&text, "\n"); line;) {
            int more = b64_pton(strsep(&line, " "), bytes + size, pack.size - size);
            if (more < 0)
                errx(2, "%s:%zu: not base64", path, number);
            size += (size_t)more;
        }
        visit((cvet_bytes){bytes, size}, path, number);
    }
}

static void visit_file(cvet_arena *arena, const char *path, cvet_input_visitor visit)
{
    cvet_bytes content = cvet_read_file_or_exit(arena, path);
    if (cvet_ends_with(cvet_bytes_of(path), CVET_LITERAL(".b64")))
        visit_pack(arena, content, path, visit);
    else
        visit(content, path, 0);
    cvet_arena_reset(arena);
}

void cvet_visit_inputs(char **paths, cvet_input_visitor visit)
{
    cvet_arena *arena = cvet_arena_create(NULL);
    if (!arena)
        errx(2, "out of memory");
    for (; *paths; paths++) {
        DIR *directory = opendir(*paths);
        if (!directory) {
            visit_file(arena, *paths, visit);
            continue;
        }
        for (const struct dirent *entry; (entry = readdir(directory));)
            if (entry->d_name[0] != '.')
                visit_file(arena, cvet_format(arena, "%s/%s", *paths, entry->d_name), visit);
        closedir(directory);
    }
    cvet_arena_destroy(arena);
}

const char *cvet_to_base64(cvet_arena *arena, cvet_bytes bytes)
{
    size_t room = 2 * bytes.size + 8;
    char *text = CVET_NEW(arena, char, room);
    if (!text || b64_ntop(bytes.data, bytes.size, text, room) < 0)
        errx(2, "out of memory");
    return text;
}
