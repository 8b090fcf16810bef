#include "variant.hpp"

#include <vector>

namespace godot {
namespace {

GDExtensionInterfaceGetProcAddress look_up_function = nullptr;
GDExtensionClassLibraryPtr own_library = nullptr;

void construct(void* variant, GDExtensionVariantType type, const void* value) {
    GODOT(GetVariantFromTypeConstructor, get_variant_from_type_constructor)(type)(variant, const_cast<void*>(value));
}

}  // namespace

void connect_to_godot(GDExtensionInterfaceGetProcAddress look_up, GDExtensionClassLibraryPtr library) {
    look_up_function = look_up;
    own_library = library;
}

GDExtensionClassLibraryPtr library() { return own_library; }

GDExtensionInterfaceFunctionPtr function_named(const char* name) { return look_up_function(name); }

Variant::Variant(bool value) {
    const GDExtensionBool flag = value ? 1 : 0;
    construct(get(), GDEXTENSION_VARIANT_TYPE_BOOL, &flag);
}

Variant::Variant(std::int64_t value) { construct(get(), GDEXTENSION_VARIANT_TYPE_INT, &value); }

Variant::Variant(double value) { construct(get(), GDEXTENSION_VARIANT_TYPE_FLOAT, &value); }

Variant::Variant(const std::string& text) { construct(get(), GDEXTENSION_VARIANT_TYPE_STRING, String{text}.get()); }

Variant::Variant(Raw other) { GODOT(VariantNewCopy, variant_new_copy)(get(), other.pointer); }

Variant::Variant(GDExtensionVariantType type, GDExtensionConstTypePtr value) {
    if (value != nullptr) construct(get(), type, value);
}

Variant& Variant::operator=(const Variant& other) {
    Variant copy{other};
    opaque_.swap(copy.opaque_);
    return *this;
}

Variant::~Variant() { GODOT(VariantDestroy, variant_destroy)(get()); }

Variant Variant::empty(GDExtensionVariantType type) {
    Variant made;
    GDExtensionCallError error{};
    GODOT(VariantConstruct, variant_construct)(type, made.get(), nullptr, 0, &error);
    return made;
}

Variant Variant::dictionary(std::initializer_list<std::pair<const char*, Variant>> entries) {
    const Variant made = empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
    for (const auto& [key, value] : entries) {
        GDExtensionBool valid = 0;
        GODOT(VariantSetKeyed, variant_set_keyed)(made.get(), Variant{key}.get(), value.get(), &valid);
    }
    return made;
}

Variant Variant::singleton(const char* name) {
    GDExtensionObjectPtr object = GODOT(GlobalGetSingleton, global_get_singleton)(Name{name}.get());
    return {GDEXTENSION_VARIANT_TYPE_OBJECT, static_cast<const void*>(&object)};
}

GDExtensionVariantType Variant::type() const { return GODOT(VariantGetType, variant_get_type)(get()); }

std::string Variant::text() const {
    const String string;
    store(GDEXTENSION_VARIANT_TYPE_STRING, string.get());
    const auto encode = GODOT(StringToUtf8Chars, string_to_utf8_chars);
    std::string result(static_cast<std::size_t>(encode(string.get(), nullptr, 0)), '\0');
    encode(string.get(), result.data(), std::ssize(result));
    return result;
}

std::span<const std::uint8_t> Variant::bytes() const {
    constexpr auto packed = GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY;
    const auto size = static_cast<std::size_t>(type() == packed ? call("size").whole() : 0);
    if (size == 0) return {};
    const void* array = GODOT(GetVariantGetInternalPtrFunc, variant_get_ptr_internal_getter)(packed)(get());
    return {GODOT(PackedByteArrayOperatorIndexConst, packed_byte_array_operator_index_const)(array, 0), size};
}

Variant Variant::call(const char* method, std::initializer_list<Variant> arguments) const {
    std::vector<GDExtensionConstVariantPtr> pointers;
    for (const Variant& argument : arguments) pointers.push_back(argument.get());
    Variant result;
    GDExtensionCallError error{};
    GODOT(VariantCall, variant_call)(get(), Name{method}.get(), pointers.data(), std::ssize(pointers), result.get(),
                                     &error);
    return result;
}

void Variant::store(GDExtensionVariantType type, GDExtensionTypePtr into) const {
    if (type == GDEXTENSION_VARIANT_TYPE_OBJECT) {
        GODOT(RefSetObject, ref_set_object)(into, object());
        return;
    }
    if (const auto destroy = GODOT(VariantGetPtrDestructor, variant_get_ptr_destructor)(type)) destroy(into);
    GODOT(GetVariantToTypeConstructor, get_variant_to_type_constructor)(type)(into, get());
}

void report(bool is_error, const std::string& message, const std::string& file, int line) {
    const auto print = is_error ? GODOT(PrintError, print_error) : GODOT(PrintWarning, print_warning);
    print(message.c_str(), "Attacca", file.c_str(), line, 0);
}

}  // namespace godot
