// How the lines or planes of a map lie, for the kernels that number them.
#pragma once

#include "core/arithmetic.hpp"
#include "core/limits.hpp"
#include "core/map/map.hpp"
#include "gpu/vector.hpp"

namespace ck::gpu {

/// Whether each of a tensor's lines along `axis` is whole, aligned chunks.
inline bool has_whole_chunks(const core::Map& map, int tensor, int axis) {
    long_index_t numbers = map.axes[axis].length;
    for (int i = 0; i < map.rank; ++i) numbers |= i == axis ? 0 : map.axes[i].strides[tensor];
    return is_aligned(map.data[tensor], kChunkBytes) &&
           numbers * element_bytes(map, tensor) % kChunkBytes == 0;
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
        for (int i = first; i < map.rank - 1; ++i)
            lengths_[i - first] = Divisor(static_cast<int>(map.axes[i].length));
        last_ = std::max(map.rank - 1 - first, 0);
    }

    CK_INLINE Index index_of(int number) const {
        Index index{};
        CK_UNROLL
        for (int i = 0; i < kMaxRank; ++i) {
            if (i == last_) index.at[i] = number;
            if (i < last_ && i < kMaxRank - 1) index.at[i] = lengths_[i].take_digit(number);
        }
        return index;
    }

  private:
    Divisor lengths_[kMaxRank - 1];
    int last_ = 0;
};

}  // namespace ck::gpu
