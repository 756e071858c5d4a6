// The signatures of the convolutions.
#pragma once

#include "support/family.hpp"
#include "support/spoiler.hpp"

namespace ck::test::conv {

enum class Direction : std::uint8_t { Forward, BackwardData, BackwardWeight };

const char* name_of(Direction direction);

enum Dimension : int { kG, kN, kC, kD, kH, kW, kRank };

/// The parameters of every interface's `MakeArgumentPointer`. An interface takes those that it has.
struct Arguments {
    struct Tensor {
        void* data = nullptr;
        /// What ScaleAdd adds to an input.
        const void* addend = nullptr;
        std::array<long_index_t, kRank> lengths{};
        std::array<long_index_t, kRank> strides{};
    };
    /// For D, H and W.
    using Spatial = std::array<long_index_t, 3>;

    Tensor x{};
    Tensor w{};
    Tensor y{};
    std::array<Tensor, 5> ds{};
    Spatial steps{};
    Spatial dilations{};
    Spatial left_pads{};
    Spatial right_pads{};
    index_t k_parts = 1;
    bool long_indices = false;

    void remove_tensors() {
        for (Tensor* tensor : {&x, &w, &y}) tensor->addend = tensor->data = nullptr;
        for (Tensor& d : ds) d.data = nullptr;
    }

    void expose(Spoiler& spoiler);
};

/// The scales of ScaleAdd on A and on B.
inline constexpr std::array kInputScales{2.0F, -0.5F};

/// What an interface and its template arguments say of the tensors. A and B are x and w, y and w,
/// or y and x.
struct Signature {
    using ElementType = core::ElementType;

    Direction direction;
    int rank;
    /// The name of x's tag.
    const char* layout;
    ElementType a;
    ElementType b;
    /// Those that it has come first.
    std::array<ElementType, 5> ds{};
    ElementType e;
    /// What A and B are rounded to.
    ElementType a_compute = a;
    ElementType b_compute = b;
    /// Whether A and B are each ScaleAdd of two tensors.
    bool has_addends = false;
    /// Bit i is set if D i can only be, or is tagged as, one value for each channel.
    unsigned per_channel_ds = 0;
    /// An ungrouped interface takes one group, and packed tensors.
    bool is_grouped = true;
    /// Whether its functor is `AnySteps`.
    bool is_general = false;

    std::size_t d_count() const;
    /// Whether DTYPES holds the types that are multiplied.
    bool is_built() const;
    /// Such as "fwd NHWGC AddClamp f16*f16,f16>f16": the types are A's, B's, any Ds' and E's.
    std::string name_with(const Functor& functor) const;
};

using Family = FamilyOf<Signature, Arguments>;
using Families = std::vector<const Family*>;

// These call no factory. A family belongs to the type of its A.

/// The families of a few 3-D signatures that take their functor as data, and so any problem.
Families general_families(Direction direction, const NumberType& type);
/// Throws if there is none with the functor of this name.
const Family& general_family(Direction direction, const NumberType& type,
                             const std::string& functor);

/// The signatures that CK's clients ask for.
Families listed_families(Direction direction, const NumberType& type);
/// The first of them whose name begins so. Throws if there is none.
const Family& listed_family(const NumberType& type, const std::string& name);

}  // namespace ck::test::conv
