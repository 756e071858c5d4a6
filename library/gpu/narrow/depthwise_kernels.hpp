// Depthwise convolution without the matrix units, for every type, alignment and dilation. A thread
// owns one run of channels in a strip four pixels wide, and reads x or y through the caches.
#pragma once

#include "gpu/epilogue/finish.hpp"
#include "gpu/narrow/depthwise_job.hpp"
#include "gpu/narrow/halves.hpp"
#include "gpu/platform/opaque.hpp"

namespace ck::gpu::narrow {

/// One run of channels of a few pixels. Integers are unsigned, so that their sums wrap.
template <class T, int kCount>
struct PixelRuns {
    using Value = std::conditional_t<is_same_v<T, std::int8_t>, std::uint32_t, float>;
    using Bits = BitsOf<T>;

    Value values[kCount][kRunLength];

    /// Of `row`, it takes `count` pixels, `step` apart from `x` on. Any others, and those from
    /// `length` on, are zeros.
    CK_DEVICE void load(const Images& images, int channel, int channels, std::uint32_t row,
                        std::uint32_t length, std::uint32_t x, std::uint32_t step, int count) {
        pin(channel);  // Else clang keeps its lane masks through the loops, and spills.
        Run<Bits> runs[kCount]{};
        const auto load_all = [&](int elements, Access access) CK_INLINE_LAMBDA {
            CK_UNROLL
            for (int i = 0; i < kCount; ++i, x += step) {
                if (i >= count || x >= length) continue;
                const std::uint64_t offset = std::uint64_t{row + x} * images.pixel_stride + channel;
                runs[i] = Run<Bits>::load(static_cast<const Bits*>(images.data) + offset, 1,
                                          elements, access);
            }
        };
        // The usual case has no branch between its loads.
        if (images.access == Access::Wide && channels - channel >= kRunLength) {
            load_all(kRunLength, Access::Wide);
        } else {
            load_all(channels - channel,
                     images.access == Access::Words ? Access::Words : Access::Elements);
        }
        CK_UNROLL
        for (int i = 0; i < kCount; ++i) widen<T>(runs[i], values[i]);
    }
};

/// What a strip's pixels meet at `kSharedTaps` taps.
template <class T>
struct Window : PixelRuns<T, kStripPixels + kSharedTaps - 1> {
    CK_DEVICE Window(const DepthwiseJob& job, const SlidingPhase& phase, const Strips::Place& place,
                     const Pixel& row, int channel, int first_tap, int taps) {
        this->load(job.a, channel, job.channels, row.index, phase.a_length(kX),
                   phase.a_position(kX, place.at[kX], first_tap), job.sliding.axes[kX].a_step,
                   kStripPixels + taps - 1);
    }
};

struct DepthwiseKernel {
    static constexpr int kThreads = kDepthwiseThreads;
    static constexpr int kLdsBytes = kDepthwiseLdsBytes;
    static constexpr int kResidentBlocks = kDepthwiseBlocks;
    static constexpr bool kIsPass = true;
};

/// Forward and backward data. The block first turns its slab's weights to taps x channels, in LDS.
template <class T>
struct DepthwiseSlide : DepthwiseKernel {
    DepthwiseSlideJob job;

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds lds) const {
        int tile = static_cast<int>(block);
        const int first_channel = job.slabs.take_digit(tile) * job.runs.value() * kRunLength;
        const SlidingPhase::Index phase_index = SlidingPhase::take_index(job.sliding, tile);
        store_weights(first_channel, lds);
        barrier();

        int strip = thread_index();
        const int run = job.runs.take_digit(strip);
        const int channel = first_channel + run * kRunLength;
        if (channel >= job.channels) return;
        Strips::Place place = job.strips.corner(tile, strip);
        CK_NO_UNROLL
        for (int rows = job.strips.rows; rows > 0; --rows, ++place.at[kY]) {
            Sums sums{};
            if (!reread(*this).add_rows(phase_index, place, channel, run, lds, sums)) return;
            reread(*this).finish_row(phase_index, place, channel, sums);
        }
    }

  private:
    using Value = typename Window<T>::Value;
    using Sums = Value[kStripPixels][kRunLength];

    CK_DEVICE int half_bytes() const { return job.runs.value() * kChunkBytes; }

    CK_DEVICE void store_weights(int first_channel, Lds lds) const {
        const int channels = std::min(job.runs.value() * kRunLength, job.channels - first_channel);
        const auto* weights =
            static_cast<const BitsOf<T>*>(job.weights) + first_channel * job.group_stride;
        CK_NO_UNROLL
        for (int index = thread_index(); index < 2 * job.runs.value() * job.taps.value();
             index += kThreads) {
            int half = index;
            const int tap = job.taps.take_digit(half);
            Vector<Value, 4> four{};
            CK_UNROLL
            for (int i = 0; i < 4; ++i) {
                const int channel = std::min(4 * half + i, channels - 1);
                four[i] = type_convert<Value>(bit_cast<T>(load_global<BitsOf<T>>(
                    weights + channel * job.group_stride + tap * job.tap_stride)));
            }
            lds.store((2 * tap + half % 2) * half_bytes() + half / 2 * kChunkBytes, four);
        }
    }

    /// Whether the place lies in E.
    CK_DEVICE bool add_rows(const SlidingPhase::Index& phase_index, const Strips::Place& place,
                            int channel, int run, Lds lds, Sums& sums) const {
        const SlidingPhase phase(job.sliding, phase_index);
        if (!phase.e_pixel(place).exists) return false;
        CK_NO_UNROLL
        for (int z = 0; z < phase.taps(kZ); ++z) {
            CK_NO_UNROLL
            for (int y = 0; y < phase.taps(kY); ++y)
                add_row(phase, place, z, y, channel, run, lds, sums);
        }
        return true;
    }

    CK_DEVICE void add_row(const SlidingPhase& phase, const Strips::Place& place, int z, int y,
                           int channel, int run, Lds lds, Sums& sums) const {
        const Pixel row = phase.a_row(place, z, y);
        if (!row.exists) return;
        CK_NO_UNROLL
        for (int x = 0; x < phase.taps(kX); x += job.taps_at_once) {
            const int taps = std::min(job.taps_at_once, phase.taps(kX) - x);
            const Window<T> window(job, phase, place, row, channel, x, taps);
            CK_UNROLL
            for (int tap = 0; tap < kSharedTaps; ++tap) {
                if (tap >= taps) continue;
                Value weights[kRunLength];
                load_halves(
                    lds, 2 * phase.filter_tap({z, y, x + tap}) * half_bytes() + run * kChunkBytes,
                    half_bytes(), weights);
                CK_UNROLL
                for (int pixel = 0; pixel < kStripPixels; ++pixel) {
                    CK_UNROLL
                    for (int i = 0; i < kRunLength; ++i)
                        sums[pixel][i] += window.values[pixel + tap][i] * weights[i];
                }
            }
        }
    }

    /// The loop turns the pixels past one copy of the epilogue.
    CK_DEVICE void finish_row(const SlidingPhase::Index& phase_index, const Strips::Place& place,
                              int channel, Sums& sums) const {
        constexpr int kRuns = 2;
        const SlidingPhase phase(job.sliding, phase_index);
        const std::uint32_t first = phase.e_pixel(place).index;
        const int pixels =
            std::min(int{kStripPixels}, static_cast<int>(phase.length(kX) - place.at[kX]));
        CK_NO_UNROLL
        for (int done = 0; done < pixels; done += kRuns) {
            pin(channel);
            RunPlaces<kRuns> places{};
            SumOf<T> some[kRuns * kRunLength];
            CK_UNROLL
            for (int run = 0; run < kRuns; ++run) {
                const std::uint32_t pixel = done + run;
                places.rows[run] =
                    done + run < pixels ? first + pixel * job.sliding.axes[kX].e_step : ~0U;
                places.columns[run] = channel;
                CK_UNROLL
                for (int i = 0; i < kRunLength; ++i) {
                    some[run * kRunLength + i] = static_cast<SumOf<T>>(sums[run][i]);
                    sums[run][i] = sums[kRuns + run][i];
                }
            }
            const DepthwiseSlideJob& fresh = reread(job);
            finish<FastMath>(fresh.recipe, fresh.output, places, some);
        }
    }
};

/// Backward weight. A thread sums one set of taps over its strip of each of the block's tiles. The
/// block adds up its strips in LDS, and leaves the result as one split.
template <class T>
struct DepthwiseWeights : DepthwiseKernel {
    DepthwiseWeightJob job;

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds lds) const {
        int split = static_cast<int>(block);
        int strip = thread_index();
        const int channel =
            (job.slabs.take_digit(split) * job.runs.value() + job.runs.take_digit(strip)) *
            kRunLength;
        int set = job.set_blocks.take_digit(split) * job.block_sets.value() +
                  job.block_sets.take_digit(strip);
        const SlidingPhase phase(job.sliding);
        const int x = job.sets_along[kX].take_digit(set) * job.taps_at_once;
        const int y = job.sets_along[kY].take_digit(set);
        const int z = set;
        const bool has_sums =
            channel < job.channels && z < phase.taps(kZ) && strip < job.strips.in_tile;
        const int taps = has_sums ? std::min(job.taps_at_once, phase.taps(kX) - x) : 0;

        Sums sums{};
        CK_NO_UNROLL
        for (std::uint32_t tile = split;
             has_sums && tile < static_cast<std::uint32_t>(job.strips.tiles); tile += job.walkers) {
            add_strip(phase, job.strips.corner(static_cast<int>(tile), strip), {z, y, x}, taps,
                      channel, sums);
        }

        CK_UNROLL
        for (int half = 0; half < 2 * kSharedTaps; ++half) {
            const Value* four = &sums[half / 2][half % 2 * 4];
            lds.store(half * kHalfBytes + thread_index() * kChunkBytes,
                      Vector<Value, 4>{four[0], four[1], four[2], four[3]});
        }
        barrier();
        // The threads of the block's strips share out the taps.
        const int strip_bytes = job.runs.value() * job.block_sets.value() * kChunkBytes;
        CK_NO_UNROLL
        for (int tap = strip; tap < taps; tap += job.strips.in_tile) {
            Value total[kRunLength]{};
            for (int other = 0; other < job.strips.in_tile; ++other) {
                Value terms[kRunLength];
                load_halves(lds,
                            2 * tap * kHalfBytes + thread_index() * kChunkBytes +
                                (other - strip) * strip_bytes,
                            kHalfBytes, terms);
                CK_UNROLL
                for (int i = 0; i < kRunLength; ++i) total[i] += terms[i];
            }
            Run<std::uint32_t> bits;
            CK_UNROLL
            for (int i = 0; i < kRunLength; ++i) bits.words[i] = bit_cast<std::uint32_t>(total[i]);
            bits.store(job.partials.template at<std::uint32_t>(
                           split, phase.filter_tap({z, y, x + tap}), channel),
                       1, kRunLength, Access::Wide);
        }
    }

  private:
    using Value = typename Window<T>::Value;
    using Sums = Value[kSharedTaps][kRunLength];
    static constexpr int kHalfBytes = kThreads * kChunkBytes;
    static_assert(2 * kSharedTaps * kHalfBytes <= kLdsBytes);

    CK_DEVICE void add_strip(const SlidingPhase& phase, const Strips::Place& place,
                             const SlidingPhase::Taps& first, int taps, int channel,
                             Sums& sums) const {
        const Pixel row = phase.a_row(place, first[kZ], first[kY]);
        if (!place.exists || !row.exists) return;
        const int pixels = static_cast<int>(phase.length(kX) - place.at[kX]);
        PixelRuns<T, kStripPixels> y;
        y.load(job.y, channel, job.channels, phase.e_pixel(place).index, pixels, 0, 1,
               kStripPixels);
        const Window<T> window(job, phase, place, row, channel, first[kX], taps);
        CK_UNROLL
        for (int pixel = 0; pixel < kStripPixels; ++pixel) {
            if (pixel >= pixels) continue;  // x may be infinite there.
            CK_UNROLL
            for (int tap = 0; tap < kSharedTaps; ++tap) {
                CK_UNROLL
                for (int i = 0; i < kRunLength; ++i)
                    sums[tap][i] += window.values[pixel + tap][i] * y.values[pixel][i];
            }
        }
    }
};

template <class T>
void launch_depthwise(const core::ImplicitMatmul& problem, const core::Launch& launch) {
    if (problem.direction == core::Direction::BackwardWeight) {
        const DepthwiseWeightJob job = depthwise_weight_job(problem, launch);
        launch_kernel(DepthwiseWeights<T>{{}, job}, job.blocks(), launch);
        launch_sum_of_splits(by_taps(problem.matmul), job.partials, job.walkers, launch);
    } else {
        const DepthwiseSlideJob job = depthwise_slide_job(problem, launch.device);
        launch_kernel(DepthwiseSlide<T>{{}, job}, job.blocks(), launch);
    }
}

}  // namespace ck::gpu::narrow
