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
    static void run(const Window& window, const core::Slide& columns, const PoolRow& row) {
        const auto end = static_cast<int>(window.axes[Window::kWidth].y_length);
        if (!can_join_pixels(window, row)) return run_columns(window, columns, row, 0, end);
        int first = 0;
        int last = end;
        while (first < last && columns.taps_of(first).count < columns.taps) ++first;
        while (first < last && columns.taps_of(last - 1).count < columns.taps) --last;
        PoolRow joined = row;
        joined.channels *= last - first;
        run_columns(window, columns, row, 0, first);
        if (first < last) run_columns(window, columns, joined, first, first + 1);
        run_columns(window, columns, row, last, end);
    }

  private:
    /// Whether the windows that meet no padding are as one with all their channels. That fills the
    /// lanes that each would leave idle.
    static bool can_join_pixels(const Window& window, const PoolRow& row) {
        const Window::Axis& channel = window.axes[Window::kChannel];
        const Window::Axis& width = window.axes[Window::kWidth];
        return kKind != Kind::IndexedMax && row.channels % kLanes<float> != 0 && width.step == 1 &&
               channel.x_stride == 1 && width.x_stride == row.channels && channel.y_stride == 1 &&
               width.y_stride == row.channels &&
               width.y_length * row.channels < std::numeric_limits<int>::max() / 2;
    }

    static HWY_NOINLINE void run_columns(const Window& window, core::Slide columns,
                                         const PoolRow& row, int column, int end) {
        const RowPooler pooler(window, row);
        // Several vectors share the loops over the taps. The slow types need no help.
        if constexpr (sizeof(T) > 1) {
            if (pooler.channel_.x == 1 && pooler.channel_.y == 1)
                return pooler.pool_packed(columns, column, end);
        }
        for (; column < end; ++column) pooler.pool_rest<1>(column, columns.taps_of(column), 0);
    }

    /// Half the registers. The longer the pieces that it reads, the nearer it comes to streaming.
    static constexpr int kMostVectors = 4 * kTileVectors;
    static constexpr int kMostColumns = 4;
    /// In bytes. The processor's own prefetcher loses its way among the taps: on Zen 5, these make
    /// the benchmark's rows 1.3 to 2 times as fast.
    static constexpr int kReadAhead = 3072;
    static constexpr int kWriteAhead = 2048;

    /// For one `vector` of a pixel. Those that share a cache line ask once.
    static HWY_INLINE void fetch_ahead(const T* from, long_index_t bytes, int vector) {
        if (sizeof(T) * kLanes<float> * vector % 64 != 0) return;
        // It may lie beyond the tensor, where a pointer may not point.
        const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(from) + bytes;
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

    /// Much of a short row would go unasked, so it asks for the next row of windows instead.
    static long_index_t read_ahead(const Window::Axis& height) {
        constexpr int kMostBytes = 16384;
        constexpr int kBytes = sizeof(T);
        const long_index_t elements = height.step * height.x_stride;
        return elements > kMostBytes / kBytes
                   ? kReadAhead
                   : std::max<long_index_t>(elements * kBytes, kReadAhead);
    }

    HWY_INLINE RowPooler(const Window& window, const PoolRow& row)
        : x_(static_cast<const T*>(window.x)),
          y_(static_cast<T*>(window.y)),
          indices_(static_cast<float*>(window.indices)),
          row_(row),
          channel_(strides_of(window.axes[Window::kChannel])),
          column_(strides_of(window.axes[Window::kWidth])),
          z_step_(tap_step(window.axes[Window::kDepth])),
          y_step_(tap_step(window.axes[Window::kHeight])),
          window_step_(window.axes[Window::kWidth].step * column_.x),
          x_step_(tap_step(window.axes[Window::kWidth])),
          read_ahead_(read_ahead(window.axes[Window::kHeight])),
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

    /// A pixel's last few channels are too few to share the loops, so those of neighbours do.
    HWY_INLINE void pool_packed(const core::Slide& columns, int column, int end) const {
        const int rest = row_.channels - row_.channels % (2 * kLanes<float>);
        for (int rest_done = 0; column < end; ++column) {
            if (rest == 0 && column < rest_done) continue;
            const core::Taps taps = columns.taps_of(column);
            int first = 0;
            if constexpr (kKind != Kind::IndexedMax) pool_whole<kMostVectors>(column, taps, first);
            pool_whole<4>(column, taps, first);
            pool_whole<2>(column, taps, first);
            if (rest == row_.channels || column < rest_done) continue;
            if (end - column >= kMostColumns && taps.count == columns.taps &&
                columns.taps_of(column + kMostColumns - 1).count == columns.taps) {
                pool_rest<kMostColumns>(column, taps, rest);
                rest_done = column + kMostColumns;
            } else {
                pool_rest<1>(column, taps, rest);
            }
        }
    }

    template <int kColumns>
    HWY_INLINE void pool_rest(int column, core::Taps taps, int first) const {
        CK_KEEP_LOOP
        for (; first < row_.channels; first += kLanes<float>)
            pool<kColumns, 1>(column, taps, first);
    }

    /// Moves `first` past as many groups of packed vectors as fit.
    template <int kVectors>
    HWY_INLINE void pool_whole(int column, core::Taps taps, int& first) const {
        constexpr int kChannels = kVectors * kLanes<float>;
        for (; first + kChannels <= row_.channels; first += kChannels)
            pool<1, kVectors>(column, taps, first);
    }

    /// Either whole vectors of one pixel, or one vector of each of some pixels whose `taps` are
    /// alike. Only a lone vector may have channels that are not packed.
    template <int kColumns, int kVectors>
    HWY_INLINE void pool(int column, core::Taps taps, int first) const {
        constexpr int kCount = kColumns * kVectors;
        const long_index_t x_stride = kCount > 1 ? 1 : channel_.x;
        const long_index_t y_stride = kCount > 1 ? 1 : channel_.y;
        const long_index_t x_pitch = kColumns > 1 ? window_step_ : kLanes<float>;
        const long_index_t y_pitch = kColumns > 1 ? column_.y : kLanes<float>;
        const int count = kVectors > 1 ? kLanes<float> : row_.channels - first;
        const long_index_t corner = row_.x_offset + taps.first * column_.x + first * x_stride;

        Values results[kCount];
        Words winners[kCount];  // The offsets of the first vector's first channel.
        CK_UNROLL_FULLY
        for (int i = 0; i < kCount; ++i) {
            results[i] = hn::Set(Tag<float>(), kKind == Kind::Average ? 0 : -INFINITY);
            winners[i] = words_of(static_cast<std::int32_t>(corner));
        }
        for (int z = 0; z < row_.depth; ++z) {
            for (int y = 0; y < row_.height; ++y) {
                long_index_t offset = corner + z * z_step_ + y * y_step_;
                CK_KEEP_LOOP
                for (int x = 0; x < taps.count; ++x, offset += x_step_) {
                    CK_UNROLL_FULLY
                    for (int i = 0; i < kCount; ++i) {
                        const T* tap = x_ + offset + i * x_pitch;
                        fetch_ahead(tap, read_ahead_, i % kVectors);
                        add(load(tap, x_stride, count), offset, results[i], winners[i]);
                    }
                }
            }
        }

        T* outputs = y_ + row_.y_offset + column * column_.y + first * y_stride;
        CK_UNROLL_FULLY
        for (int i = 0; i < kCount; ++i) {
            if constexpr (kKind == Kind::Average)
                results[i] = hn::Div(results[i], hn::Set(Tag<float>(), taps_));
            fetch_ahead(outputs + i * y_pitch, kWriteAhead, i % kVectors);
            store(results[i], outputs + i * y_pitch, y_stride, count);
            if constexpr (kKind == Kind::IndexedMax) {
                const bool is_empty = row_.depth == 0 || row_.height == 0 || taps.count == 0;
                // With several vectors the stride is 1, so their pitch can be counted in lanes.
                const Words lanes =
                    hn::Mul(hn::Iota(Tag<std::int32_t>(), static_cast<std::int32_t>(i * x_pitch)),
                            words_of(static_cast<std::int32_t>(x_stride)));
                store_indices(is_empty ? words_of(core::kNoIndex) : hn::Add(winners[i], lanes),
                              column + i / kVectors, first + i % kVectors * kLanes<float>, count);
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
    long_index_t window_step_;
    long_index_t x_step_;
    long_index_t read_ahead_;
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
