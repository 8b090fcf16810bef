#include "live.hpp"
#include "staged_file.hpp"
#include "terminal.hpp"

namespace cli {

void play(const Options& options) {
    const std::uint32_t recorded = ATTACCA_RECORD;
    Session session{options, ATTACCA_METERS | (options.record.empty() ? 0 : recorded)};
    session.protect_inputs(options.record);
    if (interrupted()) return;
    std::optional<StagedFile> recording;
    if (!options.record.empty()) recording.emplace(options.record);
    // With no one at the keys to stop it, it plays as long as `render` would.
    const bool bounded = options.seconds || !is_terminal(stdin);
    const auto keep_the_take = [&] {
        if (!recording || session.engine().position().frame == 0) return;
        const auto cues = session.engine().recording();
        require(cues);
        recording->write(*cues);
        recording->commit();
    };
    try {
        perform(options, session, bounded ? std::optional{session.length()} : std::nullopt, {});
    } catch (const Failure&) {
        keep_the_take();
        throw;
    }
    keep_the_take();
}

}  // namespace cli
