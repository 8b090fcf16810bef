#include "stream.hpp"

#include <algorithm>
#include <cstring>

#include "playback.hpp"

using namespace godot;

namespace {

Variant file_access(const char* method, const std::string& path) {
    return Variant::singleton("ClassDB").call("class_call_static", {"FileAccess", method, path});
}

// Serves a score's files from a dictionary, which it first fills from Godot's file system if it is told to. A bank is
// read where it lies instead, so that it can stream.
struct Folder {
    Variant files;
    bool fetches;
    Variant asked = Variant::empty(texts.variant);

    attacca_files callbacks() { return {sizeof(attacca_files), this, open, read, close, 0}; }

    static void* open(void* user, const char* given, std::uint64_t* size) {
        const Folder& folder = *static_cast<Folder*>(user);
        const std::string path = Variant{given}.call("simplify_path").text();
        folder.asked.call("append", {path});
        if (path.ends_with(".bank") && file_access("file_exists", path).flag()) {
            const Variant disk =
                Variant::singleton("ClassDB").call("class_call_static", {"FileAccess", "open", path, 1});
            if (disk.call("is_open").type() != GDEXTENSION_VARIANT_TYPE_BOOL) return nullptr;
            *size = static_cast<std::uint64_t>(disk.call("get_length").whole());
            return new Open{disk, {}};
        }
        if (folder.fetches && file_access("file_exists", path).flag())
            folder.files.call("set", {path, file_access("get_file_as_bytes", path)});
        if (!folder.files.call("has", {path}).flag()) return nullptr;
        auto* file = new Open{folder.files.call("get", {path}), {}};
        file->bytes = file->owner.bytes();
        *size = file->bytes.size();
        return file;
    }

    static std::uint64_t read(void* /*user*/, void* file, std::uint64_t offset, void* into, std::uint64_t size) {
        std::span<const std::uint8_t> bytes = static_cast<Open*>(file)->bytes;
        Variant fetched;
        if (const Variant& disk = static_cast<Open*>(file)->owner; disk.type() == GDEXTENSION_VARIANT_TYPE_OBJECT) {
            disk.call("seek", {static_cast<std::int64_t>(std::exchange(offset, 0))});
            fetched = disk.call("get_buffer", {static_cast<std::int64_t>(size)});
            bytes = fetched.bytes();
        }
        if (offset >= bytes.size()) return 0;
        size = std::min<std::uint64_t>(size, bytes.size() - offset);
        std::memcpy(into, bytes.data() + offset, size);
        return size;
    }

    static void close(void* /*user*/, void* file) { delete static_cast<Open*>(file); }

    struct Open {
        Variant owner;
        std::span<const std::uint8_t> bytes;
    };
};

bool load(Stream& stream, const std::string& path, Folder folder) {
    const attacca_files callbacks = folder.callbacks();
    attacca::Report findings;
    auto score = attacca::Score::load(path.c_str(), &callbacks, &findings);
    stream.sources = folder.asked;
    stream.report = findings ? findings->text : score.message();
    if (!findings) report(true, score.message(), path);
    for (std::uint32_t index = 0; findings && index < findings->count; ++index) {
        const attacca_diagnostic& each = findings->diagnostics[index];
        // Warnings are for the composer, not for the players of an exported game.
        if (each.is_error == 0 && !folder.fetches) continue;
        const std::string place =
            each.line > 0 ? ":" + std::to_string(each.line) + ":" + std::to_string(each.column) : "";
        report(each.is_error != 0, path + place + ": " + each.message, path, each.line);
    }
    if (!score) return false;
    stream.score = *std::move(score);
    stream.data = Variant::dictionary({{"path", path}, {"files", folder.files}});
    return true;
}

bool load_file(Stream& stream, const std::string& path) { return load(stream, path, {Variant::dictionary({}), true}); }

Variant load_from_file(void* /*instance*/, Arguments given) {
    const std::string path = given[0].text();
    const Variant resources = Variant::singleton("ResourceLoader");
    // An exported game holds the score only as a resource.
    if (!file_access("file_exists", path).flag() && resources.call("exists", {path}).flag()) {
        const Variant loaded = resources.call("load", {path});
        if (Class::instance_of(loaded, stream_type.class_name) != nullptr) return loaded;
    }
    const Variant made = Variant::singleton("ClassDB").call("instantiate", {stream_type.class_name});
    return load_file(*static_cast<Stream*>(Class::instance_of(made, stream_type.class_name)), path) ? made : Variant{};
}

Variant set_data(Stream& stream, Arguments given) {
    if (given[0].call("has", {"path"}).flag())
        load(stream, given[0].call("get", {"path"}).text(), {given[0].call("get", {"files"}), false});
    return {};
}

Variant get_contract(const Stream& stream, Arguments /*given*/) {
    if (stream.score.get() == nullptr) return Variant::dictionary({});
    return Variant::singleton("ClassDB").call("class_call_static", {"JSON", "parse_string", *stream.score.describe()});
}

void instantiate_playback(void* instance, const GDExtensionConstTypePtr* /*arguments*/, GDExtensionTypePtr result) {
    Stream& stream = *static_cast<Stream*>(instance);
    new_playback(stream.score, static_cast<std::uint64_t>(stream.seed),
                 std::exchange(stream.holds_next_playback, false))
        .store(GDEXTENSION_VARIANT_TYPE_OBJECT, result);
}

void answer_yes(void* /*instance*/, const GDExtensionConstTypePtr* /*arguments*/, GDExtensionTypePtr result) {
    *static_cast<GDExtensionBool*>(result) = 1;
}

}  // namespace

void define_stream() {
    Class& stream = Class::define<Stream>(stream_type.class_name, "AudioStream");
    stream.override("_instantiate_playback", 3093715447, instantiate_playback);
    stream.override("_is_monophonic", 36873697, answer_yes);

    const auto add = [&](const char* name, Type result, std::vector<Parameter> parameters, auto body) {
        stream.add(method_of<Stream>(name, result, std::move(parameters), body));
    };
    stream.add({"load_from_file", stream_type, {{"path", text}}, load_from_file, true});
    add("load_score", flag, {{"path", text}},
        [](Stream& self, Arguments given) { return load_file(self, given[0].text()); });
    add("get_report", text, {}, [](const Stream& self, Arguments) { return self.report; });
    add("get_sources", texts, {}, [](const Stream& self, Arguments) { return self.sources; });
    add("get_contract", dictionary, {}, get_contract);
    add("hold_next_playback", nothing, {}, [](Stream& self, Arguments) { return self.holds_next_playback = true; });
    add("get_data", dictionary, {}, [](const Stream& self, Arguments) { return self.data; });
    add("set_data", nothing, {{"data", dictionary}}, set_data);
    add("get_seed", whole, {}, [](const Stream& self, Arguments) { return self.seed; });
    add("set_seed", nothing, {{"seed", whole}},
        [](Stream& self, Arguments given) { return self.seed = given[0].whole(); });
    stream.add_property("data", dictionary, false);
    stream.add_property("seed", whole, true);
}
