// The CPU's kernels for reductions. How they cut up a problem depends on its shape alone, so the
// number of threads changes no result.
#include "core/reduction/reducers.hpp"
#include "cpu/passes/threads.hpp"
#include "cpu/reduction/routines.hpp"
#include "runtime/text.hpp"

namespace ck::cpu {
namespace {

using core::Reduction;

/// The threads that the plans reckon with, however many there are.
constexpr long_index_t kPlannedThreads = 16;

double bytes_of(const Reduction& problem) {
    return core::input_bytes(problem) + core::output_bytes(problem);
}

/// `slowness` compares the kernel's work with that of moving the problem's bytes once.
double microseconds_of(const Reduction& problem, double slowness, long_index_t tasks) {
    const double cycles = slowness * bytes_of(problem) / kPassBytesPerCycle;
    const double alone = std::min(cycles, kCyclesPerThread);
    return (alone + (cycles - alone) / real(std::min(tasks, kPlannedThreads))) /
           kCyclesPerMicrosecond;
}

/// Each piece costs about as much as this many more elements.
double slowness_of(const core::Walk& walk) {
    constexpr double kPieceElements = 64;
    return 1 + kPieceElements / std::max(real(walk.line_length()), 1.0);
}

/// More than 1 only if the rows lie end to end, and have the same gamma and beta.
int rows_in_piece(const Reduction& problem, int most_elements) {
    const Reduction::Axis& line = problem.axes[0];
    const Reduction::Axis& rows = problem.axes[1];
    if (problem.rank != 2 || !line.is_reduced || rows.is_reduced || line.length == 0) return 1;
    for (int tensor = 0; tensor < Reduction::kTensorCount; ++tensor) {
        if (problem.data[tensor] == nullptr || is_per_row(problem.types.kind, tensor)) continue;
        const bool is_shared = tensor == Reduction::kGamma || tensor == Reduction::kBeta;
        if (is_shared ? rows.strides[tensor] != 0 : !core::nests(rows, line, tensor)) return 1;
    }
    if (line.strides[Reduction::kX] != 1) return 1;
    return static_cast<int>(
        std::clamp<long_index_t>(most_elements / line.length, 1, kMostRowsInPiece));
}

class Streamed final : public core::ReductionKernel {
  public:
    explicit Streamed(bool is_split) : is_split_(is_split) {}

    std::string name() const override { return is_split_ ? "streamed_split" : "streamed"; }
    bool takes(const Reduction::Types& /*types*/) const override { return true; }

    Result<core::Plan> plan(const Reduction& problem,
                            const runtime::Device& /*device*/) const override {
        const core::Walk walk(problem, options());
        const double slowness = slowness_of(walk) * (core::maps_rows(problem.types.kind) ? 3 : 1);
        if (!is_split_) {
            if (walk.steps() > most_steps(walk)) return core::too_long_for_one_pass(problem);
            return core::Plan{microseconds_of(problem, slowness, walk.slots())};
        }
        const int splits = splits_for(walk);
        const std::size_t bytes = core::with_reducer<core::PreciseMath>(
            problem.types, problem.formula, [&]<class Reducer>(const Reducer&) {
                return core::Partials<typename Reducer::State>(problem, walk, splits, nullptr)
                    .bytes();
            });
        constexpr double kSplitSlowness = 1.2;
        return core::Plan{
            microseconds_of(problem, kSplitSlowness * slowness, walk.slots() * splits), bytes};
    }

    void launch(const Reduction& problem, const core::Launch& launch) const override {
        const ReductionRoutines& routines = reduction_routines();
        StreamJob job{problem, {problem, options()}, core::Stage::Whole,
                      1,       launch.workspace,     rows_in_piece(problem, kStreamPieceLength)};
        const auto run_stage = [&](core::Stage stage) {
            job.stage = stage;
            share_ranges(
                job.job.walk.slots() * job.splits, bytes_of(problem), launch.device,
                [&](long_index_t first, long_index_t end) { routines.stream(job, {first, end}); });
        };
        if (!is_split_) return run_stage(core::Stage::Whole);

        job.splits = splits_for(job.job.walk);
        run_stage(core::Stage::Gather);
        share_ranges(core::row_count(problem), static_cast<double>(launch.plan.workspace_bytes),
                     launch.device, [&](long_index_t first, long_index_t end) {
                         routines.combine(job, {first, end});
                     });
        if (core::maps_rows(problem.types.kind)) run_stage(core::Stage::Map);
    }

  private:
    core::Walk::Options options() const { return {kStreamPieceLength, is_split_}; }

    static long_index_t most_steps(const core::Walk& walk) {
        if (walk.goes_across()) return core::kMostStepsInLane;
        const long_index_t piece =
            std::clamp<long_index_t>(walk.line_length(), 1, kStreamPieceLength);
        return core::kMostStepsInLane / ceil_div(piece, kLanesAlong);
    }

    static int splits_for(const core::Walk& walk) {
        constexpr int kFewestSteps = 16;
        const long_index_t filling =
            std::min(ceil_div(4 * kPlannedThreads, walk.slots()), walk.steps() / kFewestSteps);
        const long_index_t needed = ceil_div(walk.steps(), most_steps(walk));
        return static_cast<int>(
            std::clamp<long_index_t>(std::max(filling, needed), 1, core::kMostSplits));
    }

    bool is_split_;
};

class Rows final : public core::ReductionKernel {
  public:
    std::string name() const override { return "rows"; }
    bool takes(const Reduction::Types& types) const override { return core::maps_rows(types.kind); }

    Result<core::Plan> plan(const Reduction& problem,
                            const runtime::Device& /*device*/) const override {
        const core::Walk walk(problem, options_for(problem));
        if (walk.goes_across() || walk.steps() == 0) {
            return Refusal{
                concat("this kernel needs x's closest elements to be in one row, but the "
                       "problem is ",
                       core::describe(problem))};
        }
        // Each of the three passes goes through the pieces. A groupnorm's lines lie apart, so the
        // wrong ones are fetched early, which tells once they fill a line of the cache.
        const bool misses = walk.line_length() >= 16 && walk.line_length() < walk.row_length();
        const double slowness = 3 * slowness_of(walk) + (misses ? 1 : -2);
        return core::Plan{microseconds_of(problem, slowness, walk.slots())};
    }

    void launch(const Reduction& problem, const core::Launch& launch) const override {
        const core::ReductionJob job(problem, options_for(problem));
        const int rows = rows_in_piece(problem, kRowPieceLength / 2);
        const ReductionRoutines& routines = reduction_routines();
        share_ranges(job.walk.slots(), bytes_of(problem), launch.device,
                     [&](long_index_t first, long_index_t end) {
                         routines.map_rows(job, rows, {first, end});
                     });
    }

  private:
    static core::Walk::Options options_for(const Reduction& problem) {
        return {core::row_length(problem) <= kLongestWholeRow ? kLongestWholeRow : kRowPieceLength};
    }
};

}  // namespace
}  // namespace ck::cpu

ck::core::ReductionKernels ck::core::reduction_kernels() {
    return {std::make_shared<cpu::Streamed>(false), std::make_shared<cpu::Streamed>(true),
            std::make_shared<cpu::Rows>()};
}
