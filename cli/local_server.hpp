#pragma once

#include <map>

#include "listener.hpp"

namespace cli {

// A web server that only its own page, on this machine, can use.
class LocalServer {
public:
    // It is given the query's `of`, or a POST's body. What it throws is sent as the reason for a refusal.
    using Handler = std::function<Reply(const std::string&)>;

    // 0 takes any free port.
    explicit LocalServer(int port);

    void get(const char* path, const Handler& handler) { handlers_[{"GET", path}] = handler; }
    void post(const char* path, const Handler& handler) { handlers_[{"POST", path}] = handler; }
    // Returns the page's address.
    std::string start();

private:
    [[nodiscard]] Reply answer(const Request& request) const;

    std::map<std::pair<std::string, std::string>, Handler> handlers_;
    Listener listener_;
};

}  // namespace cli
