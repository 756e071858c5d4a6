// The kernel for any map. A thread starts all eight loads of its patch of x, transposes the patch
// in its registers if need be, and finishes it line by line. A wave's patches lie so that it reads
// and writes whole sectors of the cache either way. This file is compiled for the device.
#include "gpu/epilogue/finish.hpp"
#include "gpu/map/copies.hpp"
#include "gpu/map/patch.hpp"
#include "gpu/map/tiles.hpp"
#include "gpu/passes/elements.hpp"

namespace ck::gpu {

/// The jobs' x has elements as large as `Bits`, and they compute in `Real`.
template <class Bits, class Real>
struct MapPatches {
    static constexpr int kThreads = kPatchThreads;
    static constexpr int kLdsBytes = 0;
    static constexpr int kResidentBlocks = sizeof(Real) > 4 ? 2 : sizeof(Bits) <= 2 ? 5 : 4;
    static constexpr bool kIsPass = true;
    static constexpr bool kTakesOwnTurn = true;

    using Runs = Run<Bits>[kRunLength];
    using Values = Real[kRunLength];

    PatchJobs work;

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds /*lds*/) const {
        map_patch(static_cast<int>(block));
    }

  private:
    CK_DEVICE void map_patch(int block) const {
        int index = 0;
        CK_NO_UNROLL
        while (block >= work.first_blocks[index + 1]) ++index;
        const Patch patch(work, work.jobs[index],
                          (block - work.first_blocks[index]) * kThreads + thread_index());
        if (!patch.exists()) return;

        Runs runs{};
        load_x(patch, block < work.early_blocks, runs);
        CK_NO_UNROLL
        for (int d = core::Map::kD0; d < patch.job().tensor_count; ++d) {
            const PatchTensor& tensor = patch.tensor(d);
            prefetch_lines(tensor, patch.lines_in(tensor), patch.height());
        }
        if (patch.job().transposes) transpose(runs);
        finish_lines(patch, runs);
    }

    /// Lets a rolled loop go through the runs: a run-time index would push them out of the
    /// registers.
    static CK_DEVICE void move_up(Runs& runs) {
        CK_UNROLL
        for (int i = 1; i < kRunLength; ++i) runs[i - 1] = runs[i];
    }

    /// For lines that are loaded one after the other, so that only the first waits for memory.
    static CK_DEVICE void prefetch_lines(const PatchTensor& tensor, const PatchLines& lines,
                                         int count) {
        if (lines.line_step == 0) return;
        const auto* data = static_cast<const std::byte*>(tensor.data);
        const std::size_t bytes = core::facts_of(tensor.type).bytes;
        CK_UNROLL
        for (int i = 0; i < kRunLength; ++i) {
            if (i < count) prefetch(data + (lines.offset + i * lines.line_step) * bytes);
        }
    }

    static CK_DEVICE void load_x(const Patch& patch, bool is_early, Runs& runs) {
        const PatchTensor& x = patch.tensor(core::Map::kX);
        PatchLines lines = patch.lines_in(x);
        int width = patch.width();
        int height = patch.height();
        if (patch.job().transposes) {
            lines = {lines.offset, lines.line_step, lines.element_step, 0};
            const int turned = width;
            width = height;
            height = turned;
        }

        if (is_early) prefetch_lines(x, lines, height);
        await_turn();
        admit_next();

        if (x.access == Access::Wide && !x.wraps && width >= kRunLength) {
            // Reading the last line again spares a branch, so all loads are in flight at once.
            CK_UNROLL
            for (int i = 0; i < kRunLength; ++i) {
                runs[i] = Run<Bits>::load(static_cast<const Bits*>(x.data) + lines.offset, 1,
                                          kRunLength, Access::Wide);
                lines.offset += i + 1 < height ? lines.line_step : 0;
            }
            return;
        }
        prefetch_lines(x, lines, height);
        CK_NO_UNROLL
        for (int i = 0; i < kRunLength; ++i) {
            move_up(runs);
            runs[kRunLength - 1] = patch.load<Bits>(x, lines, i, i < height ? width : 0);
        }
    }

    static CK_DEVICE void transpose(Runs& runs) {
        Runs turned{};
        CK_UNROLL
        for (int i = 0; i < kRunLength; ++i) {
            CK_UNROLL
            for (int j = 0; j < kRunLength; ++j) turned[i].set(j, runs[j][i]);
        }
        CK_UNROLL
        for (int i = 0; i < kRunLength; ++i) runs[i] = turned[i];
    }

    CK_DEVICE void finish_lines(const Patch& patch, Runs& runs) const {
        const PatchTensor& y = patch.tensor(core::Map::kY);
        const PatchLines lines = patch.lines_in(y);
        const auto store = [&]<class To>(const Run<To>& run, int line, int count,
                                         Access access) CK_INLINE_LAMBDA {
            run.store(static_cast<To*>(y.data) + (lines.offset + line * lines.line_step),
                      lines.element_step, count, access);
        };
        if (!patch.job().converts && y.access == Access::Wide && patch.width() >= kRunLength) {
            CK_UNROLL
            for (int i = 0; i < kRunLength; ++i) {
                if (i < patch.height()) store(runs[i], i, kRunLength, Access::Wide);
            }
            return;
        }
        // Rolled, so that a kernel holds one copy of the conversions and the steps.
        CK_NO_UNROLL
        for (int i = 0; i < kRunLength; ++i) {
            // Else AMD's compiler keeps a mask for each element's bound, and runs out of registers.
            int width = patch.width();
            pin(width);
            if (patch.job().converts) {
                Values values{};
                compute(patch, i, runs[0], values);
                core::with_type(y.type, [&]<class T>(std::type_identity<T>) CK_INLINE_LAMBDA {
                    store(rounded_run<T>(values), i, width, y.access);
                });
            } else {
                store(runs[0], i, width, y.access);
            }
            if (i + 1 >= patch.height()) break;
            move_up(runs);
        }
    }

    template <class From>
    static CK_DEVICE void widen_any(core::ElementType type, const Run<From>& run, Values& values) {
        with_type_of_size<From>(type, [&]<class T>(std::type_identity<T>) CK_INLINE_LAMBDA {
            if constexpr (is_same_v<Real, double> || core::fits_f32(core::kElementType<T>)) {
                widen<T>(run, values);
            }
        });
    }

    static CK_DEVICE void load_d(const Patch& patch, const PatchTensor& d, int line,
                                 Values& values) {
        const PatchLines lines = patch.lines_in(d);
        const auto load = [&]<class From>(From /*bits*/) CK_INLINE_LAMBDA {
            if constexpr (sizeof(From) <= sizeof(Real)) {
                widen_any(d.type, patch.load<From>(d, lines, line, patch.width()), values);
            }
        };
        switch (core::facts_of(d.type).bytes) {
            case 1: return load(std::uint8_t{});
            case 2: return load(std::uint16_t{});
            case 4: return load(std::uint32_t{});
            default: return load(std::uint64_t{});
        }
    }

    CK_DEVICE void compute(const Patch& patch, int line, const Run<Bits>& x, Values& values) const {
        using Math = MathFor<Real>;
        const PatchJob& job = patch.job();
        widen_any(patch.tensor(core::Map::kX).type, x, values);
        round_and_negate(job.through, job.negated, values);

        int next_d = core::Map::kD0;
        CK_NO_UNROLL
        for (int index = 0; index < work.steps.count; ++index) {
            const core::Step step = work.steps.steps[index];
            const int operands = core::operand_count(step.kind);
            Values d{};
            Values e{};
            // The last operand first, so that one copy of the loads fills both arrays.
            CK_NO_UNROLL
            for (int operand = operands - 1; operand >= 0; --operand) {
                CK_UNROLL
                for (int i = 0; i < kRunLength; ++i) e[i] = d[i];
                load_d(patch, patch.tensor(next_d + operand), line, d);
            }
            next_d += operands;
            apply_loaded_step<Math, core::StepSet::All>(step, values, d, e);
        }
    }
};

namespace {

/// Launches those of the sweeps that are for this kernel.
template <class Bits, class Real>
void launch_share(std::span<const core::Sweep> sweeps, const core::Launch& launch) {
    const auto enqueue = [](const PatchJobs& jobs, const core::Launch& where) {
        // A plain transpose with all its blocks on an H100 would have more in flight than memory
        // needs, and be 2% slower.
        constexpr int kFewerResident = 3;
        constexpr int kManyWaves = 8;
        const int blocks = jobs.first_blocks[jobs.count];
        const bool holds_back = sizeof(Bits) == 2 && jobs.count == 1 && jobs.jobs[0].transposes &&
                                !jobs.jobs[0].converts && jobs.tensors[0].access == Access::Wide &&
                                jobs.tensors[1].access == Access::Wide &&
                                jobs.jobs[0].along.length >= 4 * kRunLength &&
                                blocks > kManyWaves * kFewerResident * where.device.compute_units;
        launch_kernel(MapPatches<Bits, Real>{jobs}, blocks, where,
                      {.threads = kPatchThreads, .most_resident = holds_back ? kFewerResident : 0});
    };
    const auto is_ours = [](const core::Sweep& sweep) {
        return element_bytes(sweep, core::Map::kX) == sizeof(Bits) &&
               needs_f64(sweep) == is_same_v<Real, double>;
    };
    if (std::ranges::none_of(sweeps, is_ours)) return;
    PatchQueue queue(enqueue, launch);
    for (const core::Sweep& sweep : sweeps) {
        if (is_ours(sweep)) queue.add(sweep);
    }
    queue.flush();
}

}  // namespace
}  // namespace ck::gpu

void ck::core::launch_sweeps(std::span<const Sweep> sweeps, const Launch& launch) {
    // Small sweeps do better to share a launch.
    constexpr int kFewestAlone = 1 << 19;
    std::vector<Sweep> rest;
    for (const Sweep& sweep : gpu::launch_row_copies(sweeps, launch)) {
        const bool is_alone = sweeps.size() == 1 || elements_of(sweep) >= kFewestAlone;
        const std::optional job = is_alone ? gpu::tile_job(sweep, launch.device) : std::nullopt;
        job ? gpu::launch_tiles(*job, launch) : rest.push_back(sweep);
    }
    gpu::launch_share<std::uint8_t, float>(rest, launch);
    gpu::launch_share<std::uint16_t, float>(rest, launch);
    gpu::launch_share<std::uint32_t, float>(rest, launch);
    gpu::launch_share<std::uint8_t, double>(rest, launch);
    gpu::launch_share<std::uint16_t, double>(rest, launch);
    gpu::launch_share<std::uint32_t, double>(rest, launch);
    gpu::launch_share<std::uint64_t, double>(rest, launch);
}
