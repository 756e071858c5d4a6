// Feeds the main loop on a chip that can copy from global memory to LDS without registers.
#pragma once

#include "gpu/product/panel.hpp"

namespace ck::gpu {

/// Walks through the panels of an operand, in pieces: chunks if it is wide, or else elements. A
/// copy cannot transpose, so a panel lies in LDS as it does in global memory: as lines along k, or,
/// if `kTransposed`, across the rows. The panels are whole, or if `kHasBounds` their pieces are,
/// and those outside the strip become zeros.
template <class Multiplier, Tile kTile, int kRows, bool kTransposed, bool kHasBounds,
          class Piece = Chunk>
class DirectLoader {
    using Bits = Unsigned<kTile.element_bytes>;
    static constexpr int kPieceLength = sizeof(Piece) / kTile.element_bytes;
    static constexpr int kLines = kTransposed ? kTile.k : kRows;
    static constexpr int kLineLength = kTransposed ? kRows : kTile.k;
    static constexpr int kPiecesInLine = kLineLength / kPieceLength;
    static constexpr int kLinesAtOnce = kTile.threads / kPiecesInLine;
    /// Single elements have too many parts to keep each one's distance.
    static constexpr bool kWalks = kPieceLength == 1;

  public:
    using Layout = PanelLayout<kTile.element_bytes, kLineLength, false>;
    static constexpr int kParts = kLines / kLinesAtOnce;
    static constexpr bool kDirect = true;
    static constexpr bool kTransposedInLds = kTransposed;

    CK_DEVICE DirectLoader(const Strip& strip, Steps steps)
        : pitch_(kTransposed ? strip.k_stride : strip.row_stride),
          k_stride_(kTransposed || kPieceLength == 1 ? strip.k_stride : 1),
          steps_left_(steps.count()) {
        const int line = thread_index() / kPiecesInLine;
        const int in_line = thread_index() % kPiecesInLine * kPieceLength;
        const long_index_t stride = kPieceLength > 1 ? 1
                                    : kTransposed    ? strip.row_stride
                                                     : strip.k_stride;
        offset_ = Layout::offset(line, in_line);
        rows_left_ = strip.rows - (kTransposed ? in_line : line);
        depth_left_ = strip.depth_of(steps, kTile.k) - (kTransposed ? line : in_line);
        source_ = static_cast<const Bits*>(strip.data) + steps.first * step_stride() +
                  line * pitch_ + in_line * stride;
    }

    /// Starts to copy a part, of one piece for each thread.
    CK_DEVICE void relay(int part, Lds lds, int panel_offset) {
        const int lines = part * kLinesAtOnce;
        const int offset = Layout::beyond(panel_offset + offset_, lines, 0);
        // On an H100, loops that kept a pointer for each part were some 5% slower.
        const Bits* source = source_ + (kWalks ? 0 : lines * pitch_);
        const bool ends_panel = part == kParts - 1;
        if (kWalks) source_ += (ends_panel ? kLinesAtOnce - kLines : kLinesAtOnce) * pitch_;
        if constexpr (kHasBounds) {
            const bool exists =
                rows_left_ > (kTransposed ? 0 : lines) && depth_left_ > (kTransposed ? lines : 0);
            Multiplier::start_element_copy(lds, offset, reinterpret_cast<const Piece*>(source),
                                           exists);
            if (ends_panel) depth_left_ -= kTile.k;
            if (ends_panel) source_ += step_stride();
        } else {
            Multiplier::start_copy(lds, offset, source);
            // Asked for more panels than there are, the loader repeats the last.
            if (ends_panel && --steps_left_ > 0) source_ += step_stride();
        }
    }

  private:
    CK_DEVICE long_index_t step_stride() const { return kTile.k * k_stride_; }

    long_index_t pitch_;
    long_index_t k_stride_;
    int steps_left_;
    int rows_left_;
    int depth_left_;
    int offset_;
    const Bits* source_;
};

/// Walks through any strip whose elements are large enough to be copied one by one. Whatever lies
/// outside it becomes zero. A thread keeps to one k of each panel.
template <class Multiplier, Tile kTile, int kRows>
class ElementLoader {
    using Bits = Unsigned<kTile.element_bytes>;
    static constexpr int kRowsAtOnce = kTile.threads / kTile.k;
    static constexpr int kInPart = std::min(4, kRows / kRowsAtOnce);

  public:
    using Layout = PanelLayout<kTile.element_bytes, kTile.k, false>;
    static constexpr int kParts = kRows / (kRowsAtOnce * kInPart);
    static constexpr bool kDirect = true;
    static constexpr bool kTransposedInLds = false;

    CK_DEVICE ElementLoader(const Strip& strip, Steps steps)
        : row_stride_(strip.row_stride), k_stride_(strip.k_stride) {
        // Neighbouring lanes read neighbouring memory.
        const int thread = thread_index();
        const int row = strip.transposed ? thread % kRowsAtOnce : thread / kTile.k;
        const int k = strip.transposed ? thread / kRowsAtOnce : thread % kTile.k;
        offset_ = Layout::offset(row, k);
        rows_left_ = strip.rows - row;
        depth_left_ = strip.depth_of(steps, kTile.k) - k;
        source_ = static_cast<const Bits*>(strip.data) + row * row_stride_ +
                  (long_index_t{steps.first} * kTile.k + k) * k_stride_;
    }

    CK_DEVICE void relay(int part, Lds lds, int panel_offset) {
        CK_UNROLL
        for (int i = 0; i < kInPart; ++i) {
            const int rows = (part * kInPart + i) * kRowsAtOnce;
            Multiplier::start_element_copy(lds, Layout::beyond(panel_offset + offset_, rows, 0),
                                           source_, depth_left_ > 0 && rows < rows_left_);
            source_ += kRowsAtOnce * row_stride_;
        }
        if (part == kParts - 1) {
            source_ += kTile.k * k_stride_ - kRows * row_stride_;
            depth_left_ -= kTile.k;
        }
    }

  private:
    long_index_t row_stride_;
    long_index_t k_stride_;
    int offset_;
    int rows_left_;
    int depth_left_;
    const Bits* source_;
};

}  // namespace ck::gpu
