// Row sums and row normalisation, against plain loops in f64.
#include "core/arithmetic.hpp"
#include "passes/fixture.hpp"

namespace ck::test {
namespace {

constexpr std::array kResultTypes{
    F16, BF16, F32, I8, I32, core::kElementType<f8_t>, core::kElementType<bf8_t>};

struct Shape {
    long_index_t m;
    long_index_t n;
    long_index_t row_stride;
    long_index_t column_stride;
    int offset = 0;

    long_index_t at(long_index_t row, long_index_t column) const {
        return offset + row * row_stride + column * column_stride;
    }
    /// With a guard after the last element.
    long_index_t span() const { return at(m - 1, std::max<long_index_t>(n - 1, 0)) + 9; }

    core::Matmul matmul(const Elements& e) const {
        core::Matmul matmul{};
        matmul.types.e = e.type();
        matmul.m = m;
        matmul.n = n;
        matmul.e = {e.on_device(offset), row_stride, column_stride};
        return matmul;
    }
};

constexpr Shape kShapes[] = {{1, 1, 0, 0},     {260, 3, 3, 1},   {9, 256, 256, 1},
                             {5, 301, 304, 1}, {5, 301, 302, 1}, {3, 64, 64, 1, 1},
                             {70, 150, 1, 71}, {3, 37, 200, 5},  {2, 9001, 9008, 1}};

using RowSums = PassTest;

TEST_F(RowSums, AreExactForSmallIntegers) {
    std::vector shapes(std::begin(kShapes), std::end(kShapes));
    shapes.push_back({3, 0, 0, 1});
    for (const ElementType type : kEveryType) {
        for (const Shape& shape : shapes) {
            const long_index_t step = round_up(shape.span(), 16);
            const core::BatchIndex batch{pick(1, 2), pick(1, 2)};
            Elements e(type, 4 * step);
            Elements sums(F32, 4 * shape.m + 1);
            Elements squares(F32, sums.count());
            Elements expected_sums(F32, sums.count());
            Elements expected_squares(F32, sums.count());
            for (long_index_t i = 0; i < batch.outer * batch.inner * shape.m; ++i) {
                const long_index_t place = i / shape.m;
                const long_index_t start = (place / batch.inner + place % batch.inner * 2) * step;
                double sum = 0;
                double square = 0;
                for (long_index_t column = 0; column < shape.n; ++column) {
                    const int value = pick(-7, 7);
                    e.set(start + shape.at(i % shape.m, column), value);
                    sum += value;
                    square += value * value;
                }
                expected_sums.set(i, sum / 3);
                expected_squares.set(i, square / 2);
            }
            for (const Elements* tensor : {&e, &sums, &squares}) tensor->upload();

            core::ReducingMatmul problem{shape.matmul(e), sums.on_device(), squares.on_device(), 3,
                                         2};
            problem.matmul.batch = batch;
            problem.matmul.e.batch_stride = {step, 2 * step};
            core::launch_row_sums(problem, launch());
            sums.download();
            squares.download();
            SCOPED_TRACE(testing::Message()
                         << facts_of(type).name << ' ' << shape.m << 'x' << shape.n);
            ASSERT_TRUE(sums.equals(expected_sums));
            ASSERT_TRUE(squares.equals(expected_squares));
        }
    }
}

class RowNormalization : public PassTest {
  protected:
    using Values = std::function<double(long_index_t row, long_index_t column)>;

    /// Each result must be what rounding some value within `tolerance` of the true one gives.
    void check(const Shape& shape, ElementType type, const Values& values, double tolerance) {
        constexpr double kEpsilon = 1e-5;
        constexpr float kScale = 4;
        const long_index_t pitch = round_up(shape.n, 4);
        Elements rows(F32, (shape.m - 1) * pitch + shape.n);
        Elements gamma(kResultTypes[pick(0, 2)], shape.n);
        Elements beta(kResultTypes[pick(0, 2)], shape.n);
        Elements e(type, shape.span());
        for (long_index_t column = 0; column < shape.n; ++column) {
            gamma.set(column, pick(-8, 8) / 8.0);
            beta.set(column, pick(-8, 8) / 4.0);
            for (long_index_t row = 0; row < shape.m; ++row) {
                rows.set(row * pitch + column, values(row, column));
            }
        }
        for (const Elements* tensor : {&rows, &gamma, &beta, &e}) tensor->upload();

        const core::Epilogue after{{{core::StepKind::Scale, kScale, 0}}, 1};
        core::launch_row_normalization({shape.matmul(e), gamma.on_device(), beta.on_device(),
                                        gamma.type(), beta.type(), kEpsilon, after},
                                       static_cast<const float*>(rows.on_device()), pitch,
                                       launch());
        e.download();

        Elements expected(type, e.count());
        for (long_index_t row = 0; row < shape.m; ++row) {
            const auto x = [&](long_index_t column) { return rows[row * pitch + column]; };
            double mean = 0;
            double variance = 0;
            for (long_index_t i = 0; i < shape.n; ++i) mean += x(i);
            mean /= static_cast<double>(shape.n);
            for (long_index_t i = 0; i < shape.n; ++i) variance += (x(i) - mean) * (x(i) - mean);
            variance /= static_cast<double>(shape.n);
            for (long_index_t i = 0; i < shape.n; ++i) {
                const double exact =
                    kScale * ((x(i) - mean) / std::sqrt(variance + kEpsilon) * gamma[i] + beta[i]);
                const double slack = tolerance * (1 + std::abs(exact));
                const double result = e[shape.at(row, i)];
                const bool is_near = result >= rounded(exact - slack, type) &&
                                     result <= rounded(exact + slack, type);
                expected.set(shape.at(row, i), is_near ? result : exact);
            }
        }
        EXPECT_TRUE(e.equals(expected)) << facts_of(type).name << ' ' << shape.m << 'x' << shape.n;
    }

    Values noise() {
        return [&](long_index_t, long_index_t) { return std::normal_distribution(3.0)(random_); };
    }
};

TEST_F(RowNormalization, WritesEveryTypeAndLayout) {
    for (const ElementType type : kResultTypes) {
        for (const Shape& shape : kShapes) check(shape, type, noise(), 1e-5);
    }
}

TEST_F(RowNormalization, TakesALongRow) { check({1, 1000003, 0, 1}, F32, noise(), 1e-5); }

TEST_F(RowNormalization, VarianceDoesNotCancel) {
    const auto far_from_zero = [](long_index_t row, long_index_t column) {
        return (row == 0 ? 30000 : 16e6) + static_cast<double>(column % 2 * (2 - row));
    };
    const auto far_from_first = [](long_index_t, long_index_t column) {
        return column == 0 ? 1e6 : static_cast<double>(column % 3);
    };
    for (const long_index_t n : {256, 20001}) {
        check({2, n, n, 1}, F32, far_from_zero, 1e-5);
        check({1, n, n, 1}, F32, far_from_first, 1e-5);
    }
}

TEST_F(RowNormalization, EqualValuesGiveExactlyBeta) {
    const auto equal = [](long_index_t row, long_index_t) {
        return std::array{0.1, 30001.7, -3e38}[row];
    };
    for (const long_index_t n : {1, 7, 256, 9001}) check({3, n, n, 1}, F32, equal, 0);
}

TEST_F(RowNormalization, NaNFillsItsOwnRow) {
    const auto spoiled = [](long_index_t row, long_index_t column) {
        return row == 1 && column == 70 ? NAN : static_cast<double>(column);
    };
    check({3, 71, 71, 1}, F16, spoiled, 1e-5);
}

}  // namespace
}  // namespace ck::test
