#include "hopper/streaming/layout.hpp"

namespace ck::hopper::streaming {
namespace {

constexpr int kRunBytes = gpu::kRunLength * sizeof(float);
/// In the whole device. With more, the first step of each team comes later, and no step sooner.
constexpr int kPanelsInFlight = 1024;

/// For each of so many blocks. The system keeps 1 KiB more for each.
int shared_bytes_for(int resident) { return (kSharedBytes + 1024) / resident - 1024; }

/// Of a tile's rows, those that the first tile has.
int filled(int tile_rows, const Operand& operand) {
    return static_cast<int>(std::min<long_index_t>(tile_rows, operand.rows));
}

Reading copied_reading(const Operand& operand) {
    if (!operand.is_along_k) return Reading::ElementsAcross;
    return operand.alignment > operand.element_bytes ? Reading::PairsAlong : Reading::ElementsAlong;
}

Panel panel_of(const Operand& operand, Reading reading, int rows, int step_k) {
    const int present = filled(rows, operand);
    const int line_bytes = (operand.is_along_k ? step_k : present) * operand.element_bytes;
    return {.reading = reading,
            .rows = rows,
            .lines = operand.is_along_k ? present : step_k,
            .line_vectors = ceil_div(line_bytes + kVectorBytes - operand.alignment, kVectorBytes),
            .pitch = 0,
            .bytes = 0};
}

/// The tile kernels are for 16-bit factors that TMA can read, so only bytes have code for boxes.
Panel wide_panel_of(const Operand& operand, int step_k) {
    const Reading box = operand.is_along_k ? Reading::BoxAlong : Reading::BoxAcross;
    const bool has_box = operand.suits_tma && operand.element_bytes == 1;
    Panel panel =
        panel_of(operand, has_box ? box : copied_reading(operand), kWarpgroupRows, step_k);
    panel.pitch = wide_pitch(panel.reading, operand.element_bytes);
    panel.bytes = (operand.is_along_k ? panel.rows : step_k) * panel.pitch;
    return panel;
}

Panel thin_panel_of(const Operand& operand, int rows, int step_k) {
    const bool has_box = operand.suits_tma && operand.is_along_k;
    Panel panel =
        panel_of(operand, has_box ? Reading::BoxAlong : copied_reading(operand), rows, step_k);
    panel.pitch = (has_box ? panel.line_vectors : panel.line_vectors | 1) * kVectorBytes;
    // Warps read 16 rows at a time. Those that are missing reach only sums outside E.
    const int bytes =
        operand.is_along_k ? rows * panel.pitch : step_k * panel.pitch + 16 * operand.element_bytes;
    panel.bytes = round_up(bytes, kSwizzleBytes);
    return panel;
}

CUtensorMap map_of(const Operand& operand, const Panel& panel, int box_columns) {
    return is_box(panel.reading) ? make_tensor_map(operand.lines, panel.lines, box_columns)
                                 : CUtensorMap{};
}

View lines_of(const core::Matmul& problem, const core::InputMatrix& matrix, long_index_t rows,
              core::ElementType type, bool is_along_k) {
    const core::BatchIndex batch{matrix.batch_stride.outer == 0 ? 1 : problem.batch.outer,
                                 matrix.batch_stride.inner == 0 ? 1 : problem.batch.inner};
    const View view{matrix, rows, problem.k, batch, type};
    return is_along_k ? view : view.transposed();
}

}  // namespace

int Arrangement::variant() const {
    return cluster_blocks << 8 | teams << 5 | team_warpgroups << 2 | (repacks_thin ? 2 : 0) |
           (is_a_wide ? 1 : 0);
}

Arrangement Arrangement::from(int variant) {
    return {.is_a_wide = (variant & 1) != 0,
            .repacks_thin = (variant & 2) != 0,
            .team_warpgroups = variant >> 2 & 7,
            .teams = variant >> 5 & 7,
            .cluster_blocks = variant >> 8};
}

Operand::Operand(const core::Matmul& problem, bool is_a)
    : matrix(is_a ? problem.a : problem.b.transposed()),
      rows(is_a ? problem.m : problem.n),
      element_bytes(facts_of(is_a ? problem.types.a : problem.types.b).bytes),
      is_along_k(matrix.column_stride == 1 || (problem.k == 1 && matrix.row_stride != 1)),
      lines(lines_of(problem, matrix, rows, is_a ? problem.types.a : problem.types.b, is_along_k)),
      suits_tma(tma_can_address(lines)),
      alignment(element_bytes) {
    if (!is_aligned(matrix.data, kVectorBytes)) return;
    const long_index_t strides =
        (lines.matrix.row_stride | matrix.batch_stride.outer | matrix.batch_stride.inner) *
        element_bytes;
    alignment = 1 << std::countr_zero(static_cast<std::uint64_t>(strides | kVectorBytes));
}

core::Matmul with_thin_factor(core::Matmul problem, bool is_a_wide, const core::InputMatrix& rows) {
    (is_a_wide ? problem.b : problem.a) = is_a_wide ? rows.transposed() : rows;
    return problem;
}

Layout::Layout(const core::Matmul& matmul, const Operand& wide_operand, const Operand& thin_operand,
               int kernel_rows, Arrangement arranged, int compute_units)
    : problem(matmul),
      wide(wide_operand),
      thin(thin_operand),
      arrangement(arranged),
      wide_rows(arranged.team_warpgroups * kWarpgroupRows),
      thin_rows(kernel_rows),
      tiles(ceil_div(wide.rows, wide_rows) * ceil_div(thin.rows, thin_rows) *
            count_of(problem.batch)),
      blocks(tiles * arranged.cluster_blocks),
      units(arranged.cluster_blocks > 2 ? compute_units * 10 / 11 : compute_units),
      step_k(kStepBytes / wide.element_bytes),
      steps(static_cast<int>(ceil_div(problem.k, step_k))),
      team_steps(ceil_div(steps, arranged.teams * arranged.cluster_blocks)),
      wide_panel(wide_panel_of(wide, step_k)),
      thin_panel(thin_panel_of(thin, thin_rows, step_k)),
      stage_bytes(thin_panel.bytes + arranged.team_warpgroups * wide_panel.bytes),
      swizzled_bytes_(is_box(thin_panel.reading) ? 0 : thin_rows * step_k * kElementBytes) {
    const int thin_lines = round_up(filled(thin_rows, thin), gpu::kRunLength);
    const bool is_a_wide = arranged.is_a_wide;
    row_runs_ = ceil_div(is_a_wide ? thin_lines : filled(wide_rows, wide), gpu::kRunLength);
    runs = row_runs_ * (is_a_wide ? filled(wide_rows, wide) : filled(thin_rows, thin));
    sums_pitch_ = (is_a_wide ? thin_lines : wide_rows) * int{sizeof(float)} + kVectorBytes;
    team_sums_bytes_ = (is_a_wide ? wide_rows : thin_lines) * sums_pitch_;
    const int parts = arranged.cluster_blocks;
    const int inbox_bytes = parts > 1 ? round_up(runs, parts) * kRunBytes : 0;
    const int sums_bytes = arranged.teams * team_sums_bytes_ + inbox_bytes;
    const int least_ring_bytes = swizzled_bytes_ + std::min(team_steps, 2) * stage_bytes;
    const int least_bytes =
        kFirstTeamOffset + std::max(arranged.teams * least_ring_bytes, sums_bytes);
    resident = static_cast<int>(std::min<long_index_t>(
        ceil_div(blocks, units), most_warpgroups(kernel_rows) / arranged.warpgroups()));
    while (resident > 0 && shared_bytes_for(resident) < least_bytes) --resident;
    if (resident == 0) return;

    const int room =
        (shared_bytes_for(resident) - kFirstTeamOffset) / arranged.teams - swizzled_bytes_;
    const auto working =
        static_cast<int>(std::min<long_index_t>(blocks, long_index_t{resident} * units));
    const int wanted = std::max(2, ceil_div(kPanelsInFlight, working * arranged.warpgroups()));
    stages = std::min({wanted, kMostStages, team_steps, room / stage_bytes});
    team_bytes = swizzled_bytes_ + stages * stage_bytes;
}

bool Layout::fits() const {
    return resident > 0 && arrangement.teams * arrangement.cluster_blocks <= steps;
}

Factor Layout::factor_of(const Operand& operand, const Panel& panel) const {
    const bool is_wide = &operand == &wide;
    const core::InputMatrix& matrix = operand.matrix;
    const int bytes = operand.element_bytes;
    const auto in_bytes = [&](long_index_t stride) {
        return static_cast<std::uint32_t>(stride * bytes);
    };
    const int box_line_bytes = is_wide ? panel.pitch : kStepBytes;
    const int threads = 32 * (is_wide ? 1 : arrangement.team_warpgroups);

    // Whole vectors may reach beyond either end of a line. A few k away, that is in the tensor.
    const long_index_t k_bytes = in_bytes(matrix.column_stride);
    const auto depth_of = [&](long_index_t reach) {
        return static_cast<int>(k_bytes == 0 ? problem.k
                                             : std::min(problem.k, ceil_div(reach, k_bytes)));
    };
    const long_index_t last = matrix.offset({problem.batch.outer - 1, problem.batch.inner - 1}) +
                              matrix.offset(operand.rows - 1, problem.k - 1);
    const long_index_t last_rows = (operand.rows - 1) % panel.rows + 1;
    const long_index_t overshoot = long_index_t{panel.line_vectors} * kVectorBytes -
                                   (operand.is_along_k ? step_k : last_rows) * bytes;
    return {
        .reading = panel.reading,
        .rows = static_cast<int>(operand.rows),
        .panel_rows = panel.rows,
        .tiles = Divisor(static_cast<int>(ceil_div(operand.rows, is_wide ? wide_rows : thin_rows))),
        .offset = is_wide ? thin_panel.bytes : 0,
        .panel_bytes = panel.bytes,
        .box_bytes = panel.lines * box_line_bytes,
        .batch_masks = {operand.lines.batch.inner > 1 ? ~0 : 0,
                        operand.lines.batch.outer > 1 ? ~0 : 0},
        .pitch = panel.pitch,
        .data = static_cast<const std::byte*>(matrix.data),
        .end = static_cast<const std::byte*>(matrix.data) + (last + 1) * bytes,
        .batch_bytes = {matrix.batch_stride.outer * bytes, matrix.batch_stride.inner * bytes},
        .row_bytes = in_bytes(matrix.row_stride),
        .k_bytes = in_bytes(matrix.column_stride),
        .line_bytes = in_bytes(operand.lines.matrix.row_stride),
        .element_bytes = bytes,
        .line_vectors = Divisor(panel.line_vectors),
        .lines_at_once = threads / panel.line_vectors,
        .inside_first = is_aligned(matrix.data, kVectorBytes) ? 0 : depth_of(kVectorBytes),
        .inside_end = static_cast<int>(problem.k) - depth_of(overshoot) - step_k + 1};
}

Params Layout::make_params(const runtime::Device& device) const {
    Params params{.wide_map = map_of(wide, wide_panel, wide_panel.pitch),
                  .thin_map = map_of(thin, thin_panel, kStepElements),
                  .wide_rows = wide_rows,
                  .wide_form = form_of(wide.lines.type, wide_panel.reading),
                  .inner_batch = Divisor(static_cast<int>(problem.batch.inner)),
                  .k = static_cast<int>(problem.k),
                  .step_k = step_k,
                  .round_k = arrangement.teams * arrangement.cluster_blocks * step_k,
                  .team_warpgroups = Divisor(arrangement.team_warpgroups),
                  .teams = arrangement.teams,
                  .cluster_blocks = arrangement.cluster_blocks,
                  .stages = stages,
                  .stage_bytes = stage_bytes,
                  .team_bytes = team_bytes,
                  .swizzled_offset = team_bytes - swizzled_bytes_,
                  .wide = factor_of(wide, wide_panel),
                  .thin = factor_of(thin, thin_panel),
                  .is_a_wide = arrangement.is_a_wide,
                  .sums = {.pitch = sums_pitch_,
                           .team_bytes = team_sums_bytes_,
                           .inbox_offset = arrangement.teams * team_sums_bytes_,
                           .row_runs = Divisor(row_runs_),
                           .share = Divisor(ceil_div(runs, arrangement.cluster_blocks))},
                  .d_count = problem.types.d_count,
                  .d_bytes = {},
                  .recipe = gpu::recipe_of(problem),
                  .output = gpu::output_of(problem, device)};
    for (int d = 0; d < problem.types.d_count; ++d) {
        params.d_bytes[d] = core::facts_of(problem.types.ds[d]).bytes;
    }
    return params;
}

/// A block takes all its share of shared memory. Otherwise more of them would start on the
/// multiprocessors that the previous kernel leaves first.
LaunchShape Layout::shape() const {
    return {.clusters = static_cast<unsigned>(tiles),
            .threads = arrangement.warpgroups() * kThreadsForWarpgroup,
            .shared_bytes = shared_bytes_for(resident),
            .cluster = dim3(1, 1, arrangement.cluster_blocks)};
}

}  // namespace ck::hopper::streaming
