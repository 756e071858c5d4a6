// What the tests of maps and windows share. They reach instances through CK's interfaces, or
// through the library's own boundary where the types are run-time values.
#pragma once

#include "support/instance_test.hpp"
#include "support/problem_family.hpp"
#include "support/strides.hpp"

namespace ck::test {

using core::ElementType;
using enum ElementType;
using Numbers = std::vector<long_index_t>;
using Order = std::vector<int>;

/// Where a tensor lies in its memory.
struct Placement {
    Numbers strides;
    index_t misalignment = 0;

    /// As one row, whose elements count through the dimensions, the last fastest.
    DeviceTensor::Shape shape(const Numbers& lengths, bool tight = false) const {
        Axes axes{.rows = {{1, 0}}};
        for (std::size_t i = 0; i < lengths.size(); ++i) {
            axes.columns.push_back(
                {static_cast<index_t>(lengths[i]), static_cast<index_t>(strides[i])});
        }
        return {axes, misalignment, tight};
    }
};

inline Extent one_row_of(const Numbers& lengths) {
    return {1, 1, std::reduce(lengths.begin(), lengths.end(), 1L, std::multiplies())};
}

class TestOfAnyType : public testing::Test {
  protected:
    static bool is_built(const auto& family) { return family.is_built(); }
};

/// A `Case` is a problem that knows its `family()` among the library's own lists.
template <class Problem, class Case, class Trial, class Arguments>
class CaseTest
    : public InstanceTest<TestOfAnyType, ProblemFamily<Problem>, Case, Trial, Arguments> {
  protected:
    using CaseTest::InstanceTest::expect_right;
    void expect_right(const Case& problem) { expect_right(problem.family(), problem); }

    Dice dice_{1};
};

}  // namespace ck::test
