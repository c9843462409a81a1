/* Archives that are large, deep or many. */
#include "tests/limits/edge.h"

#include <stdlib.h>

static void many_classes(jar *j, unsigned n)
{
    EACH (i, n) {
        begin_class(j, TEXT(j, "p%u/C%u", i / 100, i), OBJECT);
        end_class(j);
    }
}

static void huge_entry(jar *j, unsigned n)
{
    uint8_t *zeros = calloc(n, 1); /* pages that are only read take no memory */
    if (!zeros)
        abort();
    add_entry(j, "T.class", (cvet_bytes){zeros, n});
    cvet_bytes inner = end_jar(j);
    free(zeros);
    add_entry(j, "lib/a.jar", inner);
}

static void nested_archives(jar *j, unsigned n)
{
    many_classes(j, 1);
    EACH (i, n)
        add_entry(j, "lib/a.jar", end_jar(j));
}

static void many_archives(jar *j, unsigned n)
{
    cvet_bytes *inner = CVET_NEW(j->arena, cvet_bytes, n);
    EACH (i, n) {
        begin_class(j, TEXT(j, "p/C%u", i), TEXT(j, "p/Missing%u", i));
        end_class(j);
        inner[i] = end_jar(j);
    }
    EACH (i, n)
        add_entry(j, TEXT(j, "lib/%u.jar", i), inner[i]);
}

static void copies_of_one_class(jar *j, unsigned n)
{
    many_classes(j, 1);
    cvet_bytes inner = end_jar(j);
    EACH (i, n)
        add_entry(j, TEXT(j, "lib/%u.jar", i), inner);
}

static void releases(jar *j, unsigned n)
{
    add_entry(j, "META-INF/MANIFEST.MF", CVET_LITERAL("Multi-Release: true\n"));
    begin_class(j, "T", OBJECT);
    cvet_bytes file = write_class(j);
    EACH (i, n)
        add_entry(j, TEXT(j, "META-INF/versions/%u/T.class", 9 + i), file);
}

static void long_manifest(jar *j, unsigned n)
{
    cvet_buffer text = {.arena = j->arena};
    cvet_put_bytes(&text, CVET_LITERAL("Class-Path: a.jar\n"));
    EACH (i, n)
        cvet_put_bytes(&text, cvet_bytes_of(TEXT(j, "  missing%u.jar\n", i)));
    EACH (i, n)
        cvet_put_bytes(&text, cvet_bytes_of(TEXT(j, "\nName: %u\nSealed: true\n", i)));
    add_entry(j, "META-INF/MANIFEST.MF", cvet_buffer_bytes(&text));
    many_classes(j, 1);
}

const edge archive_edges[] = {
    {"many-classes", "N classes in a jar", many_classes, 200000, 52, CVET_OK, CVET_OK, false},
    {"huge-entry", "an entry of N bytes", huge_entry, 1000000000, 52, CVET_REFUSED, CVET_REFUSED,
     false},
    {"nested-archives", "archives nested N deep", nested_archives, 40, 52, CVET_REFUSED, CVET_OK,
     false},
    {"many-archives", "N nested jars, each missing a class", many_archives, 20000, 52,
     CVET_INCOMPLETE, CVET_INCOMPLETE, false},
    {"copies-of-one-class", "N nested jars with the same class", copies_of_one_class, 20000, 52,
     CVET_OK, CVET_OK, false},
    {"releases", "a class for each of N releases", releases, 50000, 52, CVET_REFUSED, CVET_REFUSED,
     false},
    {"long-manifest", "a manifest with N sections and N jars in Class-Path", long_manifest, 100000,
     52, CVET_OK, CVET_OK, false},
    {0},
};
