#include "linker/diagnose/log.h"

#include "linker/which/lookup.h"
#include "loader/layout/text.h"

enum {
    LONGEST_MESSAGE = 4096,
    LINES_TO_FIRST_FRAME = 400, /* a VerifyError's details come between */
};

static const struct {
    const char *name;
    cvet_logged_kind kind;
} known_errors[] = {
    {"ClassNotFoundException", CVET_LOGGED_MISSING_CLASS},
    {"NoClassDefFoundError", CVET_LOGGED_MISSING_CLASS},
    {"NoSuchMethodError", CVET_LOGGED_MISSING_METHOD},
    {"NoSuchFieldError", CVET_LOGGED_MISSING_FIELD},
    {"AbstractMethodError", CVET_LOGGED_ABSTRACT_METHOD},
    {"ClassCastException", CVET_LOGGED_BAD_CAST},
    {"LinkageError", CVET_LOGGED_CONSTRAINT},
    {"VerifyError", CVET_LOGGED_BAD_CLASS},
    {"ClassFormatError", CVET_LOGGED_BAD_CLASS},
    {"UnsupportedClassVersionError", CVET_LOGGED_BAD_CLASS},
};

typedef struct {
    cvet_arena *arena, *scratch;
    cvet_log log;
    size_t line;
    cvet_logged_throw latest;   /* the exception whose frames these are */
    cvet_logged_error open;     /* until its first frame; its `error` is NULL if there is none */
    cvet_logged_throw *failure; /* that later causes belong to, or NULL */
    bool is_wrapped;            /* the open error is only quoted by the one whose frames follow */
    bool awaits_location;
    bool awaits_initialiser; /* after an ExceptionInInitializerError */
} log_reader;

/* What two bytes stand for, or 0. A trace in a JSON string has its line breaks as form feeds, which
 * do not count as lines. */
static uint8_t merge(uint8_t first, uint8_t second)
{
    static const char *const pairs[] = {"\\n\f",  "\\r\f",  "\\t ",     "\\//",
                                        "\\\"\"", "\r\n\n", "\xc2\xa0 "};
    for (size_t i = 0; i < CVET_COUNT_OF(pairs); i++)
        if ((uint8_t)pairs[i][0] == first && (uint8_t)pairs[i][1] == second)
            return (uint8_t)pairs[i][2];
    return 0;
}

/* Drops colour codes and the NULs of UTF-16, and undoes escapes. */
static cvet_bytes clean(cvet_arena *arena, cvet_bytes text)
{
    uint8_t *out = CVET_NEW(arena, uint8_t, text.size);
    size_t size = 0;
    bool is_in_code = false;
    for (size_t i = 0; out && i < text.size; i++) {
        uint8_t byte = text.data[i];
        if (byte == 0)
            continue;
        if (byte == '\033' || (is_in_code && byte != '\n')) {
            is_in_code = byte == '[' || byte < '@';
            continue;
        }
        is_in_code = false;
        uint8_t merged = size > 0 ? merge(out[size - 1], byte) : 0;
        size -= merged != 0;
        out[size++] = merged ? merged : byte;
    }
    return (cvet_bytes){out, size};
}

static cvet_bytes keep(log_reader *r, cvet_bytes text)
{
    const uint8_t *copy = text.size ? cvet_copy(r->arena, text.data, text.size, 1) : NULL;
    return copy ? (cvet_bytes){copy, text.size} : CVET_LITERAL("");
}

static bool is_same(const cvet_logged_error *a, const cvet_logged_error *b)
{
    return a->kind == b->kind && cvet_equal(a->class_name, b->class_name)
           && cvet_equal(a->member, b->member) && cvet_equal(a->descriptor, b->descriptor)
           && (a->class_name.size > 0 || !a->caller.size || !b->caller.size
               || cvet_equal(a->caller, b->caller));
}

/* One throw is counted once, though its wrappers and causes repeat it. */
static void close_error(log_reader *r)
{
    cvet_logged_error error = r->open;
    r->open.error = NULL;
    if (!error.error)
        return;
    for (size_t i = 0; i < r->log.errors.count; i++) {
        cvet_logged_error *known = &r->log.errors.items[i];
        if (!is_same(known, &error))
            continue;
        known->count += known->error == error.error && !r->is_wrapped
                        && known->caller.size == error.caller.size;
        if (known->caller.size == 0)
            known->caller = keep(r, error.caller);
        return;
    }
    if (r->log.errors.count == CVET_MOST_DIAGNOSES) {
        r->log.left_out++;
        return;
    }
    error.class_name = keep(r, error.class_name);
    error.other = keep(r, error.other);
    error.descriptor = keep(r, error.descriptor);
    error.caller = keep(r, error.caller);
    (void)CVET_APPEND(r->arena, &r->log.errors, error);
}

static void open_error(log_reader *r, const char *name, cvet_logged_kind kind, cvet_bytes message)
{
    close_error(r);
    r->arena->exhausted |= r->scratch->exhausted;
    cvet_arena_reset(r->scratch);
    r->open = (cvet_logged_error){kind, name, message, r->line, .count = 1};
    r->awaits_location = r->is_wrapped = false;
}

static cvet_bytes shortened(cvet_bytes text)
{
    return cvet_trim(
        cvet_slice(text, 0, text.size < LONGEST_MESSAGE ? text.size : LONGEST_MESSAGE));
}

/* Where exceptions wrap one another on a line, the last one counts. */
static void read_error(log_reader *r, cvet_bytes line)
{
    cvet_bytes message = {0};
    size_t chosen = 0;
    for (size_t i = 0; i < CVET_COUNT_OF(known_errors); i++) {
        cvet_bytes rest = cvet_text_after(line, known_errors[i].name);
        if (rest.data && (!message.data || rest.data > message.data)
            && (rest.size == 0 || cvet_take_byte(&rest, ':'))) {
            message = rest;
            chosen = i;
        }
    }
    if (!message.data)
        return;
    message = shortened(message);
    if (cvet_equal(message, CVET_LITERAL("null"))) /* as Logback prints no message */
        message.size = 0;
    open_error(r, known_errors[chosen].name, known_errors[chosen].kind, message);
    cvet_bytes thrown = r->latest.exception;
    r->is_wrapped =
        r->latest.line == r->line
        && !cvet_ends_with(cvet_take_until(&thrown, " :\""), cvet_bytes_of(r->open.error));
    if (!cvet_read_wording(r->scratch, &r->open))
        r->open.error = NULL;
}

static void note_throw(log_reader *r, cvet_bytes line)
{
    bool is_cause = cvet_text_after(line, "Caused by").data;
    cvet_bytes rest = cvet_text_after(line, "ExceptionInInitializerError");
    r->awaits_initialiser |= rest.data != NULL;
    if (rest.data && cvet_take_prefix(&rest, CVET_LITERAL(": Exception ")))
        line = rest;
    while (line.size > 0) {
        cvet_bytes start = line;
        cvet_bytes word = cvet_take_until(&line, " \t:\"");
        if ((cvet_ends_with(word, CVET_LITERAL("Exception"))
             || cvet_ends_with(word, CVET_LITERAL("Error")))
            && memchr(word.data, '.', word.size)) {
            r->latest = (cvet_logged_throw){shortened(start), .line = r->line};
            if (!is_cause)
                r->failure = NULL;
            else if (r->failure)
                r->failure->root_cause = r->latest.exception;
            return;
        }
    }
}

static void note_initialiser(log_reader *r, cvet_bytes class_name)
{
    if (r->latest.line && !cvet_name_map_find(&r->log.failed_initialisers, class_name)) {
        void **slot =
            cvet_name_map_insert(r->arena, &r->log.failed_initialisers, keep(r, class_name));
        if (slot)
            *slot = r->failure = cvet_copy(r->arena, &r->latest, 1, sizeof r->latest);
    }
}

/* "at app//a.B.m(B.java:7)". False for any other line. */
static bool read_frame(log_reader *r, cvet_bytes line)
{
    cvet_bytes rest = line;
    cvet_bytes place;
    do {
        rest = cvet_text_after(rest, "at ");
        cvet_bytes after = rest;
        place = cvet_take_until(&after, " (");
    } while (rest.data && (place.size == rest.size || rest.data[place.size] != '('));
    if (!rest.data)
        return false;
    place = cvet_last_part(shortened(place));
    cvet_arena_mark mark = cvet_mark(r->scratch);
    cvet_bytes path = cvet_with_slashes(r->scratch, place);
    cvet_bytes class_name = cvet_package_of(path);
    cvet_bytes method = cvet_last_part(path);
    if (cvet_equal(method, CVET_LITERAL("<clinit>"))) {
        note_initialiser(r, class_name);
        if (r->awaits_initialiser && !r->open.error) {
            open_error(r, "ExceptionInInitializerError", CVET_LOGGED_FAILED_INITIALISER,
                       r->latest.exception);
            r->open.class_name = cvet_package_of(cvet_with_slashes(r->scratch, place));
            r->open.line = r->latest.line;
            close_error(r);
            r->awaits_initialiser = false;
            return true;
        }
    }
    if (r->open.error && !cvet_starts_with(path, CVET_LITERAL("java/"))
        && !cvet_starts_with(path, CVET_LITERAL("jdk/"))
        && !cvet_starts_with(path, CVET_LITERAL("sun/"))) {
        r->open.caller = r->is_wrapped ? (cvet_bytes){0} : class_name;
        close_error(r);
    }
    cvet_rewind(r->scratch, mark);
    return true;
}

/* The line after a VerifyError's "Location:" is like "a/B.m()V @3: areturn". */
static void read_location(log_reader *r, cvet_bytes line)
{
    for (line = shortened(line); line.size > 0;) {
        cvet_bytes word = cvet_take_until(&line, " \t");
        if (cvet_starts_with(line, CVET_LITERAL("@")))
            r->open.class_name =
                cvet_package_of(cvet_with_slashes(r->scratch, cvet_take_until(&word, "(")));
    }
}

static void read_line(log_reader *r, cvet_bytes line)
{
    if (r->open.error && r->line - r->open.line > LINES_TO_FIRST_FRAME)
        close_error(r);
    if (r->awaits_location && r->open.error)
        read_location(r, line);
    r->awaits_location = cvet_ends_with(line, CVET_LITERAL("Location:"));
    bool may_throw = cvet_text_after(line, "Error").data || cvet_text_after(line, "Exception").data;
    if (!read_frame(r, line) && may_throw) {
        note_throw(r, line);
        read_error(r, line);
    }
}

cvet_log cvet_read_log(cvet_arena *arena, cvet_bytes text)
{
    log_reader r = {.arena = arena, .scratch = cvet_arena_create(&arena->allocator)};
    text = clean(arena, text);
    for (r.line = 1; r.scratch && text.size > 0; r.line++) {
        cvet_bytes parts = cvet_take_until(&text, "\r\n");
        while (parts.size > 0) {
            cvet_bytes line = cvet_trim(cvet_take_until(&parts, "\f"));
            if (line.size > 0)
                read_line(&r, line);
        }
    }
    close_error(&r);
    arena->exhausted |= !r.scratch || r.scratch->exhausted;
    cvet_arena_destroy(r.scratch);
    return r.log;
}
