// Each way to pack, stream and finish, on integers whose sums are exact.
#include "runner.hpp"

namespace ck::cpu {
namespace {

using enum core::ElementType;

/// They end inside a vector, a tile and a pair of i8s, and cross slices and pieces.
constexpr Size kSizes[] = {{1, 1, 1},    {7, 5, 0},     {13, 83, 37},  {50, 64, 32},
                           {103, 9, 19}, {2, 1101, 27}, {3, 14, 2087}, {17, 70, 531},
                           {20, 192, 5}, {15, 32, 300}, {9, 530, 70}};

enum class Layout : std::uint8_t { Rows, Columns, Spread };

/// A batch of 2 x 2 matrices, with gaps between them.
template <class Pointer>
core::Matrix<Pointer> laid_out(Layout layout, long_index_t rows, long_index_t columns) {
    const long_index_t size = 2 * (rows + 1) * (columns + 1);
    const core::BatchIndex batch{size, 2 * size};
    if (layout == Layout::Columns) return {nullptr, 1, rows + 1, batch};
    if (layout == Layout::Spread) return {nullptr, 2 * columns + 1, 2, batch};
    return {nullptr, columns, 1, batch};
}

template <class Pointer>
long_index_t span_of(const core::Matrix<Pointer>& matrix) {
    return 4 * matrix.batch_stride.outer;
}

std::vector<double> values_of(const Elements& elements) {
    std::vector<double> values(elements.size());
    for (long_index_t i = 0; i < elements.size(); ++i) values[i] = elements[i];
    return values;
}

/// For A B - D, or A B if there is no D.
void expect_exact(core::Matmul problem) {
    const core::MatmulTypes& types = problem.types;
    const bool is_integer = types.a == I8 && types.b == I8;
    const int most = is_integer ? 128 : 4;
    const Elements a = Elements::random(types.a, span_of(problem.a), most);
    const Elements b = Elements::random(types.b, span_of(problem.b), most);
    // f32 cannot hold the i32s.
    const Elements d =
        Elements::random(types.ds[0], span_of(problem.ds[0]), is_integer ? 1 << 30 : 99);
    problem.a.data = a.data();
    problem.b.data = b.data();
    problem.ds[0].data = d.data();

    const std::vector<double> a_values = values_of(a);
    const std::vector<double> b_values = values_of(b);
    Elements wanted(types.e, span_of(problem.e));
    for (int index = 0; index < count_of(problem.batch); ++index) {
        const core::BatchIndex place{index / 2, index % 2};
        const auto at = [&](const auto& matrix, int row, int column) {
            return matrix.offset(place) + matrix.offset(row, column);
        };
        for (int i = 0; i < problem.m * problem.n; ++i) {
            const int row = i / problem.n;
            const int column = i % problem.n;
            double sum = types.d_count > 0 ? 0 - d[at(problem.ds[0], row, column)] : 0;
            for (int k = 0; k < problem.k; ++k) {
                sum += a_values[at(problem.a, row, k)] * b_values[at(problem.b, k, column)];
            }
            wanted.set(at(problem.e, row, column), sum);
        }
    }

    for (const auto& kernel : matmul_kernels(types)) {
        Elements e(types.e, wanted.size());
        problem.e.data = e.data();
        run(*kernel, *simplify(problem), 3);
        EXPECT_TRUE(e == wanted) << kernel->name() << ": " << describe(problem);
    }
}

using CpuExact = TypesTest;

TEST_P(CpuExact, InEveryLayout) {
    constexpr Layout kLayouts[] = {Layout::Rows, Layout::Columns, Layout::Spread};
    for (const Size& size : kSizes) {
        const auto [m, n, k] = std::tuple(size.m, size.n, size.k);
        for (int i = 0; i < 9; ++i) {
            // Every pair of A and B, and every pair of D and E.
            core::Matmul problem{.types = GetParam(),
                                 .m = m,
                                 .n = n,
                                 .k = k,
                                 .a = laid_out<const void*>(kLayouts[i / 3], m, k),
                                 .b = laid_out<const void*>(kLayouts[i % 3], k, n),
                                 .ds = {laid_out<const void*>(kLayouts[i % 3], m, n)},
                                 .e = laid_out<void*>(kLayouts[(i + i / 3) % 3], m, n),
                                 .epilogue = {.steps = {{core::StepKind::Add, -1, 0}}, .count = 1},
                                 .batch = i == 0 ? core::BatchIndex{2, 2} : core::BatchIndex{1, 1}};
            expect_exact(problem);
            problem.types.d_count = problem.epilogue.count = 0;
            expect_exact(problem);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(, CpuExact,
                         testing::Values(types_of(F16, F16, F16, F16),
                                         types_of(BF16, BF16, F32, BF16),
                                         types_of(F32, F32, F32, F32), types_of(F64, F64, F64, F64),
                                         types_of(I8, I8, I32, I32), types_of(I8, I8, I8, F32),
                                         types_of(F16, I8, I32, I8),
                                         types_of(BF8Fnuz, F8Ocp, BF16, core::kElementType<f8_t>)),
                         TypesTest::name);

}  // namespace
}  // namespace ck::cpu
