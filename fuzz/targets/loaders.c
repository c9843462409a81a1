/* Sequences of create, load, define, link, resolve, initialise and release. The input also shapes
 * each class as a loader asks for it, makes callbacks call the library, and makes allocations fail.
 */
#include "classvet/runtime.h"
#include "forge/buffer.h"
#include "forge/choice.h"
#include "fuzz/harness.h"

#include <stdlib.h>

enum {
    NAMES = 6, /* A to F */
    LOADERS = 6,
    HELD = 8,
    MOST_STEPS = 200,
    MOST_NESTING = 3,
};

/* Every class has the same constants. Each name has a Utf8, a Class and three references. */
enum {
    TEXT_OBJECT = 1,
    TEXT_MEMBER,
    TEXT_METHOD_TYPE,
    TEXT_FIELD_TYPE,
    TEXT_CODE,
    TEXT_NEST_HOST,
    TEXT_NEST_MEMBERS,
    CLASS_OBJECT,
    CLASS_ARRAY,
    METHOD,
    FIELD,
    FIRST_OF_NAMES,
    CONSTANTS_PER_NAME = 5,
    POOL_COUNT = FIRST_OF_NAMES + NAMES * CONSTANTS_PER_NAME,
};

typedef struct {
    cvet_loader *handle; /* until it is freed */
    bool is_released;
    bool was_asked[NAMES];
} loader_slot;

static struct {
    cvet_choices choices;
    cvet_runtime *runtime;
    loader_slot loaders[LOADERS];
    cvet_loaded_class *classes[HELD];
    cvet_hold *holds[HELD];
    const cvet_error *kept_error;
    unsigned nesting, allocations_to_failure;
    bool has_starved;
    size_t live_classes, live_blocks;
} world;

static uint32_t pick(size_t bound)
{
    return cvet_below(&world.choices, bound);
}

static bool is_rare(void)
{
    return pick(16) == 15;
}

static void put(cvet_buffer *out, const unsigned *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        cvet_put_number(out, 2, values[i]);
}

#define PUT(out, ...)                                                                              \
    put(out, (unsigned[]){__VA_ARGS__}, CVET_COUNT_OF(((unsigned[]){__VA_ARGS__})))
#define PUT_CONSTANT(out, tag, ...) (cvet_put_number(out, 1, CVET_TAG_##tag), PUT(out, __VA_ARGS__))

static void put_text(cvet_buffer *out, const char *text)
{
    PUT_CONSTANT(out, Utf8, (unsigned)strlen(text));
    cvet_put_bytes(out, cvet_bytes_of(text));
}

static unsigned class_constant(unsigned name)
{
    return FIRST_OF_NAMES + name * CONSTANTS_PER_NAME + 1;
}

static void put_pool(cvet_buffer *out)
{
    static const char *const texts[] = {
        "java/lang/Object", "m", "(LE;)LF;", "[LE;", "Code", "NestHost", "NestMembers"};
    PUT(out, 0xCAFE, 0xBABE, 0, 55, POOL_COUNT);
    for (size_t i = 0; i < CVET_COUNT_OF(texts); i++)
        put_text(out, texts[i]);
    PUT_CONSTANT(out, Class, TEXT_OBJECT);
    PUT_CONSTANT(out, Class, TEXT_FIELD_TYPE);
    PUT_CONSTANT(out, NameAndType, TEXT_MEMBER, TEXT_METHOD_TYPE);
    PUT_CONSTANT(out, NameAndType, TEXT_MEMBER, TEXT_FIELD_TYPE);
    for (unsigned name = 0; name < NAMES; name++) {
        put_text(out, (char[]){(char)('A' + name), 0});
        PUT_CONSTANT(out, Class, class_constant(name) - 1);
        PUT_CONSTANT(out, Fieldref, class_constant(name), FIELD);
        PUT_CONSTANT(out, Methodref, class_constant(name), METHOD);
        PUT_CONSTANT(out, InterfaceMethodref, class_constant(name), METHOD);
    }
}

/* Returning its argument makes the verifier load both classes of the descriptor. */
static void put_members(cvet_buffer *out, bool is_interface)
{
    static const unsigned kinds[] = {CVET_ACC_PUBLIC,
                                     CVET_ACC_PUBLIC | CVET_ACC_ABSTRACT,
                                     CVET_ACC_PRIVATE,
                                     CVET_ACC_PUBLIC | CVET_ACC_STATIC,
                                     0,
                                     CVET_ACC_PROTECTED | CVET_ACC_FINAL};
    if (pick(2))
        PUT(out, 1, (is_interface || pick(2)) | CVET_ACC_STATIC | CVET_ACC_FINAL, TEXT_MEMBER,
            TEXT_FIELD_TYPE, 0);
    else
        PUT(out, 0);
    unsigned kind = pick(2) ? pick(CVET_COUNT_OF(kinds) + 2) : 0;
    PUT(out, kind < CVET_COUNT_OF(kinds));
    if (kind >= CVET_COUNT_OF(kinds))
        return;
    PUT(out, kinds[kind], TEXT_MEMBER, TEXT_METHOD_TYPE, !(kinds[kind] & CVET_ACC_ABSTRACT));
    unsigned load = pick(4) == 3 ? CVET_OP_aload_1 : CVET_OP_aconst_null;
    if (!(kinds[kind] & CVET_ACC_ABSTRACT))
        PUT(out, TEXT_CODE, 0, 14, 1, 2, 0, 2, load << 8 | CVET_OP_areturn, 0, 0);
}

/* As a rule A is the interface, and a class extends one with an earlier name. */
static cvet_bytes make_class(unsigned name)
{
    cvet_buffer out = {.arena = cvet_reused_arena(0)};
    put_pool(&out);
    bool is_interface = (name == 0) != is_rare();
    unsigned flags = (is_rare() ? 0 : CVET_ACC_PUBLIC)
                     | (is_interface ? CVET_ACC_INTERFACE | CVET_ACC_ABSTRACT : 0U);
    PUT(&out, flags, class_constant(name));
    unsigned above = is_rare() ? pick(NAMES) : pick(name);
    unsigned superclass = is_interface || above == 0 ? CLASS_OBJECT : class_constant(above);
    unsigned interface_count = (name > 0 && pick(2)) + (unsigned)is_rare();
    PUT(&out, superclass, interface_count);
    for (unsigned i = 0; i < interface_count; i++)
        cvet_put_number(&out, 2, class_constant(is_rare() ? pick(NAMES) : 0));
    put_members(&out, is_interface);
    unsigned other = class_constant(pick(NAMES));
    if (pick(2))
        PUT(&out, 1, TEXT_NEST_HOST, 0, 2, other);
    else
        PUT(&out, 1, TEXT_NEST_MEMBERS, 0, 4, 1, other);
    return cvet_buffer_bytes(&out);
}

static const cvet_error *take_step(void);

static const cvet_error *maybe_call_back(void)
{
    if (world.nesting == MOST_NESTING || pick(8) != 7)
        return NULL;
    world.nesting++;
    const cvet_error *error = take_step();
    world.nesting--;
    return error;
}

static void find(void *context, const char *path, cvet_request *request)
{
    loader_slot *slot = context;
    unsigned name = (unsigned)(path[0] - 'A');
    if (name >= NAMES)
        return;
    CVET_REQUIRE(!slot->was_asked[name] || world.has_starved);
    slot->was_asked[name] = true;
    cvet_error_release(maybe_call_back());
    if (pick(3) < 2)
        cvet_request_answer(request, make_class(name), NULL);
}

static void freed(void *context)
{
    *(loader_slot *)context = (loader_slot){0};
}

static void loaded(void *context, cvet_loaded_class *each)
{
    (void)context, (void)each;
    world.live_classes++;
    cvet_error_release(maybe_call_back());
}

static void unloading(void *context, cvet_loaded_class *each)
{
    (void)context;
    cvet_digest_text(0, cvet_class_name(each));
    world.live_classes--;
}

static const cvet_error *initialize(void *context, cvet_loaded_class *each,
                                    const cvet_member *clinit)
{
    (void)clinit;
    cvet_loaded_class *superclass = cvet_class_superclass(each);
    CVET_REQUIRE(!*cvet_class_data(each) && cvet_class_state(each) == CVET_STATE_INITIALIZING);
    CVET_REQUIRE(!superclass || cvet_class_flags(each) & CVET_ACC_INTERFACE
                 || cvet_class_state(superclass) >= CVET_STATE_INITIALIZING);
    *cvet_class_data(each) = context;
    cvet_error model = {.name = "Oops", .subject = world.classes[0]};
    unsigned fate = pick(8);
    model.is_exception = fate == 7;
    return superclass && fate >= 6 ? cvet_error_create(world.runtime, &model) : maybe_call_back();
}

static void *allocate(void *context, size_t size)
{
    (void)context;
    if (world.allocations_to_failure > 0 && --world.allocations_to_failure == 0) {
        world.has_starved = true;
        return NULL;
    }
    world.live_blocks++;
    return malloc(size);
}

static void release(void *context, void *block)
{
    (void)context;
    world.live_blocks--;
    free(block);
}

static cvet_loader *pick_loader(void)
{
    for (size_t first = pick(LOADERS), i = 0; i < LOADERS; i++) {
        const loader_slot *slot = &world.loaders[(first + i) % LOADERS];
        if (slot->handle && !slot->is_released && !is_rare())
            return slot->handle;
    }
    return cvet_runtime_loader(world.runtime, CVET_TIER_APPLICATION);
}

/* What an outer call is using must stay, so a nested step releases nothing. */
static void create_or_release(const cvet_error **error)
{
    static const char *const patterns[] = {"java.", "E", "A"};
    loader_slot *slot = &world.loaders[pick(LOADERS)];
    if (!slot->handle) {
        cvet_loader_options options = {.delegation.order = pick(CVET_PLUGIN + 1),
                                       .find = find,
                                       .freed = freed,
                                       .context = slot};
        options.delegation.parent_first_patterns = (cvet_strings){patterns, pick(4)};
        slot->handle = cvet_loader_create(pick_loader(), &options, error);
    } else if (!slot->is_released && world.nesting == 0) {
        slot->is_released = true;
        bool is_freed = cvet_loader_release(slot->handle);
        CVET_REQUIRE(is_freed == !slot->handle);
    }
}

static void hold(size_t index, cvet_loaded_class *each)
{
    if (world.nesting > 0)
        return;
    cvet_hold *earlier = world.holds[index];
    world.holds[index] = each ? cvet_class_hold(each, "held") : NULL;
    world.classes[index] = world.holds[index] ? each : NULL;
    cvet_hold_release(earlier);
}

static cvet_loaded_class *load(const cvet_error **error)
{
    static const char *const names[] = {"A", "B", "C", "D", "E", "F", "[LE;", "[[I"};
    cvet_loader *loader = pick_loader();
    const char *name = names[pick(CVET_COUNT_OF(names))];
    cvet_loaded_class *each = cvet_loader_load(loader, name, error);
    CVET_REQUIRE(!each != !*error);
    CVET_REQUIRE(!each || cvet_loader_load(loader, name, NULL) == each || world.has_starved);
    return each;
}

static cvet_loaded_class *resolve(cvet_loaded_class *from, cvet_loaded_class *receiver,
                                  const cvet_error **error)
{
    uint16_t index = (uint16_t)(CLASS_OBJECT + pick(POOL_COUNT));
    if (cvet_class_resolve_class(from, index, NULL))
        return cvet_class_resolve_class(from, index, error);
    cvet_class_member member = cvet_class_resolve_member(from, index, error);
    const cvet_error *again;
    cvet_class_member repeated = cvet_class_resolve_member(from, index, &again);
    CVET_REQUIRE(world.has_starved
                 || (member.declaration == repeated.declaration
                     && (!again || strcmp(again->message, (*error)->message) == 0)));
    cvet_error_release(again);
    const cvet_class *view = cvet_class_view(from, NULL);
    if (member.holder && receiver && pick(2))
        return cvet_class_select_method(receiver, member, error).holder;
    if (!member.holder || !view || view->methods.count == 0)
        return member.holder;
    cvet_opcode opcode = CVET_OP_getstatic + pick(CVET_OP_new - CVET_OP_getstatic + 1);
    return cvet_class_resolve_operand(from, view->methods.items, opcode, index, error).holder;
}

static const cvet_error *take_step(void)
{
    const cvet_error *error = NULL;
    unsigned step = pick(12);
    size_t index = pick(HELD);
    cvet_loaded_class *each = world.classes[index];
    cvet_loaded_class *other = world.classes[pick(HELD)];
    if (step < 1) {
        create_or_release(&error);
    } else if (step == 1 && pick(2)) {
        cvet_loader *loader = pick_loader();
        hold(index, cvet_loader_define(loader, make_class(pick(NAMES)), NULL, &error));
    } else if (step == 1) {
        world.allocations_to_failure = pick(64);
    } else if (step < 5 || !each) {
        hold(index, load(&error));
    } else if (step <= 6) {
        cvet_class_link(each, &error);
    } else if (step == 7) {
        cvet_class_initialize(each, &error);
    } else if (step == 8 && other) {
        cvet_class_check_cast(each, other, &error);
    } else {
        hold((index + 1) % HELD, resolve(each, other, &error));
    }
    return error;
}

static void check_error(const cvet_error *error)
{
    for (; error; error = error->cause) {
        CVET_REQUIRE(error->status != CVET_OK
                     && (error->status != CVET_NO_MEMORY || world.has_starved));
        cvet_digest_text(cvet_digest_text(0, error->name), error->message);
        if (error->subject)
            cvet_digest_text(0, cvet_class_name(error->subject));
    }
}

/* Once all is released, every loader must have been freed without the runtime's help. */
static void release_all(void)
{
    for (size_t i = 0; i < LOADERS; i++)
        if (world.loaders[i].handle && !world.loaders[i].is_released)
            cvet_loader_release(world.loaders[i].handle);
    for (size_t i = 0; i < HELD; i++)
        hold(i, NULL);
    check_error(world.kept_error);
    cvet_error_release(world.kept_error);
    for (size_t i = 0; i < LOADERS; i++)
        CVET_REQUIRE(!world.loaders[i].handle);
    cvet_runtime_destroy(world.runtime);
    CVET_REQUIRE(world.live_classes == 0 && world.live_blocks == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    memset(&world, 0, sizeof world);
    world.choices.bytes = cvet_reader_of((cvet_bytes){data, size});
    cvet_runtime_options options = {.use_outline = true,
                                    .allocator = &(cvet_allocator){allocate, release, NULL},
                                    .engine = {&world, loaded, unloading, initialize}};
    CVET_REQUIRE((world.runtime = cvet_runtime_create(&options, NULL)));
    for (size_t i = 0; i < MOST_STEPS && world.choices.bytes.left > 0; i++) {
        const cvet_error *error = take_step();
        check_error(error);
        if (error) {
            cvet_error_release(world.kept_error);
            world.kept_error = error;
        }
    }
    release_all();
    return 0;
}
