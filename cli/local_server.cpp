#include "local_server.hpp"

#include <httplib.h>

#include <format>

#include "commands.hpp"

namespace cli {
namespace {

constexpr const char* loopback = "127.0.0.1";

bool is_our_own(const httplib::Request& request, int port) {
    const std::string host = request.get_header_value("Host");
    const std::string suffix = port == 80 ? "" : std::format(":{}", port);
    if (host != loopback + suffix && host != "localhost" + suffix) return false;
    if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host) return false;
    // Another site's <img> or <audio> sends no Origin. A link to the page itself is harmless.
    const std::string site = request.get_header_value("Sec-Fetch-Site");
    return request.path == "/" || site.empty() || site == "same-origin" || site == "none";
}

// Strangers are turned away only once their request has been read, or its body would pass for the next request.
httplib::Server::Handler adapted(const LocalServer::Handler& handler, int port) {
    return [handler, port](const httplib::Request& request, httplib::Response& response) {
        if (!is_our_own(request, port)) {
            response.status = 403;
            return;
        }
        try {
            LocalServer::Reply reply = handler(request.method == "POST" ? request.body : request.get_param_value("of"));
            response.body = std::move(reply.body);
            response.set_header("Content-Type", reply.type);
        } catch (const std::exception& error) {
            response.status = 400;
            response.set_content(error.what(), "text/plain; charset=utf-8");
        }
    };
}

}  // namespace

LocalServer::LocalServer(int port) : server_(std::make_unique<httplib::Server>()), port_(port) {
    // Each of a browser's idle connections holds a thread.
    server_->new_task_queue = [] { return new httplib::ThreadPool{24}; };
    server_->set_keep_alive_max_count(10000).set_keep_alive_timeout(1);
    server_->set_tcp_nodelay(true).set_payload_max_length(1 << 20);
    // The default would let a second studio take the same port.
    server_->set_socket_options([]([[maybe_unused]] socket_t socket) {
#ifndef _WIN32
        const int yes = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
#endif
    });
    server_->set_default_headers(
        {{"Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'"},
         {"Cross-Origin-Resource-Policy", "same-origin"},
         {"X-Content-Type-Options", "nosniff"},
         {"Cache-Control", "no-store"}});
    port_ = port == 0 ? server_->bind_to_any_port(loopback) : (server_->bind_to_port(loopback, port) ? port : -1);
    if (port_ < 0) throw Failure{std::format("cannot listen on port {}; is another studio using it?", port)};
}

LocalServer::~LocalServer() {
    if (!thread_.joinable()) return;
    server_->stop();
    thread_.join();
}

void LocalServer::get(const char* path, const Handler& handler) { server_->Get(path, adapted(handler, port_)); }

void LocalServer::post(const char* path, const Handler& handler) { server_->Post(path, adapted(handler, port_)); }

std::string LocalServer::start() {
    thread_ = std::thread{[this] { server_->listen_after_bind(); }};
    while (!server_->is_running()) std::this_thread::yield();
    return std::format("http://{}:{}/", loopback, port_);
}

}  // namespace cli
