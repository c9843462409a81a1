/* Modified UTF-8 (JVMS 4.4.7). */
#ifndef CVET_PARSER_UTF8_H
#define CVET_PARSER_UTF8_H

#include "classvet/base.h"

enum {
    CVET_MALFORMED_CHARACTER = 0x110000
};

/* Takes one character off the front of non-empty text, joining a surrogate pair. Overlong and
 * four-byte forms decode; anything else malformed takes one byte. */
uint32_t cvet_take_character(cvet_bytes *text);

/* The offset of the first byte that breaks the encoding, or text.size. */
size_t cvet_find_bad_utf8(cvet_bytes text, bool allow_overlong);

/* Writes standard UTF-8 and returns its size, at most 4. */
size_t cvet_encode_utf8(uint32_t character, uint8_t *out);

/* The bytes that are zero or not ASCII, in text of less than 4 GiB. */
size_t cvet_count_unusual(cvet_bytes text);
bool cvet_is_all_usual(cvet_bytes text);

#endif
