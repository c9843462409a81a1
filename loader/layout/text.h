/* Comparing names whose ASCII letters may be in any case, whatever the locale. */
#ifndef CVET_LOADER_LAYOUT_TEXT_H
#define CVET_LOADER_LAYOUT_TEXT_H

#include "parser/bytes.h"

static inline uint8_t cvet_lower(uint8_t byte)
{
    return byte >= 'A' && byte <= 'Z' ? (uint8_t)(byte - 'A' + 'a') : byte;
}

/* In each of these, `lower` is in lower case. */

static inline bool cvet_starts_in_any_case(cvet_bytes text, const char *lower)
{
    for (size_t i = 0; lower[i]; i++) {
        if (i == text.size || cvet_lower(text.data[i]) != (uint8_t)lower[i])
            return false;
    }
    return true;
}

static inline bool cvet_equal_in_any_case(cvet_bytes text, const char *lower)
{
    return text.size == strlen(lower) && cvet_starts_in_any_case(text, lower);
}

static inline bool cvet_ends_in_any_case(cvet_bytes text, const char *lower)
{
    size_t size = strlen(lower);
    return text.size >= size
           && cvet_starts_in_any_case(cvet_slice(text, text.size - size, text.size), lower);
}

/* Takes `prefix`, in its exact case, off the front of `text` if it is there. */
static inline bool cvet_take_prefix(cvet_bytes *text, cvet_bytes prefix)
{
    if (!cvet_starts_with(*text, prefix))
        return false;
    *text = cvet_slice(*text, prefix.size, text->size);
    return true;
}

static inline bool cvet_is_blank(uint8_t byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static inline cvet_bytes cvet_trim(cvet_bytes text)
{
    while (text.size > 0 && cvet_is_blank(text.data[text.size - 1]))
        text.size--;
    while (text.size > 0 && cvet_is_blank(text.data[0]))
        text = cvet_slice(text, 1, text.size);
    return text;
}

/* All after the last slash. */
static inline cvet_bytes cvet_last_part(cvet_bytes path)
{
    size_t start = path.size;
    while (start > 0 && path.data[start - 1] != '/')
        start--;
    return cvet_slice(path, start, path.size);
}

/* Takes all up to and including the first of `separators`, and returns it without that. */
static inline cvet_bytes cvet_take_until(cvet_bytes *text, const char *separators)
{
    size_t size = 0;
    while (size < text->size && !(text->data[size] && strchr(separators, text->data[size])))
        size++;
    cvet_bytes part = cvet_slice(*text, 0, size);
    *text = cvet_slice(*text, size < text->size ? size + 1 : size, text->size);
    return part;
}

#endif
