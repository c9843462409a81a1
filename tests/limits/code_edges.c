/* Code that makes a verifier hold many frames, compare them often, or report many faults. */
#include "tests/limits/edge.h"

static void set_last_local(jar *j, unsigned count)
{
    EMIT(j, OP(iconst_0), OP(wide), OP(istore), U2(count - 1));
    begin_frame(j, FRAME_FULL);
    PUT(&j->frames, U2(count));
    EACH (i, count)
        PUT(&j->frames, i == count - 1 ? ITEM_INT : 0);
    PUT(&j->frames, U2(0));
}

static void change_local(jar *j, unsigned turn)
{
    EMIT(j, turn % 2 ? OP(iconst_0) : OP(fconst_0), turn % 2 ? OP(istore_0) : OP(fstore_0));
}

static void add_wide_frames(jar *j, unsigned n, bool stores)
{
    begin_only_method(j, "()V");
    set_last_local(j, LONGEST);
    EACH (i, n) {
        if (stores)
            change_local(j, i);
        EMIT(j, OP(iconst_0), OP(ifeq), U2(3));
        same_frame(j);
    }
}

static void wide_frames(jar *j, unsigned n)
{
    add_wide_frames(j, n, false);
    end_only_method(j);
}

static void wide_frames_with_stores(jar *j, unsigned n)
{
    add_wide_frames(j, n, true);
    end_only_method(j);
}

static void wide_frames_left_out(jar *j, unsigned n)
{
    add_wide_frames(j, n, false);
    j->frame_count = 0;
    end_only_method(j);
}

/* Frames take the most memory that they may, on every thread, in both passes. */
static void wide_classes(jar *j, unsigned n)
{
    EACH (i, 300) {
        if (i % 256 < 2) {
            add_wide_frames(j, n, true);
            j->model.this_class = class_named(j, TEXT(j, "T%u", i));
            end_only_method(j);
        } else {
            begin_class(j, TEXT(j, "T%u", i), OBJECT);
            end_class(j);
        }
    }
}

static void add_handlers(jar *j, unsigned n, bool stores)
{
    begin_only_method(j, "()V");
    EACH (i, n) {
        if (stores)
            change_local(j, i);
        else
            EMIT(j, OP(iconst_0), OP(pop));
    }
    size_t end = j->code.count;
    EMIT(j, OP(return ));
    EACH (i, n) {
        add_handler(j, i, end, j->code.count);
        begin_frame(j, FRAME_ONE_STACK_ITEM);
        PUT(&j->frames, ITEM_OBJECT, U2(class_named(j, "java/lang/Throwable")));
        EMIT(j, OP(athrow));
    }
    end_method(j);
    end_class(j);
}

static void handlers(jar *j, unsigned n)
{
    add_handlers(j, n, false);
}

static void handlers_with_stores(jar *j, unsigned n)
{
    add_handlers(j, n, true);
}

/* Each turn of the loop carries a wider type one local further. */
static void slow_flow(jar *j, unsigned n)
{
    begin_only_method(j, "(Ljava/lang/Integer;Ljava/lang/Long;)V");
    EACH (i, n)
        EMIT(j, OP(aload_1), OP(wide), OP(astore), U2(i + 1));
    size_t loop = j->code.count;
    for (unsigned i = n; i > 0; i--)
        EMIT(j, OP(wide), OP(aload), U2(i - 1), OP(wide), OP(astore), U2(i));
    EMIT(j, OP(goto_w), U4(loop - j->code.count));
    end_only_method(j);
}

static void backward_jumps(jar *j, unsigned n)
{
    begin_only_method(j, "()V");
    EMIT(j, OP(goto_w), U4(5 + 3 * n), OP(return ), OP(nop), OP(nop));
    EACH (i, n)
        EMIT(j, OP(goto), U2(-3));
    end_only_method(j);
}

static void nested_subroutines(jar *j, unsigned n)
{
    begin_only_method(j, "()V");
    j->method->max_locals = (uint16_t)n;
    EMIT(j, OP(jsr), U2(4), OP(return ));
    EACH (i, n) {
        EMIT(j, OP(wide), OP(astore), U2(i));
        if (i + 1 < n)
            EMIT(j, OP(jsr), U2(10), OP(jsr), U2(7));
        EMIT(j, OP(wide), OP(ret), U2(i));
    }
    end_only_method(j);
}

static void subroutine_callers(jar *j, unsigned n)
{
    begin_only_method(j, "()V");
    EACH (i, n)
        EMIT(j, OP(jsr), U2(3 * (n - i) + 1));
    EMIT(j, OP(return ), OP(astore_0), OP(ret), 0);
    end_only_method(j);
}

static void split_local(jar *j, unsigned n)
{
    begin_only_method(j, "()V");
    j->method->max_locals = 256;
    EMIT(j, OP(goto), U2(6), OP(astore_1), OP(ret), 1);
    EMIT(j, OP(iconst_0), OP(istore_0), OP(jsr), U2(-5));
    EMIT(j, OP(aconst_null), OP(astore_0), OP(jsr), U2(-10));
    EACH (i, n)
        EMIT(j, OP(aload_0), OP(pop));
    EMIT(j, OP(return ));
    EACH (i, 2 * n)
        EMIT(j, OP(goto), U2(i < n ? 3 * n : 0 - 3 * n));
    end_only_method(j);
}

static void typed_frame(jar *j, unsigned count, const char *prefix, unsigned shift)
{
    begin_frame(j, FRAME_FULL);
    PUT(&j->frames, U2(count));
    EACH (i, count)
        PUT(&j->frames, ITEM_OBJECT, U2(class_named(j, TEXT(j, "%s%u", prefix, i + shift))));
    PUT(&j->frames, U2(0));
}

/* Each of n frames jumps to each of n others, and `step` decides whether the pairs of types differ.
 */
static void add_crossings(jar *j, unsigned n, unsigned step)
{
    enum {
        LOCALS = 1000
    };
    begin_only_method(j, "()V");
    EMIT(j, OP(return ));
    EACH (i, n) {
        typed_frame(j, LOCALS, "To", i * step);
        EMIT(j, OP(return ));
    }
    EACH (from, n) {
        typed_frame(j, LOCALS, "From", from * n * step);
        EACH (to, n)
            EMIT(j, OP(iconst_0), OP(ifeq), U2(to - j->code.count));
        EMIT(j, OP(return ));
    }
    end_method(j);
    end_class(j);
}

static unsigned root_of(unsigned n)
{
    unsigned root = 1;
    while (root * root < n)
        root++;
    return root;
}

static void repeated_questions(jar *j, unsigned n)
{
    add_crossings(j, root_of(n), 0);
}

static void distinct_questions(jar *j, unsigned n)
{
    add_crossings(j, root_of(n), 1);
}

static void early_fields(jar *j, unsigned n)
{
    begin_class(j, "T", OBJECT);
    uint16_t super = reference(j, CVET_TAG_Methodref, OBJECT, "<init>", "()V");
    EACH (k, 10) {
        const char *type = TEXT(j, "%sI", repeat(j, "[", k + 1));
        begin_method(j, 0, "<init>", TEXT(j, "(%s)V", type));
        EACH (i, n / 10) {
            const char *name = TEXT(j, "f%u", i);
            add_field(j, 0, name, type);
            EMIT(j, OP(aload_0), OP(aload_1), OP(putfield),
                 U2(reference(j, CVET_TAG_Fieldref, "T", name, type)));
        }
        EMIT(j, OP(aload_0), OP(invokespecial), U2(super), OP(return ));
        end_method(j);
    }
    end_class(j);
}

/* Every method makes this call with an empty stack. */
static void add_failing_calls(jar *j, unsigned n, const char *owner, const char *type)
{
    uint16_t callee = reference(j, CVET_TAG_Methodref, owner, "m", type);
    EACH (i, n) {
        begin_method(j, STATIC, TEXT(j, "m%u", i / 8), TEXT(j, "(%s)V", repeat(j, "I", i % 8)));
        EMIT(j, OP(invokestatic), U2(callee), OP(return ));
        end_method(j);
    }
    end_class(j);
}

static void failing_methods(jar *j, unsigned n)
{
    begin_class(j, "T", OBJECT);
    add_failing_calls(j, n, "T", "(I)V");
}

static void faults_with_long_names(jar *j, unsigned n)
{
    begin_class(j, "T", OBJECT);
    add_failing_calls(j, n, repeat(j, "c", LONGEST), TEXT(j, "(%s)V", repeat(j, "I", 65000)));
}

static void faults_with_long_messages(jar *j, unsigned n)
{
    begin_class(j, "T", OBJECT);
    const char *parameter = TEXT(j, "L%s;", repeat(j, "p", 300));
    add_failing_calls(j, n, "T", TEXT(j, "(%s)V", repeat(j, parameter, 30)));
}

static void long_calls(jar *j, unsigned n)
{
    begin_class(j, "T", OBJECT);
    const char *longs = repeat(j, "J", 65000);
    EACH (i, n) {
        begin_method(j, STATIC, TEXT(j, "m%u", i), "()V");
        uint16_t callee =
            reference(j, CVET_TAG_Methodref, "T", "m", TEXT(j, "(%s)LR%u;", longs, i));
        EMIT(j, OP(invokestatic), U2(callee), OP(return ));
        end_method(j);
    }
    end_class(j);
}

/* Each explanation would spell a long name for each of 255 locals. */
static void piled_findings(jar *j, unsigned n)
{
    EACH (i, n) {
        begin_class(j, TEXT(j, "T%u", i), OBJECT);
        const char *type = TEXT(j, "(%s)V", repeat(j, TEXT(j, "L%s;", repeat(j, "p", 250)), 255));
        EACH (k, 100) {
            begin_method(j, STATIC, TEXT(j, "m%u", k), type);
            EMIT(j, OP(pop), OP(return ));
            end_method(j);
        }
        end_class(j);
    }
}

const edge code_edges[] = {
    {"wide-frames-49", "N joins with 65,535 locals", wide_frames, 16000, 49, CVET_OK, CVET_OK,
     true},
    {"wide-frames-50", "the same, in version 50 without its frames", wide_frames_left_out, 16000,
     50, CVET_OK, CVET_OK, true},
    {"wide-frames-52", "the same, type-checked", wide_frames, 16000, 52, CVET_OK, CVET_OK, true},
    {"wide-stores-49", "N joins with 65,535 locals, each after a store", wide_frames_with_stores,
     10000, 49, CVET_REFUSED, CVET_OK, true},
    {"wide-stores-50", "the same, in version 50", wide_frames_with_stores, 10000, 50, CVET_OK,
     CVET_OK, true},
    {"wide-stores-52", "the same, in version 52", wide_frames_with_stores, 10000, 52, CVET_OK,
     CVET_OK, true},
    {"wide-classes", "four classes like wide-stores-49", wide_classes, 2000, 49, CVET_REFUSED,
     CVET_OK, true},
    {"handlers-49", "N overlapping handlers", handlers, 20000, 49, CVET_OK, CVET_OK, false},
    {"handlers-52", "the same, type-checked", handlers, 20000, 52, CVET_OK, CVET_OK, false},
    {"handler-stores-49", "N overlapping handlers over N stores", handlers_with_stores, 20000, 49,
     CVET_REFUSED, CVET_OK, false},
    {"handler-stores-52", "the same, type-checked", handlers_with_stores, 20000, 52, CVET_REFUSED,
     CVET_OK, false},
    {"slow-flow", "a loop that takes N turns to settle N locals", slow_flow, 2000, 49, CVET_REFUSED,
     CVET_OK, true},
    {"backward-jumps", "N jumps, each to the one before", backward_jumps, 21000, 49, CVET_OK,
     CVET_OK, false},
    {"nested-subroutines", "N levels of jsr, each called twice", nested_subroutines, 1000, 49,
     CVET_REFUSED, CVET_OK, true},
    {"subroutine-callers", "N calls of one subroutine", subroutine_callers, 10000, 49, CVET_REFUSED,
     CVET_OK, false},
    {"split-local", "N loads of a local that HotSpot splits, beside 2N long jumps", split_local,
     5900, 49, CVET_OK, CVET_OK, false},
    {"repeated-questions", "N jumps that each convert the same 1,000 locals", repeated_questions,
     8000, 52, CVET_INCOMPLETE, CVET_INCOMPLETE, true},
    {"distinct-questions", "N jumps that each convert 1,000 new pairs of classes",
     distinct_questions, 4000, 52, CVET_REFUSED, CVET_INCOMPLETE, true},
    {"early-fields", "N fields set before super()", early_fields, 30000, 52, CVET_OK, CVET_OK,
     false},
    {"failing-methods", "N failing methods", failing_methods, 65535, 52, CVET_INVALID, CVET_INVALID,
     false},
    {"failing-methods-50", "the same, failing twice in version 50", failing_methods, 65535, 50,
     CVET_INVALID, CVET_INVALID, false},
    {"faults-long-names", "N failing calls with a class and descriptor of 64 KB",
     faults_with_long_names, 65535, 52, CVET_INVALID, CVET_INVALID, true},
    {"faults-long-messages", "N failing calls with 30 long parameters", faults_with_long_messages,
     65535, 52, CVET_INVALID, CVET_INVALID, true},
    {"long-calls", "N failing calls, each with its own 65,000 parameters", long_calls, 1000, 52,
     CVET_INVALID, CVET_INVALID, false},
    {"piled-findings", "N classes of 100 failing methods with a descriptor of 64 KB",
     piled_findings, 100, 52, CVET_INVALID, CVET_INVALID, true},
    {0},
};
