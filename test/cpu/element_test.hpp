#pragma once

#include <gtest/gtest.h>

#include "ck/core/matmul.hpp"
#include "ck/utility/type_convert.hpp"

namespace ck::cpu {

/// A test for each element type, which is skipped if the build leaves that type out.
template <class Element>
class ElementTest : public testing::Test {
  protected:
    static constexpr core::ElementType kType = core::kElementType<typename Element::Type>;
    static constexpr core::MatmulTypes kTypes{
        .a = kType, .b = kType, .e = kType, .ds = {kType}, .d_count = 1};

    void SetUp() override {
        if (core::matmul_instances(kTypes).empty()) GTEST_SKIP() << "DTYPES leaves this type out";
    }
};

// GoogleTest asks for each type's typeid, which GCC 12 lacks for `half_t` itself.
struct F16 {
    using Type = half_t;
};
struct BF16 {
    using Type = bhalf_t;
};
using ElementTypes = testing::Types<F16, BF16>;

}  // namespace ck::cpu
