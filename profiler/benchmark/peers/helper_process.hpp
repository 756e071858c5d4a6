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

    /// These throw if the child has ended. Each request must be heard before the next is told.
    void tell(const std::string& request);
    std::string hear();

  private:
    std::size_t bytes_moved(ssize_t result) const;

    std::string name_;
    int socket_ = -1;
    pid_t child_ = 0;
};

}  // namespace ck::profiler
