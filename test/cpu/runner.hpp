// The CPU's own kernels, run on a device with any number of threads.
#pragma once

#include <gtest/gtest.h>

#include "cpu/convolution/kernels.hpp"
#include "cpu/matmul/kernels.hpp"
#include "support/host_elements.hpp"

namespace ck::cpu {

using Elements = test::HostElements;

struct Size {
    int m;
    int n;
    int k;
    int batch = 1;
};

runtime::Device device_with(int threads);

/// Those that take `types`.
core::MatmulKernels matmul_kernels(const core::MatmulTypes& types);
core::GroupedKernels grouped_kernels(const core::MatmulTypes& types);

/// Gives the kernel a workspace of junk, and expects it to stay inside.
template <class Problem>
void run(const core::Kernel<Problem>& kernel, const Problem& problem, int threads = 1);

/// Gives `matmul` a residual with a NaN, a clamp and a bias, which tiles may run in their
/// registers, and expects of `run_it` the bits that the general epilogue gives. E is packed, and
/// has `size` elements.
void expect_plain_as_general(core::Matmul& matmul, long_index_t size,
                             const std::function<void()>& run_it);

/// A test for each set of types, which is skipped if the build leaves them out.
class TypesTest : public testing::TestWithParam<core::MatmulTypes> {
  public:
    static std::string name(const testing::TestParamInfo<core::MatmulTypes>& info);

  protected:
    void SetUp() override;
};

constexpr core::MatmulTypes types_of(core::ElementType a, core::ElementType b, core::ElementType d,
                                     core::ElementType e) {
    return {.a = a, .b = b, .e = e, .ds = {d}, .d_count = 1};
}

}  // namespace ck::cpu

namespace ck::core {

void PrintTo(const MatmulTypes& types, std::ostream* stream);

}  // namespace ck::core
