#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>

// HTTP on this machine's loopback address. listener_httplib.cpp and listener_node.cpp each define it.
namespace cli {

inline constexpr const char* loopback = "127.0.0.1";
inline constexpr std::size_t largest_request = 1 << 20;
inline constexpr std::array<std::pair<const char*, const char*>, 4> response_headers{{
    {"Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cache-Control", "no-store"},
}};

// A header that is not there is empty.
struct Request {
    std::string method;
    std::string path;
    // A POST's body, or else the query's `of`.
    std::string argument;
    std::string host;
    std::string origin;
    std::string fetch_site;
};

struct Reply {
    std::string body;
    // With the charset, cpp-httplib does not spend time on compressing it.
    const char* type = "application/json; charset=utf-8";
    int status = 200;
};

class Listener {
public:
    using Answer = std::function<Reply(const Request&)>;

    // 0 takes any free port.
    explicit Listener(int port);
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    // Waits for the answers that are being made.
    ~Listener();

    // Negative if it could not have the port.
    [[nodiscard]] int port() const { return port_; }
    // `answer` is called on several threads at once.
    void start(const Answer& answer);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
    int port_ = -1;
};

}  // namespace cli
