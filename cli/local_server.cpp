#include "local_server.hpp"

#include <format>

#include "commands.hpp"

namespace cli {
namespace {

bool is_our_own(const Request& request, int port) {
    const std::string suffix = port == 80 ? "" : std::format(":{}", port);
    if (request.host != loopback + suffix && request.host != "localhost" + suffix) return false;
    if (!request.origin.empty() && request.origin != "http://" + request.host) return false;
    // Another site's <img> or <audio> sends no Origin. A link to the page itself is harmless.
    const std::string& site = request.fetch_site;
    return request.path == "/" || site.empty() || site == "same-origin" || site == "none";
}

}  // namespace

LocalServer::LocalServer(int port) : listener_(port) {
    if (listener_.port() < 0) throw Failure{std::format("cannot listen on port {}; is another studio using it?", port)};
}

Reply LocalServer::answer(const Request& request) const {
    constexpr const char* plain = "text/plain; charset=utf-8";
    if (!is_our_own(request, listener_.port())) return {"", plain, 403};
    const auto handler = handlers_.find({request.method, request.path});
    if (handler == handlers_.end()) return {"", plain, 404};
    try {
        return handler->second(request.argument);
    } catch (const std::exception& error) {
        return {error.what(), plain, 400};
    }
}

std::string LocalServer::start() {
    listener_.start([this](const Request& request) { return answer(request); });
    return std::format("http://{}:{}/", loopback, listener_.port());
}

}  // namespace cli
