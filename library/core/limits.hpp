// What every kind of problem must keep to, and the words in which it is refused.
#pragma once

#include <optional>

#include "ck/core/element_type.hpp"
#include "ck/core/epilogue.hpp"
#include "runtime/result.hpp"

namespace ck::core {

/// Of a size, and of a stride within a matrix.
inline constexpr long_index_t kMaxIndex = std::numeric_limits<index_t>::max();
/// Of a tensor or a workspace. No machine has so much, and sums of a few such cannot overflow.
inline constexpr long_index_t kMaxBytes = long_index_t{1} << 56;

/// What is wrong, if anything.
using Fault = std::optional<Refusal>;

Fault bad_size(const char* name, long_index_t size);
Fault bad_stride(const char* tensor, long_index_t stride, long_index_t limit);
/// `elements` counts from the tensor's first to its last. As a double it cannot have overflowed.
Fault bad_memory(const char* tensor, const void* data, ElementType type, double elements);
/// For an epilogue that has no Ds to read.
Fault bad_operand_count(const char* name, const Epilogue& epilogue);

}  // namespace ck::core
