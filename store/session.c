#include "store/session.h"

#include "parser/spelling.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

/* Every later version must seal this file too, since that is what tells it from damage. */
#define FORMAT "classvet store 1"

enum {
    LONGEST_NAME = 256, /* below a root */
    ID_DIGITS = 14,
};

bool cvet_session_fail(cvet_session *session, cvet_status status, const char *format, ...)
{
    cvet_store *store = session->store;
    va_list arguments;
    va_start(arguments, format);
    store->failure = cvet_format_list(store->arena, format, arguments);
    va_end(arguments);
    session->status = store->arena->exhausted ? CVET_NO_MEMORY : status;
    if (session->status == CVET_NO_MEMORY)
        store->failure = cvet_status_name(CVET_NO_MEMORY);
    return false;
}

bool cvet_session_check(cvet_session *session, int error, const char *verb, const char *path)
{
    return !error
           || cvet_session_fail(session, error == ENOMEM ? CVET_NO_MEMORY : CVET_UNREADABLE,
                                "cannot %s %s: %s", verb, path,
                                error == EBADMSG ? "it is damaged" : strerror(error));
}

bool cvet_has_memory(cvet_session *session, bool has_it)
{
    return (has_it && !session->store->arena->exhausted)
           || cvet_session_fail(session, CVET_NO_MEMORY, "out of memory");
}

static struct flock byte_for(cvet_lock_kind kind, const char *hex, short how)
{
    char digits[ID_DIGITS + 1];
    (void)snprintf(digits, sizeof digits, "%.*s", ID_DIGITS, hex);
    uint64_t offset = (uint64_t)kind << 4 * ID_DIGITS | strtoull(digits, NULL, 16);
    return (struct flock){.l_type = how, .l_start = (off_t)offset, .l_len = 1};
}

/* These locks belong to the descriptor and not the process, so they keep threads apart too. */
static int lock_in(const cvet_root *root, struct flock byte)
{
    while (root->lock_file >= 0 && fcntl(root->lock_file, F_OFD_SETLKW, &byte) != 0)
        if (errno != EINTR)
            return errno;
    return 0;
}

bool cvet_lock(cvet_session *session, cvet_lock_kind kind, const char *hex, short how)
{
    for (const cvet_root *root = session->roots; root < session->roots + session->root_count;
         root++)
        if (!cvet_session_check(session, *hex ? lock_in(root, byte_for(kind, hex, how)) : ENOMEM,
                                "lock", root->directory))
            return false;
    return true;
}

void cvet_unlock_from(cvet_session *session, cvet_lock_kind kind)
{
    struct flock rest = byte_for(kind, "0", F_UNLCK);
    rest.l_len = 0;
    for (size_t i = 0; i < session->root_count; i++)
        (void)lock_in(&session->roots[i], rest);
}

bool cvet_is_locked(const cvet_session *session, cvet_lock_kind kind, const char *hex)
{
    for (size_t i = 0; i < session->root_count; i++) {
        struct flock byte = byte_for(kind, hex, F_WRLCK);
        if (fcntl(session->roots[i].lock_file, F_OFD_GETLK, &byte) != 0 || byte.l_type != F_UNLCK)
            return true;
    }
    return false;
}

cvet_path cvet_new_temporary(cvet_session *session, const cvet_root *root)
{
    return cvet_path_of("%s/tmp/%0*" PRIx64 "-%u.part", root->directory, ID_DIGITS, session->id,
                        session->temporary_count++);
}

bool cvet_is_temporary_name(const char *name)
{
    return strspn(name, "0123456789abcdef") == ID_DIGITS
           && cvet_ends_with(cvet_bytes_of(name), CVET_LITERAL(".part"));
}

int cvet_replace(cvet_session *session, const cvet_root *root, const char *path,
                 cvet_content content)
{
    if (root->lock_file < 0)
        return EROFS;
    if (!content.key && !content.text.data)
        return ENOMEM;
    cvet_path temporary = cvet_new_temporary(session, root);
    int to;
    int error = cvet_create_file(temporary.text, &to);
    if (error)
        return error;
    error = content.key ? cvet_check_and_copy(content.from, to, content.key)
                        : cvet_write_all(to, content.text);
    if (close(to) != 0 && !error)
        error = errno;
    if (error || (error = cvet_move_into_place(temporary.text, path)))
        unlink(temporary.text);
    return error;
}

static int make_directory(const char *path)
{
    return mkdir(path, 0777) == 0 ? cvet_sync_parent(path) : errno == EEXIST ? 0 : errno;
}

static int open_for_writing(cvet_session *session, cvet_root *root, bool has_format)
{
    static const char *const directories[] = {"", "/jars", "/jobs", "/tmp"};
    int error = 0;
    for (size_t i = 0; !error && i < CVET_COUNT_OF(directories); i++)
        error = make_directory(cvet_path_of("%s%s", root->directory, directories[i]).text);
    cvet_path path = cvet_path_of("%s/lock", root->directory);
    if (error || (root->lock_file = open(path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666)) < 0)
        return error ? error : errno;
    path = cvet_path_of("%" PRIx64, session->id);
    if ((error = lock_in(root, byte_for(CVET_LOCK_SESSION, path.text, F_RDLCK))) || has_format)
        return error;
    cvet_content format = {.text = cvet_seal(session->store->arena, CVET_LITERAL(FORMAT "\n"))};
    return cvet_replace(session, root, cvet_path_of("%s/format", root->directory).text, format);
}

/* Sets `*error` to why the root's format is in doubt, and fails for one that is surely not ours. */
static bool read_format(cvet_session *session, const cvet_root *root, int *error)
{
    if (!root->directory || !*root->directory || strlen(root->directory) >= PATH_MAX - LONGEST_NAME)
        return cvet_session_fail(session, CVET_BAD_ARGUMENT,
                                 "the path of the store or mirror is empty or too long");
    cvet_arena *arena = session->store->arena;
    cvet_bytes text = CVET_LITERAL("");
    *error = cvet_read_text(arena, cvet_path_of("%s/format", root->directory).text, &text);
    if (*error || (*error = cvet_unseal(text, &text))
        || cvet_equal(text, CVET_LITERAL(FORMAT "\n")))
        return true;
    return cvet_session_fail(
        session, CVET_UNREADABLE, "%s has the format '%s', but this classvet reads only '%s'",
        root->directory, cvet_spell(arena, cvet_slice(text, 0, text.size - (text.size > 0))),
        FORMAT);
}

/* A format file that is damaged is replaced only on the word of the other root's. */
static bool check_formats(cvet_session *session, int errors[2])
{
    const cvet_root *roots = session->roots;
    bool exists = session->purpose == CVET_TO_ADD;
    for (size_t i = 0; i < session->root_count; i++) {
        if (!read_format(session, &roots[i], &errors[i]))
            return false;
        exists |= access(roots[i].directory, F_OK) == 0;
    }
    for (size_t i = 0; i <= CVET_MIRROR; i++) {
        if (errors[i] == EBADMSG && errors[1 - i])
            return cvet_session_fail(session, CVET_UNREADABLE,
                                     "%s/format is damaged or of an unknown version; this classvet "
                                     "reads only '%s'",
                                     roots[i].directory, FORMAT);
    }
    return exists
           || cvet_session_fail(session, CVET_UNREADABLE, "there is no store at %s",
                                roots[CVET_LOCAL].directory);
}

static bool mirrors_itself(const cvet_session *session)
{
    struct stat local;
    struct stat mirror;
    return session->store->mirror && stat(session->store->directory, &local) == 0
           && stat(session->store->mirror, &mirror) == 0 && local.st_dev == mirror.st_dev
           && local.st_ino == mirror.st_ino;
}

bool cvet_session_begin(cvet_session *session, cvet_store *store, cvet_purpose purpose)
{
    *session = (cvet_session){store,
                              purpose,
                              {{store->directory, -1}, {store->mirror, -1}},
                              .root_count = store->mirror ? 2 : 1};
    store->failure = NULL;
    int formats[2] = {ENOENT, ENOENT};
    if (getentropy(&session->id, sizeof session->id) != 0)
        return cvet_session_check(session, errno, "get", "random bytes");
    session->id >>= 64 - 4 * ID_DIGITS;
    if (!check_formats(session, formats))
        return false;
    if (purpose == CVET_TO_READ && formats[CVET_LOCAL] && formats[CVET_MIRROR])
        return true; /* it may be no store at all, so nothing is written there */
    for (size_t i = 0; i < (purpose != CVET_TO_READ && store->mirror ? 2U : 1U); i++) {
        int error = formats[i] == ENOENT || formats[i] == EBADMSG ? 0 : formats[i];
        error = error ? error : open_for_writing(session, &session->roots[i], formats[i] == 0);
        if (purpose != CVET_TO_READ
            && !cvet_session_check(session, error, i ? "write to the mirror" : "write to the store",
                                   session->roots[i].directory))
            return false;
    }
    return !mirrors_itself(session)
           || cvet_session_fail(session, CVET_BAD_ARGUMENT, "a store cannot be its own mirror");
}

cvet_status cvet_session_end(cvet_session *session)
{
    for (size_t i = 0; i < session->root_count; i++)
        if (session->roots[i].lock_file >= 0)
            close(session->roots[i].lock_file);
    return session->status;
}
