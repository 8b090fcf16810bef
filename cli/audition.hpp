#pragma once

#include <memory>
#include <mutex>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "device.hpp"
#include "watcher.hpp"

namespace cli {

// The studio's music: a score that follows its files, playing on the sound device. Any thread may call it.
class Audition {
public:
    using Json = nlohmann::ordered_json;
    using SharedScore = std::shared_ptr<const attacca::Score>;

    // A performance, with the score as it was then.
    struct Take {
        SharedScore score;
        std::string cues;
        double seconds = 0;
    };
    struct Edition {
        SharedScore score;
        int number = 0;
    };

    explicit Audition(const Options& options);
    Audition(const Audition&) = delete;
    Audition& operator=(const Audition&) = delete;
    ~Audition();

    // Reloads what has been saved, and copes with a device that has gone. For one thread only.
    void keep_up();

    [[nodiscard]] Edition edition() const;
    [[nodiscard]] Json status() const;
    // The next block as interleaved floats, where the page is the device. Of several pages, it is for the highest
    // number.
    [[nodiscard]] std::string render_for(double page);
    void send(const Json& commands) const;
    // Starts afresh, with these commands in force from the first frame.
    void restart(const Json& commands, bool recording);
    void stop_recording();
    [[nodiscard]] Take take() const;

private:
    void open_device();
    void finish_take();

    const Options& options_;
    // `changing_` is held through slow changes of the score or the engine, and `lock_` only to publish them.
    std::mutex changing_;
    mutable std::mutex lock_;
    std::string report_;
    Edition edition_;
    Watcher watcher_;
    attacca::Engine engine_;
    std::optional<Device> device_;
    bool audible_ = true;
    bool refused_ = false;
    bool recording_ = false;
    double newest_page_ = 0;
    Take take_;
};

}  // namespace cli
