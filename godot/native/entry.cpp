#include "playback.hpp"
#include "stream.hpp"

extern "C" __attribute__((visibility("default"))) GDExtensionBool attacca_godot_init(
    GDExtensionInterfaceGetProcAddress look_up, GDExtensionClassLibraryPtr library, GDExtensionInitialization* steps) {
    godot::connect_to_godot(look_up, library);
    steps->minimum_initialization_level = GDEXTENSION_INITIALIZATION_SCENE;
    steps->initialize = [](void*, GDExtensionInitializationLevel level) {
        if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
        define_stream();
        define_playback();
    };
    // Godot's audio thread goes on mixing after this is called, so the classes stay, and the library is never unloaded.
    steps->deinitialize = [](void*, GDExtensionInitializationLevel) {};
    return 1;
}
