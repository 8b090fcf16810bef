#pragma once

#include <functional>
#include <list>
#include <span>
#include <vector>

#include "variant.hpp"

// Shows C++ classes to Godot.
namespace godot {

struct Type {
    GDExtensionVariantType variant = GDEXTENSION_VARIANT_TYPE_NIL;
    const char* class_name = "";
};

inline constexpr Type nothing{};
inline constexpr Type flag{GDEXTENSION_VARIANT_TYPE_BOOL};
inline constexpr Type whole{GDEXTENSION_VARIANT_TYPE_INT};
inline constexpr Type number{GDEXTENSION_VARIANT_TYPE_FLOAT};
inline constexpr Type text{GDEXTENSION_VARIANT_TYPE_STRING};
inline constexpr Type dictionary{GDEXTENSION_VARIANT_TYPE_DICTIONARY};
inline constexpr Type texts{GDEXTENSION_VARIANT_TYPE_PACKED_STRING_ARRAY};

using Arguments = std::span<const Variant>;

struct Parameter {
    const char* name;
    Type type;
    // Those that have a default come last.
    std::function<Variant()> default_value{};
};

struct Method {
    const char* name;
    Type result;
    std::vector<Parameter> parameters;
    // The instance is null for a static method.
    std::function<Variant(void* instance, Arguments arguments)> body;
    bool is_static = false;
};

struct Override {
    Override(const char* virtual_name, std::uint32_t virtual_hash, GDExtensionClassCallVirtual function)
        : name(virtual_name), hash(virtual_hash), body(function) {}

    Name name;
    std::uint32_t hash;
    GDExtensionClassCallVirtual body;
};

// Godot points into it for as long as it runs, so one is never freed.
class Class {
public:
    template <class T>
    static Class& define(const char* name, const char* parent) {
        return *new Class{name, parent, [](GDExtensionObjectPtr) -> void* { return new T(); },
                          [](void*, void* instance) { delete static_cast<T*>(instance); }};
    }

    void add(Method method);
    // Its accessors, get_NAME and set_NAME, have been added.
    void add_property(const char* name, Type type, bool in_inspector) const;
    // Hashes are shared between methods, so the name must match too.
    void override(const char* name, std::uint32_t hash, GDExtensionClassCallVirtual body);

    // The C++ side of one of this add-on's objects. Null if it is not of the class named.
    static void* instance_of(const Variant& object, const char* class_name);

private:
    using Make = void* (*)(GDExtensionObjectPtr);
    Class(const char* name, const char* parent, Make make, GDExtensionClassFreeInstance free);

    static GDExtensionObjectPtr create(void* self, GDExtensionBool notify);
    static GDExtensionClassCallVirtual find_override(void* self, GDExtensionConstStringNamePtr name,
                                                     std::uint32_t hash);

    Name name_;
    Name parent_;
    Make make_;
    std::list<Method> methods_;
    std::list<Override> overrides_;
};

// A method whose body takes the instance by reference.
template <class T, class Body>
Method method_of(const char* name, Type result, std::vector<Parameter> parameters, const Body& body) {
    return {name, result, std::move(parameters), [body](void* instance, Arguments arguments) -> Variant {
                return body(*static_cast<T*>(instance), arguments);
            }};
}

}  // namespace godot
