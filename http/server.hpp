#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace graft::http {

struct Request {
    std::string method;
    std::string path;
    std::string token;  ///< The parameter of that name.
    std::string host;
    std::optional<std::string> origin;
    std::string body;
};

struct Response {
    int status = 200;
    std::string type;
    std::string body;
};

/// Listens on 127.0.0.1. Its own threads talk to the clients, and hand each request to the thread that serves.
class Server {
public:
    virtual ~Server() = default;

    [[nodiscard]] virtual int port() const = 0;
    /// Answers one request, if one comes in time.
    virtual void serve(std::chrono::milliseconds patience, const std::function<Response(const Request&)>& answer) = 0;
};

}  // namespace graft::http

/// The port 0 stands for any free one. Leaves `server` empty if it cannot listen there.
extern "C" void graft_listen(int port, std::unique_ptr<graft::http::Server>& server);
