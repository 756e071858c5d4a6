// The problems that are built on a matmul. Each has the functions that problem.hpp describes
// for a `Matmul`, and its recipes.
#pragma once

#include "core/recipe/recipe.hpp"

namespace ck::core {

/// Leaves the groups that a `GroupedKernel` expects.
Result<GroupedMatmul> simplify(GroupedMatmul problem);
bool writes_nothing(const GroupedMatmul& problem);
void for_each_tensor(GroupedMatmul& problem, const TensorVisitor& visit);
std::string describe(const GroupedMatmul& problem);
/// Converts types that a kernel does not take.
Recipes<GroupedMatmul> recipes_for(const GroupedMatmul& problem, std::byte* workspace);

Result<ComplexMatmul> simplify(ComplexMatmul problem);
bool writes_nothing(const ComplexMatmul& problem);
void for_each_tensor(ComplexMatmul& problem, const TensorVisitor& visit);
std::string describe(const ComplexMatmul& problem);
Recipes<Matmul> recipes_for(const ComplexMatmul& problem, std::byte* workspace);
/// The types of the product that asks the most of a kernel.
MatmulTypes complex_product_types(MatmulTypes types);

/// Afterwards no mode has length 1, no two could merge, and a tensor has stride 0 for a mode that
/// it lacks. If a K mode has length 0, it is the only one, and A and B have no strides.
Result<Contraction> simplify(Contraction problem);
bool writes_nothing(const Contraction& problem);
void for_each_tensor(Contraction& problem, const TensorVisitor& visit);
std::string describe(const Contraction& problem);
Recipes<Matmul> recipes_for(const Contraction& problem, std::byte* workspace);
/// Factors that are rounded need a copy anyway, which then converts them too.
MatmulTypes contraction_product_types(const MatmulTypes& types);

Result<ReducingMatmul> simplify(ReducingMatmul problem);
bool writes_nothing(const ReducingMatmul& problem);
void for_each_tensor(ReducingMatmul& problem, const TensorVisitor& visit);
std::string describe(const ReducingMatmul& problem);
Recipes<Matmul> recipes_for(const ReducingMatmul& problem, std::byte* workspace);

Result<NormalizingMatmul> simplify(NormalizingMatmul problem);
bool writes_nothing(const NormalizingMatmul& problem);
void for_each_tensor(NormalizingMatmul& problem, const TensorVisitor& visit);
std::string describe(const NormalizingMatmul& problem);
Recipes<Matmul> recipes_for(const NormalizingMatmul& problem, std::byte* workspace);
/// Rows are normalised in f32, which would narrow f64 sums.
bool can_be_normalized(const MatmulTypes& types);
MatmulTypes normalizing_product_types(MatmulTypes types);

}  // namespace ck::core
