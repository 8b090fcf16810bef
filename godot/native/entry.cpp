#include "engine.hpp"
#include "output.hpp"
#include "score.hpp"
#include "tools.hpp"

#ifdef _WIN32
#include <windows.h>
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

extern "C" EXPORTED GDExtensionBool attacca_godot_init(GDExtensionInterfaceGetProcAddress look_up,
                                                       GDExtensionClassLibraryPtr library,
                                                       GDExtensionInitialization* steps) {
    godot::connect_to_godot(look_up, library);
    steps->minimum_initialization_level = GDEXTENSION_INITIALIZATION_SCENE;
    steps->initialize = [](void*, GDExtensionInitializationLevel level) {
        if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
        define_score();
        define_output();
        define_engine();
        define_tools();
    };
    // Godot's audio thread goes on mixing after this is called, so the classes stay, and the library is never unloaded.
    steps->deinitialize = [](void*, GDExtensionInitializationLevel) {};
#ifdef _WIN32
    HMODULE pinned = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                       reinterpret_cast<LPCWSTR>(&attacca_godot_init), &pinned);
#endif
    return 1;
}
