/* Comparing, slicing and loading from byte strings. */
#ifndef CVET_PARSER_BYTES_H
#define CVET_PARSER_BYTES_H

#include "classvet/base.h"
#include "parser/compiler.h"

#include <string.h>

#define CVET_LITERAL(text) ((cvet_bytes){(const uint8_t *)("" text), sizeof(text) - 1})

static inline cvet_bytes cvet_bytes_of(const char *string)
{
    return (cvet_bytes){(const uint8_t *)string, strlen(string)};
}

static inline bool cvet_equal(cvet_bytes a, cvet_bytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

/* from <= to <= bytes.size */
static inline cvet_bytes cvet_slice(cvet_bytes bytes, size_t from, size_t to)
{
    return (cvet_bytes){from ? bytes.data + from : bytes.data, to - from};
}

static inline bool cvet_starts_with(cvet_bytes bytes, cvet_bytes prefix)
{
    return bytes.size >= prefix.size && cvet_equal(cvet_slice(bytes, 0, prefix.size), prefix);
}

static inline bool cvet_ends_with(cvet_bytes bytes, cvet_bytes suffix)
{
    return bytes.size >= suffix.size
           && cvet_equal(cvet_slice(bytes, bytes.size - suffix.size, bytes.size), suffix);
}

/* All before the last slash of a class name; empty for the default package. */
static inline cvet_bytes cvet_package_of(cvet_bytes class_name)
{
    size_t end = class_name.size;
    while (end > 0 && class_name.data[end - 1] != '/')
        end--;
    return cvet_slice(class_name, 0, end ? end - 1 : 0);
}

/* Big-endian loads, from bytes that a reader has already bounded. */
static inline uint16_t cvet_u2(const uint8_t *at)
{
    uint16_t value;
    memcpy(&value, at, sizeof value);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? value : __builtin_bswap16(value);
}

static inline uint32_t cvet_u4(const uint8_t *at)
{
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

/* By how many bytes a size is short of eight. Compilers make a branch of the plain form. */
CVET_INLINE size_t cvet_short_of_eight(size_t size)
{
    return (8 - size) & -(size_t)(size < 8);
}

/* The last bytes of a text that is not empty, up to eight, as a number. The eight before its end
 * must be readable, as they are in a pool. */
CVET_INLINE uint64_t cvet_ending_of(cvet_bytes text)
{
    uint64_t bytes;
    memcpy(&bytes, text.data + text.size - sizeof bytes, sizeof bytes);
    size_t extra_bits = 8 * cvet_short_of_eight(text.size) % 64;
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? bytes << extra_bits : bytes >> extra_bits;
}

#endif
