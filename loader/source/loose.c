#include "loader/source/loose.h"

#include "parser/bytes.h"

typedef struct {
    cvet_source source;
    cvet_file file;
    uint64_t class_bytes;
} loose_source;

static cvet_bytes name_file(const cvet_source *source, size_t entry, cvet_arena *arena)
{
    (void)source, (void)entry, (void)arena;
    return CVET_LITERAL("");
}

static cvet_status read_file(cvet_source *source, size_t entry, cvet_reading *reading,
                             cvet_bytes *out)
{
    (void)entry;
    const loose_source *loose = (const loose_source *)source;
    cvet_file file = loose->file;
    if (file.size > loose->class_bytes) {
        cvet_report_limit(reading->report, "the file", CVET_LIMIT_class_bytes, loose->class_bytes);
        return CVET_REFUSED;
    }
    cvet_status status = cvet_file_reopen(&file, reading);
    if (status == CVET_OK)
        status = cvet_file_load(&file, 0, (size_t)file.size, reading->report->arena, reading, out);
    cvet_file_close(&file);
    return status;
}

static const cvet_source_kind loose_kind = {name_file, read_file, cvet_close_nothing};

cvet_source *cvet_loose_open(cvet_arena *arena, const cvet_file *file, const char *path,
                             const cvet_limits *limits)
{
    loose_source *loose = CVET_NEW(arena, loose_source, 1);
    if (!loose)
        return NULL;
    *loose =
        (loose_source){{&loose_kind, path, 1}, cvet_file_closed_copy(file), limits->class_bytes};
    return &loose->source;
}

bool cvet_is_loose_source(const cvet_source *source)
{
    return source->kind == &loose_kind;
}
