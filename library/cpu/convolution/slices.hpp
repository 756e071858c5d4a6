// Cuts the columns of a window's patches into slices of whole taps, or of a part of one tap. The
// slices depend on the problem alone, so any number of threads gives the same bits.
#pragma once

#include "cpu/cache.hpp"
#include "cpu/convolution/patches.hpp"
#include "cpu/matmul/routines.hpp"
#include "cpu/schedule.hpp"

namespace ck::cpu {

template <class Sum>
class Slices {
  public:
    /// Room for 3 x 3 taps of 64 channels.
    static constexpr int kMostDepth = Patches::kMostSegmentBytes / sizeof(Sum) * kDepthPerLane<Sum>;
    static constexpr int kMostSegments = 32;

    Slices(const Window& window, const core::ImplicitMatmul& problem)
        : channels_(static_cast<int>(problem.matmul.k)),
          taps_(cut_taps(window, problem)),
          parts_(Cut::to_fit(channels_, kLineElements<Sum> * kDepthPerLane<Sum>,
                             window.taps() == 0 ? channels_ : kMostDepth)) {}

    long_index_t parts() const { return taps_.parts() * parts_.parts(); }
    long_index_t start(long_index_t turn) const {
        return taps_.start(taps_at(turn)) * channels_ + parts_.start(part_at(turn));
    }
    int size(long_index_t turn) const {
        return taps_.size(taps_at(turn)) * parts_.size(part_at(turn));
    }

    /// Whether one slice of w can be packed in one go.
    static bool has_joined_weights(const Window& window, const core::ImplicitMatmul& problem) {
        return problem.direction == core::Direction::Forward && window.taps() > 1 &&
               problem.tap_stride == problem.matmul.k;
    }

  private:
    /// The middle taps, which meet the least padding, come last.
    long_index_t taps_at(long_index_t turn) const {
        return (turn / parts_.parts() + taps_.parts() / 2 + 1) % taps_.parts();
    }
    long_index_t part_at(long_index_t turn) const { return turn % parts_.parts(); }

    static Cut cut_taps(const Window& window, const core::ImplicitMatmul& problem) {
        const int channels = static_cast<int>(problem.matmul.k);
        const int joined = Patches::joined_taps(window, problem.matmul.a, channels);
        // Taps that are packed one by one must each fill whole lanes.
        const bool splits_lanes =
            channels % kDepthPerLane<Sum> != 0 && !has_joined_weights(window, problem);
        const int most = splits_lanes ? 1 : std::max(kMostDepth / channels, 1);
        const int unit = joined <= most ? joined : 1;
        // A slice of one segment skips the rows that have only padding there, which on a 7 x 7
        // image is a sixth of the work. Shallow ones would lose that in loading their sums.
        const bool skips = unit * channels >= 128 && window.share_inside() < 0.96;
        const int units = skips ? 1 : std::min(most / unit, kMostSegments - 1);
        return Cut::to_fit(window.taps(), unit, units * unit);
    }

    int channels_;
    Cut taps_;
    Cut parts_;
};

}  // namespace ck::cpu
