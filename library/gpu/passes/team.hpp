// A team is those of a block's threads that share a row. Its members take the row's runs in turn,
// and add up their results in a fixed order.
#pragma once

#include "core/matmul.hpp"
#include "core/moments.hpp"
#include "gpu/run.hpp"

namespace ck::gpu {

/// Which bits of a thread's index are its team, and which its place in the team.
struct Teams {
    static constexpr int kThreads = 256;
    static constexpr int kLdsBytes = 2 * kThreads * sizeof(core::Moments);

    int members;
    int in_block;
    int member_shift;
    int team_shift;

    /// For the rows of E, of which a thread takes `runs_at_once` runs at a time.
    static Teams for_rows(const core::Matmul& problem, int runs_at_once) {
        // Where the elements lie closest down the columns, neighbouring threads take that way.
        constexpr int kRowsAbreast = 16;
        const auto enough_for = [](long_index_t count, int most) {
            return static_cast<int>(std::bit_ceil<unsigned>(std::min<long_index_t>(count, most)));
        };
        const bool abreast = problem.m > 1 && problem.e.row_stride < problem.e.column_stride;
        const int most = kThreads / (abreast ? enough_for(problem.m, kRowsAbreast) : 1);
        const int members = enough_for(ceil_div(problem.n, runs_at_once * kRunLength), most);
        const int in_block = kThreads / members;
        return {.members = members,
                .in_block = in_block,
                .member_shift = abreast ? std::countr_zero<unsigned>(in_block) : 0,
                .team_shift = abreast ? 0 : std::countr_zero<unsigned>(members)};
    }
};

class Team {
  public:
    CK_DEVICE Team(const Teams& teams, Lds lds) : teams_(teams), lds_(lds) {}

    /// The row of the team, if the block is the `block`th to take rows.
    CK_DEVICE long_index_t row(long_index_t block) const {
        return block * teams_.in_block +
               (thread_index() >> teams_.team_shift & (teams_.in_block - 1));
    }
    CK_DEVICE int member() const {
        return thread_index() >> teams_.member_shift & (teams_.members - 1);
    }

    /// The thread's `run`th run starts at this column.
    CK_DEVICE long_index_t column(int run) const {
        return long_index_t{run * teams_.members + member()} * kRunLength;
    }

    /// Gives every member the same sum. All threads of the block must call it.
    CK_DEVICE core::Moments total(core::Moments own) {
        using Pair = Vector<float, 2>;
        constexpr int kPairBytes = sizeof(Pair);
        CK_NO_UNROLL
        for (int distance = 1; distance < teams_.members; distance *= 2) {
            // Two buffers in turn: the next barrier keeps this one until everyone has read it.
            buffer_ ^= Teams::kThreads;
            lds_.store((buffer_ + thread_index()) * kPairBytes, Pair{own.sum, own.squares});
            barrier();
            const int partner = thread_index() ^ distance << teams_.member_shift;
            const Pair other = lds_.load<Pair>((buffer_ + partner) * kPairBytes);
            own.add({other[0], other[1]});
        }
        return own;
    }

  private:
    Teams teams_;
    Lds lds_;
    int buffer_ = 0;
};

}  // namespace ck::gpu
