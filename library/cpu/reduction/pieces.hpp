// Runs of a reduction's tensors, as arrays. Included once for each instruction set.
#include "core/reduction/reducers.hpp"
#include "cpu/passes/line.hpp"
#include "cpu/reduction/routines.hpp"
#include "cpu/simd/vector.hpp"
#include "cpu/vector_math.hpp"

HWY_BEFORE_NAMESPACE();
namespace ck::cpu::HWY_NAMESPACE {

using enum core::Reduction::Tensor;

/// The piece of each tensor at one place.
template <class Real>
class Pieces {
  public:
    HWY_INLINE Pieces(const core::ReductionJob& job, const core::RunPlace& place)
        : job_(job), place_(place) {}

    HWY_INLINE int count() const { return place_.count; }

    /// Null unless the tensor holds the piece as an array of `Real`.
    HWY_INLINE Real* in_place(int tensor) const {
        const bool is_array =
            job_.types.tensors[tensor] == core::kElementType<Real> && job_.walk.stride(tensor) == 1;
        return is_array ? static_cast<Real*>(job_.data[tensor]) + job_.walk.offset(place_, tensor)
                        : nullptr;
    }

    /// The piece where it lies, or else its copy in `buffer`.
    HWY_INLINE const Real* fetch(int tensor, Real* buffer) const {
        if (const Real* array = in_place(tensor)) return array;
        copy(tensor, buffer);
        return buffer;
    }

    HWY_INLINE void put(int tensor, const Real* values) const {
        write(line_of<void>(tensor), values, count());
    }

    /// What a normalisation standardises. `buffer` has room for a whole number of groups.
    HWY_INLINE const float* fetch_input(float* buffer) const {
        if (job_.formula.before.count == 0) return fetch(kX, buffer);
        copy(kX, buffer);
        apply(job_.formula.before, buffer);
        return buffer;
    }

    /// Adds beta times what y held, unless beta is 0.
    HWY_INLINE void add_prior(Real* values, Real* buffer) const {
        if (!job_.has(kPrior)) return;
        const Real* prior = fetch(kPrior, buffer);
        const auto beta = static_cast<Real>(job_.formula.beta);
#pragma omp simd
        for (int i = 0; i < place_.count; ++i) values[i] += beta * prior[i];
    }

    /// `values` has room for a whole number of groups.
    [[gnu::flatten]] HWY_NOINLINE void apply(const core::Epilogue& epilogue, float* values) const {
        using Group = float[kGroup];
        std::fill(values + count(), values + round_up(count(), kGroup), 0);
        for (int first = 0; first < count(); first += kGroup) {
            int next_d = kD0;
            core::apply_epilogue<VectorMath, core::StepSet::Matmul>(
                epilogue, *reinterpret_cast<Group*>(values + first), [&](Group& d) HWY_ATTR {
                    const int known = std::min(kGroup, count() - first);
                    read(line_of<const void>(next_d++).from(first), d, known);
                    std::fill(d + known, d + kGroup, 0);
                });
        }
    }

  private:
    /// The values that share the branch of each step.
    static constexpr int kGroup = 64;

    template <class Void>
    HWY_INLINE auto line_of(int tensor) const {
        return line_at(static_cast<Void*>(job_.data[tensor]), job_.types.tensors[tensor],
                       job_.walk.stride(tensor))
            .moved(job_.walk.offset(place_, tensor));
    }

    HWY_INLINE void copy(int tensor, Real* buffer) const {
        read(line_of<const void>(tensor), buffer, count());
    }

    const core::ReductionJob& job_;
    core::RunPlace place_;
};

}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
