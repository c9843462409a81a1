#include "loader/source/zip_cursor.h"

#include "loader/source/zip_format.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <zip.h>

enum {
    BUFFER_BYTES = 64 << 10,
    USUAL_LOCAL_EXTRA = 64,
    LONGEST_STEP = 1024, /* between entries, for reading to count as in order */
    FIRST_DOS_DATE = 1 << 5 | 1,
    DIRECTORY_BYTES = ZIP_CENTRAL_BYTES + ZIP_END_BYTES,
};

/* The archive that libzip sees needs no zip64. It has the file from the entry's local header on,
 * then zeros, where libzip looks for other end records, and then the directory. */
static const uint64_t largest_data = 2ULL << 30, zeros_at = 0xd0000000, directory_at = 0xe0000000;

typedef struct cvet_zip_cursor {
    cvet_allocator allocator;
    uint64_t serial; /* of the archive, or 0 */
    cvet_file file;
    cvet_reading *reading; /* of the call in progress */
    cvet_status status;    /* of the last read of the file */

    uint64_t entry_start, entry_end; /* in the file; the end leaves out any extra field */
    uint64_t needed_end;             /* a guess at where the bytes that will be asked for end */

    zip_t *archive;    /* or NULL */
    uint64_t position; /* libzip's */
    zip_error_t error;
    uint8_t directory[DIRECTORY_BYTES];

    uint64_t buffer_at;
    size_t buffered;
    uint8_t buffer[BUFFER_BYTES];
} zip_cursor;

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Gives how many of the bytes, from the first on, were in the buffer. */
static size_t copy_buffered(const zip_cursor *cursor, uint64_t at, size_t size, uint8_t *out)
{
    uint64_t skipped = at - cursor->buffer_at;
    if (skipped >= cursor->buffered)
        return 0;
    size = (size_t)smaller(size, cursor->buffered - skipped);
    memcpy(out, cursor->buffer + skipped, size);
    return size;
}

/* Reads ahead, so that most entries cost no system call. */
static cvet_status read_file(zip_cursor *cursor, uint64_t at, size_t size, uint8_t *out)
{
    size_t done = copy_buffered(cursor, at, size, out);
    if (done == size)
        return CVET_OK;
    at += done;
    size -= done;
    const cvet_file *file = &cursor->file;
    if (file->memory || size > BUFFER_BYTES / 2 || at + size > cursor->needed_end)
        return cvet_file_read(file, at, size, out + done, cursor->reading);
    size_t ahead = (size_t)smaller(cursor->needed_end - at, BUFFER_BYTES);
    cvet_status status = cvet_file_read(file, at, ahead, cursor->buffer, cursor->reading);
    cursor->buffer_at = at;
    cursor->buffered = status == CVET_OK ? ahead : 0;
    if (status == CVET_OK)
        memcpy(out + done, cursor->buffer, size);
    return status;
}

static zip_int64_t serve_bytes(zip_cursor *cursor, uint8_t *out, uint64_t wanted)
{
    uint64_t at = cursor->position;
    size_t size = (size_t)smaller(wanted, directory_at + DIRECTORY_BYTES - at);
    if (at >= directory_at) {
        memcpy(out, cursor->directory + (at - directory_at), size);
    } else if (at >= zeros_at) {
        size = (size_t)smaller(size, directory_at - at);
        memset(out, 0, size);
    } else if ((cursor->status = read_file(cursor, cursor->entry_start + at, size, out))
               != CVET_OK) {
        zip_error_set(&cursor->error, ZIP_ER_READ, 0);
        return -1;
    }
    cursor->position += size;
    return (zip_int64_t)size;
}

static zip_int64_t serve_libzip(void *context, void *data, zip_uint64_t size,
                                zip_source_cmd_t command)
{
    zip_cursor *cursor = context;
    uint64_t archive_size = directory_at + DIRECTORY_BYTES;
    switch (command) {
    case ZIP_SOURCE_READ:
        return serve_bytes(cursor, data, size);
    case ZIP_SOURCE_SEEK: {
        zip_int64_t target = zip_source_seek_compute_offset(cursor->position, archive_size, data,
                                                            size, &cursor->error);
        if (target < 0)
            return -1;
        cursor->position = (uint64_t)target;
        return 0;
    }
    case ZIP_SOURCE_TELL:
        return (zip_int64_t)cursor->position;
    case ZIP_SOURCE_STAT: {
        zip_stat_t *facts = data;
        facts->size = archive_size;
        facts->valid |= ZIP_STAT_SIZE;
        return sizeof *facts;
    }
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&cursor->error, data, size);
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    default: /* open, close and free */
        cursor->position = 0;
        return 0;
    }
}

/* The one entry is called deflated, or libzip would compute a CRC, which a JVM does not check. It
 * is as large as any, and only as much of it is read as the real one has. */
static void write_directory(uint8_t directory[DIRECTORY_BYTES])
{
    cvet_store_le(directory, 4, ZIP_CENTRAL_SIGNATURE);
    cvet_store_le(directory + ZIP_CENTRAL_METHOD, 2, ZIP_METHOD_DEFLATED);
    cvet_store_le(directory + ZIP_CENTRAL_DATE, 2, FIRST_DOS_DATE);
    cvet_store_le(directory + ZIP_CENTRAL_PACKED_SIZE, 4, largest_data);
    cvet_store_le(directory + ZIP_CENTRAL_SIZE, 4, 1);
    uint8_t *end = directory + ZIP_CENTRAL_BYTES;
    cvet_store_le(end, 4, ZIP_END_SIGNATURE);
    cvet_store_le(end + ZIP_END_COUNT_ON_DISK, 2, 1);
    cvet_store_le(end + ZIP_END_COUNT, 2, 1);
    cvet_store_le(end + ZIP_END_DIRECTORY_SIZE, 4, ZIP_CENTRAL_BYTES);
    cvet_store_le(end + ZIP_END_DIRECTORY_OFFSET, 4, directory_at);
}

static void close_archive(zip_cursor *cursor)
{
    if (cursor->archive)
        zip_discard(cursor->archive);
    cursor->archive = NULL;
}

/* libzip reports some failures of malloc as a damaged archive, so errno has a say. */
static cvet_status fail_in_libzip(zip_cursor *cursor, zip_error_t *error)
{
    cvet_status status = cursor->status;
    if (status == CVET_OK && (zip_error_code_zip(error) == ZIP_ER_MEMORY || errno == ENOMEM))
        status = CVET_NO_MEMORY;
    if (status == CVET_OK)
        status = cvet_fail_to_read(cursor->reading, cvet_format(cursor->reading->report->arena,
                                                                "%s", zip_error_strerror(error)));
    return status;
}

static zip_t *open_with_libzip(zip_source_t *source, zip_error_t *error)
{
    zip_t *archive = source ? zip_open_from_source(source, ZIP_RDONLY, error) : NULL;
    if (!archive)
        zip_source_free(source);
    return archive;
}

/* Before 1.9, libzip sets up static data in its first open, without a lock. */
static void open_libzip_once(void)
{
    zip_t *empty = open_with_libzip(zip_source_buffer_create(NULL, 0, 0, NULL), NULL);
    if (empty)
        zip_discard(empty);
}

static cvet_status open_archive(zip_cursor *cursor)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_libzip_once);
    zip_error_t error;
    zip_error_init(&error);
    cursor->archive =
        open_with_libzip(zip_source_function_create(serve_libzip, cursor, &error), &error);
    cvet_status status = cursor->archive ? CVET_OK : fail_in_libzip(cursor, &error);
    zip_error_fini(&error);
    return status;
}

static zip_cursor *cursor_of(cvet_reading *reading)
{
    if (!reading->zip_cursor) {
        cvet_allocator allocator = reading->report->arena->allocator;
        zip_cursor *cursor = allocator.allocate(allocator.context, sizeof *cursor);
        if (!cursor)
            return NULL;
        memset(cursor, 0, offsetof(zip_cursor, buffer));
        write_directory(cursor->directory);
        cursor->allocator = allocator;
        zip_error_init(&cursor->error);
        reading->zip_cursor = cursor;
    }
    reading->zip_cursor->reading = reading;
    reading->zip_cursor->status = CVET_OK;
    return reading->zip_cursor;
}

static cvet_status move_to(zip_cursor *cursor, const cvet_zip *zip, size_t entry)
{
    const cvet_zip_entry *row = &zip->entries[entry];
    bool is_in_order =
        cursor->serial == zip->serial && row->offset - cursor->entry_end <= LONGEST_STEP;
    if (cursor->serial != zip->serial) {
        cvet_file_close(&cursor->file);
        cursor->buffered = 0;
        cursor->file = zip->file;
        cvet_status status = cvet_file_reopen(&cursor->file, cursor->reading);
        cursor->serial = status == CVET_OK ? zip->serial : 0;
        if (status != CVET_OK)
            return status;
    }
    cvet_prefetch((uintptr_t)row + CVET_CACHE_LINE);
    cursor->entry_start = row->offset;
    cursor->entry_end = row->offset + ZIP_LOCAL_BYTES + row->name_size + row->packed_size;
    cursor->needed_end = is_in_order
                             ? zip->file.size
                             : smaller(cursor->entry_end + USUAL_LOCAL_EXTRA, zip->file.size);
    return CVET_OK;
}

static cvet_status reject(cvet_reading *reading, const char *message)
{
    cvet_report_message(reading->report, CVET_RULE_ENTRY_UNREADABLE, message);
    return CVET_INVALID;
}

/* libzip neither checks a local header's signature nor tells where the data is. */
cvet_status cvet_zip_locate_data(const cvet_zip *zip, size_t entry, cvet_reading *reading,
                                 uint64_t *data_at)
{
    const cvet_zip_entry *wanted = &zip->entries[entry];
    if (!cvet_file_holds(&zip->file, wanted->offset, ZIP_LOCAL_BYTES))
        return reject(reading, "the entry's local header lies outside the archive");
    zip_cursor *cursor = cursor_of(reading);
    if (!cursor)
        return CVET_NO_MEMORY;
    uint8_t header[ZIP_LOCAL_BYTES];
    cvet_status status = move_to(cursor, zip, entry);
    if (status == CVET_OK)
        status = read_file(cursor, wanted->offset, sizeof header, header);
    if (status != CVET_OK)
        return status;
    if (cvet_le4(header) != ZIP_LOCAL_SIGNATURE)
        return reject(reading, "there is no local header where the central directory puts it");
    *data_at = wanted->offset + ZIP_LOCAL_BYTES + cvet_le2(header + ZIP_LOCAL_NAME_SIZE)
               + cvet_le2(header + ZIP_LOCAL_EXTRA_SIZE);
    if (!cvet_file_holds(&zip->file, *data_at, wanted->packed_size))
        return reject(reading, "the entry's data runs past the end of the archive");
    if (wanted->is_stored && wanted->size != wanted->packed_size)
        return reject(reading, "the entry is stored, but declares two different sizes");
    return CVET_OK;
}

cvet_status cvet_zip_read_raw(const cvet_zip *zip, size_t entry, cvet_reading *reading,
                              uint8_t *out)
{
    uint64_t data_at;
    uint64_t size = zip->entries[entry].packed_size;
    cvet_status status = cvet_zip_locate_data(zip, entry, reading, &data_at);
    if (status != CVET_OK || size == 0)
        return status;
    if (size >= largest_data)
        return cvet_fail_to_read(reading, "the entry has 2 GiB or more of compressed data");
    zip_cursor *cursor = reading->zip_cursor;
    errno = 0;
    if (!cursor->archive && (status = open_archive(cursor)) != CVET_OK)
        return status;
    zip_file_t *raw = zip_fopen_index(cursor->archive, 0, ZIP_FL_COMPRESSED);
    if (!raw || zip_fread(raw, out, size) != (zip_int64_t)size)
        status =
            fail_in_libzip(cursor, raw ? zip_file_get_error(raw) : zip_get_error(cursor->archive));
    if (raw)
        zip_fclose(raw);
    /* libzip remembers a failure to read, which the next entry must not inherit. */
    if (status != CVET_OK)
        close_archive(cursor);
    return status;
}

void cvet_zip_cursor_destroy(zip_cursor *cursor)
{
    if (!cursor)
        return;
    close_archive(cursor);
    cvet_file_close(&cursor->file);
    zip_error_fini(&cursor->error);
    cursor->allocator.release(cursor->allocator.context, cursor);
}
