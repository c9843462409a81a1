/* The records of a zip archive (PKWARE's APPNOTE 4.3), and where their fields lie. */
#ifndef CVET_LOADER_SOURCE_ZIP_FORMAT_H
#define CVET_LOADER_SOURCE_ZIP_FORMAT_H

#include "classvet/base.h"

enum {
    ZIP_LOCAL_SIGNATURE = 0x04034b50,
    ZIP_LOCAL_NAME_SIZE = 26,
    ZIP_LOCAL_EXTRA_SIZE = 28,
    ZIP_LOCAL_BYTES = 30,

    ZIP_CENTRAL_SIGNATURE = 0x02014b50,
    ZIP_CENTRAL_FLAGS = 8,
    ZIP_CENTRAL_METHOD = 10,
    ZIP_CENTRAL_DATE = 14,
    ZIP_CENTRAL_PACKED_SIZE = 20,
    ZIP_CENTRAL_SIZE = 24,
    ZIP_CENTRAL_NAME_SIZE = 28,
    ZIP_CENTRAL_EXTRA_SIZE = 30,
    ZIP_CENTRAL_COMMENT_SIZE = 32,
    ZIP_CENTRAL_DISK = 34,
    ZIP_CENTRAL_OFFSET = 42,
    ZIP_CENTRAL_BYTES = 46,

    ZIP_END_SIGNATURE = 0x06054b50,
    ZIP_END_DISKS = 4,
    ZIP_END_COUNT_ON_DISK = 8,
    ZIP_END_COUNT = 10,
    ZIP_END_DIRECTORY_SIZE = 12,
    ZIP_END_DIRECTORY_OFFSET = 16,
    ZIP_END_COMMENT_SIZE = 20,
    ZIP_END_BYTES = 22,

    ZIP_LOCATOR_SIGNATURE = 0x07064b50,
    ZIP_LOCATOR_OFFSET = 8,
    ZIP_LOCATOR_BYTES = 20,

    ZIP_END64_SIGNATURE = 0x06064b50,
    ZIP_END64_DISKS = 16,
    ZIP_END64_COUNT_ON_DISK = 24,
    ZIP_END64_COUNT = 32,
    ZIP_END64_DIRECTORY_SIZE = 40,
    ZIP_END64_DIRECTORY_OFFSET = 48,
    ZIP_END64_BYTES = 56,

    ZIP_FLAG_ENCRYPTED = 1,
    ZIP_FLAG_UTF8 = 1 << 11,
    ZIP_METHOD_STORED = 0,
    ZIP_METHOD_DEFLATED = 8,
    ZIP_EXTRA_ZIP64 = 1,
    ZIP_EXTRA_UNICODE_PATH = 0x7075,
};

/* Little-endian loads, from bytes that are already bounded. */
static inline uint16_t cvet_le2(const uint8_t *at)
{
    return (uint16_t)(at[0] | at[1] << 8);
}

static inline uint32_t cvet_le4(const uint8_t *at)
{
    return cvet_le2(at) | (uint32_t)cvet_le2(at + 2) << 16;
}

static inline uint64_t cvet_le8(const uint8_t *at)
{
    return cvet_le4(at) | (uint64_t)cvet_le4(at + 4) << 32;
}

static inline void cvet_store_le(uint8_t *at, size_t size, uint64_t value)
{
    for (size_t i = 0; i < size; i++, value >>= 8)
        at[i] = (uint8_t)value;
}

#endif
