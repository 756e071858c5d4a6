// A team is the threads that share a slot: some lanes of a wave, some waves, or a cluster. Its
// members take the slot's steps in turn.
#pragma once

#include "core/arithmetic.hpp"
#include "gpu/vector.hpp"

namespace ck::gpu {

/// The lanes that `swap_lanes` reaches, on any chip.
inline constexpr int kGroupLanes = 32;

/// How a block's threads form teams. A crew is `abreast` teams whose threads alternate, so that
/// neighbouring threads take neighbouring slots.
class Teams {
  public:
    Teams() = default;
    /// `abreast` is a power of two up to `kGroupLanes`. A crew is a power of two or a whole block.
    Teams(int abreast, int members_in_block, BlockShape shape)
        : shape_(shape),
          abreast_shift_(std::countr_zero<unsigned>(abreast)),
          crew_(abreast * members_in_block),
          crew_in_group_(std::min(crew_, kGroupLanes)),
          crew_shift_(static_cast<int>(std::bit_width<unsigned>(crew_ - 1))),
          cluster_shift_(std::countr_zero<unsigned>(shape.cluster_blocks)),
          members_(members_in_block * shape.cluster_blocks),
          slots_in_block_(shape.threads / members_in_block),
          posts_in_block_(posts_before(shape.threads)) {}

    CK_INLINE int members() const { return members_; }
    BlockShape shape() const { return shape_; }
    long_index_t blocks_for(long_index_t slots) const {
        return ceil_div(slots, slots_in_block_) * shape_.cluster_blocks;
    }

    template <class Index>
    CK_INLINE Index slot(Index block, int thread) const {
        return (block >> cluster_shift_) * slots_in_block_ +
               (thread >> crew_shift_ << abreast_shift_) + (thread & (abreast() - 1));
    }
    CK_INLINE int member(long_index_t block, int thread) const {
        return (rank(block) * crew_ + place_in_crew(thread)) >> abreast_shift_;
    }

  private:
    template <int kClusterRounds>
    friend class Team;

    CK_INLINE int abreast() const { return 1 << abreast_shift_; }
    CK_INLINE int place_in_crew(int thread) const { return thread & ((1 << crew_shift_) - 1); }
    /// In a merge, each group of lanes posts one state for each team that it has members of.
    CK_INLINE int posts_before(unsigned thread) const {
        return thread / kGroupLanes << abreast_shift_;
    }
    CK_INLINE int rank(long_index_t block) const {
        return static_cast<int>(block) & (shape_.cluster_blocks - 1);
    }

    BlockShape shape_;
    int abreast_shift_;
    int crew_;
    int crew_in_group_;
    int crew_shift_;
    int cluster_shift_;
    int members_;
    int slots_in_block_;
    int posts_in_block_;
};

}  // namespace ck::gpu
