#include "gemm/signatures/registry.hpp"

#include "support/functors.hpp"

namespace ck::test {
namespace {

std::vector<Functor> list_functors() {
    std::vector<Functor> list;
    bool requantises = false;
    const auto add = [&]<class F>(F functor, Formula formula, const char* variant = "") {
        list.push_back({std::string(F::name) + variant, formula, functor,
                        functor.GetSteps().epilogue, requantises});
    };
    for_each_headline_functor(add);
    for_each_other_functor(add);
    requantises = true;
    for_each_requantising_functor(add);
    return list;
}

}  // namespace

void Registry::add(const Signature& signature, Family::List list, Family::Bind bind,
                   Accepts accepts, const char* only) {
    static const std::vector<Functor> kFunctors = list_functors();
    for (const Functor& functor : kFunctors) {
        if (!accepts(functor) || (*only != '\0' && functor.name != only)) continue;
        Family family(signature, functor, list, bind);
        const auto is_twin = [&](const Family& other) {
            return other.a.type == family.a.type && other.name == family.name;
        };
        if (std::ranges::none_of(families, is_twin)) families.push_back(std::move(family));
    }
}

}  // namespace ck::test
