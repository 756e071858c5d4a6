// A row's mean and variance, for every back end.
#pragma once

#include "ck/ck.hpp"

namespace ck::core {

/// The sum and the sum of squares of some values' distances from an origin.
struct Moments {
    float sum;
    float squares;

    CK_INLINE void add(float distance) {
        sum += distance;
        squares += distance * distance;
    }
    friend CK_INLINE Moments operator+(Moments a, Moments b) {
        return {a.sum + b.sum, a.squares + b.squares};
    }
};

/// Takes a row's values to mean 0 and variance 1.
class Standardizer {
  public:
    Standardizer() = default;

    /// The mean is `origin + excess`.
    CK_INLINE Standardizer(float origin, float excess, float scale)
        : origin_(origin), excess_(excess), scale_(scale) {}

    /// `sum_about(origin)` finds the mean to within its rounding, and exactly if all values equal
    /// the `guess`. `moments_about(origin)` then takes the squares about that estimate, where they
    /// cannot cancel, and finds what the estimate missed. `share` is 1 over the row's length.
    template <class Math, class SumAbout, class MomentsAbout>
    static CK_INLINE Standardizer in_two_passes(float guess, float share, float epsilon,
                                                const SumAbout& sum_about,
                                                const MomentsAbout& moments_about) {
        const float origin = guess + sum_about(guess) * share;
        const Moments moments = moments_about(origin);
        const float excess = moments.sum * share;
        const float variance = moments.squares * share - excess * excess;
        return {origin, excess, Math::over_sqrt(1.F, (variance < 0 ? 0 : variance) + epsilon)};
    }

    CK_INLINE float operator()(float x) const { return of_distance(x - origin_); }
    /// Of x's distance from the origin.
    CK_INLINE float of_distance(float distance) const {
        return distance * scale_ - excess_ * scale_;
    }
    CK_INLINE float origin() const { return origin_; }
    CK_INLINE float mean() const { return origin_ + excess_; }
    CK_INLINE float inverse_deviation() const { return scale_; }

  private:
    float origin_;
    float excess_;
    float scale_;
};

}  // namespace ck::core
