#include "common/op.hpp"
#include "ops/gemm.hpp"

namespace ck::profiler {

const std::vector<Op>& all_ops() {
    static const std::vector<Op> kOps = [] {
        std::vector<Op> ops;
        add_gemm_ops(ops);
        return ops;
    }();
    return kOps;
}

}  // namespace ck::profiler
