// From copied lines to fragments. Shared memory serves any address, so this is where lines are
// shifted, turned and widened. Even an element at a time, it outruns global memory.
#pragma once

#include "hopper/streaming/post.cuh"

namespace ck::hopper::streaming {

/// A pair of `kType` from elements `kFirst` and `kSecond` of those that two words hold.
template <core::ElementType kType, core::ElementType kStored, int kFirst, int kSecond>
CK_DEVICE std::uint32_t pair_of(std::uint32_t low, std::uint32_t high) {
    using enum core::ElementType;
    if constexpr (kStored == kType) {
        return kSecond == 1 ? low : __byte_perm(low, high, 0x5410);
    } else if constexpr (kStored == F8Ocp) {
        const bool is_packed = kFirst == 0 && kSecond == 1;
        return f16_pair_from_f8(static_cast<std::uint16_t>(
            is_packed ? low : __byte_perm(low, high, kSecond << 4 | kFirst)));
    } else {
        const bool is_spread = kFirst == 0 && kSecond == 2;
        const std::uint32_t bytes = is_spread ? low : __byte_perm(low, high, kSecond << 8 | kFirst);
        // In the last places of a power of two, bits count as integers. bf16 has room for seven.
        if constexpr (kType == F16) {
            return subtract_pairs<F16>(mask_and_flip(bytes, 0x00FF00FF, 0x64806480), 0x64806480);
        } else {
            return subtract_pairs<BF16>(mask_and_flip(bytes, 0x007F007F, 0x43004300),
                                        mask_and_flip(bytes, 0x00800080, 0x43004300));
        }
    }
}

/// A warp's view of 16 rows of a panel. Lines that are 16 apart start alike in their vectors, so
/// the same places serve every step, slice and 16 rows.
class Reader {
  public:
    Reader() = default;

    /// For a box of bytes.
    CK_DEVICE Reader(Reading reading, int first_row) : places_{} {
        const int lane = lane_index();
        if (reading == Reading::BoxAlong) {
            const int row = lane / 4;
            places_[0] = held((first_row + row) * kStepBytes + row * kVectorBytes + lane % 4 * 2);
        } else {
            places_[0] = held(lane * kWarpgroupRows + (first_row ^ lane / 2 % 4 * kVectorBytes));
        }
    }

    /// For lines that threads have copied.
    CK_DEVICE Reader(const Factor& factor, const Strip& strip, int first_row) {
        const bool is_along = is_along_k(factor.reading);
        const int row = first_row + lane_index() / 4;
        const int k = lane_index() % 4 * 2;
        CK_UNROLL
        for (int i = 0; i < 4; ++i) {
            const int line = is_along ? row + i % 2 * 8 : k + i % 2 + i / 2 * 8;
            const int shift =
                (place_in_vector(strip.origin) + line * factor.line_bytes) % kVectorBytes;
            places_[i] =
                held(line * factor.pitch + shift + (is_along ? k : row) * factor.element_bytes);
        }
    }

    /// Reads `kCount` slices, each 16 deep, from `k` on.
    template <core::ElementType kType, core::ElementType kStored, Reading kReading, int kCount>
    CK_DEVICE void read(SharedAddress panel, int pitch, int k,
                        Fragment (&fragments)[kCount]) const {
        constexpr int kBytes = kStored == kType ? 2 : 1;
        const SharedAddress start = panel + k * (is_along_k(kReading) ? kBytes : pitch);
        const auto fill = [&](auto pair_at) CK_INLINE_LAMBDA {
            CK_UNROLL
            for (int slice = 0; slice < kCount; ++slice) {
                CK_UNROLL
                for (int i = 0; i < 4; ++i) fragments[slice][i] = pair_at(16 * slice, i % 2, i / 2);
            }
        };
        const auto whole = [](SharedAddress pair) CK_INLINE_LAMBDA {
            return pair_of<kType, kStored, 0, 1>(load_shared<2 * kBytes>(pair), 0);
        };
        const auto joined = [](SharedAddress first, SharedAddress second) CK_INLINE_LAMBDA {
            const std::uint32_t low = load_shared<kBytes>(first);
            return pair_of<kType, kStored, 0, 4 / kBytes>(low, load_shared<kBytes>(second));
        };

        if constexpr (kReading == Reading::BoxAlong) {
            const SharedAddress swizzled = (panel + places_[0]) ^ k;
            fill([&](int depth, int lower, int later) CK_INLINE_LAMBDA {
                return whole((swizzled ^ depth) + 8 * lower * pitch + 8 * later);
            });
        } else if constexpr (is_along_k(kReading)) {
            fill([&](int depth, int lower, int later) CK_INLINE_LAMBDA {
                const SharedAddress pair = start + places_[lower] + (depth + 8 * later) * kBytes;
                return kReading == Reading::PairsAlong ? whole(pair) : joined(pair, pair + kBytes);
            });
        } else if constexpr (kReading == Reading::ElementsAcross) {
            fill([&](int depth, int lower, int later) CK_INLINE_LAMBDA {
                const SharedAddress rows = start + depth * pitch + 8 * lower * kBytes;
                return joined(rows + places_[2 * later], rows + places_[2 * later + 1]);
            });
        } else {
            // Taken as 16-bit elements and transposed, bytes come as two neighbouring rows by two
            // k.
            CK_UNROLL
            for (int slice = 0; slice < kCount; slice += 2) {
                std::uint32_t squares[4];
                load_transposed_matrices(squares, start + places_[0] + 16 * slice * pitch);
                CK_UNROLL
                for (int i = 0; i < 4; ++i) {
                    std::uint32_t* pairs = &fragments[slice + i / 2][i % 2 * 2];
                    pairs[0] = pair_of<kType, kStored, 0, 2>(squares[i], 0);
                    pairs[1] = pair_of<kType, kStored, 1, 3>(squares[i], 0);
                }
            }
        }
    }

    /// Which of the 16 rows a lane's fragments and sums hold, as their first or their `lower` row.
    static CK_DEVICE int row_of(Reading reading, int lower) {
        const int row = lane_index() / 4;
        return reading == Reading::BoxAcross ? 2 * row + lower : row + 8 * lower;
    }

  private:
    std::uint32_t places_[4];
};

}  // namespace ck::hopper::streaming
