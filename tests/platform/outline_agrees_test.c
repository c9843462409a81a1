/* The built-in outline against every class of a real JDK 25. */
#include "loader/pieces.h"
#include "loader/source/jimage.h"
#include "tests/platform/fixture.h"

#include <stdio.h>
#include <stdlib.h>

static const char *jdk_directory;
static cvet_platform *outline, *jdk;

static const cvet_member *find_member(const cvet_class *view, const cvet_class *owner,
                                      const cvet_member *wanted)
{
    cvet_bytes name = cvet_utf8_at(owner, wanted->name_index);
    cvet_bytes descriptor = cvet_utf8_at(owner, wanted->descriptor_index);
    cvet_members members = descriptor.data[0] == '(' ? view->methods : view->fields;
    for (size_t i = 0; i < members.count; i++)
        if (cvet_equal(cvet_utf8_at(view, members.items[i].name_index), name)
            && cvet_equal(cvet_utf8_at(view, members.items[i].descriptor_index), descriptor))
            return &members.items[i];
    return NULL;
}

static const cvet_class *superclass_of(cvet_platform *platform, const cvet_class *view)
{
    return view->super_class ? class_of(platform, cvet_class_name_at(view, view->super_class))
                             : NULL;
}

static bool hides_protected(const cvet_class *real, const cvet_member *member)
{
    for (const cvet_class *view = real; (view = superclass_of(outline, view));) {
        const cvet_member *hidden = find_member(view, real, member);
        if (hidden && (hidden->access_flags & CVET_ACC_PROTECTED))
            return true;
    }
    return false;
}

static void check_members(const cvet_class *stub, const cvet_class *real, bool of_methods)
{
    cvet_members members = of_methods ? real->methods : real->fields;
    size_t count = 0;
    for (size_t i = 0; i < members.count; i++) {
        const cvet_member *member = &members.items[i];
        uint16_t flags = member->access_flags;
        bool is_final = (flags & (CVET_ACC_FINAL | CVET_ACC_PRIVATE)) == CVET_ACC_FINAL;
        bool is_needed = real->access_flags & CVET_ACC_INTERFACE
                             ? !of_methods
                             : (flags & CVET_ACC_PROTECTED) || (of_methods && is_final)
                                   || hides_protected(real, member);
        bool is_inherited = of_methods && !(flags & (CVET_ACC_STATIC | CVET_ACC_PRIVATE))
                            && cvet_utf8_at(real, member->name_index).data[0] != '<';
        if (!is_needed
            && !(is_inherited && (real->access_flags & CVET_ACC_INTERFACE || !real->super_class)))
            continue;
        const cvet_member *copy = find_member(stub, real, member);
        assert_true(copy && copy->access_flags == flags);
        count++;
    }
    assert_int_equal(count, of_methods ? stub->methods.count : stub->fields.count);
}

static void check_permitted(const cvet_class *stub, const cvet_class *real)
{
    const cvet_attribute *a =
        cvet_find_attribute(stub->attributes, CVET_ATTRIBUTE_PermittedSubclasses);
    const cvet_attribute *b =
        cvet_find_attribute(real->attributes, CVET_ATTRIBUTE_PermittedSubclasses);
    assert_int_equal(a ? a->body.size : 0, b ? b->body.size : 0);
    for (size_t at = 2; a && b && at < a->body.size; at += 2)
        assert_same_text(cvet_class_name_at(stub, cvet_u2(a->body.data + at)),
                         cvet_class_name_at(real, cvet_u2(b->body.data + at)));
}

static void check_supertype(const cvet_class *stub, uint16_t index, cvet_bytes real_name)
{
    assert_same_text(cvet_class_name_at(stub, index), real_name);
    assert_true(index == 0 || class_of(outline, real_name));
}

/* Its methods can change from one update of the JDK to the next. */
static bool is_internal_interface(const cvet_class *real)
{
    cvet_bytes package = cvet_package_of(cvet_class_name_at(real, real->this_class));
    return real->access_flags & CVET_ACC_INTERFACE
           && !cvet_platform_package(jdk, package)->is_exported;
}

static void check_class(const cvet_class *stub, const cvet_class *real)
{
    assert_int_equal(stub->access_flags, real->access_flags);
    check_supertype(stub, stub->super_class, cvet_class_name_at(real, real->super_class));
    assert_int_equal(stub->interface_count, real->interface_count);
    for (size_t i = 0; i < real->interface_count; i++)
        check_supertype(stub, stub->interfaces[i], cvet_class_name_at(real, real->interfaces[i]));
    check_permitted(stub, real);
    if ((real->access_flags & (CVET_ACC_PUBLIC | CVET_ACC_FINAL)) != CVET_ACC_PUBLIC)
        return;
    for (; real; real = superclass_of(jdk, real), stub = superclass_of(outline, stub)) {
        check_members(stub, real, false);
        if (!is_internal_interface(real))
            check_members(stub, real, true);
    }
}

/* Returns whether the outline has the class. */
static bool check_entry(cvet_bytes name)
{
    cvet_bytes module = cvet_take_piece(&name, '/');
    if (!cvet_ends_with(name, CVET_LITERAL(".class")) || cvet_package_of(name).size == 0)
        return false;
    name.size -= strlen(".class");
    const cvet_package *built_in = cvet_platform_package(outline, cvet_package_of(name));
    const cvet_package *real = cvet_platform_package(jdk, cvet_package_of(name));
    assert_same_text(built_in->module->name, module);
    assert_same_text(real->module->name, module);
    assert_int_equal(built_in->module->tier, real->module->tier);
    assert_int_equal(built_in->module->is_resolved, real->module->is_resolved);
    assert_int_equal(built_in->is_exported, real->is_exported);
    const cvet_class *stub = class_of(outline, name);
    assert_true(stub || !real->is_exported);
    if (stub)
        check_class(stub, class_of(jdk, name));
    return stub != NULL;
}

static void the_outline_says_what_the_jdk_says(void **state)
{
    (void)state;
    outline = open_platform((cvet_platform_options){0});
    jdk = open_platform((cvet_platform_options){.jdk = jdk_directory});
    assert_int_equal(cvet_platform_release(outline), cvet_platform_release(jdk));
    const char *path = cvet_format(report.arena, "%s/lib/../lib/modules", jdk_directory);
    assert_true(cvet_platform_owns_file(jdk, path));
    assert_false(cvet_platform_owns_file(outline, path));
    assert_false(cvet_platform_owns_file(jdk, IMAGE_CORPUS "/little-zip.jimage"));

    cvet_file file;
    cvet_source *image;
    assert_int_equal(cvet_file_open(path, &reading, &file), CVET_OK);
    assert_int_equal(cvet_jimage_open(report.arena, &file, path, NULL, &reading, &image), CVET_OK);
    cvet_file_close(&file);
    size_t count = 0;
    cvet_arena_mark mark = cvet_mark(report.arena);
    for (size_t entry = 0; entry < image->entry_count; entry++) {
        count += check_entry(image->kind->entry_name(image, entry, report.arena));
        cvet_rewind(report.arena, mark);
    }
    assert_true(count > 9000);
    image->kind->close(image);
    cvet_platform_close(outline);
    cvet_platform_close(jdk);
}

int main(void)
{
    jdk_directory = getenv("CLASSVET_JDK25");
    if (!jdk_directory || !*jdk_directory) {
        puts("Skipped: CLASSVET_JDK25 does not name a JDK 25.");
        return 77;
    }
    const struct CMUnitTest tests[] = {TEST(the_outline_says_what_the_jdk_says)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
