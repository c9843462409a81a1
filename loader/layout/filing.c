#include "loader/layout/filing.h"

#include "loader/layout/text.h"
#include "parser/utf8.h"

#define VERSIONS "META-INF/versions/"

enum {
    MOST_RELEASE_DIGITS = 9
};

bool cvet_is_class_entry(cvet_bytes name)
{
    return cvet_ends_with(name, CVET_LITERAL(".class"))
           || cvet_ends_with(name, CVET_LITERAL(".class/"));
}

/* Takes "META-INF/versions/N/" off the front of `name`, if a JVM would look there. */
static uint32_t take_release(cvet_bytes *name)
{
    cvet_bytes rest = *name;
    if (!cvet_take_prefix(&rest, CVET_LITERAL(VERSIONS)))
        return 0;
    cvet_bytes digits = cvet_take_until(&rest, "/");
    if (digits.size == 0 || digits.size > MOST_RELEASE_DIGITS || digits.data[0] == '0'
        || rest.size == 0 || cvet_starts_with(rest, CVET_LITERAL("META-INF/")))
        return 0;
    uint32_t release = 0;
    for (size_t i = 0; i < digits.size; i++) {
        if (digits.data[i] < '0' || digits.data[i] > '9')
            return 0;
        release = release * 10 + (uint32_t)(digits.data[i] - '0');
    }
    if (release < CVET_FIRST_VERSIONED_RELEASE)
        return 0;
    *name = rest;
    return release;
}

static bool take_root(cvet_bytes *name, cvet_prefixes prefixes)
{
    if (prefixes == CVET_MODULE_PREFIX)
        return cvet_take_until(name, "/").size > 0;
    return prefixes != CVET_ROOT_ONLY
           && (cvet_take_prefix(name, CVET_LITERAL("BOOT-INF/classes/"))
               || cvet_take_prefix(name, CVET_LITERAL("WEB-INF/classes/"))
               || (prefixes == CVET_JMOD_PREFIX
                   && cvet_take_prefix(name, CVET_LITERAL("classes/"))));
}

cvet_filing cvet_filing_of(cvet_bytes name, cvet_prefixes prefixes)
{
    cvet_filing filing = {.has_slash = name.data[name.size - 1] == '/'};
    filing.class_name = cvet_slice(name, 0, name.size - strlen(".class") - filing.has_slash);
    filing.is_prefixed = take_root(&filing.class_name, prefixes);
    filing.release = take_release(&filing.class_name);
    return filing;
}

uint32_t cvet_release_in_path(cvet_bytes path)
{
    uint32_t release = 0;
    while (path.size > 0 && (release = take_release(&path)) == 0)
        cvet_take_until(&path, "/");
    return release;
}

bool cvet_is_module_descriptor(cvet_bytes class_name)
{
    return cvet_equal(class_name, CVET_LITERAL("module-info"))
           || cvet_ends_with(class_name, CVET_LITERAL("/module-info"));
}

static bool has_other_spelling(cvet_bytes name)
{
    for (size_t i = 0; i < name.size; i++)
        if (name.data[i] == 0 || name.data[i] >= 0xf0)
            return true;
    return false;
}

cvet_bytes cvet_to_modified_utf8(cvet_arena *arena, cvet_bytes name)
{
    if (CVET_LIKELY(cvet_is_all_usual(name)) || !has_other_spelling(name))
        return name;
    uint8_t *modified = cvet_allocate(arena, name.size, 3);
    size_t size = 0;
    while (modified && name.size > 0) {
        uint32_t character = cvet_take_character(&name);
        if (character == 0) {
            modified[size++] = 0xc0;
            modified[size++] = 0x80;
        } else if (character == CVET_MALFORMED_CHARACTER) {
            size += cvet_encode_utf8(0xfffd, modified + size);
        } else if (character > 0xffff) {
            size += cvet_encode_utf8(0xd800 + ((character - 0x10000) >> 10), modified + size);
            size += cvet_encode_utf8(0xdc00 + (character & 0x3ff), modified + size);
        } else {
            size += cvet_encode_utf8(character, modified + size);
        }
    }
    return (cvet_bytes){modified, size};
}

/* Spring Boot loads every file there, whatever its suffix. */
static bool is_boot_library(cvet_bytes name)
{
    return cvet_starts_with(name, CVET_LITERAL("BOOT-INF/lib/"))
           && !cvet_ends_with(name, CVET_LITERAL("/"));
}

bool cvet_is_in_library_directory(cvet_bytes name)
{
    return (cvet_starts_with(name, CVET_LITERAL("WEB-INF/lib/"))
            || cvet_starts_with(name, CVET_LITERAL("WEB-INF/lib-provided/")))
               ? !cvet_ends_with(name, CVET_LITERAL("/"))
               : is_boot_library(name);
}

cvet_archive_hint cvet_archive_hint_of(cvet_bytes name)
{
    static const char *const certain[] = {".jar", ".war", ".ear", ".zip", ".jmod"};
    static const char *const possible[] = {".aar", ".hpi", ".jpi", ".nar", ".rar", ".sar"};
    for (size_t i = 0; i < CVET_COUNT_OF(certain); i++) {
        if (cvet_ends_in_any_case(name, certain[i]))
            return CVET_ARCHIVE;
    }
    for (size_t i = 0; i < CVET_COUNT_OF(possible); i++) {
        if (cvet_ends_in_any_case(name, possible[i]))
            return CVET_MAYBE_ARCHIVE;
    }
    return cvet_is_in_library_directory(name) ? CVET_MAYBE_ARCHIVE : CVET_NO_ARCHIVE;
}

cvet_nested_place cvet_place_of(cvet_bytes name, bool is_in_ear)
{
    if (is_boot_library(name))
        return CVET_PLACE_LIBRARY;
    if (!cvet_ends_with(name, CVET_LITERAL(".jar")))
        return CVET_PLACE_APART;
    if (cvet_starts_with(name, CVET_LITERAL("lib/")))
        return CVET_PLACE_LIBRARY;
    cvet_bytes directory = cvet_package_of(name);
    if (cvet_equal(directory, CVET_LITERAL("WEB-INF/lib"))
        || cvet_equal(directory, CVET_LITERAL("WEB-INF/lib-provided")))
        return CVET_PLACE_LIBRARY;
    return is_in_ear ? CVET_PLACE_MODULE : CVET_PLACE_APART;
}
