#include "authoring/importing/godot_resources.hpp"

#include <algorithm>
#include <filesystem>

#include "authoring/project.hpp"

namespace attacca::authoring {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

// Each of a few resources may refer to the next many times over.
constexpr int most_followed = 20000;

std::string text_in(const json& table, const char* key) {
    const auto found = table.find(key);
    return found != table.end() && found->is_string() ? found->get<std::string>() : "";
}

}  // namespace

double GodotResource::number(const std::string& key, double otherwise) const {
    const auto found = values.find(key);
    return found != values.end() && found->is_number() ? found->get<double>() : otherwise;
}

int GodotResource::count(const std::string& key, int most) const {
    return static_cast<int>(std::clamp<double>(number(key), 0, most));
}

Result<GodotResource> GodotProject::main_resource(std::string_view text, const std::string& path) {
    Diagnostics diagnostics{path};
    const std::vector<GodotSection> sections = parse_godot_text(text, diagnostics);
    if (sections.empty()) return diagnostics.errors() > 0 ? fail(diagnostics.text()) : fail_at(path, "it is empty");
    GodotResource main{"", path};
    main.neighbours = std::make_shared<std::map<std::string, GodotSection>>();
    for (const GodotSection& section : sections) {
        const std::string type =
            text_in(section.kind == "resource" ? sections.front().attributes : section.attributes, "type");
        const bool adaptive =
            type == "AudioStreamInteractive" || type == "AudioStreamSynchronized" || type == "AudioStreamPlaylist";
        if (section.kind == "resource" || (section.kind == "sub_resource" && adaptive)) {
            main.type = type;
            main.values = section.values;
            main.chain = {section.kind == "resource" ? path : path + ':' + std::to_string(section.line)};
        }
        if (!section.attributes.contains("id")) continue;
        const json reference{{"call", section.kind == "ext_resource" ? "ExtResource" : "SubResource"},
                             {"with", {section.attributes["id"]}}};
        (*main.neighbours)[reference.dump()] = section;
    }
    for (const GodotSection& section : sections) {
        const auto played = main.neighbours->find(section.values.value("stream", json{}).dump());
        if (section.kind == "node" && played != main.neighbours->end() && played->second.kind == "sub_resource" &&
            played->second.values != main.values)
            main.other_players.push_back(text_in(section.attributes, "name"));
    }
    if (!main.type.starts_with("AudioStream"))
        return fail_at(path, "it holds no AudioStreamInteractive, AudioStreamSynchronized or AudioStreamPlaylist");
    return main;
}

// With no project.godot to go by, the root is the folder from which the path leads to something.
std::string GodotProject::on_disk(const std::string& path, const std::string& owner) const {
    constexpr std::string_view scheme = "res://";
    if (!path.starts_with(scheme)) return path_beside(owner, path);
    const fs::path relative = native_path(path.substr(scheme.size()));
    const fs::path home = fs::absolute(native_path(source_)).lexically_normal().parent_path();
    std::error_code ignored;
    std::optional<fs::path> likely;
    for (fs::path folder = home;; folder = folder.parent_path()) {
        if (fs::exists(folder / "project.godot", ignored)) return utf8_path(folder / relative);
        if (!likely && fs::is_directory((folder / relative).parent_path(), ignored)) likely = folder / relative;
        if (folder == folder.parent_path()) return utf8_path(likely.value_or(home / relative.filename()));
    }
}

GodotResource GodotProject::follow(const GodotResource& owner, const std::string& key) {
    const json reference = owner.values.value(key, json{});
    if (reference.is_null()) return {"none", ""};
    const auto found = owner.neighbours->find(reference.dump());
    if (found == owner.neighbours->end()) return {"missing", key};
    if (++followed_ > most_followed) return {"missing", owner.path};
    GodotResource resource = open(found->second, owner);
    if (std::ranges::find_first_of(owner.chain, resource.chain) != owner.chain.end()) return {"ring", resource.path};
    resource.chain.insert(resource.chain.end(), owner.chain.begin(), owner.chain.end());
    return resource;
}

GodotResource GodotProject::open(const GodotSection& section, const GodotResource& owner) const {
    if (section.kind == "sub_resource") {
        const std::string type = text_in(section.attributes, "type");
        return {type.empty() ? "missing" : type,
                owner.path,
                section.values,
                owner.neighbours,
                {owner.path + ':' + std::to_string(section.line)}};
    }
    const std::string path = on_disk(text_in(section.attributes, "path"), owner.path);
    if (!path.ends_with(".tres"))
        return {path.ends_with(".res") ? "binary resource" : "", path, import_settings_of(path)};
    return read_text(open_on_disk, path)
        .and_then([&](const std::string& text) { return main_resource(text, path); })
        .value_or(GodotResource{"missing", path});
}

}  // namespace attacca::authoring
