#include "tests/store/fixture.h"

#include "tests/support/assembler.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

int cvet_set_up_store(void **state)
{
    char top[] = P_tmpdir "/classvet-store-XXXXXX";
    cvet_arena *arena = cvet_arena_create(NULL);
    cvet_store store = {.arena = arena, .judging.jobs = 1};
    if (!arena || !mkdtemp(top))
        return -1;
    store.directory = cvet_format(arena, "%s/store", top);
    store.mirror = cvet_format(arena, "%s/mirror", top);
    *state = cvet_copy(arena, &store, 1, sizeof store);
    return *state ? 0 : -1;
}

int cvet_tear_down_store(void **state)
{
    cvet_store *store = *state;
    cvet_remove_tree(cvet_to_utf8(store->arena, cvet_package_of(cvet_bytes_of(store->directory))));
    cvet_arena_destroy(store->arena);
    return 0;
}

static int remove_one(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts;
    (void)kind;
    (void)place;
    return remove(path);
}

void cvet_remove_tree(const char *path)
{
    assert_int_equal(nftw(path, remove_one, 8, FTW_DEPTH | FTW_PHYS), 0);
}

cvet_bytes cvet_jar_of(cvet_arena *arena, const char *source, const char *manifest)
{
    cvet_assembly assembly = cvet_assemble(arena, cvet_bytes_of(source), CVET_ASSEMBLER_VERSION);
    assert_null(assembly.error);
    const cvet_assembled_class *only = &assembly.classes.items[0];
    cvet_zip_item items[] = {
        {.name = cvet_bytes_of(cvet_format(arena, "%s.class", only->name)), .data = only->bytes},
        {.name = CVET_LITERAL("META-INF/MANIFEST.MF"),
         .data = cvet_bytes_of(manifest ? manifest : "")},
    };
    return cvet_build_zip(arena, (cvet_zip_shape){0}, items, manifest ? 2 : 1);
}

cvet_status cvet_add_jar(cvet_store *store, const char *job, cvet_bytes jar)
{
    cvet_upload *upload;
    cvet_strings keys;
    cvet_status status = cvet_upload_begin(store, &upload);
    if (status == CVET_OK && (status = cvet_upload_next(upload, "test.jar")) == CVET_OK
        && (status = cvet_upload_write(upload, jar)) == CVET_OK)
        status = cvet_upload_admit(upload, job, NULL, &keys);
    cvet_upload_end(upload);
    return status;
}
