#include "gemm/family.hpp"

#include <span>

#include "gemm/signatures/registry.hpp"

namespace ck::test {
namespace {

using core::ElementType;

std::string layouts_of(const Signature& family) {
    std::string text{family.a.layout, family.b.layout};
    if (family.d_count() > 0) text += ',';
    for (const TensorForm& d : std::span(family.ds).first(family.d_count())) text += d.layout;
    return text + '>' + family.e.layout;
}

std::string types_of(const Signature& family) {
    const auto name = [](ElementType type) { return std::string(number_type(type).name); };
    std::string text = name(family.a.type) + '*' + name(family.b.type);
    for (const TensorForm& d : std::span(family.ds).first(family.d_count())) {
        text += ',' + name(d.type);
    }
    text += '>' + name(family.e.type);
    if (family.compute != ElementType::Other && family.compute != family.a.type) {
        text += " in " + name(family.compute);
    }
    return text;
}

const std::vector<Family>& every_family() {
    static const std::vector<Family> kFamilies = [] {
        Registry registry;
        add_gemms(registry);
        add_gemms_of_mixed_types(registry);
        add_batched_gemms(registry);
        add_grouped_gemms(registry);
        add_contractions(registry);
        add_gemms_with_more_tensors(registry);
        return std::move(registry.families);
    }();
    return kFamilies;
}

}  // namespace

std::string Signature::name_with(const Functor& functor) const {
    std::string name = functor.name;
    for (const std::string& part :
         {std::string(interface), layouts_of(*this), has_usual_types() ? "" : types_of(*this)}) {
        if (!part.empty()) name += ' ' + part;
    }
    return name;
}

std::size_t Signature::d_count() const {
    return std::ranges::find(ds, ElementType::Other, &TensorForm::type) - ds.begin();
}

bool Signature::has_usual_types() const {
    const auto is_usual = [&](const TensorForm& form) { return form.type == usual_output(a.type); };
    return b.type == a.type && (compute == ElementType::Other || compute == a.type) &&
           is_usual(e) && std::all_of(ds.begin(), ds.begin() + d_count(), is_usual);
}

bool Signature::is_built() const {
    return std::ranges::all_of(std::array{a.type, b.type, compute}, [](ElementType type) {
        return type == ElementType::Other || number_type(type).built;
    });
}

Families families_of(const NumberType& type, Kind kind) {
    Families found;
    for (const Family& family : every_family()) {
        if (family.a.type == type.id && family.kind == kind) found.push_back(&family);
    }
    return found;
}

const Family& family_named(const NumberType& type, const std::string& name) {
    for (const Family& family : every_family()) {
        if (family.a.type == type.id && family.name == name) return family;
    }
    throw std::out_of_range("the tests have no family named " + name + " for " + type.name);
}

}  // namespace ck::test
