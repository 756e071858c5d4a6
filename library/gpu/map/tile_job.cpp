#include "gpu/map/tiles.hpp"

#include "core/reduction/reducers.hpp"
#include "gpu/chip/figures.hpp"

namespace ck::gpu {
namespace {

using core::Map;
using core::Sweep;

bool can_be_tiled(const Sweep& sweep) {
    // Smaller planes would leave most threads idle.
    constexpr int kLeastPlane = 1024;
    const core::ElementType type = sweep.types.tensors[Map::kX];
    const bool has_code = sweep.converts()
                              ? core::contains(core::kHotTypes, type) && !sweep.negated &&
                                    sweep.through == core::ElementType::Other &&
                                    step_set_of(sweep.steps) == core::StepSet::Basic
                              : core::facts_of(type).bytes <= 4;
    return has_code && tensor_count(sweep) == 2 && sweep.types.tensors[Map::kY] == type &&
           is_transposed(sweep, Map::kX) && sweep.axes[0].strides[Map::kY] == 1 &&
           sweep.axes[0].length * sweep.axes[1].length >= kLeastPlane &&
           OuterAxes::can_count(sweep, 2);
}

/// The size of equal parts of `length`, which are at most `most` and multiples of `unit`.
int even_part(int length, int most, int unit) {
    if (length <= most) return length;
    if (most < unit) unit = 1;
    return round_up(ceil_div(length, ceil_div(length, most / unit * unit)), unit);
}

/// Sets the tile's sides and the threads' grid, so that each thread reads up to `loads`
/// elements.
void choose_tile(TileJob& job, int loads, int chunk, bool is_x_whole, bool is_y_whole) {
    constexpr int kShortRow = 12;
    // Longer rows would leave a tile only a sector or two of each line of x.
    constexpr int kFewestWholeRows = 25;
    constexpr int kUsualRows = 64;
    const int x_unit = is_x_whole ? 2 * chunk : 1;
    // Longer rows have less overlap.
    const int usual_rows = job.rows <= kUsualRows || is_y_whole ? kUsualRows : kUsualRows / 2;
    job.moves_across = job.row_length <= kShortRow && job.rows > kTileThreads;
    job.tile_length = job.row_length;
    if (job.moves_across) {
        job.grid_columns = job.row_length;
        job.grid_rows = Divisor(kTileThreads / job.grid_columns);
        job.tile_rows = even_part(job.rows, job.grid_rows.value() * loads, x_unit);
        job.move = job.grid_rows;
        return;
    }
    const int whole_rows = kTileThreads / ceil_div(job.row_length, loads);
    const bool takes_whole_rows =
        whole_rows >= std::min(job.rows, is_y_whole && chunk > 4 ? usual_rows : kFewestWholeRows);
    job.tile_rows = even_part(job.rows, takes_whole_rows ? whole_rows : usual_rows, x_unit);
    job.grid_rows = Divisor(job.tile_rows);
    job.grid_columns = kTileThreads / job.tile_rows;
    job.move = Divisor(job.grid_columns);
    if (job.row_length <= job.grid_columns * loads) return;
    job.overlap = is_y_whole ? 0 : chunk - 1;
    job.tile_length = even_part(job.row_length, job.grid_columns * loads - job.overlap,
                                is_y_whole ? 2 * chunk : chunk);
}

}  // namespace

std::optional<TileJob> tile_job(const Sweep& sweep, const runtime::Device& device) {
    if (!can_be_tiled(sweep)) return std::nullopt;
    const int bytes = element_bytes(sweep, Map::kX);
    const bool is_x_whole = has_whole_chunks(sweep, Map::kX, 1);
    const bool is_y_whole = has_whole_chunks(sweep, Map::kY, 0);
    // Patches write half a sector at a time of a wider type, and convert one line after another.
    if (is_x_whole && is_y_whole && bytes < 4 && !sweep.converts()) return std::nullopt;

    const Map::Axis& along = sweep.axes[0];
    const Map::Axis& across = sweep.axes[1];
    TileJob job{};
    job.x = sweep.data[Map::kX];
    job.y = sweep.data[Map::kY];
    job.type = sweep.types.tensors[Map::kX];
    job.row_length = static_cast<int>(along.length);
    job.rows = static_cast<int>(across.length);
    job.x_column_stride = static_cast<std::uint32_t>(along.strides[Map::kX]);
    job.x_row_stride = static_cast<std::uint32_t>(across.strides[Map::kX]);
    job.y_row_stride = static_cast<std::uint32_t>(across.strides[Map::kY]);
    job.outer = OuterAxes(sweep, 2);
    job.x_strides = OuterAxes::strides_of(sweep, 2, Map::kX);
    job.y_strides = OuterAxes::strides_of(sweep, 2, Map::kY);
    job.steps = sweep.steps;

    const int chunk = kChunkBytes / bytes;
    // A small problem does better with more blocks.
    constexpr int kFewLoads = 12;
    const bool is_small =
        elements_of(sweep) < long_index_t{device.compute_units} * kTileThreads * kFewLoads;
    choose_tile(job, is_small ? kFewLoads : kTileLoads, chunk, is_x_whole, is_y_whole);

    job.is_joined = job.tile_length == job.row_length && across.strides[Map::kY] == along.length &&
                    job.row_length % chunk != 0;
    const int filled = job.tile_length + job.overlap;
    job.pitch = filled + static_cast<int>((job.y_row_stride - filled) % chunk);
    // An even number of chunks would put a column in few banks.
    if (job.pitch % (2 * chunk) == 0) job.pitch += chunk;
    if (job.lds_bytes() > tile_lds_bytes(bytes)) return std::nullopt;
    const int stretch = job.tile_length * (job.is_joined ? job.tile_rows : 1);
    job.chunks_in_row = Divisor(ceil_div(stretch + (is_y_whole ? 0 : chunk - 1), chunk));

    const int along_tiles = ceil_div(job.row_length, job.tile_length);
    const int across_tiles = ceil_div(job.rows, job.tile_rows);
    job.tiles_along = Divisor(along_tiles);
    job.tiles_across = Divisor(across_tiles);
    job.blocks = along_tiles * across_tiles *
                 static_cast<int>(elements_of(sweep) / along.length / across.length);
    job.early_blocks = 4 * device.compute_units;
    return job;
}

}  // namespace ck::gpu
