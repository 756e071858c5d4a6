// Kernels for contiguous rows that a team's registers hold, so x is read once. Plain rows are whole
// aligned runs in every tensor. Their kernels have half the instructions, and do less: see
// held_plan.cpp.
#pragma once

#include "gpu/reduction/held_row.hpp"
#include "gpu/reduction/row_results.hpp"
#include "gpu/reduction/team.hpp"

namespace ck::gpu {

/// Finds each team's row, and has `Kernel::process` do the rest.
template <class Kernel, class X, class RowT, int kMostThreads>
struct HeldKernel : HeldJob {
    using RowTeam = Team<2>;
    using Row = RowT;

    /// On NVIDIA's chips, a thread has 64 registers in a block of 1024, 80 in one of 768, and 96 in
    /// one of 640.
    static constexpr int kThreads = kMostThreads;
    static constexpr int kLdsBytes = RowTeam::lds_bytes(2 * sizeof(core::Moments), kLargestTeam, 1);
    static constexpr int kResidentBlocks = 1;
    static constexpr bool kIsPass = true;
    static constexpr bool kTakesOwnTurn = true;

    struct Place {
        RowIndex index;
        /// A team without a row still meets the others.
        bool exists;
        /// Whether the thread writes what there is one of for the row.
        bool leads;
        int member;
    };

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds lds) const {
        start(static_cast<unsigned>(block), lds);
    }

  protected:
    template <bool kIsAligned = false>
    CK_DEVICE void load_x(Row& row, RowIndex index, int first_column = 0) const {
        const auto take = [](float& value, float element) CK_INLINE_LAMBDA { value = element; };
        row.template blend<X, Row::kRuns, kIsAligned>(x.at<X>(index) + first_column, take);
    }

    template <class T>
    CK_DEVICE void add_addend(Row& row, RowIndex index) const {
        if (addend.data == nullptr) return;
        row.template blend<T>(addend.at<T>(index),
                              [&](float& value, float element)
                                  CK_INLINE_LAMBDA { value += addend_weight * element; });
    }

  private:
    template <class T = X>
    CK_DEVICE void prefetch_row(unsigned block, const RowTensor& tensor) const {
        constexpr int kSectorElements = 32 / sizeof(T);
        const unsigned row = teams.slot(block, thread_index());
        if (row >= static_cast<unsigned>(rows)) return;
        const BitsOf<T>* first = tensor.at<T>(index_of(inner_rows, row));
        CK_NO_UNROLL
        for (int column = teams.member(block, thread_index()) * kSectorElements;
             column < held_length; column += teams.members() * kSectorElements) {
            prefetch(first + column);
        }
    }

    CK_DEVICE void start(unsigned block, Lds lds) const {
        const Kernel& kernel = static_cast<const Kernel&>(*this);
        if (block < static_cast<unsigned>(early_blocks)) prefetch_row(block, x);
        RowTeam team(teams, block, lds);
        const unsigned slot = teams.slot(block, thread_index());
        const int member = teams.member(block, thread_index());
        const bool exists = slot < static_cast<unsigned>(rows);
        const Place place{index_of(inner_rows, exists ? slot : 0), exists, exists && member == 0,
                          member};
        Row row(kernel.aligned_row(place.index), exists ? held_length : 0, teams.members(), member,
                alignment_mask);
        if constexpr (Kernel::kAddsToX) {
            // They are needed last, and would come from memory only then.
            if (slot == 0) {
                prefetch_row<typename Row::Element>(block, kernel.gamma);
                prefetch_row<typename Row::Element>(block, kernel.beta);
            }
        }
        await_turn();
        admit_next();
        if (blocks_ahead > 0) prefetch_row(block + blocks_ahead, x);
        if (Kernel::kAddsToX && addend.data != nullptr) prefetch_row(block, addend);
        kernel.process(row, place, team);
    }
};

template <class T, bool kIsPlain>
struct HeldSoftmax : HeldKernel<HeldSoftmax<T, kIsPlain>, T,
                                HeldRow<T, kIsPlain ? 0 : 8 / sizeof(T)>, kIsPlain ? 1024 : 768> {
    using Base = typename HeldSoftmax::HeldKernel;
    static constexpr bool kAddsToX = false;

    core::Exponentiator<ReductionMath> reducer;

    CK_DEVICE BitsOf<T>* aligned_row(RowIndex index) const { return this->y.template at<T>(index); }

    /// A NaN does not reach the maximum, but it does reach the sum. Each group of lanes goes by its
    /// own maximum, so that the team meets only once.
    CK_DEVICE void process(typename Base::Row& row, const typename Base::Place& place,
                           typename Base::RowTeam& team) const {
        this->load_x(row, place.index);
        const auto larger = [](float a, float b) CK_INLINE_LAMBDA { return fmaxf(a, b); };
        auto own = reducer.identity();
        row.for_each([&](float value)
                         CK_INLINE_LAMBDA { own.largest = larger(own.largest, value); });
        own.largest = team.merged_in_group(own.largest, larger);
        row.for_each([&](float& value) CK_INLINE_LAMBDA {
            value = ReductionMath::exp(value - own.largest);
            own.sum += value;
        });
        own.sum = team.merged_in_group(own.sum, std::plus());

        float scale = reducer.alpha;
        if (team.spans_groups()) {
            const auto share = team.share_of_groups(
                own, reducer.identity(),
                [&](auto a, auto b) CK_INLINE_LAMBDA { return reducer.merge(a, b); });
            const float largest = team.merged_in_group(share.largest, larger);
            own.sum = team.merged_in_group(share.sum * ReductionMath::exp(share.largest - largest),
                                           std::plus());
            scale *= ReductionMath::exp(own.largest - largest);
        }
        scale *= fast_reciprocal(own.sum);
        CK_UNROLL
        for (float& value : row.values) value *= scale;
        if (!kIsPlain) this->template add_addend<T>(row, place.index);
        row.store(aligned_row(place.index));
    }
};

/// As many as leave each thread enough registers.
#ifdef CK_BACKEND_HIP
inline constexpr int kRaggedNormalizingThreads = 640;
#else
inline constexpr int kRaggedNormalizingThreads = 768;
#endif

template <class X, class Y, bool kIsPlain>
struct HeldNormalization
    : HeldKernel<HeldNormalization<X, Y, kIsPlain>, X, HeldRow<Y, kIsPlain ? 0 : 8 / sizeof(Y)>,
                 kIsPlain ? 1024 : kRaggedNormalizingThreads> {
    using Base = typename HeldNormalization::HeldKernel;
    using Row = typename Base::Row;
    static constexpr bool kAddsToX = true;

    float epsilon;
    float share;  ///< 1 / length
    /// Both have y's type, or if the rows are not plain, both may be f32.
    RowTensor gamma;
    RowTensor beta;
    bool has_f32_weights;
    SavedMoments saved;
    core::Epilogue after;

    CK_DEVICE BitsOf<Y>* aligned_row(RowIndex index) const { return this->y.template at<Y>(index); }

    CK_DEVICE void process(Row& row, const typename Base::Place& place,
                           typename Base::RowTeam& team) const {
        // An f32 holds sums of f16 well enough without a guess.
        constexpr bool kGuesses = !is_same_v<X, half_t>;
        const BitsOf<X> guess = kGuesses && place.exists
                                    ? load_global<BitsOf<X>>(this->x.template at<X>(place.index))
                                    : 0;
        this->load_x(row, place.index);
        this->template add_addend<X>(row, place.index);

        const auto sum_about = [&](float origin) CK_INLINE_LAMBDA {
            float sum = 0;
            row.for_each([&](float value)
                             CK_INLINE_LAMBDA { sum += kGuesses ? value - origin : value; });
            return team.merged(sum, 0.F, std::plus());
        };
        // This leaves the values as distances from the origin.
        const auto moments_about = [&](float origin) CK_INLINE_LAMBDA {
            core::Moments own{};
            row.for_each([&](float& value) CK_INLINE_LAMBDA { own.add(value -= origin); });
            return team.merged(own, {}, std::plus());
        };
        const core::Standardizer standardizer = core::Standardizer::in_two_passes<FastMath>(
            type_convert<float>(bit_cast<X>(guess)), share, epsilon, sum_about, moments_about);
        if (place.leads) saved.store(place.index, standardizer);
        store(row, place.index, standardizer);
    }

  private:
    CK_DEVICE void store(Row& row, RowIndex index, const core::Standardizer& standardizer) const {
        const auto standardized = [&](float value)
                                      CK_INLINE_LAMBDA { return standardizer.of_distance(value); };
        if constexpr (kIsPlain) {
            row.store_weighed(aligned_row(index), gamma.at<Y>(index), beta.at<Y>(index),
                              standardized);
        } else {
            const auto weigh = [&]<class T>(std::type_identity<T>) CK_INLINE_LAMBDA {
                row.template weigh<T>(gamma.at<T>(index), beta.at<T>(index), standardized);
            };
            is_same_v<Y, float> || has_f32_weights ? weigh(std::type_identity<float>())
                                                   : weigh(std::type_identity<Y>());
            if (after.count > 0) {
                row.in_turns([&](float(&some)[Row::kWidth])
                                 CK_INLINE_LAMBDA { apply_after(after, some); });
            }
            row.store(aligned_row(index));
        }
    }
};

/// For the kind `Reduce`. An index is that of the first value which is the result.
template <class X, bool kIsPlain>
struct HeldFold
    : HeldKernel<HeldFold<X, kIsPlain>, X, HeldRow<X, kIsPlain ? 0 : 8 / sizeof(X)>, 1024> {
    using Base = typename HeldFold::HeldKernel;
    static constexpr bool kAddsToX = false;

    core::Folder<float> folder;
    core::Reduction::Term term;
    RowTotals totals;
    RowTensor indices;

    CK_DEVICE BitsOf<X>* aligned_row(RowIndex index) const { return this->x.template at<X>(index); }

    CK_DEVICE void process(typename Base::Row& row, const typename Base::Place& place,
                           typename Base::RowTeam& team) const {
        float total = folder.identity();
        CK_NO_UNROLL
        for (int first = 0;;) {
            this->template load_x<true>(row, place.index, first);
            add_part(row, total);
            if (this->length - first <= this->held_length) break;
            first += this->held_length;
            const int part = place.exists ? std::min(this->length - first, this->held_length) : 0;
            row = {aligned_row(place.index) + first, part, this->teams.members(), place.member,
                   this->alignment_mask};
        }
        folder.with_operator([&](auto fixed) CK_INLINE_LAMBDA {
            total = team.merged(total, folder.identity(), [&](float a, float b) CK_INLINE_LAMBDA {
                return fixed.merge(a, b);
            });
        });

        if (indices.data != nullptr) {
            const auto lesser = [](int a, int b) CK_INLINE_LAMBDA { return a < b ? a : b; };
            int first = this->length;
            row.for_each_column([&](float value, int column) CK_INLINE_LAMBDA {
                if (value == total || value != value) first = lesser(first, column);
            });
            first = team.merged(first, this->length, lesser);
            if (place.leads)
                store_global(indices.at<int>(place.index), first < this->length ? first : 0);
        }
        if (place.leads) totals.store(place.index, folder.finished(total));
    }

  private:
    /// It folds the part apart, which keeps a long sum precise.
    CK_DEVICE void add_part(typename Base::Row& row, float& total) const {
        core::with_term(term, [&](auto term_of) CK_INLINE_LAMBDA {
            CK_UNROLL
            for (float& value : row.values) value = term_of(value);
        });
        folder.with_operator([&](auto fixed) CK_INLINE_LAMBDA {
            float part = folder.identity();
            row.for_each([&](float value) CK_INLINE_LAMBDA { part = fixed.merge(part, value); });
            total = fixed.merge(total, part);
        });
    }
};

template <class X, bool kIsPlain>
struct HeldMoments
    : HeldKernel<HeldMoments<X, kIsPlain>, X, HeldRow<X, kIsPlain ? 0 : 8 / sizeof(X)>, 1024> {
    using Base = typename HeldMoments::HeldKernel;
    static constexpr bool kAddsToX = false;

    core::MomentSummer summer;
    RowTensor squares;

    CK_DEVICE BitsOf<X>* aligned_row(RowIndex index) const { return this->x.template at<X>(index); }

    CK_DEVICE void process(typename Base::Row& row, const typename Base::Place& place,
                           typename Base::RowTeam& team) const {
        this->template load_x<true>(row, place.index);
        core::Moments own{};
        row.for_each([&](float value) CK_INLINE_LAMBDA { own.add(value); });
        const core::Moments all = team.merged(own, core::Moments{}, std::plus<>{});
        if (!place.leads) return;
        store_global(this->y.template at<float>(place.index),
                     summer.result(all, core::Reduction::kY));
        store_global(squares.at<float>(place.index), summer.result(all, core::Reduction::kSquares));
    }
};

}  // namespace ck::gpu
