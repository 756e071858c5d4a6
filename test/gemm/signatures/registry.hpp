// The list of every family under test. The files beside this one fill it, and no others name a
// signature.
#pragma once

#include "gemm/family.hpp"

namespace ck::test {

class Registry {
  public:
    using Accepts = bool (*)(const Functor& functor);

    /// Adds a family for each functor that the signature `accepts`, or only for the one named.
    void add(const Signature& signature, Family::List list, Family::Bind bind, Accepts accepts,
             const char* only);

    std::vector<Family> families;
};

void add_gemms(Registry& registry);
void add_gemms_of_mixed_types(Registry& registry);
void add_batched_gemms(Registry& registry);
void add_grouped_gemms(Registry& registry);
void add_contractions(Registry& registry);
void add_gemms_with_more_tensors(Registry& registry);

}  // namespace ck::test
