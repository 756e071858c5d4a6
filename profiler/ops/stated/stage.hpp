// Turns a problem of the library, which has any strides and steps, into one of the profiler:
// tensors to make, and a formula in f64 for each output.
#pragma once

#include "ck/core/tuning.hpp"
#include "problem/problem.hpp"
#include "problem/rows.hpp"

namespace ck::profiler {

/// An exact result, and how far a right kernel's arithmetic may have strayed from it. Steps of any
/// kind may magnify that, and an element whose error then nears the tolerance is not checked.
struct Value {
    double exact;
    double error = 0;
};

std::vector<double> exact_values(const std::vector<Value>& values);

/// An element at an index whose axes the formula knows.
using Formula = std::function<Value(Inputs, const Extents&)>;

/// One of a problem's inputs.
struct Source {
    TensorSpec tensor;
    std::size_t ordinal;

    double at(Inputs inputs, const Extents& index, std::string_view axes) const {
        return inputs[ordinal].at(tensor.offset(index, axes));
    }
};

/// Steps, with the inputs that they read.
class Steps {
  public:
    /// `operand(d)` stages D number d, if it is read. `noise` is the arithmetic's relative error.
    Steps(const core::Epilogue& epilogue, double noise,
          const std::function<Source(int d)>& operand = {});

    bool is_empty() const { return epilogue_.count == 0; }
    Value apply(Value x, Inputs inputs, const Extents& index, std::string_view axes) const;
    /// For operands that have x's strides.
    double apply_at(double x, Inputs inputs, long_index_t offset) const;
    /// The size of the results for an x of about this size.
    double magnitude(double x) const;

  private:
    using Operands = std::array<double, core::kMaxOperands>;

    double evaluate(double x, const Operands& operands, double operand_scale) const;

    core::Epilogue epilogue_;
    double noise_;
    std::vector<Source> operands_;
};

/// The relative error of a few operations on the way to a result of this type.
double noise_of(ElementType result);

/// A standard deviation for an input whose values matter little.
double usual_deviation(ElementType type);

/// A tensor of such values, which has no axes yet.
TensorSpec typed(const std::string& name, ElementType type);

/// Of the host, for each value that it reads by its index.
inline constexpr double kFlopsToRead = 50;

/// What is known of an output besides its formula.
struct Check {
    /// As those of `Output`.
    double flops;
    double magnitude;
};

/// Collects the tensors. Each `address` is a pointer in the library's problem, which says how the
/// tensor is aligned, and which is aimed at the tensor whenever an argument is made.
struct Stage {
    Source add_input(TensorSpec tensor, const void* const& address);
    /// One with no elements is left out.
    void add_output(TensorSpec tensor, void* const& address, const Formula& formula, Check check);

    void aim(const Pointers& pointers) const;

    Problem problem{};
    std::vector<const void**> input_addresses{};
    std::vector<void**> output_addresses{};
};

/// The problem must be valid, and outlive the stage.
void add_tensors(Stage& stage, core::Matmul& problem);
void add_tensors(Stage& stage, core::GroupedMatmul& problem);
void add_tensors(Stage& stage, core::ComplexMatmul& problem);
void add_tensors(Stage& stage, core::Contraction& problem);
void add_tensors(Stage& stage, core::ReducingMatmul& problem);
void add_tensors(Stage& stage, core::NormalizingMatmul& problem);
void add_tensors(Stage& stage, core::Convolution& problem);
void add_tensors(Stage& stage, core::Reduction& problem);
void add_tensors(Stage& stage, core::Map& problem);
void add_tensors(Stage& stage, core::Window& problem);

/// Appends an axis.
void extend(TensorSpec& tensor, char axis, long_index_t length, long_index_t stride);

/// What a normalisation needs to know of a row.
struct Moments : Statistics {
    Moments(const std::vector<Value>& row, double epsilon);

    /// (x - mean) / deviation * gamma + beta
    Value normalized(Value x, double gamma, double beta) const;

    double mean_error = 0;
    /// Then x is the mean, whatever its error.
    bool is_of_one_value;
};

/// `make(inputs, index)`, which is computed once for all the indices that have one `row_of(index)`.
template <class RowOf, class Make>
auto once_a_row(const RowOf& row_of, const Make& make) {
    using Made = std::invoke_result_t<Make, Inputs, const Extents&>;
    return [=, made = std::make_shared<std::map<long_index_t, Made>>()](Inputs inputs,
                                                                        const Extents& index) {
        const long_index_t row = row_of(index);
        if (!made->contains(row)) made->emplace(row, make(inputs, index));
        return made->at(row);
    };
}

}  // namespace ck::profiler
