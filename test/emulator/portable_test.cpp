// What only the emulator can show of the portable matmul. The ordinary suite shows the rest.
#include <set>

#include "ck/core/matmul.hpp"
#include "ck/utility/type_convert.hpp"
#include "emulator/fixture.hpp"
#include "gpu/tile.hpp"

namespace ck::emulator {
namespace {

using MatmulInstance = core::Instance<core::Matmul>;

CK_CHIP_SUITE(Portable);

constexpr auto kF16 = core::ElementType::F16;
constexpr core::MatmulTypes kTypes{.a = kF16, .b = kF16, .e = kF16, .ds = {}, .d_count = 0};

/// Every instance but the first, which only chooses among them.
std::vector<const MatmulInstance*> tiles() {
    std::vector<const MatmulInstance*> instances = core::matmul_instances(kTypes);
    if (!instances.empty()) instances.erase(instances.begin());
    return instances;
}

/// A, or the transpose of B. Its elements are small integers times `scale`.
struct Input {
    long_index_t rows;
    long_index_t k;
    bool transposed = false;
    float scale = 1;

    static int value(long_index_t row, long_index_t at) { return (row * 7 + at * at) % 13 % 5 - 2; }

    core::InputMatrix store(std::vector<half_t>& elements) const {
        elements.resize(rows * k);
        const core::InputMatrix matrix{elements.data(), transposed ? 1 : k, transposed ? rows : 1};
        for (long_index_t i = 0; i < rows * k; ++i) {
            elements[matrix.offset(i / k, i % k)] =
                type_convert<half_t>(scale * value(i / k, i % k));
        }
        return matrix;
    }
};

struct Outcome {
    std::vector<std::uint16_t> e;
    LdsCounts counts;
};

Outcome multiply(const MatmulInstance& instance, const Input& a, const Input& b) {
    std::vector<half_t> a_elements;
    std::vector<half_t> b_elements;
    std::vector<std::uint16_t> e(a.rows * b.rows, 0xFFFF);
    lds_counts() = {};
    instance.run({.types = kTypes,
                  .m = a.rows,
                  .n = b.rows,
                  .k = a.k,
                  .a = a.store(a_elements),
                  .b = b.store(b_elements).transposed(),
                  .ds = {},
                  .e = {e.data(), b.rows, 1},
                  .epilogue = {}},
                 nullptr, {});
    return {e, lds_counts()};
}

std::vector<std::uint16_t> exact_product(long_index_t m, long_index_t n, long_index_t k) {
    std::vector<std::uint16_t> e(m * n);
    for (long_index_t i = 0; i < m * n; ++i) {
        int sum = 0;
        for (long_index_t at = 0; at < k; ++at) {
            sum += Input::value(i / n, at) * Input::value(i % n, at);
        }
        e[i] = bit_cast<std::uint16_t>(type_convert<half_t>(sum));
    }
    return e;
}

// The largest tile is whole here, and k has a rest, so each layout runs both of its loops. With
// k = 0 a block runs neither, which tells the epilogue's conflicts apart.
TEST_P(Portable, MainLoopsAreRightAndFreeOfBankConflicts) {
    constexpr int kM = 256;
    constexpr int kN = 128;
    constexpr int kK = 136;
    if (tiles().empty()) GTEST_SKIP() << "f16 is not built";
    const std::vector<std::uint16_t> expected = exact_product(kM, kN, kK);
    for (const MatmulInstance* tile : tiles()) {
        const LdsCounts epilogues = multiply(*tile, {kM, 0}, {kN, 0}).counts;
        for (int layout = 0; layout < 4; ++layout) {
            SCOPED_TRACE(tile->name() + " in layout " + std::to_string(layout));
            const bool a_transposed = layout / 2 == 1;
            const auto [e, counts] =
                multiply(*tile, {kM, kK, a_transposed}, {kN, kK, layout % 2 == 1});
            EXPECT_TRUE(e == expected);

            // The skinny tile has too few rows of A to spread a transposing store over the banks.
            if (a_transposed && tile->name().starts_with("portable_32x")) continue;
            const long_index_t splits = counts.blocks / epilogues.blocks;
            EXPECT_GT(counts.instructions, splits * epilogues.instructions);
            EXPECT_EQ(counts.bank_conflicts, splits * epilogues.bank_conflicts);
        }
    }
}

TEST_P(Portable, ASplitOfKGivesTheSameBitsInAnyOrderOfBlocksAndWaves) {
    const Input input{.rows = 24, .k = 2500, .scale = 0.137F};
    if (tiles().empty()) GTEST_SKIP() << "f16 is not built";
    for (const MatmulInstance* tile : tiles()) {
        std::set<std::vector<std::uint16_t>> results;
        for (unsigned seed = 0; seed < 2; ++seed) {
            settings().seed = seed;
            const Outcome outcome = multiply(*tile, input, input);
            EXPECT_GT(outcome.counts.blocks, 1) << tile->name() << " did not split k";
            results.insert(outcome.e);
        }
        EXPECT_EQ(results.size(), 1U) << tile->name();
    }
}

TEST(TileOrder, GivesEachTileToOneBlock) {
    for (const gpu::TileOrder order :
         {gpu::TileOrder{1, 1, 1, 8}, {3, 1, 2, 8}, {19, 7, 1, 8}, {17, 5, 3, 1}, {8, 9, 5, 6}}) {
        std::set<std::array<int, 3>> seen;
        for (long_index_t block = 0; block < order.blocks(); ++block) {
            const auto [m, n, split] = order.tile_of(block);
            EXPECT_TRUE(m < order.tiles_m && n < order.tiles_n && split < order.splits);
            seen.insert({m, n, split});
        }
        EXPECT_EQ(std::ssize(seen), order.blocks());
    }
}

TEST(TileOrder, GivesAChipletASquarePatch) {
    constexpr int kChiplets = 8;
    const gpu::TileOrder order{.tiles_m = 32, .tiles_n = 16, .splits = 1, .chiplets = kChiplets};
    std::set<int> rows;
    std::set<int> columns;
    for (long_index_t block = 3; block < order.blocks(); block += kChiplets) {
        rows.insert(order.tile_of(block).m);
        columns.insert(order.tile_of(block).n);
    }
    EXPECT_EQ(rows.size(), 8U);
    EXPECT_EQ(columns.size(), 8U);
}

}  // namespace
}  // namespace ck::emulator
