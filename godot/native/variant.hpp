#pragma once

#include <gdextension_interface.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

// The little of Godot's C interface that the add-on needs. Every value is a Variant, and every call is by name.
namespace godot {

void connect_to_godot(GDExtensionInterfaceGetProcAddress look_up, GDExtensionClassLibraryPtr library);
GDExtensionClassLibraryPtr library();
GDExtensionInterfaceFunctionPtr function_named(const char* name);

// Calls a function of the interface, looking it up once.
#define GODOT(Type, name)                                                                                        \
    ([] {                                                                                                        \
        static const auto function = reinterpret_cast<GDExtensionInterface##Type>(godot::function_named(#name)); \
        return function;                                                                                         \
    }())

// A String or a StringName, each of which is one pointer.
template <GDExtensionVariantType Type>
class Text {
public:
    explicit Text(std::string_view text = "") {
        if constexpr (Type == GDEXTENSION_VARIANT_TYPE_STRING) {
            GODOT(StringNewWithUtf8CharsAndLen2, string_new_with_utf8_chars_and_len2)(get(), text.data(),
                                                                                      std::ssize(text));
        } else {
            GODOT(StringNameNewWithUtf8CharsAndLen, string_name_new_with_utf8_chars_and_len)(get(), text.data(),
                                                                                             std::ssize(text));
        }
    }
    Text(const Text&) = delete;
    Text& operator=(const Text&) = delete;
    ~Text() { GODOT(VariantGetPtrDestructor, variant_get_ptr_destructor)(Type)(get()); }

    [[nodiscard]] void* get() const { return static_cast<void*>(&opaque_); }
    // Equal StringNames share their data.
    [[nodiscard]] bool is(GDExtensionConstStringNamePtr other) const {
        return opaque_ == *static_cast<void* const*>(other);
    }

private:
    mutable void* opaque_ = nullptr;
};

using String = Text<GDEXTENSION_VARIANT_TYPE_STRING>;
using Name = Text<GDEXTENSION_VARIANT_TYPE_STRING_NAME>;

class Variant {
public:
    Variant() = default;
    Variant(bool value);
    Variant(std::int32_t value) : Variant(std::int64_t{value}) {}
    Variant(std::int64_t value);
    Variant(double value);
    Variant(const char* text) : Variant(std::string{text}) {}
    Variant(const std::string& text);
    Variant(const Variant& other) : Variant(Raw{other.get()}) {}
    Variant& operator=(const Variant& other);
    ~Variant();

    struct Raw {
        GDExtensionConstVariantPtr pointer;
    };
    explicit Variant(Raw other);
    // From a value of Godot's own, as a pointer call passes it.
    Variant(GDExtensionVariantType type, GDExtensionConstTypePtr value);

    static Variant empty(GDExtensionVariantType type);
    static Variant dictionary(std::initializer_list<std::pair<const char*, Variant>> entries);
    static Variant singleton(const char* name);
    static Variant instantiate(const char* class_name) {
        return singleton("ClassDB").call("instantiate", {class_name});
    }

    [[nodiscard]] GDExtensionVariantType type() const;
    [[nodiscard]] bool flag() const { return as<GDExtensionBool>(GDEXTENSION_VARIANT_TYPE_BOOL) != 0; }
    [[nodiscard]] std::int64_t whole() const { return as<std::int64_t>(GDEXTENSION_VARIANT_TYPE_INT); }
    [[nodiscard]] double number() const { return as<double>(GDEXTENSION_VARIANT_TYPE_FLOAT); }
    [[nodiscard]] GDExtensionObjectPtr object() const {
        return as<GDExtensionObjectPtr>(GDEXTENSION_VARIANT_TYPE_OBJECT);
    }
    [[nodiscard]] std::string text() const;
    // Of a PackedByteArray. They last as long as this Variant is left alone.
    [[nodiscard]] std::span<const std::uint8_t> bytes() const;

    // Null if the call fails.
    Variant call(const char* method, std::initializer_list<Variant> arguments = {}) const;
    // Writes over a value of Godot's own, as a pointer call returns it.
    void store(GDExtensionVariantType type, GDExtensionTypePtr into) const;

    [[nodiscard]] void* get() const { return opaque_.data(); }

private:
    template <class T>
    [[nodiscard]] T as(GDExtensionVariantType type) const {
        T value{};
        GODOT(GetVariantToTypeConstructor, get_variant_to_type_constructor)(type)(static_cast<void*>(&value), get());
        return value;
    }

    // Room for a build of Godot with double precision too. All zeros is null.
    alignas(8) mutable std::array<std::byte, 40> opaque_{};
};

// Shows in Godot's output and debugger, with a file and line if there is one.
void report(bool is_error, const std::string& message, const std::string& file = "", int line = 0);

}  // namespace godot
