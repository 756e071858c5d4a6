// The classes of convolution that kernels specialise in, and problems of each.
#pragma once

#include "convolution/problem.hpp"
#include "support/dice.hpp"

namespace ck::test::conv {

enum class Shape : std::uint8_t {
    Dense,   ///< C and K are multiples of 64.
    Ragged,  ///< They are multiples of 8.
    Arbitrary,
    Depthwise,     ///< One channel a group.
    NarrowGroups,  ///< 4, 8 or 16.
    Stem,          ///< One group of at most 4 input channels.
    Pointwise,
};

inline const std::vector kEveryShape{Shape::Dense,     Shape::Ragged,       Shape::Arbitrary,
                                     Shape::Depthwise, Shape::NarrowGroups, Shape::Stem,
                                     Shape::Pointwise};

/// A few that between them take the main paths through the kernels for this shape.
Problems small_problems(Shape shape);

/// The first of each shape's. Every element of their results has a product to sum.
Problems one_of_each_shape();

/// Seeded random sizes, windows and layouts.
class RandomProblems {
  public:
    RandomProblems(Dice& dice, bool is_small) : dice_(dice), is_small_(is_small) {}

    Problem problem(Shape shape);

  private:
    Problem sizes(Shape shape);
    Window any_window(index_t longest);
    std::vector<Window> any_windows();
    /// Square filters of the sizes that networks use.
    std::vector<Window> usual_windows(std::initializer_list<index_t> taps);
    void lay_out(Problem& problem);
    /// Any order, padding and offset. The last two are multiples of `unit`.
    Storage any_storage(index_t unit);

    Dice& dice_;
    bool is_small_;
};

}  // namespace ck::test::conv
