// Runs of a reduction's tensors, as arrays. Included once for each instruction set.
#include "core/reduction/reducers.hpp"
#include "cpu/cache.hpp"
#include "cpu/passes/line.hpp"
#include "cpu/reduction/routines.hpp"
#include "cpu/vector_math.hpp"
#include "cpu/vector_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace ck::cpu::HWY_NAMESPACE {

using enum core::Reduction::Tensor;

/// Some rows that lie end to end, or one, in a walk along rows of one step.
HWY_INLINE core::RunPlace whole_rows(const core::Walk& walk, long_index_t first, int count) {
    return {first, 0, 0, count * static_cast<int>(walk.row_length())};
}

/// A piece of gamma or beta, which need not be converted again while the next ones are the same.
struct Weights {
    HWY_ALIGN float buffer[kLongestWholeRow];
    const std::byte* source = nullptr;
    int count = 0;
};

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

    HWY_INLINE const float* fetch(int tensor, Weights& weights) const {
        if (const float* array = in_place(tensor)) return array;
        const InputLine line = line_of<const void>(tensor);
        if (line.data != weights.source || count() > weights.count) {
            copy(tensor, weights.buffer);
            weights.source = line.data;
            weights.count = count();
        }
        return weights.buffer;
    }

    /// Each line is one element, or always the first unless they are neighbours.
    HWY_INLINE Lines<const std::byte> elements(int tensor) const {
        const InputLine line = line_of<const void>(tensor);
        return {line.data, line.stride == 1 ? core::facts_of(line.type).bytes : 0};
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

    /// `fill(values)` gives what a normalisation has before its last steps. `buffer` is as above.
    template <class Fill>
    HWY_INLINE void write_output(float* buffer, const Fill& fill) const {
        const core::Epilogue& after = job_.formula.after;
        float* y = after.count == 0 ? in_place(kY) : nullptr;
        fill(y != nullptr ? y : buffer);
        if (y != nullptr) return;
        if (after.count > 0) apply(after, buffer);
        put(kY, buffer);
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
