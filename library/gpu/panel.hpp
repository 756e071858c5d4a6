// A panel is one operand's part of one step: kRows x kDepth 16-bit elements. In LDS its rows always
// run along k, so one main loop serves every layout in global memory.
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
  public:
    static constexpr int kRuns = kRows * kDepth / (kRunLength * kThreads);
    static_assert(kRuns >= 1 && kRuns <= kRunLength, "a transposed row is one store to LDS");

    CK_DEVICE explicit PanelShare(bool transposed)
        : transposed_(transposed), origin_(Layout::offset(place(0).row, place(0).column)) {}

    CK_DEVICE bool transposed() const { return transposed_; }

    /// The row and k at which a run starts. Neighbouring lanes read neighbouring memory.
    CK_DEVICE Place place(int run) const {
        const int thread = thread_index();
        if (!transposed_) {
            return {thread / kRunsInRow + run * kRowsAtOnce, thread % kRunsInRow * kRunLength};
        }
        constexpr int kAbreast = kRows / kRunLength < 8 ? kRows / kRunLength : 8;
        constexpr int kAlongK = kDepth / kRuns;
        const int across = thread / (kAbreast * kAlongK) * kAbreast + thread % kAbreast;
        return {across * kRunLength, thread / kAbreast % kAlongK * kRuns + run};
    }

    /// From one run to the next, in rows and k.
    CK_DEVICE Place spacing() const { return transposed_ ? Place{0, 1} : Place{kRowsAtOnce, 0}; }

    CK_DEVICE void store(Lds lds, int panel_offset, const Chunk (&runs)[kRuns]) const {
        const int origin = panel_offset + origin_;
        if (transposed_) {
            CK_UNROLL
            for (int row = 0; row < kRunLength; ++row) {
                lds.store(Layout::beyond(origin, row, 0), row_of(runs, row));
            }
        } else {
            CK_UNROLL
            for (int run = 0; run < kRuns; ++run) {
                lds.store(Layout::beyond(origin, run * kRowsAtOnce, 0), runs[run]);
            }
        }
    }

  private:
    using Layout = PanelLayout<kDepth>;
    static constexpr int kRunsInRow = kDepth / kRunLength;
    static constexpr int kRowsAtOnce = kThreads / kRunsInRow;

    static CK_DEVICE auto row_of(const Chunk (&runs)[kRuns], int row) {
        if constexpr (kRuns == 1) {
            return element_of(runs[0], row);
        } else {
            Vector<std::uint32_t, kRuns / 2> words{};
            CK_UNROLL
            for (int k = 0; k < kRuns; k += 2) {
                words[k / 2] = pack(element_of(runs[k], row), element_of(runs[k + 1], row));
            }
            return words;
        }
    }

    bool transposed_;
    int origin_;
};

}  // namespace ck::gpu
