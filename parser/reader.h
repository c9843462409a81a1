/* The one bounds check under every read of untrusted bytes. A failed read changes nothing. */
#ifndef CVET_PARSER_READER_H
#define CVET_PARSER_READER_H

#include "parser/bytes.h"

typedef struct {
    const uint8_t *next; /* borrowed */
    size_t left;
} cvet_reader;

static inline cvet_reader cvet_reader_of(cvet_bytes bytes)
{
    return (cvet_reader){bytes.data, bytes.size};
}

/* Splits off the next `size` bytes, so that what parses them cannot reach their neighbours. */
CVET_MUST_USE static inline bool cvet_read_bytes(cvet_reader *reader, size_t size, cvet_bytes *out)
{
    if (CVET_UNLIKELY(size > reader->left))
        return false;
    *out = (cvet_bytes){reader->next, size};
    reader->next += size;
    reader->left -= size;
    return true;
}

CVET_MUST_USE static inline bool cvet_skip(cvet_reader *reader, size_t size)
{
    cvet_bytes skipped;
    return cvet_read_bytes(reader, size, &skipped);
}

CVET_MUST_USE static inline bool cvet_read_u1(cvet_reader *reader, uint8_t *out)
{
    cvet_bytes bytes;
    if (!cvet_read_bytes(reader, 1, &bytes))
        return false;
    *out = bytes.data[0];
    return true;
}

CVET_MUST_USE static inline bool cvet_read_u2(cvet_reader *reader, uint16_t *out)
{
    cvet_bytes bytes;
    if (!cvet_read_bytes(reader, 2, &bytes))
        return false;
    *out = cvet_u2(bytes.data);
    return true;
}

/* A u2 count, then that many rows of `row_size` bytes. */
CVET_MUST_USE static inline bool cvet_read_table(cvet_reader *reader, size_t row_size,
                                                 cvet_bytes *rows)
{
    cvet_reader ahead = *reader;
    uint16_t count;
    if (!cvet_read_u2(&ahead, &count) || !cvet_read_bytes(&ahead, count * row_size, rows))
        return false;
    *reader = ahead;
    return true;
}

#endif
