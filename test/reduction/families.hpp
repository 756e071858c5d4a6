// The factories under test, behind one interface, so that test bodies need not be templates.
#pragma once

#include "ck/utility/reduction_enums.hpp"
#include "support/instance.hpp"
#include "support/number_type.hpp"
#include "support/spoiler.hpp"

namespace ck::test::reduction {

using List = std::vector<index_t>;

enum Role : int { kX, kD, kGamma, kBeta, kY, kIndices, kMean, kInvStd, kRoleCount };

/// The parameters of every op's `MakeArgumentPointer`. An interface takes those that it has.
struct Arguments {
    List lengths;
    List kept_lengths;
    List dims;
    std::array<List, kRoleCount> strides;
    std::array<void*, kRoleCount> data;
    double alpha;
    double beta;
    double epsilon;
    index_t row_length;

    void remove_tensors() { data = {}; }
    void expose(Spoiler& spoiler);
};

enum class Kind : std::uint8_t { Reduce, Softmax, Normalize };

struct Family {
    std::string name;
    Kind kind;
    /// A shape with fewer is padded with dimensions of length 1.
    int kept_rank;
    int reduced_rank;
    /// Null for a tensor that it lacks.
    std::array<const NumberType*, kRoleCount> types;
    std::vector<Instance> (*instances)();
    std::function<std::unique_ptr<BaseArgument>(const Instance&, const Arguments&)> make_argument;
    ReduceTensorOp op = ReduceTensorOp::ADD;
    /// Of the arithmetic.
    double rounding = 0x1p-23;
    double (*before)(double x, double d) = [](double x, double /*d*/) { return x; };
    double (*after)(double y) = [](double y) { return y; };

    bool is_built() const { return types[kX]->built; }
};

const std::vector<Family>& all_families();
const Family& family_named(std::string_view name);

}  // namespace ck::test::reduction
