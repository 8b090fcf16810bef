#include <filesystem>
#include <format>
#include <print>

#include "embedded.hpp"
#include "session.hpp"
#include "staged_file.hpp"
#include "terminal.hpp"
#include "tools.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;

void refuse_to_overwrite(const std::string& path) {
    std::error_code ignored;
    if (fs::exists(fs::symlink_status(native_path(path), ignored)))
        throw Failure{std::format("'{}' exists, and is left as it is; move it away to get a new one", path)};
}

void write_schema(const std::string& path) {
    StagedFile file{path};
    file.write(embedded_files().at("schema"));
    file.commit();
}

void deliver(const attacca::authoring::Draft& draft, const std::string& path) {
    StagedFile file{path};
    file.write(draft.text);
    refuse_to_overwrite(path);
    file.commit();
    const fs::path schema = native_path(path).parent_path() / attacca::authoring::schema_file;
    if (std::error_code ignored; !fs::exists(fs::symlink_status(schema, ignored))) write_schema(utf8_path(schema));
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
