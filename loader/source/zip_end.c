#include "loader/source/zip_audit.h"

#include "loader/source/zip_format.h"
#include "parser/bytes.h"

enum {
    /* A JVM searches in whole blocks, and so a little further than the longest comment. */
    SEARCHED_BYTES = 65636,
    LARGEST_DIRECTORY = INT32_MAX - 8,
};

typedef struct {
    const cvet_file *file;
    cvet_reading *reading;
    cvet_status status; /* the worst of any read */
} end_search;

static bool read_record(end_search *search, uint64_t at, uint32_t signature, uint8_t *record,
                        size_t size)
{
    if (!cvet_file_holds(search->file, at, size))
        return false;
    cvet_status status = cvet_file_read(search->file, at, size, record, search->reading);
    search->status = cvet_worse(search->status, status);
    return status == CVET_OK && cvet_le4(record) == signature;
}

static bool has_signature(end_search *search, uint64_t at, uint32_t signature)
{
    uint8_t record[4];
    return read_record(search, at, signature, record, sizeof record);
}

static bool directory_fits(const cvet_zip_end *end)
{
    return end->directory_size <= end->position
           && end->directory_offset <= end->position - end->directory_size;
}

static void set_fault(cvet_zip_end *end, cvet_rule rule, const char *fault)
{
    if (!end->fault) {
        end->fault = fault;
        end->rule = rule;
    }
}

/* A record whose comment does not end the file counts only if it leads to other records. */
static bool accept_end(end_search *search, uint64_t position, const uint8_t *record,
                       cvet_zip_end *end)
{
    *end = (cvet_zip_end){
        .position = position,
        .count = cvet_le2(record + ZIP_END_COUNT),
        .directory_size = cvet_le4(record + ZIP_END_DIRECTORY_SIZE),
        .directory_offset = cvet_le4(record + ZIP_END_DIRECTORY_OFFSET),
        .is_split = cvet_le4(record + ZIP_END_DISKS) != 0
                    || cvet_le2(record + ZIP_END_COUNT_ON_DISK) != cvet_le2(record + ZIP_END_COUNT),
    };
    uint64_t after_comment = position + ZIP_END_BYTES + cvet_le2(record + ZIP_END_COMMENT_SIZE);
    if (after_comment > search->file->size)
        set_fault(end, CVET_RULE_ARCHIVE_TRUNCATED, "the file ends inside the archive's comment");
    uint64_t directory_at = position - end->directory_size;
    return after_comment == search->file->size
           || (directory_fits(end) && has_signature(search, directory_at, ZIP_CENTRAL_SIGNATURE)
               && has_signature(search, directory_at - end->directory_offset, ZIP_LOCAL_SIGNATURE));
}

static bool take_end64(end_search *search, uint64_t position, cvet_zip_end *end)
{
    uint8_t record[ZIP_END64_BYTES];
    if (!read_record(search, position, ZIP_END64_SIGNATURE, record, sizeof record))
        return false;
    cvet_zip_end wide = *end;
    wide.position = position;
    wide.count = cvet_le8(record + ZIP_END64_COUNT);
    wide.directory_size = cvet_le8(record + ZIP_END64_DIRECTORY_SIZE);
    wide.directory_offset = cvet_le8(record + ZIP_END64_DIRECTORY_OFFSET);
    wide.is_zip64 = true;
    wide.is_split = cvet_le8(record + ZIP_END64_DISKS) != 0
                    || cvet_le8(record + ZIP_END64_COUNT_ON_DISK) != wide.count;
    if ((end->count != wide.count && end->count != UINT16_MAX)
        || (end->directory_size != wide.directory_size && end->directory_size != UINT32_MAX)
        || (end->directory_offset != wide.directory_offset && end->directory_offset != UINT32_MAX))
        return false;
    *end = wide;
    return true;
}

static void follow_locator(end_search *search, cvet_zip_end *end)
{
    uint8_t locator[ZIP_LOCATOR_BYTES];
    uint64_t locator_at = end->position - ZIP_LOCATOR_BYTES;
    if (end->position < ZIP_LOCATOR_BYTES
        || !read_record(search, locator_at, ZIP_LOCATOR_SIGNATURE, locator, sizeof locator)
        || take_end64(search, cvet_le8(locator + ZIP_LOCATOR_OFFSET), end))
        return;
    /* A JVM goes on with the short record. If that leads to a directory, so must we. */
    if (directory_fits(end)
        && has_signature(search, end->position - end->directory_size, ZIP_CENTRAL_SIGNATURE))
        return;
    if (locator_at >= ZIP_END64_BYTES && take_end64(search, locator_at - ZIP_END64_BYTES, end))
        set_fault(end, CVET_RULE_ARCHIVE_MALFORMED,
                  "its zip64 locator points to the wrong place, as when a launch script is put "
                  "before a zip64 archive");
}

static void locate_directory(end_search *search, cvet_zip_end *end)
{
    if (end->position == 0) {
        *end = (cvet_zip_end){.fault = end->fault, .rule = end->rule};
        return;
    }
    if (!directory_fits(end) || end->directory_size > LARGEST_DIRECTORY) {
        set_fault(end, CVET_RULE_ARCHIVE_MALFORMED,
                  "its central directory does not fit where the end record puts it");
        end->directory_size = end->directory_offset = 0;
    }
    end->directory_at = end->position - end->directory_size;
    if (end->count > end->directory_size / ZIP_CENTRAL_BYTES)
        set_fault(end, CVET_RULE_ARCHIVE_MALFORMED,
                  "its end record counts more entries than the central directory has room for");
    if (end->directory_size > 0 && !has_signature(search, end->directory_at, ZIP_CENTRAL_SIGNATURE)
        && has_signature(search, end->directory_offset, ZIP_CENTRAL_SIGNATURE)) {
        set_fault(end, CVET_RULE_ARCHIVE_MALFORMED,
                  "other bytes lie between its central directory and its end record");
        end->directory_at = end->directory_offset;
    }
}

static bool search_tail(end_search *search, cvet_bytes tail, cvet_zip_end *end)
{
    uint64_t tail_at = search->file->size - tail.size;
    size_t left = tail.size - ZIP_END_BYTES + 1;
    for (const uint8_t *record; (record = memrchr(tail.data, 'P', left));) {
        left = (size_t)(record - tail.data);
        if (cvet_le4(record) == ZIP_END_SIGNATURE
            && accept_end(search, tail_at + left, record, end))
            return true;
    }
    return false;
}

cvet_status cvet_find_zip_end(const cvet_file *file, cvet_reading *reading, cvet_zip_end *end)
{
    if (file->size < ZIP_END_BYTES)
        return CVET_INCOMPLETE;
    cvet_arena *scratch = cvet_scratch_of(reading->report->arena);
    if (!scratch)
        return CVET_NO_MEMORY;
    cvet_arena_mark mark = cvet_mark(scratch);
    size_t size = file->size < SEARCHED_BYTES ? (size_t)file->size : SEARCHED_BYTES;
    cvet_bytes tail;
    end_search search = {file, reading,
                         cvet_file_load(file, file->size - size, size, scratch, reading, &tail)};
    bool is_found = search.status == CVET_OK && search_tail(&search, tail, end);
    cvet_rewind(scratch, mark);
    if (!is_found)
        return cvet_worse(search.status, CVET_INCOMPLETE);
    follow_locator(&search, end);
    locate_directory(&search, end);
    return search.status;
}
