#include "tests/sources/archive_cases.h"

#define GOOD ITEM("p/A.class", "good class")
#define EVIL ITEM("p/A.class", "evil class")
#define OTHER ITEM("other.txt", "text")
#define SCRIPT TEXT("#!/bin/sh\nexec java -jar \"$0\"\n")
#define VERSIONED(release, text) ITEM("META-INF/versions/" release "/p/A.class", text)

static archive_cases cases;

static void add(const char *name, cvet_bytes bytes, const char *jvm_loads, const char *note,
                const char *we_find)
{
    assert_true(
        CVET_APPEND(fixture.arena, &cases, (archive_case){name, bytes, jvm_loads, note, we_find}));
}

static void loads(const char *name, cvet_bytes bytes)
{
    add(name, bytes, "good", "none", "good class");
}

static void is_ambiguous(const char *name, cvet_bytes bytes)
{
    add(name, bytes, "good", "archive-ambiguous", "good class");
}

static void is_skipped(const char *name, const char *note, cvet_bytes bytes)
{
    add(name, bytes, "nothing", note, "good class");
}

static void is_malformed(const char *name, cvet_bytes bytes)
{
    is_skipped(name, "archive-malformed", bytes);
}

static void has_bad_entry(const char *name, const char *jvm_loads, cvet_bytes bytes)
{
    add(name, bytes, jvm_loads, "none", "[entry-unreadable]");
}

static cvet_bytes cut(cvet_bytes bytes, size_t lost)
{
    return cvet_slice(bytes, 0, bytes.size - lost);
}

static void add_sound_archives(void)
{
    loads("deflated", ZIP({GOOD}));
    loads("stored", ZIP({GOOD, .is_stored = true}));
    loads("streamed", ZIP({OTHER, .is_streamed = true}, {GOOD, .is_streamed = true}));
    loads("commented",
          SHAPED_ZIP(SHAPE(.comment = repeated('P', 65535)), {GOOD, .comment = TEXT("é")}));
    loads("zip64", SHAPED_ZIP(SHAPE(.is_zip64 = true), {OTHER}, {GOOD}));
    loads("script", SHAPED_ZIP(SHAPE(.prefix = SCRIPT), {GOOD}));
    loads("adjusted-script", SHAPED_ZIP(SHAPE(.prefix = SCRIPT, .adjusts_offsets = true), {GOOD}));
    loads("adjusted-script-zip64",
          SHAPED_ZIP(SHAPE(.prefix = SCRIPT, .adjusts_offsets = true, .is_zip64 = true), {GOOD}));
    loads("jmod-header", SHAPED_ZIP(SHAPE(.prefix = TEXT("JM\1\0")), {GOOD}));
    loads("class-header", SHAPED_ZIP(SHAPE(.prefix = TEXT("\xca\xfe\xba\xbe")), {GOOD}));
    loads("longest-trailer", SHAPED_ZIP(SHAPE(.trailer = repeated(0, 65614)), {GOOD}));
    loads("bad-crc", ZIP({GOOD, .is_stored = true, .has_bad_crc = true}));
    loads("padded-extra", ZIP({GOOD, .extra = TEXT("\0\0\0")}));
    loads("empty-zip64-block", ZIP({GOOD, .extra = TEXT("\1\0\0\0")}));
    loads("same-unicode-path", ZIP({GOOD, .extra = TEXT("up\16\0\1crc!p/A.class")}));
    loads("utf8-names", ZIP({ITEM("é\xf0\x9f\x98\x80", "")}, {GOOD}));
    loads("duplicate", ZIP({EVIL}, {GOOD}));
    loads("slash", ZIP({ITEM("p/A.class/", "good class")}, {ITEM("p/A.class/", "evil class")}));
    loads("slash-and-exact", ZIP({GOOD}, {ITEM("p/A.class/", "evil class")}));
    loads("near-names", ZIP({GOOD}, {ITEM("/p/A.class", "evil")}, {ITEM("./p/A.class", "evil")}));
    add("empty", cvet_build_zip(fixture.arena, SHAPE(.disk = 0), NULL, 0), "nothing", "none",
        "nothing");
}

static void add_ambiguous_archives(void)
{
    is_ambiguous("concatenated", SHAPED_ZIP(SHAPE(.prefix = ZIP({EVIL})), {GOOD}));
    is_ambiguous("concatenated-after-script",
                 SHAPED_ZIP(SHAPE(.prefix = SHAPED_ZIP(SHAPE(.prefix = SCRIPT), {EVIL})), {GOOD}));
    is_ambiguous("zip-as-comment", SHAPED_ZIP(SHAPE(.comment = ZIP({GOOD})), {EVIL}));
    is_ambiguous("cut-after-nested",
                 cut(ZIP({NESTED("a.jar", ZIP({GOOD})), .is_stored = true}), 30));
    is_ambiguous("unicode-path", ZIP({GOOD, .extra = TEXT("up\12\0\1crc!a.txt")}));
    is_ambiguous("low-count", SHAPED_ZIP(SHAPE(.count_error = -1), {OTHER}, {GOOD}));
    is_ambiguous("disk-number", SHAPED_ZIP(SHAPE(.disk = 1), {GOOD}));
    is_ambiguous("nul-in-name", ZIP({ITEM("a\0b", "")}, {GOOD}));
    is_ambiguous("control-in-name", ZIP({ITEM("a\1b", ""), .flags = 1 << 11}, {GOOD}));
    is_ambiguous("stray-extra", ZIP({GOOD, .extra = TEXT("xy")}));
    is_ambiguous("overlap", ZIP({.name = TEXT("a"), .data = repeated(1, 999), .is_stored = true},
                                {ITEM("b", ""), .is_stored = true, .shares_data = true}, {GOOD}));
}

static void add_skipped_archives(void)
{
    is_malformed("script-zip64", SHAPED_ZIP(SHAPE(.prefix = SCRIPT, .is_zip64 = true), {GOOD}));
    is_malformed("gap", SHAPED_ZIP(SHAPE(.gap = TEXT("gap")), {GOOD}));
    is_malformed("high-count", SHAPED_ZIP(SHAPE(.count_error = 9), {GOOD}));
    is_malformed("encrypted", ZIP({OTHER, .flags = 1}, {GOOD}));
    is_malformed("bzip2", ZIP({OTHER, .declared_method = 12}, {GOOD}));
    is_malformed("latin-1-name", ZIP({ITEM("\xe9", "")}, {GOOD}));
    is_malformed("overlong-name", ZIP({ITEM("\xc0\x80", "")}, {GOOD}));
    is_malformed("surrogate-name", ZIP({ITEM("\xed\xa0\xbd\xed\xb8\x80", "")}, {GOOD}));
    is_malformed("latin-1-comment", ZIP({OTHER, .comment = TEXT("\xe9")}, {GOOD}));
    is_malformed("extra-overrun", ZIP({OTHER, .extra = TEXT("ab\5\0x")}, {GOOD}));
    is_malformed("needless-zip64",
                 ZIP({OTHER, .extra = TEXT("\1\0\10\0\0\0\0\0\0\0\0\0")}, {GOOD}));
    is_malformed("huge-header", ZIP({OTHER, .comment = repeated('c', 65500)}, {GOOD}));
    is_skipped("cut-comment", "archive-truncated",
               cut(SHAPED_ZIP(SHAPE(.comment = SCRIPT), {GOOD}), 1));
    add("cut", cut(ZIP({GOOD}), 1), "nothing", "archive-truncated", "nothing");
    add("too-long-trailer", SHAPED_ZIP(SHAPE(.trailer = repeated(0, 65615)), {GOOD}), "nothing",
        "archive-truncated", "nothing");
    add("zip64-trailer", SHAPED_ZIP(SHAPE(.is_zip64 = true, .trailer = TEXT("\n")), {GOOD}),
        "nothing", "archive-truncated", "nothing");
}

static void add_bad_entries(void)
{
    has_bad_entry("bad-header", "nothing", ZIP({OTHER}, {GOOD, .has_bad_header = true}));
    has_bad_entry("bad-data", "nothing", ZIP({GOOD, .has_bad_data = true}));
    has_bad_entry("size-too-large", "nothing", ZIP({GOOD, .size_error = 1}));
    has_bad_entry("size-too-small", "good", ZIP({GOOD, .size_error = -1}));
    has_bad_entry("stored-size-too-small", "good",
                  ZIP({GOOD, .is_stored = true, .size_error = -1}));
    has_bad_entry("packed-size-too-small", "nothing", ZIP({GOOD, .packed_size_error = -5}));
    add("packed-size-past-end", ZIP({GOOD, .packed_size_error = 1 << 30}), "good",
        "archive-ambiguous", "[entry-unreadable]");
}

static void has_bad_manifest(const char *name, cvet_bytes manifest)
{
    is_skipped(name, "manifest-malformed", ZIP({NESTED("META-INF/MANIFEST.MF", manifest)}, {GOOD}));
}

static void has_good_manifest(const char *name, cvet_bytes manifest)
{
    loads(name, ZIP({NESTED("META-INF/MANIFEST.MF", manifest)}, {GOOD}));
}

static cvet_bytes line_of(int size, const char *rest)
{
    return cvet_bytes_of(cvet_format(fixture.arena, "A: %*s%s", size - 3, "", rest));
}

static void add_manifests(void)
{
    loads("manifest", ZIP({MANIFEST("A: b\r c\n\r\n\nname: p/\n q\nB: \n\nunterminated")}, {GOOD}));
    has_good_manifest("longest-line", line_of(511, "\nB: c\n"));
    has_good_manifest("longest-crlf-line", line_of(510, "\r\nB: c\r\n"));
    has_good_manifest("lf-left-over", line_of(511, "\r\nName: c\r\n"));
    has_good_manifest("longest-unterminated", line_of(511, ""));
    has_good_manifest("largest-manifest", repeated('\n', 16000000));
    has_bad_manifest("lf-ends-section", line_of(511, "\r\nB: c\r\n"));
    has_bad_manifest("too-long-unterminated", line_of(512, ""));
    loads("last-manifest", ZIP({MANIFEST("bad\n")}, {ITEM("meta-inf/manifest.mf", "")}, {GOOD}));
    loads("remote-class-path", ZIP({MANIFEST("Class-Path: jrt:/a %zz\n")}, {GOOD}));
    has_bad_manifest("too-long-line", line_of(512, "\n"));
    has_bad_manifest("no-space", TEXT("A:b\n"));
    has_bad_manifest("no-value", TEXT("A:\n"));
    has_bad_manifest("bad-name", TEXT("A.b: c\n"));
    has_bad_manifest("byte-order-mark", TEXT("\xef\xbb\xbfManifest-Version: 1.0\n"));
    has_bad_manifest("continues-nothing", TEXT(" a\n"));
    has_bad_manifest("nameless-section", TEXT("A: b\n\nC: d\n"));
    has_bad_manifest("leading-blank-line", TEXT("\nA: b\n"));
    has_bad_manifest("unknown-scheme", TEXT("Class-Path: C:/lib/a.jar\n"));
    has_bad_manifest("huge-manifest", repeated('\n', 16000001));
    is_skipped("unreadable-manifest", "entry-unreadable",
               ZIP({MANIFEST("A: b\n"), .has_bad_data = true}, {GOOD}));
}

static void add_multi_release_jars(void)
{
    loads("versioned",
          ZIP({VERSIONED("26", "evil class")}, {VERSIONED("25", "good class")},
              {VERSIONED("9", "evil class")}, {EVIL}, {MANIFEST("multi-release: TRUE\n")}));
    loads("version-8",
          ZIP({MANIFEST("Multi-Release: true\n")}, {VERSIONED("8", "good class")}, {EVIL}));
    loads("no-versions", ZIP({MANIFEST("Multi-Release: true\n")}, {VERSIONED("7", "evil class")},
                             {VERSIONED("09", "evil class")}, {GOOD}));
    const char *not_multi_release[] = {"", "Multi-Release: true", "Multi-Release: true \n",
                                       "Multi-Release: tr\n ue\n",
                                       "\nName: a\nMulti-Release: true\n"};
    for (size_t i = 0; i < CVET_COUNT_OF(not_multi_release); i++)
        loads(cvet_format(fixture.arena, "not-multi-release-%zu", i),
              ZIP({NESTED("META-INF/MANIFEST.MF", cvet_bytes_of(not_multi_release[i]))},
                  {VERSIONED("9", "evil class")}, {GOOD}));
}

archive_cases make_archive_cases(void)
{
    cases = (archive_cases){0};
    add_sound_archives();
    add_ambiguous_archives();
    add_skipped_archives();
    add_bad_entries();
    add_manifests();
    add_multi_release_jars();
    return cases;
}
