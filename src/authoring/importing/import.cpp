#include <algorithm>
#include <cmath>
#include <filesystem>
#include <format>

#include "authoring/importing/importers.hpp"
#include "authoring/project.hpp"
#include "base/text.hpp"

namespace attacca::authoring {

void Import::lose(const std::string& what) {
    constexpr std::size_t most_listed = 200;
    if (losses.size() < most_listed && std::ranges::count(losses, what) == 0) losses.push_back(what);
}

std::string Import::from_score(const std::string& path) const {
    const auto whole = [](const std::string& each) {
        return std::filesystem::absolute(native_path(each)).lexically_normal();
    };
    return utf8_path(whole(path.empty() ? "." : path).lexically_proximate(whole(destination).parent_path()));
}

std::string level_text(double decibels) {
    return number(std::round(100 * std::clamp(decibels, -60.0, limits::loudest_db)) / 100);
}

Result<Draft> import_text(std::string_view text, const std::string& source, const std::string& path) {
    if (text.starts_with("RSRC") || text.starts_with("RSCC"))
        return fail_at(source, "it is a binary resource; save it from Godot as .tres");
    const std::size_t first = text.find_first_of("<[");
    const bool is_xml = first != std::string_view::npos && text[first] == '<';
    if (!is_xml && !text.contains("[gd_"))
        return fail_at(source, "it is neither a Godot text resource nor an OAML .defs file");
    Import import{source, path};
    if (const Result<> done = is_xml ? import_oaml(text, import) : import_godot(text, import); !done)
        return pass_on(done);

    ScoreText score;
    score.comment(std::format("Made by 'attacca import' from {}.", utf8_path(native_path(source).filename())));
    for (const std::string& loss : import.losses) score.comment("Not carried over: " + loss);
    score.put("format", number(score_format));
    if (!import.start.empty()) score.put("start", in_quotes(import.start));
    for (const ScoreText* part : {&import.settings, &import.music, &import.states, &import.transitions})
        score.append(*part);
    Draft draft{with_schema(score.text())};
    for (const std::string& loss : import.losses) draft.caveats.push_back("not carried over: " + loss);
    return draft;
}

Result<Draft> import_score(const std::string& source, const std::string& path) {
    const auto text = read_text(open_on_disk, source);
    if (!text) return fail_at(source, "cannot read it: " + text.error().message);
    return import_text(*text, source, path).transform([&](Draft draft) {
        if (const auto score = try_out(draft, {path, ""}))
            draft.summary.push_back(std::format("states: {}", joined(score->states.names(), ", ")));
        return draft;
    });
}

}  // namespace attacca::authoring
