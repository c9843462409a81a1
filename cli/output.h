/* Buffered output on which text from the input stays text. */
#ifndef CVET_CLI_OUTPUT_H
#define CVET_CLI_OUTPUT_H

#include "parser/bytes.h"

#include <stdio.h>

enum {
    CVET_OUTPUT_BUFFER_SIZE = 32768
};

typedef struct {
    FILE *file;
    bool is_terminal, has_colour;
    int error; /* the first failure's errno, after which nothing more is written */
    size_t size;
    uint8_t buffer[CVET_OUTPUT_BUFFER_SIZE];
} cvet_output;

void cvet_output_open(cvet_output *out, FILE *file);
void cvet_flush(cvet_output *out);

/* Ends the output as a write error would. */
void cvet_output_fail(cvet_output *out, int error);

void cvet_put_slowly(cvet_output *out, cvet_bytes bytes);

/* These two write their argument as it is, so they are for the program's own text only. */
CVET_INLINE void cvet_put_raw(cvet_output *out, cvet_bytes bytes)
{
    if (CVET_UNLIKELY(bytes.size > sizeof out->buffer - out->size)) {
        cvet_put_slowly(out, bytes);
    } else if (bytes.size > 0) {
        memcpy(out->buffer + out->size, bytes.data, bytes.size);
        out->size += bytes.size;
    }
}

CVET_INLINE void cvet_put(cvet_output *out, const char *text)
{
    cvet_put_raw(out, cvet_bytes_of(text));
}

void cvet_put_spaces(cvet_output *out, size_t count);

/* Right-aligned in `width` columns. */
void cvet_put_number(cvet_output *out, int64_t number, size_t width);

/* Any bytes, as UTF-8. Line breaks, other control characters, those that reorder or hide text, and
 * malformed bytes are escaped as in Java: \n, \u001b; or as \xff. */
void cvet_put_text(cvet_output *out, cvet_bytes text);

/* The same between double quotes, with quotes and backslashes escaped too. */
void cvet_put_quoted(cvet_output *out, cvet_bytes text);

/* Whether `text` holds a quote, a backslash, or anything but printable ASCII. */
bool cvet_needs_escapes(cvet_bytes text);

typedef enum {
    CVET_STYLE_PLAIN,
    CVET_STYLE_BOLD,
    CVET_STYLE_ERROR,
    CVET_STYLE_WARNING,
    CVET_STYLE_NOTE,
    CVET_STYLE_GOOD,
} cvet_style;

/* All that these format is escaped, so only cvet_print_line or cvet_put can end a line. */
CVET_PRINTF(2) void cvet_print(cvet_output *out, const char *format, ...);
CVET_PRINTF(2) void cvet_print_line(cvet_output *out, const char *format, ...);
CVET_PRINTF(3) void cvet_print_styled(cvet_output *out, cvet_style style, const char *format, ...);

/* The program's own text, filled to 80 columns between margins at `indent`. The cursor must be at
 * the first margin already. A newline starts a new paragraph. */
void cvet_put_wrapped(cvet_output *out, const char *text, size_t indent);

/* "1 class", "2 classes" */
static inline const char *cvet_plural(size_t count, const char *ending)
{
    return count == 1 ? "" : ending;
}

#endif
