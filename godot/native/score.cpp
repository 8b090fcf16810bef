#include "score.hpp"

#include <algorithm>
#include <cstring>

using namespace godot;

namespace {

Variant file_access(const char* method, const char* path) {
    return Variant::singleton("ClassDB").call("class_call_static", {"FileAccess", method, path});
}

void* open_packed(void* /*user*/, const char* path, std::uint64_t* size) {
    constexpr int for_reading = 1;
    if (!file_access("file_exists", path).flag()) return nullptr;
    const Variant file =
        Variant::singleton("ClassDB").call("class_call_static", {"FileAccess", "open", path, for_reading});
    if (file.call("is_open").type() != GDEXTENSION_VARIANT_TYPE_BOOL) return nullptr;
    *size = static_cast<std::uint64_t>(file.call("get_length").whole());
    return new Variant{file};
}

std::uint64_t read_packed(void* /*user*/, void* handle, std::uint64_t offset, void* into, std::uint64_t size) {
    // Godot hands back a copy, which is kept small.
    constexpr std::uint64_t largest_read = 1 << 18;
    const Variant& file = *static_cast<Variant*>(handle);
    file.call("seek", {static_cast<std::int64_t>(offset)});
    const Variant fetched = file.call("get_buffer", {static_cast<std::int64_t>(std::min(size, largest_read))});
    const auto bytes = fetched.bytes();
    if (!bytes.empty()) std::memcpy(into, bytes.data(), bytes.size());
    return bytes.size();
}

// The files in an exported game's pack.
constexpr attacca_files packed_files{
    .size = sizeof(attacca_files),
    .open = open_packed,
    .read = read_packed,
    .close = [](void*, void* handle) { delete static_cast<Variant*>(handle); },
    .streams = 1,
};

Variant open_score(NativeScore& self, Arguments given) {
    const std::string path = given[0].text();
    const std::string root = given[1].text();
    const auto shown = [&](const std::string& message) {
        return root.empty() ? message : Variant{message}.call("replace", {root, "res://"}).text();
    };
    attacca::Report findings;
    auto score = attacca::Score::load(path.c_str(), path.starts_with("res://") ? &packed_files : nullptr, &findings);
    self.report = shown(findings ? findings->text : score.message());
    if (!findings) report(true, self.report, shown(path));
    for (std::uint32_t index = 0; findings && index < findings->count; ++index) {
        const attacca_diagnostic& each = findings->diagnostics[index];
        // Warnings are for the composer, not for the players of an exported game.
        if (each.is_error == 0 && root.empty()) continue;
        const std::string file = shown(findings->files[index]);
        const std::string place =
            each.line > 0 ? ":" + std::to_string(each.line) + ":" + std::to_string(each.column) : "";
        report(each.is_error != 0, file + place + ": " + shown(each.message), file, each.line);
    }
    if (!score) return false;
    self.score = *std::move(score);
    return true;
}

}  // namespace

void define_score() {
    Class& score = Class::define<NativeScore>(score_type.class_name, "RefCounted");
    // `root` is the project's folder on disk, or empty in an exported game.
    score.add<NativeScore>("open", flag, {{"path", text}, {"root", text}}, open_score);
    score.add<NativeScore>("get_report", text, {}, [](const NativeScore& self, Arguments) { return self.report; });
    score.add<NativeScore>("describe", text, {},
                           [](const NativeScore& self, Arguments) { return *self.score.describe(); });
}
