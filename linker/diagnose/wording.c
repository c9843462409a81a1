/* The messages of HotSpot's linkage errors, from JDK 8 to 25. */
#include "linker/diagnose/log.h"
#include "linker/which/lookup.h"
#include "loader/layout/text.h"

cvet_bytes cvet_text_after(cvet_bytes text, const char *marker)
{
    size_t size = strlen(marker);
    const uint8_t *at = text.size ? memmem(text.data, text.size, marker, size) : NULL;
    return at ? cvet_slice(text, (size_t)(at - text.data) + size, text.size) : (cvet_bytes){0};
}

cvet_bytes cvet_class_at(cvet_arena *arena, cvet_bytes text)
{
    text = cvet_trim(text);
    while (cvet_take_byte(&text, '"') || cvet_take_byte(&text, '\\') || cvet_take_byte(&text, '\'')
           || cvet_take_byte(&text, '[')) {
    }
    cvet_bytes name = cvet_take_until(&text, " \t\"'\\,:()");
    if (cvet_ends_with(name, CVET_LITERAL(";")) && cvet_take_byte(&name, 'L'))
        name.size--;
    name.size -= cvet_ends_with(name, CVET_LITERAL("."));
    /* JDK 9 and 10 put the loader and module before a dotted name. */
    cvet_bytes last = cvet_last_part(name);
    return cvet_with_slashes(arena, last.size && memchr(last.data, '.', last.size) ? last : name);
}

static cvet_bytes class_after(cvet_arena *arena, cvet_bytes text, const char *const *markers)
{
    cvet_bytes rest = {0};
    while (*markers && !rest.data)
        rest = cvet_text_after(text, *markers++);
    return cvet_class_at(arena, rest);
}

#define CLASS_AFTER(arena, text, ...) class_after(arena, text, (const char *[]){__VA_ARGS__, NULL})

typedef CVET_VECTOR(uint8_t) byte_list;

static void append(cvet_arena *arena, byte_list *to, cvet_bytes text)
{
    for (size_t i = 0; i < text.size; i++)
        (void)CVET_APPEND(arena, to, text.data[i]);
}

/* From Java's spelling, "int[]". */
static void append_type(cvet_arena *arena, byte_list *to, cvet_bytes type)
{
    for (type = cvet_trim(type); cvet_ends_with(type, CVET_LITERAL("[]")); type.size -= 2)
        append(arena, to, CVET_LITERAL("["));
    for (uint8_t letter = 'A'; letter <= (uint8_t)'Z'; letter++) {
        const char *name = cvet_primitive_name(letter);
        if (name && cvet_equal(type, cvet_bytes_of(name))) {
            append(arena, to, (cvet_bytes){&letter, 1});
            return;
        }
    }
    append(arena, to, CVET_LITERAL("L"));
    append(arena, to, cvet_with_slashes(arena, type));
    append(arena, to, CVET_LITERAL(";"));
}

/* Takes all after the last `separator` off the end, and drops that. */
static cvet_bytes take_last(cvet_bytes *text, uint8_t separator)
{
    size_t start = text->size;
    while (start > 0 && text->data[start - 1] != separator)
        start--;
    cvet_bytes last = cvet_slice(*text, start, text->size);
    text->size = start ? start - 1 : 0;
    return last;
}

/* "a.B.m(I)V" or "'void a.B.m(int)'", perhaps without the class, or after modifiers. */
static void read_method(cvet_arena *arena, cvet_bytes text, cvet_logged_error *error)
{
    bool is_java = cvet_take_byte(&text, '\'');
    cvet_bytes head = cvet_take_until(&text, "(");
    cvet_bytes owner = take_last(&head, ' ');
    error->member = take_last(&owner, '.');
    if (owner.size > 0)
        error->class_name = cvet_with_slashes(arena, owner);
    if (text.size == 0)
        return;
    byte_list descriptor = {0};
    append(arena, &descriptor, CVET_LITERAL("("));
    if (is_java) {
        for (cvet_bytes types = cvet_take_until(&text, ")"); types.size > 0;)
            append_type(arena, &descriptor, cvet_take_until(&types, ","));
        append(arena, &descriptor, CVET_LITERAL(")"));
        append_type(arena, &descriptor, take_last(&head, ' '));
    } else {
        append(arena, &descriptor, cvet_take_until(&text, " \t\"',"));
    }
    error->descriptor = (cvet_bytes){descriptor.items, descriptor.count};
}

static void read_missing_method(cvet_arena *arena, cvet_logged_error *error)
{
    cvet_bytes method = cvet_text_after(error->message, ": method ");
    if (method.data)
        error->class_name = cvet_class_at(arena, error->message);
    read_method(arena, method.data ? method : error->message, error);
}

static void read_missing_field(cvet_arena *arena, cvet_logged_error *error)
{
    cvet_bytes field = cvet_text_after(error->message, " does not have member field '");
    if (!field.data) {
        field = error->message;
        error->member = cvet_take_until(&field, " \t\"");
        return;
    }
    byte_list descriptor = {0};
    append_type(arena, &descriptor, cvet_take_until(&field, " "));
    error->descriptor = (cvet_bytes){descriptor.items, descriptor.count};
    error->member = cvet_take_until(&field, "'");
    error->class_name = CLASS_AFTER(arena, error->message, "Class ");
}

static void read_abstract_method(cvet_arena *arena, cvet_logged_error *error)
{
    cvet_bytes method = cvet_text_after(error->message, "resolved method ");
    read_method(arena, method.data ? method : error->message, error);
    if (!method.data)
        return;
    error->class_name = CLASS_AFTER(arena, error->message, "Receiver class ");
    error->other =
        CLASS_AFTER(arena, method, " of interface ", " of abstract class ", " of class ");
}

static bool read_cast(cvet_arena *arena, cvet_logged_error *error)
{
    cvet_bytes source = error->message;
    cvet_take_prefix(&source, CVET_LITERAL("class "));
    error->other = cvet_class_at(arena, source);
    error->class_name =
        CLASS_AFTER(arena, source, " cannot be cast to class ", " cannot be cast to ");
    if (cvet_text_after(source, "annot assign instance of ").data) {
        error->other = CLASS_AFTER(arena, source, "annot assign instance of ");
        error->class_name = CLASS_AFTER(arena, source, " of type ");
    }
    return error->class_name.size > 0;
}

static void read_missing_class(cvet_arena *arena, cvet_logged_error *error)
{
    error->class_name = CLASS_AFTER(arena, error->message, "Could not initialize class ");
    if (error->class_name.size > 0) {
        error->kind = CVET_LOGGED_FAILED_INITIALISER;
        return;
    }
    error->class_name = cvet_class_at(arena, error->message);
    /* JDKs differ on which of the two names comes first. */
    error->other = CLASS_AFTER(arena, error->message, "(wrong name: ");
}

bool cvet_read_wording(cvet_arena *arena, cvet_logged_error *error)
{
    cvet_bytes message = error->message;
    switch (error->kind) {
    case CVET_LOGGED_MISSING_METHOD:
        read_missing_method(arena, error);
        return error->member.size > 0;
    case CVET_LOGGED_MISSING_FIELD:
        read_missing_field(arena, error);
        return error->member.size > 0;
    case CVET_LOGGED_ABSTRACT_METHOD:
        read_abstract_method(arena, error);
        return true;
    case CVET_LOGGED_BAD_CAST:
        return read_cast(arena, error);
    case CVET_LOGGED_CONSTRAINT:
        error->class_name = CLASS_AFTER(arena, message, "objects for the type ",
                                        "different type with name ", "wants to load class ",
                                        "wants to load interface ", "wants to load abstract class ",
                                        "resolved type, ", "\" of type ", "objects for type ");
        return cvet_text_after(message, "loader constraint violation").data;
    case CVET_LOGGED_BAD_CLASS:
        error->class_name = cvet_text_after(message, " has been compiled by").data
                                    || cvet_text_after(message, " : Unsupported major").data
                                ? cvet_class_at(arena, message)
                            : cvet_starts_with(message, CVET_LITERAL("class "))
                                ? CLASS_AFTER(arena, message, "class ")
                                : CLASS_AFTER(arena, message, "(class: ", " in class file ");
        return true;
    default:
        read_missing_class(arena, error);
        return error->class_name.size > 0;
    }
}
