#include "loader/source/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static const char changed[] = "the file changed while it was being read";

cvet_file cvet_closed_file(const char *path, const struct stat *facts)
{
    return (cvet_file){
        .path = path,
        .descriptor = -1,
        .identity = cvet_identity_of(facts),
        .modified = facts->st_mtim,
        .size = (uint64_t)facts->st_size,
    };
}

cvet_status cvet_file_open(const char *path, cvet_reading *reading, cvet_file *out)
{
    *out = (cvet_file){.path = path, .descriptor = -1};
    /* Merely opening a device or a pipe can have effects, so look first. */
    struct stat facts;
    if (stat(path, &facts) != 0)
        return cvet_fail_with_errno(reading, errno);
    if (!S_ISREG(facts.st_mode))
        return cvet_fail_to_read(reading, "not a regular file");
    *out = cvet_closed_file(path, &facts);
    return cvet_file_reopen(out, reading);
}

static bool is_unchanged(const cvet_file *file)
{
    struct stat facts;
    if (fstat(file->descriptor, &facts) != 0)
        return false;
    cvet_file_identity identity = cvet_identity_of(&facts);
    return identity.device == file->identity.device && identity.inode == file->identity.inode
           && facts.st_mtim.tv_sec == file->modified.tv_sec
           && facts.st_mtim.tv_nsec == file->modified.tv_nsec;
}

cvet_status cvet_file_reopen(cvet_file *file, cvet_reading *reading)
{
    if (!file->path)
        return CVET_OK;
    file->descriptor = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file->descriptor < 0)
        return cvet_fail_with_errno(reading, errno);
    if (is_unchanged(file))
        return CVET_OK;
    cvet_file_close(file);
    return cvet_fail_to_read(reading, changed);
}

void cvet_file_close(cvet_file *file)
{
    if (file->path && file->descriptor >= 0)
        close(file->descriptor);
    *file = cvet_file_closed_copy(file);
}

cvet_file cvet_file_closed_copy(const cvet_file *file)
{
    cvet_file copy = *file;
    if (copy.path)
        copy.descriptor = -1;
    return copy;
}

cvet_file cvet_file_in_memory(cvet_bytes bytes)
{
    return (cvet_file){.memory = bytes.data, .descriptor = -1, .size = bytes.size};
}

cvet_file cvet_file_window(const cvet_file *file, uint64_t offset, uint64_t size)
{
    cvet_file window = *file;
    window.start += offset;
    window.size = size;
    return window;
}

cvet_status cvet_file_read(const cvet_file *file, uint64_t offset, size_t size, void *out,
                           cvet_reading *reading)
{
    if (!cvet_file_holds(file, offset, size))
        return cvet_fail_to_read(reading, "the file ends too soon");
    offset += file->start;
    if (file->memory) {
        memcpy(out, file->memory + offset, size);
        return CVET_OK;
    }
    for (size_t done = 0; done < size;) {
        ssize_t count =
            pread(file->descriptor, (uint8_t *)out + done, size - done, (off_t)(offset + done));
        if (count > 0)
            done += (size_t)count;
        else if (count == 0)
            return cvet_fail_to_read(reading, changed);
        else if (errno != EINTR)
            return cvet_fail_with_errno(reading, errno);
    }
    return CVET_OK;
}

cvet_status cvet_file_load(const cvet_file *file, uint64_t offset, size_t size, cvet_arena *arena,
                           cvet_reading *reading, cvet_bytes *out)
{
    uint8_t *copy = CVET_NEW(arena, uint8_t, size);
    if (!copy)
        return CVET_NO_MEMORY;
    *out = (cvet_bytes){copy, size};
    return cvet_file_read(file, offset, size, copy, reading);
}
