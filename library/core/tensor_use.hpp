// A problem's tensors as ranges of memory, for the rules that hold for every kind of problem.
#pragma once

#include "ck/ck.hpp"

namespace ck::core {

struct TensorUse {
    const char* name;
    /// The problem's own pointer, so that a copy of the problem can be aimed elsewhere.
    const void** data;
    /// From the first element to the end of the last.
    std::size_t bytes;
    int element_bytes;
    bool written;

    bool overlaps(const TensorUse& other) const {
        const auto start = reinterpret_cast<std::uintptr_t>(*data);
        const auto other_start = reinterpret_cast<std::uintptr_t>(*other.data);
        return start < other_start + other.bytes && other_start < start + bytes;
    }
};

/// A short list that does not allocate, since every Run makes one.
class TensorUses {
  public:
    void add(const TensorUse& use) { uses_.at(count_++) = use; }
    std::size_t size() const { return count_; }
    const TensorUse* begin() const { return uses_.data(); }
    const TensorUse* end() const { return uses_.data() + count_; }

  private:
    std::array<TensorUse, 8> uses_{};
    std::size_t count_ = 0;
};

}  // namespace ck::core
