// A panel is one operand's part of one step: kRows x kDepth 16-bit elements. Through registers, it
// reaches LDS with its rows along k, whatever its layout in global memory.
#pragma once

#include "gpu/run.hpp"

namespace ck::gpu {

/// Where a panel's elements lie in LDS. The banks span a line of 128 bytes, and the eight chunks
/// of each line are permuted so that neither pattern of access meets a bank twice: eight
/// consecutive rows (a fragment), and every eighth row (a transposing store).
template <int kDepth>
struct PanelLayout {
    static constexpr int kLineBytes = 128;
    static constexpr int kRowBytes = 2 * kDepth;
    static_assert(kRowBytes >= kLineBytes / 2 && (kDepth & (kDepth - 1)) == 0);

    static CK_DEVICE constexpr int offset(int row, int k) {
        const int line_among_eight_rows = kRowBytes < kLineBytes ? row % 8 / 2 : row % 8;
        const int permutation = line_among_eight_rows ^ (row / 8 % 8);
        return (row * kRowBytes + 2 * k) ^ (permutation * kChunkBytes);
    }

    /// The offset that lies `rows` and `k` beyond `origin`, whose own row and k have no bit in
    /// common with them. For constants this is one XOR, and the rest goes into the instruction.
    static CK_DEVICE int beyond(int origin, int rows, int k) {
        const int distance = offset(rows, k);
        return (origin ^ (distance % kLineBytes)) + distance / kLineBytes * kLineBytes;
    }
};

/// A thread's share of a panel, on its way from global memory to LDS. The runs lie along k, or,
/// if `transposed`, across the rows at consecutive k, and are then transposed in registers.
template <int kRows, int kDepth, int kThreads>
class PanelShare {
    using Layout = PanelLayout<kDepth>;
    static constexpr int kAllRuns = kRows * kDepth / (kRunLength * kThreads);
    static constexpr int kRunsInRow = kDepth / kRunLength;
    static_assert(kAllRuns >= 1, "every thread loads");

  public:
    /// A tall panel moves in parts, each of whole rows, so that its traffic can be spread out.
    static constexpr int kRuns = at_most(kAllRuns, 4);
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
            for (int row = 0; row < kRunLength; ++row) {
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
        if (!transposed) return {thread / kRunsInRow, thread % kRunsInRow * kRunLength};
        constexpr int kAbreast = at_most(kPartRows / kRunLength, 8);
        constexpr int kAlongK = kDepth / kRuns;
        const int across = thread / (kAbreast * kAlongK) * kAbreast + thread % kAbreast;
        return {across * kRunLength, thread / kAbreast % kAlongK * kRuns};
    }

    static CK_DEVICE auto row_of(const Part& runs, int row) {
        if constexpr (kRuns == 1) {
            return bit_cast<Run<std::uint16_t>>(runs[0])[row];
        } else {
            Vector<std::uint32_t, kRuns / 2> words{};
            CK_UNROLL
            for (int k = 0; k < kRuns; k += 2) {
                words[k / 2] = pair_halves(runs[k][row / 2], runs[k + 1][row / 2], row % 2);
            }
            return words;
        }
    }

    bool transposed_;
    Place origin_ = origin_of(thread_index(), transposed_);
    int offset_ = Layout::offset(origin_.row, origin_.column);
};

}  // namespace ck::gpu
