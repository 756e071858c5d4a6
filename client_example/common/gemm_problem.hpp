// What the GEMM examples share: a size, the matrices A, B and E, and the check of E.
#pragma once

#include "device_tensor.hpp"
#include "program.hpp"

namespace example {

struct GemmSize {
    ck::index_t m;
    ck::index_t n;
    ck::index_t k;

    double flops() const { return 2.0 * m * n * k; }
};

/// The next three arguments, or a size that suits the back end.
GemmSize take_gemm_size(CommandLine& command_line);

/// A is m x k and row-major, B is k x n and column-major, and E is m x n and row-major.
struct GemmProblem {
    explicit GemmProblem(const GemmSize& size);

    /// What E should hold at a place where A B holds `product`.
    using Expected = std::function<float(float product, std::size_t row, std::size_t column)>;

    /// Compares E with the host's reference, and prints the verdict. To stay quick at any size, it
    /// checks a spread of rows from the first to the last.
    ExitStatus verify(const Expected& expected);

    Matrix a;
    Matrix b;
    Matrix e;
};

}  // namespace example
