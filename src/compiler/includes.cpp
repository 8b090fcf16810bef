// Adds the tables of the files that a score includes.
#include <array>
#include <format>
#include <set>
#include "compiler/build.hpp"

namespace attacca {
namespace {

constexpr auto named_sections = std::to_array<std::string_view>(
    {"segments", "playlists", "states", "players", "parameters", "stingers", "buses", "ducks"});
constexpr auto main_files_own = std::to_array<std::string_view>({"tempo", "meter", "start"});

class Includer {
public:
    Includer(Build& build, Node& whole) : build_(build), whole_(whole), bytes_(std::ssize(build.source.text)) {
        seen_.insert(native_path(path_beside("", build.source.path)).lexically_normal());
        for (const Node& section : whole.children) {
            for (const Node& entry : section.children) names_.try_emplace({section.key, entry.key}, entry.key_place);
        }
    }

    // By value, because merging moves the nodes of the whole.
    void include_all(const Node list, std::size_t depth) {  // NOLINT(performance-unnecessary-value-param)
        for (const Value& path : Value{&list, build_.diagnostics}.items()) include(path, depth);
    }

private:
    void include(const Value& path, std::size_t depth) {
        const auto written = path.text();
        if (!written) return;
        const std::string name = build_.path_from(path, *written);
        const std::string full = path_beside(build_.source.path, name);
        // A file that two others both need is added once.
        if (!seen_.insert(native_path(full).lexically_normal()).second) return;
        if (written->contains('*')) return path.error("'include' takes no wildcards; name each file");
        if (depth > limits::nesting || build_.files.size() > limits::included_files) {
            return path.error(std::format("a score can include up to {} files, nested {} deep", limits::included_files,
                                          limits::nesting));
        }
        const std::string* text = build_.other_file(path);
        if (text == nullptr) return;
        bytes_ += std::ssize(*text);
        if (bytes_ > limits::text_bytes)
            return path.error(
                std::format("with this file the score passes the limit of {} MB", limits::text_bytes >> 20));
        build_.files.push_back(name);
        std::optional<Node> document = parse_toml(*text, build_.diagnostics, build_.diagnostics.add_file(full));
        if (!document || !Value{&*document, build_.diagnostics}.table_of(keys::score)) return;
        for (const Node& section : document->children) merge(section);
        if (const Node* more = document->find("include")) include_all(*more, depth + 1);
    }

    void merge(const Node& section) {
        const Value value{&section, build_.diagnostics};
        if (section.key == "include" || section.key == "format") return;
        if (std::ranges::contains(main_files_own, section.key))
            return value.key_error(
                std::format("'{}' belongs in the score itself, not in a file that it includes", section.key));
        const bool named = std::ranges::contains(named_sections, section.key);
        auto found = std::ranges::find(whole_.children, section.key, &Node::key);
        if (found == whole_.children.end()) {
            found =
                whole_.children.insert(found, named ? Node::of_table(section.key, {}) : Node::of_list(section.key, {}));
        }
        if (!named) return append_items(section, *found);
        if (value.entries().empty()) return;
        for (const Node& entry : section.children) {
            const auto [first, added] = names_.try_emplace({section.key, entry.key}, entry.key_place);
            if (added) found->children.push_back(entry);
            if (added) continue;
            build_.diagnostics.error(entry.key_place, std::format("'{}' is already given on {}", entry.key,
                                                                  build_.line_of(first->second, entry.key_place)));
        }
    }

    static void append_items(const Node& more, Node& list) {
        if (list.kind != Node::Kind::list) list = Node::of_list(list.key, {list});
        if (more.kind != Node::Kind::list) return list.children.push_back(more);
        list.children.insert(list.children.end(), more.children.begin(), more.children.end());
    }

    Build& build_;
    Node& whole_;
    std::int64_t bytes_;
    std::set<std::filesystem::path> seen_;
    std::map<std::pair<std::string, std::string>, Place> names_;
};

}  // namespace

std::optional<Node> read_document(Build& build) {
    std::optional<Node> document = parse_toml(build.source.text, build.diagnostics);
    if (const Node* list = document ? document->find("include") : nullptr)
        Includer{build, *document}.include_all(*list, 1);
    return document;
}

}  // namespace attacca
