// Backward weight as the packed matmul, for any geometry. Only its packing of B differs: the rows
// are patches of x.
#pragma once

#include "cpu/convolution/partial_sums.hpp"
#include "cpu/convolution/patches.hpp"
#include "cpu/matmul/packed_method.hpp"

namespace ck::cpu {

template <class Sum>
class ImplicitWeightJob {
  public:
    static constexpr const char* kName = "cpu_implicit";
    static constexpr bool kIsForWeights = true;

    static Result<double> cycles(const Routines<Sum>& routines,
                                 const core::ImplicitMatmul& problem) {
        const PackedMethod<Sum> method(routines);
        const core::Matmul& matmul = problem.matmul;
        const Window window(problem.geometry, core::PhasedAxes(problem), 0);
        const double segments =
            real(window.taps()) / Patches::joined_taps(window, matmul.b, problem.geometry.c);
        const double copying = widens_directly(problem.geometry)
                                   ? 0
                                   : 12 * segments + method.costs().vectors(matmul.n);
        // So a pointwise convolution goes to the matmul, unless that crowds its threads.
        constexpr double kSlowerThanMatmul = 1.02;
        return problem.geometry.groups * kSlowerThanMatmul *
               (method.estimate(matmul).cycles +
                copying * real(matmul.k) * real(ceil_div(matmul.m, method.largest().rows)));
    }

    ImplicitWeightJob(const Routines<Sum>& routines, const core::ImplicitMatmul& problem,
                      int threads)
        : routines_(routines),
          problem_(problem),
          method_(routines),
          window_(problem.geometry, core::PhasedAxes(problem), 0),
          layers_(problem.matmul),
          grid_(method_.grid_for(problem.matmul.m, problem.matmul.n, matrices(), threads)),
          threads_(static_cast<int>(std::min<long_index_t>(threads, matrices() * grid_.blocks()))),
          buffers_(method_.buffers_for(
              {grid_.block_rows(), grid_.block_columns(),
               round_up(std::min(layers_.pixels().size(0), method_.largest().depth),
                        method_.unit().depth)},
              false)) {}

    std::size_t workspace_bytes() const { return layer_bytes() + threads_ * thread_bytes(); }

    void run(std::byte* workspace) const {
        share_blocks(
            matrices() * grid_.blocks(), tasks_for(threads_), threads_, workspace + layer_bytes(),
            thread_bytes(),
            [&](long_index_t index, std::byte* buffers) { run_block(index, workspace, buffers); });
        if (parts() > 1) layers_.finish(routines_, workspace, threads_);
    }

  private:
    static_assert(PackedMethod<Sum>::kLargest.columns * sizeof(Sum) <= Patches::kMostSegmentBytes);

    /// Even, and few enough to stay in the L1 cache.
    static constexpr int kCopiedRows = 12;

    /// Whether a patch is one pixel, which can go straight to its place in the panels.
    static bool widens_directly(const core::Geometry& geometry) {
        return kDepthPerLane<Sum> == 1 && geometry.taps() == 1;
    }

    long_index_t parts() const { return layers_.pixels().parts(); }
    long_index_t matrices() const { return problem_.geometry.groups * parts(); }
    std::size_t layer_bytes() const { return parts() > 1 ? layers_.bytes() : 0; }
    int copy_stride() const {
        return padded<std::byte>(grid_.block_columns() *
                                 core::facts_of(problem_.matmul.types.b).bytes);
    }
    std::size_t thread_bytes() const {
        return buffers_.bytes() + std::size_t{kCopiedRows} * copy_stride();
    }

    void run_block(long_index_t index, std::byte* workspace, std::byte* buffers) const {
        const long_index_t group = index / grid_.blocks() % problem_.geometry.groups;
        const long_index_t part = index / grid_.blocks() / problem_.geometry.groups;
        const core::Matmul matmul = layers_.matmul_for(workspace, part, group);
        const Patches patches(window_, matmul.types.b, matmul.b, problem_.geometry.c);
        const Block block = grid_.block(index % grid_.blocks());
        const Cut depth = method_.slices_of(layers_.pixels().size(part));
        for (long_index_t slice = 0; slice < depth.parts(); ++slice) {
            Work<Sum> work = buffers_.work(block, buffers).with(depth, slice);
            work.k += layers_.pixels().start(part);
            const Lines<std::byte> copies{buffers + buffers_.bytes(), copy_stride()};
            widens_directly(problem_.geometry) ? widen_directly(patches, work, copies)
                                               : copy_and_widen(patches, work, copies);
            method_.add_panels(matmul, work, work.panels(routines_), {});
        }
    }

    void widen_directly(const Patches& patches, const Work<Sum>& work,
                        Lines<std::byte> spare) const {
        const Panels<Sum> panels = work.panels(routines_);
        const Window::Strip strip = window_.strip(work.k, work.depth);
        const Segment segment{0, work.block.columns, {}, static_cast<int>(work.block.column)};
        patches.for_each_piece(strip, segment, [&](const Piece& piece) {
            patches.widen(routines_, piece, segment, spare, panels.from(piece.row));
        });
    }

    void copy_and_widen(const Patches& patches, const Work<Sum>& work,
                        Lines<std::byte> copies) const {
        const auto start = static_cast<int>(work.block.column);
        for (int k = 0; k < work.depth; k += kCopiedRows) {
            const int rows = std::min(kCopiedRows, work.depth - k);
            patches.copy(window_.strip(work.k + k, rows), {start, start + work.block.columns},
                         copies);
            routines_.widen({patches.type(), patches.matrix_of(copies)},
                            {0, 0, rows, work.block.columns},
                            work.panels(routines_).from(k / kDepthPerLane<Sum>));
        }
    }

    const Routines<Sum>& routines_;
    const core::ImplicitMatmul& problem_;
    PackedMethod<Sum> method_;
    Window window_;
    PartialSums<Sum> layers_;
    Grid grid_;
    int threads_;
    Buffers<Sum> buffers_;
};

}  // namespace ck::cpu
