// Pooling. A thread cuts the padding off its window, and then loads up to 3 x 3 taps before it uses
// the first. Windows that overlap meet in the caches. This file is compiled for the device.
#include "gpu/epilogue/finish.hpp"
#include "gpu/map/pool_job.hpp"
#include "gpu/platform/pairs.hpp"

namespace ck::gpu {

/// The maximum or the sum so far of each of `kChannels` channels. The arrays are as long as a run,
/// for its conversions.
template <int kChannels, bool kIndexed>
struct Pooled {
    float values[kRunLength];
    int indices[kRunLength];

    /// Of equal values and of NaNs, the first wins.
    CK_DEVICE void compete(int channel, float value, int index) {
        const float best = values[channel];
        if (!(value <= best) && best == best) {
            values[channel] = value;
            indices[channel] = index;
        }
    }

    /// `index_of(channel)` is the index of that tap.
    template <class IndexOf>
    CK_DEVICE void add(bool is_sum, const float (&taps)[kRunLength], const IndexOf& index_of) {
        if constexpr (kIndexed) {
            CK_UNROLL
            for (int i = 0; i < kChannels; ++i) compete(i, taps[i], index_of(i));
        } else if (is_sum) {
            CK_UNROLL
            for (int i = 0; i < kChannels; ++i) values[i] += taps[i];
        } else {
            CK_UNROLL
            for (int i = 0; i < kChannels; ++i) values[i] = max_or_nan(values[i], taps[i]);
        }
        // AMD's compiler would widen and compare all taps at once, and run out of registers.
        CK_UNROLL
        for (int i = 0; i < kChannels; ++i) {
            pin(values[i]);
            if constexpr (kIndexed) pin(indices[i]);
        }
    }

    /// Adds what another lane holds.
    CK_DEVICE void add_lane(bool is_sum, int distance) {
        Pooled other{};
        CK_UNROLL
        for (int i = 0; i < kChannels; ++i) {
            other.values[i] =
                bit_cast<float>(swap_lanes(bit_cast<std::uint32_t>(values[i]), distance));
            if constexpr (kIndexed)
                other.indices[i] = static_cast<int>(swap_lanes(indices[i], distance));
        }
        add(is_sum, other.values, [&](int i) CK_INLINE_LAMBDA { return other.indices[i]; });
    }
};

/// For elements as large as `Bits`. A run has `kNeighbours` neighbouring channels, and unless
/// they are `kRunLength`, `kSpacedLength` such words.
template <class Bits, int kNeighbours, bool kIndexed>
struct PoolWindows {
    static constexpr bool kIsSpaced = kNeighbours < kRunLength;
    static constexpr int kChannels = kNeighbours * (kIsSpaced ? kSpacedLength : 1);
    static constexpr int kThreads = kPoolThreads;
    static constexpr int kLdsBytes = 0;
    static constexpr bool kHasLongRuns = sizeof(Bits) * kChannels > kChunkBytes || kIsSpaced;
    static constexpr int kResidentBlocks = kHasLongRuns || kIndexed ? 3 : 5;
    static constexpr int kSm90Blocks = kIsSpaced ? 5 : kHasLongRuns ? 4 : kIndexed ? 5 : 6;
    static constexpr bool kIsPass = true;
    static constexpr bool kTakesOwnTurn = true;

    PoolJob job;

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds /*lds*/) const {
        pool(static_cast<int>(block));
    }

  private:
    using Window = core::Window;
    using Result = Pooled<kChannels, kIndexed>;
    /// One tap of each channel. Single ones have a word each, since packing them would wait for
    /// them.
    using Taps =
        std::conditional_t<kChannels == kRunLength, Run<Bits>, Run<std::uint32_t, kChannels>>;

    /// The axes of a window.
    enum : int { kZ, kY, kX };

    /// One output, and the taps of it that are this thread's.
    struct Place {
        long_index_t x = 0;
        long_index_t y = 0;
        long_index_t index = 0;
        int counts[3]{};
    };

    CK_DEVICE bool is_sum() const { return !kIndexed && job.kind == Window::Kind::Average; }

    CK_DEVICE void pool(int block) const {
        // The shares of a window lie in one group of lanes, as far apart as they can.
        const int windows = kPoolLanes >> job.share_bits;
        const int lane = thread_index() % kPoolLanes;
        const int group = block * (kThreads / kPoolLanes) + thread_index() / kPoolLanes;
        int number = group * windows + (lane & (windows - 1));
        const int share = (lane << job.share_bits) / kPoolLanes;
        const bool writes = number < job.count && share == 0;
        // A thread beyond the last output repeats it, since every lane must take part in a swap.
        if (number >= job.count) number = job.count - 1;

        Place column;
        const auto next_output = [&](int axis) CK_INLINE_LAMBDA {
            return job.axes[axis].first + job.axes[axis].length.take_digit(number);
        };
        int channel = job.channels_first ? next_output(Window::kChannel) : 0;
        move<Window::kWidth>(column, next_output(Window::kWidth), share);
        int row = next_output(Window::kHeight) * job.band_rows;
        move<Window::kDepth>(column, next_output(Window::kDepth), share);
        if (!job.channels_first) channel = next_output(Window::kChannel);
        move<Window::kChannel>(column, channel, share);
        move<Window::kBatch>(column, job.axes[Window::kBatch].first + number, share);
        if (block < job.early_blocks) prefetch_window(column, row, share);
        await_turn();
        admit_next();
        if constexpr (!kIndexed && !kIsSpaced) {
            if (job.shares_lines) return slide_down(column, row, writes);
        }

        CK_NO_UNROLL
        for (int left = job.band_rows; left > 0 && row < job.y_height; --left, ++row) {
            Place place = column;
            move<Window::kHeight>(place, row, share);
            Result result = pooled(place);
            CK_NO_UNROLL
            for (int distance = windows; distance < kPoolLanes; distance *= 2)
                result.add_lane(is_sum(), distance);
            if (writes) store(place, result);
        }
    }

    /// Each line of taps is pooled once, for the two or three windows that hold it.
    CK_DEVICE void slide_down(const Place& column, int first_row, bool writes) const {
        // On an H100, asking so many lines ahead saves 12%, and asking twice as far 6%.
        constexpr int kAhead = 2;
        const core::Slide& slide = job.slides[kY];
        const int rows = std::min(job.band_rows, job.y_height - first_row);
        const bool has_taps = column.counts[kZ] > 0 && column.counts[kX] > 0;
        const auto exists = [&](long_index_t line) CK_INLINE_LAMBDA {
            return has_taps && line >= 0 && line < slide.x_length;
        };
        const long_index_t y_step = job.axes[Window::kHeight].y_stride;
        Place place = column;
        long_index_t line = slide.origin + first_row;
        place.x += line * job.tap_steps[kY];
        place.y += (first_row + 1 - slide.taps) * y_step;
        Result two = neutral();
        Result one = two;
        CK_NO_UNROLL
        for (int done = 1 - slide.taps; done < rows;
             ++done, ++line, place.x += job.tap_steps[kY], place.y += y_step) {
            if (done < rows - kAhead && exists(line + kAhead))
                prefetch(static_cast<const Bits*>(job.x) + place.x + kAhead * job.tap_steps[kY]);
            Result newest = neutral();
            if (exists(line)) add_patch<1, kSharedSide>(place.x, 1, place.counts[kX], newest);
            Result whole = slide.taps == kSharedSide ? two : one;
            two = one;
            one = newest;
            const auto no_index = [](int /*channel*/) { return 0; };
            two.add(is_sum(), newest.values, no_index);
            whole.add(is_sum(), newest.values, no_index);
            if (writes && done >= 0) store(place, whole);
        }
    }

    CK_DEVICE Result neutral() const {
        Result result{};
        CK_UNROLL
        for (float& value : result.values) value = is_sum() ? 0 : -INFINITY;
        return result;
    }

    /// Its first few rows and columns, which the windows beside it mostly complete.
    CK_DEVICE void prefetch_window(Place place, int row, int share) const {
        constexpr int kSide = 3;
        move<Window::kHeight>(place, row, share);
        if (place.counts[kZ] == 0) return;
        const int columns = std::min({place.counts[kX], job.slides[kX].step, kSide});
        CK_NO_UNROLL
        for (int y = 0; y < std::min(place.counts[kY], int{kSide}); ++y) {
            CK_NO_UNROLL
            for (int x = 0; x < columns; ++x)
                prefetch(static_cast<const Bits*>(job.x) + place.x + y * job.tap_steps[kY] +
                         x * job.tap_steps[kX]);
        }
    }

    CK_DEVICE long_index_t x_distance(int channel) const {
        return channel / kNeighbours * job.x_spacing + channel % kNeighbours;
    }

    /// Moves a place from output 0 of an axis.
    template <int kAxis>
    CK_DEVICE void move(Place& place, int output, int share) const {
        const PoolJob::Axis& axis = job.axes[kAxis];
        const auto times = [](std::uint32_t index, std::uint32_t stride) CK_INLINE_LAMBDA {
            return static_cast<long_index_t>(std::uint64_t{index} * stride);
        };
        int input = output;
        if constexpr (kAxis >= Window::kDepth) {
            const core::Taps taps = taps_of(kAxis - Window::kDepth, output, share);
            input = taps.first;
            place.counts[kAxis - Window::kDepth] = taps.count;
        }
        place.x += times(input, axis.x_stride);
        place.y += times(output, axis.y_stride);
        if constexpr (kIndexed) place.index += times(output, axis.index_stride);
    }

    /// The first share has taps if any has.
    CK_DEVICE core::Taps taps_of(int axis, int output, int share) const {
        const core::Taps taps = job.slides[axis].taps_of(output);
        if (job.share_bits == 0 || axis != job.shared_axis) return taps;
        const int each = ((taps.count - 1) >> job.share_bits) + 1;
        const int left = taps.count - share * each;
        if (left <= 0) return {0, 0};
        return {taps.first + share * each * job.slides[axis].dilation.value(),
                left < each ? left : each};
    }

    CK_DEVICE Result pooled(const Place& place) const {
        const bool is_empty =
            place.counts[kZ] == 0 || place.counts[kY] == 0 || place.counts[kX] == 0;
        Result result = neutral();
        CK_UNROLL
        for (int i = 0; i < kRunLength; ++i) {
            result.indices[i] =
                is_empty ? core::kNoIndex : static_cast<int>(place.x + x_distance(i));
        }
        if (is_empty) return result;
        long_index_t plane = place.x;
        CK_NO_UNROLL
        for (int z = 0; z < place.counts[kZ]; ++z, plane += job.tap_steps[kZ]) {
            if (job.slides[kY].taps <= 2 && job.slides[kX].taps <= 2) {
                add_patch<2, 2>(plane, place.counts[kY], place.counts[kX], result);
            } else {
                add_plane(plane, place.counts[kY], place.counts[kX], result);
            }
        }
        return result;
    }

    CK_DEVICE void add_plane(long_index_t start, int height, int width, Result& result) const {
        constexpr int kSide = 3;
        // Patches of several rows would meet the taps of a wide window out of order.
        const int patch_rows = kIndexed && width > kSide ? 1 : kSide;
        CK_NO_UNROLL
        for (int rows = height; rows > 0;
             rows -= patch_rows, start += patch_rows * job.tap_steps[kY]) {
            long_index_t corner = start;
            CK_NO_UNROLL
            for (int columns = width; columns > 0;
                 columns -= kSide, corner += kSide * job.tap_steps[kX]) {
                add_patch<kSide, kSide>(corner, patch_rows == 1 ? 1 : rows, columns, result);
            }
        }
    }

    /// Of `rows` and `columns`, it takes up to `kRows` and `kSide`. Neutral values fill the rest,
    /// and spare a branch for each tap.
    template <int kRows, int kSide>
    CK_DEVICE void add_patch(long_index_t corner, int rows, int columns, Result& result) const {
        const auto offset_of = [&](int tap) CK_INLINE_LAMBDA {
            return tap / kSide * job.tap_steps[kY] + tap % kSide * job.tap_steps[kX];
        };
        const Bits* source = static_cast<const Bits*>(job.x) + corner;
        Taps runs[kRows * kSide];
        CK_UNROLL
        for (int tap = 0; tap < kRows * kSide; ++tap) {
            CK_UNROLL
            for (std::uint32_t& word : runs[tap].words) word = job.neutral_word;
            if ((tap < kSide || tap / kSide < rows) &&
                (tap % kSide == 0 || tap % kSide < columns)) {
                runs[tap] = load(source + offset_of(tap));
            }
        }
        with_element_type([&]<class T>(std::type_identity<T>) CK_INLINE_LAMBDA {
            const auto add_taps = [&](bool sums, int count) CK_INLINE_LAMBDA {
                CK_UNROLL
                for (int tap = 0; tap < count; ++tap) {
                    CK_UNROLL
                    for (std::uint32_t& word : runs[tap].words) pin(word);
                    float taps[kRunLength];
                    widen_taps<T>(runs[tap], taps);
                    auto first = static_cast<int>(corner + offset_of(tap));
                    if constexpr (kIndexed && kIsSpaced) pin(first);
                    result.add(sums, taps, [&](int i) CK_INLINE_LAMBDA {
                        return static_cast<int>(first + x_distance(i));
                    });
                }
            };
            if (is_sum()) {
                add_taps(true, kRows * kSide);
            } else if constexpr (kHasPairMax<T> && !kIndexed) {
                fold_pairs<T>(runs);
                add_taps(false, 1);
            } else {
                add_taps(false, kRows * kSide);
            }
        });
    }

    template <class T>
    static CK_DEVICE void widen_taps(const Taps& taps, float (&values)[kRunLength]) {
        if constexpr (kChannels == kRunLength) {
            widen<T>(taps, values);
        } else {
            Run<Bits> first{};
            CK_UNROLL
            for (int i = 0; i < kChannels; ++i) {
                first.words[0] = taps.words[i];
                float some[kRunLength];
                widen<T>(first, some);
                values[i] = some[0];
            }
        }
    }

    /// Leaves the maxima in the first run, with a quarter of the instructions that f32 needs.
    template <class T, int kTaps>
    static CK_DEVICE void fold_pairs(Taps (&runs)[kTaps]) {
        CK_UNROLL
        for (int tap = 1; tap < kTaps; ++tap) {
            CK_UNROLL
            for (int i = 0; i < Taps::kWords; ++i)
                runs[0].words[i] = pair_max<T>(runs[0].words[i], runs[tap].words[i]);
        }
    }

    template <class Use>
    CK_DEVICE void with_element_type(const Use& use) const {
        using enum core::ElementType;
        using std::type_identity;
        if constexpr (sizeof(Bits) == 4) {
            use(type_identity<float>());
        } else if constexpr (sizeof(Bits) == 2) {
            job.type == F16 ? use(type_identity<half_t>()) : use(type_identity<bhalf_t>());
        } else if (job.type == I8) {
            use(type_identity<std::int8_t>());
        } else {
            job.type == core::kElementType<f8_t> ? use(type_identity<f8_t>())
                                                 : use(type_identity<bf8_t>());
        }
    }

    CK_DEVICE Taps load(const Bits* source) const {
        if constexpr (kIsSpaced) {
            Taps taps;
            CK_UNROLL
            for (int i = 0; i < kSpacedLength; ++i, source += job.x_spacing) {
                // Else AMD's compiler keeps each element's offset in scalar registers, and runs out
                // of them.
                pin(source);
                taps.words[i] = load_global<Unsigned<kNeighbours * sizeof(Bits)>>(source);
            }
            return taps;
        } else {
            return Run<Bits>::load(source, 1, kRunLength, Access::Wide);
        }
    }

    template <class To>
    static CK_DEVICE void store(const Run<To>& run, To* destination, long_index_t spacing) {
        if constexpr (kIsSpaced) {
            using Word = Unsigned<kNeighbours * sizeof(To)>;
            CK_UNROLL
            for (int i = 0; i < kSpacedLength; ++i)
                store_global(destination + i * spacing,
                             static_cast<Word>(kNeighbours == 1 ? run[i] : run.words[i]));
        } else {
            run.store(destination, 1, kRunLength, Access::Wide);
        }
    }

    CK_DEVICE void store(const Place& place, Result& result) const {
        if (is_sum()) {
            CK_UNROLL
            for (float& value : result.values) value = FastMath::quotient(value, job.tap_count);
        }
        Run<Bits> run{};
        with_element_type([&]<class T>(std::type_identity<T>)
                              CK_INLINE_LAMBDA { run = narrowed<T>(result.values); });
        store(run, static_cast<Bits*>(job.y) + place.y, job.y_spacing);
        if constexpr (kIndexed) {
            Run<std::uint32_t> indices;
            CK_UNROLL
            for (int i = 0; i < kRunLength; ++i) indices.words[i] = result.indices[i];
            store(indices, reinterpret_cast<std::uint32_t*>(job.indices) + place.index,
                  job.index_spacing);
        }
    }
};

namespace {

template <int kNeighbours>
void launch_any_type(const PoolJob& job, long_index_t blocks, const core::Launch& launch) {
    const auto launch_for = [&]<class Bits>(Bits /*bits*/) {
        if (job.kind == core::Window::Kind::IndexedMax) {
            launch_kernel(PoolWindows<Bits, kNeighbours, true>{job}, blocks, launch);
        } else {
            launch_kernel(PoolWindows<Bits, kNeighbours, false>{job}, blocks, launch);
        }
    };
    switch (core::facts_of(job.type).bytes) {
        case 1: return launch_for(std::uint8_t{});
        case 2: return launch_for(std::uint16_t{});
        default: return launch_for(std::uint32_t{});
    }
}

}  // namespace

void launch_pool(const PoolJob& job, long_index_t blocks, const core::Launch& launch) {
    switch (job.neighbours) {
        case 1: return launch_any_type<1>(job, blocks, launch);
        case 2: return launch_kernel(PoolWindows<std::uint16_t, 2, false>{job}, blocks, launch);
        default: return launch_any_type<kRunLength>(job, blocks, launch);
    }
}

}  // namespace ck::gpu
