#pragma once

#include <functional>
#include <list>
#include <span>
#include <vector>

#include "variant.hpp"

// Shows C++ classes to Godot. Only the add-on's scripts use them, and those give the defaults and the help.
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

using Arguments = std::span<const Variant>;

struct Parameter {
    const char* name;
    Type type;
};

struct Method {
    const char* name;
    Type result;
    std::vector<Parameter> parameters;
    std::function<Variant(void* instance, Arguments arguments)> body;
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

    // The body takes the instance by reference, and the arguments.
    template <class T, class Body>
    void add(const char* name, Type result, std::vector<Parameter> parameters, const Body& body) {
        add({name, result, std::move(parameters), [body](void* instance, Arguments arguments) -> Variant {
                 return body(*static_cast<T*>(instance), arguments);
             }});
    }
    // Hashes are shared between methods, so the name must match too.
    void override(const char* name, std::uint32_t hash, GDExtensionClassCallVirtual body);

    // The C++ side of one of this add-on's objects. Null if it is not of the class named.
    template <class T>
    static T* instance_of(const Variant& object, Type type) {
        return static_cast<T*>(instance_of(object, type.class_name));
    }

private:
    static void* instance_of(const Variant& object, const char* class_name);
    void add(Method method);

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

}  // namespace godot
