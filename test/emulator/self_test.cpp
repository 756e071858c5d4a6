// The emulator can fail: each fault that it is meant to catch, beside the kernel without it.
#include <numeric>
#include <set>

#include "ck/library/utility/device_memory.hpp"
#include "ck/utility/type_convert.hpp"
#include "emulator/fixture.hpp"
#include "gpu/platform.hpp"

namespace ck::emulator {
namespace {

using gpu::Chunk;
using gpu::Lds;
using gpu::Place;

CK_CHIP_SUITE(Emulator);

constexpr int kThreads = 256;
constexpr int kLdsBytes = 8192;
constexpr Lds kLds;

/// Runs one block, and returns its fault if it has one.
std::string run_block(const std::function<void(int thread)>& body, int threads = kThreads) {
    try {
        run_grid({.blocks = 1, .threads = threads, .lds_bytes = kLdsBytes},
                 [&](long_index_t /*block*/) { body(thread_index()); });
    } catch (const Fault& caught) {
        return caught.what();
    }
    return "";
}

#define EXPECT_FAULT(fault, words) EXPECT_PRED_FORMAT2(testing::IsSubstring, words, fault)

/// Each thread passes its index through LDS to the thread at the other end of the block.
struct Reversal {
    bool has_barrier;
    std::vector<int> received = std::vector<int>(kThreads);

    std::string run() {
        return run_block([&](int thread) {
            kLds.store(4 * thread, thread);
            if (has_barrier) barrier();
            received[thread] = kLds.load<int>(4 * (kThreads - 1 - thread));
        });
    }

    bool is_right() const {
        std::vector<int> expected(kThreads);
        std::iota(expected.rbegin(), expected.rend(), 0);
        return received == expected;
    }
};

TEST_P(Emulator, CatchesAMissingBarrierBeforeARead) {
    Reversal right{.has_barrier = true};
    EXPECT_EQ(right.run(), "");
    EXPECT_TRUE(right.is_right());
    EXPECT_FAULT(Reversal{.has_barrier = false}.run(), "a barrier is missing");
}

TEST_P(Emulator, CatchesAMissingBarrierBeforeAnOverwrite) {
    const auto overwrite = [](bool has_barrier) {
        return run_block([&](int thread) {
            kLds.load<int>(0);
            if (has_barrier) barrier();
            if (thread == kThreads - 1) kLds.store(0, thread);
        });
    };
    EXPECT_EQ(overwrite(true), "");
    EXPECT_FAULT(overwrite(false), "a barrier is missing");
}

TEST_P(Emulator, ARaceGivesWrongResultsThatTheSeedDecides) {
    settings().detect_races = false;
    std::set<std::vector<int>> outcomes;
    for (int run = 0; run < 16; ++run) {
        settings().seed = run / 2;
        Reversal racy{.has_barrier = false};
        EXPECT_EQ(racy.run(), "");
        EXPECT_FALSE(racy.is_right());
        const bool is_new = outcomes.insert(racy.received).second;
        EXPECT_FALSE(is_new && run % 2 == 1) << "one seed gave two outcomes";
    }
    EXPECT_GT(outcomes.size(), 1U);
}

TEST_P(Emulator, LdsIsPoisonInEveryBlock) {
    int poisoned = 0;
    run_grid({.blocks = 3, .threads = kThreads, .lds_bytes = kLdsBytes}, [&](long_index_t) {
        if (std::isnan(kLds.load<float>(4 * thread_index()))) ++poisoned;
        kLds.store(4 * thread_index(), 1.0F);
    });
    EXPECT_EQ(poisoned, 3 * kThreads);
}

TEST_P(Emulator, ACopyArrivesOnlyWhenItsGroupIsAwaited) {
    const auto copy = [](bool commits, int pending) {
        return run_block([&](int thread) {
            const auto has_arrived = [](int offset) { return kLds.load<int>(offset) == 0; };
            const int first = 32 * thread;
            const int second = first + 16;
            const std::array<std::byte, 16> zeros{};
            start_copy(first, zeros);
            commit_copies();
            start_copy(second, zeros);
            if (commits) commit_copies();
            EXPECT_FALSE(has_arrived(first));
            await_copies(pending);
            EXPECT_TRUE(has_arrived(first));
            EXPECT_EQ(has_arrived(second), commits && pending == 0);
        });
    };
    EXPECT_EQ(copy(true, 0), "");
    EXPECT_FAULT(copy(true, 1), "never awaits a copy");
    EXPECT_FAULT(copy(false, 0), "never awaits a copy");
}

TEST_P(Emulator, CatchesThreadsThatGoDifferentWays) {
    EXPECT_FAULT(run_block([](int thread) {
                     if (thread < kThreads / 2) barrier();
                 }),
                 "never reach a barrier");
    EXPECT_FAULT(run_block([](int thread) {
                     if (thread != 5) read_lane(thread, 0);
                 }),
                 "needs the whole wave");
}

TEST_P(Emulator, CatchesAStrayLdsAccess) {
    const auto read_at = [](int offset) {
        return run_block([&](int /*thread*/) { kLds.load<Chunk>(offset); });
    };
    EXPECT_EQ(read_at(kLdsBytes - 16), "");
    EXPECT_FAULT(read_at(kLdsBytes), "out of bounds");
    EXPECT_FAULT(read_at(-16), "out of bounds");
    EXPECT_FAULT(read_at(8), "misaligned");
}

TEST_P(Emulator, CatchesAGlobalAccessOutOfBounds) {
#ifndef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "needs AddressSanitizer";
#endif
    const DeviceMem memory(30);
    const auto write_at = [&](int offset) {
        auto* address = static_cast<std::byte*>(memory.GetDeviceBuffer()) + offset;
        return run_block([&](int /*thread*/) { gpu::store_global(address, Chunk{}); });
    };
    EXPECT_EQ(write_at(0), "");
    EXPECT_DEATH(write_at(16), "AddressSanitizer");
}

TEST_P(Emulator, CatchesAMisalignedGlobalAccess) {
    alignas(16) const std::array<std::byte, 32> bytes{};
    const auto read_at = [&](int offset) {
        return run_block([&](int /*thread*/) { gpu::load_global<Chunk>(&bytes.at(offset)); });
    };
    EXPECT_EQ(read_at(16), "");
    EXPECT_EQ(read_at(2).empty(), family() != Family::Nvidia);
}

TEST_P(Emulator, LanesReadOneAnotherWithinTheirWave) {
    const std::string fault = run_block([](int thread) {
        const int first = thread / lanes() * lanes();
        EXPECT_EQ(read_lane(thread, thread + 1), first + (thread + 1) % lanes());
        EXPECT_EQ(wave_max(thread), first + lanes() - 1);
    });
    EXPECT_EQ(fault, "");
}

/// The conflicts when each lane of a wave reads a `Value` at `offset(lane)`.
template <class Value>
long_index_t conflicts_of(const std::function<int(int lane)>& offset) {
    lds_counts() = {};
    const auto read = [&](int lane) { kLds.load<Value>(offset(lane)); };
    EXPECT_EQ(run_block(read, settings().chip.lanes), "");
    EXPECT_EQ(lds_counts().instructions, 1);
    return lds_counts().bank_conflicts;
}

TEST_P(Emulator, CountsBankConflicts) {
    EXPECT_EQ(conflicts_of<int>([](int lane) { return 4 * lane; }), 0);
    EXPECT_EQ(conflicts_of<int>([](int /*lane*/) { return 0; }), 0);
    EXPECT_EQ(conflicts_of<int>([](int lane) { return 8 * lane; }), lanes() / 32);
    EXPECT_EQ(conflicts_of<int>([](int lane) { return 128 * lane; }), lanes() / 32 * 31);
    EXPECT_EQ(conflicts_of<Chunk>([](int lane) { return 16 * lane; }), 0);
    EXPECT_EQ(conflicts_of<Chunk>([](int lane) { return 128 * lane; }), lanes() / 8 * 7);
    // Lanes 0-3 and 20-23 get the same banks, and only CDNA serves those together.
    EXPECT_EQ(conflicts_of<Chunk>([](int lane) { return 16 * (lane ^ (lane / 16 % 2 * 4)); }),
              family() == Family::Cdna ? 8 : 0);
}

/// One wave multiplies one slice. Returns what went wrong, if anything.
template <class T, class Multiplier>
std::string multiply_through() {
    constexpr int kDepth = Multiplier::kSliceK;
    constexpr int kBytes = sizeof(T);
    const auto input = [](int row, int k) { return (row * row + 5 * k + row * k) % 11 - 5; };
    const auto read = [](Place place, int first_row) {
        return Multiplier::load_piece(kLds,
                                      kBytes * ((first_row + place.row) * kDepth + place.column));
    };
    int wrong_sums = 0;
    const auto multiply = [&](int lane) {
        for (int i = lane; i < 32 * kDepth; i += Multiplier::kLanes) {
            kLds.store(kBytes * i, type_convert<T>(input(i / kDepth, i % kDepth)));
        }
        barrier();
        typename Multiplier::Piece a[Multiplier::kAPieces];
        typename Multiplier::Piece b[Multiplier::kBPieces];
        for (int i = 0; i < Multiplier::kAPieces; ++i) a[i] = read(Multiplier::a_place(lane, i), 0);
        for (int i = 0; i < Multiplier::kBPieces; ++i)
            b[i] = read(Multiplier::b_place(lane, i), 16);
        typename Multiplier::Sums sums{};
        Multiplier::multiply_add(a, b, sums);
        for (int index = 0; index < 16 * 16 / Multiplier::kLanes; ++index) {
            const Place place = Multiplier::sum_place(lane, index);
            int expected = 0;
            for (int k = 0; k < kDepth; ++k) {
                expected += input(place.row, k) * input(16 + place.column, k);
            }
            if (static_cast<double>(sums[index]) != expected) ++wrong_sums;
        }
    };
    const std::string fault = run_block(multiply, settings().chip.lanes);
    return fault.empty() && wrong_sums > 0 ? "wrong sums" : fault;
}

template <class Multiplier>
struct WithWrongSumMap : Multiplier {
    static Place sum_place(int lane, int index) { return Multiplier::sum_place(lane ^ 16, index); }
};

template <class Multiplier>
struct WithWrongInputMap : Multiplier {
    static Place a_place(int lane, int piece) { return Multiplier::a_place(lane ^ 4, piece); }
};

template <class Chip, class T>
void check_lane_maps() {
    using Multiplier = typename Chip::template Multiplier<T>;
    SCOPED_TRACE(core::facts_of(core::kElementType<T>).name);
    EXPECT_EQ((multiply_through<T, Multiplier>()), "");
    EXPECT_EQ((multiply_through<T, WithWrongSumMap<Multiplier>>()), "wrong sums");
    EXPECT_EQ((multiply_through<T, WithWrongInputMap<Multiplier>>()), "wrong sums");
}

TEST_P(Emulator, CatchesAWrongLaneMap) {
    gpu::with_chip_layer([]<class Chip>(Chip /*layer*/) {
        check_lane_maps<Chip, half_t>();
        check_lane_maps<Chip, std::int8_t>();
        check_lane_maps<Chip, float>();
        check_lane_maps<Chip, double>();
    });
}

struct Rdna3WithoutRepeats : gpu::Rdna3Wmma<half_t> {
    static Place a_place(int lane, int piece) { return {lane, 8 * piece}; }
};

TEST_P(Emulator, CatchesAMisusedMatrixInstruction) {
    const std::string missing = "does not have that instruction";
    if (family() == Family::Cdna) {
        const bool is_gfx90a = GetParam().name == "gfx90a";
        using std::int8_t;
        EXPECT_FAULT((is_gfx90a ? multiply_through<int8_t, gpu::Cdna3::Multiplier<int8_t>>()
                                : multiply_through<int8_t, gpu::Cdna2::Multiplier<int8_t>>()),
                     missing);
    } else {
        EXPECT_FAULT((multiply_through<half_t, Rdna3WithoutRepeats>()),
                     family() == Family::Rdna3 ? "must repeat" : missing);
    }
}

}  // namespace
}  // namespace ck::emulator
