// Runs of a reduction's tensors, whose types are run-time values.
#pragma once

#include "core/reduction/reducers.hpp"
#include "core/reduction/walk.hpp"
#include "gpu/epilogue/finish.hpp"
#include "gpu/passes/elements.hpp"

namespace ck::gpu {

struct ReductionMath : FastMath {
    static CK_DEVICE float exp(float x) { return fast_exp2(-kSigmoidScale * x); }
    static CK_DEVICE float reciprocal(float x) { return fast_reciprocal(x); }
};

/// Calls `use(std::type_identity<T>())` if `type` is among `kTypes`.
template <core::TypeSet kTypes, class Use>
CK_DEVICE void with_type_among(core::ElementType type, const Use& use) {
    core::with_type(type, [&]<class T>(std::type_identity<T> tag) CK_INLINE_LAMBDA {
        if constexpr (core::contains(kTypes, core::kElementType<T>)) use(tag);
    });
}

template <class Real, int kCount>
using Batch = Real[kCount * kRunLength];

/// A job, and how its chip reaches memory.
struct Tensors : core::ReductionJob {
    Tensors(const core::Reduction& problem, bool may_fold, const Figures& chip)
        : ReductionJob(problem, {kRunLength, may_fold, chip.wide_alignment}),
          alignment_mask(chip.wide_alignment - 1),
          x_bytes(core::facts_of(types.tensors[core::Reduction::kX]).bytes) {}

    unsigned alignment_mask;
    int x_bytes;

    /// The places are of one slot. All loads start before the first is awaited. Elements that do
    /// not exist are zero.
    template <core::TypeSet kTypes, class Real, int kCount>
    CK_DEVICE void load(int tensor, const core::RunPlace (&places)[kCount],
                        Batch<Real, kCount>& values) const {
        const long_index_t slot_offset = walk.kept_offset(places[0].kept, tensor);
        long_index_t offsets[kCount];
        CK_UNROLL
        for (int run = 0; run < kCount; ++run) {
            offsets[run] = slot_offset + walk.offset_in_slot(places[run], tensor);
        }
        load_runs<kTypes, kCount>(
            tensor, values, [&]<class Bits>(const Bits* start, int run) CK_INLINE_LAMBDA {
                const Bits* source = start + offsets[run];
                return Run<Bits>::load(source, stride(tensor), places[run].count,
                                       access_at(source, tensor));
            });
    }

    /// `load_run(the tensor's first element, run)` gives each run.
    template <core::TypeSet kTypes, int kCount, class Real, class LoadRun>
    CK_DEVICE void load_runs(int tensor, Batch<Real, kCount>& values,
                             const LoadRun& load_run) const {
        with_size<kTypes>(tensor, [&]<class Bits, core::TypeSet kOfSize>() CK_INLINE_LAMBDA {
            Run<Bits> runs[kCount];
            CK_UNROLL
            for (int run = 0; run < kCount; ++run)
                runs[run] = load_run(static_cast<const Bits*>(data[tensor]), run);
            with_type_among<kOfSize>(
                type_of(tensor), [&]<class T>(std::type_identity<T>) CK_INLINE_LAMBDA {
                    CK_UNROLL
                    for (int run = 0; run < kCount; ++run) {
                        widen<T>(runs[run], &values[std::ptrdiff_t{run} * kRunLength]);
                    }
                });
        });
    }

    template <core::TypeSet kTypes, class Real>
    CK_DEVICE void store(int tensor, const core::RunPlace& place,
                         const Batch<Real, 1>& values) const {
        const long_index_t offset = walk.offset(place, tensor);
        with_size<kTypes>(tensor, [&]<class Bits, core::TypeSet kOfSize>() CK_INLINE_LAMBDA {
            Run<Bits> run{};
            with_type_among<kOfSize>(type_of(tensor),
                                     [&]<class T>(std::type_identity<T>)
                                         CK_INLINE_LAMBDA { run = rounded_run<T>(values); });
            Bits* destination = static_cast<Bits*>(data[tensor]) + offset;
            run.store(destination, stride(tensor), place.count, access_at(destination, tensor));
        });
    }

    /// Adds beta times what y held, unless beta is 0.
    template <core::TypeSet kTypes, class Real, int kCount>
    CK_DEVICE void add_prior(const core::RunPlace (&places)[kCount],
                             Batch<Real, kCount>& values) const {
        if (!has(core::Reduction::kPrior)) return;
        Batch<Real, kCount> prior{};
        load<kTypes>(core::Reduction::kPrior, places, prior);
        const auto beta = static_cast<Real>(formula.beta);
        CK_UNROLL
        for (int i = 0; i < kCount * kRunLength; ++i) values[i] += beta * prior[i];
    }

    /// Writes the tensors that have one element for each row, for `kRows` rows at most.
    template <class Reducer, int kRows>
    CK_DEVICE void store_results(const Reducer& reducer, const core::RunPlace& rows,
                                 const typename Reducer::State (&states)[kRows]) const {
        if constexpr (core::HasRowResults<Reducer>) {
            constexpr core::TypeSet kTypes =
                Reducer::kNormalizes ? core::kHotTypes : Reducer::kResultTypes;
            CK_NO_UNROLL
            for (int tensor = Reducer::kFirstResult; tensor <= Reducer::kLastResult; ++tensor) {
                if (!has(tensor)) continue;
                Batch<typename Reducer::Result, 1> values{};
                CK_UNROLL
                for (int i = 0; i < kRows; ++i) {
                    if (i < rows.count) values[i] = reducer.result(states[i], tensor);
                }
                if constexpr (Reducer::kTakesTerms) {
                    if (tensor == core::Reduction::kY) add_prior<kTypes>({rows}, values);
                }
                store<kTypes>(tensor, rows, values);
            }
        }
    }

  private:
    /// Unpinned, AMD's compiler keeps a mask for each type throughout a loop, and runs out of them.
    CK_DEVICE core::ElementType type_of(int tensor) const {
        int type = static_cast<int>(types.tensors[tensor]);
        pin(type);
        return static_cast<core::ElementType>(type);
    }

    CK_DEVICE std::uint32_t stride(int tensor) const {
        return static_cast<std::uint32_t>(walk.stride(tensor));
    }

    template <class Bits>
    CK_DEVICE Access access_at(const Bits* address, int tensor) const {
        const auto low_bits = reinterpret_cast<std::uintptr_t>(address) & (sizeof(Run<Bits>) - 1);
        return stride(tensor) == 1 && (low_bits & alignment_mask) == 0 ? Access::Wide
                                                                       : Access::Elements;
    }

    /// Types of one size share their accesses.
    template <core::TypeSet kTypes, class Use>
    CK_DEVICE void with_size(int tensor, const Use& use) const {
        using core::kSetOf;
        const auto offer = [&]<class Bits, core::TypeSet kOfSize>() CK_INLINE_LAMBDA {
            if constexpr ((kTypes & kOfSize) != 0) {
                if (!core::contains(kOfSize, type_of(tensor))) return false;
                use.template operator()<Bits, kTypes & kOfSize>();
                return true;
            } else {
                return false;
            }
        };
        constexpr core::TypeSet kBytes =
            kSetOf<std::int8_t, f8_ocp_t, bf8_ocp_t, f8_fnuz_t, bf8_fnuz_t>;
        static_cast<void>(offer.template operator()<std::uint16_t, kSetOf<half_t, bhalf_t>>() ||
                          offer.template operator()<std::uint32_t, kSetOf<float, std::int32_t>>() ||
                          offer.template operator()<std::uint64_t, kSetOf<double>>() ||
                          offer.template operator()<std::uint8_t, kBytes>());
    }
};

}  // namespace ck::gpu
