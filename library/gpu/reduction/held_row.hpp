// A thread's share of a contiguous row, as f32 in registers.
//
// The row's body is whole runs, each 16 aligned bytes of y, which the members take in turn. The few
// elements before and after it are its edges, of which a member takes a few. So rows of any
// length and alignment move by wide accesses, and no run needs a mask.
#pragma once

#include "gpu/reduction/held_job.hpp"
#include "gpu/reduction/tensors.hpp"

namespace ck::gpu {

/// Up to a run of a row's columns.
struct Stretch {
    int column;
    int stride;
    int count;
};

/// `Y` is y's type, or x's if y has no such row. With no edges, every tensor must be aligned.
template <class Y, int kEdges>
class HeldRow {
  public:
    static constexpr bool kIsPlain = kEdges == 0;
    static constexpr int kHeldEdges = std::max(kEdges, 1);
    /// That hold any edges.
    static constexpr int kFewestMembers = 2 * kChunkBytes / sizeof(Y) / kHeldEdges;
    static constexpr int kWidth = kChunkBytes / sizeof(Y);
    static constexpr int kRuns = kHeldValues / kWidth;
    /// How many runs of `T` surely fit in the registers beside the values.
    template <class T>
    static constexpr int kSpareRuns = 2 * kChunkBytes / (kWidth * sizeof(T));

    float values[kHeldValues + kHeldEdges]{};

    /// A team without a row has the `length` 0. See `Figures::wide_alignment` for the mask.
    CK_DEVICE HeldRow(const void* y, int length, int members, int member, unsigned alignment_mask)
        : alignment_mask_(alignment_mask), step_(members * kWidth) {
        const int gap = kIsPlain ? 0 : static_cast<int>(-low_bits(y) % kChunkBytes / sizeof(Y));
        const int head = gap < length ? gap : length;
        const int body = (length - head) & -kWidth;
        first_ = head + member * kWidth;
        left_ = body - member * kWidth;
        CK_UNROLL
        for (int edge = 0; edge < kHeldEdges; ++edge) {
            const int index = member + edge * members;
            const int column = index < head ? index : index + body;
            edges_[edge] = !kIsPlain && column < length ? column : -1;
        }
    }

    /// Calls `use(value, column)` for each value that exists.
    template <class Use>
    CK_DEVICE void for_each_column(const Use& use) {
        CK_UNROLL
        for (int run = 0; run < kRuns; ++run) {
            if (!has_run(run)) continue;
            CK_UNROLL
            for (int i = 0; i < kWidth; ++i)
                use(values[run * kWidth + i], first_ + distance_of(run) + i);
        }
        CK_UNROLL
        for (int edge = 0; edge < kHeldEdges; ++edge) {
            if (edges_[edge] >= 0) use(values[kHeldValues + edge], edges_[edge]);
        }
    }

    template <class Use>
    CK_DEVICE void for_each(const Use& use) {
        for_each_column([&](float& value, int /*column*/) CK_INLINE_LAMBDA { use(value); });
    }

    /// Calls `use(value, element)` with the elements of a row of another tensor. Those that
    /// do not exist are zero. `kInFlight` runs are loaded before the first is awaited.
    template <class T, int kInFlight = kSpareRuns<T>, class Use>
    CK_DEVICE void blend(const BitsOf<T>* source, const Use& use) {
        BitsOf<T> edges[kHeldEdges];
        CK_UNROLL
        for (int edge = 0; edge < kHeldEdges; ++edge) {
            edges[edge] = edges_[edge] >= 0 ? load_global<BitsOf<T>>(source + edges_[edge]) : 0;
        }
        source += first_;
        if (is_wide(source)) {
            CK_UNROLL
            for (int first = 0; first < kRuns; first += kInFlight) {
                Run<BitsOf<T>, kWidth> runs[kInFlight];
                CK_UNROLL
                for (int i = 0; i < kInFlight; ++i) runs[i] = load(source, first + i, Access::Wide);
                CK_UNROLL
                for (int i = 0; i < kInFlight * kWidth; ++i) {
                    use(values[first * kWidth + i], widened<T>(runs[i / kWidth][i % kWidth]));
                }
            }
        } else {
            // Unrolled, this would need a register for each element.
            CK_NO_UNROLL
            for (int run = 0; run < kRuns; ++run) {
                float some[kWidth];
                pop_front(some);
                const auto elements = load(source, run, Access::Elements);
                CK_UNROLL
                for (int i = 0; i < kWidth; ++i) {
                    use(some[i], widened<T>(elements[i]));
                    values[kHeldValues - kWidth + i] = some[i];
                }
            }
        }
        CK_UNROLL
        for (int edge = 0; edge < kHeldEdges; ++edge)
            use(values[kHeldValues + edge], widened<T>(edges[edge]));
    }

    /// Stores each run of the body, after `finish(stretch, its values)`.
    template <class Finish>
    CK_DEVICE void store_body(BitsOf<Y>* y, const Finish& finish) const {
        CK_UNROLL
        for (int run = 0; run < kRuns; ++run) {
            if (!has_run(run)) continue;
            float some[kWidth];
            CK_UNROLL
            for (int i = 0; i < kWidth; ++i) some[i] = values[run * kWidth + i];
            finish(Stretch{first_ + distance_of(run), 1, kWidth}, some);
            rounded(some).store(y + first_ + distance_of(run), 1, kWidth, Access::Wide);
        }
    }

    /// Stores the whole row, as it is.
    CK_DEVICE void store(BitsOf<Y>* y) const {
        store_body(y, [](Stretch /*stretch*/, float* /*some*/) {});
        CK_UNROLL
        for (int edge = 0; edge < kHeldEdges; ++edge) {
            if (edges_[edge] < 0) continue;
            store_global(y + edges_[edge], rounded_bits<Y>(values[kHeldValues + edge]));
        }
    }

    /// As `store_body`, but for the edges too, and with one copy of `finish`.
    template <class Finish>
    CK_DEVICE void store_in_turn(BitsOf<Y>* y, const Finish& finish) {
        static_assert(kEdges == 2, "only two are sure to be evenly spaced");
        float some[kWidth] = {values[kHeldValues], values[kHeldValues + 1]};
        Stretch stretch{edges_[0], edges_[1] - edges_[0],
                        edges_[1] >= 0   ? 2
                        : edges_[0] >= 0 ? 1
                                         : 0};
        CK_NO_UNROLL
        for (int next = 0; next <= kRuns; ++next) {
            if (stretch.count > 0) {
                finish(stretch, some);
                rounded(some).store(y + stretch.column, stretch.stride, stretch.count,
                                    Access::Wide);
            }
            if (!has_run(next)) break;
            stretch = {first_ + distance_of(next), 1, kWidth};
            pop_front(some);
        }
    }

    /// Calls `use(index, element)` for a stretch of a row of another tensor.
    template <class T, class Use>
    CK_DEVICE void read(const BitsOf<T>* source, Stretch stretch, const Use& use) const {
        source += stretch.column;
        const auto run =
            Run<BitsOf<T>, kWidth>::load(source, stretch.stride, stretch.count,
                                         is_wide(source) ? Access::Wide : Access::Elements);
        CK_UNROLL
        for (int i = 0; i < kWidth; ++i) use(i, widened<T>(run[i]));
    }

  private:
    static CK_DEVICE unsigned low_bits(const void* address) {
        return static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(address));
    }

    CK_DEVICE bool is_wide(const void* address) const {
        return kIsPlain || (low_bits(address) & alignment_mask_) == 0;
    }

    /// From the thread's first run.
    CK_DEVICE int distance_of(int run) const { return run * step_; }
    CK_DEVICE bool has_run(int run) const { return distance_of(run) < left_; }

    template <class Bits>
    CK_DEVICE Run<Bits, kWidth> load(const Bits* first, int run, Access access) const {
        if (!has_run(run)) return {};
        return Run<Bits, kWidth>::load(first + distance_of(run), 1, kWidth, access);
    }

    /// An index into registers must be a constant, so in a rolled loop the runs move up in turn.
    CK_DEVICE void pop_front(float (&front)[kWidth]) {
        CK_UNROLL
        for (int i = 0; i < kWidth; ++i) front[i] = values[i];
        CK_UNROLL
        for (int i = kWidth; i < kHeldValues; ++i) values[i - kWidth] = values[i];
    }

    template <class T>
    static CK_DEVICE float widened(BitsOf<T> bits) {
        return type_convert<float>(bit_cast<T>(bits));
    }

    static CK_DEVICE Run<BitsOf<Y>, kWidth> rounded(const float* run) {
        if constexpr (kWidth == kRunLength) {
            return narrowed<Y>(run);
        } else {
            Run<BitsOf<Y>, kWidth> bits;
            CK_UNROLL
            for (int i = 0; i < kWidth; ++i) bits.words[i] = bit_cast<BitsOf<Y>>(run[i]);
            return bits;
        }
    }

    unsigned alignment_mask_;
    int step_;
    int first_;
    /// Of the body, from the thread's first run on.
    int left_;
    /// Their columns, or -1.
    int edges_[kHeldEdges];
};

}  // namespace ck::gpu
