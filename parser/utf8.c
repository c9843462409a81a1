#include "parser/utf8.h"

#include "parser/bytes.h"

/* Decodes the sequence at the front of `text`. Returns its size, or 0 if it is malformed. */
static size_t decode_sequence(cvet_bytes text, uint32_t *value)
{
    uint8_t lead = text.data[0];
    if (lead < 0x80) {
        *value = lead;
        return 1;
    }
    size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead >= 0xf8 || size > text.size)
        return 0;
    *value = lead & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((text.data[i] & 0xc0) != 0x80)
            return 0;
        *value = *value << 6 | (text.data[i] & 0x3fU);
    }
    return *value < CVET_MALFORMED_CHARACTER ? size : 0;
}

uint32_t cvet_take_character(cvet_bytes *text)
{
    uint32_t character;
    size_t size = decode_sequence(*text, &character);
    *text = cvet_slice(*text, size ? size : 1, text->size);
    if (size == 0)
        return CVET_MALFORMED_CHARACTER;
    uint32_t low;
    if (character >> 10 == 0xd800 >> 10 && text->size > 0 && decode_sequence(*text, &low) == 3
        && low >> 10 == 0xdc00 >> 10) {
        *text = cvet_slice(*text, 3, text->size);
        return 0x10000 + ((character & 0x3ff) << 10) + (low & 0x3ff);
    }
    return character;
}

/* Whether eight bytes are all from 1 to 127. */
static bool is_plain_word(const uint8_t *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return ((word | (word - 0x0101010101010101U)) & 0x8080808080808080U) == 0;
}

bool cvet_is_all_usual(cvet_bytes text)
{
    if (text.size < 8)
        return cvet_count_unusual(text) == 0;
    bool is_usual = is_plain_word(text.data + text.size - 8);
    for (size_t at = 0; at < text.size - 8; at += 8)
        is_usual &= is_plain_word(text.data + at);
    return is_usual;
}

size_t cvet_count_unusual(cvet_bytes text)
{
    uint32_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += (int8_t)text.data[i] <= 0;
    return count;
}

size_t cvet_find_bad_utf8(cvet_bytes text, bool allow_overlong)
{
    size_t at = 0;
    while (at < text.size) {
        if (text.size - at >= 8 && is_plain_word(text.data + at)) {
            at += 8;
            continue;
        }
        if ((int8_t)text.data[at] > 0) {
            at++;
            continue;
        }
        uint32_t value;
        size_t size = decode_sequence(cvet_slice(text, at, text.size), &value);
        if (size == 0 || size == 4 || text.data[at] == 0)
            break;
        size_t shortest = value >= 0x800 ? 3 : value >= 0x80 || value == 0 ? 2 : 1;
        if (size != shortest && !allow_overlong)
            break;
        at += size;
    }
    return at;
}

size_t cvet_encode_utf8(uint32_t character, uint8_t *out)
{
    if (character < 0x80) {
        out[0] = (uint8_t)character;
        return 1;
    }
    size_t size = character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; i--, character >>= 6)
        out[i] = (uint8_t)(0x80 | (character & 0x3f));
    out[0] = (uint8_t)(0xff00U >> size | character);
    return size;
}
