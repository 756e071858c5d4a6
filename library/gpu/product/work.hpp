// The time of a product of tiles, whatever feeds its main loop.
#pragma once

#include "core/matmul/problem.hpp"
#include "gpu/access.hpp"
#include "gpu/product/tile.hpp"

namespace ck::gpu {

/// Of one block. The blocks that a compute unit holds wait at the same time, but work in turn.
struct Cost {
    double waiting_us;
    double working_us;

    Cost operator+(Cost other) const {
        return {waiting_us + other.waiting_us, working_us + other.working_us};
    }
    Cost operator*(double times) const { return {waiting_us * times, working_us * times}; }
    double alone_us() const { return waiting_us + working_us; }
};

/// How much longer 16 bytes take than as one chunk. A plan may not ask if `Access::Words` will do.
double cost_of(Access access, int element_bytes);

/// Of one step, if chunks of A and of B take so many times as long as they might.
Cost step_cost(const Tile& tile, double a_cost, double b_cost, const Figures& chip);

int resident_blocks(const Tile& tile, const runtime::Device& device);

/// The time of a launch of `blocks` blocks, each of which costs `block`.
double launch_us(double blocks, Cost block, double memory_us, const Tile& tile,
                 const runtime::Device& device);

/// Why the tile cannot run at all, or nothing.
std::string obstacle(core::ElementType factor, double tiles, const runtime::Device& device);

/// What a problem asks of the main loop.
struct Demand {
    double tiles;
    long_index_t steps;
    Cost step;
    double factor_bytes;  ///< Of all of A and B.
};

/// What one problem asks of a tile. Of `result` it reads what `splits.hpp` does.
class Work {
  public:
    Work(const core::Matmul& result, const Demand& asked, const Tile& tile,
         const runtime::Device& device);

    Cost of_block(int splits) const;
    /// Splitting k can pay only while it gives idle compute units work.
    bool may_split(int splits) const;
    /// Takes this many splits, if that is faster than `best` has it. They are its variant.
    void consider(int splits, core::Plan& best) const;
    core::Plan plan(int splits) const;

    Demand demand;
    double memory_us;

  private:
    const core::Matmul& result_;
    const Tile& tile_;
    const runtime::Device& device_;
    Cost epilogue_{};
    Cost split_epilogue_{};
};

}  // namespace ck::gpu
