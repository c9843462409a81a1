/* Large pools, lists of members and attributes. */
#include "tests/limits/edge.h"

static void full_pool(jar *j, unsigned n)
{
    begin_class(j, "T", OBJECT);
    while (j->model.pool.count < n)
        utf8(j, TEXT(j, "constant%zu", j->model.pool.count));
    end_class(j);
}

static void shared_prefixes(jar *j, unsigned n)
{
    begin_class(j, "T", OBJECT);
    const char *prefix = repeat(j, "m", 500);
    EACH (i, n) {
        const char *name = TEXT(j, "%s%05u", prefix, i);
        add_field(j, 0, name, "I");
        add_native(j, 0, name, "()V");
    }
    end_class(j);
}

enum {
    COLLIDING_BLOCKS = 16
};

/* Each choice of one block from every pair gives a name with the same hash. */
static void add_colliding(jar *j, unsigned n, const char *(*pairs)[2])
{
    EACH (i, n) {
        const char *name = "";
        EACH (bit, COLLIDING_BLOCKS)
            name = TEXT(j, "%s%s", name, pairs[bit][i >> bit & 1]);
        add_field(j, 0, name, "I");
        add_native(j, 0, name, "()V");
    }
    end_class(j);
}

static void java_collisions(jar *j, unsigned n)
{
    const char *pairs[COLLIDING_BLOCKS][2];
    EACH (i, COLLIDING_BLOCKS) {
        pairs[i][0] = "Aa";
        pairs[i][1] = "BB";
    }
    begin_class(j, "T", OBJECT);
    add_colliding(j, n, pairs);
}

static uint32_t fnv_block(uint32_t hash, uint32_t seed, char *block)
{
    uint64_t bits = seed * 0x9e3779b97f4a7c15U;
    for (int i = 0; i < 8; i++, bits <<= 4) {
        block[i] = (char)('a' + (bits >> 60));
        hash = (hash ^ (uint8_t)block[i]) * 16777619;
    }
    block[8] = 0;
    return hash;
}

/* A birthday search for each pair, from the state of 32-bit FNV-1a that the last one left. */
static void fnv_collisions(jar *j, unsigned n)
{
    enum {
        SLOTS = 1 << 18
    };
    const char *pairs[COLLIDING_BLOCKS][2];
    uint32_t state = 2166136261;
    begin_class(j, "T", OBJECT);
    uint32_t *seeds = CVET_NEW_ZEROED(j->class_arena, uint32_t, SLOTS);
    EACH (i, COLLIDING_BLOCKS) {
        char first[9];
        char second[9];
        for (uint32_t seed = 1;; seed++) {
            uint32_t hash = fnv_block(state, seed, first);
            if (fnv_block(state, seeds[hash % SLOTS], second) == hash
                && strcmp(first, second) != 0) {
                state = hash;
                break;
            }
            seeds[hash % SLOTS] = seed;
        }
        pairs[i][0] = TEXT(j, "%s", first);
        pairs[i][1] = TEXT(j, "%s", second);
    }
    add_colliding(j, n, pairs);
}

static void huge_descriptor(jar *j, unsigned n)
{
    begin_class(j, "T", OBJECT);
    uint16_t type = utf8(j, TEXT(j, "(L%s;)V", repeat(j, "d", n)));
    EACH (i, n) {
        begin_method(j, STATIC, TEXT(j, "m%u", i), "()V");
        j->model.methods.items[i].descriptor_index = type;
        EMIT(j, OP(return ));
        end_method(j);
    }
    end_class(j);
}

static void shared_class_name(jar *j, unsigned n)
{
    begin_class(j, "T", OBJECT);
    uint16_t name = utf8(j, repeat(j, "c", n));
    PUT(&j->table, U2(n));
    EACH (i, n) {
        uint16_t index = another_class(j, name);
        PUT(&j->table, U2(index));
        if (i % 10000 == 0) {
            begin_method(j, STATIC, TEXT(j, "m%u", i), "()V");
            EMIT(j, OP(aconst_null));
        }
        EMIT(j, OP(checkcast), U2(index));
        if (i % 10000 == 9999 || i == n - 1) {
            EMIT(j, OP(return ));
            end_method(j);
        }
    }
    add_attribute(j, &j->model.attributes, "PermittedSubclasses");
    end_class(j);
}

/* The repeat at the end has the chains of outer classes searched for a cycle. */
static void inner_classes(jar *j, unsigned n)
{
    begin_class(j, "T", OBJECT);
    PUT(&j->table, U2(n + 1));
    EACH (i, n + 1) {
        unsigned row = i < n ? i : n - 1;
        PUT(&j->table, U2(class_named(j, TEXT(j, "T$%u", row))),
            U2(class_named(j, TEXT(j, "T$%u", row + 1))), U2(utf8(j, "T")), U2(0));
    }
    add_attribute(j, &j->model.attributes, "InnerClasses");
    end_class(j);
}

static void inner_classes_of_one_name(jar *j, unsigned n)
{
    begin_class(j, "T", OBJECT);
    uint16_t name = utf8(j, repeat(j, "c", n));
    uint16_t inner = another_class(j, name);
    uint16_t outer = another_class(j, name);
    PUT(&j->table, U2(n));
    EACH (i, n)
        PUT(&j->table, U2(inner), U2(outer), U2(name), U2(0));
    add_attribute(j, &j->model.attributes, "InnerClasses");
    end_class(j);
}

static void local_variables(jar *j, unsigned n)
{
    begin_class(j, "T", OBJECT);
    uint16_t name = utf8(j, "v");
    uint16_t type = utf8(j, "LT;");
    EACH (method, 10) {
        begin_method(j, STATIC, TEXT(j, "m%u", method), "()V");
        EMIT(j, OP(return ));
        EACH (table, 2) {
            PUT(&j->table, U2(n));
            EACH (i, n)
                PUT(&j->table, U2(0), U2(1), U2(name), U2(type), U2(i));
            add_attribute(j, &j->method->attributes,
                          table ? "LocalVariableTypeTable" : "LocalVariableTable");
        }
        end_method(j);
    }
    end_class(j);
}

static void deep_annotation(jar *j, unsigned n)
{
    begin_class(j, "T", OBJECT);
    PUT(&j->table, U2(1), U2(utf8(j, "LT;")), U2(1), U2(utf8(j, "value")));
    EACH (i, n)
        PUT(&j->table, '[', U2(i + 1 < n));
    add_attribute(j, &j->model.attributes, "RuntimeVisibleAnnotations");
    end_class(j);
}

static void deep_signature(jar *j, unsigned n)
{
    begin_class(j, "T", OBJECT);
    uint16_t signature = utf8(j, TEXT(j, "%sLT;%s", repeat(j, "LT<", n), repeat(j, ">;", n)));
    EACH (i, n) {
        PUT(&j->table, U2(signature));
        add_attribute(j, &add_field(j, 0, TEXT(j, "f%u", i), "LT;")->attributes, "Signature");
    }
    end_class(j);
}

static void empty_attributes(jar *j, unsigned n)
{
    begin_class(j, "T", OBJECT);
    cvet_model_attributes attributes = {0};
    EACH (i, 50000)
        add_attribute(j, &attributes, "Unknown");
    EACH (i, n / 50000)
        add_field(j, 0, TEXT(j, "f%u", i), "I")->attributes = attributes;
    end_class(j);
}

const edge format_edges[] = {
    {"full-pool", "N constants", full_pool, 65535, 52, CVET_OK, CVET_OK, false},
    {"shared-prefixes", "N fields and methods whose names share 500 bytes", shared_prefixes, 65000,
     52, CVET_OK, CVET_OK, false},
    {"java-collisions", "N fields and methods with one String.hashCode", java_collisions, 65000, 52,
     CVET_OK, CVET_OK, false},
    {"fnv-collisions", "N fields and methods with one FNV-1a hash", fnv_collisions, 65000, 52,
     CVET_OK, CVET_OK, false},
    {"huge-descriptor", "N methods with one descriptor of N bytes", huge_descriptor, 65000, 52,
     CVET_OK, CVET_OK, true},
    {"shared-class-name", "N constants, cast to and permitted, with one name of N bytes",
     shared_class_name, 65000, 61, CVET_OK, CVET_OK, true},
    {"inner-classes", "N inner classes in a chain, and a repeat", inner_classes, 32000, 52,
     CVET_INVALID, CVET_INVALID, false},
    {"inner-classes-one-name", "N InnerClasses entries with one name of N bytes",
     inner_classes_of_one_name, 65535, 52, CVET_OK, CVET_OK, true},
    {"local-variables", "20 tables of N local variables", local_variables, 65535, 52, CVET_OK,
     CVET_OK, false},
    {"deep-annotation", "an annotation N levels deep", deep_annotation, 1000000, 52, CVET_REFUSED,
     CVET_REFUSED, false},
    {"deep-signature", "N fields with a signature N levels deep", deep_signature, 13000, 52,
     CVET_OK, CVET_OK, true},
    {"empty-attributes", "N empty attributes", empty_attributes, 10000000, 52, CVET_OK, CVET_OK,
     false},
    {0},
};
