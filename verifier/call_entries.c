/* Once a class has verified, HotSpot gives each method reference an entry with a 16-bit index, and
 * another to each invokespecial of an interface's method. */
#include "parser/pool.h"
#include "verifier/stages.h"

static size_t count_constants(const cvet_class *view, cvet_tag tag)
{
    size_t count = 0;
    CVET_FOR_EACH_CONSTANT (index, view, tag)
        count++;
    return count;
}

static size_t count_special_interface_calls(const cvet_class *view, const cvet_code *code)
{
    size_t count = 0;
    cvet_instruction instruction;
    for (uint32_t pc = 0; code && cvet_decode_instruction(code->bytes, pc, &instruction);
         pc += instruction.length)
        count += instruction.opcode == CVET_OP_invokespecial
                 && cvet_tag_at(view, (uint32_t)instruction.operand) == CVET_TAG_InterfaceMethodref;
    return count;
}

void cvet_check_call_entries(cvet_verifier *v)
{
    const cvet_class *view = v->view;
    /* Neither a reference nor a call takes less of the file. */
    if (view->bytes.size / cvet_opcode_lengths[CVET_OP_invokespecial] <= UINT16_MAX)
        return;
    size_t references = count_constants(view, CVET_TAG_Methodref)
                        + count_constants(view, CVET_TAG_InterfaceMethodref);
    size_t calls = 0;
    for (size_t i = 0; i < view->methods.count; i++)
        calls += count_special_interface_calls(view, view->methods.items[i].code);
    if (references + calls > UINT16_MAX)
        cvet_report_add(&v->report, CVET_RULE_CALL_ENTRIES,
                        "%zu method references, and %zu invokespecials of an interface's method, "
                        "come to more than HotSpot's 65535",
                        references, calls);
}
