#include "loader/source/archive.h"

#include "loader/source/zip_cursor.h"

#include <libdeflate.h>
#include <stdatomic.h>

/* Near the end of either buffer, libdeflate changes to a slower loop. Most classes are so small
 * that it pays to keep both ends away. */
enum {
    PACKED_SLACK = 32,
#ifdef CVET_ARENA_IS_WATCHED
    INFLATED_SLACK = 0, /* or a read past the end of a class would go unseen */
#else
    INFLATED_SLACK = 320,
#endif
};

typedef struct {
    cvet_source source;
    cvet_zip zip;
    uint64_t class_bytes;
} archive_source;

static const archive_source *archive_of(const cvet_source *source)
{
    return (const archive_source *)source;
}

bool cvet_archive_is_loadable(const cvet_source *source)
{
    return !archive_of(source)->zip.is_skipped;
}

uint64_t cvet_archive_weight(const cvet_source *source)
{
    return archive_of(source)->zip.weight;
}

cvet_entry_extent cvet_archive_extent(const cvet_source *source, size_t entry)
{
    const cvet_zip *zip = &archive_of(source)->zip;
    const cvet_zip_entry *row = &zip->entries[entry];
    /* Data that the file cannot hold is rejected unread. */
    bool packed_is_larger = row->packed_size > row->size && row->packed_size <= zip->file.size;
    return (cvet_entry_extent){row->size, packed_is_larger ? row->packed_size : row->size,
                               row->is_stored};
}

/* `packed` is followed by PACKED_SLACK zeros, and `out` has `room` for at least `size` bytes. */
static cvet_status inflate_exactly(cvet_bytes packed, uint8_t *out, size_t size, size_t room,
                                   cvet_reading *reading)
{
    struct libdeflate_decompressor *inflater = cvet_inflater_of(reading);
    if (!inflater)
        return CVET_NO_MEMORY;
    size_t used = 0;
    size_t made = 0;
    enum libdeflate_result result = libdeflate_deflate_decompress_ex(
        inflater, packed.data, packed.size + PACKED_SLACK, out, room, &used, &made);
    bool has_ended = result == LIBDEFLATE_SUCCESS;
    if (result == LIBDEFLATE_BAD_DATA || (has_ended && used > packed.size))
        cvet_report_message(reading->report, CVET_RULE_ENTRY_UNREADABLE,
                            "the entry's compressed data is damaged");
    else if (!has_ended || made != size)
        cvet_report_add(reading->report, CVET_RULE_ENTRY_UNREADABLE,
                        "the entry inflates to %s than its declared %zu bytes",
                        has_ended && made < size ? "fewer" : "more", size);
    else
        return CVET_OK;
    return CVET_INVALID;
}

static cvet_status extract(const cvet_zip *zip, size_t entry, cvet_reading *reading, uint8_t *out,
                           size_t slack)
{
    const cvet_zip_entry *row = &zip->entries[entry];
    if (row->is_stored || row->packed_size > zip->file.size)
        return cvet_zip_read_raw(zip, entry, reading, out);
    cvet_arena *scratch = cvet_scratch_of(reading->report->arena);
    if (!scratch)
        return CVET_NO_MEMORY;
    cvet_arena_mark mark = cvet_mark(scratch);
    size_t packed_size = (size_t)row->packed_size;
    uint8_t *packed = CVET_NEW(scratch, uint8_t, packed_size + PACKED_SLACK);
    cvet_status status = packed ? cvet_zip_read_raw(zip, entry, reading, packed) : CVET_NO_MEMORY;
    if (status == CVET_OK) {
        memset(packed + packed_size, 0, PACKED_SLACK);
        status = inflate_exactly((cvet_bytes){packed, packed_size}, out, (size_t)row->size,
                                 (size_t)row->size + slack, reading);
    }
    cvet_rewind(scratch, mark);
    return status;
}

cvet_status cvet_archive_extract(const cvet_source *source, size_t entry, cvet_reading *reading,
                                 uint8_t *out)
{
    return extract(&archive_of(source)->zip, entry, reading, out, 0);
}

cvet_status cvet_archive_window(const cvet_source *source, size_t entry, cvet_reading *reading,
                                cvet_file *out)
{
    const cvet_zip *zip = &archive_of(source)->zip;
    uint64_t data_at;
    cvet_status status = cvet_zip_locate_data(zip, entry, reading, &data_at);
    if (status == CVET_OK)
        *out = cvet_file_window(&zip->file, data_at, zip->entries[entry].size);
    return status;
}

static cvet_bytes name_entry(const cvet_source *source, size_t entry, cvet_arena *arena)
{
    (void)arena;
    const cvet_zip *zip = &archive_of(source)->zip;
    return (cvet_bytes){zip->names + zip->entries[entry].name_at, zip->entries[entry].name_size};
}

static cvet_status read_entry(cvet_source *source, size_t entry, cvet_reading *reading,
                              cvet_bytes *out)
{
    cvet_entry_extent extent = cvet_archive_extent(source, entry);
    uint64_t limit = archive_of(source)->class_bytes;
    if (extent.cost > limit) {
        cvet_report_limit(reading->report, "the entry", CVET_LIMIT_class_bytes, limit);
        return CVET_REFUSED;
    }
    uint8_t *bytes =
        CVET_NEW(reading->report->arena, uint8_t, (size_t)extent.size + INFLATED_SLACK);
    if (!bytes)
        return CVET_NO_MEMORY;
    *out = (cvet_bytes){bytes, (size_t)extent.size};
    return extract(&archive_of(source)->zip, entry, reading, bytes, INFLATED_SLACK);
}

cvet_status cvet_archive_open(cvet_arena *arena, const cvet_file *file, const char *path,
                              const cvet_limits *limits, cvet_reading *reading, cvet_source **out)
{
    static const cvet_source_kind kind = {name_entry, read_entry, cvet_close_nothing};
    static _Atomic(uint64_t) last_serial;
    *out = NULL;
    cvet_zip zip = {.file = *file};
    cvet_status status = cvet_audit_zip(arena, limits, reading, &zip);
    if (status != CVET_OK && status != CVET_INVALID)
        return status;
    archive_source *archive = CVET_NEW(arena, archive_source, 1);
    if (!archive)
        return CVET_NO_MEMORY;
    zip.file = cvet_file_closed_copy(file);
    zip.serial = atomic_fetch_add(&last_serial, 1) + 1;
    *archive = (archive_source){{&kind, path, zip.entry_count}, zip, limits->class_bytes};
    *out = &archive->source;
    return status;
}
