#include <httplib.h>

#include <thread>

#include "listener.hpp"

namespace cli {

struct Listener::Parts {
    httplib::Server server;
    std::thread thread;
};

Listener::Listener(int port) : parts_(std::make_unique<Parts>()) {
    httplib::Server& server = parts_->server;
    // Each of a browser's idle connections holds a thread.
    server.new_task_queue = [] { return new httplib::ThreadPool{24}; };
    server.set_keep_alive_max_count(10000).set_keep_alive_timeout(1);
    server.set_tcp_nodelay(true).set_payload_max_length(largest_request);
    // The default would let a second studio take the same port.
    server.set_socket_options([]([[maybe_unused]] socket_t socket) {
#ifndef _WIN32
        const int yes = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
#endif
    });
    server.set_default_headers({response_headers.begin(), response_headers.end()});
    port_ = port == 0 ? server.bind_to_any_port(loopback) : (server.bind_to_port(loopback, port) ? port : -1);
}

Listener::~Listener() {
    if (!parts_->thread.joinable()) return;
    parts_->server.stop();
    parts_->thread.join();
}

// A request is answered only once it has been read, or the body of one that is refused would pass for the next.
void Listener::start(const Answer& answer) {
    const httplib::Server::Handler handler = [answer](const httplib::Request& request, httplib::Response& response) {
        Reply reply = answer({request.method, request.path,
                              request.method == "POST" ? request.body : request.get_param_value("of"),
                              request.get_header_value("Host"), request.get_header_value("Origin"),
                              request.get_header_value("Sec-Fetch-Site")});
        response.status = reply.status;
        response.body = std::move(reply.body);
        response.set_header("Content-Type", reply.type);
    };
    parts_->server.Get(".*", handler).Post(".*", handler);
    parts_->thread = std::thread{[this] { parts_->server.listen_after_bind(); }};
    while (!parts_->server.is_running()) std::this_thread::yield();
}

}  // namespace cli
