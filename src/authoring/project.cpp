#include "authoring/project.hpp"

#include "engine/source.hpp"

namespace attacca::authoring {

std::vector<std::string> Project::inputs() const {
    std::vector<std::string> paths{source.path};
    if (source.packed) return paths;
    for (const auto& [path, clip] : source.clips) paths.push_back(path_beside(source.path, path));
    for (const auto& [path, bytes] : source.other_files) paths.push_back(path_beside(source.path, path));
    return paths;
}

std::unexpected<Error> fail_at(const std::string& path, const std::string& message, Place place) {
    Diagnostics diagnostics{path};
    diagnostics.error(place, message);
    return fail(diagnostics.text());
}

Result<Project> open_project(const std::string& path) {
    const OpenFile open = open_on_disk;
    auto source = read_source(open, path);
    if (!source) return fail_at(path, source.error().message);
    source->streams = true;
    Project project{std::move(*source), nullptr, Diagnostics{path}};
    project.score = compile(project.source, open, project.diagnostics);
    if (!project.score) return fail(project.diagnostics.text());
    return project;
}

std::shared_ptr<Score> try_out(Draft& draft, ScoreSource source) {
    source.text = draft.text;
    source.streams = true;
    Diagnostics diagnostics{source.path};
    auto score = compile(source, open_on_disk, diagnostics);
    draft.diagnostics = diagnostics.text();
    draft.loads = score != nullptr;
    return score;
}

}  // namespace attacca::authoring
