/* The jar that a case's `jar` header describes. Traits that damage an entry damage the first. */
#include "tests/rules/trial.h"

#include "parser/spelling.h"
#include "tests/support/zip_builder.h"

enum {
    ZIP_ENCRYPTED = 1,
    ZIP_BZIP2 = 12,
};

typedef struct {
    cvet_arena *arena;
    const char *traits; /* with a space at each end */
    size_t known;       /* how many of them have been asked for */
    CVET_VECTOR(cvet_zip_item) items;
} packer;

static bool has(packer *p, const char *trait)
{
    bool is_there = strstr(p->traits, cvet_format(p->arena, " %s ", trait));
    p->known += is_there;
    return is_there;
}

static void add(packer *p, const char *name, cvet_bytes data)
{
    (void)CVET_APPEND(p->arena, &p->items,
                      (cvet_zip_item){.name = cvet_bytes_of(name), .data = data});
}

static void damage(packer *p, cvet_zip_item *item)
{
    item->flags = has(p, "encrypted") ? ZIP_ENCRYPTED : 0;
    item->declared_method = has(p, "bzip2") ? ZIP_BZIP2 : 0;
    item->size_error = has(p, "false-size");
    item->has_bad_header = has(p, "bad-header");
    item->has_bad_data = has(p, "bad-data");
    item->has_bad_crc = has(p, "bad-crc");
}

static void add_other_entries(packer *p)
{
    if (has(p, "manifest"))
        add(p, "META-INF/MANIFEST.MF", CVET_LITERAL("Manifest-Version: 1.0\n"));
    if (has(p, "bad-manifest"))
        add(p, "META-INF/MANIFEST.MF", CVET_LITERAL("Manifest-Version:1.0\n"));
    if (has(p, "signed")) {
        add(p, "META-INF/SIGNER.SF", CVET_LITERAL("Signature-Version: 1.0\n"));
        add(p, "META-INF/SIGNER.RSA", CVET_LITERAL("not judged"));
    }
    if (has(p, "two-releases")) {
        add(p, "META-INF/MANIFEST.MF", CVET_LITERAL("Multi-Release: true\n"));
        add(p, "META-INF/versions/9/T.class", p->items.items[0].data);
        add(p, "META-INF/versions/10/T.class", p->items.items[0].data);
    }
    if (has(p, "twice-nested")) {
        cvet_zip_shape plain = {0};
        cvet_zip_item inner = {.name = CVET_LITERAL("inner.jar"),
                               .data = cvet_build_zip(p->arena, plain, NULL, 0)};
        add(p, "outer.jar", cvet_build_zip(p->arena, plain, &inner, 1));
    }
}

static cvet_bytes finish(packer *p)
{
    cvet_zip_shape shape = {.count_error = has(p, "low-count") ? -1 : 0};
    cvet_bytes jar = cvet_build_zip(p->arena, shape, p->items.items, p->items.count);
    if (has(p, "cut"))
        return cvet_slice(jar, 0, jar.size / 2);
    if (has(p, "replaced-by-html"))
        return CVET_LITERAL("<html>404 Not Found</html>");
    if (has(p, "replaced-by-cut-image"))
        return CVET_LITERAL("\xda\xda\xfe\xca\0\0\1\0");
    return jar;
}

cvet_bytes pack_jar(cvet_arena *arena, const trial *packed, const char *traits)
{
    packer p = {.arena = arena, .traits = cvet_format(arena, " %s ", traits)};
    for (size_t i = 0; i < packed->class_count; i++)
        add(&p, cvet_format(arena, "%s.class", packed->classes[i].name), packed->classes[i].bytes);
    if (p.items.count == 0)
        return (cvet_bytes){0};
    damage(&p, &p.items.items[0]);
    add_other_entries(&p);
    cvet_bytes jar = finish(&p);
    size_t count = *traits != '\0';
    for (; *traits; traits++)
        count += *traits == ' ';
    return p.known == count ? jar : (cvet_bytes){0};
}
