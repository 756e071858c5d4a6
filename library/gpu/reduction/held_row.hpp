// A thread's share of a contiguous row, as f32 in registers.
//
// The row's body is whole runs, each 16 aligned bytes of y, which the members take in turn. The few
// elements before and after it are its edges, of which a member takes a few. So rows of any
// length and alignment move by wide accesses, and no run needs a mask.
#pragma once

#include "gpu/platform/opaque.hpp"
#include "gpu/reduction/held_job.hpp"
#include "gpu/reduction/tensors.hpp"

namespace ck::gpu {

/// `Y` is y's type, or x's if y has no such row. With no edges, every tensor must be aligned.
template <class Y, int kEdges>
class HeldRow {
  public:
    using Element = Y;
    static constexpr bool kIsPlain = kEdges == 0;
    static constexpr int kHeldEdges = std::max(kEdges, 1);
    /// That hold any edges.
    static constexpr int kFewestMembers = 2 * kChunkBytes / sizeof(Y) / kHeldEdges;
    static constexpr int kWidth = kChunkBytes / sizeof(Y);
    static constexpr int kRuns = kHeldValues / kWidth;
    /// How many runs of `T` surely fit in the registers beside the values.
    template <class T>
    static constexpr int kSpareRuns = kIsPlain ? 2 * kChunkBytes / (kWidth * sizeof(T)) : 1;

    float values[kHeldValues + kHeldEdges]{};

    /// A team without a row has the `length` 0. See `Figures::wide_alignment` for the mask.
    CK_DEVICE HeldRow(const void* y, int length, int members, int member, unsigned alignment_mask)
        : alignment_mask_(alignment_mask), step_(members * kWidth) {
        const int gap = kIsPlain ? 0 : static_cast<int>(-low_bits(y) % kChunkBytes / sizeof(Y));
        const int head = gap < length ? gap : length;
        const int body = (length - head) & -kWidth;
        first_ = kept(head + member * kWidth);
        left_ = kept(body - member * kWidth);
        CK_UNROLL
        for (int edge = 0; edge < kHeldEdges; ++edge) {
            const int index = member + edge * members;
            const int column = index < head ? index : index + body;
            edges_[edge] = kIsPlain ? -1 : kept(column < length ? column : -1);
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
    /// do not exist are zero. `kInFlight` runs are loaded before the first is awaited. `kIsAligned`
    /// promises that the row is aligned as y's is.
    template <class T, int kInFlight = kSpareRuns<T>, bool kIsAligned = false, class Use>
    CK_DEVICE void blend(const BitsOf<T>* source, const Use& use) {
        source = kept(source);
        BitsOf<T> edges[kHeldEdges];
        CK_UNROLL
        for (int edge = 0; edge < kHeldEdges; ++edge) {
            edges[edge] = edges_[edge] >= 0 ? load_global<BitsOf<T>>(source + edges_[edge]) : 0;
        }
        source = kept(source + first_);
        CK_UNROLL
        for (int first = 0; first < kRuns; first += kInFlight) {
            Run<BitsOf<T>, kWidth> runs[kInFlight]{};
            const auto load_all = [&](bool wide) CK_INLINE_LAMBDA {
                CK_UNROLL
                for (int i = 0; i < kInFlight; ++i) {
                    if (!has_run(first + i)) continue;
                    const BitsOf<T>* run = source + distance_of(first + i);
                    runs[i] = wide ? load_wide(run) : load_misaligned<kWidth>(run);
                }
            };
            kIsAligned || is_wide(source) ? load_all(true) : load_all(false);
            CK_UNROLL
            for (int i = 0; i < kInFlight * kWidth; ++i) {
                use(values[first * kWidth + i], widened<T>(runs[i / kWidth][i % kWidth]));
            }
        }
        CK_UNROLL
        for (int edge = 0; edge < kHeldEdges; ++edge)
            use(values[kHeldValues + edge], widened<T>(edges[edge]));
    }

    /// Stores `map(value)` gamma + beta, for a plain row.
    template <class Map>
    CK_DEVICE void store_weighed(BitsOf<Y>* y, const BitsOf<Y>* gamma, const BitsOf<Y>* beta,
                                 const Map& map) const {
        store_body(y, [&](int column, float* some) CK_INLINE_LAMBDA {
            const auto factors = load_wide(gamma + column);
            const auto terms = load_wide(beta + column);
            CK_UNROLL
            for (int i = 0; i < kWidth; ++i)
                some[i] = map(some[i]) * widened<Y>(factors[i]) + widened<Y>(terms[i]);
        });
    }

    /// Makes each value `map(value)` gamma + beta.
    template <class T, class Map>
    CK_DEVICE void weigh(const BitsOf<T>* gamma, const BitsOf<T>* beta, const Map& map) {
        // Rows that share a wave are aligned differently, so it would take both other ways. On an
        // H100, single elements are then 15% faster, and else 10% slower.
        const bool shares_wave = step_ < kGroupLanes * kWidth;
        const bool are_wide = is_wide(gamma + first_) && is_wide(beta + first_);
        const auto apply = [&](float& value, BitsOf<T> factor, BitsOf<T> term) CK_INLINE_LAMBDA {
            value = map(value) * widened<T>(factor) + widened<T>(term);
        };
        const auto apply_at = [&](float& value, const BitsOf<T>* factor,
                                  const BitsOf<T>* term) CK_INLINE_LAMBDA {
            apply(value, load_global<BitsOf<T>>(factor), load_global<BitsOf<T>>(term));
        };
        CK_UNROLL
        for (int run = 0; run < kRuns; ++run) {
            if (!has_run(run)) continue;
            float* const some = &values[run * kWidth];
            const BitsOf<T>* factors = kept(gamma + (first_ + distance_of(run)));
            const BitsOf<T>* terms = kept(beta + (first_ + distance_of(run)));
            const auto apply_runs = [&](const auto& factor_run, const auto& term_run)
                                        CK_INLINE_LAMBDA {
                                            CK_UNROLL
                                            for (int i = 0; i < kWidth; ++i)
                                                apply(some[i], factor_run[i], term_run[i]);
                                        };
            if (shares_wave) {
                CK_UNROLL
                for (int i = 0; i < kWidth; ++i) apply_at(some[i], factors + i, terms + i);
            } else if (are_wide) {
                apply_runs(load_wide(factors), load_wide(terms));
            } else {
                apply_runs(load_misaligned<kWidth>(factors), load_misaligned<kWidth>(terms));
            }
        }
        CK_UNROLL
        for (int edge = 0; edge < kHeldEdges; ++edge) {
            if (edges_[edge] >= 0)
                apply_at(values[kHeldValues + edge], gamma + edges_[edge], beta + edges_[edge]);
        }
    }

    /// Stores the whole row, as it is.
    CK_DEVICE void store(BitsOf<Y>* y) const {
        store_body(y, [](int /*column*/, float* /*some*/) {});
        CK_UNROLL
        for (int edge = 0; edge < kHeldEdges; ++edge) {
            if (edges_[edge] < 0) continue;
            store_global(y + edges_[edge], rounded_bits<Y>(values[kHeldValues + edge]));
        }
    }

    /// Turns all values past one copy of `change`, which takes a run's worth. An index into
    /// registers must be a constant, so they move up in turn.
    template <class Change>
    CK_DEVICE void in_turns(const Change& change) {
        constexpr int kCount = kHeldValues + kHeldEdges;
        constexpr int kTurned = round_up(kCount, kWidth);
        float turned[kTurned]{};
        CK_UNROLL
        for (int i = 0; i < kCount; ++i) turned[i] = values[i];
        CK_NO_UNROLL
        for (int done = 0; done < kTurned; done += kWidth) {
            float some[kWidth];
            CK_UNROLL
            for (int i = 0; i < kWidth; ++i) some[i] = turned[i];
            change(some);
            CK_UNROLL
            for (int i = 0; i < kTurned; ++i)
                turned[i] = i + kWidth < kTurned ? turned[i + kWidth] : some[i % kWidth];
        }
        CK_UNROLL
        for (int i = 0; i < kCount; ++i) values[i] = turned[i];
    }

  private:
    /// Stores each run of the body, after `finish(its first column, its values)`.
    template <class Finish>
    CK_DEVICE void store_body(BitsOf<Y>* y, const Finish& finish) const {
        CK_UNROLL
        for (int run = 0; run < kRuns; ++run) {
            if (!has_run(run)) continue;
            float some[kWidth];
            CK_UNROLL
            for (int i = 0; i < kWidth; ++i) some[i] = values[run * kWidth + i];
            finish(first_ + distance_of(run), some);
            rounded(some).store(y + first_ + distance_of(run), 1, kWidth, Access::Wide);
        }
    }

    /// Short of registers, nvcc would work out a ragged row's places anew for each access.
    template <class T>
    static CK_DEVICE T kept(T value) {
        return kIsPlain ? value : computed_once(value);
    }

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
    static CK_DEVICE Run<Bits, kWidth> load_wide(const Bits* source) {
        return Run<Bits, kWidth>::load(source, 1, kWidth, Access::Wide);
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
