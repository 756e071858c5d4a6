// x = epilogue(y * w, D0, D1, ...) for up to four channels of x. The phases of a cell lie side by
// side as the channels of a forward convolution of y with step 1, in which a phase has zeros for
// the taps that it lacks. A block holds those weights for its part of the phases in LDS.
#pragma once

#include "gpu/epilogue/finish_alike.hpp"
#include "gpu/stem/persistent.hpp"
#include "gpu/stem/product.hpp"

namespace ck::gpu::stem {

/// As `Cells` describes it.
struct CellAxis {
    Divisor step;
    Divisor window;
    int taps;
    int first_tap;
    int shift;
    int x_length;
};

template <class T>
struct BackwardData : Persistent {
    CellAxis axes[core::kSpatialRank];
    Pixels y;
    Shares y_shares;
    const Element* w;
    std::uint32_t filter_stride;  ///< From one of K to the next.
    long_index_t tap_stride;
    int window_positions;
    Divisor part_channels;
    bool is_plain;  ///< Whether E has the type T, and takes the sums as they are.
    Recipe recipe;
    Output output;

    CK_DEVICE void prefetch_tile(int tile) const { prefetch_share(y_shares, tile); }
    CK_DEVICE void warm_up(long_index_t block) const { prefetch_tile(role_of(block).walker); }

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds lds) const {
        using Multiplier = typename Chip::template Multiplier<T>;
        const Role role = role_of(block);
        const int first_channel = role.part * part_channels.value();
        stage_zeros(lds);
        stage_weights<PixelProduct<Multiplier, kDataItem>>(first_channel, lds);
        walk(
            *this, role,
            [&](const BackwardData& self, const Box& tile) CK_INLINE_LAMBDA {
                stage_pixels<Multiplier>(self.y, self.layout.tiling.patch_of(tile), 0, lds,
                                         self.layout.patch_offset, self.layout.patch_pitch);
                await_pixels<Multiplier>();
            },
            [&](const BackwardData& self, const Box& tile) CK_INLINE_LAMBDA {
                self.template for_each_item<Multiplier, kDataItem>(
                    tile, [&](int cell, int channel) CK_INLINE_LAMBDA {
                        reread(self).template compute<Multiplier>(tile, cell, first_channel,
                                                                  channel, lds);
                    });
            });
    }

  private:
    /// Phases and a window's positions count through W, H and then D. Gives -1 if no tap joins
    /// them.
    CK_DEVICE int tap_of(int phase, int position) const {
        unsigned tap = 0;
        unsigned below = 1;
        bool exists = true;
        CK_UNROLL
        for (int index = core::kSpatialRank - 1; index >= 0; --index) {
            const CellAxis& axis = axes[index];
            const unsigned along = axis.first_tap + axis.step.take_digit(phase) -
                                   axis.window.take_digit(position) * axis.step.value();
            exists = exists && along < static_cast<unsigned>(axis.taps);
            tap += along * below;
            below *= axis.taps;
        }
        return exists && phase == 0 ? static_cast<int>(tap) : -1;
    }

    /// From a cell's window in LDS to one of its positions.
    CK_DEVICE int offset_of(int position) const {
        const int column = axes[2].window.take_digit(position);
        const int row = axes[1].window.take_digit(position);
        return ((row * axes[0].window.value() + position) * y.columns.value() + column) *
               layout.patch_pitch;
    }

    template <class Product>
    CK_DEVICE void stage_weights(int first_channel, Lds lds) const {
        CK_NO_UNROLL
        for (int index = thread_index();
             index < window_positions * y.chunks.value() * part_channels.value();
             index += kThreads) {
            const auto [plane, channel] = divide(index, part_channels);
            const auto [position, chunk] = divide(plane, y.chunks);
            const int tap = tap_of((first_channel + channel) / kPhaseChannels, position);
            const int c = channel % kPhaseChannels;
            const int k = chunk * kChunkElements;
            Run<Element> run{};
            if (tap >= 0 && c < output.n) {
                run = Run<Element>::load(w + long_index_t{k} * filter_stride + tap * tap_stride + c,
                                         filter_stride, y.images.channels - k, Access::Elements);
            }
            lds.store(weights_of(plane, Product::row_of(channel)), bit_cast<Chunk>(run));
        }
    }

    CK_DEVICE int weights_of(int plane, int row) const {
        return kZeroBytes + plane * layout.pitch + row * kChunkBytes;
    }

    CK_DEVICE int window_of(int cell) const {
        const auto [row, column] = divide(cell, layout.tiling.columns);
        return layout.patch_offset +
               (row * axes[0].window.value() * y.columns.value() + column) * layout.patch_pitch;
    }

    /// In E, or beyond it.
    CK_DEVICE std::uint32_t row_of(const Box& tile, int cell, int phase) const {
        const auto [row, column] = divide(cell, layout.tiling.columns);
        const int cells[] = {tile.plane, tile.row + row, tile.column + column};
        unsigned pixel = 0;
        unsigned below = 1;
        bool exists = row < tile.rows;
        CK_UNROLL
        for (int index = core::kSpatialRank - 1; index >= 0; --index) {
            const CellAxis& axis = axes[index];
            const unsigned along = static_cast<unsigned>(cells[index]) * axis.step.value() +
                                   axis.step.take_digit(phase) - axis.shift;
            exists = exists && along < static_cast<unsigned>(axis.x_length);
            pixel += along * below;
            below *= axis.x_length;
        }
        return exists && phase == 0 ? tile.image * below + pixel : ~0U;
    }

    /// A NaN may have come of a zero weight and a value of y that this phase does not meet. So the
    /// sum is made again, of its own taps alone.
    CK_DEVICE float own_sum(int cell, int phase, int weights_row, Lds lds) const {
        float sum = 0;
        CK_NO_UNROLL
        for (int position = 0; position < window_positions && sum == sum; ++position) {
            if (tap_of(phase, position) < 0) continue;
            CK_NO_UNROLL
            for (int k = 0; k < y.images.channels; ++k) {
                const int chunk = k / kChunkElements;
                const auto read = [&](int offset) CK_INLINE_LAMBDA {
                    return type_convert<float>(lds.load<T>(offset + k % kChunkElements * 2));
                };
                sum += read(window_of(cell) + offset_of(position) + chunk * kChunkBytes) *
                       read(weights_of(position * y.chunks.value() + chunk, weights_row));
            }
        }
        return sum;
    }

    template <int kCount>
    CK_DEVICE void store_plain(const RunPlaces<kCount>& places,
                               const float (&sums)[kCount * kRunLength]) const {
        const std::uint64_t row_bytes = static_cast<std::uint32_t>(output.e.row_stride * sizeof(T));
        CK_UNROLL
        for (int run = 0; run < kCount; ++run) {
            const Run<Element> rounded = narrowed<T>(&sums[run * kRunLength]);
            auto* pixel = static_cast<std::byte*>(output.e.data) + places.rows[run] * row_bytes;
            const int channels = places.rows[run] != ~0U ? output.n : 0;
            CK_UNROLL
            for (int c = 0; c < kPhaseChannels; ++c) {
                if (c < channels) store_global(pixel + c * sizeof(T), rounded[c]);
            }
        }
    }

    template <class Multiplier>
    CK_DEVICE void compute(const Box& tile, int first_cell, int part_channel, int item_channel,
                           Lds lds) const {
        using Product = PixelProduct<Multiplier, kDataItem>;
        static_assert(Product::kChannels == kPhaseChannels);
        Product product([&](int cell) CK_INLINE_LAMBDA {
            return window_of(std::min(first_cell + cell, pixels_of(tile) - 1));
        });
        CK_NO_UNROLL
        for (int position = 0; position < window_positions; ++position) {
            product.add(lds, {offset_of(position), kChunkBytes},
                        {weights_of(position * y.chunks.value(), item_channel), layout.pitch},
                        y.chunks.value());
        }
        product.for_each_batch([&](int in_item, int channel, auto& sums) CK_INLINE_LAMBDA {
            const int phase = (part_channel + item_channel + channel) / kPhaseChannels;
            RunPlaces<Product::kPixels> places{};
            std::uint64_t doubts = 0;
            CK_UNROLL
            for (int i = 0; i < Product::kPixels; ++i) {
                places.rows[i] = row_of(tile, first_cell + in_item + i * Product::kSpacing, phase);
                CK_UNROLL
                for (int c = 0; c < kPhaseChannels; ++c) {
                    const int index = i * kRunLength + c;
                    if (sums[index] != sums[index] && places.rows[i] != ~0U)
                        doubts |= std::uint64_t{1} << index;
                }
            }
            CK_NO_UNROLL
            for (int index = 0; doubts != 0; ++index, doubts >>= 1) {
                if (doubts % 2 == 0) continue;
                const float sum =
                    own_sum(first_cell + in_item + index / kRunLength * Product::kSpacing, phase,
                            Product::row_of(item_channel + channel + index % kRunLength), lds);
                CK_UNROLL
                for (int i = 0; i < Product::kPixels * kRunLength; ++i) {
                    if (i % kRunLength < kPhaseChannels && i == index) sums[i] = sum;
                }
            }
            if (is_plain) {
                store_plain(places, sums);
            } else {
                finish_one_by_one(recipe, output, places, sums);
            }
        });
    }
};

}  // namespace ck::gpu::stem
