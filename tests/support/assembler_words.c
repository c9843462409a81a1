/* Lines to words, and words to numbers. */
#include "tests/support/assembler_state.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void cvet_asm_fail(cvet_assembler *a, const char *format, ...)
{
    if (a->result.error)
        return;
    char message[256] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const char *copy = cvet_copy(a->arena, message, sizeof message, 1);
    a->result.error = copy ? copy : "out of memory";
    a->result.error_line = a->line;
}

static const char *terminated(cvet_buffer *text)
{
    CVET_PUT_U1(text, 0);
    return text->arena->exhausted ? "" : (const char *)text->items;
}

/* Replaces each {COUNT*TEXT}. */
static const char *expand_repeats(cvet_assembler *a, cvet_bytes line)
{
    cvet_buffer copy = {.arena = a->arena};
    cvet_buffer out = {.arena = a->arena};
    cvet_put_bytes(&copy, line);
    for (const char *at = terminated(&copy); *at; at++) {
        char *star = NULL;
        unsigned long count = *at == '{' ? strtoul(at + 1, &star, 10) : 0;
        const char *end = star && *star == '*' ? strchr(star, '}') : NULL;
        if (!end) {
            CVET_PUT_U1(&out, *at);
            continue;
        }
        while (count-- > 0)
            cvet_put_bytes(&out, (cvet_bytes){(const uint8_t *)star + 1, (size_t)(end - star - 1)});
        at = end;
    }
    return terminated(&out);
}

/* `at` follows the opening quote. Returns what follows the closing one. */
static const char *read_quoted(cvet_assembler *a, const char *at, cvet_buffer *text)
{
    while (*at && *at != '"') {
        if (at[0] == '\\' && at[1] == 'x' && isxdigit((uint8_t)at[2]) && isxdigit((uint8_t)at[3])) {
            CVET_PUT_U1(text, strtoul((char[]){at[2], at[3], 0}, NULL, 16));
            at += 4;
        } else {
            CVET_PUT_U1(text, *at++);
        }
    }
    if (*at)
        return at + 1;
    cvet_asm_fail(a, "a quote is not closed");
    return at;
}

void cvet_asm_split_line(cvet_assembler *a, cvet_bytes line)
{
    static const char spaces[] = " \t\r";
    a->words.count = a->next_word = 0;
    const char *at = expand_repeats(a, line);
    while (*(at += strspn(at, spaces)) && strncmp(at, "//", 2) != 0) {
        cvet_buffer text = {.arena = a->arena};
        cvet_asm_word word = {.is_quoted = *at == '"'};
        if (word.is_quoted) {
            at = read_quoted(a, at + 1, &text);
        } else {
            cvet_put_bytes(&text, (cvet_bytes){(const uint8_t *)at, strcspn(at, spaces)});
            at += strcspn(at, spaces);
        }
        word.size = text.count;
        word.text = terminated(&text);
        if (a->arena->exhausted || !CVET_APPEND(a->arena, &a->words, word))
            cvet_asm_fail(a, "out of memory");
    }
}

bool cvet_asm_more(const cvet_assembler *a)
{
    if (a->result.error || a->next_word >= a->words.count)
        return false;
    cvet_asm_word word = a->words.items[a->next_word];
    return word.is_quoted || strcmp(word.text, "|") != 0;
}

const char *cvet_asm_peek(const cvet_assembler *a)
{
    if (!cvet_asm_more(a) || a->words.items[a->next_word].is_quoted)
        return "";
    return a->words.items[a->next_word].text;
}

cvet_asm_word cvet_asm_take(cvet_assembler *a)
{
    if (cvet_asm_more(a))
        return a->words.items[a->next_word++];
    cvet_asm_fail(a, "the statement ends too early");
    return (cvet_asm_word){.text = ""};
}

cvet_bytes cvet_asm_take_bytes(cvet_assembler *a)
{
    cvet_asm_word word = cvet_asm_take(a);
    return (cvet_bytes){(const uint8_t *)word.text, word.size};
}

bool cvet_asm_accept(cvet_assembler *a, const char *keyword)
{
    bool is_next = strcmp(cvet_asm_peek(a), keyword) == 0;
    a->next_word += is_next;
    return is_next;
}

static const cvet_asm_symbol *find_symbol(const cvet_assembler *a, const char *name, size_t size,
                                          size_t scope)
{
    for (size_t i = 0; i < a->symbols.count; i++) {
        const cvet_asm_symbol *symbol = &a->symbols.items[i];
        if (symbol->scope == scope && strncmp(symbol->name, name, size) == 0 && !symbol->name[size])
            return symbol;
    }
    return NULL;
}

void cvet_asm_define(cvet_assembler *a, const char *name, size_t scope, uint32_t value)
{
    const cvet_asm_symbol *known = find_symbol(a, name, strlen(name), scope);
    if (!known)
        (void)CVET_APPEND(a->arena, &a->symbols, (cvet_asm_symbol){name, scope, value});
    else if (a->is_first_pass)
        cvet_asm_fail(a, "'%s' is defined twice", name);
    else if (known->value != value)
        cvet_asm_fail(a, "'%s' moved between the passes: define constants before use", name);
}

uint32_t cvet_asm_look_up(cvet_assembler *a, const char *name, size_t size, size_t scope)
{
    const cvet_asm_symbol *symbol = find_symbol(a, name, size, scope);
    if (!symbol && !a->is_first_pass)
        cvet_asm_fail(a, "'%.*s' is not defined", (int)size, name);
    return symbol ? symbol->value : 0;
}

int64_t cvet_asm_evaluate(cvet_assembler *a, const char *text)
{
    uint64_t sum = 0;
    do {
        bool is_negative = *text == '-';
        text += is_negative || *text == '+';
        size_t size = strcspn(text, "+-");
        char *end;
        uint64_t term = strtoull(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
        if (size == 0 || end != text + size)
            term = cvet_asm_look_up(a, text, size, a->scope_count);
        sum += is_negative ? -term : term;
        text += size;
    } while (*text);
    return (int64_t)sum;
}

int64_t cvet_asm_take_number(cvet_assembler *a)
{
    return cvet_asm_evaluate(a, cvet_asm_take(a).text);
}
