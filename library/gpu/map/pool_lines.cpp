// The kernel of pool_lines.hpp. This file is compiled for the device.
#include "gpu/map/pool_lines.hpp"

#include "gpu/passes/elements.hpp"
#include "gpu/platform/opaque.hpp"

namespace ck::gpu {

template <class Bits>
struct PoolLines : LineJob {
    static constexpr int kThreads = kLineThreads;
    /// An element's values in the lines of its band.
    using Column = Vector<float, kBandLines>;
    /// The gaps keep the threads' chunks in different banks.
    static constexpr int kStagedBytes = (kStagedElements + kStagedElements / 8) * sizeof(Column);
    static constexpr int kLdsBytes = kStagedBytes + kThreads * kChunkBytes;
    static constexpr int kResidentBlocks = 1;
    static constexpr int kSm90Blocks = sizeof(Bits) == 2 ? 3 : 4;
    static constexpr bool kIsPass = true;
    static constexpr bool kTakesOwnTurn = true;

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds lds) const {
        const Part part = part_of(static_cast<int>(block));
        is_sum ? pool(part, lds, 0, std::plus())
               : pool(part, lds, -INFINITY,
                      [](float a, float b) CK_INLINE_LAMBDA { return max_or_nan(a, b); });
    }

  private:
    using Window = core::Window;
    static constexpr int kLength = kChunkLength<Bits>;
    using Chunks = Run<Bits, kLength>[kBandLines];

    /// The axes of a window.
    enum : int { kZ, kY, kX };

    /// The block's.
    struct Part {
        bool is_early;
        int first_band;
        int bands;
        int first_column;
        /// Along a line of x: where the first window starts, and where the first chunk does.
        int start;
        int first_element;
    };

    /// Where a band's outputs lie.
    struct Band {
        long_index_t y;
        int lines;
        int channels;
    };

    /// A chunk in the lines of a band's windows.
    struct Source {
        /// In line 0 of the first plane.
        const Bits* chunk;
        int planes;
        int first_line;
        int lines;
    };

    static CK_DEVICE int offset_of(int element) {
        return (element + (element >> 3)) * int{sizeof(Column)};
    }

    CK_DEVICE Part part_of(int block) const {
        const bool is_early = block < early_blocks;
        const int first_column =
            axes[Window::kWidth].count.take_digit(block) * segment_width.value();
        const int start = (slides[kX].origin + first_column * slides[kX].step) *
                          static_cast<int>(axes[Window::kWidth].x_stride);
        return {.is_early = is_early,
                .first_band = block * block_bands,
                .bands = std::min(bands - block * block_bands, block_bands),
                .first_column = first_column,
                .start = start,
                .first_element = is_one_piece ? start & -kLength : start};
    }

    template <class Merge>
    CK_DEVICE void pool(const Part& part, Lds lds, float neutral, const Merge& merge) const {
        CK_NO_UNROLL
        for (int number = thread_index(); number < part.bands * band_chunks.value();
             number += kThreads) {
            reread(*this).pool_down(part, number, lds, neutral, merge);
        }
        await_turn();
        barrier();
        CK_NO_UNROLL
        for (int number = thread_index();
             number < part.bands * segment_width.value() * slice_channels.value();
             number += kThreads) {
            reread(*this).pool_along(part, number, lds, merge);
        }
    }

    template <class Merge>
    CK_DEVICE void pool_down(const Part& part, int number, Lds lds, float neutral,
                             const Merge& merge) const {
        int in_block = number;
        const int chunk = band_chunks.take_digit(in_block);
        int rest = part.first_band + in_block;
        const int near_slice =
            has_channels_last ? axes[Window::kChannel].count.take_digit(rest) : 0;
        const int y_line = axes[Window::kHeight].count.take_digit(rest) * kBandLines;
        const int y_plane = axes[Window::kDepth].count.take_digit(rest);
        const int channel = has_channels_last ? near_slice * slice_channels.value()
                                              : axes[Window::kChannel].count.take_digit(rest);
        const int lines = std::min(y_height - y_line, int{kBandLines});
        if (chunk == 0) {
            const long_index_t offset =
                rest * axes[Window::kBatch].y_stride + channel * axes[Window::kChannel].y_stride +
                y_plane * axes[Window::kDepth].y_stride + y_line * axes[Window::kHeight].y_stride;
            lds.store(kStagedBytes + in_block * kChunkBytes,
                      Band{offset, lines, channels - channel});
        }

        int piece = chunk;
        const int in_piece = piece_chunks.take_digit(piece);
        const int element = part.first_element +
                            piece * static_cast<int>(axes[Window::kWidth].x_stride) +
                            in_piece * kLength + (has_channels_last ? channel : 0);
        const bool exists = element >= 0 && element < line_span;
        // A chunk that would pass the line's end is read from further back.
        const int excess = exists ? std::max(element + kLength - line_span, 0) : 0;
        const core::Taps planes = slides[kZ].taps_of(y_plane);
        const Source source{
            .chunk = static_cast<const Bits*>(x) + rest * axes[Window::kBatch].x_stride +
                     planes.first * axes[Window::kDepth].x_stride +
                     (has_channels_last ? 0 : channel * axes[Window::kChannel].x_stride) +
                     (element - excess),
            .planes = exists ? planes.count : 0,
            .first_line = slides[kY].origin + y_line * slides[kY].step,
            .lines = lines};
        if (part.is_early && source.planes > 0) prefetch_lines(source);
        await_turn();
        admit_next();

        float values[kBandLines][kLength];
        CK_UNROLL
        for (int i = 0; i < kBandLines * kLength; ++i) values[i / kLength][i % kLength] = neutral;
        add_taps(source, values, merge);
        CK_UNROLL
        for (int i = 0; i < kLength; ++i) {
            Column column;
            CK_UNROLL
            for (int line = 0; line < kBandLines; ++line)
                column[line] = i < excess ? neutral : values[line][i];
            lds.store(offset_of(number * kLength + ((i - excess) & (kLength - 1))), column);
        }
    }

    CK_DEVICE bool has_line(int line) const {
        return static_cast<unsigned>(line) < static_cast<unsigned>(slides[kY].x_length);
    }

    CK_DEVICE void prefetch_lines(const Source& source) const {
        constexpr int kMost = 2 * kBandLines;
        CK_NO_UNROLL
        for (int i = 0;
             i < std::min((source.lines - 1) * slides[kY].step + slides[kY].taps, int{kMost});
             ++i) {
            if (has_line(source.first_line + i))
                prefetch_piece(
                    source.chunk + (source.first_line + i) * axes[Window::kHeight].x_stride,
                    kChunkBytes);
        }
    }

    template <class Merge>
    CK_DEVICE void add_taps(const Source& source, float (&values)[kBandLines][kLength],
                            const Merge& merge) const {
        const Bits* plane = source.chunk;
        CK_NO_UNROLL
        for (int z = 0; z < source.planes;
             ++z, plane += slides[kZ].dilation.value() * axes[Window::kDepth].x_stride) {
            CK_NO_UNROLL
            for (int tap = 0; tap < slides[kY].taps; ++tap) {
                Chunks chunks;
                const int first_line = source.first_line + tap * slides[kY].dilation.value();
                is_aligned ? load<true>(plane, first_line, source.lines, chunks)
                           : load<false>(plane, first_line, source.lines, chunks);
                with_hot_type<Bits>(type, [&]<class T>(std::type_identity<T>) CK_INLINE_LAMBDA {
                    CK_UNROLL
                    for (int i = 0; i < kBandLines * kLength; ++i) {
                        float& value = values[i / kLength][i % kLength];
                        value = merge(value, type_convert<float>(
                                                 bit_cast<T>(chunks[i / kLength][i % kLength])));
                    }
                });
            }
        }
    }

    /// One tap of each of the band's windows.
    template <bool kIsAligned>
    CK_DEVICE void load(const Bits* plane, int line, int lines, Chunks& chunks) const {
        // Else AMD's compiler keeps a mask for each line, and runs out of scalar registers.
        pin(lines);
        const auto exists = [&](int i) CK_INLINE_LAMBDA {
            return i < lines && has_line(line + i * slides[kY].step);
        };
        const auto address = [&](std::uint32_t own) CK_INLINE_LAMBDA {
            return plane +
                   std::uint64_t{own} * static_cast<std::uint32_t>(axes[Window::kHeight].x_stride);
        };
        CK_UNROLL
        for (int i = 0; i < kBandLines; ++i) {
            const int own = line + i * slides[kY].step;
            if constexpr (kIsAligned) {
                chunks[i] = neutral_chunk();
                if (exists(i))
                    chunks[i] = Run<Bits, kLength>::load(address(own), 1, kLength, Access::Wide);
            } else {
                // Reading line 0 in place of the padding spares a branch, so all loads are in
                // flight at once.
                const auto chunk = load_misaligned<kLength>(address(exists(i) ? own : 0));
                chunks[i] = exists(i) ? chunk : neutral_chunk();
            }
        }
    }

    CK_DEVICE Run<Bits, kLength> neutral_chunk() const {
        return {{neutral_word, neutral_word, neutral_word, neutral_word}};
    }

    template <class Merge>
    CK_DEVICE void pool_along(const Part& part, int number, Lds lds, const Merge& merge) const {
        const int channel = slice_channels.take_digit(number);
        const int column = segment_width.take_digit(number);
        const auto band = lds.load<Band>(kStagedBytes + number * kChunkBytes);
        if (channel >= band.channels || part.first_column + column >= y_width) return;

        int element = number * band_chunks.value() * kLength + (part.start - part.first_element) +
                      column * slides[kX].step * pitch + channel;
        auto result = lds.load<Column>(offset_of(element));
        CK_NO_UNROLL
        for (int tap = 1; tap < slides[kX].taps; ++tap) {
            element += slides[kX].dilation.value() * pitch;
            const auto next = lds.load<Column>(offset_of(element));
            CK_UNROLL
            for (int line = 0; line < kBandLines; ++line)
                result[line] = merge(+result[line], next[line]);
        }

        float values[kBandLines];
        CK_UNROLL
        for (int line = 0; line < kBandLines; ++line)
            values[line] = is_same_v<Merge, std::plus<>>
                               ? FastMath::quotient(result[line], tap_count)
                               : result[line];
        const auto times = [&](std::uint32_t index, int axis) CK_INLINE_LAMBDA {
            return std::uint64_t{index} * static_cast<std::uint32_t>(axes[axis].y_stride);
        };
        narrowed_hot<Bits, kBandLines>(type, values)
            .store(static_cast<Bits*>(y) + band.y +
                       times(part.first_column + column, Window::kWidth) +
                       times(channel, Window::kChannel),
                   static_cast<std::uint32_t>(axes[Window::kHeight].y_stride), band.lines,
                   Access::Elements);
    }
};

void launch_line_pool(const LineJob& job, const core::Launch& launch) {
    job.type == core::ElementType::F32
        ? launch_kernel(PoolLines<std::uint32_t>{job}, job.blocks, launch)
        : launch_kernel(PoolLines<std::uint16_t>{job}, job.blocks, launch);
}

}  // namespace ck::gpu
