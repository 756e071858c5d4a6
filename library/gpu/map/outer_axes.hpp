// How the lines or planes of a map lie, for the kernels that number them.
#pragma once

#include "core/arithmetic.hpp"
#include "core/limits.hpp"
#include "core/map/map.hpp"
#include "gpu/vector.hpp"

namespace ck::gpu {

/// Whether each of a tensor's lines along `axis` starts with a chunk.
inline bool has_aligned_lines(const core::Map& map, int tensor, int axis) {
    long_index_t strides = 0;
    for (int i = 0; i < map.rank; ++i) strides |= i == axis ? 0 : map.axes[i].strides[tensor];
    return is_aligned(map.data[tensor], kChunkBytes) &&
           strides * element_bytes(map, tensor) % kChunkBytes == 0;
}

/// Whether it also ends with one.
inline bool has_whole_chunks(const core::Map& map, int tensor, int axis) {
    return has_aligned_lines(map, tensor, axis) &&
           map.axes[axis].length * element_bytes(map, tensor) % kChunkBytes == 0;
}

/// The last few axes of a map, through which a kernel counts with one number.
class OuterAxes {
  public:
    static constexpr int kMaxRank = 3;

    struct Strides {
        std::uint32_t at[kMaxRank];
    };
    struct Index {
        std::uint32_t at[kMaxRank];

        CK_INLINE std::uint64_t offset(const Strides& strides) const {
            std::uint64_t sum = 0;
            CK_UNROLL
            for (int i = 0; i < kMaxRank; ++i) sum += std::uint64_t{at[i]} * strides.at[i];
            return sum;
        }
    };

    /// Whether the axes from `first` on are few enough, and the map's numbers small enough.
    static bool can_count(const core::Map& map, int first) {
        constexpr long_index_t kMostElements = 1 << 30;
        const auto has_short_strides = [&](const core::Map::Axis& axis) {
            return *std::max_element(axis.strides, axis.strides + tensor_count(map)) <=
                   core::kMaxIndex;
        };
        return map.rank <= first + kMaxRank && elements_of(map) <= kMostElements &&
               std::ranges::all_of(axes_of(map), has_short_strides);
    }

    static Strides strides_of(const core::Map& map, int first, int tensor) {
        Strides strides{};
        for (int i = first; i < map.rank; ++i)
            strides.at[i - first] = static_cast<std::uint32_t>(map.axes[i].strides[tensor]);
        return strides;
    }

    OuterAxes() = default;
    OuterAxes(const core::Map& map, int first) {
        for (int i = first; i < std::min(map.rank, first + kMaxRank - 1); ++i)
            lengths_[i - first] = Divisor(static_cast<int>(map.axes[i].length));
    }

    CK_INLINE Index index_of(int number) const {
        Index index{};
        CK_UNROLL
        for (int i = 0; i < kMaxRank - 1; ++i) index.at[i] = lengths_[i].take_digit(number);
        index.at[kMaxRank - 1] = number;
        return index;
    }

  private:
    Divisor lengths_[kMaxRank - 1];
};

}  // namespace ck::gpu
