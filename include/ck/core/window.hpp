// The problem behind pooling: each element of y is the maximum or the mean of a window of x.
#pragma once

#include "ck/core/element_type.hpp"
#include "ck/core/instance.hpp"

namespace ck::core {

struct Window {
    enum class Kind : std::uint8_t {
        Max,         ///< Padding is ignored.
        IndexedMax,  ///< The same, with the winner's offset in x as an i32
        Average,     ///< Padding counts as zeros.
    };

    enum Dimension : int { kBatch, kChannel, kDepth, kHeight, kWidth, kRank };

    struct Types {
        /// Of x and y.
        ElementType element;
    };

    /// Output o has the inputs o `step` - `left_pad` + t `dilation`, for each tap t below `taps`.
    /// The batch and the channels keep the defaults.
    struct Axis {
        long_index_t x_length = 1;
        long_index_t y_length = 1;
        long_index_t x_stride = 0;
        long_index_t y_stride = 0;
        long_index_t index_stride = 0;
        long_index_t taps = 1;
        long_index_t step = 1;
        long_index_t dilation = 1;
        long_index_t left_pad = 0;
        long_index_t right_pad = 0;
    };

    Types types{};
    Kind kind = Kind::Max;
    const void* x = nullptr;
    void* y = nullptr;
    void* indices = nullptr;
    Axis axes[kRank]{};
    /// What the adapter found wrong with the client's lists, if anything. It is the refusal.
    std::string fault{};
};

/// As `map_instances`.
CK_API std::vector<const Instance<Window>*> window_instances(const Window::Types& types);

}  // namespace ck::core
