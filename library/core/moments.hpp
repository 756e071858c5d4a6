// A row's mean and variance, for every back end.
#pragma once

#include "ck/ck.hpp"

namespace ck::core {

/// The sum and the sum of squares of some values' distances from an origin.
struct Moments {
    float sum = 0;
    float squares = 0;

    CK_INLINE void add(float distance) {
        sum += distance;
        squares += distance * distance;
    }
    CK_INLINE void add(Moments other) {
        sum += other.sum;
        squares += other.squares;
    }
};

/// Takes a row's values to mean 0 and variance 1.
class Standardizer {
  public:
    /// `moments_about(origin)` gives the row's `Moments`. The first call finds the mean to within
    /// its rounding, and exactly if all values are equal. The second takes the squares about that
    /// estimate, where they cannot cancel, and finds what the estimate missed.
    template <class MomentsAbout>
    CK_INLINE Standardizer(float first_value, float length, float epsilon,
                           MomentsAbout&& moments_about)
        : origin_(first_value + moments_about(first_value).sum / length) {
        const Moments moments = moments_about(origin_);
        excess_ = moments.sum / length;
        const float variance = moments.squares / length - excess_ * excess_;
        scale_ = 1 / sqrtf((variance < 0 ? 0 : variance) + epsilon);
    }

    CK_INLINE float operator()(float x) const { return (x - origin_ - excess_) * scale_; }

  private:
    float origin_;
    float excess_;
    float scale_;
};

}  // namespace ck::core
