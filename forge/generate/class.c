/* Whole generated classes: header, members and attributes. */
#include "classvet/forge.h"
#include "forge/generate/builder.h"
#include "forge/samples.h"
#include "parser/spelling.h"

enum {
    DEFAULT_VERSION = CVET_VERSION_OF_RELEASE_0 + CVET_DEFAULT_RELEASE,
    FIRST_WITH_FRAMES = 50,
    FIRST_WITH_DEFAULT_METHODS = 52,
    FIRST_WITH_MODULES = 53,
    AN_INTERFACE = CVET_ACC_PUBLIC | CVET_ACC_INTERFACE | CVET_ACC_ABSTRACT,
    A_CLASS = CVET_ACC_PUBLIC | CVET_ACC_SUPER,
    A_CONSTANT = CVET_ACC_PUBLIC | CVET_ACC_STATIC | CVET_ACC_FINAL,
};

static bool is_interface(const cvet_subject *subject)
{
    return subject->model->access_flags & CVET_ACC_INTERFACE;
}

static void add_some_attributes(const cvet_subject *subject, cvet_model_attributes *attributes,
                                unsigned place)
{
    static const struct {
        cvet_attribute_kind kind;
        uint16_t version;
        unsigned places;
    } optional[] = {
        {CVET_ATTRIBUTE_Unknown, 45, CVET_IN_CLASS | CVET_IN_MEMBER},
        {CVET_ATTRIBUTE_Synthetic, 45, CVET_IN_MEMBER},
        {CVET_ATTRIBUTE_Deprecated, 45, CVET_IN_CLASS | CVET_IN_MEMBER},
        {CVET_ATTRIBUTE_SourceFile, 45, CVET_IN_CLASS},
        {CVET_ATTRIBUTE_InnerClasses, 45, CVET_IN_CLASS},
        {CVET_ATTRIBUTE_Exceptions, 45, CVET_IN_METHOD},
        {CVET_ATTRIBUTE_Signature, 49, CVET_IN_CLASS},
        {CVET_ATTRIBUTE_EnclosingMethod, 49, CVET_IN_CLASS},
        {CVET_ATTRIBUTE_SourceDebugExtension, 49, CVET_IN_CLASS},
        {CVET_ATTRIBUTE_RuntimeVisibleAnnotations, 49, CVET_IN_CLASS | CVET_IN_MEMBER},
        {CVET_ATTRIBUTE_RuntimeInvisibleAnnotations, 49, CVET_IN_CLASS | CVET_IN_MEMBER},
        {CVET_ATTRIBUTE_RuntimeInvisibleParameterAnnotations, 49, CVET_IN_METHOD},
        {CVET_ATTRIBUTE_AnnotationDefault, 49, CVET_IN_METHOD},
        {CVET_ATTRIBUTE_RuntimeVisibleTypeAnnotations, 52, CVET_IN_CLASS},
        {CVET_ATTRIBUTE_RuntimeInvisibleTypeAnnotations, 52, CVET_IN_MEMBER},
        {CVET_ATTRIBUTE_NestMembers, 55, CVET_IN_CLASS},
        {CVET_ATTRIBUTE_Record, 60, CVET_IN_CLASS},
        {CVET_ATTRIBUTE_PermittedSubclasses, 61, CVET_IN_CLASS},
    };
    for (size_t i = 0; !subject->is_tricky && i < CVET_COUNT_OF(optional); i++)
        if ((optional[i].places & place) && subject->model->major_version >= optional[i].version
            && cvet_chance(subject->choices, place == CVET_IN_CLASS ? 20 : 5))
            cvet_add_sample_attribute(subject->model, attributes, optional[i].kind);
}

static void add_constant_field(const cvet_subject *subject, const char *name)
{
    static const struct {
        cvet_tag tag;
        const char *descriptor;
    } sorts[] = {{CVET_TAG_Integer, "I"},
                 {CVET_TAG_Float, "F"},
                 {CVET_TAG_Long, "J"},
                 {CVET_TAG_Double, "D"},
                 {CVET_TAG_String, "Ljava/lang/String;"}};
    cvet_model *model = subject->model;
    size_t i = cvet_below(subject->choices, CVET_COUNT_OF(sorts));
    cvet_model_member *field = cvet_add_member(
        model, &model->fields, A_CONSTANT, cvet_bytes_of(name), cvet_bytes_of(sorts[i].descriptor));
    if (!field)
        return;
    cvet_buffer body = {.arena = model->arena};
    CVET_PUT_U2(&body, cvet_sample_constant(model, subject->choices, sorts[i].tag));
    cvet_add_attribute(model, &field->attributes, CVET_LITERAL("ConstantValue"),
                       cvet_buffer_bytes(&body));
    add_some_attributes(subject, &field->attributes, CVET_IN_FIELD);
}

/* The samples cover from label 0 to label 1, and name local 0. */
static void add_debug_tables(const cvet_builder *builder)
{
    const cvet_subject *subject = &builder->subject;
    cvet_attribute_kind last = subject->model->major_version >= 49
                                   ? CVET_ATTRIBUTE_LocalVariableTypeTable
                                   : CVET_ATTRIBUTE_LocalVariableTable;
    if (builder->code->max_locals == 0)
        last = CVET_ATTRIBUTE_LineNumberTable;
    for (cvet_attribute_kind kind = CVET_ATTRIBUTE_LineNumberTable;
         kind <= last && cvet_chance(subject->choices, 60); kind++)
        cvet_add_sample_attribute(subject->model, &builder->code->attributes, kind);
}

static void add_body(const cvet_subject *subject, cvet_model_member *method,
                     const cvet_signature *signature, bool is_constructor)
{
    cvet_builder builder = {.subject = *subject,
                            .code = cvet_add_code(subject->model, method),
                            .result = signature->result,
                            .is_constructor = is_constructor,
                            .is_reachable = true,
                            .listing.label_count = 2};
    if (!builder.code)
        return;
    if (is_constructor)
        cvet_set_local(&builder, 0, (cvet_value){CVET_KIND_UNINITIALIZED_THIS, CVET_KIND_SELF, 0});
    else if (!(method->access_flags & CVET_ACC_STATIC))
        cvet_set_local(&builder, 0, (cvet_value){.kind = CVET_KIND_SELF});
    for (size_t i = 0; i < signature->count; i++)
        cvet_set_local(&builder, builder.code->max_locals,
                       (cvet_value){.kind = (uint8_t)signature->arguments[i]});
    if (subject->has_frames)
        builder.framed_locals = cvet_listed_locals(&builder);
    cvet_emit_label(&builder, 0);
    if (!subject->is_tricky)
        cvet_add_control_flow(&builder, cvet_between(subject->choices, 0, 50));
    else if (subject->has_frames || cvet_chance(subject->choices, 50))
        cvet_add_control_flow(&builder, cvet_between(subject->choices, 3, 12));
    else
        cvet_add_tangled_subroutines(&builder);
    cvet_emit_label(&builder, 1);
    if (!subject->is_tricky)
        add_debug_tables(&builder);
    cvet_assemble_listing(subject->model, builder.code, &builder.listing);
}

static uint16_t some_method_flags(const cvet_subject *subject)
{
    static const uint16_t in_class[] = {CVET_ACC_PUBLIC, CVET_ACC_PUBLIC | CVET_ACC_STATIC,
                                        CVET_ACC_PRIVATE | CVET_ACC_STATIC,
                                        CVET_ACC_PROTECTED | CVET_ACC_FINAL, CVET_ACC_SYNCHRONIZED};
    if (!is_interface(subject))
        return CVET_PICK(subject->choices, in_class);
    if (subject->model->major_version < FIRST_WITH_DEFAULT_METHODS)
        return CVET_ACC_PUBLIC | CVET_ACC_ABSTRACT;
    return in_class[cvet_below(subject->choices, 3)];
}

/* Only the first may be special, so no two methods clash. */
static void add_method(const cvet_subject *subject, int32_t number)
{
    cvet_model *model = subject->model;
    uint16_t flags = some_method_flags(subject);
    const char *name = cvet_format(model->arena, "method%d", (int)number);
    bool is_constructor =
        number == 0 && !is_interface(subject) && cvet_chance(subject->choices, 35);
    cvet_signature signature = cvet_some_signature(subject, is_constructor);
    if (is_constructor) {
        name = "<init>";
        flags = CVET_ACC_PUBLIC;
    } else if (number == 0 && ((flags & CVET_ACC_ABSTRACT) || cvet_chance(subject->choices, 5))) {
        name = "<clinit>";
        flags = CVET_ACC_STATIC;
        signature = (cvet_signature){.descriptor = CVET_LITERAL("()V")};
    }
    cvet_model_member *method =
        cvet_add_member(model, &model->methods, flags, cvet_bytes_of(name), signature.descriptor);
    if (!method)
        return;
    if (!(flags & CVET_ACC_ABSTRACT))
        add_body(subject, method, &signature, is_constructor);
    add_some_attributes(subject, &method->attributes, CVET_IN_METHOD);
}

static void add_header(cvet_subject *subject)
{
    static const cvet_kind superclasses[2][3] = {
        {CVET_KIND_OBJECT, CVET_KIND_NUMBER, CVET_KIND_EXCEPTION},
        {CVET_KIND_BASE, CVET_KIND_PARENT, CVET_KIND_PARENT},
    };
    cvet_model *model = subject->model;
    model->access_flags = cvet_chance(subject->choices, 12) ? AN_INTERFACE : A_CLASS;
    subject->superclass = is_interface(subject)
                              ? CVET_KIND_OBJECT
                              : CVET_PICK(subject->choices, superclasses[subject->is_tricky]);
    model->this_class = cvet_kind_index(subject, CVET_KIND_SELF);
    model->super_class = cvet_kind_index(subject, subject->superclass);
    if (cvet_chance(subject->choices, 30)) {
        cvet_kind kind = subject->is_tricky ? CVET_KIND_FACE : CVET_KIND_CLONEABLE;
        (void)CVET_APPEND(model->arena, &model->interfaces, cvet_kind_index(subject, kind));
    }
}

static void build_class(cvet_subject *subject)
{
    cvet_model *model = subject->model;
    subject->has_frames =
        model->major_version > FIRST_WITH_FRAMES
        || (model->major_version == FIRST_WITH_FRAMES && cvet_chance(subject->choices, 60));
    add_header(subject);
    if (!is_interface(subject))
        cvet_add_member(model, &model->fields, 0, CVET_LITERAL("value"), CVET_LITERAL("I"));
    if (!subject->is_tricky)
        add_constant_field(subject, "CONSTANT");
    int32_t methods = subject->is_tricky ? 1 : cvet_between(subject->choices, 1, 4);
    for (int32_t number = 0; number < methods; number++)
        add_method(subject, number);
    if (model->major_version > FIRST_WITH_FRAMES)
        cvet_add_sample_attribute(model, &model->attributes, CVET_ATTRIBUTE_BootstrapMethods);
    add_some_attributes(subject, &model->attributes, CVET_IN_CLASS);
}

static void build_module(cvet_subject *subject)
{
    cvet_model *model = subject->model;
    subject->name = CVET_LITERAL("module-info");
    model->access_flags = CVET_ACC_MODULE;
    model->this_class = cvet_pool_class(model, subject->name);
    cvet_add_sample_attribute(model, &model->attributes, CVET_ATTRIBUTE_Module);
    if (cvet_chance(subject->choices, 50))
        cvet_add_sample_attribute(model, &model->attributes, CVET_ATTRIBUTE_ModulePackages);
    if (cvet_chance(subject->choices, 50))
        cvet_add_sample_attribute(model, &model->attributes, CVET_ATTRIBUTE_ModuleMainClass);
}

/* Protected members in the subject's package and in another, one of them behind an interface's. */
static void add_companion_members(cvet_model *model, cvet_kind kind)
{
    cvet_bytes number = CVET_LITERAL("I");
    if (kind == CVET_KIND_FACE)
        cvet_add_member(model, &model->fields, A_CONSTANT, CVET_LITERAL("shadowed"), number);
    if (kind == CVET_KIND_PARENT) {
        cvet_add_member(model, &model->fields, CVET_ACC_PROTECTED, CVET_LITERAL("nearby"), number);
        (void)CVET_APPEND(model->arena, &model->interfaces,
                          cvet_pool_class(model, CVET_LITERAL("lib/Face")));
    }
    if (kind != CVET_KIND_BASE)
        return;
    cvet_add_member(model, &model->fields, CVET_ACC_PROTECTED, CVET_LITERAL("guarded"), number);
    cvet_add_member(model, &model->fields, CVET_ACC_PROTECTED, CVET_LITERAL("shadowed"), number);
    static const char *const methods[] = {"<init>", "touch"};
    for (size_t i = 0; i < CVET_COUNT_OF(methods); i++) {
        cvet_model_member *method = cvet_add_member(model, &model->methods, CVET_ACC_PROTECTED,
                                                    cvet_bytes_of(methods[i]), CVET_LITERAL("()V"));
        if (method)
            cvet_add_sample_attribute(model, &method->attributes, CVET_ATTRIBUTE_Code);
    }
}

static cvet_status add_companions(cvet_arena *arena, cvet_generated *result)
{
    result->companion_count = CVET_KIND_COUNT - CVET_KIND_FACE;
    cvet_class_file *file = CVET_NEW(arena, cvet_class_file, result->companion_count);
    result->companions = file;
    cvet_status status = file ? CVET_OK : CVET_NO_MEMORY;
    for (cvet_kind kind = CVET_KIND_FACE; status == CVET_OK && kind < CVET_KIND_COUNT; kind++) {
        cvet_model model;
        cvet_init_model(&model, arena, 49);
        cvet_subject subject = {.model = &model};
        model.access_flags = kind == CVET_KIND_FACE ? AN_INTERFACE : A_CLASS;
        model.this_class = cvet_kind_index(&subject, kind);
        model.super_class = cvet_kind_index(&subject, cvet_kind_parent(&subject, kind));
        add_companion_members(&model, kind);
        file->name = cvet_kind_name(&subject, kind);
        status = cvet_write_model(&model, &(file++)->bytes);
    }
    return status;
}

static unsigned some_version(cvet_choices *choices, cvet_generate_kind kind)
{
    if (kind == CVET_GENERATE_MODULE)
        return (unsigned)cvet_between(choices, FIRST_WITH_MODULES, DEFAULT_VERSION);
    if (cvet_chance(choices, kind == CVET_GENERATE_TRICKY ? 60 : 20))
        return (unsigned)cvet_between(choices, FIRST_WITH_FRAMES - 1, FIRST_WITH_FRAMES);
    return (unsigned)cvet_between(choices, CVET_OLDEST_VERSION, DEFAULT_VERSION);
}

cvet_status cvet_generate(cvet_arena *arena, const cvet_generate_options *options,
                          cvet_generated *result)
{
    cvet_generate_options chosen = options ? *options : (cvet_generate_options){0};
    cvet_choices choices = {chosen.seed, cvet_reader_of(chosen.choices)};
    bool is_module = chosen.kind == CVET_GENERATE_MODULE;
    unsigned version =
        chosen.major_version ? chosen.major_version : some_version(&choices, chosen.kind);
    if (version < (is_module ? FIRST_WITH_MODULES : CVET_OLDEST_VERSION)
        || version > CVET_NEWEST_VERSION)
        return CVET_BAD_ARGUMENT;
    cvet_model model;
    cvet_init_model(&model, arena, (uint16_t)version);
    model.minor_version = version == CVET_OLDEST_VERSION ? 3 : 0;
    cvet_subject subject = {&model, &choices,
                            cvet_bytes_of(chosen.name ? chosen.name : "gen/Subject"),
                            .is_tricky = chosen.kind == CVET_GENERATE_TRICKY};
    (is_module ? build_module : build_class)(&subject);
    *result = (cvet_generated){.subject.name = subject.name};
    cvet_status status = cvet_write_model(&model, &result->subject.bytes);
    if (status == CVET_OK && subject.is_tricky)
        return add_companions(arena, result);
    return status == CVET_REFUSED ? CVET_BAD_ARGUMENT : status;
}
