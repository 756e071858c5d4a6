// The kernels that hold rows in registers. This file is compiled for the device.
#include "core/element_types.hpp"
#include "gpu/reduction/held_kernels.hpp"
#include "gpu/reduction/held_plan.hpp"
#include "gpu/reduction/kernels.hpp"

namespace ck::gpu {
namespace {

using core::kElementType;
using core::Reduction;
using enum Reduction::Tensor;
using enum core::ElementType;

/// For each kernel: the types that it takes, and its arguments.
template <class Kernel>
struct Setup;

template <class T, bool kIsPlain>
struct Setup<HeldSoftmax<T, kIsPlain>> {
    static bool takes(const Reduction::Types& types) {
        return types.kind == Reduction::Kind::Softmax && types.tensors[kX] == kElementType<T> &&
               types.tensors[kY] == kElementType<T>;
    }
    static HeldSoftmax<T, kIsPlain> kernel_for(const Reduction& problem, const HeldJob& job) {
        return {{job}, core::Exponentiator<ReductionMath>(problem.formula)};
    }
};

template <class X, class Y, bool kIsPlain>
struct Setup<HeldNormalization<X, Y, kIsPlain>> {
    static bool takes(const Reduction::Types& all) {
        const core::ElementType* types = all.tensors;
        return all.kind == Reduction::Kind::Normalize && types[kX] == kElementType<X> &&
               types[kY] == kElementType<Y> && types[kGamma] == types[kBeta] &&
               (types[kGamma] == types[kY] || (!kIsPlain && types[kGamma] == F32)) &&
               has_at_most_an_addend(all);
    }
    static HeldNormalization<X, Y, kIsPlain> kernel_for(const Reduction& problem,
                                                        const HeldJob& job) {
        return {{job},
                static_cast<float>(problem.formula.epsilon),
                static_cast<float>(1.0 / job.length),
                row_tensor(problem, kGamma),
                row_tensor(problem, kBeta),
                problem.types.tensors[kGamma] == F32,
                SavedMoments(problem),
                problem.formula.after};
    }
};

template <class X, bool kIsPlain>
struct Setup<HeldFold<X, kIsPlain>> {
    static bool takes(const Reduction::Types& types) {
        return types.kind == Reduction::Kind::Reduce && types.tensors[kX] == kElementType<X> &&
               core::contains(core::kHotTypes, types.tensors[kY]) &&
               core::contains(core::kHotTypes, types.sums);
    }
    static HeldFold<X, kIsPlain> kernel_for(const Reduction& problem, const HeldJob& job) {
        return {{job},
                core::Folder<float>(problem.formula),
                problem.formula.term,
                RowTotals(problem),
                row_tensor(problem, kIndices)};
    }
};

template <class X, bool kIsPlain>
struct Setup<HeldMoments<X, kIsPlain>> {
    static bool takes(const Reduction::Types& types) {
        return types.kind == Reduction::Kind::Moments && types.tensors[kX] == kElementType<X>;
    }
    static HeldMoments<X, kIsPlain> kernel_for(const Reduction& problem, const HeldJob& job) {
        return {{job}, core::MomentSummer(problem.formula), row_tensor(problem, kSquares)};
    }
};

template <class Rows>
class Held final : public core::ReductionKernel {
  public:
    std::string name() const override { return Row::kIsPlain ? "held_aligned" : "held"; }
    bool takes(const Reduction::Types& types) const override { return Setup<Rows>::takes(types); }

    Result<core::Plan> plan(const Reduction& problem,
                            const runtime::Device& device) const override {
        return plan_held(problem, facts_on(device), device);
    }

    void launch(const Reduction& problem, const core::Launch& launch) const override {
        const HeldJob job = held_job(problem, facts_on(launch.device), launch.device);
        allow_cluster<Rows>(job.teams.shape());
        launch_kernel(Setup<Rows>::kernel_for(problem, job), job.teams.blocks_for(job.rows), launch,
                      job.teams.shape());
    }

  private:
    using Row = typename Rows::Row;

    static HeldFacts facts_on(const runtime::Device& device) {
        return {Row::kIsPlain, Row::kWidth, Row::kFewestMembers, Rows::kThreads,
                most_cluster_blocks(device)};
    }
};

template <class... Kernels>
void add(core::ReductionKernels& kernels) {
    (kernels.push_back(std::make_shared<Held<Kernels>>()), ...);
}

template <class T>
void add_for_type(core::ReductionKernels& kernels) {
    if constexpr (core::is_built(kElementType<T>)) {
        add<HeldFold<T, false>, HeldFold<T, true>, HeldSoftmax<T, false>, HeldSoftmax<T, true>,
            HeldNormalization<T, T, false>, HeldNormalization<T, T, true>>(kernels);
        // For the rows of a matmul.
        add<HeldMoments<T, false>, HeldMoments<T, true>>(kernels);
        if constexpr (!is_same_v<T, float>) add<HeldNormalization<float, T, true>>(kernels);
    }
}

}  // namespace

void add_held_kernels(core::ReductionKernels& kernels) {
    add_for_type<half_t>(kernels);
    add_for_type<bhalf_t>(kernels);
    add_for_type<float>(kernels);
}

}  // namespace ck::gpu
