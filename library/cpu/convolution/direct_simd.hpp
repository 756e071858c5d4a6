// The loops whose vectors run across groups. Included once for each instruction set.
//
// A lane meets only its own group's values, so no NaN reaches another group. Lanes that are not in
// use hold junk.
#include "cpu/cache.hpp"
#include "cpu/convolution/routines.hpp"
#include "cpu/matmul/plain_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace ck::cpu::HWY_NAMESPACE {

static_assert(kLanes<float> <= Bundles::kMostLanes);

template <class T>
using DirectSum = std::conditional_t<is_same_v<T, std::int8_t>, Integer, float>;

/// One element to a lane. Unless `kIsWhole`, only `count` may be read.
template <bool kIsWhole, class T>
HWY_INLINE Vector<DirectSum<T>> load_lanes(const T* from, int count) {
    if constexpr (kIsWhole) count = kLanes<float>;
    if constexpr (is_same_v<T, std::int8_t>) {
        return load_integers(from, 1, count);
    } else {
        return load(from, 1, count);
    }
}

template <class V>
HWY_INLINE V add_product(V a, V b, V total) {
    if constexpr (is_same_v<hn::TFromV<V>, Integer>) {
        return hn::Add(total, hn::Mul(a, b));
    } else {
        return hn::MulAdd(a, b, total);
    }
}

template <class T>
void widen_lanes(const void* from, DirectSum<T>* to, int vectors) {
    for (int i = 0; i < vectors * kLanes<float>; i += kLanes<float>) {
        store(load_lanes<true>(static_cast<const T*>(from) + i, 0), to + i);
    }
}

/// How a lane gets each channel of its group.
enum class Spread : std::uint8_t {
    None,       ///< The group is that lane alone.
    Permute,    ///< From a vector of its bundle's channels.
    Broadcast,  ///< From memory, since the bundle is one group of f32.
};

/// See `Stencil::slides`.
enum class Task : std::uint8_t { Apply, Slide, Correlate };

/// `kRows` pixels of `kBundles` bundles.
template <class T, Task kTask, Spread kSpread, bool kIsWhole, int kRows, int kBundles>
class StencilTile {
  public:
    using Sum = DirectSum<T>;

    HWY_INLINE StencilTile(const Bundles& bundles, const Stencil<Sum>& stencil, int row, int bundle)
        : bundles_(bundles), stencil_(stencil), row_(row), bundle_(bundle) {
        for (const Upcoming& pixels : stencil.upcoming) {
            const Lines<const std::byte> rows = pixels.rows.from(row, bundle * pixels.bundle_bytes);
            CK_UNROLL_FULLY
            for (int i = 0; i < kCount; ++i) {
                prefetch(rows[i % kRows] + i / kRows * pixels.bundle_bytes, 1);
            }
        }
    }

    HWY_INLINE void apply() const {
        Vector<Sum> totals[kCount];
        CK_UNROLL_FULLY
        for (Vector<Sum>& total : totals) total = hn::Zero(Tag<Sum>());
        if constexpr (kTask == Task::Apply) {
            for_each_channel([&](Lines<Sum> weights, const auto& value) HWY_ATTR {
                CK_UNROLL_FULLY
                for (int i = 0; i < kCount; ++i) {
                    totals[i] = add_product(value(i), load(weights[i / kRows]), totals[i]);
                }
            });
        } else {
            int tap = 0;
            slide<7>(tap, totals);
            slide<5>(tap, totals);
            slide<3>(tap, totals);
            slide<1>(tap, totals);
        }
        if constexpr (is_same_v<T, float>) {
            if (stencil_.ending.problem != nullptr) return finish(totals);
        }
        const Lines<Sum> sums = stencil_.sums.from(row_, bundle_ * lanes());
        CK_UNROLL_FULLY
        for (int i = 0; i < kCount; ++i)
            store(totals[i], sums[i % kRows] + i / kRows * lanes(), 1, lanes_to_write());
    }

    HWY_INLINE void correlate() const {
        Vector<Sum> y[kCount];
        load_pixels(typed<T>(stencil_.y).from(row_, bundle_ * lanes()), lanes(),
                    bundles_.lanes_left, y);
        for_each_channel([&](Lines<Sum> weights, const auto& value) HWY_ATTR {
            CK_UNROLL_FULLY
            for (int b = 0; b < kBundles; ++b) {
                Vector<Sum> total = hn::Mul(value(b * kRows), y[b * kRows]);
                CK_UNROLL_FULLY
                for (int r = 1; r < kRows; ++r) {
                    total = add_product(value(b * kRows + r), y[b * kRows + r], total);
                }
                store(hn::Add(total, load(weights[b])), weights[b]);
            }
        });
    }

  private:
    static constexpr int kCount = kRows * kBundles;

    HWY_INLINE int channels() const {
        return kSpread == Spread::None ? kLanes<Sum> : bundles_.channels;
    }
    HWY_INLINE int lanes() const { return kSpread == Spread::None ? kLanes<Sum> : bundles_.lanes; }

    HWY_INLINE int lanes_to_write() const {
        return kIsWhole ? kLanes<Sum> : bundles_.lanes_left - bundle_ * lanes();
    }

    HWY_INLINE void finish(const Vector<Sum> (&totals)[kCount]) const {
        const Ending& ending = stencil_.ending;
        Vector<Sum> by_rows[kRows][kBundles];
        CK_UNROLL_FULLY
        for (int i = 0; i < kCount; ++i) by_rows[i % kRows][i / kRows] = totals[i];
        long_index_t rows[kRows];
        CK_UNROLL_FULLY
        for (int r = 0; r < kRows; ++r) rows[r] = ending.row + (row_ + r) * stencil_.e_step;
        finish_vectors<Sum>(by_rows, *ending.problem, rows, ending.column + bundle_ * kLanes<Sum>,
                            lanes_to_write());
    }

    /// Adds `kTaps` taps at a time, from `tap` on, while so many are left. Each pixel is loaded
    /// once for all rows that meet it.
    template <int kTaps>
    HWY_INLINE void slide(int& tap, Vector<Sum> (&totals)[kRows]) const {
        constexpr int kPixels = kRows - 1 + kTaps;
        const TapOffsets step = stencil_.tap_step;
        const T* const start = typed<T>(stencil_.a)[row_] + bundle_ * channels();
        const int left = bundles_.channels_left - bundle_ * channels();
        CK_KEEP_LOOP
        for (; tap + kTaps <= stencil_.line_taps; tap += kTaps) {
            const auto bits_before = [&](long_index_t pixel) {
                return (1U << std::clamp<long_index_t>(pixel - row_ - tap, 0, kPixels)) - 1;
            };
            const unsigned inside = bits_before(stencil_.a_end) & ~bits_before(stencil_.a_first);
            for (const TapOffsets& line : stencil_.tap_lines) {
                const Sum* const first = stencil_.weights[bundle_] + line.weights;
                Vector<Sum> weights[kTaps];
                CK_UNROLL_FULLY
                for (int i = 0; i < kTaps; ++i) weights[i] = load(first + (tap + i) * step.weights);
                const T* pixel = start + line.a + tap * step.a;
                CK_UNROLL_FULLY
                for (int i = 0; i < kPixels; ++i, pixel += step.a) {
                    if ((inside >> i & 1) == 0) continue;
                    const Vector<Sum> value = load_lanes<kIsWhole>(pixel, left);
                    CK_UNROLL_FULLY
                    for (int r = 0; r < kRows; ++r) {
                        if (const int own = i - r; own >= 0 && own < kTaps)
                            totals[r] = add_product(value, weights[own], totals[r]);
                    }
                }
            }
        }
    }

    /// A bundle has `each` elements, and `left` lie from the first bundle to the pixel's end.
    HWY_INLINE void load_pixels(Lines<const T> rows, int each, int left,
                                Vector<Sum> (&values)[kCount]) const {
        CK_UNROLL_FULLY
        for (int i = 0; i < kCount; ++i) {
            values[i] =
                load_lanes<kIsWhole>(rows[i % kRows] + i / kRows * each, left - bundle_ * each);
        }
    }

    /// Moves `values` on by one pixel, to `rows`. Only the last row needs a load.
    HWY_INLINE void shift_pixels(Lines<const T> rows, Vector<Sum> (&values)[kCount]) const {
        CK_UNROLL_FULLY
        for (int i = 1; i < kCount; ++i) values[i - 1] = values[i];
        CK_UNROLL_FULLY
        for (int b = 0; b < kBundles; ++b) {
            values[b * kRows + kRows - 1] = load_lanes<kIsWhole>(
                rows[kRows - 1] + b * channels(), bundles_.channels_left - bundle_ * channels());
        }
    }

    /// Calls `use(weights, value)` for each channel of each tap. `weights` has a line for each
    /// bundle, and `value(i)` counts through the rows first.
    template <class Use>
    HWY_INLINE void for_each_channel(const Use& use) const {
        if (stencil_.line_taps <= 0) return;
        const Lines<const T> pixels = typed<T>(stencil_.a).from(row_, bundle_ * channels());
        const TapOffsets step = stencil_.tap_step;
        for (const TapOffsets& line : stencil_.tap_lines) {
            Lines<const T> a = pixels.from(0, line.a + stencil_.first_tap * step.a);
            long_index_t weights = line.weights + stencil_.first_tap * step.weights;
            Vector<Sum> values[kCount];
            if constexpr (kSpread != Spread::Broadcast) {
                load_pixels(a, channels(), bundles_.channels_left, values);
            }
            for (int left = stencil_.line_taps;;) {
                use_tap(use, a, values, stencil_.weights.from(bundle_, weights));
                if (--left == 0) break;
                a = a.from(0, step.a);
                weights += step.weights;
                if (kSpread == Spread::None && step.a == a.stride) {
                    shift_pixels(a, values);
                } else if constexpr (kSpread != Spread::Broadcast) {
                    load_pixels(a, channels(), bundles_.channels_left, values);
                }
            }
        }
    }

    template <class Use>
    HWY_INLINE void use_tap(const Use& use, Lines<const T> a, const Vector<Sum> (&values)[kCount],
                            Lines<Sum> weights) const {
        const int group_channels = kSpread == Spread::None ? 1 : bundles_.group_channels;
        CK_KEEP_LOOP
        for (long_index_t channel = 0; channel < group_channels; ++channel) {
            const auto value = [&](int i) HWY_ATTR {
                if constexpr (kSpread == Spread::Broadcast) {
                    return hn::Set(Tag<Sum>(), a[i % kRows][i / kRows * channels() + channel]);
                } else if constexpr (kSpread == Spread::Permute) {
                    return hn::TableLookupLanes(
                        values[i], hn::SetTableIndices(Tag<Sum>(), bundles_.sources[channel]));
                } else {
                    return values[i];
                }
            };
            use(weights.from(0, channel * kLanes<Sum>), value);
        }
    }

    const Bundles& bundles_;
    const Stencil<Sum>& stencil_;
    long_index_t row_;
    int bundle_;
};

/// Covers as many rows from `row` on as whole tiles can, for the bundles from `first` up to `end`.
/// The last tile moves back over the bundles before it. Returns the first row that is left.
template <class T, Task kTask, Spread kSpread, bool kIsWhole, int kRows, int kBundles>
[[gnu::flatten]] HWY_NOINLINE int stencil_tiles(const Bundles& shared_bundles,
                                                const Stencil<DirectSum<T>>& shared_stencil,
                                                int row, int first, int end) {
    // No store can change these copies.
    const Bundles bundles = shared_bundles;
    const Stencil<DirectSum<T>> stencil = shared_stencil;
    for (; row + kRows <= stencil.end; row += kRows) {
        for (int next = first; next < end; next += kBundles) {
            const StencilTile<T, kTask, kSpread, kIsWhole, kRows, kBundles> tile(
                bundles, stencil, row, std::min(next, end - kBundles));
            if constexpr (kTask == Task::Correlate) {
                tile.correlate();
            } else {
                tile.apply();
            }
        }
    }
    return row;
}

/// How many bundles begin a whole vector or more before the end of the `left` channels.
HWY_INLINE int whole_bundles(int count, int each, int left) {
    while (count > 0 && (count - 1) * each + kLanes<float> > left) --count;
    return count;
}

template <class T, bool kCorrelates, Spread kSpread>
HWY_INLINE void stencil_rows(const Bundles& bundles, const Stencil<DirectSum<T>>& stencil) {
    int whole = whole_bundles(bundles.count, bundles.channels, bundles.channels_left);
    if (kCorrelates) whole = whole_bundles(whole, bundles.lanes, bundles.lanes_left);
    int row = stencil.first;
    const auto cover = [&]<bool kIsWhole, int kRows, int kBundles = 1>(int first,
                                                                       int end) HWY_ATTR {
        if (first == end || row + kRows > stencil.end || kRows > stencil.most_tile_rows) return row;
        return stencil_tiles<T, kCorrelates ? Task::Correlate : Task::Apply, kSpread, kIsWhole,
                             kRows, kBundles>(bundles, stencil, row, first, end);
    };
    // A last tile would move back over other bundles, but no product may be added twice.
    const auto cover_whole = [&]<int kRows, int kBundles>() HWY_ATTR {
        const int together = kCorrelates || whole < kBundles ? whole - whole % kBundles : whole;
        const int left = cover.template operator()<true, kRows, kBundles>(0, together);
        row = std::max(left, cover.template operator()<false, kRows>(together, whole));
    };
    // Wider groups have longer chains of additions, and need more of them at once.
    constexpr int kBundles = kSpread == Spread::None || kCorrelates ? 1 : kEdgeBundles / 2;
    row = cover.template operator()<true, 8>(0, whole);
    cover_whole.template operator()<4, kBundles>();
    // A large filter makes long chains too. Blocks of fewer bundles are left to the next tile.
    if constexpr (kSpread == Spread::None && !kCorrelates) {
        if (whole >= kEdgeBundles) row = cover.template operator()<true, 1, kEdgeBundles>(0, whole);
    }
    cover_whole.template operator()<1, 2 * kBundles>();

    // A bundle's junk lanes are overwritten by the next, so the ragged bundles come last.
    row = stencil.first;
    row = cover.template operator()<false, 4>(whole, bundles.count);
    cover.template operator()<false, 1>(whole, bundles.count);
}

/// The last tile moves back over the rows before it.
template <class T>
HWY_INLINE void sliding_rows(const Bundles& bundles, const Stencil<DirectSum<T>>& stencil) {
    const auto cover = [&]<bool kIsWhole, int kRows>(int first, int end) HWY_ATTR {
        if (first == end) return;
        constexpr auto kTiles = stencil_tiles<T, Task::Slide, Spread::None, kIsWhole, kRows, 1>;
        if (kTiles(bundles, stencil, 0, first, end) < stencil.end)
            kTiles(bundles, stencil, stencil.end - kRows, first, end);
    };
    // A block may begin or end with a part of a line.
    if (stencil.end < kSlidingRows) return cover.template operator()<false, 1>(0, bundles.count);
    const int whole = whole_bundles(bundles.count, bundles.channels, bundles.channels_left);
    cover.template operator()<true, kSlidingRows>(0, whole);
    cover.template operator()<false, kSlidingRows>(whole, bundles.count);
}

template <class T, bool kCorrelates>
void run_stencil(const Bundles& bundles, const Stencil<DirectSum<T>>& stencil) {
    if (!kCorrelates && stencil.slides) return sliding_rows<T>(bundles, stencil);
    if (bundles.sources == nullptr) {
        return stencil_rows<T, kCorrelates, Spread::None>(bundles, stencil);
    }
    if constexpr (is_same_v<T, float> && !kCorrelates) {
        if (bundles.channels == bundles.group_channels) {
            return stencil_rows<T, kCorrelates, Spread::Broadcast>(bundles, stencil);
        }
    }
    stencil_rows<T, kCorrelates, Spread::Permute>(bundles, stencil);
}

template <class Sum>
DirectRoutines<Sum> direct_for(core::ElementType type) {
    DirectRoutines<Sum> routines{};
    const auto find = [&]<class T>() HWY_ATTR {
        routines = {widen_lanes<T>, run_stencil<T, false>, run_stencil<T, true>};
    };
    if constexpr (is_same_v<Sum, Integer>) {
        with_one_of<std::int8_t>(type, find);
    } else {
        with_one_of<half_t, bhalf_t, float>(type, find);
    }
    return routines;
}

}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
