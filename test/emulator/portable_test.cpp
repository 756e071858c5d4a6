// What only the emulator can show of the portable matmul. The ordinary suite shows the rest.
#include <cstring>
#include <set>

#include "ck/core/matmul.hpp"
#include "ck/utility/type_convert.hpp"
#include "core/with_type.hpp"
#include "emulator/fixture.hpp"
#include "gpu/convert.hpp"
#include "gpu/product/tile.hpp"

namespace ck::emulator {
namespace {

using core::ElementType;
using MatmulInstance = core::Instance<core::Matmul>;

CK_CHIP_SUITE(Portable);

/// E has the type of the sums, and so shows all their bits.
core::MatmulTypes types_for(ElementType factor) {
    const ElementType e = factor == ElementType::F64 ? factor : ElementType::F32;
    return {.a = factor, .b = factor, .e = e, .ds = {}, .d_count = 0};
}

/// The instances whose kernels multiply `factor` as it is.
std::vector<const MatmulInstance*> tiles(ElementType factor) {
    std::vector<const MatmulInstance*> instances = core::matmul_instances(types_for(factor));
    const std::string suffix = std::string("_") + core::facts_of(factor).name;
    std::erase_if(instances, [&](const MatmulInstance* instance) {
        return !instance->name().starts_with("portable_") || !instance->name().ends_with(suffix);
    });
    return instances;
}

/// A, or the transpose of B. Its elements are small integers times `scale`.
struct Input {
    long_index_t rows;
    long_index_t k;
    bool transposed = false;
    float scale = 1;

    static int value(long_index_t row, long_index_t at) { return (row * 7 + at * at) % 13 % 5 - 2; }

    core::InputMatrix store(ElementType type, std::vector<std::byte>& bytes) const {
        bytes.resize(rows * k * core::facts_of(type).bytes);
        const core::InputMatrix matrix{bytes.data(), transposed ? 1 : k, transposed ? rows : 1};
        core::with_type(type, [&]<class T>(std::type_identity<T>) {
            for (long_index_t i = 0; i < rows * k; ++i) {
                const T element = type_convert<T>(scale * value(i / k, i % k));
                std::memcpy(&bytes[matrix.offset(i / k, i % k) * sizeof(T)], &element, sizeof(T));
            }
        });
        return matrix;
    }
};

struct Outcome {
    std::vector<double> e;
    LdsCounts counts;
};

Outcome multiply(const MatmulInstance& instance, ElementType factor, const Input& a,
                 const Input& b) {
    std::vector<std::byte> a_bytes;
    std::vector<std::byte> b_bytes;
    std::vector<double> doubles(a.rows * b.rows, NAN);
    std::vector<float> floats(doubles.size(), NAN);
    const bool is_f64 = factor == ElementType::F64;
    lds_counts() = {};
    instance.run({.types = types_for(factor),
                  .m = a.rows,
                  .n = b.rows,
                  .k = a.k,
                  .a = a.store(factor, a_bytes),
                  .b = b.store(factor, b_bytes).transposed(),
                  .ds = {},
                  .e = {is_f64 ? static_cast<void*>(doubles.data()) : floats.data(), b.rows, 1},
                  .epilogue = {}},
                 nullptr, {});
    if (!is_f64) doubles.assign(floats.begin(), floats.end());
    return {doubles, lds_counts()};
}

std::vector<double> exact_product(long_index_t m, long_index_t n, long_index_t k) {
    std::vector<double> e(m * n);
    for (long_index_t i = 0; i < m * n; ++i) {
        int sum = 0;
        for (long_index_t at = 0; at < k; ++at) {
            sum += Input::value(i / n, at) * Input::value(i % n, at);
        }
        e[i] = sum;
    }
    return e;
}

/// The problem is one tile and k has a rest, so each layout runs both of its loops. With k = 0 a
/// block runs neither, which tells the epilogue's conflicts apart.
void check_main_loops(const MatmulInstance& instance, ElementType factor) {
    const std::string name = instance.name();
    int m = 0;
    int n = 0;
    int k = 0;
    int stages = 2;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the numbers are small.
    ASSERT_GE(std::sscanf(name.c_str(), "portable_%dx%dx%dx%d", &m, &n, &k, &stages), 3);
    // Copies of single elements, which serve such a tile's rest, are not free of conflicts.
    const int bytes = core::facts_of(factor).bytes;
    k += bytes >= 4 && stages > 2 ? k : 16 / bytes;

    const std::vector<double> expected = exact_product(m, n, k);
    const LdsCounts epilogue = multiply(instance, factor, {m, 0}, {n, 0}).counts;
    for (int layout = 0; layout < 4; ++layout) {
        SCOPED_TRACE(name + " in layout " + std::to_string(layout));
        const auto [e, counts] =
            multiply(instance, factor, {m, k, layout / 2 == 1}, {n, k, layout % 2 == 1});
        EXPECT_TRUE(e == expected);

        // A small tile has too few rows to spread a transposing store over the banks.
        if (m < 64 && layout != 0) continue;
        const long_index_t splits = counts.blocks;
        EXPECT_GT(counts.instructions, splits * epilogue.instructions);
        EXPECT_EQ(counts.bank_conflicts, splits * epilogue.bank_conflicts);
    }
}

void check_main_loops(std::initializer_list<ElementType> factors) {
    int checked = 0;
    for (const ElementType factor : factors) {
        for (const MatmulInstance* tile : tiles(factor)) {
            check_main_loops(*tile, factor);
            ++checked;
        }
    }
    if (checked == 0) GTEST_SKIP() << "DTYPES leaves these types out";
}

TEST_P(Portable, MainLoopsOf16BitFactors) { check_main_loops({ElementType::F16}); }
TEST_P(Portable, MainLoopsOfF32) { check_main_loops({ElementType::F32}); }
TEST_P(Portable, MainLoopsOfF64) { check_main_loops({ElementType::F64}); }
TEST_P(Portable, MainLoopsOfI8) { check_main_loops({ElementType::I8}); }

TEST_P(Portable, MainLoopsOf8BitFloats) {
    using enum ElementType;
    const std::string_view chip = GetParam().name;
    if (chip == "gfx942") return check_main_loops({F8Fnuz, BF8Fnuz});
    if (chip == "gfx1201" || chip == "sm_89") return check_main_loops({F8Ocp, BF8Ocp});
    GTEST_SKIP() << "this chip multiplies none";
}

TEST_P(Portable, AKernelRefusesThe8BitFloatsThatItsChipLacks) {
    const ElementType lacking =
        GetParam().name == "gfx942" ? ElementType::F8Ocp : ElementType::F8Fnuz;
    if (tiles(lacking).empty()) GTEST_SKIP() << "fp8 is not built";
    for (const MatmulInstance* tile : tiles(lacking)) {
        EXPECT_THROW(multiply(*tile, lacking, {8, 8}, {8, 8}), std::exception) << tile->name();
    }
    const MatmulInstance& first = *core::matmul_instances(types_for(lacking)).front();
    EXPECT_EQ(multiply(first, lacking, {8, 8}, {8, 8}).e, exact_product(8, 8, 8));
}

TEST_P(Portable, ASplitOfKGivesTheSameBitsInAnyOrderOfBlocksAndWaves) {
    constexpr ElementType kF16 = ElementType::F16;
    const Input input{.rows = 24, .k = 2500, .scale = 0.137F};
    if (tiles(kF16).empty()) GTEST_SKIP() << "f16 is not built";
    for (const MatmulInstance* tile : tiles(kF16)) {
        std::set<std::vector<double>> results;
        for (unsigned seed = 0; seed < 2; ++seed) {
            settings().seed = seed;
            const Outcome outcome = multiply(*tile, kF16, input, input);
            EXPECT_GT(outcome.counts.blocks, 1) << tile->name() << " did not split k";
            results.insert(outcome.e);
        }
        EXPECT_EQ(results.size(), 1U) << tile->name();
    }
}

/// Every f32 whose low 16 bits are one of these: each tie of a narrow type, and its neighbours.
template <class T>
void expect_rounding_as_round_to() {
    SCOPED_TRACE(core::facts_of(core::kElementType<T>).name);
    for (std::uint32_t high = 0; high <= 0xFFFF; ++high) {
        for (const std::uint32_t low : {0, 1, 0xFFFF}) {
            const auto value = bit_cast<float>(high << 16 | low);
            const auto expected = bit_cast<gpu::BitsOf<T>>(round_to<T>(value));
            if (gpu::rounded_bits<T>(value) != expected) FAIL() << "for " << std::hexfloat << value;
        }
    }
}

TEST(Rounding, WithoutTheHardwaresHelpIsThatOfRoundTo) {
    expect_rounding_as_round_to<std::int8_t>();
    expect_rounding_as_round_to<std::int32_t>();
    expect_rounding_as_round_to<f8_ocp_t>();
    expect_rounding_as_round_to<bf8_ocp_t>();
    expect_rounding_as_round_to<f8_fnuz_t>();
    expect_rounding_as_round_to<bf8_fnuz_t>();
}

TEST(TileOrder, GivesEachTileToOneBlock) {
    using Counts = gpu::TileOrder::Counts;
    for (const Counts counts : {Counts{1, 1, 1, {1, 1}, 8},
                                {3, 1, 2, {2, 3}, 8},
                                {19, 7, 1, {1, 1}, 8},
                                {17, 5, 3, {3, 1}, 1},
                                {8, 9, 5, {1, 2}, 6}}) {
        const gpu::TileOrder order(counts);
        std::set<std::array<long_index_t, 5>> seen;
        for (int block = 0; block < order.blocks(); ++block) {
            const auto [m, n, split, place] = order.tile_of(block);
            const auto [outer, inner] = order.batch_index(place);
            EXPECT_TRUE(m < counts.tiles_m && n < counts.tiles_n && split < counts.splits &&
                        outer < counts.batch.outer && inner < counts.batch.inner);
            seen.insert({m, n, split, outer, inner});
        }
        EXPECT_EQ(std::ssize(seen), counts.batch.outer * counts.batch.inner * counts.tiles_m *
                                        counts.tiles_n * counts.splits);
    }
}

TEST(TileOrder, GivesAChipletASquarePatch) {
    constexpr int kChiplets = 8;
    const gpu::TileOrder order(
        {.tiles_m = 32, .tiles_n = 16, .splits = 1, .batch = {1, 1}, .chiplets = kChiplets});
    std::set<int> rows;
    std::set<int> columns;
    for (int block = 3; block < order.blocks(); block += kChiplets) {
        rows.insert(order.tile_of(block).m);
        columns.insert(order.tile_of(block).n);
    }
    EXPECT_EQ(rows.size(), 8U);
    EXPECT_EQ(columns.size(), 8U);
}

}  // namespace
}  // namespace ck::emulator
