// The row sums that follow a matmul, against plain loops in f64.
#include "core/arithmetic.hpp"
#include "core/matmul/family.hpp"
#include "passes/fixture.hpp"

namespace ck::test {
namespace {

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
            const core::BatchIndex batch{dice_.from(1, 2), dice_.from(1, 2)};
            Elements e(type, 4 * step);
            Elements sums(F32, 4 * shape.m + 1);
            Elements squares(F32, sums.size());
            Elements expected_sums(F32, sums.size());
            Elements expected_squares(F32, sums.size());
            for (long_index_t i = 0; i < batch.outer * batch.inner * shape.m; ++i) {
                const long_index_t place = i / shape.m;
                const long_index_t start = (place / batch.inner + place % batch.inner * 2) * step;
                double sum = 0;
                double square = 0;
                for (long_index_t column = 0; column < shape.n; ++column) {
                    const int value = dice_.from(-7, 7);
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
            core::recipes_for(problem, nullptr).front().finish(launch());
            sums.download();
            squares.download();
            SCOPED_TRACE(testing::Message()
                         << facts_of(type).name << ' ' << shape.m << 'x' << shape.n);
            ASSERT_TRUE(sums.equals(expected_sums));
            ASSERT_TRUE(squares.equals(expected_squares));
        }
    }
}

}  // namespace
}  // namespace ck::test
