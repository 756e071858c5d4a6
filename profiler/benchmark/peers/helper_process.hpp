// A child process that answers each line on its standard input, which is a socket, with one line.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace ck::profiler {

class HelperProcess {
  public:
    /// Whatever the child prints goes to our standard error.
    explicit HelperProcess(std::vector<std::string> command);
    HelperProcess(const HelperProcess&) = delete;
    HelperProcess& operator=(const HelperProcess&) = delete;
    /// Closes the socket, which tells the child to end, and waits for it.
    ~HelperProcess();

    /// Throws if the child has ended.
    std::string ask(const std::string& request);

  private:
    std::string name_;
    int socket_ = -1;
    pid_t child_ = 0;
};

}  // namespace ck::profiler
