/* Whether HotSpot has room to verify and link a class that is otherwise sound. */
#include "parser/pool.h"
#include "verifier/stages.h"

enum {
    /* Its old verifier numbers classes in 16 bits, with the superclasses that no constant names. */
    MOST_INFERRED_NAMES = 60000,
    MOST_CALL_SITES = (1 << 20) - 1, /* in a block of 16 MiB */
    /* One for each method reference, and another for each invokespecial of an interface's. */
    MOST_CALL_ENTRIES = 65535,
    MOST_ADDED_REFERENCES = 2,
};

typedef struct {
    size_t references, special_to_interface, dynamic;
} call_counts;

static size_t count_constants(const cvet_class *view, cvet_tag tag)
{
    size_t count = 0;
    CVET_FOR_EACH_CONSTANT (index, view, tag)
        count++;
    return count;
}

static void add_calls(const cvet_class *view, const cvet_code *code, call_counts *calls)
{
    cvet_instruction instruction;
    for (uint32_t pc = 0; code && cvet_decode_instruction(code->bytes, pc, &instruction);
         pc += instruction.length) {
        calls->dynamic += instruction.opcode == CVET_OP_invokedynamic;
        calls->special_to_interface +=
            instruction.opcode == CVET_OP_invokespecial
            && cvet_tag_at(view, (uint32_t)instruction.operand) == CVET_TAG_InterfaceMethodref;
    }
}

static bool may_reach_limit(size_t references, size_t code_size)
{
    size_t most_calls = code_size / cvet_opcode_lengths[CVET_OP_invokespecial];
    return !CVET_IS_TOO_SMALL(references + MOST_ADDED_REFERENCES + most_calls <= MOST_CALL_ENTRIES);
}

static size_t size_of_all_code(const cvet_class *view)
{
    size_t size = 0;
    for (size_t i = 0; i < view->methods.count; i++)
        size += view->methods.items[i].code ? view->methods.items[i].code->bytes.size : 0;
    return size;
}

/* All zero for a class that is too small for any to matter. */
static call_counts count_calls(const cvet_class *view)
{
    call_counts calls = {0};
    if (!may_reach_limit(view->pool_count, view->bytes.size)
        || !may_reach_limit(view->pool_count, size_of_all_code(view)))
        return calls;
    calls.references = count_constants(view, CVET_TAG_Methodref)
                       + count_constants(view, CVET_TAG_InterfaceMethodref);
    for (size_t i = 0; i < view->methods.count; i++)
        add_calls(view, view->methods.items[i].code, &calls);
    return calls;
}

bool cvet_has_few_spare_call_entries(const cvet_class *view)
{
    call_counts calls = count_calls(view);
    return calls.references + calls.special_to_interface + MOST_ADDED_REFERENCES
           > MOST_CALL_ENTRIES;
}

void cvet_check_capacity(cvet_verifier *v)
{
    call_counts calls = count_calls(v->view);
    size_t references = calls.references + v->added_references;
    if (v->infers && v->names.count > MOST_INFERRED_NAMES)
        cvet_refuse_for_hotspot(v, MOST_INFERRED_NAMES, "class names for type inference");
    else if (references + calls.special_to_interface > MOST_CALL_ENTRIES)
        cvet_report_add(&v->report, CVET_RULE_CALL_ENTRIES,
                        "%zu method references, and %zu invokespecials of an interface's method, "
                        "come to more than HotSpot's %d",
                        references, calls.special_to_interface, MOST_CALL_ENTRIES);
    else if (calls.dynamic > MOST_CALL_SITES)
        cvet_refuse_for_hotspot(v, MOST_CALL_SITES, "invokedynamic instructions");
}
