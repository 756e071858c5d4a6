#pragma once

#include "ck/ck.hpp"

namespace ck::test {

struct Axis {
    index_t length;
    index_t stride;
};

/// A batch of matrices, each of whose three indices may be several axes, the slowest first.
struct Axes {
    std::vector<Axis> batch{};
    std::vector<Axis> rows{};
    std::vector<Axis> columns{};
};

}  // namespace ck::test
