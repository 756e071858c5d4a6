// Pooling, with the channels in the lanes. Included once for each instruction set.
#include "cpu/map/routines.hpp"
#include "cpu/simd/vector.hpp"

HWY_BEFORE_NAMESPACE();
namespace ck::cpu::HWY_NAMESPACE {

template <class T, core::Window::Kind kKind>
class RowPooler {
    using Window = core::Window;
    using Kind = Window::Kind;
    using Values = Vector<float>;

  public:
    RowPooler(const Window& window, const PoolRow& row)
        : window_(window), row_(row), taps_(static_cast<float>(tap_count(window))) {}

    HWY_NOINLINE void run(const core::Slide& columns) const {
        // Several vectors hide the latency of each other's steps. The slow types need no help.
        constexpr int kVectors = sizeof(T) > 1 ? 4 : 1;
        const bool is_packed = channel().x_stride == 1 && channel().y_stride == 1;
        const int whole =
            is_packed ? row_.channels - row_.channels % (kVectors * kLanes<float>) : 0;
        for (int column = 0; column < window_.axes[Window::kWidth].y_length; ++column) {
            const core::Taps taps = columns.taps_of(column);
            int first = 0;
            if constexpr (kVectors > 1) {
                for (; first < whole; first += kVectors * kLanes<float>)
                    pool<kVectors>(column, taps, first);
            }
            for (; first < row_.channels; first += kLanes<float>) pool<1>(column, taps, first);
        }
    }

  private:
    const Window::Axis& channel() const { return window_.axes[Window::kChannel]; }
    long_index_t tap_step(int axis) const {
        return window_.axes[axis].dilation * window_.axes[axis].x_stride;
    }

    /// Of equal values and of NaNs, the first wins.
    static HWY_INLINE void add(Values tap, long_index_t offset, Values& result, Words& winners) {
        if constexpr (kKind == Kind::Average) {
            result = hn::Add(result, tap);
        } else {
            const auto wins = hn::AndNot(hn::Le(tap, result), hn::Eq(result, result));
            result = hn::IfThenElse(wins, tap, result);
            if constexpr (kKind == Kind::IndexedMax) {
                winners = hn::IfThenElse(hn::RebindMask(Tag<std::int32_t>(), wins),
                                         words_of(static_cast<std::int32_t>(offset)), winners);
            }
        }
    }

    /// Several vectors are whole and packed. A single one may be neither.
    template <int kVectors>
    HWY_INLINE void pool(int column, core::Taps taps, int first) const {
        const Window::Axis& width = window_.axes[Window::kWidth];
        const long_index_t x_stride = kVectors > 1 ? 1 : channel().x_stride;
        const long_index_t y_stride = kVectors > 1 ? 1 : channel().y_stride;
        const int count = kVectors > 1 ? kLanes<float> : row_.channels - first;
        const long_index_t corner = row_.x_offset + taps.first * width.x_stride + first * x_stride;

        Values results[kVectors];
        Words winners[kVectors];  // The offsets of the first channel.
        CK_UNROLL_FULLY
        for (int v = 0; v < kVectors; ++v) {
            results[v] = hn::Set(Tag<float>(), kKind == Kind::Average ? 0 : -INFINITY);
            winners[v] = words_of(static_cast<std::int32_t>(corner));
        }
        for (int z = 0; z < row_.depth; ++z) {
            for (int y = 0; y < row_.height; ++y) {
                long_index_t offset =
                    corner + z * tap_step(Window::kDepth) + y * tap_step(Window::kHeight);
                CK_KEEP_LOOP
                for (int x = 0; x < taps.count; ++x, offset += tap_step(Window::kWidth)) {
                    const T* source = static_cast<const T*>(window_.x) + offset;
                    CK_UNROLL_FULLY
                    for (int v = 0; v < kVectors; ++v) {
                        add(load(source + v * kLanes<float>, x_stride, count), offset, results[v],
                            winners[v]);
                    }
                }
            }
        }

        T* outputs =
            static_cast<T*>(window_.y) + row_.y_offset + column * width.y_stride + first * y_stride;
        CK_UNROLL_FULLY
        for (int v = 0; v < kVectors; ++v) {
            if constexpr (kKind == Kind::Average)
                results[v] = hn::Div(results[v], hn::Set(Tag<float>(), taps_));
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
        const long_index_t offset = row_.index_offset +
                                    column * window_.axes[Window::kWidth].index_stride +
                                    first * channel().index_stride;
        store(hn::BitCast(Tag<float>(), indices), static_cast<float*>(window_.indices) + offset,
              channel().index_stride, count);
    }

    const Window& window_;
    PoolRow row_;
    float taps_;
};

inline void pool_row(const core::Window& window, const core::Slide& columns, const PoolRow& row) {
    using enum core::Window::Kind;
    with_one_of<half_t, bhalf_t, float, std::int8_t, f8_t, bf8_t>(
        window.types.element, [&]<class T>() HWY_ATTR {
            switch (window.kind) {
                case Max: return RowPooler<T, Max>(window, row).run(columns);
                case IndexedMax: return RowPooler<T, IndexedMax>(window, row).run(columns);
                case Average: return RowPooler<T, Average>(window, row).run(columns);
            }
        });
}

}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
