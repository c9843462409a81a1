#include "loader/source/source.h"

#include "loader/source/zip_cursor.h"

#include <libdeflate.h>
#include <string.h>

struct libdeflate_decompressor *cvet_inflater_of(cvet_reading *reading)
{
    if (!reading->inflater)
        reading->inflater = libdeflate_alloc_decompressor();
    if (!reading->inflater)
        reading->report->arena->exhausted = true;
    return reading->inflater;
}

void cvet_reading_end(cvet_reading *reading)
{
    libdeflate_free_decompressor(reading->inflater);
    cvet_zip_cursor_destroy(reading->zip_cursor);
    reading->inflater = NULL;
    reading->zip_cursor = NULL;
}

cvet_status cvet_fail_to_read(cvet_reading *reading, const char *reason)
{
    reading->failure = reason;
    return CVET_UNREADABLE;
}

cvet_status cvet_fail_with_errno(cvet_reading *reading, int error)
{
    return cvet_fail_to_read(reading, cvet_format(reading->report->arena, "%s", strerror(error)));
}

void cvet_close_nothing(cvet_source *source)
{
    (void)source;
}
