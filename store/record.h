/* The store's text files. Each ends in a seal: a line with the SHA-256 of all before it. */
#ifndef CVET_STORE_RECORD_H
#define CVET_STORE_RECORD_H

#include "parser/arena.h"
#include "parser/bytes.h"

#include <inttypes.h>
#include <openssl/evp.h>

/* Takes a label and the limit. */
#define CVET_TOO_LARGE_FORMAT "%s is larger than the %" PRIu64 " bytes that --max-size allows"

enum {
    CVET_KEY_LENGTH = 64
};

/* A SHA-256 in lower-case hex, or "" if memory ran out. */
typedef struct {
    char text[CVET_KEY_LENGTH + 1];
} cvet_key;

typedef CVET_VECTOR(const char *) cvet_name_list;

bool cvet_is_key(cvet_bytes text);
cvet_key cvet_key_of(cvet_bytes content);

/* NULL when memory runs out. Finishing frees the digest, and accepts NULL. */
EVP_MD_CTX *cvet_digest_start(void);
cvet_key cvet_digest_finish(EVP_MD_CTX *digest);

bool cvet_lists(const cvet_name_list *list, const char *name);

/* These give NULL data when memory runs out. */
cvet_bytes cvet_seal(cvet_arena *arena, cvet_bytes body);
cvet_bytes cvet_spell_job_record(cvet_arena *arena, const char *job, const cvet_name_list *keys);

/* These give 0, EBADMSG for a damaged file, or ENOMEM. The second appends the keys that the list
 * lacks, and none from a damaged file. */
int cvet_unseal(cvet_bytes file, cvet_bytes *body);
int cvet_parse_job_record(cvet_arena *arena, cvet_bytes file, const char *job,
                          cvet_name_list *keys);

#endif
