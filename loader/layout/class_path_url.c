#include "loader/layout/class_path_url.h"

#include "loader/layout/text.h"

bool cvet_next_url(cvet_bytes *class_path, cvet_bytes *url)
{
    while (class_path->size > 0) {
        *url = cvet_take_until(class_path, " \t\f");
        if (url->size > 0)
            return true;
    }
    return false;
}

/* Takes the scheme and its colon off `url`. Empty if there is none. */
static cvet_bytes take_scheme(cvet_bytes *url)
{
    for (size_t i = 0; i < url->size; i++) {
        uint8_t c = cvet_lower(url->data[i]);
        if (c == ':' && i > 0)
            return cvet_take_until(url, ":");
        bool may_follow = (c >= '0' && c <= '9') || c == '+' || c == '-' || c == '.';
        if (!(c >= 'a' && c <= 'z') && !(may_follow && i > 0))
            break;
    }
    return CVET_LITERAL("");
}

bool cvet_has_unknown_scheme(cvet_bytes url)
{
    static const char *const known[] = {"",    "file", "ftp", "http",  "https",
                                        "jar", "jmod", "jrt", "mailto"};
    cvet_bytes scheme = take_scheme(&url);
    for (size_t i = 0; i < CVET_COUNT_OF(known); i++) {
        if (cvet_equal_in_any_case(scheme, known[i]))
            return false;
    }
    return true;
}

bool cvet_is_doubtful_url(cvet_bytes url)
{
    cvet_bytes scheme = take_scheme(&url);
    if (scheme.size > 0 && !cvet_equal_in_any_case(scheme, "file"))
        return false;
    for (size_t i = 0; i < url.size; i++) {
        cvet_bytes rest = cvet_slice(url, i, url.size);
        if (url.data[i] < ' ' || url.data[i] > '~' || url.data[i] == '?'
            || cvet_starts_in_any_case(rest, "%2f") || cvet_starts_with(rest, CVET_LITERAL("//")))
            return true;
    }
    return false;
}

/* False for a host other than this one. */
static bool take_local_host(cvet_bytes *url)
{
    if (!cvet_take_prefix(url, CVET_LITERAL("//")))
        return true;
    if (cvet_starts_in_any_case(*url, "localhost/"))
        *url = cvet_slice(*url, strlen("localhost"), url->size);
    return cvet_starts_with(*url, CVET_LITERAL("/"));
}

static int hex_value(uint8_t digit)
{
    uint8_t c = cvet_lower(digit);
    return c >= '0' && c <= '9' ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

/* False for a bad escape, or for NUL. */
static bool append_decoded(char *path, size_t *size, cvet_bytes segment)
{
    for (size_t i = 0; i < segment.size; i++) {
        int byte = segment.data[i];
        if (byte == '%') {
            if (segment.size - i < 3 || hex_value(segment.data[i + 1]) < 0
                || hex_value(segment.data[i + 2]) < 0)
                return false;
            byte = hex_value(segment.data[i + 1]) * 16 + hex_value(segment.data[i + 2]);
            i += 2;
        }
        if (byte == 0)
            return false;
        path[(*size)++] = (char)byte;
    }
    return true;
}

/* As in any URL, ".." drops the segment before it, even if that is a symbolic link. */
static bool append_segments(char *path, size_t size, cvet_bytes url)
{
    while (url.size > 0) {
        size_t before = url.size;
        cvet_bytes segment = cvet_take_until(&url, "/");
        if (cvet_equal(segment, CVET_LITERAL(".."))) {
            while (size > 1 && path[--size - 1] != '/')
                continue;
        } else if (segment.size > 0 && !cvet_equal(segment, CVET_LITERAL("."))) {
            if (!append_decoded(path, &size, segment))
                return false;
            if (segment.size < before)
                path[size++] = '/';
        }
    }
    path[size] = 0;
    return true;
}

const char *cvet_resolve_url(cvet_arena *arena, const char *base, cvet_bytes url)
{
    cvet_bytes scheme = take_scheme(&url);
    url = cvet_take_until(&url, "#");
    if ((scheme.size > 0 && !cvet_equal_in_any_case(scheme, "file")) || !take_local_host(&url)
        || url.size == 0)
        return NULL;
    size_t kept = url.data[0] == '/' ? 1 : cvet_package_of(cvet_bytes_of(base)).size + 1;
    char *path = CVET_NEW(arena, char, kept + url.size + 1);
    if (!path)
        return NULL;
    memcpy(path, base, kept);
    return append_segments(path, kept, url) ? path : NULL;
}
