// Forward and backward data as the packed matmul, for any geometry. A thread packs its block's part
// of w a slice at a time, and runs strips of pixels across the panels. Tiles find their rows
// through lists, so no patch is stored whole.
#pragma once

#include "cpu/convolution/job_kernel.hpp"
#include "cpu/convolution/output.hpp"
#include "cpu/convolution/row_lists.hpp"

namespace ck::cpu {

template <class Sum>
class ImplicitJob {
  public:
    static constexpr const char* kName = "cpu_implicit";
    static constexpr bool kIsForWeights = false;

    static Result<double> cycles(const Routines<Sum>& routines,
                                 const core::ImplicitMatmul& problem) {
        const Costs costs{routines.lanes, kDepthPerLane<Sum>};
        const core::Matmul& matmul = problem.matmul;
        const core::PhasedAxes phased(problem);
        const Window window(problem.geometry, phased, 0);
        const double taps = problem.geometry.taps();
        const double row_taps = taps * problem.geometry.y_pixels();
        const double segments =
            row_taps / Patches::joined_taps(window, matmul.a, static_cast<int>(matmul.k));
        // Rows that are read in place arrive during the tile before.
        const double reading_a = RowLists<Sum>::reads_in_place(matmul.types.a)
                                     ? 3 * segments + 0.1 * real(matmul.m) * costs.vectors(matmul.k)
                                     : 4 * segments + 4 * row_taps * real(matmul.k) / costs.lanes;
        const double packing = taps * (40 + costs.widen(matmul.b, matmul.k, matmul.n));
        const double multiplying =
            suits_inner_products(routines, matmul)
                ? real(matmul.n) *
                      (0.7 * row_taps * costs.depth(matmul.k) / costs.lanes + 3 * real(matmul.m))
                : costs.multiply(row_taps, matmul.n, matmul.k);
        return problem.geometry.groups *
               (multiplying + reading_a * real(ceil_div(matmul.n, kMostColumns)) +
                packing * real(ceil_div(window.rows(), kMostRows)) + costs.finish(matmul) +
                kBlockCycles * phased.phases());
    }

    ImplicitJob(const ConvolutionRoutines<Sum>& routines, const core::ImplicitMatmul& problem,
                int threads)
        : routines_(routines),
          problem_(problem),
          phased_(problem),
          by_columns_(suits_inner_products(routines, problem.matmul)),
          depth_(static_cast<int>(std::min<long_index_t>(problem.matmul.k * problem.geometry.taps(),
                                                         Slices<Sum>::kMostDepth))),
          grid_(Cut::to_fit(Window(problem.geometry, phased_, 0).rows(), routines.tile_rows,
                            kMostRows),
                Cut::to_fit(problem.matmul.n, routines.tile_columns, most_columns()), matrices(),
                threads),
          threads_(static_cast<int>(std::min<long_index_t>(threads, blocks()))),
          buffers_(buffers_for(grid_.block_rows(), grid_.block_columns())) {}

    std::size_t workspace_bytes() const { return threads_ * thread_bytes(); }

    void run(std::byte* workspace) const {
        share_blocks(blocks(), tasks_for(threads_), threads_, workspace, thread_bytes(),
                     [this, packed = Packed{}](long_index_t index, std::byte* buffers) mutable {
                         run_block(index, buffers, packed);
                     });
    }

  private:
    static constexpr int kMostRows = 768;
    static constexpr int kMostColumns = 512;
    /// Half of a 1 MiB L2 cache.
    static constexpr int kPanelElements = 524288 / sizeof(Sum);

    /// Which part of w a thread's panels hold.
    struct Packed {
        long_index_t matrix = -1;
        long_index_t column = 0;
        int slice = 0;

        bool operator==(const Packed&) const = default;
    };

    /// One phase of one group.
    struct Phase {
        const core::Matmul& matmul;
        const Window& window;
        Patches patches;
        PhaseOutput output;
        Lines<std::byte> copies;
    };

    /// As in an RGB image's backward data, where outer products would leave most lanes idle.
    static bool suits_inner_products(const Routines<Sum>& routines, const core::Matmul& matmul) {
        return 2 * matmul.n <= routines.lanes &&
               matmul.k % (routines.lanes * kDepthPerLane<Sum>) == 0;
    }

    long_index_t matrices() const {
        return long_index_t{problem_.geometry.groups} * phased_.phases();
    }
    long_index_t blocks() const { return matrices() * grid_.blocks(); }
    int depth_lanes() const { return ceil_div(depth_, kDepthPerLane<Sum>); }

    int most_columns() const {
        return std::min(round_up(kPanelElements / depth_lanes(), routines_.tile_columns),
                        kMostColumns);
    }

    Buffers<Sum> buffers_for(int rows, int columns) const {
        using Buffer = typename Buffers<Sum>::Buffer;
        const int width = routines_.tile_columns;
        // A segment's last vector may reach past the end of A's row.
        return {.a = {RowLists<Sum>::reads_in_place(problem_.matmul.types.a)
                          ? 0
                          : std::min(rows, kMostStripRows),
                      depth_lanes() + routines_.lanes},
                .b = by_columns_ ? Buffer{static_cast<int>(problem_.matmul.n), depth_lanes()}
                                 : Buffer{columns / width, depth_lanes() * width},
                .sums = {rows, by_columns_ ? routines_.lanes : columns}};
    }

    int copy_stride() const {
        return padded<std::byte>(depth_ * core::facts_of(problem_.matmul.types.a).bytes);
    }
    std::size_t thread_bytes() const {
        const std::size_t rows = std::min(grid_.block_rows(), kMostStripRows);
        return buffers_.bytes() + rows * copy_stride();
    }

    void run_block(long_index_t index, std::byte* buffers, Packed& packed) const {
        const long_index_t matrix = index / grid_.blocks();
        const Window window(problem_.geometry, phased_,
                            static_cast<int>(matrix % phased_.phases()));
        Block block = grid_.block(index % grid_.blocks());
        // Later phases may be shorter.
        block = block.first(window.rows() - static_cast<int>(block.row), block.columns);
        if (block.rows <= 0) return;

        core::Matmul matmul = problem_.matmul;
        move_to(matmul, problem_.matmul, matrix / phased_.phases());
        Phase phase{matmul,
                    window,
                    {window, matmul.types.a, matmul.a, static_cast<int>(matmul.k)},
                    {window, matmul},
                    {buffers + buffers_.bytes(), copy_stride()}};
        const Slices<Sum> slices(window, problem_);
        for (int slice = 0; slice < slices.parts(); ++slice) {
            const Work<Sum> work = buffers_.work(block, buffers).with(slices, slice);
            const Packed wanted{matrix, block.column, slice};
            if (std::exchange(packed, wanted) != wanted) pack_weights(phase, work);
            for (int row = 0; row < block.rows; row += kMostStripRows) {
                Work<Sum> strip = work;
                strip.block = block.from(row, 0).first(kMostStripRows, block.columns);
                if (slices.parts() > 1) strip.sums = work.sums.from(row, 0);
                add_strip(phase, strip);
            }
        }
    }

    Panels<Sum> panels_of(const Work<Sum>& work) const {
        return by_columns_ ? Panels<Sum>::one(work.b) : work.panels(routines_);
    }

    void pack_weights(const Phase& phase, const Work<Sum>& work) const {
        const core::Matmul& matmul = phase.matmul;
        const auto pack = [&](const core::InputMatrix& weights, const Block& block, int lane) {
            by_columns_
                ? routines_.widen({matmul.types.b, weights.transposed(), true}, block.transposed(),
                                  Panels<Sum>::one(work.b.from(0, lane)))
                : routines_.widen({matmul.types.b, weights}, block, panels_of(work).from(lane));
        };
        if (Slices<Sum>::has_joined_weights(phase.window, problem_)) {
            return pack(matmul.b, work.of_b(), 0);
        }
        for (int k = 0; k < work.depth;) {
            const auto tap = static_cast<int>((work.k + k) / matmul.k);
            const long_index_t channel = (work.k + k) % matmul.k;
            const int depth = std::min(static_cast<int>(matmul.k - channel), work.depth - k);
            pack(at_tap(problem_, matmul.b, phase.window.tap_of_w(phase.window.tap_at(tap))),
                 {channel, work.block.column, depth, work.block.columns}, k / kDepthPerLane<Sum>);
            k += depth;
        }
    }

    /// The last slice finishes this many rows at a time, while their sums are in the L1 cache.
    int band_rows(int columns) const {
        return (2 * columns > kMostColumns ? 2 : 4) * routines_.tile_rows;
    }

    void add_strip(Phase& phase, const Work<Sum>& work) const {
        const core::Matmul& matmul = phase.matmul;
        const Block& block = work.block;
        const Window::Strip strip = phase.window.strip(block.row, block.rows);
        const bool sums_in_e = can_sum_in_e<Sum>(matmul);
        const bool finishes = work.is_last && !sums_in_e;
        const bool finishes_in_tiles = finishes && !by_columns_ && can_finish_in_tiles<Sum>(matmul);
        if (sums_in_e || finishes) phase.output.move_to(strip);
        const int band = work.is_last ? band_rows(block.columns) : kMostStripRows;

        RowLists<Sum> lists(routines_, phase.patches, phase.copies);
        Sum** sums = lists.sums();
        if (sums_in_e) {
            const Lines<Sum> e = lines_of<Sum>(matmul.e, {0, block.column, 0, 0});
            for (int row = 0; row < block.rows; ++row) sums[row] = e[phase.output.pixels()[row]];
        } else {
            // Sums that need not outlive their band all use the same few cache lines.
            const int own_rows = work.is_first && work.is_last ? band : block.rows;
            for (int row = 0; row < block.rows; ++row) {
                sums[row] = row < own_rows ? work.sums[row] : sums[row - own_rows];
            }
        }
        lists.find_rows_of_a(work, strip);

        const Panels<Sum> b = panels_of(work);
        const auto multiply =
            by_columns_ ? routines_.multiply_listed_columns : routines_.multiply_listed;
        const long_index_t a_stride = RowLists<Sum>::reads_in_place(matmul.types.a)
                                          ? matmul.a.row_stride * phase.window.width().a_step
                                          : 0;
        for (int row = 0; row < lists.rows(); row += band) {
            const Block rows{row, block.column, std::min(band, lists.rows() - row), block.columns};
            for (int column = 0, panel = 0; column < block.columns; column += b.width, ++panel) {
                const Block tiles = rows.from(0, column).first(band, b.width);
                RowForecast forecast(phase.output.pixels() + row);
                if (finishes) forecast.add_outputs(matmul, {0, tiles.column, 0, tiles.columns});
                multiply({.a = lists.a().from(0, row),
                          .depths = lists.depths(),
                          .b = b[panel],
                          .sums = sums + row,
                          .column = column,
                          .rows = tiles.rows,
                          .columns = tiles.columns,
                          .accumulate = !work.is_first,
                          .a_stride = panel == 0 ? a_stride : 0,
                          .ending = {finishes_in_tiles ? &matmul : nullptr, 0, tiles.column},
                          .pixels = phase.output.pixels() + row},
                         forecast);
            }
            if (finishes && !finishes_in_tiles) {
                phase.output.finish(routines_, rows, Lines<Sum>{sums[row], work.sums.stride});
            }
        }
    }

    const ConvolutionRoutines<Sum>& routines_;
    const core::ImplicitMatmul& problem_;
    core::PhasedAxes phased_;
    /// Whether the tiles are inner products, with B packed by its columns.
    bool by_columns_;
    /// No slice is deeper.
    int depth_;
    Grid grid_;
    int threads_;
    Buffers<Sum> buffers_;
};

}  // namespace ck::cpu
