#include "tests/support/files.h"

#include "forge/buffer.h"

#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

cvet_bytes cvet_read_file_or_exit(cvet_arena *arena, const char *path)
{
    FILE *file = fopen(strcmp(path, "-") == 0 ? "/dev/stdin" : path, "rb");
    if (!file)
        err(2, "%s", path);
    cvet_buffer content = {.arena = arena};
    uint8_t block[BUFSIZ];
    while (!feof(file) && !ferror(file))
        cvet_put_bytes(&content, (cvet_bytes){block, fread(block, 1, sizeof block, file)});
    if (ferror(file) || fclose(file) != 0 || arena->exhausted)
        err(2, "%s", path);
    return cvet_buffer_bytes(&content);
}

void cvet_write_file_or_exit(const char *path, cvet_bytes content)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char directory[PATH_MAX];
        (void)snprintf(directory, sizeof directory, "%.*s", (int)(slash - path), path);
        mkdir(directory, 0777);
    }
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(content.data, 1, content.size, file) != content.size || fclose(file) != 0)
        err(2, "%s", path);
}
