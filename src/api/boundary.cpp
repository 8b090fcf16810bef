#include "api/boundary.hpp"

#include <cstdlib>
#include <format>

#include "base/text.hpp"

namespace attacca::api {
namespace {

// Plain bytes, so that a thread has nothing to destroy after the library has been unloaded.
using ThreadsText = std::array<char, 2048>;
thread_local ThreadsText last_error{};
thread_local ThreadsText last_warning{};

void keep_text(std::string_view message, ThreadsText& into) noexcept {
    message = trimmed(message);
    std::size_t length = std::min(message.size(), into.size() - 1);
    // Not in the middle of a character.
    while (length < message.size() && length > 0 && (static_cast<unsigned char>(message[length]) & 0xC0U) == 0x80U)
        --length;
    *std::copy_n(message.begin(), length, into.begin()) = '\0';
}

class GameFile final : public File {
public:
    GameFile(const attacca_files& files, const std::string& path)
        : files_(files), handle_(files.open(files.user, path.c_str(), &size_)) {}
    ~GameFile() override {
        if (is_open()) files_.close(files_.user, handle_);
    }

    [[nodiscard]] bool is_open() const { return handle_ != nullptr; }
    [[nodiscard]] std::int64_t size() const override {
        return static_cast<std::int64_t>(std::min<std::uint64_t>(size_, INT64_MAX));
    }

    bool read(std::int64_t offset, std::span<std::byte> into) override {
        for (auto at = static_cast<std::uint64_t>(offset); !into.empty();) {
            const std::uint64_t count = files_.read(files_.user, handle_, at, into.data(), into.size());
            if (count == 0 || count > into.size()) return false;
            into = into.subspan(static_cast<std::size_t>(count));
            at += count;
        }
        return true;
    }

private:
    attacca_files files_;
    std::uint64_t size_ = 0;
    void* handle_;
};

struct Report : attacca_report {
    explicit Report(const Diagnostics& source) : attacca_report{}, kept(source), printed(source.text()) {
        for (const Diagnostic& each : kept.list()) {
            entries.push_back({each.is_error ? 1 : 0, each.place.line, each.place.column, each.message.c_str()});
            paths.push_back(kept.file(each.place).c_str());
        }
        static_cast<attacca_report&>(*this) = {kept.file().c_str(), printed.c_str(), entries.data(),
                                               static_cast<std::uint32_t>(entries.size()), paths.data()};
    }

    Diagnostics kept;
    std::string printed;
    std::vector<attacca_diagnostic> entries;
    std::vector<const char*> paths;
};

}  // namespace

attacca_names NameList::view() {
    pointers_.resize(names_.size());
    std::ranges::transform(names_, pointers_.begin(), [](const std::string& name) { return name.c_str(); });
    return {pointers_.data(), static_cast<std::uint32_t>(pointers_.size())};
}

attacca_result report_failure(attacca_result code, std::string_view message) noexcept {
    keep_text(message, last_error);
    return code;
}

void report_warnings(std::span<const std::string> lines) { keep_text(joined(lines, "\n"), last_warning); }

attacca_result code_of(const Result<>& result) noexcept {
    if (result) return ATTACCA_OK;
    static_assert(static_cast<int>(Fault::queue_full) + 1 == ATTACCA_QUEUE_FULL);
    return report_failure(static_cast<attacca_result>(result.error().fault) + 1, result.error().message);
}

std::unexpected<Error> unsized(std::uint32_t size) {
    return fail(std::format("a struct's 'size' is {}; set it to the struct's sizeof", size), Fault::bad_argument);
}

Result<> hand_over(const Result<std::string>& text, char** into) {
    if (!text) return pass_on(text);
    *into = new char[text->size() + 1];
    std::memcpy(*into, text->c_str(), text->size() + 1);
    return {};
}

Result<OpenFile> opener_for(const attacca_files* files) {
    if (files == nullptr) return open_on_disk;
    const auto copy = read_sized(files);
    if (!copy) return pass_on(copy);
    if (copy->open == nullptr || copy->read == nullptr || copy->close == nullptr) {
        return fail("attacca_files needs 'open', 'read' and 'close'", Fault::bad_argument);
    }
    return [callbacks = *copy](const std::string& path) -> Result<std::unique_ptr<File>> {
        auto file = std::make_unique<GameFile>(callbacks, path);
        if (!file->is_open()) return fail(std::format("the game's file callback could not open '{}'", path));
        return file;
    };
}

bool may_stream(const attacca_files* files) {
    return files == nullptr || read_sized(files).value_or(attacca_files{}).streams != 0;
}

Result<Clock> clock_for(std::uint32_t rate) {
    if (rate == 0) return Clock{};
    if (rate >= limits::lowest_output_rate && rate <= limits::highest_rate) return Clock{static_cast<int>(rate)};
    return fail(std::format("the rate must be from {} to {} Hz, not {}", limits::lowest_output_rate,
                            limits::highest_rate, rate),
                Fault::bad_argument);
}

Result<std::vector<std::string>> strings_of(attacca_names names) {
    const std::span items{names.items, names.items != nullptr ? names.count : 0};
    if (items.size() != names.count || std::ranges::count(items, nullptr) > 0) {
        return fail("a list of names is null, or holds a null", Fault::bad_argument);
    }
    return std::vector<std::string>(items.begin(), items.end());
}

Result<NamedSituation> named_situation(const attacca_situation* given) {
    const auto situation = read_sized(given);
    if (!situation) return pass_on(situation);
    auto tags = strings_of(situation->tags);
    if (!tags) return pass_on(tags);
    NamedSituation named{text_or_empty(situation->state), {}, std::move(*tags)};
    for (std::uint32_t index = 0; index < situation->setting_count; ++index) {
        if (situation->settings == nullptr || situation->settings[index].parameter == nullptr) {
            return fail("a setting is null, or names no parameter", Fault::bad_argument);
        }
        named.settings.emplace_back(situation->settings[index].parameter, situation->settings[index].value);
    }
    return named;
}

Result<> conclude(const Diagnostics& diagnostics, const attacca_report** report) {
    if (report != nullptr) *report = new Report{diagnostics};
    if (diagnostics.errors() > 0) return fail(diagnostics.text());
    return {};
}

}  // namespace attacca::api

const char* attacca_version() { return ATTACCA_VERSION; }

const char* attacca_result_text(attacca_result result) {
    static constexpr std::array texts{"success",       "bad argument",
                                      "unknown name",  "faulty or missing input",
                                      "queue is full", "out of memory or threads"};
    return result >= 0 && result < std::ssize(texts) ? texts[static_cast<std::size_t>(result)] : "unknown result";
}

const char* attacca_last_error() { return attacca::api::last_error.data(); }

const char* attacca_last_warning() { return attacca::api::last_warning.data(); }

// NOLINTNEXTLINE(readability-non-const-parameter): it frees the text
void attacca_text_free(char* text) { delete[] text; }

void attacca_report_free(const attacca_report* report) { delete static_cast<const attacca::api::Report*>(report); }
