#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <thread>

namespace httplib {
class Server;
}

namespace cli {

// A web server that only its own page, on this machine, can use.
class LocalServer {
public:
    struct Reply {
        std::string body;
        // With the charset, cpp-httplib does not spend time on compressing it.
        const char* type = "application/json; charset=utf-8";
    };
    // It is given the query's `of`, or a POST's body. What it throws is sent as the reason for a refusal.
    using Handler = std::function<Reply(const std::string&)>;

    // 0 takes any free port.
    explicit LocalServer(int port);
    LocalServer(const LocalServer&) = delete;
    LocalServer& operator=(const LocalServer&) = delete;
    ~LocalServer();

    void get(const char* path, const Handler& handler);
    void post(const char* path, const Handler& handler);
    // Returns the page's address.
    std::string start();

private:
    std::unique_ptr<httplib::Server> server_;
    int port_;
    std::thread thread_;
};

}  // namespace cli
