#pragma once

#include <functional>
#include <memory>
#include <string>

#include "commands.hpp"

namespace cli {

// The studio for one score, on this machine's loopback address. The options must outlive it.
class StudioServer {
public:
    explicit StudioServer(const Options& options);
    StudioServer(const StudioServer&) = delete;
    StudioServer& operator=(const StudioServer&) = delete;
    ~StudioServer();

    // Returns the page's address.
    std::string start();
    // Follows the score's files, until it is told that it is over.
    void run(const std::function<bool()>& is_over);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace cli
