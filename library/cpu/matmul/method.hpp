// What a way to multiply must provide. E is cut into blocks and K into slices, and a method adds
// one slice to one block at a time, in the buffers of the thread that has the block.
#pragma once

#include "cpu/matmul/costs.hpp"
#include "cpu/matmul/forecast.hpp"
#include "cpu/schedule.hpp"

namespace ck::cpu {

/// The size of a slice of a block.
struct Extent {
    int rows;
    int columns;
    int depth;
};

/// One slice of one block, and the buffers of the thread that has it. If K is 0, a block has one
/// empty slice.
template <class Sum>
struct Work {
    Block block;
    long_index_t k = 0;
    int depth = 0;
    bool is_first = true;
    bool is_last = true;
    Lines<Sum> a;
    Lines<Sum> b;
    Lines<Sum> sums;

    /// The same block with another slice. `slices` is like a `Cut`.
    template <class Slices>
    Work with(const Slices& slices, long_index_t slice) const {
        Work work = *this;
        work.k = slices.start(slice);
        work.depth = slices.size(slice);
        work.is_first = slice == 0;
        work.is_last = slice == slices.parts() - 1;
        return work;
    }

    Block of_a() const { return {block.row, k, block.rows, depth}; }
    Block of_b() const { return {k, block.column, depth, block.columns}; }

    /// The buffer for B, with a line for each panel.
    Panels<Sum> panels(const Routines<Sum>& routines) const {
        const int width = std::min(routines.tile_columns, round_up(block.columns, routines.lanes));
        return {{b.data, width}, width, b.stride};
    }
};

/// One thread's part of the workspace.
template <class Sum>
struct Buffers {
    struct Buffer {
        int lines;
        int length;

        int stride() const { return padded<Sum>(length); }
        long_index_t size() const { return long_index_t{lines} * stride(); }
    };

    Buffer a;
    Buffer b;
    Buffer sums;

    std::size_t bytes() const { return (a.size() + b.size() + sums.size()) * sizeof(Sum); }

    /// `block`, with an empty slice, in the buffers that begin at `start`.
    Work<Sum> work(const Block& block, std::byte* start) const {
        Sum* first = reinterpret_cast<Sum*>(start);
        return {.block = block,
                .a = {first, a.stride()},
                .b = {first + a.size(), b.stride()},
                .sums = {first + a.size() + b.size(), sums.stride()}};
    }
};

struct Estimate {
    /// For one matrix of the batch.
    double cycles;
    /// Whether the method would rather have the transposed problem.
    bool transposes = false;
};

template <class Sum>
class Method {
  public:
    Method(const Routines<Sum>& routines, const Extent& largest)
        : routines_(routines), largest_(largest) {}
    virtual ~Method() = default;

    virtual std::string name() const = 0;
    virtual Estimate estimate(const core::Matmul& problem) const = 0;
    /// Grows with each side of `slice`, which is in whole units.
    virtual Buffers<Sum> buffers_for(const Extent& slice, bool is_only_slice) const = 0;
    /// The last slice also finishes the block.
    virtual void add_slice(const core::Matmul& problem, const Work<Sum>& work,
                           const FactorForecast& next_b) const = 0;

    /// Blocks and slices begin at multiples of this.
    Extent unit() const {
        return {routines_.tile_rows, routines_.tile_columns, routines_.lanes * kDepthPerLane<Sum>};
    }
    const Extent& largest() const { return largest_; }
    Grid grid_for(long_index_t m, long_index_t n, long_index_t matrices, int threads) const {
        return {Cut::to_fit(m, unit().rows, largest_.rows),
                Cut::to_fit(n, unit().columns, largest_.columns), matrices, threads};
    }
    Cut slices_of(long_index_t k) const { return Cut::to_fit(k, unit().depth, largest_.depth); }
    Costs costs() const { return {routines_.lanes, kDepthPerLane<Sum>}; }

  protected:
    const Routines<Sum>& routines() const { return routines_; }

    static constexpr int lanes_for(int depth) { return ceil_div(depth, kDepthPerLane<Sum>); }

    /// Packed A is simply row-major.
    Lines<const Sum> widen_a(const core::Matmul& problem, const Work<Sum>& work) const {
        routines_.widen({problem.types.a, problem.a, true}, work.of_a(), Panels<Sum>::one(work.a));
        return work.a;
    }

  private:
    Routines<Sum> routines_;
    Extent largest_;
};

template <class Sum>
using Methods = std::vector<std::shared_ptr<const Method<Sum>>>;

}  // namespace ck::cpu
