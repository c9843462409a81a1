#include "loader/source/zip_audit.h"

#include "loader/source/zip_format.h"
#include "parser/reader.h"
#include "parser/utf8.h"

enum {
    /* An entry with a longer record than this counts as several against the limit. */
    DIRECTORY_BYTES_PER_ENTRY = 256,
    UNICODE_PATH_NAME = 5,
};

typedef struct {
    const uint8_t *fixed;
    cvet_bytes name, extra, comment;
} central_record;

typedef struct {
    cvet_zip *zip;
    cvet_reading *reading;
    const central_record *record; /* the one being audited, or NULL */
} zip_audit;

/* Only the first fault of each of the two kinds is reported. */
static void report_once(zip_audit *audit, bool *is_reported, cvet_rule rule, const char *verdict,
                        const char *fault)
{
    if (*is_reported)
        return;
    *is_reported = true;
    cvet_report *report = audit->reading->report;
    if (audit->record)
        cvet_report_add(report, rule, "%s: the entry %s %s", verdict,
                        cvet_spell(report->arena, audit->record->name), fault);
    else
        cvet_report_add(report, rule, "%s: %s", verdict, fault);
}

static void skipped_under(zip_audit *audit, cvet_rule rule, const char *fault)
{
    report_once(audit, &audit->zip->is_skipped, rule, "a JVM skips this archive", fault);
}

static void skipped(zip_audit *audit, const char *fault)
{
    skipped_under(audit, CVET_RULE_ARCHIVE_MALFORMED, fault);
}

static void ambiguous(zip_audit *audit, const char *fault)
{
    report_once(audit, &audit->zip->is_ambiguous, CVET_RULE_ARCHIVE_AMBIGUOUS,
                "zip readers disagree about this archive", fault);
}

static bool read_central_record(cvet_reader *directory, central_record *record)
{
    cvet_reader ahead = *directory;
    cvet_bytes fixed;
    if (!cvet_read_bytes(&ahead, ZIP_CENTRAL_BYTES, &fixed)
        || cvet_le4(fixed.data) != ZIP_CENTRAL_SIGNATURE
        || !cvet_read_bytes(&ahead, cvet_le2(fixed.data + ZIP_CENTRAL_NAME_SIZE), &record->name)
        || !cvet_read_bytes(&ahead, cvet_le2(fixed.data + ZIP_CENTRAL_EXTRA_SIZE), &record->extra)
        || !cvet_read_bytes(&ahead, cvet_le2(fixed.data + ZIP_CENTRAL_COMMENT_SIZE),
                            &record->comment))
        return false;
    record->fixed = fixed.data;
    *directory = ahead;
    return true;
}

static bool is_printable_ascii(cvet_bytes text)
{
    uint8_t odd = 0;
    for (size_t i = 0; i < text.size; i++)
        odd |= (uint8_t)(text.data[i] | (text.data[i] - ' '));
    return odd < 0x80;
}

/* Standard UTF-8 is what encodes to itself again, surrogates aside. */
static bool is_standard_utf8(cvet_bytes text)
{
    while (text.size > 0) {
        cvet_bytes before = text;
        uint32_t character = cvet_take_character(&text);
        uint8_t encoded[4];
        if (character == CVET_MALFORMED_CHARACTER || (character >= 0xd800 && character <= 0xdfff)
            || cvet_encode_utf8(character, encoded) != before.size - text.size)
            return false;
    }
    return true;
}

static void audit_name(zip_audit *audit, cvet_bytes name, bool is_flagged_utf8)
{
    if (is_printable_ascii(name))
        return;
    if (!is_standard_utf8(name))
        skipped(audit, "has a name that is not UTF-8");
    for (size_t i = 0; i < name.size; i++) {
        uint8_t byte = name.data[i];
        if (byte == 0 || (is_flagged_utf8 && byte < ' ' && !strchr("\t\n\r", byte)))
            ambiguous(audit, "has a control character in its name");
    }
}

/* The block holds, in this order, just the values that are all ones in the record. */
static void take_zip64_block(zip_audit *audit, cvet_bytes block, cvet_zip_entry *entry)
{
    cvet_reader values = cvet_reader_of(block);
    uint64_t *fields[] = {&entry->size, &entry->packed_size, &entry->offset};
    bool fits = true;
    for (size_t i = 0; i < CVET_COUNT_OF(fields); i++) {
        cvet_bytes value;
        if (*fields[i] != UINT32_MAX)
            continue;
        if (cvet_read_bytes(&values, 8, &value) && cvet_le8(value.data) <= INT64_MAX)
            *fields[i] = cvet_le8(value.data);
        else
            fits = false;
    }
    size_t disk_bytes = cvet_le2(audit->record->fixed + ZIP_CENTRAL_DISK) == UINT16_MAX ? 4 : 0;
    if (!fits || values.left != disk_bytes)
        skipped(audit, "has zip64 sizes that do not match its header");
}

static void audit_extra(zip_audit *audit, const central_record *record, cvet_zip_entry *entry)
{
    if (record->extra.size == 0)
        take_zip64_block(audit, record->extra, entry);
    cvet_reader extra = cvet_reader_of(record->extra);
    bool has_zip64 = false;
    for (cvet_bytes header, block; cvet_read_bytes(&extra, 4, &header);) {
        if (!cvet_read_bytes(&extra, cvet_le2(header.data + 2), &block)) {
            skipped(audit, "has an extra block that overruns its field");
            return;
        }
        uint16_t tag = cvet_le2(header.data);
        if (tag == ZIP_EXTRA_ZIP64 && has_zip64) {
            ambiguous(audit, "has two zip64 blocks");
        } else if (tag == ZIP_EXTRA_ZIP64) {
            has_zip64 = true;
            take_zip64_block(audit, block, entry);
        } else if (tag == ZIP_EXTRA_UNICODE_PATH && block.size > UNICODE_PATH_NAME
                   && !cvet_equal(cvet_slice(block, UNICODE_PATH_NAME, block.size), record->name)) {
            ambiguous(audit, "has another name in a Unicode Path block, which a JVM ignores");
        }
    }
    if (extra.left > 0 && memcmp(extra.next, "\0\0", extra.left) != 0)
        ambiguous(audit, "has stray bytes after its extra blocks");
}

/* False for an entry that cannot be decoded. */
static bool audit_record(zip_audit *audit, const central_record *record, cvet_zip_entry *entry)
{
    uint16_t flags = cvet_le2(record->fixed + ZIP_CENTRAL_FLAGS);
    uint16_t method = cvet_le2(record->fixed + ZIP_CENTRAL_METHOD);
    if (flags & ZIP_FLAG_ENCRYPTED) {
        skipped(audit, "is encrypted");
        return false;
    }
    if (method != ZIP_METHOD_STORED && method != ZIP_METHOD_DEFLATED) {
        skipped(audit, "is compressed by another method than deflate");
        return false;
    }
    *entry = (cvet_zip_entry){
        .offset = cvet_le4(record->fixed + ZIP_CENTRAL_OFFSET),
        .size = cvet_le4(record->fixed + ZIP_CENTRAL_SIZE),
        .packed_size = cvet_le4(record->fixed + ZIP_CENTRAL_PACKED_SIZE),
        .name_size = (uint16_t)record->name.size,
        .is_stored = method == ZIP_METHOD_STORED,
    };
    if (ZIP_CENTRAL_BYTES + record->name.size + record->extra.size + record->comment.size
        > UINT16_MAX)
        skipped(audit, "has a header of more than 65,535 bytes");
    audit_name(audit, record->name, flags & ZIP_FLAG_UTF8);
    if (!is_standard_utf8(record->comment))
        skipped(audit, "has a comment that is not UTF-8");
    audit_extra(audit, record, entry);
    return true;
}

/* Other readers start from the front, or settle on an earlier end record. */
static cvet_status audit_prefix(zip_audit *audit, uint64_t size)
{
    uint8_t first[4];
    if (size < sizeof first)
        return CVET_OK;
    cvet_file prefix = cvet_file_window(&audit->zip->file, 0, size);
    cvet_status status = cvet_file_read(&prefix, 0, sizeof first, first, audit->reading);
    if (status != CVET_OK)
        return status;
    cvet_zip_end earlier;
    status = cvet_find_zip_end(&prefix, audit->reading, &earlier);
    if (status == CVET_OK)
        ambiguous(audit, "it follows another archive in the same file, which a JVM ignores");
    else if (cvet_le4(first) == ZIP_LOCAL_SIGNATURE)
        ambiguous(audit, "the file starts with entries that its central directory does not list, "
                         "as when it is cut short just after a nested archive");
    return status == CVET_INCOMPLETE ? CVET_OK : status;
}

static cvet_status audit_whole(zip_audit *audit, const cvet_zip_end *end, uint64_t record_count)
{
    const cvet_zip *zip = audit->zip;
    if (zip->is_skipped)
        return CVET_OK;
    if (end->is_split)
        ambiguous(audit, "its end record says that it is split over several disks");
    if (end->count != (end->is_zip64 ? record_count : (uint16_t)record_count))
        ambiguous(audit, "its end record miscounts the entries");
    uint64_t first = end->directory_at;
    uint64_t room = zip->file.size;
    for (size_t i = 0; i < zip->entry_count; i++) {
        const cvet_zip_entry *entry = &zip->entries[i];
        first = entry->offset < first ? entry->offset : first;
        if (entry->packed_size > room)
            ambiguous(audit, "its entries overlap, or claim more bytes than the file has");
        else
            room -= entry->packed_size;
    }
    return audit_prefix(audit, first);
}

static cvet_status refuse(zip_audit *audit, const cvet_limits *limits)
{
    cvet_report_limit(audit->reading->report, "the archive", CVET_LIMIT_archive_entries,
                      limits->archive_entries);
    return CVET_REFUSED;
}

static cvet_status audit_directory(zip_audit *audit, cvet_arena *arena, const cvet_limits *limits,
                                   const cvet_zip_end *end, cvet_bytes bytes)
{
    cvet_zip *zip = audit->zip;
    central_record record;
    size_t record_count = 0;
    size_t name_bytes = 0;
    cvet_reader directory = cvet_reader_of(bytes);
    for (; read_central_record(&directory, &record); record_count++)
        name_bytes += record.name.size;
    if (record_count > limits->archive_entries)
        return refuse(audit, limits);
    if (directory.left > 0)
        skipped(audit, "its central directory is damaged");
    zip->weight = record_count > zip->weight ? record_count : zip->weight;

    cvet_zip_entry *entries = CVET_NEW(arena, cvet_zip_entry, record_count);
    uint8_t *names = CVET_NEW(arena, uint8_t, name_bytes);
    if (!entries || !names)
        return CVET_NO_MEMORY;
    zip->entries = entries;
    zip->names = names;
    uint32_t name_at = 0;
    audit->record = &record;
    for (directory = cvet_reader_of(bytes); read_central_record(&directory, &record);) {
        cvet_zip_entry *entry = &entries[zip->entry_count];
        if (!audit_record(audit, &record, entry))
            continue;
        entry->offset += end->directory_at - end->directory_offset;
        entry->name_at = name_at;
        memcpy(names + name_at, record.name.data, record.name.size);
        name_at += entry->name_size;
        zip->entry_count++;
    }
    audit->record = NULL;
    return audit_whole(audit, end, record_count);
}

cvet_status cvet_audit_zip(cvet_arena *arena, const cvet_limits *limits, cvet_reading *reading,
                           cvet_zip *zip)
{
    zip_audit audit = {zip, reading, NULL};
    cvet_zip_end end;
    cvet_status status = cvet_find_zip_end(&zip->file, reading, &end);
    if (status != CVET_OK)
        return status;
    zip->weight = end.directory_size / DIRECTORY_BYTES_PER_ENTRY;
    if (zip->weight > limits->archive_entries)
        return refuse(&audit, limits);
    if (end.fault)
        skipped_under(&audit, end.rule, end.fault);

    cvet_arena *scratch = cvet_scratch_of(reading->report->arena);
    cvet_arena_mark mark = cvet_mark(scratch);
    cvet_bytes directory;
    status = cvet_file_load(&zip->file, end.directory_at, (size_t)end.directory_size, scratch,
                            reading, &directory);
    if (status == CVET_OK)
        status = audit_directory(&audit, arena, limits, &end, directory);
    cvet_rewind(scratch, mark);
    return status == CVET_OK && (zip->is_skipped || zip->is_ambiguous) ? CVET_INVALID : status;
}
