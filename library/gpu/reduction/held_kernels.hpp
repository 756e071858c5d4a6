// Kernels for contiguous rows that a team's registers hold, so x is read once. Plain rows are whole
// aligned runs in every tensor. Their kernels have half the instructions, and do less: see
// held_plan.cpp.
#pragma once

#include "gpu/reduction/held_row.hpp"
#include "gpu/reduction/team.hpp"

namespace ck::gpu {

/// Finds each team's row, and has `Kernel::process` do the rest.
template <class Kernel, class X, class RowT, int kMostThreads>
struct HeldKernel : HeldJob {
    using RowTeam = Team<2>;
    using Row = RowT;

    /// On NVIDIA's chips, a thread has 64 registers in a block of 1024, and 80 in one of 768.
    static constexpr int kThreads = kMostThreads;
    static constexpr int kLdsBytes =
        RowTeam::lds_bytes(2 * sizeof(core::Moments), kFullClusterBlocks* kThreads, 1);
    static constexpr int kResidentBlocks = 1;
    static constexpr bool kIsPass = true;

    struct Place {
        RowIndex index;
        /// A team without a row still meets the others.
        bool exists;
        /// Whether the thread writes what there is one of for the row.
        bool leads;
    };

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds lds) const {
        start(static_cast<unsigned>(block), lds);
    }

    CK_DEVICE void warm_up(long_index_t block) const {
        if (block < early_blocks) prefetch_row(static_cast<unsigned>(block), x);
    }

  protected:
    CK_DEVICE void load_x(Row& row, RowIndex index) const {
        const auto take = [](float& value, float element) CK_INLINE_LAMBDA { value = element; };
        row.template blend<X, Row::kRuns>(x.at<X>(index), take);
    }

    template <class T>
    CK_DEVICE void add_addend(Row& row, RowIndex index) const {
        if (addend.data == nullptr) return;
        row.template blend<T>(addend.at<T>(index),
                              [&](float& value, float element)
                                  CK_INLINE_LAMBDA { value += addend_weight * element; });
    }

  private:
    CK_DEVICE RowIndex index_of(unsigned row) const {
        const auto outer = static_cast<unsigned>(inner_rows.quotient(static_cast<int>(row)));
        return {outer, row - outer * inner_rows.value()};
    }

    CK_DEVICE void prefetch_row(unsigned block, const RowTensor& tensor) const {
        constexpr int kSectorElements = 32 / sizeof(X);
        const unsigned row = teams.slot(block, thread_index());
        if (row >= static_cast<unsigned>(rows)) return;
        const BitsOf<X>* first = tensor.at<X>(index_of(row));
        CK_NO_UNROLL
        for (int column = teams.member(block, thread_index()) * kSectorElements; column < length;
             column += teams.members() * kSectorElements) {
            prefetch(first + column);
        }
    }

    CK_DEVICE void start(unsigned block, Lds lds) const {
        const Kernel& kernel = static_cast<const Kernel&>(*this);
        RowTeam team(teams, block, lds);
        const unsigned slot = teams.slot(block, thread_index());
        const int member = teams.member(block, thread_index());
        const bool exists = slot < static_cast<unsigned>(rows);
        const Place place{index_of(exists ? slot : 0), exists, exists && member == 0};
        Row row(kernel.aligned_row(place.index), exists ? length : 0, teams.members(), member,
                alignment_mask);
        if (blocks_ahead > 0) prefetch_row(block + blocks_ahead, x);
        if (Kernel::kAddsToX && addend.data != nullptr) prefetch_row(block, addend);
        kernel.process(row, place, team);
    }
};

template <class T, bool kIsPlain>
struct HeldSoftmax
    : HeldKernel<HeldSoftmax<T, kIsPlain>, T, HeldRow<T, kIsPlain ? 0 : 8 / sizeof(T)>,
                 kIsPlain || sizeof(T) == 2 ? 1024 : 768> {
    using Base = typename HeldSoftmax::HeldKernel;
    static constexpr bool kAddsToX = false;

    float alpha;

    CK_DEVICE BitsOf<T>* aligned_row(RowIndex index) const { return this->y.template at<T>(index); }

    /// A NaN does not reach the maximum, but it does reach the sum.
    CK_DEVICE void process(typename Base::Row& row, const typename Base::Place& place,
                           typename Base::RowTeam& team) const {
        this->load_x(row, place.index);
        constexpr float kLeast = -core::kInfinite<float>;
        const auto larger = [](float a, float b) CK_INLINE_LAMBDA { return fmaxf(a, b); };
        float largest = kLeast;
        row.for_each([&](float value) CK_INLINE_LAMBDA { largest = larger(largest, value); });
        largest = team.merged(largest, kLeast, larger);

        float sum = 0;
        row.for_each([&](float& value) CK_INLINE_LAMBDA {
            value = ReductionMath::exp(value - largest);
            sum += value;
        });
        const float scale = alpha * fast_reciprocal(team.merged(sum, 0.F, std::plus()));
        CK_UNROLL
        for (float& value : row.values) value *= scale;
        if (!kIsPlain) this->template add_addend<T>(row, place.index);
        row.store(aligned_row(place.index));
    }
};

/// A tensor of f16, bf16 or f32 that has one element for each row. It may be null.
struct RowResult {
    RowTensor tensor;
    core::ElementType type;

    CK_DEVICE float load(RowIndex index) const {
        float value = 0;
        with_type_among<core::kHotTypes>(
            type, [&]<class T>(std::type_identity<T>) CK_INLINE_LAMBDA {
                value =
                    type_convert<float>(bit_cast<T>(load_global<BitsOf<T>>(tensor.at<T>(index))));
            });
        return value;
    }

    CK_DEVICE void store(RowIndex index, float value) const {
        if (tensor.data == nullptr) return;
        with_type_among<core::kHotTypes>(
            type, [&]<class T>(std::type_identity<T>) CK_INLINE_LAMBDA {
                store_global(tensor.at<T>(index), rounded_bits<T>(value));
            });
    }
};

template <class X, class Y, bool kIsPlain>
struct HeldNormalization : HeldKernel<HeldNormalization<X, Y, kIsPlain>, X,
                                      HeldRow<Y, kIsPlain ? 0 : 2>, kIsPlain ? 1024 : 768> {
    using Base = typename HeldNormalization::HeldKernel;
    using Row = typename Base::Row;
    static constexpr bool kAddsToX = true;

    float epsilon;
    float share;  ///< 1 / length
    /// Both have y's type, or if the rows are not plain, both may be f32.
    RowTensor gamma;
    RowTensor beta;
    bool has_f32_weights;
    bool saves;
    RowResult mean;
    RowResult inverse_deviation;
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
        if (saves && place.leads) {
            mean.store(place.index, standardizer.mean());
            inverse_deviation.store(place.index, standardizer.inverse_deviation());
        }
        store(row, place.index, standardizer);
    }

  private:
    CK_DEVICE void store(Row& row, RowIndex index, const core::Standardizer& standardizer) const {
        using Some = float[Row::kWidth];
        const auto weigh = [&]<class T>(Stretch stretch, Some& some) CK_INLINE_LAMBDA {
            Some factors;
            row.template read<T>(gamma.at<T>(index), stretch,
                                 [&](int i, float factor)
                                     CK_INLINE_LAMBDA { factors[i] = factor; });
            row.template read<T>(
                beta.at<T>(index), stretch, [&](int i, float term) CK_INLINE_LAMBDA {
                    some[i] = standardizer.of_distance(some[i]) * factors[i] + term;
                });
        };
        if constexpr (kIsPlain) {
            row.store_body(aligned_row(index), [&](Stretch stretch, Some& some) CK_INLINE_LAMBDA {
                weigh.template operator()<Y>(stretch, some);
            });
        } else {
            row.store_in_turn(aligned_row(index),
                              [&](Stretch stretch, Some& some) CK_INLINE_LAMBDA {
                                  if (is_same_v<Y, float> || has_f32_weights) {
                                      weigh.template operator()<float>(stretch, some);
                                  } else {
                                      weigh.template operator()<Y>(stretch, some);
                                  }
                                  apply_after(after, some);
                              });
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
    core::ElementType y_type;
    RowTensor indices;

    CK_DEVICE BitsOf<X>* aligned_row(RowIndex index) const { return this->x.template at<X>(index); }

    CK_DEVICE void process(typename Base::Row& row, const typename Base::Place& place,
                           typename Base::RowTeam& team) const {
        this->load_x(row, place.index);
        core::with_term(term, [&](auto term_of) CK_INLINE_LAMBDA {
            CK_UNROLL
            for (float& value : row.values) value = term_of(value);
        });
        float total = folder.identity();
        folder.with_operator([&](auto fixed) CK_INLINE_LAMBDA {
            row.for_each([&](float value) CK_INLINE_LAMBDA { total = fixed.merge(total, value); });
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
        if (!place.leads) return;
        float result = folder.finished(total);
        if (this->addend.data != nullptr)
            result += this->addend_weight * RowResult{this->addend, y_type}.load(place.index);
        RowResult{this->y, y_type}.store(place.index, result);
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
        this->load_x(row, place.index);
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
