#include "classes.hpp"

#include <algorithm>
#include <exception>

namespace godot {
namespace {

constexpr std::uint32_t usual_usage = 6;
constexpr std::int64_t post_initialize = 0;

constexpr GDExtensionInstanceBindingCallbacks no_callbacks{[](void*, void*) -> void* { return nullptr; }, nullptr,
                                                           nullptr};

struct Description {
    Description(const char* own_name, Type type)
        : name(own_name),
          class_name(type.class_name),
          info{type.variant, name.get(), class_name.get(), 0, hint.get(), usual_usage} {}

    Name name;
    Name class_name;
    String hint;
    GDExtensionPropertyInfo info;
};

Variant run(const Method& method, void* instance, const std::vector<Variant>& arguments) {
    try {
        return method.body(instance, arguments);
    } catch (const std::exception& error) {
        report(true, error.what());
        return Variant::empty(method.result.variant);
    }
}

void call_with_variants(void* data, void* instance, const GDExtensionConstVariantPtr* given, GDExtensionInt count,
                        GDExtensionVariantPtr result, GDExtensionCallError* error) {
    const Method& method = *static_cast<const Method*>(data);
    const auto most = static_cast<std::int32_t>(method.parameters.size());
    *error = {count > most ? GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS : GDEXTENSION_CALL_OK, 0, most};
    std::vector<Variant> arguments;
    for (std::int32_t index = 0; index < most && error->error == GDEXTENSION_CALL_OK; ++index) {
        const Parameter& parameter = method.parameters[static_cast<std::size_t>(index)];
        if (index >= count) {
            error->error = GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS;
            return;
        }
        arguments.emplace_back(Variant::Raw{given[index]});
        if (GODOT(VariantCanConvertStrict, variant_can_convert_strict)(arguments.back().type(),
                                                                       parameter.type.variant) == 0) {
            *error = {GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, index,
                      static_cast<std::int32_t>(parameter.type.variant)};
        }
    }
    if (error->error == GDEXTENSION_CALL_OK)
        GODOT(VariantNewCopy, variant_new_copy)(result, run(method, instance, arguments).get());
}

void call_with_pointers(void* data, void* instance, const GDExtensionConstTypePtr* given, GDExtensionTypePtr result) {
    const Method& method = *static_cast<const Method*>(data);
    std::vector<Variant> arguments;
    arguments.reserve(method.parameters.size());
    for (const Parameter& parameter : method.parameters)
        arguments.emplace_back(parameter.type.variant, given[arguments.size()]);
    const Variant value = run(method, instance, arguments);
    if (method.result.variant != GDEXTENSION_VARIANT_TYPE_NIL && result != nullptr)
        value.store(method.result.variant, result);
}

}  // namespace

Class::Class(const char* name, const char* parent, Make make, GDExtensionClassFreeInstance free)
    : name_(name), parent_(parent), make_(make) {
    GDExtensionClassCreationInfo5 info{};
    info.is_exposed = 1;
    info.create_instance_func = create;
    info.free_instance_func = free;
    info.get_virtual_func = find_override;
    info.class_userdata = this;
    GODOT(ClassdbRegisterExtensionClass5, classdb_register_extension_class5)(library(), name_.get(), parent_.get(),
                                                                             &info);
}

GDExtensionObjectPtr Class::create(void* self, GDExtensionBool notify) {
    const Class& defined = *static_cast<const Class*>(self);
    GDExtensionObjectPtr object = GODOT(ClassdbConstructObject2, classdb_construct_object2)(defined.parent_.get());
    void* instance = defined.make_(object);
    GODOT(ObjectSetInstance, object_set_instance)(object, defined.name_.get(), instance);
    GODOT(ObjectSetInstanceBinding, object_set_instance_binding)(object, library(), instance, &no_callbacks);
    if (notify != 0) {
        // Not through a Variant, which would take the first reference and free the object.
        constexpr GDExtensionInt notification_hash = 4023243586;
        static const GDExtensionMethodBindPtr notification = GODOT(ClassdbGetMethodBind, classdb_get_method_bind)(
            Name{"Object"}.get(), Name{"notification"}.get(), notification_hash);
        const GDExtensionBool reversed = 0;
        const std::array<GDExtensionConstTypePtr, 2> arguments{&post_initialize, &reversed};
        GODOT(ObjectMethodBindPtrcall, object_method_bind_ptrcall)(notification, object, arguments.data(), nullptr);
    }
    return object;
}

GDExtensionClassCallVirtual Class::find_override(void* self, GDExtensionConstStringNamePtr name, std::uint32_t hash) {
    for (const Override& each : static_cast<const Class*>(self)->overrides_) {
        if (each.hash == hash && each.name.is(name)) return each.body;
    }
    return nullptr;
}

void Class::override(const char* name, std::uint32_t hash, GDExtensionClassCallVirtual body) {
    overrides_.emplace_back(name, hash, body);
}

void Class::add(Method method) {
    Method& kept = methods_.emplace_back(std::move(method));
    std::list<Description> descriptions;
    std::vector<GDExtensionPropertyInfo> parameters;
    parameters.reserve(kept.parameters.size());
    for (const Parameter& parameter : kept.parameters)
        parameters.push_back(descriptions.emplace_back(parameter.name, parameter.type).info);
    std::vector<GDExtensionClassMethodArgumentMetadata> metadata(parameters.size());
    Description result{"", kept.result};
    const Name name{kept.name};
    const GDExtensionClassMethodInfo info{
        .name = name.get(),
        .method_userdata = &kept,
        .call_func = call_with_variants,
        .ptrcall_func = call_with_pointers,
        .method_flags = GDEXTENSION_METHOD_FLAG_NORMAL,
        .has_return_value = kept.result.variant != GDEXTENSION_VARIANT_TYPE_NIL,
        .return_value_info = &result.info,
        .return_value_metadata = GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE,
        .argument_count = static_cast<std::uint32_t>(parameters.size()),
        .arguments_info = parameters.data(),
        .arguments_metadata = metadata.data(),
    };
    GODOT(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method)(library(), name_.get(), &info);
}

void* Class::instance_of(const Variant& object, const char* class_name) {
    if (object.object() == nullptr || !object.call("is_class", {class_name}).flag()) return nullptr;
    return GODOT(ObjectGetInstanceBinding, object_get_instance_binding)(object.object(), library(), &no_callbacks);
}

}  // namespace godot
