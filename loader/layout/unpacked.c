#include "loader/layout/unpacked.h"

#include "loader/source/archive.h"
#include "parser/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MEMORY_ALLOWANCE = 64 << 20,
    WRITTEN_AT_ONCE = 256 << 10,
};

void cvet_unpacked_start(cvet_unpacked *unpacked)
{
    *unpacked = (cvet_unpacked){.descriptor = -1};
    pthread_mutex_init(&unpacked->lock, NULL);
    pthread_mutex_init(&unpacked->large_lock, NULL);
}

void cvet_unpacked_end(cvet_unpacked *unpacked)
{
    if (unpacked->descriptor >= 0)
        close(unpacked->descriptor);
    cvet_arena_destroy(unpacked->arena);
    pthread_mutex_destroy(&unpacked->lock);
    pthread_mutex_destroy(&unpacked->large_lock);
}

static const char *temporary_directory(void)
{
    const char *directory = secure_getenv("TMPDIR");
    return directory && *directory ? directory : "/tmp";
}

static cvet_status fail_to_spill(cvet_reading *reading, int error)
{
    cvet_arena *arena = reading->report->arena;
    return cvet_fail_to_read(
        reading,
        cvet_format(arena, "cannot inflate it into %s (TMPDIR chooses another place): %s",
                    cvet_to_utf8(arena, cvet_bytes_of(temporary_directory())), strerror(error)));
}

/* Both of these are called with the lock held. */

static cvet_status reserve_memory(cvet_unpacked *unpacked, const cvet_arena *parent, size_t size,
                                  uint8_t **room)
{
    unpacked->in_memory += size;
    if (!unpacked->arena)
        unpacked->arena = cvet_arena_create(&parent->allocator);
    *room = unpacked->arena ? CVET_NEW(unpacked->arena, uint8_t, size) : NULL;
    return *room ? CVET_OK : CVET_NO_MEMORY;
}

static cvet_status reserve_file(cvet_unpacked *unpacked, uint64_t size, cvet_reading *reading,
                                cvet_file *room)
{
    if (unpacked->descriptor < 0) {
        cvet_arena *arena = reading->report->arena;
        char *name = (char *)cvet_format(arena, "%s/classvet-XXXXXX", temporary_directory());
        if (arena->exhausted)
            return CVET_NO_MEMORY;
        unpacked->descriptor = mkostemp(name, O_CLOEXEC);
        if (unpacked->descriptor < 0 || unlink(name) != 0)
            return fail_to_spill(reading, errno);
    }
    *room =
        (cvet_file){.descriptor = unpacked->descriptor, .start = unpacked->in_file, .size = size};
    unpacked->in_file += size;
    if (ftruncate(unpacked->descriptor, (off_t)unpacked->in_file) != 0)
        return fail_to_spill(reading, errno);
    return CVET_OK;
}

/* Runs of zeros, which are what bombs are made of, are left as holes. */
static cvet_status write_sparsely(const cvet_file *room, const uint8_t *bytes,
                                  cvet_reading *reading)
{
    for (size_t done = 0; done < room->size;) {
        size_t size = room->size - done < WRITTEN_AT_ONCE ? room->size - done : WRITTEN_AT_ONCE;
        const uint8_t *part = bytes + done;
        ssize_t written = (ssize_t)size;
        if (part[0] != 0 || memcmp(part, part + 1, size - 1) != 0)
            written = pwrite(room->descriptor, part, size, (off_t)(room->start + done));
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return fail_to_spill(reading, errno);
    }
    return CVET_OK;
}

static cvet_status spill(const cvet_source *archive, size_t entry, cvet_reading *reading,
                         const cvet_file *room)
{
    cvet_arena *scratch = cvet_scratch_of(reading->report->arena);
    if (!scratch)
        return CVET_NO_MEMORY;
    cvet_arena_mark mark = cvet_mark(scratch);
    uint8_t *bytes = CVET_NEW(scratch, uint8_t, (size_t)room->size);
    cvet_status status =
        bytes ? cvet_archive_extract(archive, entry, reading, bytes) : CVET_NO_MEMORY;
    if (status == CVET_OK)
        status = write_sparsely(room, bytes, reading);
    cvet_rewind(scratch, mark);
    return status;
}

cvet_status cvet_unpack(cvet_unpacked *unpacked, const cvet_source *archive, size_t entry,
                        cvet_reading *reading, cvet_file *out)
{
    cvet_entry_extent extent = cvet_archive_extent(archive, entry);
    if (extent.is_stored)
        return cvet_archive_window(archive, entry, reading, out);

    uint8_t *memory = NULL;
    pthread_mutex_lock(&unpacked->lock);
    cvet_status status =
        extent.size <= MEMORY_ALLOWANCE - unpacked->in_memory
            ? reserve_memory(unpacked, reading->report->arena, (size_t)extent.size, &memory)
            : reserve_file(unpacked, extent.size, reading, out);
    pthread_mutex_unlock(&unpacked->lock);
    if (status != CVET_OK)
        return status;
    if (memory) {
        *out = cvet_file_in_memory((cvet_bytes){memory, (size_t)extent.size});
        return cvet_archive_extract(archive, entry, reading, memory);
    }
    if (extent.cost <= MEMORY_ALLOWANCE)
        return spill(archive, entry, reading, out);
    pthread_mutex_lock(&unpacked->large_lock);
    status = spill(archive, entry, reading, out);
    pthread_mutex_unlock(&unpacked->large_lock);
    return status;
}
