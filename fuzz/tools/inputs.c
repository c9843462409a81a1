#include "fuzz/tools/inputs.h"

#include "parser/arena.h"
#include "parser/bytes.h"
#include "tests/support/files.h"

#include <err.h>
#include <fts.h>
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

void cvet_visit_inputs(char **paths, cvet_input_visitor visit)
{
    cvet_arena *arena = cvet_arena_create(NULL);
    FTS *walk = fts_open(paths, FTS_LOGICAL, NULL);
    if (!arena || !walk)
        err(2, "cannot start");
    for (const FTSENT *entry; (entry = fts_read(walk)); cvet_arena_reset(arena)) {
        if (entry->fts_info == FTS_D || entry->fts_info == FTS_DP)
            continue;
        cvet_bytes content = cvet_read_file_or_exit(arena, entry->fts_path);
        if (cvet_ends_with(cvet_bytes_of(entry->fts_path), CVET_LITERAL(".b64")))
            visit_pack(arena, content, entry->fts_path, visit);
        else
            visit(content, entry->fts_path, 0);
    }
    fts_close(walk);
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
