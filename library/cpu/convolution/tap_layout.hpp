// How the weights of a line of taps lie in the tiles of tap_weight_job.hpp.
//
// A tile's rows are channels of y, and its vectors run along x, through as many taps as fit. But
// the few channels of a stem would leave most lanes idle. So there the tile is turned: its rows run
// through the whole line of taps, and its vectors along y.
#pragma once

#include "cpu/convolution/patches.hpp"
#include "cpu/matmul/costs.hpp"
#include "cpu/schedule.hpp"

namespace ck::cpu {

class TapLayout {
  public:
    template <class Sum>
    TapLayout(const Routines<Sum>& routines, const core::ImplicitMatmul& problem,
              const Window& window)
        : c_(problem.geometry.c),
          k_(problem.geometry.k),
          is_turned_(c_ <= routines.lanes / 2 && k_ > c_ &&
                     Patches::joined_taps(window, problem.matmul.b, c_) > 1),
          pitch_(is_turned_ ? c_ : round_up(std::min(c_, routines.tile_columns), routines.lanes)),
          taps_(Cut::to_fit(window.width().taps, 1,
                            most_taps(window.width(), routines.tile_columns))),
          y_channels_(is_turned_ ? Cut::to_fit(k_, routines.tile_columns, routines.tile_columns)
                                 : Cut::to_fit(k_, routines.tile_rows, kMostRows)),
          x_channels_(Cut::to_fit(c_, routines.tile_columns, routines.tile_columns)) {}

    bool is_turned() const { return is_turned_; }
    /// From one pixel of x to the next, where tiles read them.
    int pitch() const { return pitch_; }
    /// Cuts a line of taps into those that share their tiles.
    const Cut& taps() const { return taps_; }
    /// The largest blocks.
    const Cut& y_channels() const { return y_channels_; }
    const Cut& x_channels() const { return x_channels_; }

    /// From the first of `channels` at one tap to the last of them at the last of `taps`.
    int span_of(int taps, int channels) const { return (taps - 1) * pitch_ + channels; }

    /// For one tap.
    double cycles(const Costs& costs, int pixels) const {
        if (is_turned_) return costs.multiply(c_, k_, pixels);
        return costs.multiply(k_, span_of(taps_.size(0), c_), pixels) / taps_.size(0);
    }

  private:
    static constexpr int kMostRows = 132;

    int most_taps(const Window::Axis& width, int tile_columns) const {
        if (is_turned_) return width.taps;
        return width.a_tap_step == 1 ? tile_columns / pitch_ : 1;
    }

    int c_;
    int k_;
    bool is_turned_;
    int pitch_;
    Cut taps_;
    Cut y_channels_;
    Cut x_channels_;
};

}  // namespace ck::cpu
