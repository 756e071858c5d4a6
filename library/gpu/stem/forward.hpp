// y = epilogue(x * w, D0, D1, ...) for few channels of x. A block holds the weights of its part of
// K in LDS. For each tile of y it stages the patch of x, and its waves take items of the tile.
//
// Staging the next patch between an item's product and its epilogue was 10% slower on an H100, and
// blocks of 128 threads were no faster.
#pragma once

#include "gpu/epilogue/finish_alike.hpp"
#include "gpu/stem/persistent.hpp"
#include "gpu/stem/product.hpp"

namespace ck::gpu::stem {

template <class T>
struct Forward : Persistent {
    Patch patch;
    Shares x_shares;
    Runs w;
    std::uint32_t filter_stride;  ///< From one of K to the next.
    Divisor window_chunks;
    bool is_alike;  ///< See `has_alike_outputs`.
    int prefetched_ds;
    Recipe recipe;
    Output output;

    CK_DEVICE void prefetch_tile(int tile) const { prefetch_share(x_shares, tile); }
    CK_DEVICE void warm_up(long_index_t block) const { prefetch_tile(role_of(block).walker); }

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds lds) const {
        using Multiplier = typename Chip::template Multiplier<T>;
        using Product = PixelProduct<Multiplier, kForwardItem>;
        const Role role = role_of(block);
        const int first_channel = role.part * part_channels();
        stage_zeros(lds);
        stage_weights<Product>(first_channel, lds);
        walk(
            *this, role,
            [&](const Forward& self, const Box& tile) CK_INLINE_LAMBDA {
                self.patch.template stage<kForwardLoads>(self.layout, tile, lds);
                reread(self).template stage_rows<Product>(tile, first_channel, lds);
            },
            [&](const Forward& self, const Box& tile) CK_INLINE_LAMBDA {
                self.template for_each_item<Multiplier, kForwardItem>(
                    tile, [&](int pixel, int channel) CK_INLINE_LAMBDA {
                        reread(self).template compute<Multiplier>(tile, pixel, first_channel,
                                                                  channel, lds);
                    });
            });
    }

  private:
    CK_DEVICE int part_channels() const {
        return layout.channel_groups.value() * kForwardItem.channels;
    }

    template <class Product>
    CK_DEVICE void stage_weights(int first_channel, Lds lds) const {
        const auto tap_stride = static_cast<std::uint32_t>(w.images.pixel_stride);
        for_each_place(
            window_chunks, part_channels(), [&](int place, Share share) CK_INLINE_LAMBDA {
                int row = place;
                const int chunk = w.chunks.take_digit(row);
                const int plane = patch.planes.take_digit(row);
                const Lines filters{.offset = first_channel * filter_stride +
                                              w.images.row_start(0, plane, row) * tap_stride,
                                    .stride = filter_stride,
                                    .first_inside = 0,
                                    .count_inside = output.n - first_channel};
                RunChunk(w, 0, chunk)
                    .copy<kForwardLoads>(filters, share, lds, [&](int channel) CK_INLINE_LAMBDA {
                        return kZeroBytes + place * layout.pitch +
                               Product::row_of(channel) * kChunkBytes;
                    });
            });
    }

    /// Where the list of rows has a pixel. Those of one lane lie together, in chunks.
    template <class Product>
    CK_DEVICE int entry_of(unsigned pixel) const {
        constexpr int kSpacing = Product::kSpacing;
        const int entry =
            pixel / (4 * kSpacing) * 4 * kSpacing + pixel % kSpacing * 4 + pixel / kSpacing % 4;
        return layout.rows_offset + entry * 4;
    }

    /// Lists each pixel's row of E, or one beyond it, and asks for the Ds there.
    template <class Product>
    CK_DEVICE void stage_rows(const Box& tile, int first_channel, Lds lds) const {
        const core::WindowAxis* axes = layout.tiling.axes;
        const std::uint32_t first =
            ((tile.image * axes[0].y_length + tile.plane) * axes[1].y_length + tile.row) *
                axes[2].y_length +
            tile.column;
        const int end_channel =
            prefetched_ds > 0 ? std::min(first_channel + part_channels(), output.n) : 0;
        CK_NO_UNROLL
        for (int pixel = thread_index(); pixel < round_up(pixels_of(tile), kForwardItem.length);
             pixel += kThreads) {
            const auto [row, column] = divide(pixel, layout.tiling.columns);
            const bool exists = row < tile.rows && column < tile.columns;
            const std::uint32_t in_e = exists ? first + row * axes[2].y_length + column : ~0U;
            lds.store(entry_of<Product>(pixel), in_e);
            CK_NO_UNROLL
            for (int channel = first_channel; exists && channel < end_channel;
                 channel += kLineBytes / sizeof(T))
                prefetch_alike_operands(output, prefetched_ds, in_e, channel);
        }
    }

    template <class Multiplier>
    CK_DEVICE void compute(const Box& tile, int first_pixel, int part_channel, int item_channel,
                           Lds lds) const {
        using Product = PixelProduct<Multiplier, kForwardItem>;
        const int first_channel = part_channel + item_channel;
        if (first_channel >= output.n) return;
        Product product([&](int pixel) CK_INLINE_LAMBDA {
            return patch.window_of(layout, std::min(first_pixel + pixel, pixels_of(tile) - 1));
        });
        product.add(lds, {0, layout.patch_pitch},
                    {kZeroBytes + item_channel * kChunkBytes, layout.pitch}, patch.chunks);
        product.for_each_batch([&](int pixel, int channel, auto& sums) CK_INLINE_LAMBDA {
            RunPlaces<Product::kPixels> places{};
            CK_UNROLL
            for (int first = 0; first < Product::kPixels; first += 4) {
                const auto rows = lds.load<Chunk>(entry_of<Product>(pixel) +
                                                  (first_pixel + first * Product::kSpacing) * 4);
                CK_UNROLL
                for (int i = 0; i < 4; ++i) {
                    places.rows[first + i] = rows[i];
                    places.columns[first + i] = first_channel + channel;
                }
            }
            const Forward& self = reread(*this);
            if (self.is_alike) {
                finish_alike<T>(self.recipe, self.output, places, sums);
            } else {
                finish_one_by_one(self.recipe, self.output, places, sums);
            }
        });
    }
};

}  // namespace ck::gpu::stem
