#include <filesystem>
#include <format>
#include <print>

#include "draft_files.hpp"
#include "embedded.hpp"
#include "session.hpp"
#include "terminal.hpp"
#include "tools.hpp"

namespace cli {
namespace {

void deliver(const attacca::authoring::Draft& draft, const std::string& path) {
    write_draft(draft, path);
    for (const std::string& line : draft.summary) std::println("{}", printable(line));
    for (const std::string& line : draft.caveats) std::println(stderr, "attacca: warning: {}", printable(line));
    std::print(stderr, "{}", printable(draft.diagnostics));
    if (!draft.loads) throw Failure{std::format("wrote '{}', which will not play until those errors are mended", path)};
    std::println("Wrote {0}. Hear it with 'attacca studio {0}', and check it with 'attacca audit {0}'.",
                 printable(path));
}

}  // namespace

void init(const Options& options) {
    const std::string path = utf8_path((native_path(options.score) / "score.toml").lexically_normal());
    refuse_to_overwrite(path);
    deliver(with_progress([&](const auto& progress) {
                return attacca::authoring::draft_for_folder(options.score, path, progress);
            }),
            path);
}

void schema(const Options& options) {
    if (!options.output.empty() && options.output != "-") return write_schema(options.output);
    std::print("{}", embedded_files().at("schema"));
}

void import_score(const Options& options) {
    if (options.output == "-")
        throw Failure{"a score needs a file, because its paths start from its folder", wrong_call};
    refuse_to_overwrite(options.output);
    deliver(unwrapped(attacca::authoring::import_score(options.score, options.output)), options.output);
}

}  // namespace cli
