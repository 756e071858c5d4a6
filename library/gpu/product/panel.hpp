// A panel is one operand's part of one step: kRows x kDepth elements. Through registers, it
// reaches LDS with its rows along k, whatever its layout in global memory.
#pragma once

#include "gpu/product/tile.hpp"
#include "gpu/run.hpp"

namespace ck::gpu {

/// One tile's rows of an `Operand`.
struct Strip {
    const void* data;
    std::uint32_t row_stride;
    std::uint32_t k_stride;
    int rows;
    int k;
    bool transposed;
    Access access;

    /// How much of k lies in these steps.
    CK_DEVICE int depth_of(Steps steps, long_index_t step_depth) const {
        return static_cast<int>(at_most(k, steps.end * step_depth) - steps.first * step_depth);
    }
};

/// Where a panel's elements lie in LDS. The banks span a line of 128 bytes, and the eight chunks
/// of each line are permuted so that neither pattern of access meets a bank twice: eight
/// consecutive rows (a fragment), and, if `kForTransposingStores`, rows a chunk's length apart.
template <int kElementBytes, int kDepth, bool kForTransposingStores>
struct PanelLayout {
    static constexpr int kLineBytes = 128;
    static constexpr int kRowBytes = kElementBytes * kDepth;
    static_assert(kRowBytes >= kLineBytes / 2 && (kDepth & (kDepth - 1)) == 0);

    static CK_DEVICE constexpr int offset(int row, int k) {
        int permutation = kRowBytes < kLineBytes ? row % 8 / 2 : row % 8;
        if (kForTransposingStores) permutation ^= row / (kElementBytes == 1 ? 16 : 8) % 8;
        return (row * kRowBytes + kElementBytes * k) ^ (permutation * kChunkBytes);
    }

    /// The offset whose row and k are those of `origin` XOR these. They may have in common only
    /// their lowest bits. For constants this is one XOR, and the rest goes into the instruction.
    static CK_DEVICE int beyond(int origin, int rows, int k) {
        constexpr int kShared = (kLineBytes - 1) | kRowBytes;
        const int distance = offset(rows, k);
        return (origin ^ (distance & kShared)) + (distance & ~kShared);
    }
};

/// A thread's share of a panel, on its way from global memory to LDS. The runs lie along k, or,
/// if `transposed`, across the rows at consecutive k, and are then transposed in registers.
template <class Bits, int kRows, int kDepth, int kThreads>
class PanelShare {
    static constexpr int kLength = kChunkLength<Bits>;
    static constexpr int kAllRuns = kRows * kDepth / (kLength * kThreads);
    static constexpr int kRunsInRow = kDepth / kLength;
    static_assert(kAllRuns >= 1, "every thread loads");

  public:
    using Layout = PanelLayout<sizeof(Bits), kDepth, true>;
    /// A tall panel moves in parts, each of whole rows, so that its traffic can be spread out.
    static constexpr int kRuns = at_most(kAllRuns, at_most(kLength, 4));
    static constexpr int kParts = kAllRuns / kRuns;
    static constexpr int kPartRows = kRows / kParts;
    /// From one run of a part to the next is this many rows, or, if transposed, one along k.
    static constexpr int kRowsAtOnce = kThreads / kRunsInRow;
    using Part = Chunk[kRuns];

    CK_DEVICE explicit PanelShare(bool transposed) : transposed_(transposed) {}

    CK_DEVICE bool transposed() const { return transposed_; }

    /// The row and k at which the first run starts.
    CK_DEVICE Place origin() const { return origin_; }

    /// From the first run to another, unless they are transposed.
    static CK_DEVICE constexpr int rows_before(int part, int run) {
        return part * kPartRows + run * kRowsAtOnce;
    }

    /// The place in LDS that lies `rows` after the origin.
    CK_DEVICE int offset_after(int panel_offset, int rows) const {
        return Layout::beyond(panel_offset + offset_, rows, 0);
    }

    CK_DEVICE void store(Lds lds, int panel_offset, int part, const Part& runs) const {
        if (transposed_) {
            CK_UNROLL
            for (int row = 0; row < kLength; ++row) {
                lds.store(offset_after(panel_offset, part * kPartRows + row), row_of(runs, row));
            }
        } else {
            CK_UNROLL
            for (int run = 0; run < kRuns; ++run) {
                lds.store(offset_after(panel_offset, rows_before(part, run)), runs[run]);
            }
        }
    }

  private:
    /// Neighbouring lanes read neighbouring memory.
    static CK_DEVICE Place origin_of(int thread, bool transposed) {
        if (!transposed) return {thread / kRunsInRow, thread % kRunsInRow * kLength};
        constexpr int kAbreast = at_most(kPartRows / kLength, 8);
        constexpr int kAlongK = kDepth / kRuns;
        const int across = thread / (kAbreast * kAlongK) * kAbreast + thread % kAbreast;
        return {across * kLength, thread / kAbreast % kAlongK * kRuns};
    }

    static CK_DEVICE auto row_of(const Part& runs, int row) {
        const auto element = [&](int k) { return bit_cast<Run<Bits, kLength>>(runs[k])[row]; };
        if constexpr (kRuns * sizeof(Bits) < 4) {
            Unsigned<kRuns * sizeof(Bits)> bits = 0;
            CK_UNROLL
            for (int k = 0; k < kRuns; ++k) bits |= element(k) << 8 * k;
            return bits;
        } else {
            Run<Bits, kRuns> along_k{};
            CK_UNROLL
            for (int k = 0; k < kRuns; ++k) {
                if constexpr (sizeof(Bits) != 2) {
                    along_k.set(k, element(k));
                } else if (k % 2 == 0) {
                    along_k.words[k / 2] =
                        pair_halves(runs[k][row / 2], runs[k + 1][row / 2], row % 2);
                }
            }
            return bit_cast<Vector<std::uint32_t, sizeof along_k / 4>>(along_k);
        }
    }

    bool transposed_;
    Place origin_ = origin_of(thread_index(), transposed_);
    int offset_ = Layout::offset(origin_.row, origin_.column);
};

}  // namespace ck::gpu
