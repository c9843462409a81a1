#include "forge/samples.h"

#include <stdlib.h>

static uint16_t sample_reference(cvet_model *model, cvet_tag tag, const char *name)
{
    const char *descriptor = tag == CVET_TAG_Fieldref ? "I" : "(J)V";
    return cvet_pool_reference(model, tag,
                               (cvet_reference){CVET_LITERAL("gen/Other"), cvet_bytes_of(name),
                                                cvet_bytes_of(descriptor)});
}

/* JVMS table 5.4.3.5-A. */
static uint16_t sample_handle(cvet_model *model, uint32_t kind)
{
    cvet_tag tag = kind <= 4   ? CVET_TAG_Fieldref
                   : kind == 9 ? CVET_TAG_InterfaceMethodref
                               : CVET_TAG_Methodref;
    uint16_t reference = sample_reference(model, tag, kind == 8 ? "<init>" : "member");
    return cvet_pool_number(model, CVET_TAG_MethodHandle, kind << 16 | reference);
}

static uint16_t sample_signature(cvet_model *model, bool of_method)
{
    return cvet_pool_name_and_type(model, CVET_LITERAL("member"),
                                   cvet_bytes_of(of_method ? "()V" : "Ljava/lang/String;"));
}

uint16_t cvet_sample_constant(cvet_model *model, cvet_choices *choices, cvet_tag tag)
{
    static const char *const texts[] = {"", "text", "nul \xc0\x80", "\xc3\xa9 \xe2\x82\xac",
                                        "\xed\xa0\xbd\xed\xb8\x80"};
    switch (tag) {
    case CVET_TAG_Utf8:
        return cvet_pool_utf8(model, cvet_bytes_of(CVET_PICK(choices, texts)));
    case CVET_TAG_String:
        return cvet_pool_named(model, tag, cvet_bytes_of(CVET_PICK(choices, texts)));
    case CVET_TAG_Class:
    case CVET_TAG_Module:
    case CVET_TAG_Package:
        return cvet_pool_named(model, tag, CVET_LITERAL("other"));
    case CVET_TAG_MethodType:
        return cvet_pool_named(model, tag, CVET_LITERAL("([ID)Z"));
    case CVET_TAG_Fieldref:
    case CVET_TAG_Methodref:
    case CVET_TAG_InterfaceMethodref:
        return sample_reference(model, tag, "member");
    case CVET_TAG_NameAndType:
        return sample_signature(model, cvet_chance(choices, 50));
    case CVET_TAG_MethodHandle:
        return sample_handle(model, 1 + cvet_below(choices, 9));
    case CVET_TAG_Dynamic:
    case CVET_TAG_InvokeDynamic:
        return cvet_pool_number(model, tag, sample_signature(model, tag != CVET_TAG_Dynamic));
    default:
        return cvet_pool_number(model, tag, cvet_random_bits(choices));
    }
}

static const char *const attribute_names[] = {"Unknown",
#define X(name, ...) #name,
                                              CVET_ATTRIBUTES(X)
#undef X
};

#define ANNOTATION "ULgen/Note; 0001 Uvalue 5b 0002 73 Utext 40 ULgen/Note; 0000"

/* A word is two or four hex digits, or a constant's index: of a Utf8, Class, Module or Package with
 * the text after that initial, of a method Handle, or of This class. */
static const char *const bodies[CVET_ATTRIBUTE_COUNT] = {
    [CVET_ATTRIBUTE_Unknown] = "01 02 03",
    [CVET_ATTRIBUTE_Code] = "0001 00ff 0000 0002 01 bf 0000 0000",
    [CVET_ATTRIBUTE_LineNumberTable] = "0001 0000 0007",
    [CVET_ATTRIBUTE_LocalVariableTable] = "0001 0000 0001 Uname ULjava/util/List; 0000",
    [CVET_ATTRIBUTE_LocalVariableTypeTable] = "0001 0000 0001 Uname ULjava/util/List<*>; 0000",
    [CVET_ATTRIBUTE_StackMapTable] = "0000",
    [CVET_ATTRIBUTE_SourceFile] = "USubject.java",
    [CVET_ATTRIBUTE_InnerClasses] = "0002 Cgen/Inner T UInner 0009 Cgen/Local 0000 0000 0010",
    [CVET_ATTRIBUTE_Signature] = "ULjava/lang/Object;",
    [CVET_ATTRIBUTE_ConstantValue] = "T",
    [CVET_ATTRIBUTE_Exceptions] = "0001 Cjava/io/IOException",
    [CVET_ATTRIBUTE_EnclosingMethod] = "Cgen/Outer 0000",
    [CVET_ATTRIBUTE_SourceDebugExtension] = "53 4d 41 50",
    [CVET_ATTRIBUTE_RuntimeVisibleAnnotations] = ("0001 " ANNOTATION),
    [CVET_ATTRIBUTE_RuntimeInvisibleAnnotations] = "0001 ULgen/Hint; 0001 Uof 63 UV",
    [CVET_ATTRIBUTE_RuntimeVisibleParameterAnnotations] = ("01 0001 " ANNOTATION),
    [CVET_ATTRIBUTE_RuntimeInvisibleParameterAnnotations] = "00",
    [CVET_ATTRIBUTE_RuntimeVisibleTypeAnnotations] = ("0001 10 ffff 00 " ANNOTATION),
    [CVET_ATTRIBUTE_RuntimeInvisibleTypeAnnotations] = "0000",
    [CVET_ATTRIBUTE_AnnotationDefault] = "65 ULgen/Level; UHIGH",
    [CVET_ATTRIBUTE_BootstrapMethods] = "0002 H 0000 H 0002 T H",
    [CVET_ATTRIBUTE_MethodParameters] = "01 Uname 0010",
    [CVET_ATTRIBUTE_Module] = ("Mgen 0000 0000 0001 Mjava.base 8000 0000 0001 Pgen 0000 0000 0001 "
                               "Pgen 0000 0001 Mother 0001 Cgen/Api 0001 Cgen/Api 0001 Cgen/Main"),
    [CVET_ATTRIBUTE_ModulePackages] = "0001 Pgen",
    [CVET_ATTRIBUTE_ModuleMainClass] = "Cgen/Main",
    [CVET_ATTRIBUTE_NestHost] = "Cgen/Outer",
    [CVET_ATTRIBUTE_NestMembers] = "0001 Cgen/Inner",
    [CVET_ATTRIBUTE_Record] = "0001 Uvalue UI 0001 URuntimeVisibleAnnotations 0000 0002 0000",
    [CVET_ATTRIBUTE_PermittedSubclasses] = "0001 Cgen/Inner",
};

static uint16_t value_of_word(cvet_model *model, const char *word, size_t size)
{
    cvet_bytes text = {(const uint8_t *)word + 1, size - 1};
    switch (word[0]) {
    case 'U':
        return cvet_pool_utf8(model, text);
    case 'C':
        return cvet_pool_class(model, text);
    case 'M':
        return cvet_pool_named(model, CVET_TAG_Module, text);
    case 'P':
        return cvet_pool_named(model, CVET_TAG_Package, text);
    case 'H':
        return sample_handle(model, 6);
    case 'T':
        return model->this_class;
    default:
        return (uint16_t)strtoul(word, NULL, 16);
    }
}

void cvet_add_sample_attribute(cvet_model *model, cvet_model_attributes *attributes,
                               cvet_attribute_kind kind)
{
    cvet_buffer body = {.arena = model->arena};
    for (const char *word = bodies[kind]; word && *word; word += *word == ' ') {
        size_t size = strcspn(word, " ");
        bool is_byte = size == 2 && *word != 'U';
        cvet_put_number(&body, is_byte ? 1 : 2, value_of_word(model, word, size));
        word += size;
    }
    cvet_add_attribute(model, attributes, cvet_bytes_of(attribute_names[kind]),
                       cvet_buffer_bytes(&body));
}
