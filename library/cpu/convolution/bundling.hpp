// How the direct kernels deal narrow groups out to vectors, and vectors out to blocks.
#pragma once

#include "cpu/cache.hpp"
#include "cpu/convolution/job_kernel.hpp"
#include "runtime/text.hpp"

namespace ck::cpu {

class Bundling {
  public:
    /// Why the direct kernels cannot run `problem` on vectors of `lanes`, if they cannot.
    static core::Fault fault(const core::ImplicitMatmul& problem, int lanes) {
        const core::Geometry& geometry = problem.geometry;
        if (std::max(geometry.c, geometry.k) > lanes) {
            return Refusal{concat("a group has ", geometry.c, " and ", geometry.k,
                                  " channels, and this kernel takes at most ", lanes)};
        }
        if (geometry.taps() > kMostTaps) {
            return Refusal{concat("the filter has ", geometry.taps(),
                                  " taps, and this kernel takes at most ", kMostTaps)};
        }
        if (long_index_t{geometry.groups} * lanes > std::numeric_limits<int>::max()) {
            return Refusal{concat(geometry.groups, " groups are too many for this kernel")};
        }
        if (!has_adjacent_groups(problem)) {
            return Refusal{"this kernel needs each group's channels to follow the last group's"};
        }
        return std::nullopt;
    }

    Bundling(const core::ImplicitMatmul& problem, int lanes)
        : groups_(problem.geometry.groups),
          channels_(problem.geometry.c),
          sums_(problem.geometry.k),
          each_(lanes / std::max(channels_, sums_)),
          is_strided_(problem.direction == core::Direction::Forward &&
                      problem.geometry.axes[1].step > 1) {
        if (problem.direction == core::Direction::BackwardData) std::swap(channels_, sums_);
        vectors_ = problem.geometry.taps() * channels_;
        for (int channel = 0; channel < channels_; ++channel) {
            for (int lane = 0; lane < each_ * sums_; ++lane) {
                sources_[channel][lane] = lane / sums_ * channels_ + channel;
            }
        }
    }

    /// A group's channels of the windowed factor, and its lanes.
    int channels() const { return channels_; }
    int sums() const { return sums_; }
    /// The groups in a bundle.
    int each() const { return each_; }
    int count() const { return ceil_div(groups_, each_); }
    /// A bundle's weights have one for each channel of each tap.
    int vectors() const { return vectors_; }
    bool spreads() const { return channels_ > 1 || sums_ > 1; }

    /// For one product in each bundle. The last is slower if it is less than a vector.
    double cycles(int lanes) const {
        const bool is_ragged = (groups_ - (count() - 1) * each_) * channels_ < lanes;
        return count() + (is_ragged ? 0.7 : 0);
    }

    /// Cuts the groups into blocks whose weights stay in the L1 cache. Depthwise ones leave room
    /// for as many lines of pixels as they have of taps, unless a stride leaves few to use again.
    Cut blocks() const {
        const bool streams = is_strided_ && !spreads();
        const int most_vectors = streams ? 400 : spreads() ? 320 : 200;
        const int most_bundles = streams ? 64 : 16;
        const int tiles =
            std::clamp(most_vectors / vectors_, kEdgeBundles, most_bundles) / kEdgeBundles;
        return Cut::to_fit(groups_, each_ * kEdgeBundles, each_ * kEdgeBundles * tiles);
    }

    Bundles bundles(int first_group, int groups) const {
        return {.count = ceil_div(groups, each_),
                .group_channels = channels_,
                .channels = each_ * channels_,
                .channels_left = (groups_ - first_group) * channels_,
                .lanes = each_ * sums_,
                .lanes_left = (groups_ - first_group) * sums_,
                .sources = spreads() ? sources_ : nullptr};
    }

  private:
    static constexpr int kMostTaps = 4096;

    int groups_;
    int channels_;
    int sums_;
    int each_;
    bool is_strided_;
    int vectors_;
    std::int32_t sources_[Bundles::kMostLanes][Bundles::kMostLanes]{};
};

/// The pixels of an adjacent-group factor, from a channel on.
inline Input pixels_of(core::ElementType type, const core::InputMatrix& matrix, int channel) {
    return {type,
            {static_cast<const std::byte*>(matrix.data) +
                 long_index_t{channel} * core::facts_of(type).bytes,
             matrix.row_stride, 1}};
}

}  // namespace ck::cpu
