// Partial sums of w = y * x for few channels of x, with a layer for each walker. A block stages a
// tile of y and its patch of x, and sums over their pixels. Each wave holds one item of the sums
// throughout. Where a part has fewer items than the block has waves, teams share out the pixels.
#pragma once

#include "gpu/epilogue/splits.hpp"
#include "gpu/stem/persistent.hpp"

namespace ck::gpu::stem {

/// A wave's item. Its rows are channels of y, and its columns the elements of a window.
template <class Multiplier>
class WeightProduct {
    static constexpr int kRows = kWeightItem.channels / kFragmentRows;
    static constexpr int kColumns = kWeightItem.length / kFragmentRows;
    static constexpr int kPieces = Multiplier::kAPieces;

  public:
    /// `window_plane(chunk)` leads from a window to one of the item's chunks of it.
    template <class WindowPlane>
    CK_DEVICE WeightProduct(int y_offset, int y_pitch, WindowPlane window_plane)
        : y_pitch_(y_pitch) {
        const int channel = Multiplier::a_place(lane(), 0).row;
        y_origin_ = y_offset + channel / kChunkElements * kChunkBytes + in_chunk(channel, y_pitch);
        CK_UNROLL
        for (int j = 0; j < kColumns; ++j) {
            const int element = j * kFragmentRows + Multiplier::b_place(lane(), 0).row;
            x_origins_[j] = window_plane(element / kChunkElements) + in_chunk(element, kChunkBytes);
        }
    }

    /// Pixels come in eights that lie together. If `kIsBounded`, those from `end` on are zeros.
    template <bool kIsBounded, class WindowOf>
    CK_DEVICE void add_slice(Lds lds, int first, int end, WindowOf window_of) {
        Chunk y[kRows][kPieces];
        Chunk x[kColumns][kPieces];
        CK_UNROLL
        for (int piece = 0; piece < kPieces; ++piece) {
            const int y_pixel = first + Multiplier::a_place(lane(), piece).column;
            const int x_pixel = first + Multiplier::b_place(lane(), piece).column;
            CK_UNROLL
            for (int i = 0; i < kRows; ++i) {
                const int source =
                    y_origin_ + y_pixel * y_pitch_ + i * kFragmentRows * int{sizeof(Element)};
                y[i][piece] = read_across(lds, source, y_pitch_, !kIsBounded || y_pixel < end);
            }
            CK_UNROLL
            for (int j = 0; j < kColumns; ++j) {
                const int source = x_origins_[j] + window_of(x_pixel);
                x[j][piece] = read_across(lds, source, kChunkBytes, !kIsBounded || x_pixel < end);
            }
        }
        CK_UNROLL
        for (int i = 0; i < kRows; ++i) {
            CK_UNROLL
            for (int j = 0; j < kColumns; ++j) Multiplier::multiply_add(y[i], x[j], sums_[i][j]);
        }
    }

    /// Row by row, in f32.
    CK_DEVICE void store(Lds lds, int origin) const {
        constexpr int kSums = sizeof(typename Multiplier::Sums) / sizeof(float);
        CK_UNROLL
        for (int fragment = 0; fragment < kRows * kColumns; ++fragment) {
            const int i = fragment / kColumns;
            const int j = fragment % kColumns;
            CK_UNROLL
            for (int index = 0; index < kSums; ++index) {
                const Place place = Multiplier::sum_place(lane(), index);
                const int row = i * kFragmentRows + place.row;
                const int column = j * kFragmentRows + place.column;
                lds.store<float>(origin + (row * kWeightItem.length + column) * 4,
                                 sums_[i][j][index]);
            }
        }
    }

  private:
    static CK_DEVICE int lane() { return thread_index() & (Multiplier::kLanes - 1); }

    /// Lanes that read a square together name its lines. Any other lane names its own element.
    static CK_DEVICE int in_chunk(int element, int pixel_bytes) {
        return element % kChunkElements *
               (Multiplier::kSquare > 0 ? pixel_bytes : int{sizeof(Element)});
    }

    /// One element of each of eight pixels.
    static CK_DEVICE Chunk read_across(Lds lds, int offset, int pixel_bytes, bool exists) {
        if constexpr (Multiplier::kSquare > 0) {
            return Multiplier::load_transposed_piece(lds, exists ? offset : 0);
        } else {
            Run<Element> run{};
            CK_UNROLL
            for (int i = 0; i < kChunkElements; ++i)
                run.set(i, lds.load<Element>(exists ? offset + i * pixel_bytes : 0));
            return bit_cast<Chunk>(run);
        }
    }

    int y_pitch_;
    int y_origin_;
    int x_origins_[kColumns];
    typename Multiplier::Sums sums_[kRows][kColumns]{};
};

template <class T>
struct BackwardWeight : Persistent {
    Patch patch;
    Pixels y;
    Shares x_shares;
    Shares y_shares;
    Divisor channel_parts;
    Divisor items;  ///< Of a part.
    PartialSums partials;

    CK_DEVICE void prefetch_tile(int tile) const {
        prefetch_share(x_shares, tile);
        prefetch_share(y_shares, tile);
    }
    CK_DEVICE void warm_up(long_index_t block) const { prefetch_tile(role_of(block).walker); }

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds lds) const {
        using Multiplier = typename Chip::template Multiplier<T>;
        const Role role = role_of(block);
        const Place first = corner_of(role.part);
        const int wave = Multiplier::uniform(thread_index() / Multiplier::kLanes);
        const Division member = divide(wave, items);
        const Place item = place_of(member.remainder);

        WeightProduct<Multiplier> product(
            kZeroBytes + item.row * int{sizeof(Element)}, layout.pitch,
            [&](int chunk) CK_INLINE_LAMBDA {
                chunk += (first.column + item.column) / kChunkElements;
                return std::min(chunk, patch.chunks - 1) * layout.patch_pitch;
            });
        stage_zeros(lds);
        walk(
            *this, role,
            [&](const BackwardWeight& self, const Box& tile) CK_INLINE_LAMBDA {
                stage_pixels<Multiplier>(self.y, tile, first.row, lds, kZeroBytes,
                                         self.layout.pitch);
                const BackwardWeight& again = reread(self);
                again.patch.template stage<kWeightLoads>(again.layout, tile, lds);
                await_pixels<Multiplier>();
            },
            [&](const BackwardWeight& self, const Box& tile)
                CK_INLINE_LAMBDA { self.add_tile(product, tile, member.quotient, lds); });
        product.store(lds, wave * kItemSums * 4);
        barrier();  // Every team's sums are in LDS.
        reread(*this).template store_layer<Multiplier>(role, lds);
    }

  private:
    static constexpr int kItemSums = kWeightItem.length * kWeightItem.channels;

    template <class Multiplier>
    CK_DEVICE int team_count() const {
        return items.quotient(kThreads / Multiplier::kLanes);
    }

    CK_DEVICE Place corner_of(int part) const {
        const auto [column, row] = divide(part, channel_parts);
        return {row * layout.channel_groups.value() * kWeightItem.channels,
                column * layout.column_groups.value() * kWeightItem.length};
    }

    /// Within its part.
    CK_DEVICE Place place_of(int item) const {
        const auto [column, row] = divide(item, layout.channel_groups);
        return {row * kWeightItem.channels, column * kWeightItem.length};
    }

    template <class Multiplier>
    CK_DEVICE void add_tile(WeightProduct<Multiplier>& product, const Box& tile, int team,
                            Lds lds) const {
        const int teams = team_count<Multiplier>();
        if (team >= teams) return;
        constexpr int kSlice = Multiplier::kSliceK;
        const auto window_of = [&](int pixel)
                                   CK_INLINE_LAMBDA { return patch.window_of(layout, pixel); };
        const int pixels = pixels_of(tile);
        int pixel = team * kSlice;
        CK_NO_UNROLL
        for (; pixel + kSlice <= pixels; pixel += teams * kSlice)
            product.template add_slice<false>(lds, pixel, pixels, window_of);
        if (pixel < pixels) product.template add_slice<true>(lds, pixel, pixels, window_of);
    }

    /// Adds the teams' sums, and drops the padding of the runs.
    template <class Multiplier>
    CK_DEVICE void store_layer(Role role, Lds lds) const {
        const Place first = corner_of(role.part);
        const Runs& x = patch.x;
        CK_NO_UNROLL
        for (int index = thread_index(); index < items.value() * kItemSums; index += kThreads) {
            const Place item = place_of(index / kItemSums);
            const int row = first.row + item.row + index % kItemSums / kWeightItem.length;
            const int column = first.column + item.column + index % kWeightItem.length;
            const int chunk = column / kChunkElements;
            const auto [line, in_run] = divide(chunk, x.chunks);
            const auto [tap, channel] =
                divide(in_run * kChunkElements + column % kChunkElements, x.slots);
            if (row >= partials.m || chunk >= patch.chunks || tap >= x.taps ||
                channel >= x.images.channels)
                continue;
            float sum = 0;
            CK_NO_UNROLL
            for (int team = 0; team < team_count<Multiplier>(); ++team)
                sum += lds.load<float>((team * items.value() * kItemSums + index) * 4);
            const auto [tap_row, tap_plane] = divide(line, patch.planes);
            const int run = tap_plane * layout.tiling.axes[1].taps + tap_row;
            const int in_filter = (run * x.taps + tap) * x.images.channels + channel;
            store_global(partials.at<float>(role.walker, row, in_filter), sum);
        }
    }
};

}  // namespace ck::gpu::stem
