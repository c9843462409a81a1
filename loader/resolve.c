#include "loader/resolve_lookup.h"
#include "parser/names.h"

enum {
    FIRST_VERSION_WITH_STRICT_FINALS = 53,
};

static cvet_rule package_rule(const cvet_loaded_class *from, const cvet_loaded_class *to,
                              cvet_rule otherwise)
{
    return cvet_equal(cvet_package_of(from->info.name), cvet_package_of(to->info.name))
               ? CVET_RULE_SPLIT_PACKAGE
               : otherwise;
}

cvet_status cvet_resolve_symbol(cvet_worker *worker, const cvet_loaded_class *from,
                                cvet_symbol *name, cvet_resolution *resolution)
{
    cvet_loaded_class *named = name == from->outline->name ? (cvet_loaded_class *)from
                                                           : cvet_load(from->loader, worker, name);
    *resolution = (cvet_resolution){.named = named == &cvet_missing_class ? NULL : named};
    if (!named)
        return CVET_NO_MEMORY;
    if (!resolution->named || named->loading->status == CVET_INCOMPLETE) {
        resolution->missing = resolution->named ? named->loading->missing[0] : name;
        return cvet_fail_resolution(resolution, CVET_RULE_MISSING_CLASS);
    }
    if (cvet_has_failed(named->loading)) {
        const cvet_finding *fault = named->loading->fault;
        bool is_unfound = !fault->error || fault->error == CVET_JVM_ClassNotFoundException;
        resolution->rule = fault->rule;
        resolution->error = is_unfound ? CVET_JVM_NoClassDefFoundError : fault->error;
    } else if (!(named->info.access_flags & CVET_ACC_PUBLIC)) {
        if (!cvet_share_package(from, named))
            cvet_fail_resolution(resolution,
                                 package_rule(from, named, CVET_RULE_INACCESSIBLE_CLASS));
    } else if (from->loader->domain && named->package && !named->package->is_exported) {
        cvet_fail_resolution(resolution, CVET_RULE_CONCEALED_PACKAGE);
    }
    return CVET_OK;
}

cvet_status cvet_resolve_class(cvet_worker *worker, const cvet_loaded_class *from, cvet_bytes name,
                               cvet_resolution *resolution)
{
    cvet_field_type type = {.letter = 'L', .class_name = name};
    if (cvet_starts_with(name, CVET_LITERAL("[")) && !cvet_take_type(&name, &type))
        type = (cvet_field_type){.letter = 'L', .class_name = name};
    cvet_status status = CVET_OK;
    *resolution = (cvet_resolution){0};
    if (type.letter == 'L') {
        cvet_symbol *symbol = cvet_equal(type.class_name, from->info.name)
                                  ? from->outline->name
                                  : cvet_intern(from->loader->heap, type.class_name);
        status = symbol ? cvet_resolve_symbol(worker, from, symbol, resolution) : CVET_NO_MEMORY;
    }
    resolution->dimensions = (uint8_t)type.dimensions;
    return status;
}

/* A class whose claim to a nest fails in any way is its own host. */
static cvet_status find_nest_host(cvet_worker *worker, cvet_loaded_class **member)
{
    const cvet_member_table *table;
    cvet_status status = cvet_members_of(worker, (*member)->outline, &table);
    if (status != CVET_OK || !table->nest_host.data)
        return status;
    cvet_resolution host;
    status = cvet_resolve_class(worker, *member, table->nest_host, &host);
    const cvet_loader_hooks *hooks = (*member)->loader->hooks;
    if (status == CVET_NO_MEMORY && hooks && hooks->forgive(worker))
        return CVET_OK;
    if (status != CVET_OK || host.error || !host.named || host.dimensions
        || !cvet_share_package(host.named, *member))
        return status;
    status = cvet_members_of(worker, host.named->outline, &table);
    if (status == CVET_OK && cvet_lists_nest_member(table, (*member)->info.name))
        *member = host.named;
    return status;
}

static bool may_use_protected(const cvet_loaded_class *from, const cvet_resolution *r)
{
    if (r->dimensions)
        return cvet_equal(r->member->name, CVET_LITERAL("clone"));
    return !cvet_is_interface(from) && cvet_is_subclass(from, r->holder)
           && (r->member->access_flags & CVET_ACC_STATIC || cvet_is_subclass(from, r->named)
               || cvet_is_subclass(r->named, from));
}

static cvet_status check_member_access(cvet_worker *worker, cvet_loaded_class *from,
                                       cvet_resolution *r)
{
    unsigned flags = r->member->access_flags;
    cvet_loaded_class *holder = r->holder;
    if (flags & CVET_ACC_PUBLIC || from == holder
        || (flags & CVET_ACC_PROTECTED && may_use_protected(from, r)))
        return CVET_OK;
    if (!cvet_share_package(from, holder))
        return cvet_fail_resolution(r, package_rule(from, holder, CVET_RULE_INACCESSIBLE_MEMBER));
    if (!(flags & CVET_ACC_PRIVATE))
        return CVET_OK;
    cvet_status status = find_nest_host(worker, &from);
    if (status != CVET_OK || (status = find_nest_host(worker, &holder)) != CVET_OK)
        return status;
    return from == holder ? CVET_OK : cvet_fail_resolution(r, CVET_RULE_INACCESSIBLE_MEMBER);
}

static cvet_status look_up_polymorphic(cvet_worker *worker, cvet_bytes name, cvet_resolution *r)
{
    static const char *const descriptors[] = {"([Ljava/lang/Object;)Ljava/lang/Object;",
                                              "([Ljava/lang/Object;)V", "([Ljava/lang/Object;)Z"};
    const unsigned marks = CVET_ACC_NATIVE | CVET_ACC_VARARGS;
    if (!cvet_equal(r->named->info.name, CVET_LITERAL("java/lang/invoke/MethodHandle"))
        && !cvet_equal(r->named->info.name, CVET_LITERAL("java/lang/invoke/VarHandle")))
        return CVET_OK;
    cvet_status status = CVET_OK;
    for (size_t i = 0; i < CVET_COUNT_OF(descriptors) && status == CVET_OK && !r->member; i++) {
        cvet_declared_member sought = cvet_member_named(name, cvet_bytes_of(descriptors[i]));
        cvet_resolution found = *r;
        status = cvet_look_up_declared(worker, r->named, &sought, 0, &found);
        if (found.member && (found.member->access_flags & marks) == marks)
            *r = found;
    }
    return status;
}

static cvet_status look_up_method(cvet_worker *worker, const cvet_declared_member *sought,
                                  cvet_resolution *r)
{
    cvet_status status = cvet_look_up_declared(worker, r->named, sought, 0, r);
    if (status != CVET_OK || r->member)
        return status;
    /* An interface sees only the public instance methods of Object. */
    unsigned unwanted =
        cvet_is_interface(r->named) ? CVET_ACC_STATIC | CVET_ACC_PROTECTED | CVET_ACC_PRIVATE : 0;
    status = cvet_look_up_inherited(worker, cvet_superclass_of(r->named), sought, unwanted, r);
    size_t default_count;
    if (status == CVET_OK && !r->member)
        status = cvet_look_up_default(worker, r->named, sought, r, &default_count);
    return status == CVET_OK && !r->member ? look_up_polymorphic(worker, sought->name, r) : status;
}

static cvet_loaded_class *root_of(cvet_loaded_class *loaded)
{
    while (loaded->info.superclass)
        loaded = cvet_superclass_of(loaded);
    return loaded;
}

cvet_status cvet_resolve_member(cvet_worker *worker, cvet_loaded_class *from, cvet_tag tag,
                                const cvet_declared_member *sought, cvet_resolution *resolution)
{
    cvet_resolution *r = resolution;
    if (r->error)
        return CVET_OK;
    bool is_field = tag == CVET_TAG_Fieldref;
    bool names_interface = !r->dimensions && cvet_is_interface(r->named);
    if (!is_field && names_interface != (tag == CVET_TAG_InterfaceMethodref))
        return cvet_fail_resolution(r, CVET_RULE_CLASS_KIND);
    uint64_t steps = 0;
    cvet_status status = r->dimensions ? cvet_look_up_declared(worker, root_of(from), sought, 0, r)
                         : is_field    ? cvet_look_up_field(worker, r->named, sought, r, &steps)
                                       : look_up_method(worker, sought, r);
    if (status != CVET_OK)
        return status;
    if (!r->member)
        return cvet_fail_resolution(r,
                                    is_field ? CVET_RULE_NO_SUCH_FIELD : CVET_RULE_NO_SUCH_METHOD);
    return check_member_access(worker, from, r);
}

cvet_status cvet_resolve_in(cvet_worker *worker, cvet_loaded_class *from, cvet_loaded_class *owner,
                            cvet_bytes name, cvet_bytes descriptor, cvet_resolution *resolution)
{
    cvet_tag tag = !cvet_starts_with(descriptor, CVET_LITERAL("(")) ? CVET_TAG_Fieldref
                   : cvet_is_interface(owner)                       ? CVET_TAG_InterfaceMethodref
                                                                    : CVET_TAG_Methodref;
    cvet_declared_member sought = cvet_member_named(name, descriptor);
    *resolution = (cvet_resolution){.named = owner};
    cvet_status status = cvet_resolve_member(worker, from, tag, &sought, resolution);
    if (status != CVET_OK || resolution->holder == owner || !cvet_is_constructor_name(name))
        return status;
    *resolution = (cvet_resolution){.named = owner};
    return cvet_fail_resolution(resolution, CVET_RULE_NO_SUCH_METHOD);
}

static bool may_set_final(const cvet_loaded_class *from, cvet_bytes method_name, cvet_opcode opcode,
                          const cvet_resolution *r)
{
    return from == r->holder
           && (from->outline->major_version < FIRST_VERSION_WITH_STRICT_FINALS
               || (opcode == CVET_OP_putstatic ? cvet_is_initializer_name(method_name)
                                               : cvet_is_constructor_name(method_name)));
}

cvet_status cvet_resolve_use(cvet_worker *worker, cvet_loaded_class *from, cvet_bytes method_name,
                             cvet_opcode opcode, cvet_resolution *resolution)
{
    cvet_resolution *r = resolution;
    if (r->error)
        return CVET_OK;
    if (opcode == CVET_OP_new && !r->dimensions
        && r->named->info.access_flags & (CVET_ACC_ABSTRACT | CVET_ACC_INTERFACE))
        return cvet_fail_resolution(r, CVET_RULE_ABSTRACT_INSTANCE);
    if (!r->member)
        return CVET_OK;
    unsigned flags = r->member->access_flags;
    bool needs_static = opcode == CVET_OP_getstatic || opcode == CVET_OP_putstatic
                        || opcode == CVET_OP_invokestatic;
    if (needs_static != ((flags & CVET_ACC_STATIC) != 0))
        return cvet_fail_resolution(r, CVET_RULE_STATIC_MISMATCH);
    if ((opcode == CVET_OP_putstatic || opcode == CVET_OP_putfield) && flags & CVET_ACC_FINAL
        && !may_set_final(from, method_name, opcode, r))
        return cvet_fail_resolution(r, CVET_RULE_FINAL_FIELD_WRITE);
    return opcode == CVET_OP_invokespecial ? cvet_select_special(worker, from, r) : CVET_OK;
}
