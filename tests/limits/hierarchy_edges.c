/* Deep, wide and circular hierarchies. */
#include "tests/limits/edge.h"

static const char *link_name(jar *j, unsigned level)
{
    return TEXT(j, "p%05u/C", level);
}

static void begin_link(jar *j, unsigned level)
{
    begin_class(j, link_name(j, level), level ? link_name(j, level - 1) : OBJECT);
}

static void chain(jar *j, unsigned n)
{
    EACH (i, n) {
        begin_link(j, n - 1 - i);
        end_class(j);
    }
}

static void chain_with_members(jar *j, unsigned n)
{
    EACH (level, n) {
        begin_link(j, level);
        const char *name = link_name(j, level);
        begin_method(j, STATIC, "use", TEXT(j, "(L%s;L%s;)V", name, link_name(j, n - 1)));
        EACH (i, 10) {
            const char *ancestor = link_name(j, level * i / 10);
            EMIT(j, OP(aload_1), OP(getfield),
                 U2(reference(j, CVET_TAG_Fieldref, ancestor, TEXT(j, "f0_%u", i), "I")), OP(pop));
            add_field(j, CVET_ACC_PROTECTED, TEXT(j, "f%u_%u", level, i), "I");
            add_native(j, CVET_ACC_PROTECTED | CVET_ACC_FINAL, TEXT(j, "m%u_%u", level, i), "()V");
        }
        EMIT(j, OP(return ));
        end_method(j);
        end_class(j);
    }
}

/* Every ancestor has a final method like one of the leaf's, but in a package of its own. */
static void large_leaf(jar *j, unsigned n)
{
    unsigned depth = n / 16;
    EACH (level, depth) {
        begin_link(j, level);
        add_native(j, CVET_ACC_FINAL, TEXT(j, "m%u", n - 1 - level), "()V");
        end_class(j);
    }
    begin_link(j, depth);
    EACH (i, n)
        add_native(j, 0, TEXT(j, "m%u", i), "()V");
    end_class(j);
}

/* Each branch sees all the members of the trunk, and must not get a copy of them. */
static void branches(jar *j, unsigned n)
{
    enum {
        TRUNK = 64,
        BRANCH = 8
    };
    EACH (level, TRUNK) {
        begin_link(j, level);
        EACH (i, n / 16)
            add_native(j, CVET_ACC_PUBLIC | CVET_ACC_FINAL, TEXT(j, "m%u_%u", level, i), "()V");
        end_class(j);
    }
    EACH (i, n) {
        begin_class(j, TEXT(j, "B%u", i),
                    i % BRANCH ? TEXT(j, "B%u", i - 1) : link_name(j, TRUNK - 1));
        add_native(j, CVET_ACC_FINAL, TEXT(j, "m%u", i), "()V");
        end_class(j);
    }
}

/* Every level has the same final methods, each in a package of its own. */
static void local_finals(jar *j, unsigned n)
{
    EACH (level, n) {
        begin_link(j, level);
        EACH (i, 100)
            add_native(j, CVET_ACC_FINAL, TEXT(j, "m%u", i), "()V");
        end_class(j);
    }
}

/* No field is protected, so none is looked for in the interfaces. */
static void public_fields(jar *j, unsigned n)
{
    enum {
        DEPTH = 40
    };
    EACH (i, n) {
        begin_class(j, TEXT(j, "I%u", i), OBJECT);
        j->model.access_flags = INTERFACE;
        end_class(j);
    }
    EACH (level, DEPTH) {
        begin_link(j, level);
        EACH (i, level == 0 ? n / 3 : 0)
            add_field(j, CVET_ACC_PUBLIC, TEXT(j, "f%u", i), "I");
        EACH (i, level == DEPTH - 1 ? n : 0)
            implement(j, TEXT(j, "I%u", i));
        end_class(j);
    }
    begin_link(j, DEPTH);
    const char *owner = link_name(j, DEPTH - 1);
    begin_method(j, STATIC, "use", TEXT(j, "(L%s;)V", owner));
    EACH (i, n / 3)
        EMIT(j, OP(aload_0), OP(getfield),
             U2(reference(j, CVET_TAG_Fieldref, owner, TEXT(j, "f%u", i), "I")), OP(pop));
    EMIT(j, OP(return ));
    end_method(j);
    end_class(j);
}

static void assignments(jar *j, unsigned n)
{
    chain(j, n);
    EACH (user, 100) {
        begin_class(j, TEXT(j, "User%u", user), OBJECT);
        begin_method(j, STATIC, "m", TEXT(j, "(L%s;)V", link_name(j, n - 1)));
        EACH (level, n) {
            const char *type = TEXT(j, "L%s;", link_name(j, level));
            EMIT(j, OP(aload_0), OP(putstatic),
                 U2(reference(j, CVET_TAG_Fieldref, "U", "f", type)));
        }
        EMIT(j, OP(return ));
        end_method(j);
        end_class(j);
    }
}

static void leaves(jar *j, unsigned n)
{
    chain(j, n / 25);
    EACH (i, n) {
        begin_class(j, TEXT(j, "Leaf%u", i), link_name(j, n / 25 - 1));
        add_native(j, 0, "m", "()V");
        end_class(j);
    }
}

/* The protected field is looked for in every interface first. */
static void lattice(jar *j, unsigned n)
{
    EACH (i, 2 * n) {
        begin_class(j, TEXT(j, "I%u", i), OBJECT);
        j->model.access_flags = INTERFACE;
        EACH (k, i < 2 ? 0U : 2U)
            implement(j, TEXT(j, "I%u", i / 2 * 2 - 2 + k));
        end_class(j);
    }
    EACH (level, 3) {
        begin_link(j, level);
        implement(j, TEXT(j, "I%u", 2 * n - 1));
        if (level == 0)
            add_field(j, CVET_ACC_PROTECTED, "f", "I");
        if (level == 2) {
            begin_method(j, STATIC, "m", TEXT(j, "(L%s;)I", link_name(j, 1)));
            EMIT(j, OP(aload_0), OP(getfield),
                 U2(reference(j, CVET_TAG_Fieldref, link_name(j, 1), "f", "I")), OP(ireturn));
            end_method(j);
        }
        end_class(j);
    }
}

static void cycle(jar *j, unsigned n)
{
    EACH (i, n) {
        begin_class(j, link_name(j, i), link_name(j, (i + 1) % n));
        end_class(j);
    }
}

static void interface_cycles(jar *j, unsigned n)
{
    EACH (i, n) {
        begin_class(j, link_name(j, i), OBJECT);
        j->model.access_flags = INTERFACE;
        implement(j, link_name(j, (i + 1) % n));
        implement(j, link_name(j, (i + n / 2) % n));
        end_class(j);
    }
}

static void sealed(jar *j, unsigned n)
{
    begin_class(j, "Sealed", OBJECT);
    PUT(&j->table, U2(2 * n));
    EACH (i, 2 * n)
        PUT(&j->table, U2(class_named(j, TEXT(j, "C%u", i / 2))));
    add_attribute(j, &j->model.attributes, "PermittedSubclasses");
    end_class(j);
    EACH (i, n) {
        begin_class(j, TEXT(j, "C%u", i), "Sealed");
        end_class(j);
    }
}

static void abstract_methods(jar *j, unsigned n)
{
    EACH (i, n) {
        begin_class(j, TEXT(j, "I%u", i), OBJECT);
        j->model.access_flags = INTERFACE;
        EACH (k, 10)
            add_native(j, 0, TEXT(j, "m%u", k), TEXT(j, "(LI%u;)V", i))->access_flags =
                CVET_ACC_PUBLIC | CVET_ACC_ABSTRACT;
        end_class(j);
    }
    begin_class(j, "T", OBJECT);
    implement(j, "java/lang/Iterable");
    EACH (i, n)
        implement(j, TEXT(j, "I%u", i));
    end_class(j);
}

static void many_interfaces(jar *j, unsigned n)
{
    EACH (i, n) {
        begin_class(j, TEXT(j, "I%u", i), OBJECT);
        j->model.access_flags = INTERFACE;
        end_class(j);
    }
    begin_class(j, "T", OBJECT);
    EACH (i, n)
        implement(j, TEXT(j, "I%u", i));
    end_class(j);
}

static void missing_classes(jar *j, unsigned n)
{
    EACH (i, n / 100) {
        begin_class(j, TEXT(j, "T%u", i), OBJECT);
        EACH (k, 100)
            implement(j, TEXT(j, "Missing%u_%u", i, k));
        end_class(j);
    }
}

static void inherited_missing(jar *j, unsigned n)
{
    begin_class(j, "Base", OBJECT);
    EACH (i, 256)
        implement(j, TEXT(j, "M%u%s", i, repeat(j, "m", 65000)));
    end_class(j);
    EACH (i, n) {
        begin_class(j, TEXT(j, "C%u", i), "Base");
        end_class(j);
    }
}

static void inherited_fault(jar *j, unsigned n)
{
    begin_class(j, "Base", OBJECT);
    begin_method(j, STATIC, repeat(j, "m", LONGEST), "()V");
    EMIT(j, OP(pop));
    end_method(j);
    end_class(j);
    EACH (i, n) {
        begin_class(j, TEXT(j, "C%u", i), "Base");
        end_class(j);
    }
}

const edge hierarchy_edges[] = {
    {"chain", "N levels of superclasses", chain, 2000, 52, CVET_OK, CVET_OK, false},
    {"chain-too-deep", "the same, past the limit", chain, 100000, 52, CVET_REFUSED, CVET_REFUSED,
     false},
    {"chain-members", "N levels, each with 10 final and protected members and 10 uses",
     chain_with_members, 4000, 52, CVET_OK, CVET_OK, false},
    {"chain-large-leaf", "N methods under N/16 levels with a final one", large_leaf, 64000, 52,
     CVET_OK, CVET_OK, false},
    {"chain-branches", "N classes in branches of 8, under 64 levels with 4N final methods",
     branches, 50000, 52, CVET_OK, CVET_OK, false},
    {"chain-local-finals", "N levels, each with the same 100 package-private final methods",
     local_finals, 4000, 52, CVET_OK, CVET_OK, false},
    {"chain-public-fields", "N/3 public fields used through 40 levels and N interfaces",
     public_fields, 30000, 52, CVET_OK, CVET_OK, false},
    {"chain-assignments", "100 classes that assign the last of N levels to each", assignments, 4000,
     52, CVET_OK, CVET_OK, false},
    {"chain-leaves", "N classes under N/25 levels", leaves, 100000, 52, CVET_OK, CVET_OK, false},
    {"lattice", "a protected field sought through N levels of two interfaces", lattice, 600, 52,
     CVET_INVALID, CVET_INVALID, false},
    {"cycle", "N classes in a circle", cycle, 50000, 52, CVET_INVALID, CVET_INVALID, false},
    {"interface-cycles", "N interfaces in circles that cross", interface_cycles, 50000, 52,
     CVET_INVALID, CVET_INVALID, false},
    {"sealed", "N subclasses, each permitted twice, which fills pool and table", sealed, 32760, 61,
     CVET_OK, CVET_OK, false},
    {"many-interfaces", "a class with N interfaces", many_interfaces, 32000, 52, CVET_OK, CVET_OK,
     false},
    {"abstract-methods", "a class that leaves 10 methods of each of N interfaces abstract",
     abstract_methods, 16000, 52, CVET_INVALID, CVET_OK, false},
    {"missing-classes", "N missing interfaces", missing_classes, 500000, 52, CVET_INCOMPLETE,
     CVET_INCOMPLETE, false},
    {"inherited-missing", "N classes that inherit 256 missing names of 64 KB", inherited_missing,
     2000, 52, CVET_INCOMPLETE, CVET_INCOMPLETE, false},
    {"inherited-fault", "N classes that inherit a fault in a method with a name of 64 KB",
     inherited_fault, 50000, 52, CVET_INVALID, CVET_INVALID, false},
    {0},
};
