// Merges what the members of a team have found, in a fixed order.
#pragma once

#include "gpu/platform/cluster.hpp"
#include "gpu/reduction/teams.hpp"

namespace ck::gpu {

/// A team that spans a cluster may merge `kClusterRounds` times.
template <int kClusterRounds = 0>
class Team {
  public:
    static constexpr int kWordBytes = sizeof(std::uint32_t);

    /// For merges of `state_bytes` in all, in at most `threads` threads for each cluster.
    static constexpr int lds_bytes(int state_bytes, int threads, int abreast) {
        return kClusterRounds * Mailbox::kBytes + threads / kGroupLanes * abreast * state_bytes;
    }

    CK_DEVICE Team(const Teams& teams, long_index_t block, Lds lds,
                   int posts_offset = kClusterRounds * Mailbox::kBytes)
        : teams_(teams), lds_(lds), rank_(teams.rank(block)), free_offset_(posts_offset) {
        if (spans_cluster()) open_mailboxes(lds, kClusterRounds);
    }

    /// Gives every member the same merger of their states. All threads must call it.
    template <class State, int kCount, class Merge>
    CK_DEVICE void merge(State (&states)[kCount], State identity, const Merge& merge_two) {
        merge_in_group(states, merge_two);
        if (!spans_groups()) return;
        merge_groups(states, identity, merge_two);
        merge_in_group(states, merge_two);
    }

    template <class State, class Merge>
    CK_DEVICE State merged(State own, State identity, const Merge& merge_two) {
        State states[] = {own};
        merge(states, identity, merge_two);
        return states[0];
    }

    // The parts of `merged`, for a kernel that works between them.

    CK_DEVICE bool spans_groups() const { return teams_.crew_ > kGroupLanes; }

    /// Among the members in the thread's group of lanes.
    template <class State, class Merge>
    CK_DEVICE State merged_in_group(State own, const Merge& merge_two) const {
        State states[] = {own};
        merge_in_group(states, merge_two);
        return states[0];
    }

    /// Takes the group's state, and gives each lane its share of all groups' states.
    template <class State, class Merge>
    CK_DEVICE State share_of_groups(State own, State identity, const Merge& merge_two) {
        State states[] = {own};
        merge_groups(states, identity, merge_two);
        return states[0];
    }

  private:
    template <class State>
    struct Words {
        static constexpr int kCount = sizeof(State) / kWordBytes;
        std::uint32_t at[kCount];
    };

    CK_DEVICE bool spans_cluster() const {
        return kHasClusters && kClusterRounds > 0 && teams_.cluster_shift_ > 0;
    }

    /// AMD's compiler would interleave a thread's merges, and run out of registers for their masks.
    template <class State, class Merge>
    static CK_DEVICE State merged_in_turn(Words<State> a, Words<State> b, const Merge& merge_two) {
        CK_UNROLL
        for (std::uint32_t& word : b.at) pin(word);
        auto merged = bit_cast<Words<State>>(merge_two(bit_cast<State>(a), bit_cast<State>(b)));
        CK_UNROLL
        for (std::uint32_t& word : merged.at) pin(word);
        return bit_cast<State>(merged);
    }

    template <class State, int kCount, class Merge>
    CK_DEVICE void merge_in_group(State (&states)[kCount], const Merge& merge_two) const {
        const auto merge_at = [&](int distance) CK_INLINE_LAMBDA {
            // Both partners put the lower lane's state first, and so round alike. A sum does
            // anyway.
            const bool is_upper =
                !is_same_v<Merge, std::plus<>> && (thread_index() & distance) != 0;
            CK_UNROLL
            for (State& state : states) {
                auto lower = bit_cast<Words<State>>(state);
                auto upper = lower;
                CK_UNROLL
                for (int word = 0; word < lower.kCount; ++word) {
                    const std::uint32_t own = lower.at[word];
                    const std::uint32_t other = swap_lanes(own, distance);
                    lower.at[word] = is_upper ? other : own;
                    upper.at[word] = is_upper ? own : other;
                }
                state = merged_in_turn<State>(lower, upper, merge_two);
            }
        };
        if (sizeof states <= 2 * kWordBytes && teams_.abreast() == 1 &&
            teams_.crew_in_group_ == kGroupLanes) {
            CK_UNROLL
            for (int distance = 1; distance < kGroupLanes; distance *= 2) merge_at(distance);
            return;
        }
        CK_NO_UNROLL
        for (int distance = teams_.abreast(); distance < teams_.crew_in_group_; distance *= 2)
            merge_at(distance);
    }

    /// Each group of lanes posts its states. Then the lanes of every group share out the posts.
    template <class State, int kCount, class Merge>
    CK_DEVICE void merge_groups(State (&states)[kCount], State identity, const Merge& merge_two) {
        const int lane = thread_index() & (kGroupLanes - 1);
        const int posts = teams_.posts_in_block_ << teams_.cluster_shift_;
        const auto offset_of = [&](int post, int state, int word) CK_INLINE_LAMBDA {
            return free_offset_ +
                   ((state * Words<State>::kCount + word) * posts + post) * kWordBytes;
        };
        const auto for_each_word = [&](auto use) CK_INLINE_LAMBDA {
            CK_UNROLL
            for (int i = 0; i < kCount; ++i) {
                const auto words = bit_cast<Words<State>>(states[i]);
                CK_UNROLL
                for (int word = 0; word < words.kCount; ++word) use(i, word, words.at[word]);
            }
        };

        const int own_post = teams_.posts_before(thread_index());
        if (spans_cluster()) {
            const Mailbox mailbox{lds_, round_ * Mailbox::kBytes};
            if (round_ == 0) await_cluster();
            if (lane < teams_.shape_.cluster_blocks) {
                for_each_word([&](int i, int word, std::uint32_t bits) CK_INLINE_LAMBDA {
                    send(mailbox, lane,
                         offset_of(rank_ * teams_.posts_in_block_ + own_post, i, word), bits);
                });
            }
            receive(mailbox, posts * int{sizeof states});
        } else {
            if (lane < teams_.abreast()) {
                for_each_word([&](int i, int word, std::uint32_t bits) CK_INLINE_LAMBDA {
                    lds_.store(offset_of(own_post + lane, i, word), bits);
                });
            }
            barrier();
        }

        const int first =
            teams_.posts_before(thread_index() - teams_.place_in_crew(thread_index()));
        const int count = teams_.posts_before(teams_.crew_) << teams_.cluster_shift_;
        CK_UNROLL
        for (State& state : states) state = identity;
        CK_NO_UNROLL
        for (int post = first + lane; post < first + count; post += kGroupLanes) {
            CK_UNROLL
            for (int i = 0; i < kCount; ++i) {
                Words<State> words;
                CK_UNROLL
                for (int word = 0; word < words.kCount; ++word) {
                    words.at[word] = lds_.load<std::uint32_t>(offset_of(post, i, word));
                }
                states[i] =
                    merged_in_turn<State>(bit_cast<Words<State>>(states[i]), words, merge_two);
            }
        }
        // Others may still be reading these posts when the next are written.
        free_offset_ += posts * int{sizeof states};
        ++round_;
    }

    const Teams& teams_;
    Lds lds_;
    int rank_;
    int round_ = 0;
    int free_offset_;
};

}  // namespace ck::gpu
