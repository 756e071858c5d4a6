#include "convolution/family.hpp"

#include <span>

#include "convolution/signatures/registry.hpp"
#include "support/functors.hpp"

namespace ck::test::conv {
namespace {

using core::ElementType;

std::string types_of(const Signature& family) {
    const auto name = [](ElementType type) { return std::string(number_type(type).name); };
    std::string text = name(family.a) + '*' + name(family.b);
    for (const ElementType d : std::span(family.ds).first(family.d_count())) text += ',' + name(d);
    text += '>' + name(family.e);
    if (family.a_compute != family.a || family.b_compute != family.b) {
        text += " in " + name(family.a_compute) + '*' + name(family.b_compute);
    }
    return text;
}

/// A GEMM's, and those that only convolutions are listed with.
std::vector<Functor> list_functors() {
    using Ds = const Operands&;
    std::vector<Functor> list = epilogue_functors();
    // Epsilon is large, so that any operand serves as a variance.
    list.emplace_back(op::BiasNormalizeInInferClamp{-2, 3, 32}, [](Estimate x, Ds d) {
        return clamp(normalized(x + d[0], d[1], d[2].value + 32, d[3], d[4]), -2, 3);
    });
    const auto add_requantising = [&](auto functor, Formula formula) {
        list.emplace_back(functor, formula, "(PassThrough)").requantises = true;
    };
    const op::PassThrough pass;
    add_requantising(op::Activation_Mul2_Clamp{pass}, [](Estimate x, Ds d) { return x * d[0]; });
    add_requantising(op::Add_Activation_Mul_Clamp{0.25F, pass},
                     [](Estimate x, Ds d) { return 0.25 * (x + d[0]); });
    add_requantising(op::Add_Activation_Mul2_Clamp{pass},
                     [](Estimate x, Ds d) { return (x + d[0]) * d[1]; });
    return list;
}

const std::vector<Family>& every_family() {
    static const std::vector<Family> kFamilies = [] {
        Registry registry;
        add_general(registry);
        add_listed_forward(registry);
        add_listed_backward(registry);
        return std::move(registry.families);
    }();
    return kFamilies;
}

Families families_of(Direction direction, const NumberType& type, bool general) {
    Families found;
    for (const Family& family : every_family()) {
        if (family.direction == direction && family.a == type.id && family.is_general == general) {
            found.push_back(&family);
        }
    }
    return found;
}

}  // namespace

const char* name_of(Direction direction) {
    return std::array{"fwd", "bwd_data", "bwd_weight"}.at(static_cast<std::size_t>(direction));
}

void Registry::add(const Signature& signature, Family::List list, Family::Bind bind,
                   Accepts accepts) {
    static const std::vector<Functor> kFunctors = list_functors();
    const std::size_t before = families.size();
    for (const Functor& functor : kFunctors) {
        if (accepts(functor)) families.emplace_back(signature, functor, list, bind);
    }
    if (families.size() == before) throw std::logic_error("a signature's functor has no formula");
}

std::string Signature::name_with(const Functor& functor) const {
    return std::string(name_of(direction)) + ' ' + layout + (has_addends ? " ScaleAdd " : " ") +
           functor.name + ' ' + types_of(*this);
}

std::size_t Signature::d_count() const {
    return std::ranges::find(ds, ElementType::Other) - ds.begin();
}

bool Signature::is_built() const {
    return std::ranges::all_of(std::array{a, b, a_compute, b_compute},
                               [](ElementType type) { return number_type(type).built; });
}

Families general_families(Direction direction, const NumberType& type) {
    return families_of(direction, type, true);
}

Families listed_families(Direction direction, const NumberType& type) {
    return families_of(direction, type, false);
}

const Family& general_family(Direction direction, const NumberType& type,
                             const std::string& functor) {
    for (const Family* family : general_families(direction, type)) {
        if (family->functor->name == functor) return *family;
    }
    throw std::out_of_range("the tests have no family with " + functor + " for " + type.name);
}

const Family& listed_family(const NumberType& type, const std::string& name) {
    for (const Family& family : every_family()) {
        if (!family.is_general && family.a == type.id && family.name.starts_with(name))
            return family;
    }
    throw std::out_of_range("the tests have no family named " + name + " for " + type.name);
}

}  // namespace ck::test::conv
