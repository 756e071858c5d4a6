// Chooses the code that runs a job's epilogue. It is the same for every group, so the least regular
// one decides.
#include "hopper/plan/job.hpp"

namespace ck::hopper {
namespace {

template <class Pointer>
Rows rows_of(const core::Matrix<Pointer>& matrix, const core::Matmul& matmul, bool skews) {
    // A skew aligns E, and whatever lies in its vectors as E does.
    const core::OutputMatrix origin = skews ? matmul.e : core::OutputMatrix{};
    const auto address = [](const void* data) { return reinterpret_cast<std::intptr_t>(data); };
    const long_index_t spacings = (address(matrix.data) - address(origin.data)) / kElementBytes |
                                  (matrix.row_stride - origin.row_stride) |
                                  matrix.batch_stride.outer | matrix.batch_stride.inner;
    if (!core::has_contiguous_rows(matrix, matmul.n)) return {Access::Strided, 0};
    const Access access = spacings % kVectorElements != 0            ? Access::Shifted
                          : skews || matmul.n % kVectorElements != 0 ? Access::Ragged
                                                                     : Access::Aligned;
    const long_index_t overrunning = matrix.row_stride >= kVectorElements ? 1
                                     : matrix.row_stride == 0
                                         ? matmul.m
                                         : ceil_div(kVectorElements - 1, matrix.row_stride);
    return {access, static_cast<int>(overrunning)};
}

/// `pick` gives a matmul's D or E.
template <class Pick>
Rows worst_rows(Matmuls matmuls, bool skews, Pick pick) {
    Rows worst{Access::Aligned, 0};
    for (const core::Matmul& matmul : matmuls) {
        const Rows rows = rows_of(pick(matmul), matmul, skews);
        worst = {std::max(worst.access, rows.access),
                 std::max(worst.overrunning_rows, rows.overrunning_rows)};
    }
    return worst;
}

/// Places the scales, and returns how many there are.
int take_scales(const core::Matmul& matmul, Duty duty, Routing& routing) {
    EpilogueParams& params = routing.params;
    int d = 0;
    for (; d < matmul.types.d_count && matmul.epilogue.steps[d].kind == core::StepKind::Multiply &&
           matmul.types.ds[d] == core::ElementType::F32;
         ++d) {
        if (duty != Duty::Sliding && matmul.ds[d].column_stride == 0 &&
            !std::exchange(params.has_row_scales, true)) {
            routing.places.at(d) = kRowScalesPlace;
        } else if (matmul.ds[d].row_stride == 0 && !std::exchange(params.has_column_scales, true)) {
            routing.places.at(d) = kColumnScalesPlace;
        } else {
            break;
        }
    }
    return d;
}

/// A folded tile gathers its bias in vectors, once for all values of M's outer index.
bool takes_bias(const Tile& tile, const core::Matmul& matmul, const core::InputMatrix& d) {
    if (!tile.folds()) return !tile.scatters_chunks();
    return d.batch_stride.outer == 0 && rows_of(d, matmul, false).access == Access::Aligned;
}

/// The most words that fall in one bank when a warp writes up to 4 into each of 8 packed rows.
int bank_clashes(int row_length) {
    std::array<int, 32> words{};
    for (int row = 0; row < 8; ++row) {
        for (int word = 0; word < std::min(ceil_div(row_length, 2), 4); ++word)
            ++words.at((row * row_length / 2 + word) % words.size());
    }
    return std::ranges::max(words);
}

bool can_pack_rows(const core::Matmul& matmul, const Tile& tile, const EpilogueParams& params) {
    // On an H100, packing gains nothing at 4, and costs 60% at 7.
    constexpr int kMostClashes = 4;
    return params.route == Route::ShiftedLine && has_route(tile, Route::PackedLine) &&
           (params.line.taken & ~kPackedSteps) == 0 && matmul.n <= tile.n &&
           matmul.e.row_stride == matmul.n &&
           bank_clashes(static_cast<int>(matmul.n)) <= kMostClashes;
}

std::optional<Routing> through_slots(Matmuls matmuls, const Tile& tile, bool skews) {
    using enum core::ElementType;
    const core::Matmul& first = matmuls.front();
    const core::MatmulTypes& types = first.types;
    const bool has_bytes = tile.has_bytes();
    if (step_set_of(first.epilogue) != core::StepSet::Basic) return {};
    if (has_bytes ? types.e != F16 && types.e != BF16 : types.e != types.a) return {};

    Routing routing{};
    EpilogueParams& params = routing.params;
    const int scales = has_bytes ? take_scales(first, tile.duty, routing) : 0;
    params.bias_index = -1;
    params.e = worst_rows(matmuls, skews, [](const core::Matmul& matmul) { return matmul.e; });
    Access slowest = params.e.access;
    for (int d = scales; d < types.d_count; ++d) {
        if (types.ds[d] != types.e) return {};
        const auto repeats = [d](const core::Matmul& each) { return each.ds[d].row_stride == 0; };
        const bool of_rows =
            tile.duty == Duty::Batched && first.ds[d].column_stride == 0 && !repeats(first);
        const bool is_bias = params.bias_index < 0 && takes_bias(tile, first, first.ds[d]) &&
                             (of_rows || std::ranges::all_of(matmuls, repeats));
        const int place = routing.places.at(d) = is_bias ? kBiasPlace : params.matrix_count++;
        params.ds[place] =
            worst_rows(matmuls, skews, [d](const core::Matmul& each) { return each.ds[d]; });
        if (is_bias) {
            params.bias_index = d;
            params.line.taken = of_rows ? kBiasOfRows : 0;
        } else {
            slowest = std::max(slowest, params.ds[place].access);
        }
    }
    if (slowest == Access::Strided) return {};

    params.route = Route::Interpreted;
    auto line = lay_over_line(first.epilogue, scales, params.bias_index);
    if (line && params.matrix_count <= 1) {
        line->taken |= params.line.taken;
        params.line = *line;
        const Route in_vectors =
            slowest == Access::Aligned ? Route::AlignedLine : Route::RaggedLine;
        params.route = slowest != Access::Shifted && has_route(tile, in_vectors)
                           ? in_vectors
                           : Route::ShiftedLine;
    }
    if (!has_route(tile, params.route)) return {};
    int slot_room = tile.slots_for(params.matrix_count) * tile.slot_bytes();
    if (can_pack_rows(first, tile, params)) {
        params.route = Route::PackedLine;
        slot_room = static_cast<int>(kChunkRows * first.n + kVectorElements) * kElementBytes;
    }
    params.warp_bytes = round_up(tile.slots_offset() + slot_room, kStepBytes);
    return routing;
}

bool can_quantize(const core::Matmul& matmul, const Tile& tile) {
    const core::MatmulTypes& types = matmul.types;
    if (!has_route(tile, Route::Quantized) || facts_of(types.e).bytes != 1 ||
        types.d_count > kMostColumnVectors ||
        step_set_of(matmul.epilogue) != core::StepSet::Basic) {
        return false;
    }
    for (int d = 0; d < types.d_count; ++d) {
        if (facts_of(types.ds[d]).bytes != 4 || matmul.ds[d].row_stride != 0) return false;
    }
    return matmul.e.column_stride == 1;
}

bool has_whole_vectors_of_bytes(const core::Matmul& matmul) {
    return matmul.n % kByteVectorElements == 0 &&
           gpu::access_to(matmul.e, 1, kVectorBytes, kVectorBytes) == gpu::Access::Wide;
}

bool has_wide_runs(const core::Matmul& matmul) { return run_access(matmul) == gpu::Access::Wide; }

}  // namespace

gpu::Access run_access(const core::Matmul& matmul) {
    const int bytes = facts_of(matmul.types.e).bytes;
    return gpu::access_to(matmul.e, bytes, gpu::kRunLength * bytes, kVectorBytes);
}

Routing route_epilogue(Matmuls matmuls, const Tile& tile, bool skews) {
    if (std::optional<Routing> routing = through_slots(matmuls, tile, skews)) return *routing;
    Routing in_order{.params = {}, .places = {0, 1, 2, 3, 4}};
    const bool quantizes = std::ranges::all_of(
        matmuls, [&](const core::Matmul& matmul) { return can_quantize(matmul, tile); });
    in_order.params.route = quantizes ? Route::Quantized : Route::Runs;
    if (quantizes && !std::ranges::all_of(matmuls, has_whole_vectors_of_bytes)) {
        in_order.params.e.access = Access::Shifted;
    }
    in_order.params.runs_go_down =
        !quantizes && !tile.slides() && !std::ranges::all_of(matmuls, has_wide_runs);
    in_order.params.warp_bytes = quantizes ? tile.warp_bytes() : kChunkRows * kRunChunkPitch;
    in_order.params.column_vectors = static_cast<std::uint8_t>(matmuls.front().types.d_count);
    return in_order;
}

}  // namespace ck::hopper
