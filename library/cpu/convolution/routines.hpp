// The inner loops that only convolutions have. They are compiled once for each instruction set.
#pragma once

#include <span>

#include "cpu/matmul/routines.hpp"

namespace ck::cpu {

/// A `Product` that has a list of addresses for the rows of `sums`, and one for each segment of the
/// rows of `a`. The segments follow each other along the depth.
template <class Sum>
struct ListedProduct {
    Lines<const Sum* const> a;
    std::span<const int> depths;  ///< In lanes.
    Lines<const Sum> b;           ///< One panel.
    Sum* const* sums;
    int column;  ///< Of `sums`, at which the panel begins.
    int rows;
    int columns;
    bool accumulate;
    /// The likely distance between the rows of `a`, by which a tile asks for the next tile's rows.
    /// 0 if they are in the cache.
    long_index_t a_stride;
    /// Only `multiply_listed` heeds it. Its rows are `pixels`.
    Ending ending;
    const int* pixels;
};

/// Neighbouring pixels of one factor, and as many of the other that they meet at one tap.
struct Meeting {
    long_index_t a_offset;
    long_index_t b_offset;
    int pixels;
};

/// One tap's weights: a row for each channel of `a`, and a column for each channel of `b`, which is
/// one panel. Lines are pixels. Those of x may run on into the next pixels, for the next taps.
template <class Sum>
struct TapProduct {
    Lines<const Sum> a;
    Lines<const Sum> b;
    std::span<const Meeting> meetings;
    Lines<Sum> sums;
    int rows;
    int columns;
    bool accumulate;
    /// Pixels that will soon be read, of which the tiles ask for one as they take each of their
    /// own.
    Lines<const std::byte> ahead;
    int ahead_bytes;  ///< Of each.
};

/// How narrow groups share vectors. A vector takes a few whole groups, and has a lane for each
/// channel of their sums.
struct Bundles {
    static constexpr int kMostLanes = 16;

    int count;
    /// The windowed factor's channels in a group and in a vector, and from the first to the last
    /// of the pixel.
    int group_channels;
    int channels;
    int channels_left;
    /// The same for the lanes in use.
    int lanes;
    int lanes_left;
    /// For each channel of a group, where among a vector's channels each lane finds it. Null if
    /// that is the lane itself.
    const std::int32_t (*sources)[kMostLanes];
};

/// A pixel that is alone in its tile is summed for up to this many bundles at once.
inline constexpr int kEdgeBundles = 4;

/// The rows of a tile that slides. Networks' images are mostly a multiple as wide.
inline constexpr int kSlidingRows = 7;

/// Where one tap finds the windowed factor and its weights, in elements.
struct TapOffsets {
    long_index_t a;
    long_index_t weights;
};

/// Pixels that will soon be used, one for each row of a stencil.
struct Upcoming {
    Lines<const std::byte> rows;
    long_index_t bundle_bytes;
};

/// The rows from `first` up to `end` of a line, which all meet the same taps.
template <class Sum>
struct Stencil {
    Lines<const void> a;
    /// Each line of taps along W. The rows meet `line_taps` of its taps, from `first_tap` on.
    std::span<const TapOffsets> tap_lines;
    TapOffsets tap_step;
    int first_tap;
    int line_taps;
    /// A line for each bundle, with a vector for each channel of each tap.
    Lines<Sum> weights;
    Lines<Sum> sums;
    /// For f32 factors, in place of `sums`. Its rows are `e_step` apart.
    Ending ending;
    int e_step;
    Lines<const void> y;
    int first;
    int end;
    int most_tile_rows;
    /// If it `slides`, the rows are a whole line, whose pixels before `a_first` and from `a_end` on
    /// are padding. The filter is then depthwise. A tap and a row each move on by a pixel.
    bool slides;
    int a_first;
    int a_end;
    std::span<const Upcoming> upcoming;
};

/// For factors of one type.
template <class Sum>
struct DirectRoutines {
    /// Widens whole vectors, one element to a lane.
    void (*widen)(const void* from, Sum* to, int vectors);
    /// Writes `sums` in whole vectors, but none beyond the pixel's last lane.
    void (*apply_stencil)(const Bundles& bundles, const Stencil<Sum>& stencil);
    /// Adds the products of `a` and `y` to `weights`.
    void (*correlate)(const Bundles& bundles, const Stencil<Sum>& stencil);
};

template <class Sum>
struct ConvolutionRoutines : Routines<Sum> {
    void (*multiply_listed)(const ListedProduct<Sum>& product, const RowForecast& forecast);
    /// By inner products: the lines of `b` are its columns, and every depth is in whole vectors.
    void (*multiply_listed_columns)(const ListedProduct<Sum>& product, const RowForecast& forecast);
    /// Null for integers, whose lanes would pair pixels.
    void (*multiply_tap)(const TapProduct<Sum>& product);
    DirectRoutines<Sum> (*direct_for)(core::ElementType type);
};

using ConvolutionTable = decltype(std::tuple_cat(
#ifdef CK_ENABLE_INT8
    std::tuple<ConvolutionRoutines<Integer>>(),
#endif
    std::tuple<ConvolutionRoutines<float>>()));

/// As `chosen_routines`.
ConvolutionTable chosen_convolution_routines();

}  // namespace ck::cpu
