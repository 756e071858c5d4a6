// The signatures of the GEMM family.
#pragma once

#include "gemm/arguments.hpp"
#include "support/family.hpp"

namespace ck::test {

enum class Kind : std::uint8_t {
    Gemm,
    Split,  ///< A GEMM that takes a split of K.
    Batched,
    Permuted,
    Grouped,
    Reduce,
    Layernorm,
    Complex,
    Contraction,
};

struct TensorForm {
    core::ElementType type = core::ElementType::Other;
    /// 'R' for row-major, 'C' for column-major, 'B' for a bias of length n, 'S' for any strides.
    char layout = 0;
};

/// Into how many modes an interface divides each size.
struct Ranks {
    int batch = 0;
    int m = 1;
    int n = 1;
    int k = 1;
};

/// What an interface and its template arguments say of the tensors.
struct Signature {
    Kind kind;
    /// Tells the interface from others with the same layouts.
    const char* interface;
    TensorForm a;
    TensorForm b;
    /// Those that it has come first.
    std::array<TensorForm, 5> ds;
    TensorForm e;
    /// What A and B are rounded to, unless it is `Other`.
    core::ElementType compute = core::ElementType::Other;
    Ranks ranks{};
    /// Whether the matrices of a batch lie back to back, as the interface takes no batch strides.
    bool has_adjacent_batches = false;
    /// What a reduction divides its sums and its sums of squares by.
    std::array<int, 2> divisors{1, 1};
    /// The type of a layernorm's gamma and beta, and what follows it, if anything.
    core::ElementType gamma = core::ElementType::Other;
    Formula after = nullptr;

    std::size_t d_count() const;
    /// Whether B has A's type, and E and the Ds that type's `usual_output`.
    bool has_usual_types() const;
    /// Whether DTYPES holds the types that are multiplied.
    bool is_built() const;
    /// Such as "AddFastGelu RC,R>R" or "PassThrough Batched RC>R": the layouts of A and B, of any
    /// Ds, and of E. Types other than the usual ones follow, as in "Add RR,R>R f16*i8,f16>f16".
    std::string name_with(const Functor& functor) const;
};

using Family = FamilyOf<Signature, Arguments>;

/// What most tests store a product in. An 8-bit type would round or saturate its faults away.
constexpr core::ElementType usual_output(core::ElementType factor) {
    using enum core::ElementType;
    if (factor == I8) return I32;
    if (factor == core::kElementType<f8_t>) return BF16;
    return factor == core::kElementType<bf8_t> ? F16 : factor;
}

using Families = std::vector<const Family*>;

// These call no factory. A family belongs to the type of its A.
Families families_of(const NumberType& type, Kind kind);
/// Throws if there is none of this name.
const Family& family_named(const NumberType& type, const std::string& name);

}  // namespace ck::test
