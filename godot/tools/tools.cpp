#include "tools.hpp"

#include <atomic>
#include <memory>
#include <thread>

#include "classes.hpp"
#include "draft_files.hpp"
#include "staged_file.hpp"
#include "studio_server.hpp"

using namespace godot;
using namespace attacca::authoring;

namespace {

struct Studio {
    explicit Studio(const std::string& score) : options{.score = score} {}

    cli::Options options;
    cli::StudioServer server{options};
    std::string address = server.start();
    std::jthread keeper{[this](const std::stop_token& stop) { server.run([&] { return stop.stop_requested(); }); }};
};

// Each call blocks, so the editor makes it on another thread and watches the progress.
struct Tools {
    std::atomic<double> share{0};
    std::atomic<bool> cancelled{false};
    std::unique_ptr<Studio> studio;

    Progress progress() {
        return [this](double done) {
            if (cancelled) throw cli::Failure{"It was cancelled, and nothing was written."};
            share = done;
        };
    }
};

template <class T>
T required(attacca::Result<T> result) {
    if (!result) throw cli::Failure{result.error().message};
    return std::move(*result);
}

std::string deliver(const Draft& draft, const std::string& path) {
    cli::write_draft(draft, path);
    std::string said;
    for (const std::string& line : draft.summary) said += line + '\n';
    for (const std::string& line : draft.caveats) said += "Warning: " + line + '\n';
    return said + draft.diagnostics;
}

std::string draft(Tools& tools, Arguments given) {
    const std::string path = given[1].text();
    cli::refuse_to_overwrite(path);
    return deliver(required(draft_for_folder(given[0].text(), path, tools.progress())), path);
}

std::string convert(Tools& /*tools*/, Arguments given) {
    const std::string path = given[1].text();
    cli::refuse_to_overwrite(path);
    return deliver(required(import_score(given[0].text(), path)), path);
}

std::string audit_score(Tools& tools, Arguments given) {
    const Audit result = required(audit(given[0].text(), tools.progress()));
    cli::StagedFile page{given[1].text()};
    page.write(result.html());
    page.commit();
    return result.json();
}

std::string pack_score(Tools& tools, Arguments given) {
    const PackOptions options{
        .codec = static_cast<PackOptions::Codec>(given[2].whole()),
        .streaming = given[3].flag() ? PackOptions::Streaming::always : PackOptions::Streaming::never,
        .permissive = given[4].flag(),
    };
    const std::string path = given[1].text();
    cli::StagedFile bank{path};
    required(pack(
        given[0].text(), options, [&](const std::string& input) { cli::protect(input, path); },
        [&](std::string_view bytes) { bank.write(bytes); }, tools.progress()));
    bank.commit();
    return "";
}

std::string open_studio(Tools& tools, Arguments given) {
    tools.studio = std::make_unique<Studio>(given[0].text());
    return tools.studio->address;
}

template <auto Job>
Variant outcome_of(Tools& tools, Arguments given) {
    try {
        return Variant::dictionary({{"ok", true}, {"text", Job(tools, given)}});
    } catch (const std::exception& error) {
        return Variant::dictionary({{"ok", false}, {"text", error.what()}});
    }
}

}  // namespace

void define_tools() {
    Class& tools = Class::define<Tools>("AttaccaNativeTools", "RefCounted");
    tools.add<Tools>("draft", dictionary, {{"folder", text}, {"score", text}}, outcome_of<draft>);
    tools.add<Tools>("convert", dictionary, {{"resource", text}, {"score", text}}, outcome_of<convert>);
    tools.add<Tools>("audit", dictionary, {{"score", text}, {"page", text}}, outcome_of<audit_score>);
    tools.add<Tools>("pack", dictionary,
                     {{"score", text}, {"bank", text}, {"codec", whole}, {"streams", flag}, {"permissive", flag}},
                     outcome_of<pack_score>);
    // It stays open until this object is freed.
    tools.add<Tools>("open_studio", dictionary, {{"score", text}}, outcome_of<open_studio>);
    tools.add<Tools>("get_progress", number, {}, [](const Tools& self, Arguments) { return self.share.load(); });
    tools.add<Tools>("cancel", nothing, {}, [](Tools& self, Arguments) { return self.cancelled = true; });
}
