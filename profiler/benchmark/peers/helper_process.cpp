#include "benchmark/peers/helper_process.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <system_error>

#include "common/text.hpp"

namespace ck::profiler {

HelperProcess::HelperProcess(std::vector<std::string> command) : name_(join(command, " ")) {
    std::vector<char*> words(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i) words[i] = command[i].data();

    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot make a socket");
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    const int error = posix_spawnp(&child_, words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    socket_ = ends[0];
    if (error != 0) {
        close(socket_);
        throw std::system_error(error, std::generic_category(), "cannot start " + command[0]);
    }
}

HelperProcess::~HelperProcess() {
    close(socket_);
    waitpid(child_, nullptr, 0);
}

std::size_t HelperProcess::bytes_moved(ssize_t result) const {
    if (result <= 0) throw std::runtime_error("`" + name_ + "` has ended: see its message above");
    return static_cast<std::size_t>(result);
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the child.
void HelperProcess::tell(const std::string& request) {
    const std::string line = request + '\n';
    for (std::size_t sent = 0; sent < line.size();) {
        sent += bytes_moved(send(socket_, &line[sent], line.size() - sent, MSG_NOSIGNAL));
    }
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the child.
std::string HelperProcess::hear() {
    std::string reply;
    std::array<char, 4096> chunk{};
    while (!reply.ends_with('\n')) {
        reply.append(chunk.data(), bytes_moved(recv(socket_, chunk.data(), chunk.size(), 0)));
    }
    return reply;
}

}  // namespace ck::profiler
