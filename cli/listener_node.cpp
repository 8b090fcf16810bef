// Node's own server takes the requests, on the main thread. Threads of ours each wait for one, and answer it.
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <thread>
#include <vector>

#include "listener.hpp"

// node.js has these. Each returns only once its promise has settled.
extern "C" {
int node_listen(const char* address, int port, const char* headers, std::size_t largest);
// The request as JSON, to be freed; or null once the server has closed.
char* node_next_request();
void node_reply(int id, int status, const char* type, const char* body, std::size_t size);
void node_stop_listening();
}

namespace cli {
namespace {

// An audit, a waveform and a take may each hold one for a while, and the music must still be served.
constexpr int answering_threads = 6;

void serve(const Listener::Answer& answer) {
    while (const std::unique_ptr<char, decltype(&std::free)> text{node_next_request(), std::free}) {
        const auto it = nlohmann::json::parse(text.get());
        const Reply reply = answer({it["method"], it["path"], it["argument"], it["host"], it["origin"], it["site"]});
        node_reply(it["id"], reply.status, reply.type, reply.body.data(), reply.body.size());
    }
}

}  // namespace

struct Listener::Parts {
    std::vector<std::jthread> threads;
};

Listener::Listener(int port)
    : parts_(std::make_unique<Parts>()),
      port_(node_listen(loopback, port, nlohmann::json(response_headers).dump().c_str(), largest_request)) {}

Listener::~Listener() { node_stop_listening(); }

void Listener::start(const Answer& answer) {
    for (int count = 0; count < answering_threads; ++count) parts_->threads.emplace_back(serve, answer);
}

}  // namespace cli
