#include "studio_server.hpp"

#include <atomic>
#include <nlohmann/json.hpp>
#include <thread>

#include "audition.hpp"
#include "embedded.hpp"
#include "local_server.hpp"
#include "page.hpp"
#include "render.hpp"

namespace cli {
namespace {

using namespace attacca::authoring;
using Json = Audition::Json;

// The audit of the newest edition, made when it is first asked for.
class Audits {
public:
    explicit Audits(std::string path) : path_(std::move(path)) {}

    std::shared_ptr<const Audit> of(int edition) {
        const std::scoped_lock lock{lock_};
        if (newest_ && edition == edition_) return newest_;
        auto made = attacca::authoring::audit(path_, [this](double) {
            if (closing_) throw Failure{"the studio is closing"};
        });
        if (!made) throw Failure{made.error().message};
        edition_ = edition;
        return newest_ = std::make_shared<Audit>(std::move(*made));
    }

    void close() { closing_ = true; }

private:
    std::string path_;
    std::atomic<bool> closing_{false};
    std::mutex lock_;
    std::shared_ptr<const Audit> newest_;
    int edition_ = 0;
};

void serve_page(LocalServer& server) {
    const auto serve = [&](const char* path, const char* name, const char* type) {
        server.get(path, [=](auto&) { return Reply{std::string{embedded_files().at(name)}, type}; });
    };
    serve("/", "studio/index.html", "text/html; charset=utf-8");
    serve("/served.js", "studio/served.js", "application/javascript; charset=utf-8");
    serve("/studio.css", "studio/studio.css", "text/css");
}

void serve_music(LocalServer& server, Audition& audition, const Options& options) {
    server.get("/model", [&](auto&) { return Reply{json_text(model_of(*audition.edition().score, options))}; });
    server.get("/status", [&](auto&) { return Reply{json_text(audition.status())}; });
    server.get("/waveform", [&](auto& file) { return Reply{json_text(waveform_of(*audition.edition().score, file))}; });
    if (page_is_the_device())
        server.get("/audio",
                   [&](auto& page) { return Reply{audition.render_for(std::stod(page)), "application/octet-stream"}; });
    const auto obey = [&](const char* path, const std::function<void(const Json&)>& action) {
        server.post(path, [action](auto& body) {
            action(Json::parse(body));
            return Reply{"null"};
        });
    };
    obey("/send", [&](auto& commands) { audition.send(commands); });
    obey("/restart", [&](auto& commands) { audition.restart(commands, false); });
    obey("/record", [&](auto& commands) { audition.restart(commands, true); });
    obey("/stop-recording", [&](auto&) { audition.stop_recording(); });
}

void serve_results(LocalServer& server, Audition& audition, Audits& audits, const Options& options) {
    server.get("/audit", [&](auto&) {
        // It reads the files, which may have been edited since the recording began.
        if (audition.status()["recording"]) throw Failure{"The audit waits until you stop recording."};
        return Reply{audits.of(audition.edition().number)->json()};
    });
    server.get("/excerpt", [&](auto& number) {
        const auto audit = audits.of(audition.edition().number);
        return Reply{audit->findings.at(std::stoul(number)).excerpt().as_ogg(), "audio/ogg"};
    });
    server.get("/take.txt", [&](auto&) { return Reply{audition.take().cues, "text/plain; charset=utf-8"}; });
    server.get("/take.wav", [&](auto&) {
        const Audition::Take take = audition.take();
        return Reply{rendered_wav(options, take.score, take.cues, take.seconds), "audio/wav"};
    });
}

}  // namespace

struct StudioServer::Parts {
    explicit Parts(const Options& options) : audits(options.score), server(options.port) { audition.emplace(options); }

    Audits audits;
    // It comes after the port has been had, and outlives the requests.
    std::optional<Audition> audition;
    LocalServer server;
};

StudioServer::StudioServer(const Options& options) : parts_(std::make_unique<Parts>(options)) {
    serve_page(parts_->server);
    serve_music(parts_->server, *parts_->audition, options);
    serve_results(parts_->server, *parts_->audition, parts_->audits, options);
}

StudioServer::~StudioServer() { parts_->audits.close(); }

std::string StudioServer::start() { return parts_->server.start(); }

void StudioServer::run(const std::function<bool()>& is_over) {
    while (!is_over()) {
        parts_->audition->keep_up();
        std::this_thread::sleep_for(std::chrono::milliseconds{50});
    }
}

}  // namespace cli
