#include "emulator/instructions.hpp"

#include <cstring>

#include "ck/utility/type_convert.hpp"
#include "core/with_type.hpp"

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
    std::string_view only_on;  ///< Empty if the whole family has it.
    int depth;
    LaneMap a;
    LaneMap b;
    LaneMap d;
};

/// Each 16 lanes hold the next `kCount` places along k.
template <int kCount>
constexpr LaneMap kDealtA{kCount, [](int l, int e) { return At{l % 16, kCount * (l / 16) + e}; }};
template <int kCount>
constexpr LaneMap kDealtB{kCount, [](int l, int e) { return At{kCount * (l / 16) + e, l % 16}; }};

constexpr LaneMap kMfmaD{4, [](int l, int r) { return At{4 * (l / 16) + r, l % 16}; }};
constexpr LaneMap kGfx12D{8, [](int l, int r) { return At{8 * (l / 16) + r, l % 16}; }};
constexpr LaneMap kMmaD{4,
                        [](int l, int r) { return At{l / 4 + 4 * (r & 2), 2 * (l % 4) + r % 2}; }};

constexpr int gfx12_k(int l, int e) { return 8 * (e / 4) + 4 * (l / 16) + e % 4; }

// In the order of `MatrixInstruction`.
// clang-format off
constexpr std::array kDefinitions{
    Definition{Family::Cdna, "", 4, kDealtA<1>, kDealtB<1>, kMfmaD},
    Definition{Family::Cdna, "", 4, kDealtA<1>, kDealtB<1>,
        {4, [](int l, int r) { return At{4 * r + l / 16, l % 16}; }}},
    Definition{Family::Cdna, "", 16, kDealtA<4>, kDealtB<4>, kMfmaD},
    Definition{Family::Cdna, "gfx90a", 16, kDealtA<4>, kDealtB<4>, kMfmaD},
    Definition{Family::Cdna, "gfx942", 32, kDealtA<8>, kDealtB<8>, kMfmaD},
    Definition{Family::Rdna3, "", 16,
        {16, [](int l, int e) { return At{l % 16, e}; }},
        {16, [](int l, int e) { return At{e, l % 16}; }},
        {8, [](int l, int r) { return At{2 * r + l / 16, l % 16}; }}},
    Definition{Family::Rdna4, "", 16,
        {8, [](int l, int e) { return At{l % 16, gfx12_k(l, e)}; }},
        {8, [](int l, int e) { return At{gfx12_k(l, e), l % 16}; }}, kGfx12D},
    Definition{Family::Rdna4, "", 16, kDealtA<8>, kDealtB<8>, kGfx12D},
    Definition{Family::Nvidia, "", 8,
        {4, [](int l, int e) { return At{l / 4 + 8 * (e % 2), l % 4 + 4 * (e / 2)}; }},
        {2, [](int l, int e) { return At{l % 4 + 4 * e, l / 4}; }}, kMmaD},
    Definition{Family::Nvidia, "", 16,
        {8, [](int l, int e) { return At{l / 4 + 4 * (e & 2), 2 * (l % 4) + e % 2 + 2 * (e & 4)}; }},
        {4, [](int l, int e) { return At{2 * (l % 4) + e % 2 + 4 * (e & 2), l / 4}; }}, kMmaD},
    Definition{Family::Nvidia, "", 32,
        {16, [](int l, int e) { return At{l / 4 + 2 * (e & 4), 4 * (l % 4) + e % 4 + 2 * (e & 8)}; }},
        {8, [](int l, int e) { return At{4 * (l % 4) + e % 4 + 4 * (e & 4), l / 4}; }}, kMmaD},
};
// clang-format on

struct MatrixRegisters {
    core::ElementType type;
    const void* a;
    const void* b;
    void* sums;
};

constexpr int kSide = 16;
template <int kRows, int kColumns>
using Matrix = std::array<std::array<double, kColumns>, kRows>;

/// Narrow types use a table, since converting them would take most of the emulator's time.
template <class T>
void decode(const void* registers, int count, double* values) {
    using Code = std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>;
    std::array<std::conditional_t<sizeof(T) <= 2, Code, T>, kSide> elements;
    std::memcpy(elements.data(), registers, count * sizeof(T));
    if constexpr (sizeof(T) > 2) {
        std::copy_n(elements.begin(), count, values);
    } else {
        static const std::vector<float> kTable = [] {
            std::vector<float> table(1 << 8 * sizeof(T));
            for (std::size_t code = 0; code < table.size(); ++code) {
                table[code] = type_convert<float>(bit_cast<T>(static_cast<Code>(code)));
            }
            return table;
        }();
        for (int e = 0; e < count; ++e) values[e] = kTable[elements[e]];
    }
}

/// Inlined, so that the map is a constant.
template <int kRows, int kColumns>
[[gnu::always_inline]] inline auto gather(std::span<void* const> lanes, const LaneMap& map,
                                          const void* MatrixRegisters::* operand) {
    void (*decoder)(const void*, int, double*) = nullptr;
    core::with_type(static_cast<MatrixRegisters*>(lanes[0])->type,
                    [&]<class T>(std::type_identity<T>) { decoder = &decode<T>; });
    const int distinct_lanes = kRows * kColumns / map.elements;
    Matrix<kRows, kColumns> matrix{};
    for (int lane = 0; lane < std::ssize(lanes); ++lane) {
        std::array<double, kSide> values;
        decoder(static_cast<MatrixRegisters*>(lanes[lane])->*operand, map.elements, values.data());
        for (int e = 0; e < map.elements; ++e) {
            const At at = map.at(lane, e);
            double& element = matrix[at.row][at.column];
            if (lane >= distinct_lanes &&
                bit_cast<std::uint64_t>(element) != bit_cast<std::uint64_t>(values[e])) {
                fault("lanes 16 to 31 must repeat the matrix inputs of lanes 0 to 15");
            }
            element = values[e];
        }
    }
    return matrix;
}

void add_to_sum(const MatrixRegisters& registers, int index, double term) {
    if (registers.type == core::ElementType::F64) {
        static_cast<double*>(registers.sums)[index] += term;
    } else if (registers.type == core::ElementType::I8) {
        static_cast<unsigned*>(registers.sums)[index] += static_cast<int>(term);  // It wraps.
    } else {
        static_cast<float*>(registers.sums)[index] += static_cast<float>(term);
    }
}

template <std::size_t kIndex>
void execute_matrix_instruction(std::span<void* const> lanes) {
    constexpr Definition kDefinition = kDefinitions[kIndex];
    constexpr int kColumns = kDefinition.family == Family::Nvidia ? 8 : kSide;
    const ChipModel& chip = settings().chip;
    if (chip.family != kDefinition.family || !chip.name.starts_with(kDefinition.only_on)) {
        fault("this chip does not have that instruction");
        return;
    }
    const auto a = gather<kSide, kDefinition.depth>(lanes, kDefinition.a, &MatrixRegisters::a);
    const auto b = gather<kDefinition.depth, kColumns>(lanes, kDefinition.b, &MatrixRegisters::b);
    Matrix<kSide, kColumns> product{};
    for (int i = 0; i < kSide; ++i) {
        for (int k = 0; k < kDefinition.depth; ++k) {
            for (int j = 0; j < kColumns; ++j) product[i][j] += a[i][k] * b[k][j];
        }
    }
    for (int lane = 0; lane < std::ssize(lanes); ++lane) {
        for (int r = 0; r < kDefinition.d.elements; ++r) {
            const At at = kDefinition.d.at(lane, r);
            add_to_sum(*static_cast<MatrixRegisters*>(lanes[lane]), r, product[at.row][at.column]);
        }
    }
}

template <std::size_t... kIndices>
constexpr auto executors(std::index_sequence<kIndices...> /*indices*/) {
    return std::array{&execute_matrix_instruction<kIndices>...};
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

void execute_max(std::span<void* const> lanes) {
    int largest = std::numeric_limits<int>::min();
    for (void* value : lanes) largest = std::max(largest, *static_cast<int*>(value));
    for (void* value : lanes) *static_cast<int*>(value) = largest;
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
    static constexpr auto kExecutors = executors(std::make_index_sequence<kDefinitions.size()>{});
    MatrixRegisters registers{.type = type, .a = a, .b = b, .sums = sums};
    execute_in_wave(kExecutors.at(static_cast<std::size_t>(instruction)), &registers);
}

int read_lane(int value, int lane) {
    LaneRead read{.value = value, .lane = lane, .result = 0};
    execute_in_wave(&execute_lane_reads, &read);
    return read.result;
}

int wave_max(int value) {
    execute_in_wave(&execute_max, &value);
    return value;
}

void distribute_matrices(MatrixRow& elements, bool transposed) {
    execute_in_wave(transposed ? &execute_ldmatrix<true> : &execute_ldmatrix<false>, &elements);
}

}  // namespace ck::emulator
