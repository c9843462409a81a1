/* Class files end to end, through `dump` and each format of `verify`. */
#include "cli/dump/dump.h"
#include "cli/formats/reporter.h"
#include "fuzz/class_input.h"

#include <jansson.h>
#include <stdlib.h>

enum {
    TURNS = 4,
    SARIF_RARITY = 17, /* each report holds the whole table of rules, which is slow to parse */
};

static void require_plain_text(const char *text, size_t size)
{
    (void)cvet_digest_text(0, text);
    const uint8_t *bytes = (const uint8_t *)text;
    for (size_t i = 0; i < size; i++) {
        CVET_REQUIRE(bytes[i] == '\n' || (bytes[i] >= ' ' && bytes[i] != 0x7f));
        CVET_REQUIRE(bytes[i] != 0xc2 || bytes[i + 1] >= 0xa0); /* no C1 control */
    }
}

static void require_json(const char *text, size_t size)
{
    json_t *json = json_loadb(text, size, JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, NULL);
    CVET_REQUIRE(json_is_object(json));
    json_decref(json);
}

static void require_json_lines(const char *text, size_t size)
{
    for (const char *line = text, *end; line < text + size; line = end + 1) {
        CVET_REQUIRE(end = strchr(line, '\n'));
        require_json(line, (size_t)(end - line));
    }
}

static void add_record(void *reporter, const cvet_record *record)
{
    cvet_reporter_add(reporter, record);
}

static void report(cvet_output *out, const cvet_reporter_kind *kind, const cvet_scan_options *scan)
{
    cvet_reporter reporter = {.kind = kind,
                              .out = out,
                              .arena = cvet_reused_arena(0),
                              .verbose = scan->inputs[0].content.size % 2};
    cvet_status status =
        cvet_scan(scan, &(cvet_scan_observer){.context = &reporter, .record = add_record});
    cvet_reporter_end(&reporter);
    CVET_REQUIRE(status == reporter.tally.worst);
}

static void dump(cvet_output *out, const cvet_scan_options *scan)
{
    cvet_bytes bytes = scan->inputs[0].content;
    cvet_record origin = {.source = "A.class"};
    cvet_dump_options options = {{.limits = scan->limits}, .frames = bytes.size % 2};
    CVET_REQUIRE(cvet_dump_class(out, cvet_reused_arena(0), &origin, bytes, &options)
                 <= CVET_INVALID);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct {
        const cvet_reporter_kind *kind; /* NULL for dump */
        void (*check)(const char *text, size_t size);
    } formats[TURNS] = {
        {NULL, require_plain_text},
        {&cvet_text_reporter, require_plain_text},
        {&cvet_json_reporter, require_json_lines},
        {&cvet_sarif_reporter, require_json},
    };
    static cvet_output out;
    cvet_bytes input = {data, size};
    cvet_input inputs[CVET_MOST_FUZZED_CLASSES];
    cvet_scan_options scan = cvet_fuzzed_application(input, inputs);
    for (unsigned i = 0; i < TURNS; i++) {
        if (!cvet_has_turn(input, i, TURNS)
            || (formats[i].kind == &cvet_sarif_reporter && !cvet_has_turn(input, 0, SARIF_RARITY)))
            continue;
        char *text;
        size_t text_size;
        FILE *file = open_memstream(&text, &text_size);
        CVET_REQUIRE(file);
        cvet_output_open(&out, file);
        if (formats[i].kind)
            report(&out, formats[i].kind, &scan);
        else
            dump(&out, &scan);
        cvet_flush(&out);
        CVET_REQUIRE(!out.error && fclose(file) == 0);
        formats[i].check(text, text_size);
        free(text);
    }
    return 0;
}
