#include "store/files.h"

#include "parser/spelling.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LARGEST_TEXT = 1 << 20,
    BLOCK_SIZE = 1 << 16,
};

cvet_path cvet_path_of(const char *format, ...)
{
    cvet_path path;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    return path;
}

int cvet_open_to_read(const char *path, int *descriptor)
{
    *descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return *descriptor < 0 ? errno : 0;
}

int cvet_create_file(const char *path, int *descriptor)
{
    *descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return *descriptor < 0 ? errno : 0;
}

int cvet_write_all(int descriptor, cvet_bytes bytes)
{
    while (bytes.size > 0) {
        ssize_t count = write(descriptor, bytes.data, bytes.size);
        if (count >= 0)
            bytes = cvet_slice(bytes, (size_t)count, bytes.size);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

int cvet_read_text(cvet_arena *arena, const char *path, cvet_bytes *content)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return errno;
    struct stat facts;
    int error = fstat(fileno(file), &facts) != 0 ? errno
                : facts.st_size > LARGEST_TEXT   ? EBADMSG
                                                 : 0;
    uint8_t *text = error ? NULL : CVET_NEW(arena, uint8_t, (size_t)facts.st_size);
    if (text) {
        *content = (cvet_bytes){text, fread(text, 1, (size_t)facts.st_size, file)};
        error = ferror(file) ? errno : 0;
    }
    (void)fclose(file);
    return text || error ? error : ENOMEM;
}

int cvet_check_and_copy(int from, int to, const char *key)
{
    uint8_t block[BLOCK_SIZE];
    EVP_MD_CTX *digest = cvet_digest_start();
    int error = digest ? 0 : ENOMEM;
    ssize_t count;
    for (off_t done = 0; !error && (count = pread(from, block, sizeof block, done)) != 0;) {
        if (count < 0) {
            error = errno == EINTR ? 0 : errno;
            continue;
        }
        done += count;
        EVP_DigestUpdate(digest, block, (size_t)count);
        error = to < 0 ? 0 : cvet_write_all(to, (cvet_bytes){block, (size_t)count});
    }
    cvet_key found = cvet_digest_finish(digest);
    return error ? error : strcmp(found.text, key) == 0 ? 0 : EBADMSG;
}

int cvet_sync(const char *path)
{
    int descriptor;
    int error = cvet_open_to_read(path, &descriptor);
    if (error)
        return error;
    /* EINVAL: some network file systems have no need to flush a directory, and no way. */
    error = fsync(descriptor) == 0 || errno == EINVAL ? 0 : errno;
    close(descriptor);
    return error;
}

int cvet_sync_parent(const char *path)
{
    cvet_path copy = cvet_path_of("%s", path);
    return cvet_sync(dirname(copy.text));
}

int cvet_move_into_place(const char *temporary, const char *path)
{
    int error = cvet_sync(temporary);
    return error ? error : rename(temporary, path) != 0 ? errno : cvet_sync_parent(path);
}

int cvet_list_names(cvet_arena *arena, const char *path, bool (*is_wanted)(const char *name),
                    cvet_name_list *names)
{
    DIR *directory = opendir(path);
    if (!directory)
        return errno == ENOENT ? 0 : errno;
    for (const struct dirent *entry; errno = 0, (entry = readdir(directory));)
        if (is_wanted(entry->d_name)
            && !CVET_APPEND(arena, names, cvet_format(arena, "%s", entry->d_name)))
            break;
    int error = arena->exhausted ? ENOMEM : errno;
    closedir(directory);
    return error;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void cvet_sort_names(cvet_name_list *names)
{
    if (names->count == 0)
        return;
    qsort(names->items, names->count, sizeof *names->items, compare_names);
    size_t count = 1;
    for (size_t i = 1; i < names->count; i++)
        if (strcmp(names->items[i], names->items[count - 1]) != 0)
            names->items[count++] = names->items[i];
    names->count = count;
}

bool cvet_sorted_lists(const cvet_name_list *names, const char *name)
{
    return names->count > 0
           && bsearch(&name, names->items, names->count, sizeof name, compare_names);
}
