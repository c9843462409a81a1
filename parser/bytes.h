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

#endif
