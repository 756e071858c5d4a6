#include "runtime/head_start.hpp"

namespace ck::runtime {

void with_head_start(hipStream_t /*stream*/, const std::function<void()>& enqueue) { enqueue(); }

}  // namespace ck::runtime
