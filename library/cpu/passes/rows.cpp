// Sums and normalisation of rows. One thread takes a whole row, so their number changes no result.
#include "core/moments.hpp"
#include "core/passes.hpp"
#include "cpu/passes/line.hpp"
#include "cpu/passes/threads.hpp"
#include "cpu/vector_math.hpp"

namespace ck::cpu {
namespace {

using core::Moments;

/// The values that go through a loop together. The compiler makes vectors of them.
constexpr int kGroup = 16;
/// The rows that a thread sums at a time.
constexpr int kBandRows = 64;

int piece_from(long_index_t first, long_index_t length) {
    return static_cast<int>(std::min<long_index_t>(kPieceLength, length - first));
}

Moments moments_of_piece(const float* values, int count, float origin) {
    float sums[kGroup]{};
    float squares[kGroup]{};
    const int whole = count - count % kGroup;
    for (int first = 0; first < whole; first += kGroup) {
#pragma omp simd
        for (int i = 0; i < kGroup; ++i) {
            const float distance = values[first + i] - origin;
            sums[i] += distance;
            squares[i] += distance * distance;
        }
    }
    Moments moments;
    for (int i = whole; i < count; ++i) moments.add(values[i] - origin);
    for (int i = 0; i < kGroup; ++i) moments.add({sums[i], squares[i]});
    return moments;
}

/// `piece_at(first, count)` points to those of the row's values.
template <class PieceAt>
Moments moments_of_row(long_index_t length, float origin, const PieceAt& piece_at) {
    double sum = 0;  // In f32, a long row's last pieces would be lost in rounding.
    double squares = 0;
    for (long_index_t first = 0; first < length; first += kPieceLength) {
        const int count = piece_from(first, length);
        const Moments piece = moments_of_piece(piece_at(first, count), count, origin);
        sum += piece.sum;
        squares += piece.squares;
    }
    return {static_cast<float>(sum), static_cast<float>(squares)};
}

/// `e` is the first of `rows` rows.
void sum_along_rows(const InputLine& e, long_index_t row_stride, int rows, long_index_t columns,
                    Moments* moments) {
    float values[kPieceLength];
    for (int row = 0; row < rows; ++row) {
        moments[row] = moments_of_row(columns, 0, [&](long_index_t first, int count) {
            read(e.moved(row * row_stride).from(first), values, count);
            return values;
        });
    }
}

/// The same, for an E whose elements lie closest down its columns.
void sum_across_columns(const InputLine& e, long_index_t row_stride, int rows, long_index_t columns,
                        Moments* moments) {
    double sums[kBandRows]{};
    double squares[kBandRows]{};
    for (long_index_t column = 0; column < columns; ++column) {
        float values[kBandRows];
        read({e.from(column).data, e.type, row_stride}, values, rows);
        for (int row = 0; row < rows; ++row) {
            sums[row] += values[row];
            squares[row] += values[row] * values[row];
        }
    }
    for (int row = 0; row < rows; ++row) {
        moments[row] = {static_cast<float>(sums[row]), static_cast<float>(squares[row])};
    }
}

/// Of up to `kBandRows` rows from `first`, at one place in the batch.
void sum_band(const core::ReducingMatmul& problem, long_index_t place, long_index_t first) {
    const core::Matmul& matmul = problem.matmul;
    const core::OutputMatrix& e = matmul.e;
    const int rows = static_cast<int>(std::min<long_index_t>(kBandRows, matmul.m - first));
    const long_index_t offset =
        e.offset({place / matmul.batch.inner, place % matmul.batch.inner}) + e.offset(first, 0);
    const InputLine line =
        line_at(static_cast<const void*>(e.data), matmul.types.e, e.column_stride).moved(offset);

    Moments moments[kBandRows];
    const bool by_columns = matmul.m > 1 && e.row_stride < e.column_stride;
    (by_columns ? sum_across_columns : sum_along_rows)(line, e.row_stride, rows, matmul.n, moments);
    for (int row = 0; row < rows; ++row) {
        const long_index_t index = place * matmul.m + first + row;
        static_cast<float*>(problem.sums)[index] = moments[row].sum / problem.sum_divisor;
        static_cast<float*>(problem.squares)[index] = moments[row].squares / problem.square_divisor;
    }
}

void normalize_row(const core::NormalizingMatmul& problem, const float* row, const OutputLine& e) {
    const long_index_t length = problem.matmul.n;
    const core::Standardizer standardize(
        row[0], static_cast<float>(length), static_cast<float>(problem.epsilon), [&](float origin) {
            return moments_of_row(length, origin,
                                  [&](long_index_t first, int) { return row + first; });
        });

    for (long_index_t first = 0; first < length; first += kPieceLength) {
        const int count = piece_from(first, length);
        float gamma[kPieceLength];
        float values[kPieceLength];
        read(line_at(problem.gamma, problem.gamma_type).from(first), gamma, count);
        read(line_at(problem.beta, problem.beta_type).from(first), values, count);
        for (int i = 0; i < count; ++i) values[i] += standardize(row[first + i]) * gamma[i];

        std::fill(values + count, values + round_up(count, kGroup), 0);
        for (int i = 0; i < count && problem.after.count > 0; i += kGroup) {
            float group[kGroup];
            std::copy_n(values + i, kGroup, group);
            core::apply_epilogue<VectorMath>(problem.after, group,
                                             [](float* d) { std::fill_n(d, kGroup, 0); });
            std::copy_n(group, kGroup, values + i);
        }
        write(e.from(first), values, count);
    }
}

}  // namespace
}  // namespace ck::cpu

namespace ck::core {

void launch_row_sums(const ReducingMatmul& problem, const Launch& launch) {
    const Matmul& matmul = problem.matmul;
    const long_index_t matrices = count_of(matmul.batch);
    const long_index_t bands = ceil_div(matmul.m, cpu::kBandRows);
    const double bytes =
        cpu::real(matrices * matmul.m) * cpu::real(matmul.n) * facts_of(matmul.types.e).bytes;
    cpu::share_out(matrices * bands, bytes, launch.device, [&](long_index_t index) {
        cpu::sum_band(problem, index / bands, index % bands * cpu::kBandRows);
    });
}

void launch_row_normalization(const NormalizingMatmul& problem, const float* rows,
                              long_index_t pitch, const Launch& launch) {
    const Matmul& matmul = problem.matmul;
    const cpu::OutputLine e = cpu::line_at(matmul.e.data, matmul.types.e, matmul.e.column_stride);
    const double bytes = cpu::real(matmul.m) * cpu::real(matmul.n) * 2 * sizeof(float);
    cpu::share_out(matmul.m, bytes, launch.device, [&](long_index_t row) {
        cpu::normalize_row(problem, rows + row * pitch, e.moved(matmul.e.offset(row, 0)));
    });
}

}  // namespace ck::core
