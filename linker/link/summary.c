#include "linker/link/summary.h"

#include "loader/name_map.h"
#include "parser/instruction.h"
#include "parser/names.h"
#include "parser/reader.h"

enum {
    WORK_PER_USE = 64,
    LONGEST_PROBE = 255,
    NO_REFERENCE = 0xffffff,
    HANDLE_OF_CONSTRUCTOR = 8,
};

/* What is known of a constant so far. */
typedef struct {
    cvet_symbol *symbol;     /* the class that a Utf8 names */
    uint32_t text_end;       /* where a Utf8's copy ends, or 0 */
    uint32_t reference : 24; /* the latest for it, plus one */
    uint32_t opcode : 8;
} constant_note;

typedef struct {
    cvet_arena *arena;
    cvet_outline *outline;
    const cvet_class *view;
    const cvet_member_table *members;
    constant_note *notes;
    cvet_name_map described; /* the classes in descriptors, to their reference plus one */
    CVET_VECTOR(cvet_link_reference) references;
    CVET_VECTOR(cvet_use) uses;
    CVET_VECTOR(uint16_t) texts;
    cvet_routine *routines;
    size_t routine_count, text_size;
    uint64_t work, most_work;
    bool is_full; /* of references */

    uint16_t method;
    cvet_use site;
    cvet_guard_list guards;
    cvet_error_set skippable;
} draft;

static cvet_symbol *intern(draft *d, cvet_bytes name)
{
    cvet_symbol *symbol = cvet_intern(d->outline->heap, name);
    d->arena->exhausted |= !symbol;
    return symbol;
}

static uint32_t add_reference(draft *d, cvet_link_reference reference)
{
    d->is_full |= d->references.count + 1 >= NO_REFERENCE;
    return !d->is_full && CVET_APPEND(d->arena, &d->references, reference)
               ? (uint32_t)d->references.count - 1
               : NO_REFERENCE;
}

static void add_use(draft *d, uint32_t reference)
{
    d->site.reference = reference;
    d->work += WORK_PER_USE;
    if (reference != NO_REFERENCE)
        (void)CVET_APPEND(d->arena, &d->uses, d->site);
}

static uint32_t keep_text(draft *d, uint16_t index, uint16_t *size)
{
    *size = cvet_entry(d->view, index)->first;
    if (!d->notes[index].text_end && CVET_APPEND(d->arena, &d->texts, index))
        d->notes[index].text_end = (uint32_t)(d->text_size += *size);
    return d->notes[index].text_end - *size;
}

static void name_owner(draft *d, uint16_t class_index, cvet_link_reference *reference)
{
    cvet_bytes name = cvet_class_text(d->view, class_index);
    cvet_field_type type = {.letter = 'L', .class_name = name};
    if (name.data[0] == '[' && cvet_take_type(&name, &type))
        reference->dimensions = (uint8_t)type.dimensions;
    constant_note *note = &d->notes[cvet_entry(d->view, class_index)->first];
    if (type.letter == 'L' && !note->symbol)
        note->symbol = intern(d, type.class_name);
    reference->owner = note->symbol;
}

static bool is_plainly_sound(const cvet_link_reference *reference, unsigned flags)
{
    uint8_t opcode = reference->opcode;
    bool is_static = opcode == CVET_OP_getstatic || opcode == CVET_OP_putstatic;
    bool is_read = opcode == CVET_OP_getstatic || opcode == CVET_OP_getfield;
    return is_static == ((flags & CVET_ACC_STATIC) != 0)
           && (is_read || reference->is_in_initializer || !(flags & CVET_ACC_FINAL));
}

/* A class's sound uses of its own fields, which are most uses, are not kept. */
static uint32_t refer_to_member(draft *d, uint16_t index, cvet_link_reference reference)
{
    const cvet_class *view = d->view;
    const cvet_pool_entry *names = cvet_name_and_type(view, index);
    name_owner(d, cvet_entry(view, index)->first, &reference);
    bool is_field = reference.kind == CVET_TAG_Fieldref;
    bool is_interface = view->access_flags & CVET_ACC_INTERFACE;
    const cvet_declared_member *own = NULL;
    if (reference.owner == d->outline->name && !reference.dimensions
        && (is_field || is_interface == (reference.kind == CVET_TAG_InterfaceMethodref)))
        own = cvet_find_member(
            d->members,
            &(cvet_declared_member){cvet_text(view, names->first), cvet_text(view, names->second),
                                    cvet_member_hash(view, names->first, names->second), 0});
    if (own && is_field && is_plainly_sound(&reference, own->access_flags))
        return NO_REFERENCE;
    if (own) {
        reference.kind = CVET_REFERS_TO_OWN_MEMBER;
        reference.name_at = (uint32_t)(own - d->members->items);
    } else {
        reference.name_at = keep_text(d, names->first, &reference.name_size);
        reference.descriptor_at = keep_text(d, names->second, &reference.descriptor_size);
    }
    return add_reference(d, reference);
}

/* A string such as "com.foo.Bar" may be how the code tests for an optional library. */
static uint32_t refer_to_string(draft *d, uint16_t index)
{
    cvet_bytes text = cvet_class_text(d->view, index);
    uint8_t name[LONGEST_PROBE];
    size_t last = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (text.size > sizeof name || text.data[i] == ' ' || text.data[i] == '/')
            return NO_REFERENCE;
        name[i] = text.data[i] == '.' ? '/' : text.data[i];
        last = name[i] == '/' ? i + 1 : last;
    }
    if (last < 2 || last == text.size || name[last] < 'A' || name[last] > 'Z')
        return NO_REFERENCE;
    cvet_symbol *owner = intern(d, (cvet_bytes){name, text.size});
    return add_reference(d, (cvet_link_reference){owner, .kind = CVET_TAG_String});
}

static bool is_in_initializer(const draft *d, uint8_t opcode)
{
    if (opcode != CVET_OP_putfield && opcode != CVET_OP_putstatic)
        return false;
    cvet_bytes name = cvet_text(d->view, d->view->methods.items[d->method].name_index);
    return opcode == CVET_OP_putfield ? cvet_is_constructor_name(name)
                                      : cvet_is_initializer_name(name);
}

static uint32_t refer(draft *d, uint16_t index, uint8_t opcode)
{
    constant_note *note = &d->notes[index];
    cvet_link_reference reference = {.kind = (uint8_t)cvet_tag_at(d->view, index),
                                     .opcode = opcode,
                                     .is_in_initializer = is_in_initializer(d, opcode)};
    /* The same write may be sound in an initialiser and nowhere else. */
    uint8_t key = reference.is_in_initializer ? (uint8_t)~opcode : opcode;
    if (note->opcode == key)
        return note->reference;
    uint32_t added;
    if (reference.kind == CVET_TAG_String) {
        added = refer_to_string(d, index);
    } else if (reference.kind == CVET_TAG_Class) {
        name_owner(d, index, &reference);
        added = reference.owner ? add_reference(d, reference) : NO_REFERENCE;
    } else {
        added = refer_to_member(d, index, reference);
    }
    note->reference = added & NO_REFERENCE;
    note->opcode = key;
    return added;
}

/* Linking a call site, method type or method handle loads the classes in its descriptor. */
static void use_descriptor(draft *d, uint16_t index, uint8_t opcode_of_result)
{
    cvet_bytes rest = cvet_text(d->view, index);
    d->work += rest.size;
    cvet_take_byte(&rest, '(');
    for (cvet_field_type type; cvet_take_byte(&rest, ')'), cvet_take_type(&rest, &type);) {
        uint8_t opcode = rest.size == 0 ? opcode_of_result : CVET_OP_nop;
        if (type.letter != 'L'
            || (!opcode && cvet_starts_with(type.class_name, CVET_LITERAL("java/lang/"))))
            continue;
        void **known = cvet_name_map_insert(d->arena, &d->described, type.class_name);
        uint32_t *slots = !known   ? NULL
                          : *known ? *known
                                   : (*known = CVET_NEW_ZEROED(d->arena, uint32_t, 2));
        if (!slots)
            return;
        if (!slots[opcode != 0])
            slots[opcode != 0] =
                1
                + add_reference(d, (cvet_link_reference){intern(d, type.class_name),
                                                         .kind = CVET_TAG_Class, .opcode = opcode});
        add_use(d, slots[opcode != 0] - 1);
    }
}

static void use_handle(draft *d, cvet_constant handle)
{
    static const uint8_t opcodes[] = {
        CVET_OP_nop,           CVET_OP_getfield,       CVET_OP_getstatic,    CVET_OP_putfield,
        CVET_OP_putstatic,     CVET_OP_invokevirtual,  CVET_OP_invokestatic, CVET_OP_invokespecial,
        CVET_OP_invokespecial, CVET_OP_invokeinterface};
    if (handle.first == HANDLE_OF_CONSTRUCTOR)
        add_use(d, refer(d, cvet_entry(d->view, handle.second)->first, CVET_OP_new));
    add_use(d, refer(d, handle.second, opcodes[handle.first]));
    use_descriptor(d, cvet_name_and_type(d->view, handle.second)->second, CVET_OP_nop);
}

static void use_bootstrap(draft *d, uint16_t index)
{
    uint32_t number = (uint32_t)d->view->methods.count + cvet_entry(d->view, index)->first;
    cvet_routine *routine = &d->routines[number];
    use_descriptor(d, cvet_name_and_type(d->view, index)->second, CVET_OP_invokedynamic);
    if (routine->guard == CVET_ALL_ERRORS) {
        routine->method = d->method;
        routine->pc = d->site.pc;
    }
    routine->guard &= d->site.guard;
    cvet_link_reference site = {.name_at = number, .kind = CVET_REFERS_TO_BOOTSTRAP};
    site.descriptor_at =
        keep_text(d, cvet_name_and_type(d->view, index)->first, &site.descriptor_size);
    add_use(d, add_reference(d, site));
}

/* The code may not have been verified, so an instruction can name any constant. */
static void use_constant(draft *d, uint16_t index, uint8_t opcode)
{
    cvet_tag tag = cvet_tag_at(d->view, index);
    bool is_field = opcode >= CVET_OP_getstatic && opcode <= CVET_OP_putfield;
    bool is_call = opcode >= CVET_OP_invokevirtual && opcode <= CVET_OP_invokeinterface;
    size_t earlier = d->uses.count;
    if (opcode == CVET_OP_invokedynamic && tag != CVET_TAG_InvokeDynamic)
        return;
    if (is_field  ? tag == CVET_TAG_Fieldref
        : is_call ? tag == CVET_TAG_Methodref || tag == CVET_TAG_InterfaceMethodref
                  : tag == CVET_TAG_Class || tag == CVET_TAG_String)
        add_use(d, refer(d, index, opcode));
    else if (tag == CVET_TAG_MethodHandle)
        use_handle(d, cvet_constant_at(d->view, index));
    else if (tag == CVET_TAG_MethodType)
        use_descriptor(d, cvet_entry(d->view, index)->first, CVET_OP_nop);
    else if (tag == CVET_TAG_Dynamic || tag == CVET_TAG_InvokeDynamic)
        use_bootstrap(d, index);
    if (tag == CVET_TAG_String && d->uses.count > earlier && d->guards.count > 0)
        d->skippable = CVET_UNCONDITIONAL;
}

static void summarise_code(draft *d, const cvet_code *code)
{
    const uint8_t *bytes = code->bytes.data;
    d->skippable = 0;
    d->work += (uint64_t)code->handler_count * WORK_PER_USE;
    if (!cvet_list_guards(d->arena, d->view, code, &d->guards))
        return;
    for (uint32_t pc = 0, length; pc < code->bytes.size && d->work <= d->most_work; pc += length) {
        uint8_t opcode = bytes[pc];
        const cvet_opcode_info *info = &cvet_opcodes[opcode];
        cvet_instruction irregular;
        if (!(length = cvet_opcode_lengths[opcode])
            && cvet_decode_irregular(code->bytes, pc, &irregular) == CVET_DECODED)
            length = irregular.length;
        if (!length || length > code->bytes.size - pc)
            return;
        if (info->flow == CVET_FLOW_BRANCH || info->flow == CVET_FLOW_SWITCH)
            d->skippable = CVET_UNCONDITIONAL;
        if (info->operands < CVET_OPERANDS_NARROW_CONSTANT
            || info->operands > CVET_OPERANDS_DYNAMIC_CALL)
            continue;
        d->site.pc = (uint16_t)pc;
        d->site.guard = cvet_guard_at(&d->guards, pc) | d->skippable;
        d->work += d->guards.count;
        use_constant(d, length == 2 ? bytes[pc + 1] : cvet_u2(bytes + pc + 1),
                     opcode == CVET_OP_ldc_w ? CVET_OP_ldc : opcode);
    }
}

static void summarise_bootstrap(draft *d, cvet_reader *reader, const cvet_routine *routine)
{
    uint16_t handle;
    cvet_bytes arguments;
    if (!cvet_read_u2(reader, &handle) || !cvet_read_table(reader, 2, &arguments))
        return;
    d->method = routine->method;
    d->site = (cvet_use){.pc = routine->pc};
    use_constant(d, handle, CVET_OP_ldc);
    for (size_t at = 0; at < arguments.size && d->work <= d->most_work; at += 2)
        use_constant(d, cvet_u2(arguments.data + at), CVET_OP_ldc);
}

static bool summarise_routines(draft *d)
{
    const cvet_members methods = d->view->methods;
    const cvet_attribute *bootstraps =
        cvet_find_attribute(d->view->attributes, CVET_ATTRIBUTE_BootstrapMethods);
    cvet_reader reader = cvet_reader_of(bootstraps ? bootstraps->body : (cvet_bytes){0});
    uint16_t count;
    d->routine_count = methods.count + (cvet_read_u2(&reader, &count) ? count : 0U);
    d->routines = CVET_NEW(d->arena, cvet_routine, d->routine_count + 1);
    d->notes = CVET_NEW_ZEROED(d->arena, constant_note, d->view->pool_count);
    if (!d->routines || !d->notes || !CVET_RESERVE(d->arena, &d->uses, d->view->pool_count)
        || !CVET_RESERVE(d->arena, &d->references, d->view->pool_count))
        return false;
    d->notes[cvet_entry(d->view, d->view->this_class)->first].symbol = d->outline->name;
    for (size_t i = 0; i <= d->routine_count; i++)
        d->routines[i] = (cvet_routine){.method = (uint16_t)(i < methods.count ? i : 0),
                                        .guard = i < methods.count ? 0 : CVET_ALL_ERRORS};
    for (size_t i = 0; i < d->routine_count; i++) {
        d->routines[i].first_use = (uint32_t)d->uses.count;
        d->method = d->routines[i].method;
        if (i >= methods.count)
            summarise_bootstrap(d, &reader, &d->routines[i]);
        else if (methods.items[i].code)
            summarise_code(d, methods.items[i].code);
    }
    d->routines[d->routine_count].first_use = (uint32_t)d->uses.count;
    return !d->arena->exhausted;
}

static bool keep(const draft *d)
{
    size_t references = d->references.count * sizeof *d->references.items;
    size_t uses = d->uses.count * sizeof *d->uses.items;
    size_t routines = d->routines ? (d->routine_count + 1) * sizeof *d->routines : 0;
    cvet_summary *summary = cvet_heap_allocate(d->outline->heap, sizeof *summary + references + uses
                                                                     + routines + d->text_size);
    if (!summary)
        return false;
    uint8_t *next = (uint8_t *)(summary + 1);
    *summary = (cvet_summary){.is_refused = d->is_full || d->work > d->most_work};
    d->outline->summary = summary;
    if (!d->routines || d->view->methods.count == 0)
        return true;
    summary->reference_count = (uint32_t)d->references.count;
    summary->routine_count = (uint32_t)d->routine_count;
    summary->method_count = (uint32_t)d->view->methods.count;
    summary->references = memcpy(next, d->references.items, references);
    summary->uses = memcpy(next += references, d->uses.items, uses);
    summary->routines = memcpy(next += uses, d->routines, routines);
    summary->text = next += routines;
    for (size_t i = 0; i < d->texts.count; i++) {
        cvet_bytes text = cvet_text(d->view, d->texts.items[i]);
        next = (uint8_t *)memcpy(next, text.data, text.size) + text.size;
    }
    return true;
}

bool cvet_summarise(cvet_arena *scratch, cvet_outline *outline, const cvet_class *view,
                    const cvet_limits *limits)
{
    draft d = {scratch, outline, view, .most_work = limits->work};
    if (view && !(d.members = cvet_keep_members(scratch, outline, view)))
        return false;
    bool has_code = view && !outline->is_trusted && view->methods.count > 0;
    return (!has_code || summarise_routines(&d)) && keep(&d);
}

cvet_reference cvet_spell_reference(const cvet_outline *outline,
                                    const cvet_link_reference *reference)
{
    cvet_bytes owner =
        reference->owner ? cvet_symbol_text(reference->owner) : CVET_LITERAL("java/lang/Object");
    if (reference->kind == CVET_REFERS_TO_OWN_MEMBER) {
        const cvet_declared_member *own = &outline->members->items[reference->name_at];
        return (cvet_reference){owner, own->name, own->descriptor};
    }
    const uint8_t *text = outline->summary->text;
    return (cvet_reference){owner,
                            {text + reference->name_at, reference->name_size},
                            {text + reference->descriptor_at, reference->descriptor_size}};
}
