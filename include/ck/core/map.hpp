// The one problem behind elementwise ops, broadcasts and permutations: y = steps(x, D0, D1, ...) at
// every index, where each tensor has strides of its own.
#pragma once

#include "ck/core/element_type.hpp"
#include "ck/core/epilogue.hpp"
#include "ck/core/instance.hpp"

namespace ck::core {

struct Map {
    static constexpr int kMaxRank = 24;

    /// The other Ds follow D0.
    enum Tensor : int { kY, kX, kD0, kTensorCount = kD0 + kMaxOperands };

    struct Types {
        /// `Other` after the last.
        ElementType tensors[kTensorCount];
    };

    struct Axis {
        long_index_t length;
        long_index_t strides[kTensorCount];
    };

    Types types{};
    /// They read every D once.
    Epilogue steps{};
    /// Only y is written. An input may be y itself.
    void* data[kTensorCount]{};
    int rank = 0;
    /// In any order.
    Axis axes[kMaxRank]{};
};

/// The instances for `types`, always in the same order. Types are data to these kernels, so every
/// build has them all. The first takes every valid problem and hands it to the kernel that should
/// be fastest.
CK_API std::vector<const Instance<Map>*> map_instances(const Map::Types& types);

}  // namespace ck::core
