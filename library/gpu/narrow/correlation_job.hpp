// What the host tells the kernel of correlation_kernel.hpp.
#pragma once

#include "gpu/epilogue/splits.hpp"
#include "gpu/narrow/tiling.hpp"

namespace ck::gpu::narrow {

/// The sums that a wave holds.
struct WaveShare {
    int term_pairs;
    /// More than 1 where a term is all of the filter's taps along Y, and rows of x serve them all.
    int term_taps;
    int octets;  ///< Of y, in one bundle.
    int blocks;  ///< How many full ones the registers of a multiprocessor then hold.
};

/// The kernel is compiled for each.
// clang-format off
inline constexpr WaveShare kWaveShares[] = {
    { 5, 1, 1, 3},  // Suits 3 x 3 taps of one octet,
    { 9, 1, 2, 2},  // of two or four,
    {14, 1, 1, 2},  // and of three.
    { 3, 5, 1, 2},
    { 2, 7, 1, 2},
};
// clang-format on

inline constexpr int kMostTileRows = 16;
/// LDS starts with zeros, in each bank.
inline constexpr int kZeroBytes = 128;

/// Each walker leaves one split. A term is one tap of a plane, or a column of its taps, for one of
/// the octets that a bundle has in x.
struct CorrelationJob : TileJob {
    Patch x;
    Patch y;
    Divisor planes;
    Divisor row_taps;
    int terms;
    std::size_t share;     ///< A row of `kWaveShares`.
    Divisor waves_across;  ///< That hold the same terms.
    PartialSums partials;

    long_index_t blocks() const {
        return long_index_t{walkers} * slabs.count.value() * planes.value();
    }
};

Result<core::Plan> plan_correlation(const core::ImplicitMatmul& problem,
                                    const runtime::Device& device);
CorrelationJob correlation_job(const core::ImplicitMatmul& problem, const core::Launch& launch);

}  // namespace ck::gpu::narrow
