// What matmuls and convolutions must both keep to.
#pragma once

#include "core/limits.hpp"
#include "runtime/text.hpp"

namespace ck::core {

inline Fault bad_split(index_t k_parts) {
    if (k_parts >= 1) return {};
    return Refusal{concat("the split of K is ", k_parts, ", but must be at least 1")};
}

inline Fault bad_matmul_steps(const Epilogue& epilogue) {
    if (step_set_of(epilogue) <= StepSet::Matmul) return {};
    return Refusal{"a step of the epilogue reads two Ds at once, which no matmul can"};
}

}  // namespace ck::core
