#include "gemm_problem.hpp"

#include <unistd.h>

#include "ck/library/reference_tensor_operation/cpu/reference_gemm.hpp"
#include "ck/library/utility/check_err.hpp"
#include "ck/tensor_operation/gpu/element/element_wise_operation.hpp"

namespace example {
namespace {

#if defined(CK_BACKEND_EMULATOR)
constexpr GemmSize kDefaultSize{48, 64, 64};
#elif defined(CK_BACKEND_CPU)
constexpr GemmSize kDefaultSize{960, 1024, 1024};
#else
constexpr GemmSize kDefaultSize{3840, 4096, 4096};
#endif

constexpr std::size_t kMostCheckedRows = 48;

// Rounding to f16 costs up to 5e-4 of a value. Where the two GELU forms differ by 0.02, these
// allow 0.004.
constexpr double kRelativeTolerance = 1e-3;
constexpr double kAbsoluteTolerance = 2e-3;

/// Linux grants allocations that it cannot back, and kills the program when it uses them.
void require_host_memory(const GemmSize& size) {
    const double m = size.m;
    const double n = size.n;
    const double k = size.k;
    const double copies =
        CK_GPU_TARGETS[0] == '\0' ? 2 : 1;  // The CPU's device memory is the host's.
    // A, B, E and a residual, and the reference's B in f32.
    const double bytes = copies * sizeof(F16) * (m * k + k * n + 2 * m * n) + sizeof(float) * k * n;
    const double installed = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    if (bytes > installed) {
        throw std::runtime_error("this size needs " + std::to_string(std::llround(bytes / 1e9)) +
                                 " GB of host memory, but there are " +
                                 std::to_string(std::llround(installed / 1e9)));
    }
}

std::vector<std::size_t> spread_over(std::size_t rows) {
    std::vector<std::size_t> spread(std::min(rows, kMostCheckedRows));
    for (std::size_t i = 1; i < spread.size(); ++i) {
        spread[i] = i * (rows - 1) / (spread.size() - 1);
    }
    return spread;
}

/// These rows of A B, summed in f32.
ck::Tensor<float> reference_product(const Matrix& a, const Matrix& b,
                                    const std::vector<std::size_t>& rows) {
    using ck::tensor_operation::element_wise::PassThrough;
    using Reference = ck::tensor_operation::host::ReferenceGemm<F16, F16, float, float, PassThrough,
                                                                PassThrough, PassThrough>;

    const std::vector<std::size_t>& k_by_n = b.descriptor().GetLengths();
    ck::Tensor<F16> a_rows({rows.size(), k_by_n[0]});
    a_rows.GenerateTensorValue([&](std::size_t i, std::size_t k) { return a(rows[i], k); });
    ck::Tensor<float> product({rows.size(), k_by_n[1]});
    Reference::MakeInvoker().Run(Reference::MakeArgument(a_rows, b.host(), product, {}, {}, {}));
    return product;
}

}  // namespace

GemmSize take_gemm_size(CommandLine& command_line) {
    const std::vector<ck::index_t> sizes =
        command_line.take_sizes({"M", "N", "K"}, {kDefaultSize.m, kDefaultSize.n, kDefaultSize.k});
    const GemmSize size{sizes[0], sizes[1], sizes[2]};
    require_host_memory(size);
    return size;
}

// B's range gives A B a variance of 1 at any k. Much larger, and GELU would look like ReLU.
GemmProblem::GemmProblem(const GemmSize& size)
    : a(Matrix::random(row_major(size.m, size.k))),
      b(Matrix::random(column_major(size.k, size.n), 3 / std::sqrt(static_cast<float>(size.k)))),
      e(Matrix::output(row_major(size.m, size.n))) {
    std::printf("M = %d, N = %d, K = %d, f16\n", size.m, size.n, size.k);
}

ExitStatus GemmProblem::verify(const Expected& expected) {
    e.download();
    const std::size_t m = e.descriptor().GetLengths()[0];
    const std::size_t n = e.descriptor().GetLengths()[1];
    const std::vector<std::size_t> rows = spread_over(m);
    const ck::Tensor<float> product = reference_product(a, b, rows);

    std::vector<float> actual(n);
    std::vector<float> reference(n);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        for (std::size_t column = 0; column < n; ++column) {
            actual[column] = e(rows[i], column);
            reference[column] = expected(product(i, column), rows[i], column);
        }
        const std::string message = "Wrong result in row " + std::to_string(rows[i]) + ":";
        if (!ck::utils::check_err(actual, reference, message, kRelativeTolerance,
                                  kAbsoluteTolerance)) {
            return kFailed;
        }
    }
    std::printf("Verified: %zu of %zu rows checked against the host's reference\n", rows.size(), m);
    return kVerified;
}

}  // namespace example
