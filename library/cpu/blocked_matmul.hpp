// What the matmul kernels share. E is cut into blocks and K into slices. One thread takes a block
// through every slice, in its own part of the workspace, so no thread waits for another. The
// slices depend on K alone, so any number of threads gives the same bits.
#pragma once

#include "cpu/cache.hpp"
#include "cpu/costs.hpp"
#include "cpu/schedule.hpp"

namespace ck::cpu {

/// One slice of one block, and the buffers of the thread that has it. If K is 0, a block has one
/// empty slice.
template <class Sum>
struct Work {
    Block block;
    long_index_t k;
    int depth;
    bool is_first;
    bool is_last;
    Lines<Sum> a;
    Lines<Sum> b;
    Lines<Sum> sums;
};

/// How one problem is run.
template <class Sum>
struct Blocking {
    struct Buffer {
        int lines;
        int length;

        int stride() const { return padded<Sum>(length); }
        long_index_t size() const { return long_index_t{lines} * stride(); }
    };

    double cycles;
    Schedule schedule;
    Cut depth;
    Buffer a;
    Buffer b;
    Buffer sums;

    long_index_t thread_elements() const { return a.size() + b.size() + sums.size(); }

    core::Plan plan(const runtime::Device& device) const {
        return {.microseconds = microseconds_for(cycles, device),
                .workspace_bytes = schedule.threads() * thread_elements() * sizeof(Sum)};
    }

    /// Calls `add_slice(work)` for every slice of every block.
    template <class AddSlice>
    void run(std::byte* workspace, const AddSlice& add_slice) const {
        schedule.run([&](const Block& block, int thread) {
            Sum* buffers = reinterpret_cast<Sum*>(workspace) + thread * thread_elements();
            for (long_index_t slice = 0; slice < depth.parts(); ++slice) {
                add_slice(Work<Sum>{.block = block,
                                    .k = depth.start(slice),
                                    .depth = depth.size(slice),
                                    .is_first = slice == 0,
                                    .is_last = slice == depth.parts() - 1,
                                    .a = {buffers, a.stride()},
                                    .b = {buffers + a.size(), b.stride()},
                                    .sums = {buffers + a.size() + b.size(), sums.stride()}});
            }
        });
    }
};

template <class T>
class BlockedMatmul : public core::MatmulKernel {
  public:
    explicit BlockedMatmul(const Routines<T>& routines) : routines_(routines) {}

    bool takes(const core::MatmulTypes& types) const override {
        return core::all_are(types, core::kElementType<T>);
    }

  protected:
    const Routines<T>& routines() const { return routines_; }
    Costs costs() const { return {routines_.lanes}; }

    /// Packed A is simply row-major: one panel as wide as its buffer.
    void widen_a(const core::Matmul& problem, const Work<SumOf<T>>& work) const {
        routines_.widen(problem.a, {work.block.row, work.k, work.block.rows, work.depth},
                        {work.a.data, static_cast<int>(work.a.stride), 0});
    }

  private:
    Routines<T> routines_;
};

}  // namespace ck::cpu
