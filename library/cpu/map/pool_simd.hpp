// Pooling, with the channels in the lanes. Included once for each instruction set.
#include "cpu/map/routines.hpp"
#include "cpu/vector_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace ck::cpu::HWY_NAMESPACE {

/// It copies the numbers that it needs, or every store would have them read again.
template <class T, core::Window::Kind kKind>
class RowPooler {
    using Window = core::Window;
    using Kind = Window::Kind;
    using Values = Vector<float>;

  public:
    static HWY_NOINLINE void run(const Window& window, core::Slide columns, const PoolRow& row) {
        const RowPooler pooler(window, row);
        const bool is_packed = pooler.channel_.x == 1 && pooler.channel_.y == 1;
        const auto width = static_cast<int>(window.axes[Window::kWidth].y_length);
        for (int column = 0; column < width; ++column) {
            const core::Taps taps = columns.taps_of(column);
            int first = 0;
            // Several vectors share the loops over the taps. The slow types need no help.
            if constexpr (sizeof(T) > 1) {
                if (is_packed) {
                    if constexpr (kKind != Kind::IndexedMax)
                        pooler.pool_whole<kMostVectors>(column, taps, first);
                    pooler.pool_whole<4>(column, taps, first);
                    pooler.pool_whole<2>(column, taps, first);
                }
            }
            for (; first < pooler.row_.channels; first += kLanes<float>)
                pooler.pool<1>(column, taps, first);
        }
    }

  private:
    /// Half the registers. The longer the pieces that it reads, the nearer it comes to streaming.
    static constexpr int kMostVectors = 4 * kTileVectors;
    /// In bytes. The processor's own prefetcher loses its way among the taps: on Zen 5, these make
    /// the benchmark's rows 1.3 to 2 times as fast.
    static constexpr int kReadAhead = 3072;
    static constexpr int kWriteAhead = 2048;

    /// For the vectors from `first` on, of which those that share a cache line ask once.
    template <int kBytes>
    static HWY_INLINE void fetch_ahead(const T* first, int vector) {
        const std::size_t offset = sizeof(T) * kLanes<float> * vector;
        if (offset % 64 != 0) return;
        // It may lie beyond the tensor, where a pointer may not point.
        const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(first) + offset + kBytes;
        __builtin_prefetch(
            reinterpret_cast<const void*>(address));  // NOLINT(performance-no-int-to-ptr)
    }

    struct Strides {
        long_index_t x;
        long_index_t y;
        long_index_t index;
    };

    static Strides strides_of(const Window::Axis& axis) {
        return {axis.x_stride, axis.y_stride, axis.index_stride};
    }
    static long_index_t tap_step(const Window::Axis& axis) { return axis.dilation * axis.x_stride; }

    HWY_INLINE RowPooler(const Window& window, const PoolRow& row)
        : x_(static_cast<const T*>(window.x)),
          y_(static_cast<T*>(window.y)),
          indices_(static_cast<float*>(window.indices)),
          row_(row),
          channel_(strides_of(window.axes[Window::kChannel])),
          column_(strides_of(window.axes[Window::kWidth])),
          z_step_(tap_step(window.axes[Window::kDepth])),
          y_step_(tap_step(window.axes[Window::kHeight])),
          x_step_(tap_step(window.axes[Window::kWidth])),
          taps_(static_cast<float>(tap_count(window))) {}

    /// Of equal values and of NaNs, the first wins an index.
    static HWY_INLINE void add(Values tap, long_index_t offset, Values& result, Words& winners) {
        if constexpr (kKind == Kind::Average) {
            result = hn::Add(result, tap);
        } else if constexpr (kKind == Kind::Max && kMaxKeepsSecondNan) {
            result = hn::IfThenElse(hn::Eq(tap, tap), hn::Max(tap, result), tap);
        } else {
            const auto wins = hn::AndNot(hn::Le(tap, result), hn::Eq(result, result));
            result = hn::IfThenElse(wins, tap, result);
            winners = hn::IfThenElse(hn::RebindMask(Tag<std::int32_t>(), wins),
                                     words_of(static_cast<std::int32_t>(offset)), winners);
        }
    }

    /// Moves `first` past as many groups of packed vectors as fit.
    template <int kVectors>
    HWY_INLINE void pool_whole(int column, core::Taps taps, int& first) const {
        constexpr int kChannels = kVectors * kLanes<float>;
        for (; first + kChannels <= row_.channels; first += kChannels)
            pool<kVectors>(column, taps, first);
    }

    /// Several vectors are whole and packed. A single one may be neither.
    template <int kVectors>
    HWY_INLINE void pool(int column, core::Taps taps, int first) const {
        const long_index_t x_stride = kVectors > 1 ? 1 : channel_.x;
        const long_index_t y_stride = kVectors > 1 ? 1 : channel_.y;
        const int count = kVectors > 1 ? kLanes<float> : row_.channels - first;
        const long_index_t corner = row_.x_offset + taps.first * column_.x + first * x_stride;

        Values results[kVectors];
        Words winners[kVectors];  // The offsets of the first channel.
        CK_UNROLL_FULLY
        for (int v = 0; v < kVectors; ++v) {
            results[v] = hn::Set(Tag<float>(), kKind == Kind::Average ? 0 : -INFINITY);
            winners[v] = words_of(static_cast<std::int32_t>(corner));
        }
        for (int z = 0; z < row_.depth; ++z) {
            for (int y = 0; y < row_.height; ++y) {
                long_index_t offset = corner + z * z_step_ + y * y_step_;
                CK_KEEP_LOOP
                for (int x = 0; x < taps.count; ++x, offset += x_step_) {
                    CK_UNROLL_FULLY
                    for (int v = 0; v < kVectors; ++v) {
                        if constexpr (kVectors > 1) fetch_ahead<kReadAhead>(x_ + offset, v);
                        add(load(x_ + offset + v * kLanes<float>, x_stride, count), offset,
                            results[v], winners[v]);
                    }
                }
            }
        }

        T* outputs = y_ + row_.y_offset + column * column_.y + first * y_stride;
        CK_UNROLL_FULLY
        for (int v = 0; v < kVectors; ++v) {
            if constexpr (kKind == Kind::Average)
                results[v] = hn::Div(results[v], hn::Set(Tag<float>(), taps_));
            if constexpr (kVectors > 1) fetch_ahead<kWriteAhead>(outputs, v);
            store(results[v], outputs + v * kLanes<float>, y_stride, count);
            if constexpr (kKind == Kind::IndexedMax) {
                const bool is_empty = row_.depth == 0 || row_.height == 0 || taps.count == 0;
                const Words lanes = hn::Mul(hn::Iota(Tag<std::int32_t>(), v * kLanes<float>),
                                            words_of(static_cast<std::int32_t>(x_stride)));
                store_indices(is_empty ? words_of(core::kNoIndex) : hn::Add(winners[v], lanes),
                              column, first + v * kLanes<float>, count);
            }
        }
    }

    /// As the bits of f32s, which a store leaves alone.
    HWY_INLINE void store_indices(Words indices, int column, int first, int count) const {
        const long_index_t offset =
            row_.index_offset + column * column_.index + first * channel_.index;
        store(hn::BitCast(Tag<float>(), indices), indices_ + offset, channel_.index, count);
    }

    const T* x_;
    T* y_;
    float* indices_;
    PoolRow row_;
    Strides channel_;
    Strides column_;
    long_index_t z_step_;
    long_index_t y_step_;
    long_index_t x_step_;
    float taps_;
};

inline void pool_row(const core::Window& window, const core::Slide& columns, const PoolRow& row) {
    using enum core::Window::Kind;
    with_one_of<half_t, bhalf_t, float, std::int8_t, f8_t, bf8_t>(
        window.types.element, [&]<class T>() HWY_ATTR {
            switch (window.kind) {
                case Max: return RowPooler<T, Max>::run(window, columns, row);
                case IndexedMax: return RowPooler<T, IndexedMax>::run(window, columns, row);
                case Average: return RowPooler<T, Average>::run(window, columns, row);
            }
        });
}

}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
