#include "http/server.hpp"

#include <httplib.h>

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

namespace graft::http {
namespace {

constexpr const char* loopback = "127.0.0.1";
constexpr std::size_t most_request_bytes = 1U << 16U;

class QueueingServer final : public Server {
public:
    explicit QueueingServer(int port) {
        const auto handler = [this](const httplib::Request& in, httplib::Response& out) { handle(in, out); };
        server_.Get(".*", handler).Post(".*", handler).set_payload_max_length(most_request_bytes);
        server_.set_default_headers({{"Cache-Control", "no-store"},
                                     {"Referrer-Policy", "same-origin"},
                                     {"X-Content-Type-Options", "nosniff"},
                                     {"X-Frame-Options", "DENY"}});
        server_.set_tcp_nodelay(true).set_keep_alive_timeout(1);
        // By default the library lets other programs listen on the same port.
        server_.set_socket_options([](socket_t socket) {
            const int on = 1;
            setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
        });
        port_ = port == 0 ? server_.bind_to_any_port(loopback) : server_.bind_to_port(loopback, port) ? port : -1;
        if (port_ > 0) {
            listener_ = std::async(std::launch::async, [this] { server_.listen_after_bind(); });
        }
    }
    QueueingServer(const QueueingServer&) = delete;
    QueueingServer& operator=(const QueueingServer&) = delete;

    ~QueueingServer() override {
        // `stop` does nothing until the listener runs, and the listener waits for the requests under way.
        while (listener_.valid() && listener_.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) {
            server_.stop();
            serve({}, [](const Request& /*request*/) { return Response{503, "text/plain", "graft has ended.\n"}; });
        }
    }

    [[nodiscard]] int port() const override { return port_; }

    void serve(std::chrono::milliseconds patience, const std::function<Response(const Request&)>& answer) override {
        std::unique_lock lock(mutex_);
        if (arrival_.wait_for(lock, patience, [this] { return !waiting_.empty(); })) {
            Exchange exchange = std::move(waiting_.front());
            waiting_.pop_front();
            lock.unlock();
            exchange.response.set_value(answer(exchange.request));
        }
    }

private:
    struct Exchange {
        Request request;
        std::promise<Response> response;
    };

    void handle(const httplib::Request& in, httplib::Response& out) {
        Exchange exchange{{in.method, in.path, in.get_param_value("token"), in.get_header_value("Host"),
                           in.has_header("Origin") ? std::optional(in.get_header_value("Origin")) : std::nullopt,
                           in.body}};
        std::future<Response> answer = exchange.response.get_future();
        {
            const std::scoped_lock lock(mutex_);
            waiting_.push_back(std::move(exchange));
        }
        arrival_.notify_one();
        const Response response = answer.get();
        // Nothing here is worth fetching in parts, and the library does not check the ranges that a client asks for.
        const_cast<httplib::Request&>(in).ranges.clear();
        out.status = response.status;
        // The library would compress a plain body, which takes seconds for a page and gains nothing on one machine.
        out.set_content_provider(
            response.body.size(), response.type,
            [body = response.body](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
                return offset <= body.size() &&
                       sink.write(body.data() + offset, std::min(length, body.size() - offset));
            });
    }

    httplib::Server server_;
    int port_ = -1;
    std::mutex mutex_;
    std::condition_variable arrival_;
    std::deque<Exchange> waiting_;
    std::future<void> listener_;
};

}  // namespace
}  // namespace graft::http

void graft_listen(int port, std::unique_ptr<graft::http::Server>& server) {
    server = std::make_unique<graft::http::QueueingServer>(port);
    if (server->port() <= 0) {
        server.reset();
    }
}
