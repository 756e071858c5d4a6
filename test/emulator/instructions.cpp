#include "emulator/instructions.hpp"

#include <cstring>

#include "ck/utility/type_convert.hpp"

namespace ck::emulator {
namespace {

/// D[i][j] += A[i][k] B[k][j]. An element of A is at {i, k}, of B at {k, j}, and of D at {i, j}.
struct At {
    int row;
    int column;
};

/// How many elements of a matrix each lane holds, and where element `e` of lane `l` is.
struct LaneMap {
    int elements;
    At (*at)(int l, int e);
};

struct Definition {
    Family family;
    LaneMap a;
    LaneMap b;
    LaneMap d;
};

constexpr int gfx12_k(int l, int e) { return 8 * (e / 4) + 4 * (l / 16) + e % 4; }

// In the order of `MatrixInstruction`.
// clang-format off
constexpr std::array kDefinitions{
    Definition{Family::Cdna,
        {4, [](int l, int e) { return At{l % 16, 4 * (l / 16) + e}; }},
        {4, [](int l, int e) { return At{4 * (l / 16) + e, l % 16}; }},
        {4, [](int l, int r) { return At{4 * (l / 16) + r, l % 16}; }}},
    Definition{Family::Rdna3,
        {16, [](int l, int e) { return At{l % 16, e}; }},
        {16, [](int l, int e) { return At{e, l % 16}; }},
        {8, [](int l, int r) { return At{2 * r + l / 16, l % 16}; }}},
    Definition{Family::Rdna4,
        {8, [](int l, int e) { return At{l % 16, gfx12_k(l, e)}; }},
        {8, [](int l, int e) { return At{gfx12_k(l, e), l % 16}; }},
        {8, [](int l, int r) { return At{8 * (l / 16) + r, l % 16}; }}},
    Definition{Family::Nvidia,
        {8, [](int l, int e) { return At{l / 4 + 4 * (e & 2), 2 * (l % 4) + e % 2 + 2 * (e & 4)}; }},
        {4, [](int l, int e) { return At{2 * (l % 4) + e % 2 + 4 * (e & 2), l / 4}; }},
        {4, [](int l, int r) { return At{l / 4 + 4 * (r & 2), 2 * (l % 4) + r % 2}; }}},
};
// clang-format on

struct MatrixRegisters {
    core::ElementType type;
    const void* a;
    const void* b;
    void* sums;
};

constexpr int kSide = 16;
using Square = std::array<std::array<float, kSide>, kSide>;

/// A table, since converting f16 in software would take most of the emulator's time.
template <class T>
const std::vector<float>& values_of_codes() {
    static const std::vector<float> kValues = [] {
        std::vector<float> values(1 << 16);
        for (std::size_t code = 0; code < values.size(); ++code) {
            values[code] = type_convert<float>(bit_cast<T>(static_cast<std::uint16_t>(code)));
        }
        return values;
    }();
    return kValues;
}

/// Inlined, so that the map is a constant.
[[gnu::always_inline]] inline Square gather(std::span<void* const> lanes, const LaneMap& map,
                                            const void* MatrixRegisters::* operand) {
    const bool is_f16 = static_cast<MatrixRegisters*>(lanes[0])->type == core::ElementType::F16;
    const auto& values = is_f16 ? values_of_codes<half_t>() : values_of_codes<bhalf_t>();
    const int distinct_lanes = kSide * kSide / map.elements;
    Square matrix{};
    for (int lane = 0; lane < std::ssize(lanes); ++lane) {
        std::array<std::uint16_t, kSide> codes{};
        std::memcpy(codes.data(), static_cast<MatrixRegisters*>(lanes[lane])->*operand,
                    map.elements * sizeof codes[0]);
        for (int e = 0; e < map.elements; ++e) {
            const At at = map.at(lane, e);
            float& element = matrix[at.row][at.column];
            if (lane >= distinct_lanes &&
                bit_cast<std::uint32_t>(element) != bit_cast<std::uint32_t>(values[codes[e]])) {
                fault("lanes 16 to 31 must repeat the matrix inputs of lanes 0 to 15");
            }
            element = values[codes[e]];
        }
    }
    return matrix;
}

template <std::size_t kIndex>
void execute_matrix_instruction(std::span<void* const> lanes) {
    constexpr Definition kDefinition = kDefinitions[kIndex];
    if (settings().chip.family != kDefinition.family) {
        fault("this chip does not have that instruction");
        return;
    }
    const Square a = gather(lanes, kDefinition.a, &MatrixRegisters::a);
    const Square b = gather(lanes, kDefinition.b, &MatrixRegisters::b);
    Square product{};
    for (int i = 0; i < kSide; ++i) {
        for (int k = 0; k < kSide; ++k) {
            for (int j = 0; j < kSide; ++j) product[i][j] += a[i][k] * b[k][j];
        }
    }
    for (int lane = 0; lane < std::ssize(lanes); ++lane) {
        auto* sums = static_cast<float*>(static_cast<MatrixRegisters*>(lanes[lane])->sums);
        for (int r = 0; r < kDefinition.d.elements; ++r) {
            const At at = kDefinition.d.at(lane, r);
            sums[r] += product[at.row][at.column];
        }
    }
}

struct LaneRead {
    int value;
    int lane;
    int result;
};

void execute_lane_reads(std::span<void* const> lanes) {
    for (void* registers : lanes) {
        auto& read = *static_cast<LaneRead*>(registers);
        read.result = static_cast<LaneRead*>(lanes[read.lane % lanes.size()])->value;
    }
}

/// Lanes 8i to 8i + 7 have read the rows of matrix i. Four lanes share each row, two elements each,
/// or, if `kTransposed`, each column.
template <bool kTransposed>
void execute_ldmatrix(std::span<void* const> lanes) {
    std::array<MatrixRow, 32> rows{};
    for (std::size_t l = 0; l < rows.size(); ++l) rows[l] = *static_cast<MatrixRow*>(lanes[l]);
    for (int l = 0; l < std::ssize(rows); ++l) {
        for (int e = 0; e < 8; ++e) {
            At at{l / 4, 2 * (l % 4) + e % 2};
            if (kTransposed) std::swap(at.row, at.column);
            (*static_cast<MatrixRow*>(lanes[l]))[e] = rows[8 * (e / 2) + at.row][at.column];
        }
    }
}

}  // namespace

void multiply_add(MatrixInstruction instruction, core::ElementType type, const void* a,
                  const void* b, void* sums) {
    static constexpr std::array kExecutors{
        &execute_matrix_instruction<0>, &execute_matrix_instruction<1>,
        &execute_matrix_instruction<2>, &execute_matrix_instruction<3>};
    MatrixRegisters registers{.type = type, .a = a, .b = b, .sums = sums};
    execute_in_wave(kExecutors.at(static_cast<std::size_t>(instruction)), &registers);
}

int read_lane(int value, int lane) {
    LaneRead read{.value = value, .lane = lane, .result = 0};
    execute_in_wave(&execute_lane_reads, &read);
    return read.result;
}

int wave_max(int value) {
    for (int distance = 1; distance < settings().chip.lanes; distance *= 2) {
        value = std::max(value, read_lane(value, thread_index() ^ distance));
    }
    return value;
}

void distribute_matrices(MatrixRow& elements, bool transposed) {
    execute_in_wave(transposed ? &execute_ldmatrix<true> : &execute_ldmatrix<false>, &elements);
}

}  // namespace ck::emulator
