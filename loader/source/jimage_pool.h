/* The strings of a JDK image, and the class files whose constants jlink has moved among them. */
#ifndef CVET_LOADER_SOURCE_JIMAGE_POOL_H
#define CVET_LOADER_SOURCE_JIMAGE_POOL_H

#include "classvet/base.h"

/* False unless a string of at most 65,535 bytes, and its terminator, start at `offset`. */
CVET_MUST_USE bool cvet_jimage_string(cvet_bytes strings, uint64_t offset, cvet_bytes *string);

/* Undoes the "compact-cp" compression. False unless the class fills `size` bytes exactly. */
CVET_MUST_USE bool cvet_jimage_expand_pool(cvet_bytes strings, cvet_bytes compact, uint8_t *out,
                                           size_t size);

#endif
