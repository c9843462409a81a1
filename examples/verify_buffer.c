/* verify_buffer FILE.class: checks one class, with no loader. Exits 0 unless it is rejected. */
#include <classvet/verifier.h>

#include <stdio.h>

static uint8_t buffer[(64 << 20) + 1]; /* more than the default limit, which refuses the rest */

int main(int argc, char **argv)
{
    if (argc != 2) {
        (void)fputs("usage: verify_buffer FILE.class\n", stderr);
        return 2;
    }
    FILE *file = fopen(argv[1], "rb");
    cvet_bytes bytes = {buffer, file ? fread(buffer, 1, sizeof buffer, file) : 0};
    if (!file || ferror(file) | fclose(file)) {
        perror(argv[1]);
        return 2;
    }
    cvet_arena *arena = cvet_arena_create(NULL);
    if (!arena)
        return 2;

    cvet_parse_result parsed;
    cvet_verify_result verified = {0};
    cvet_status status = cvet_parse(arena, bytes, NULL, &parsed);
    const cvet_finding *findings = parsed.findings;
    if (status == CVET_OK) {
        status = cvet_verify(arena, parsed.view, NULL, &verified);
        findings = verified.findings;
    }
    for (; findings; findings = findings->next)
        printf("%s: %s\n", cvet_describe_rule(findings->rule)->id, findings->message);

    /* A runtime would now give each of verified.assumptions to cvet_settle, with its classes. */
    printf("%s, with %zu assumptions about other classes\n", cvet_status_name(status),
           verified.assumption_count);
    cvet_arena_destroy(arena);
    return status > CVET_INCOMPLETE;
}
