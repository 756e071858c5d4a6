#include "core/selection/type_key.hpp"

#include "core/matmul/problem.hpp"
#include "runtime/text.hpp"

namespace ck::core {
namespace {

std::string names_of(const TypeKey& key) {
    std::string names;
    for (const ElementType type : key.types) {
        if (type != ElementType::Other) names += concat(' ', facts_of(type).name);
    }
    return names;
}

}  // namespace

TypeKey key_of(MatmulTypes types) {
    constexpr int kFirstD = 5;
    static_assert(kFirstD + kMaxOperands <= TypeKey().types.size());
    drop_idle_rounding(types);
    TypeKey key{.types = {types.a, types.b, types.compute_a, types.compute_b, types.e}};
    for (int d = 0; d < types.d_count; ++d) key.types.at(kFirstD + d) = types.ds[d];
    return key;
}

TypeKey key_of(const Convolution::Types& types) {
    return {static_cast<int>(types.direction), key_of(types.elements).types};
}

TypeKey key_of(const Reduction::Types& types) {
    TypeKey key{.kind = static_cast<int>(types.kind)};
    *std::ranges::copy(types.tensors, key.types.begin()).out = types.sums;
    return key;
}

TypeKey key_of(const Map::Types& types) {
    TypeKey key;
    std::ranges::copy(types.tensors, key.types.begin());
    return key;
}

TypeKey key_of(const Window::Types& types) { return {.types = {types.element}}; }

Refusal mismatch(const TypeKey& of_argument, const TypeKey& of_instance) {
    if (of_argument.kind != of_instance.kind) return {"another kind of op made the argument"};
    return {concat("the argument has the types", names_of(of_argument), ", but this instance takes",
                   names_of(of_instance))};
}

}  // namespace ck::core
