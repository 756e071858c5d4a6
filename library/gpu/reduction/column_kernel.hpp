// The kernel of column_plan.hpp. A thread keeps to its columns, so the lines' length and alignment
// matter little. A map reads its lines again, last first, and finds many in the caches.
#pragma once

#include "core/reduction/stages.hpp"
#include "gpu/platform/opaque.hpp"
#include "gpu/reduction/column_plan.hpp"
#include "gpu/reduction/row_results.hpp"
#include "gpu/reduction/team.hpp"

namespace ck::gpu {

/// What a thread knows of one column, which it sees in batches.
template <class Reducer>
struct Tally {
    typename Reducer::State state;

    CK_DEVICE void start(const Reducer& reducer) { state = reducer.identity(); }
    CK_DEVICE void see_first(float /*x*/) {}
    template <class Fixed>
    CK_DEVICE void add(const Fixed& fixed, float x) {
        fixed.add(state, x, 0);
    }
    CK_DEVICE void end_batch(float /*count*/) {}
    CK_DEVICE typename Reducer::State result(float /*count*/) const { return state; }
};

/// With a third of the instructions of Welford's method: the origin follows the mean once a batch.
template <class Math>
struct Tally<core::Normalizer<Math>> {
    using Reducer = core::Normalizer<Math>;

    float origin;
    core::Moments moments;

    CK_DEVICE void start(const Reducer& /*reducer*/) { *this = {}; }
    CK_DEVICE void see_first(float x) { origin = x; }
    CK_DEVICE void add(const Reducer& /*reducer*/, float x) { moments.add(x - origin); }
    CK_DEVICE void end_batch(float count) {
        const float mean = origin + moments.sum * Math::reciprocal(count);
        const float shift = mean - origin;
        const float rest = moments.sum - count * shift;
        moments = {rest, moments.squares - shift * (moments.sum + rest)};
        origin = mean;
    }
    CK_DEVICE typename Reducer::State result(float count) const {
        if (count == 0) return {};
        const float excess = moments.sum * Math::reciprocal(count);
        const float squares = moments.squares - excess * moments.sum;
        return {count, origin, excess, squares < 0 ? 0 : squares};
    }
};

/// A column's `Standardizer`, gamma and beta in one.
struct alignas(kChunkBytes) ColumnScaler {
    float origin;
    float factor;
    float term;

    CK_DEVICE float operator()(float x) const { return (x - origin) * factor + term; }
};

/// Strides are in elements.
struct LineTensor {
    void* data;
    std::uint32_t line_stride;
    std::uint32_t image_stride;
};

template <class Reducer>
struct ColumnJob {
    Reducer reducer;
    core::Stage stage;
    core::ElementType type;
    core::Reduction::Term term;
    LineTensor x;
    LineTensor y;
    int lines;
    int groups;
    Divisor in_group;
    int slice_groups;
    Divisor slices;
    Divisor parts;
    Divisor abreast;
    int deep;
    /// From one of a thread's lines to the next.
    Divisor line_step;
    int early_blocks;
    /// One for each group of a slice.
    Teams group_teams;
    core::Partials<typename Reducer::State> partials;
    Divisor inner_rows;
    RowResults<Reducer> results;
    /// By group, and by column within it.
    HotTensor gammas;
    HotTensor betas;
    core::Epilogue after;
};

template <class Reducer, class Bits, int kWidth>
struct ReduceColumns : ColumnJob<Reducer> {
    using State = typename Reducer::State;

    static constexpr int kThreads = kColumnThreads;
    static constexpr int kResidentBlocks = sizeof(State) * kWidth >= 64 ? 1 : 2;
    /// A softmax of single f32 columns needs a few more registers.
    static constexpr int kSm90Blocks = sizeof(State) == 8 && sizeof(Bits) * kWidth == 4
                                           ? 2
                                           : resident_column_blocks(Reducer::kMapsRows);
    static constexpr bool kIsPass = true;
    static constexpr bool kTakesOwnTurn = true;

    // LDS holds the mailbox, the teams' posts, the inbox, the columns' scalers and the threads'
    // states.
    static constexpr int kPosts = kChunkBytes;
    static constexpr int kInbox = kPosts + Team<>::lds_bytes(kChunkBytes, kThreads, 1);
    static constexpr int kScalers = kInbox + kInboxBytes;
    static constexpr int kStates = kScalers + (Reducer::kMapsRows ? kThreads * kChunkBytes : 0);
    static constexpr int kLdsBytes = kStates + kWidth * (kThreads + 1) * int{sizeof(State)};

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds lds) const {
        process(static_cast<int>(block), lds);
    }

  private:
    static constexpr int kLines = kColumnValues / kWidth;
    static constexpr int kStateWords = sizeof(State) / sizeof(std::uint32_t);
    using StateWords = Vector<std::uint32_t, kStateWords>;
    using Piece = Run<Bits, kWidth>;
    using Values = float[kColumnValues];

    struct Place {
        int part;
        int image;
        int first_group;
        /// Of the slice.
        int groups;
        /// The thread's first line, and its first column within the slice.
        int line;
        int column;
        int line_count;
    };

    /// The column of the slice whose scaler the thread works out.
    struct OwnColumn {
        int group;
        RowIndex weights;
        bool exists;
    };

    CK_DEVICE OwnColumn own_column(const Place& place) const {
        const RowIndex index = index_of(job().in_group, thread_index());
        const auto group = static_cast<int>(index.outer);
        return {group, {index.outer + place.first_group, index.inner}, group < place.groups};
    }

    CK_DEVICE const ColumnJob<Reducer>& job() const { return *this; }
    CK_DEVICE bool is_cluster() const {
        return kHasClusters && job().stage == core::Stage::Whole && job().parts.value() > 1;
    }

    CK_DEVICE Place place_of(int block) const {
        Place place;
        place.part = job().parts.take_digit(block);
        place.first_group = job().slices.take_digit(block) * job().slice_groups;
        place.image = block;
        place.groups = std::min(job().groups - place.first_group, job().slice_groups);
        int depth = thread_index();
        place.column = job().abreast.take_digit(depth) * kWidth;
        place.line = place.part * job().deep + depth;
        const bool works = depth < job().deep && place.line < job().lines &&
                           place.column < place.groups * job().in_group.value();
        place.line_count = works ? job().line_step.quotient(job().lines - 1 - place.line) + 1 : 0;
        return place;
    }

    /// The thread's columns in its `index`th line.
    CK_DEVICE Bits* address(const LineTensor& tensor, const Place& place, int index) const {
        const std::uint32_t line = place.line + index * job().line_step.value();
        return static_cast<Bits*>(tensor.data) +
               std::uint64_t{tensor.image_stride} * static_cast<std::uint32_t>(place.image) +
               (place.first_group * job().in_group.value() + place.column) +
               std::uint64_t{tensor.line_stride} * line;
    }
    CK_DEVICE std::uint64_t step_of(const LineTensor& tensor) const {
        return std::uint64_t{tensor.line_stride} *
               static_cast<std::uint32_t>(job().line_step.value());
    }
    CK_DEVICE int row_of(const Place& place, int group) const {
        return place.image * job().groups + place.first_group + group;
    }

    CK_DEVICE void process(int block, Lds lds) const {
        const Place place = place_of(block);
        if (is_cluster()) open_mailboxes(lds, 1);
        if (block < job().early_blocks) {
            CK_NO_UNROLL
            for (int i = 0; i < std::min(place.line_count, int{kLines}); ++i)
                prefetch_piece(address(job().x, place, i), kWidth * sizeof(Bits));
        }
        if (const OwnColumn own = own_column(place);
            Reducer::kNormalizes && own.exists && place.image + place.part == 0) {
            job().gammas.ask_for(own.weights);
            job().betas.ask_for(own.weights);
        }
        await_turn();
        admit_next();

        if (!Reducer::kMapsRows || job().stage != core::Stage::Map) {
            gather(place, lds);
            barrier();
            merge_groups(place, lds);
            if (job().stage == core::Stage::Gather) return;
        }
        if constexpr (Reducer::kMapsRows) {
            post_scaler(place, lds);
            barrier();
            map(place, lds);
        } else {
            await_inbox(place, lds);
            CK_NO_UNROLL
            for (int group = thread_index(); group < place.groups && place.part == 0;
                 group += kThreads) {
                job().results.store(index_of(job().inner_rows, row_of(place, group)),
                                    job().reducer.finished(total_of(group, lds)));
            }
        }
    }

    /// Loads the thread's lines from `first` on, and calls `use(values)`, whose code knows their
    /// type.
    template <class Use>
    CK_DEVICE void with_batch(const Place& place, int first, int count, const Use& use) const {
        const Bits* source = address(job().x, place, first);
        const std::uint64_t step = computed_once(step_of(job().x));
        Piece pieces[kLines];
        CK_UNROLL
        for (int line = 0; line < kLines; ++line, source += step) {
            pieces[line] = Piece::load(source, 1, line < count ? kWidth : 0, Access::Wide);
        }
        with_hot_type<Bits>(job().type, [&]<class T>(std::type_identity<T>) CK_INLINE_LAMBDA {
            Values values;
            CK_UNROLL
            for (int i = 0; i < kColumnValues; ++i)
                values[i] = type_convert<float>(bit_cast<T>(pieces[i / kWidth][i % kWidth]));
            use(values);
        });
    }

    static CK_DEVICE int state_offset(int thread, int column_in_piece) {
        return kStates + (column_in_piece * (kThreads + 1) + thread) * int{sizeof(State)};
    }

    CK_DEVICE void gather(const Place& place, Lds lds) const {
        Tally<Reducer> tallies[kWidth];
        CK_UNROLL
        for (auto& tally : tallies) tally.start(job().reducer);
        CK_NO_UNROLL
        for (int first = 0; first < place.line_count; first += kLines) {
            int count = std::min(place.line_count - first, int{kLines});
            with_batch(place, first, count, [&](Values& values) CK_INLINE_LAMBDA {
                pin(count);
                if constexpr (Reducer::kTakesTerms) {
                    core::with_term(job().term, [&](auto term_of) CK_INLINE_LAMBDA {
                        CK_UNROLL
                        for (float& value : values) value = term_of(value);
                    });
                }
                core::specialize(job().reducer, [&](const auto& fixed) CK_INLINE_LAMBDA {
                    CK_UNROLL
                    for (int i = 0; i < kColumnValues; ++i) {
                        if (i < kWidth && first == 0) tallies[i].see_first(values[i]);
                        if (i < kWidth || i / kWidth < count)
                            tallies[i % kWidth].add(fixed, values[i]);
                    }
                });
            });
            CK_UNROLL
            for (auto& tally : tallies) tally.end_batch(static_cast<float>(first + count));
        }
        CK_UNROLL
        for (int i = 0; i < kWidth; ++i) {
            lds.store(
                state_offset(thread_index(), i),
                bit_cast<StateWords>(tallies[i].result(static_cast<float>(place.line_count))));
        }
    }

    CK_DEVICE int inbox_offset(int part, int group) const {
        return kInbox + (part * job().slice_groups + group) * int{sizeof(State)};
    }

    /// A team merges the threads' states of each group, and hands the result on.
    CK_DEVICE void merge_groups(const Place& place, Lds lds) const {
        const auto merge_two = [&](State a, State b)
                                   CK_INLINE_LAMBDA { return job().reducer.merge(a, b); };
        const Teams& teams = job().group_teams;
        Team<> team(teams, 0, lds, kPosts);
        const int member = teams.member(0, thread_index());
        if (is_cluster()) await_cluster();
        CK_NO_UNROLL
        for (int round = 0; teams.slot(round, 0) < place.groups; ++round) {
            const int group = teams.slot(round, thread_index());
            const int states = group < place.groups ? job().in_group.value() * job().deep : 0;
            State state = job().reducer.identity();
            CK_NO_UNROLL
            for (int number = member; number < states; number += teams.members()) {
                int depth = number;
                const unsigned column =
                    group * job().in_group.value() + job().in_group.take_digit(depth);
                const int offset =
                    state_offset(depth * job().abreast.value() + column / kWidth, column % kWidth);
                state = merge_two(state, bit_cast<State>(lds.load<StateWords>(offset)));
            }
            state = team.merged(state, job().reducer.identity(), merge_two);
            if (states > 0) hand_on(place, group, member, state, lds);
        }
    }

    CK_DEVICE void hand_on(const Place& place, int group, int member, State state, Lds lds) const {
        const auto words = bit_cast<StateWords>(state);
        if (is_cluster()) {
            CK_NO_UNROLL
            for (int block = member; block < job().parts.value();
                 block += job().group_teams.members()) {
                CK_UNROLL
                for (int i = 0; i < kStateWords; ++i)
                    send({lds, 0}, block,
                         inbox_offset(place.part, group) + i * int{sizeof(std::uint32_t)},
                         words[i]);
            }
        } else if (member == 0 && job().stage == core::Stage::Gather) {
            *job().partials.of_column(row_of(place, group), place.part) = state;
        } else if (member == 0) {
            lds.store(inbox_offset(0, group), words);
        }
    }

    CK_DEVICE void await_inbox(const Place& place, Lds lds) const {
        is_cluster() ? receive({lds, 0}, job().parts.value() * place.groups * int{sizeof(State)})
                     : barrier();
    }

    CK_DEVICE State total_of(int group, Lds lds) const {
        auto total = bit_cast<State>(lds.load<StateWords>(inbox_offset(0, group)));
        CK_NO_UNROLL
        for (int part = 1; part < job().parts.value(); ++part)
            total = job().reducer.merge(
                total, bit_cast<State>(lds.load<StateWords>(inbox_offset(part, group))));
        return total;
    }

    static CK_DEVICE int scaler_offset(int column) {
        return kScalers + (column % kWidth * (kThreads / kWidth) + column / kWidth) * kChunkBytes;
    }

    CK_DEVICE void post_scaler(const Place& place, Lds lds) const {
        const auto [group, column, exists] = own_column(place);
        const float gamma = Reducer::kNormalizes && exists ? job().gammas.load(column) : 0;
        const float beta = Reducer::kNormalizes && exists ? job().betas.load(column) : 0;
        const bool is_whole = job().stage == core::Stage::Whole;
        if (is_whole) await_inbox(place, lds);
        if (!exists) return;

        const auto scaler = job().reducer.scaler(
            is_whole ? total_of(group, lds) : job().partials.totals[row_of(place, group)]);
        if constexpr (Reducer::kNormalizes) {
            if (is_whole && place.part == 0 && column.inner == 0)
                job().results.store(index_of(job().inner_rows, row_of(place, group)), scaler);
            lds.store(scaler_offset(thread_index()),
                      ColumnScaler{scaler.origin(), scaler.inverse_deviation() * gamma,
                                   scaler.of_distance(0) * gamma + beta});
        } else {
            lds.store(scaler_offset(thread_index()), scaler);
        }
    }

    CK_DEVICE void map(const Place& place, Lds lds) const {
        if (place.line_count == 0) return;
        using Scaler =
            std::conditional_t<Reducer::kNormalizes, ColumnScaler, typename Reducer::Scaler>;
        Scaler scalers[kWidth];
        CK_UNROLL
        for (int i = 0; i < kWidth; ++i)
            scalers[i] = lds.load<Scaler>(scaler_offset(place.column + i));
        CK_NO_UNROLL
        for (int first = (place.line_count - 1) / kLines * kLines; first >= 0; first -= kLines) {
            int count = place.line_count - first;
            Values mapped;
            with_batch(place, first, count, [&](Values& values) CK_INLINE_LAMBDA {
                CK_UNROLL
                for (int i = 0; i < kColumnValues; ++i) mapped[i] = scalers[i % kWidth](values[i]);
            });
            if constexpr (Reducer::kNormalizes)
                apply_after<core::StepSet::Basic>(job().after, mapped);
            pin(count);
            Bits* destination = address(job().y, place, first);
            CK_UNROLL
            for (int line = 0; line < kLines; ++line, destination += step_of(job().y)) {
                narrowed_hot<Bits, kWidth>(job().type, &mapped[std::ptrdiff_t{line} * kWidth])
                    .store(destination, 1, line < count ? kWidth : 0, Access::Wide);
            }
        }
    }
};

}  // namespace ck::gpu
