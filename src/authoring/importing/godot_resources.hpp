#pragma once

#include <map>
#include <memory>
#include <string>

#include "authoring/godot_text.hpp"
#include "base/result.hpp"

namespace attacca::authoring {

// An audio stream of Godot's: a file, or a resource with properties.
struct GodotResource {
    // Empty for a file, "missing" for what cannot be found, and "ring" for what holds itself.
    std::string type;
    std::string path;
    nlohmann::json values = nlohmann::json::object();
    // Those of the file that holds it, by the JSON text of a reference.
    std::shared_ptr<std::map<std::string, GodotSection>> neighbours{};
    // Where it is, and where each resource that led to it is.
    std::vector<std::string> chain{};
    // In a scene, the nodes that play other streams of the scene's own.
    std::vector<std::string> other_players{};

    [[nodiscard]] double number(const std::string& key, double otherwise = 0) const;
    [[nodiscard]] int count(const std::string& key, int most) const;
};

// Follows references from one text resource to others, and to the files of its project.
class GodotProject {
public:
    explicit GodotProject(std::string source) : source_(std::move(source)) {}

    // The file's own resource, or in a scene the last adaptive stream.
    static Result<GodotResource> main_resource(std::string_view text, const std::string& path);
    // Its type is "none" if the property is not set.
    GodotResource follow(const GodotResource& owner, const std::string& key);

private:
    [[nodiscard]] GodotResource open(const GodotSection& section, const GodotResource& owner) const;
    [[nodiscard]] std::string on_disk(const std::string& path, const std::string& owner) const;

    std::string source_;
    int followed_ = 0;
};

}  // namespace attacca::authoring
