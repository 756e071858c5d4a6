// The second kernel of a split of k. This file is compiled for the device.
#include "gpu/finish.hpp"
#include "gpu/job.hpp"

namespace ck::gpu {
namespace {

/// Each thread adds up and finishes one run of E. There are few, or k would not have been split.
template <class Sum>
struct SumOfSplits {
    static constexpr int kThreads = 128;
    static constexpr int kLdsBytes = 0;
    static constexpr int kResidentBlocks = 4;

    TileOrder order;
    PartialSums partials;
    Recipe recipe;
    Output output;
    Divisor runs_in_row{static_cast<int>(partials.pitch / kRunLength)};
    Divisor rows{partials.m};
    int runs = order.batch_count() * rows.value() * runs_in_row.value();

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds /*lds*/) const {
        const int index = static_cast<int>(block) * kThreads + thread_index();
        if (index >= runs) return;
        const auto [row_in_batch, run_in_row] = divide(index, runs_in_row);
        const auto [place, row] = divide(row_in_batch, rows);
        const int column = run_in_row * kRunLength;

        // Integers wrap, as the matrix instructions do.
        using Total = std::conditional_t<is_same_v<Sum, int>, unsigned, Sum>;
        Sum sums[kRunLength]{};
        for (int split = 0; split < order.splits(); ++split) {
            const auto* source =
                partials.at<BitsOf<Sum>>(place * order.splits() + split, row, column);
            const auto terms = Run<BitsOf<Sum>>::load(source, 1, kRunLength, Access::Wide);
            CK_UNROLL
            for (int i = 0; i < kRunLength; ++i) {
                sums[i] = static_cast<Sum>(sums[i] + bit_cast<Total>(terms[i]));
            }
        }
        const RunPlaces<1> places{.batch = order.batch_index(place),
                                  .rows = {static_cast<std::uint32_t>(row)},
                                  .columns = {static_cast<std::uint32_t>(column)}};
        finish<MathFor<Sum>>(recipe, output, places, sums);
    }
};

template <class Sum>
void launch_for(const MatmulArguments& arguments, const core::Launch& launch) {
    const SumOfSplits<Sum> kernel{.order = arguments.job.order,
                                  .partials = arguments.partials,
                                  .recipe = arguments.recipe,
                                  .output = arguments.job.output};
    launch_kernel(kernel, ceil_div(kernel.runs, kernel.kThreads), launch);
}

}  // namespace

void launch_sum_of_splits(const MatmulArguments& arguments, core::ElementType sum_type,
                          const core::Launch& launch) {
    switch (sum_type) {
        case core::ElementType::F64: return launch_for<double>(arguments, launch);
        case core::ElementType::I32: return launch_for<int>(arguments, launch);
        default: return launch_for<float>(arguments, launch);
    }
}

}  // namespace ck::gpu
