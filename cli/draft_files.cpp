#include "draft_files.hpp"

#include <filesystem>
#include <format>

#include "commands.hpp"
#include "embedded.hpp"
#include "staged_file.hpp"

namespace cli {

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

void write_draft(const attacca::authoring::Draft& draft, const std::string& path) {
    StagedFile file{path};
    file.write(draft.text);
    refuse_to_overwrite(path);
    file.commit();
    const fs::path schema = native_path(path).parent_path() / attacca::authoring::schema_file;
    if (std::error_code ignored; !fs::exists(fs::symlink_status(schema, ignored))) write_schema(utf8_path(schema));
}

}  // namespace cli
