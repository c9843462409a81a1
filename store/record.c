#include "store/record.h"

#include "classvet/store.h"
#include "loader/layout/text.h"
#include "parser/spelling.h"

#include <errno.h>
#include <stdio.h>

enum {
    LONGEST_JOB_ID = 128,
    SEAL_SIZE = sizeof "sha256 " + CVET_KEY_LENGTH,
    JAR_LINE_SIZE = sizeof "jar " + CVET_KEY_LENGTH,
};

bool cvet_is_job_id(const char *text)
{
    size_t size = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.");
    return size > 0 && size <= LONGEST_JOB_ID && text[size] == '\0' && text[0] != '.';
}

bool cvet_is_key(cvet_bytes text)
{
    for (size_t i = 0; i < text.size; i++)
        if (!text.data[i] || !strchr("0123456789abcdef", text.data[i]))
            return false;
    return text.size == CVET_KEY_LENGTH;
}

EVP_MD_CTX *cvet_digest_start(void)
{
    EVP_MD_CTX *digest = EVP_MD_CTX_new();
    if (digest && EVP_DigestInit_ex(digest, EVP_sha256(), NULL))
        return digest;
    EVP_MD_CTX_free(digest);
    return NULL;
}

cvet_key cvet_digest_finish(EVP_MD_CTX *digest)
{
    cvet_key key = {{0}};
    uint8_t hash[CVET_KEY_LENGTH / 2];
    if (digest && EVP_DigestFinal_ex(digest, hash, NULL))
        for (size_t i = 0; i < sizeof hash; i++)
            (void)snprintf(key.text + 2 * i, 3, "%02x", hash[i]);
    EVP_MD_CTX_free(digest);
    return key;
}

cvet_key cvet_key_of(cvet_bytes content)
{
    EVP_MD_CTX *digest = cvet_digest_start();
    if (digest)
        EVP_DigestUpdate(digest, content.data, content.size);
    return cvet_digest_finish(digest);
}

bool cvet_lists(const cvet_name_list *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], name) == 0)
            return true;
    return false;
}

cvet_bytes cvet_seal(cvet_arena *arena, cvet_bytes body)
{
    cvet_key key = cvet_key_of(body);
    char *file = key.text[0] ? CVET_NEW(arena, char, body.size + SEAL_SIZE + 1) : NULL;
    if (!file)
        return (cvet_bytes){0};
    memcpy(file, body.data, body.size);
    (void)snprintf(file + body.size, SEAL_SIZE + 1, "sha256 %s\n", key.text);
    return (cvet_bytes){(const uint8_t *)file, body.size + SEAL_SIZE};
}

cvet_bytes cvet_spell_job_record(cvet_arena *arena, const char *job, const cvet_name_list *keys)
{
    char *body = CVET_NEW(arena, char, sizeof "job \n" + strlen(job) + keys->count * JAR_LINE_SIZE);
    if (!body)
        return (cvet_bytes){0};
    char *end = body + sprintf(body, "job %s\n", job);
    for (size_t i = 0; i < keys->count; i++)
        end += sprintf(end, "jar %.*s\n", CVET_KEY_LENGTH, keys->items[i]);
    return cvet_seal(arena, cvet_bytes_of(body));
}

/* Takes the line "WORD VALUE" off the front of `text`. */
static bool take_line(cvet_bytes *text, const char *word, cvet_bytes *value)
{
    if (!cvet_ends_with(*text, CVET_LITERAL("\n")) || !cvet_take_prefix(text, cvet_bytes_of(word)))
        return false;
    *value = cvet_take_until(text, "\n");
    return true;
}

int cvet_unseal(cvet_bytes file, cvet_bytes *body)
{
    if (file.size < SEAL_SIZE)
        return EBADMSG;
    *body = cvet_slice(file, 0, file.size - SEAL_SIZE);
    cvet_bytes seal = cvet_slice(file, body->size, file.size);
    cvet_bytes stated;
    cvet_key key = cvet_key_of(*body);
    if (!key.text[0])
        return ENOMEM;
    bool is_whole =
        take_line(&seal, "sha256 ", &stated) && cvet_equal(stated, cvet_bytes_of(key.text));
    return is_whole ? 0 : EBADMSG;
}

int cvet_parse_job_record(cvet_arena *arena, cvet_bytes file, const char *job, cvet_name_list *keys)
{
    cvet_bytes body;
    cvet_bytes value;
    int error = cvet_unseal(file, &body);
    if (error)
        return error;
    if (!take_line(&body, "job ", &value) || !cvet_equal(value, cvet_bytes_of(job)))
        return EBADMSG;
    size_t known = keys->count;
    while (body.size > 0) {
        if (!take_line(&body, "jar ", &value) || !cvet_is_key(value)) {
            keys->count = known;
            return EBADMSG;
        }
        const char *key = cvet_format(arena, "%.*s", CVET_KEY_LENGTH, value.data);
        if (arena->exhausted || (!cvet_lists(keys, key) && !CVET_APPEND(arena, keys, key)))
            return ENOMEM;
    }
    return 0;
}
