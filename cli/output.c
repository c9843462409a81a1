#include "cli/output.h"

#include "parser/utf8.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    PAGE_WIDTH = 80,
    BLOCK = 16, /* bytes that are tested at once */
};

void cvet_output_open(cvet_output *out, FILE *file)
{
    const char *terminal = getenv("TERM");
    const char *no_colour = getenv("NO_COLOR");
    out->file = file;
    out->is_terminal = isatty(fileno(file)) && !(terminal && strcmp(terminal, "dumb") == 0);
    out->has_colour = out->is_terminal && !(no_colour && *no_colour);
    out->error = 0;
    out->size = 0;
}

void cvet_output_fail(cvet_output *out, int error)
{
    if (!out->error)
        out->error = error ? error : EIO;
}

void cvet_flush(cvet_output *out)
{
    errno = 0;
    if (!out->error && out->size > 0
        && (fwrite(out->buffer, 1, out->size, out->file) != out->size || fflush(out->file) != 0))
        cvet_output_fail(out, errno);
    out->size = 0;
}

void cvet_put_slowly(cvet_output *out, cvet_bytes bytes)
{
    while (bytes.size > 0) {
        if (out->size == sizeof out->buffer)
            cvet_flush(out);
        size_t room = sizeof out->buffer - out->size;
        size_t size = bytes.size < room ? bytes.size : room;
        memcpy(out->buffer + out->size, bytes.data, size);
        out->size += size;
        bytes = cvet_slice(bytes, size, bytes.size);
    }
}

void cvet_put_spaces(cvet_output *out, size_t count)
{
    cvet_bytes spaces = CVET_LITERAL("                                ");
    for (; count > spaces.size; count -= spaces.size)
        cvet_put_raw(out, spaces);
    cvet_put_raw(out, cvet_slice(spaces, 0, count));
}

void cvet_put_number(cvet_output *out, int64_t number, size_t width)
{
    uint8_t digits[sizeof "-9223372036854775808"];
    size_t start = sizeof digits;
    uint64_t magnitude = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do {
        digits[--start] = (uint8_t)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude > 0);
    if (number < 0)
        digits[--start] = '-';
    size_t size = sizeof digits - start;
    if (width > size)
        cvet_put_spaces(out, width - size);
    cvet_put_raw(out, (cvet_bytes){digits + start, size});
}

static bool is_unprintable(uint32_t character)
{
    static const uint16_t ranges[][2] = {
        {0x0000, 0x001f}, /* C0 controls */
        {0x007f, 0x009f}, /* DEL and C1 controls */
        {0x061c, 0x061c}, /* Arabic letter mark */
        {0x200b, 0x200f}, /* zero-width characters and direction marks */
        {0x2028, 0x202e}, /* line separators, direction embeddings and overrides */
        {0x2060, 0x206f}, /* invisible operators and direction isolates */
        {0xd800, 0xdfff}, /* lone surrogates */
        {0xfeff, 0xfeff}, /* byte order mark */
    };
    for (size_t i = 0; i < CVET_COUNT_OF(ranges); i++)
        if (character >= ranges[i][0] && character <= ranges[i][1])
            return true;
    return false;
}

static void put_one_character(cvet_output *out, cvet_bytes *text)
{
    static const char *const short_escapes[] = {
        ['\t'] = "\\t", ['\n'] = "\\n", ['\r'] = "\\r", ['"'] = "\\\"", ['\\'] = "\\\\",
    };
    uint8_t first_byte = text->data[0];
    uint32_t character = cvet_take_character(text);
    char spelled[sizeof "\\u12345678"] = {0};
    if (character < CVET_COUNT_OF(short_escapes) && short_escapes[character])
        cvet_put(out, short_escapes[character]);
    else if (character == CVET_MALFORMED_CHARACTER)
        (void)snprintf(spelled, sizeof spelled, "\\x%02x", first_byte);
    else if (is_unprintable(character))
        (void)snprintf(spelled, sizeof spelled, "\\u%04x", character);
    else
        cvet_encode_utf8(character, (uint8_t *)spelled);
    cvet_put(out, spelled);
}

/* Without branches, so that the loops over it are vectorised. */
CVET_INLINE uint8_t is_special(uint8_t byte, bool in_quotes)
{
    return (uint8_t)((byte < ' ') | (byte > '~') | (in_quotes & ((byte == '"') | (byte == '\\'))));
}

CVET_INLINE size_t count_plain(cvet_bytes text, bool in_quotes)
{
    size_t count = 0;
    while (count < text.size && text.size >= BLOCK) {
        size_t start = text.size - count < BLOCK ? text.size - BLOCK : count;
        uint8_t found = 0;
#pragma GCC unroll 1
        for (size_t i = 0; i < BLOCK; i++)
            found |= is_special(text.data[start + i], in_quotes);
        if (found)
            break;
        count = start + BLOCK;
    }
    while (count < text.size && !is_special(text.data[count], in_quotes))
        count++;
    return count;
}

bool cvet_needs_escapes(cvet_bytes text)
{
    return count_plain(text, true) < text.size;
}

CVET_INLINE void put_escaped(cvet_output *out, cvet_bytes text, bool in_quotes)
{
    while (text.size > 0) {
        size_t plain = count_plain(text, in_quotes);
        cvet_put_raw(out, cvet_slice(text, 0, plain));
        text = cvet_slice(text, plain, text.size);
        if (text.size > 0)
            put_one_character(out, &text);
    }
}

void cvet_put_text(cvet_output *out, cvet_bytes text)
{
    put_escaped(out, text, false);
}

void cvet_put_quoted(cvet_output *out, cvet_bytes text)
{
    cvet_put(out, "\"");
    put_escaped(out, text, true);
    cvet_put(out, "\"");
}

__attribute__((format(printf, 2, 0))) static void print_list(cvet_output *out, const char *format,
                                                             va_list arguments)
{
    char *text;
    int size = vasprintf(&text, format, arguments);
    if (size < 0) {
        cvet_output_fail(out, ENOMEM);
        return;
    }
    cvet_put_text(out, (cvet_bytes){(const uint8_t *)text, (size_t)size});
    free(text);
}

void cvet_print(cvet_output *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_list(out, format, arguments);
    va_end(arguments);
}

void cvet_print_line(cvet_output *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_list(out, format, arguments);
    va_end(arguments);
    cvet_put(out, "\n");
}

void cvet_print_styled(cvet_output *out, cvet_style style, const char *format, ...)
{
    static const char *const sequences[] = {
        [CVET_STYLE_PLAIN] = "\033[0m",    [CVET_STYLE_BOLD] = "\033[1m",
        [CVET_STYLE_ERROR] = "\033[1;31m", [CVET_STYLE_WARNING] = "\033[1;33m",
        [CVET_STYLE_NOTE] = "\033[1;36m",  [CVET_STYLE_GOOD] = "\033[1;32m",
    };
    bool is_coloured = out->has_colour && style != CVET_STYLE_PLAIN;
    if (is_coloured)
        cvet_put(out, sequences[style]);
    va_list arguments;
    va_start(arguments, format);
    print_list(out, format, arguments);
    va_end(arguments);
    if (is_coloured)
        cvet_put(out, sequences[CVET_STYLE_PLAIN]);
}

void cvet_put_wrapped(cvet_output *out, const char *text, size_t indent)
{
    size_t column = indent;
    while (*text) {
        size_t size = strcspn(text + 1, " \n") + 1; /* a word, with the separator before it */
        if (*text == '\n' || (*text == ' ' && column + size > PAGE_WIDTH)) {
            cvet_put(out, *text == '\n' ? "\n\n" : "\n");
            cvet_put_spaces(out, indent);
            column = indent;
            text++;
            size--;
        }
        cvet_put_raw(out, (cvet_bytes){(const uint8_t *)text, size});
        column += size;
        text += size;
    }
    cvet_put(out, "\n");
}
