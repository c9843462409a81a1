#include "serve/route.h"

#include "loader/layout/text.h"

#include <arpa/inet.h>
#include <openssl/crypto.h>
#include <stdio.h>
#include <strings.h>

bool cvet_is_loopback(const char *address)
{
    struct in_addr four;
    struct in6_addr six;
    if (inet_pton(AF_INET, address, &four) == 1)
        return ntohl(four.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return inet_pton(AF_INET6, address, &six) == 1 && IN6_IS_ADDR_LOOPBACK(&six);
}

static bool names_loopback(const char *host)
{
    bool has_brackets = *host == '[';
    size_t size = strcspn(host += has_brackets, has_brackets ? "]" : ":");
    char name[INET6_ADDRSTRLEN];
    return snprintf(name, sizeof name, "%.*s", (int)size, host) < (int)sizeof name
           && (strcasecmp(name, "localhost") == 0 || cvet_is_loopback(name));
}

bool cvet_is_foreign(const cvet_guard *guard, const cvet_credentials *credentials)
{
    const char *site = credentials->fetch_site;
    /* The server has no pages, so every Origin is another's. "none" is the address bar. */
    return guard->is_loopback
           && ((credentials->host && !names_loopback(credentials->host)) || credentials->origin
               || (site && strcmp(site, "none") != 0));
}

bool cvet_is_authorized(const cvet_guard *guard, const cvet_credentials *credentials)
{
    const char *header = credentials->authorization;
    if (!guard->token.text[0])
        return true;
    if (!header || !cvet_starts_in_any_case(cvet_bytes_of(header), "bearer "))
        return false;
    header += strlen("bearer");
    /* Comparing hashes hides the token's length too. */
    cvet_key given = cvet_key_of(cvet_bytes_of(header + strspn(header, " ")));
    return CRYPTO_memcmp(given.text, guard->token.text, CVET_KEY_LENGTH) == 0;
}
