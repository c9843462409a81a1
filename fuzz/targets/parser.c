/* Any bytes as a class file or module descriptor, with every accessor on what comes out. */
#include "classvet/bytecode.h"
#include "forge/model.h"
#include "fuzz/class_input.h"
#include "parser/module_attribute.h"
#include "parser/spelling.h"

enum {
    TURNS = 31
};

typedef struct {
    cvet_bytes input;
    cvet_parse_options options;
} subject;

static void require_within(const cvet_class *view, cvet_bytes part)
{
    uintptr_t offset = (uintptr_t)part.data - (uintptr_t)view->bytes.data;
    CVET_REQUIRE(part.size == 0
                 || (offset <= view->bytes.size && part.size <= view->bytes.size - offset));
}

static void visit_constant(const cvet_class *view, uint32_t index)
{
    cvet_constant constant = cvet_constant_at(view, index);
    cvet_reference reference = cvet_reference_at(view, index);
    cvet_bytes text = cvet_utf8_at(view, index);
    const cvet_bytes parts[] = {constant.bytes, cvet_class_name_at(view, index),
                                text,           reference.class_name,
                                reference.name, reference.descriptor};
    for (size_t i = 0; i < CVET_COUNT_OF(parts); i++)
        require_within(view, parts[i]);
    require_within(view, cvet_name_at(view, index, CVET_TAG_Package));
    CVET_REQUIRE(cvet_tag_name(constant.tag) && !text.data == (constant.tag != CVET_TAG_Utf8));
}

/* The tables take any number, and name just those that mean something. */
static void look_up(unsigned number)
{
    CVET_REQUIRE(!cvet_describe_rule(number) == (number >= CVET_RULE_COUNT));
    CVET_REQUIRE((strcmp(cvet_status_name(number), "unknown") == 0) == (number > CVET_NO_MEMORY));
    (void)cvet_digest_text(0, cvet_jvm_error_name(number));
    (void)cvet_digest_text(0, cvet_tag_name(number));
}

static void spell_texts(const cvet_class *view)
{
    for (uint32_t index = 1; index < view->pool_count; index++) {
        cvet_bytes text = cvet_utf8_at(view, index);
        if (!text.data)
            continue;
        cvet_arena *arena = cvet_reused_arena(1);
        cvet_name_style style = index % 2 ? CVET_SIMPLE : CVET_QUALIFIED;
        (void)cvet_digest_text(0, cvet_to_dotted(arena, text));
        (void)cvet_digest_text(0, cvet_spell_class(arena, text, style));
        (void)cvet_digest_text(0, cvet_spell_descriptor(arena, text, style));
        (void)cvet_digest_text(0, cvet_spell_method(arena, text, text, style));
    }
}

static void visit_attributes(const cvet_class *view, cvet_attributes attributes)
{
    for (size_t i = 0; i < attributes.count; i++) {
        const cvet_attribute *attribute = &attributes.items[i];
        require_within(view, attribute->body);
        const cvet_attribute *first = cvet_find_attribute(attributes, attribute->kind);
        CVET_REQUIRE(first && first <= attribute);
    }
}

static void visit_code(const cvet_class *view, const cvet_code *code)
{
    require_within(view, code->bytes);
    visit_attributes(view, code->attributes);
    for (size_t i = 0; i <= code->handler_count; i++)
        CVET_REQUIRE(cvet_handler_at(code, i).end_pc == 0 || i < code->handler_count);
    for (uint32_t pc = 0; pc <= code->bytes.size; pc++) {
        cvet_instruction instruction;
        if (!cvet_decode_instruction(code->bytes, pc, &instruction))
            continue;
        CVET_REQUIRE(instruction.length > 0 && instruction.length <= code->bytes.size - pc);
        if (cvet_describe_opcode(instruction.opcode)->flow == CVET_FLOW_SWITCH)
            for (int32_t i = 0; i < instruction.second_operand; i++)
                (void)cvet_switch_case_at(&instruction, i);
        CVET_REQUIRE(cvet_line_at(code, pc) >= -1);
        require_within(view, cvet_local_name_at(view, code, pc % 4, pc));
    }
}

static void visit_class(const cvet_class *view)
{
    for (uint32_t index = 0; index <= view->pool_count; index++)
        visit_constant(view, index);
    for (size_t i = 0; i < view->interface_count; i++)
        visit_constant(view, view->interfaces[i]);
    const cvet_members lists[] = {view->fields, view->methods, view->components};
    for (size_t list = 0; list < CVET_COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list].count; i++) {
            const cvet_member *member = &lists[list].items[i];
            visit_attributes(view, member->attributes);
            if (member->code)
                visit_code(view, member->code);
        }
    }
    visit_attributes(view, view->attributes);
}

static void require_round_trip(cvet_bytes input, bool is_valid)
{
    cvet_arena *arena = cvet_reused_arena(1);
    cvet_parse_result decoded;
    cvet_status status = cvet_decode(arena, input, &decoded);
    cvet_check_verdict(status, decoded.findings);
    CVET_REQUIRE(status == CVET_OK || !is_valid);
    cvet_model model;
    cvet_bytes written;
    if (cvet_read_model(&model, arena, input) == CVET_OK)
        CVET_REQUIRE(cvet_write_model(&model, &written) == CVET_OK && cvet_equal(written, input));
    else
        CVET_REQUIRE(status != CVET_OK);
}

static void require_same_again(const subject *s, cvet_status status, const cvet_finding *findings)
{
    cvet_arena *arena = cvet_arena_create(NULL);
    cvet_parse_result again;
    CVET_REQUIRE(arena && cvet_parse(arena, s->input, &s->options, &again) == status);
    CVET_REQUIRE(cvet_digest_findings(0, findings) == cvet_digest_findings(0, again.findings));
    cvet_arena_destroy(arena);
}

static void require_stricter_options_accept_no_more(const subject *s, cvet_status status)
{
    cvet_parse_options options = s->options;
    options.strict = true;
    options.enable_preview = s->input.size % 2;
    options.release = s->input.size % 3 ? CVET_DEFAULT_RELEASE + s->input.size % 4 : 0;
    options.limits.annotation_depth = 1;
    options.limits.class_bytes = 1000;
    cvet_parse_result result;
    cvet_status stricter = cvet_parse(cvet_reused_arena(1), s->input, &options, &result);
    cvet_check_verdict(stricter, result.findings);
    CVET_REQUIRE(stricter != CVET_OK || (status == CVET_OK && !result.findings));
}

/* Without options, a file is a class. With these, any class is a module descriptor. */
static void parse_as_either_kind(cvet_bytes input)
{
    const cvet_parse_options *choices[] = {NULL, &(cvet_parse_options){.as_module = true}};
    for (size_t i = 0; i < CVET_COUNT_OF(choices); i++) {
        cvet_parse_result result;
        cvet_status status = cvet_parse(cvet_reused_arena(1), input, choices[i], &result);
        cvet_check_verdict(status, result.findings);
    }
}

static cvet_status parse_with(void *context, const cvet_allocator *allocator)
{
    const subject *s = context;
    cvet_arena *arena = cvet_arena_create(allocator);
    cvet_status status =
        arena ? cvet_parse(arena, s->input, &s->options, &(cvet_parse_result){0}) : CVET_NO_MEMORY;
    cvet_arena_destroy(arena);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    subject s = {{data, size}, {.enable_preview = true, .limits = CVET_FUZZ_LIMITS}};
    s.options.as_module = size > 0 && memmem(data, size, "module-info", strlen("module-info"));
    cvet_parse_result result;
    cvet_status status = cvet_parse(cvet_reused_arena(0), s.input, &s.options, &result);
    cvet_check_verdict(status, result.findings);
    if (cvet_has_turn(s.input, 0, 7))
        visit_class(result.view);
    if (cvet_has_turn(s.input, 0, TURNS))
        spell_texts(result.view);
    if (cvet_has_turn(s.input, 1, TURNS))
        require_round_trip(s.input, status == CVET_OK && !s.options.as_module);
    if (cvet_has_turn(s.input, 2, TURNS))
        require_same_again(&s, status, result.findings);
    if (cvet_has_turn(s.input, 3, TURNS))
        require_stricter_options_accept_no_more(&s, status);
    if (cvet_has_turn(s.input, 4, TURNS))
        cvet_starve(s.input, parse_with, &s);
    if (cvet_has_turn(s.input, 5, TURNS))
        parse_as_either_kind(s.input);
    look_up((uint8_t)size);
    return 0;
}
