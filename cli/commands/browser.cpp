// `graft simulate --browser`

#include <dlfcn.h>
#include <fmt/core.h>

#include <functional>
#include <numeric>
#include <random>

#include "cli/commands/commands.hpp"
#include "cli/options/values.hpp"
#include "cli/process/terminal.hpp"
#include "http/server.hpp"
#include "workbench/live/live_simulator.hpp"

namespace graft::cli {
namespace {

std::unique_ptr<http::Server> listen_on(std::uint64_t port) {
    void* const module = dlopen("libgraft_http.so", RTLD_NOW);
    void* const listen = module != nullptr ? dlsym(module, "graft_listen") : nullptr;
    if (listen == nullptr) {
        throw InputError(
            {}, fmt::format("--browser needs cpp-httplib, and a graft that was built with it ({})", dlerror()));
    }
    std::unique_ptr<http::Server> server;
    if (port <= UINT16_MAX) {
        reinterpret_cast<decltype(&graft_listen)>(listen)(static_cast<int>(port), server);
    }
    if (!server) {
        throw InputError({}, fmt::format("cannot listen on port {}", port));
    }
    return server;
}

/// Any page that the user visits can send requests to this machine, and so can its other users. The token keeps out
/// both. `Host` shows a page whose own name has been pointed at this machine, and `Origin` shows any other.
bool is_from_own_page(const http::Request& request, const std::string& token) {
    // The port is left open, since a tunnel may forward another one.
    const std::string name = request.host.substr(0, request.host.rfind(':'));
    // This takes as long wherever the first wrong letter is.
    const bool has_token =
        request.token.size() == token.size() &&
        std::inner_product(token.begin(), token.end(), request.token.begin(), 0, std::bit_or(), std::bit_xor()) == 0;
    return has_token && (name == "127.0.0.1" || name == "localhost") &&
           request.origin.value_or("http://" + request.host) == "http://" + request.host;
}

}  // namespace

ExitStatus browser_command(const Options& options, const DebugOptions& debug) {
    std::vector<ModelRequest> requests;
    for (const std::string& semantics : split(options.request().semantics, ',')) {
        requests.emplace_back(options.model).semantics = semantics;
    }
    requests.resize(std::max<std::size_t>(requests.size(), 1), options.model);
    Limits limits = options.limits;
    limits.timeout.reset();
    limits.timeout_origin = nullptr;
    std::random_device entropy;
    LiveSimulator simulator(std::move(requests), options.optimisations, limits, debug.seed.value_or(entropy()),
                            options.command_line);

    const std::unique_ptr<http::Server> server = listen_on(debug.port.value_or(0));
    const std::string token = fmt::format("{:08x}{:08x}{:08x}{:08x}", entropy(), entropy(), entropy(), entropy());
    print(fmt::format("Open http://127.0.0.1:{}/?token={}\nCtrl-C ends the simulator.\n", server->port(), token));
    flush_printed();
    const auto answer = [&](const http::Request& request) -> http::Response {
        if (!is_from_own_page(request, token)) {
            return {403, "text/plain", "Open the address that graft has printed.\n"};
        }
        if (request.path != "/") {
            return {404, "text/plain", "There is nothing here.\n"};
        }
        return request.method == "POST" ? http::Response{200, "application/json", simulator.answer(request.body)}
                                        : http::Response{200, "text/html; charset=utf-8", simulator.page()};
    };
    while (!*limits.interrupt) {
        server->serve(std::chrono::milliseconds(100), answer);
    }
    return ExitStatus::clean;
}

}  // namespace graft::cli
