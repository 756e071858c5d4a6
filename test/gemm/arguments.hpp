// The parameters of every op's `MakeArgumentPointer`. An interface takes those that it has.
#pragma once

#include "support/axes.hpp"
#include "support/spoiler.hpp"

namespace ck::test {

/// One row-major matrix with no padding.
inline Axes packed(index_t rows, index_t columns) {
    return {{}, {{rows, columns}}, {{columns, 1}}};
}

struct Arguments {
    const void* a = nullptr;
    const void* b = nullptr;
    std::array<const void*, 5> ds{};
    void* e = nullptr;
    index_t m = 0;
    index_t n = 0;
    index_t k = 0;
    index_t stride_a = 0;
    index_t stride_b = 0;
    std::array<index_t, 5> stride_ds{};
    index_t stride_e = 0;
    index_t k_parts = 1;

    index_t batch = 1;
    index_t batch_stride_a = 0;
    index_t batch_stride_b = 0;
    index_t batch_stride_e = 0;

    // For tensors of any strides.
    Axes a_axes{};
    Axes b_axes{};
    std::array<Axes, 5> d_axes{};
    Axes e_axes{};

    /// Gamma and beta, or the imaginary parts of A and B.
    std::array<const void*, 2> more_inputs{};
    /// The rows' sums and sums of squares, or the imaginary part of E.
    std::array<void*, 2> more_outputs{};
    double epsilon = 0;
    /// For the complex GEMM, which takes one here.
    void* workspace = nullptr;

    /// With none, a grouped op takes the arguments above as its only group.
    std::vector<Arguments> groups{};

    void remove_tensors() {
        a = b = e = nullptr;
        ds = {};
        more_inputs = {};
        more_outputs = {};
        for (Arguments& group : groups) group.remove_tensors();
    }

    void expose(Spoiler& spoiler);
};

inline const void* one_byte_on(const void* pointer) {
    return static_cast<const char*>(pointer) + 1;
}

}  // namespace ck::test
