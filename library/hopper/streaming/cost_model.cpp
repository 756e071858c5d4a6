#include "hopper/streaming/cost_model.hpp"

#include "core/selection/roster.hpp"
#include "gpu/overlap.hpp"
#include "hopper/repack.hpp"
#include "runtime/text.hpp"

namespace ck::hopper::streaming {
namespace {

/// Microseconds, fitted together to timings of every arrangement on 135 problems, on an H100 80GB
/// HBM3. They rank well as a set; one alone is not a measurement of the hardware.
struct Figures {
    double launch =
        0.9;  ///< Raised from 0.15: the tile kernels overestimate their smallest problems.
    double crowding = 1.64;  ///< If no multiprocessor is free to start the next kernel early.
    double wave = 2.14;
    double split = 0.596;
    double sent_run = 0.00208;
    double repack = 1.26;
    double repack_byte = 8.44e-7;

    // The work of a warpgroup's step, for each 64 of its depth,
    double box = 0.0609;
    double box_row = 0.000928;  ///< for each of the kernel's thin rows,
    double elements = 0.0385;   ///< if it reads single elements,
    double thin_row = 0.00355;  ///< and for each row that it swizzles.
    double copy = 0.144;        ///< For the whole step, without TMA.

    // The time of a step that has the multiprocessor to itself.
    double step_wait = 0.031;
    double step_alone = 2.09;   ///< A factor on its work.
    double stage_wait = 0.372;  ///< From a stage's use to its next.

    // Traffic.
    double wide_byte = 3.32e-7;
    double copied = 1.08;  ///< A factor on that, without TMA.
    double other_byte = 4.47e-7;
    double l2_byte = 1.35e-7;

    // The epilogue: waits, and then work.
    double finish = 0.0994;  ///< For each run of a thread.
    double finish_operand = 0.678;
    double run = 0.000546;
    double run_operand = 0.000241;
    double run_unaligned =
        1.88;  ///< A share more for rows of E that start on words, and two for less.

    /// A factor on it all: the least of many estimates tends to be too low.
    double caution = 1.12;
    double batched = 1.13;  ///< And another, from 39 batches that were not among those problems.
};

constexpr Figures kFigures;

/// Sizes, with a round of steps beyond them, and tiles are counted in an int.
constexpr long_index_t kMaxSize = 1 << 30;

/// Warpgroups in a team, and teams.
constexpr std::pair<int, int> kCrews[] = {{1, 4}, {2, 2}, {4, 1}, {1, 3},
                                          {3, 1}, {1, 2}, {2, 1}, {1, 1}};

constexpr double real(long_index_t count) { return static_cast<double>(count); }

double loop_microseconds(const Layout& layout, double load, double waves) {
    const Figures& figures = kFigures;
    const Reading wide = layout.wide_panel.reading;
    const bool reads_elements = wide == Reading::ElementsAlong || wide == Reading::ElementsAcross;
    const double thin_rows = real(std::min<long_index_t>(layout.thin.rows, layout.thin_rows));
    const double swizzled_rows =
        is_box(layout.thin_panel.reading) ? 0 : thin_rows / layout.arrangement.team_warpgroups;
    const double box = figures.box + figures.box_row * layout.thin_rows +
                       (reads_elements ? figures.elements : 0) + figures.thin_row * swizzled_rows;
    const double step = box * layout.step_k / kStepElements + (is_box(wide) ? 0 : figures.copy);
    const double step_alone =
        std::max(figures.step_wait + figures.step_alone * step, figures.stage_wait / layout.stages);

    const core::Matmul& problem = layout.problem;
    const double k = real(problem.k);
    const double wide_bytes = real(layout.wide.rows) * k * layout.wide.element_bytes;
    const auto is_matrix = [](const core::InputMatrix& d) {
        return d.row_stride != 0 && d.column_stride != 0;
    };
    const double matrices =
        1 + real(std::count_if(problem.ds, problem.ds + problem.types.d_count, is_matrix));
    const double other_bytes =
        real(layout.thin.rows) * k * kElementBytes +
        real(problem.m * problem.n) * matrices * facts_of(problem.types.e).bytes;
    const double memory = real(count_of(problem.batch)) *
                          (wide_bytes * figures.wide_byte * (is_box(wide) ? 1 : figures.copied) +
                           other_bytes * figures.other_byte);
    const double wide_rows = real(std::min<long_index_t>(layout.wide.rows, layout.wide_rows));
    const double l2_bytes = real(layout.tiles) * k *
                            (wide_rows * layout.wide.element_bytes + thin_rows * kElementBytes);
    return gpu::overlapped_us(layout.team_steps * waves * step_alone,
                              layout.team_steps * load * layout.arrangement.warpgroups() * step,
                              memory, l2_bytes * figures.l2_byte);
}

double epilogue_microseconds(const Layout& layout, double load, double waves) {
    const Figures& figures = kFigures;
    const int operands = layout.problem.types.d_count;
    const core::OutputMatrix& e = layout.problem.e;
    const long_index_t stride = is_aligned(e.data, kVectorBytes) ? e.row_stride : 1;
    const int unalignment = (stride % gpu::kRunLength != 0 ? 1 : 0) + static_cast<int>(stride % 2);
    const double runs = real(layout.runs) / layout.arrangement.cluster_blocks;
    const double turns = std::ceil(runs / (layout.arrangement.warpgroups() * kThreadsForWarpgroup));
    return waves * (figures.wave + figures.finish_operand * operands + figures.finish * turns) +
           load * runs * (figures.run + figures.run_operand * operands) *
               (1 + figures.run_unaligned * unalignment);
}

double microseconds(const Layout& layout, const runtime::Device& device) {
    const Figures& figures = kFigures;
    const double load = real(ceil_div(layout.blocks, layout.units));
    const double waves = real(ceil_div(layout.blocks, layout.units * layout.resident));
    const bool is_split = layout.arrangement.cluster_blocks > 1;
    const double overheads =
        figures.launch +
        figures.crowding * std::min(1.0, real(layout.blocks) / device.compute_units) +
        (is_split ? figures.split + figures.sent_run * layout.runs : 0);
    return figures.caution * (count_of(layout.problem.batch) > 1 ? figures.batched : 1) *
           (overheads + loop_microseconds(layout, load, waves) +
            epilogue_microseconds(layout, load, waves));
}

core::Fault beyond_limits(const core::Matmul& problem, const runtime::Device& device) {
    if (core::Fault fault = cannot_multiply(problem.k, device)) return fault;
    const double tiles = real(count_of(problem.batch)) * real(ceil_div(problem.m, kThinRows[0]) *
                                                              ceil_div(problem.n, kThinRows[0]));
    const double size = std::max(real(std::max({problem.m, problem.n, problem.k})), tiles);
    if (size > real(kMaxSize)) {
        return Refusal{concat("a size, or the count of 16 x 16 tiles, is ", size,
                              ", but the streaming kernels take at most ", kMaxSize)};
    }
    return {};
}

/// Weighs the arrangements for one form of the thin factor.
class Search {
  public:
    Search(const core::Matmul& problem, int thin_rows, const runtime::Device& device)
        : problem_(problem), thin_rows_(thin_rows), device_(device) {}

    /// `before` is what must run before the kernel.
    void consider(const Operand& wide, const Operand& thin, Arrangement arrangement,
                  const core::Plan& before) {
        for (const auto& crew : kCrews) {
            std::tie(arrangement.team_warpgroups, arrangement.teams) = crew;
            for (const int blocks : {1, 2, 3, 4, kMaxClusterSize}) {
                arrangement.cluster_blocks = blocks;
                const Layout layout(problem_, wide, thin, thin_rows_, arrangement,
                                    device_.compute_units);
                if (blocks > 1 && layout.blocks > layout.units) break;
                if (!layout.fits()) continue;
                fastest_.consider(core::Plan{before.microseconds + microseconds(layout, device_),
                                             before.workspace_bytes, arrangement.variant()});
            }
        }
    }

    const Result<core::Plan>& plan() const { return fastest_.plan(); }

  private:
    const core::Matmul& problem_;
    int thin_rows_;
    const runtime::Device& device_;
    core::Fastest fastest_;
};

}  // namespace

Result<core::Plan> plan_matmul(const core::Matmul& problem, int thin_rows,
                               const runtime::Device& device) {
    if (core::Fault fault = beyond_limits(problem, device)) return *std::move(fault);
    const Operand a(problem, true);
    const Operand b(problem, false);
    for (const Operand* operand : {&a, &b}) {
        if (operand->lines.has_contiguous_rows()) continue;
        return Refusal{concat("a factor's strides are ", operand->matrix.row_stride, " and ",
                              operand->matrix.column_stride,
                              ", but the streaming kernels need one to be 1")};
    }
    const bool is_mixed = a.element_bytes != b.element_bytes;
    const bool is_a_wide = is_mixed ? a.element_bytes == 1 : a.rows > b.rows;
    const Operand& wide = is_a_wide ? a : b;
    const Operand& thin = is_a_wide ? b : a;

    // The tile kernels take these as they are, and are faster. So no search slows their calls.
    if (!is_mixed && a.suits_tma && b.suits_tma) {
        const Arrangement plain{is_a_wide, false, 2, 1, 1};
        const Layout layout(problem, wide, thin, thin_rows, plain, device.compute_units);
        return core::Plan{.microseconds = 2 * microseconds(layout, device),
                          .variant = plain.variant()};
    }

    Search search(problem, thin_rows, device);
    search.consider(wide, thin, {is_a_wide, false, 1, 1, 1}, {});
    const View rows = thin.along_k();
    const double bytes = repacked_bytes(rows);
    if (!tma_can_address(rows) && bytes <= kMaxRepackedBytes) {
        const core::InputMatrix packed{nullptr, repacked_pitch(rows), 1};
        search.consider(
            wide, Operand(with_thin_factor(problem, is_a_wide, packed), !is_a_wide),
            {is_a_wide, true, 1, 1, 1},
            {kFigures.repack + kFigures.repack_byte * bytes, static_cast<std::size_t>(bytes)});
    }
    return search.plan();
}

}  // namespace ck::hopper::streaming
