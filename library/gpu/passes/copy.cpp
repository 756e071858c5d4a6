// Copies. A thread starts all eight loads of its patch, transposes the patch in its registers if
// need be, and writes it run by run. A wave's patches lie so that it reads and writes whole sectors
// of the cache either way. This file is compiled for the device.
#include "gpu/passes/copy_jobs.hpp"
#include "gpu/passes/elements.hpp"

namespace ck::gpu {
namespace {

/// One side of a patch.
struct Side {
    int count;  ///< Of its elements, or more than `kRunLength`.
    std::uint32_t from_step;
    std::uint32_t to_step;
};

struct Patch {
    long_index_t from = 0;
    long_index_t to = 0;

    /// Moves the patch to side `index` of an axis.
    CK_DEVICE Side move_to(const PatchAxis& axis, int index) {
        const int first = index * axis.pitch;
        const int spacing = axis.spacing.value();
        from += static_cast<std::uint32_t>(first * axis.from_stride);
        to += static_cast<std::uint32_t>(first * axis.to_stride);
        return {.count = axis.spacing.quotient(axis.length - first + spacing - 1),
                .from_step = static_cast<std::uint32_t>(spacing * axis.from_stride),
                .to_step = static_cast<std::uint32_t>(spacing * axis.to_stride)};
    }
};

/// Takes the lowest digit off `number`.
CK_DEVICE int take_digit(int& number, const Divisor& radix) {
    const int whole = number;
    number = radix.quotient(whole);
    return whole - number * radix.value();
}

}  // namespace

/// The jobs' sources have elements as large as `Bits`, whose values `Real` holds.
template <class Bits, class Real>
struct CopyPatches {
    static constexpr int kThreads = kCopyThreads;
    static constexpr int kLdsBytes = 0;
    static constexpr int kResidentBlocks = sizeof(Bits) <= 2 ? 8 : 2;
    static constexpr bool kIsPass = true;

    using Runs = Run<Bits>[kRunLength];

    CopyJobs work;

    template <class Chip>
    CK_DEVICE void run(long_index_t block, Lds /*lds*/) const {
        move_patch(static_cast<int>(block));
    }

  private:
    CK_DEVICE void move_patch(int block) const {
        int index = 0;
        CK_NO_UNROLL
        while (block >= work.first_blocks[index + 1]) ++index;
        const CopyJob& job = work.jobs[index];

        int number = (block - work.first_blocks[index]) * kThreads + thread_index();
        if (number >= job.patches) return;
        const int in_strip = take_digit(number, job.strip_width);
        const int row = take_digit(number, job.strip_length);
        const int column = take_digit(number, job.strips) * job.strip_width.value() + in_strip;
        if (column >= job.along.sides) return;

        Patch patch;
        const Side along = patch.move_to(job.along, column);
        const Side across = patch.move_to(job.across, row);
        CK_NO_UNROLL
        for (int i = job.first_axis; i < job.end_axis; ++i) {
            const OuterAxis& axis = work.axes[i];
            const int digit = take_digit(number, axis.length);
            patch.from += digit * axis.from_stride;
            patch.to += digit * axis.to_stride;
        }

        Runs runs{};
        load(static_cast<const Bits*>(job.from) + patch.from, job.transposes ? across : along,
             job.transposes ? along : across, job.from_access, runs);
        if (job.transposes) transpose(runs);
        store(job, patch.to, along, across, runs);
    }

    /// Lets a rolled loop go through the runs: a run-time index would push them out of the
    /// registers.
    static CK_DEVICE void move_up(Runs& runs) {
        CK_UNROLL
        for (int i = 1; i < kRunLength; ++i) runs[i - 1] = runs[i];
    }

    static CK_DEVICE void load(const Bits* from, Side run, Side lines, Access access, Runs& runs) {
        if (access == Access::Wide && run.count >= kRunLength) {
            // Reading the last line again spares a branch, so all loads are in flight at once.
            CK_UNROLL
            for (int i = 0; i < kRunLength; ++i) {
                runs[i] = Run<Bits>::load(from, 1, kRunLength, Access::Wide);
                from += i + 1 < lines.count ? lines.from_step : 0;
            }
            return;
        }
        CK_NO_UNROLL
        for (int i = 0; i < kRunLength; ++i, from += lines.from_step) {
            move_up(runs);
            runs[kRunLength - 1] =
                Run<Bits>::load(from, run.from_step, i < lines.count ? run.count : 0, access);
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

    static CK_DEVICE void store(const CopyJob& job, long_index_t offset, Side run, Side lines,
                                Runs& runs) {
        // Rolled, so that a kernel holds one copy of the conversions.
        CK_NO_UNROLL
        for (int i = 0; i < kRunLength && i < lines.count; ++i, offset += lines.to_step) {
            const auto write = [&]<class To>(const Run<To>& result) CK_INLINE_LAMBDA {
                result.store(static_cast<To*>(job.to) + offset, run.to_step, run.count,
                             job.to_access);
            };
            if (job.converts) {
                convert(job, runs[0], write);
            } else {
                write(runs[0]);
            }
            move_up(runs);
        }
    }

    template <class Write>
    static CK_DEVICE void convert(const CopyJob& job, Run<Bits> run, const Write& write) {
        Real values[kRunLength]{};
        with_type_of_size<Bits>(job.from_type, [&]<class T>(std::type_identity<T>)
                                                   CK_INLINE_LAMBDA { widen<T>(run, values); });
        if (job.through != core::ElementType::Other) {
            core::with_type(job.through, [&]<class T>(std::type_identity<T>) CK_INLINE_LAMBDA {
                widen<T>(rounded_run<T>(values), values);
            });
        }
        if (job.negated) {
            CK_UNROLL
            for (Real& value : values) value = -value;
        }
        core::with_type(job.to_type, [&]<class T>(std::type_identity<T>)
                                         CK_INLINE_LAMBDA { write(rounded_run<T>(values)); });
    }
};

namespace {

/// Launches those of the copies that are for this kernel.
template <class Bits, class Real>
void launch_share(std::span<const core::Copy> copies, const core::Launch& launch) {
    const auto enqueue = [](const CopyJobs& jobs, const core::Launch& where) {
        launch_kernel(CopyPatches<Bits, Real>{jobs}, jobs.first_blocks[jobs.count], where);
    };
    CopyQueue queue(enqueue, launch);
    for (const core::Copy& copy : copies) {
        if (facts_of(copy.from_type).bytes == sizeof(Bits) &&
            core::fits_f32(copy.from_type) == is_same_v<Real, float>) {
            queue.add(copy);
        }
    }
    queue.flush();
}

}  // namespace
}  // namespace ck::gpu

void ck::core::launch_copies(std::span<const Copy> copies, const Launch& launch) {
    gpu::launch_share<std::uint8_t, float>(copies, launch);
    gpu::launch_share<std::uint16_t, float>(copies, launch);
    gpu::launch_share<std::uint32_t, float>(copies, launch);
    gpu::launch_share<std::uint32_t, double>(copies, launch);
    gpu::launch_share<std::uint64_t, double>(copies, launch);
}
