// The GEMM family: E = epilogue(sum of A B, D0, D1), on tensors whose axes have names. An op
// describes how it differs from a plain GEMM, and `make_op` derives the rest.
#pragma once

#include "ck/tensor_operation/gpu/element/composed_operation.hpp"
#include "ops/op.hpp"

namespace ck::profiler {

using tensor_operation::element_wise::GeluForm;

/// What a D is unless its stride is given.
enum class Operand : std::uint8_t {
    Row,     ///< One row for all, as a bias is. In a convolution, a value for each channel.
    Column,  ///< One column for all: it is column-major.
    Matrix,
    Scales,  ///< Only in a convolution: an f32 for each channel, which requantises.
};

/// What an epilogue reads for one element.
struct Terms {
    double c;
    double d0;
    double d1;
    double d2;
    double d3;
    double d4;
    GeluForm gelu_form;

    double fast_gelu(double x) const;
};

struct Epilogue {
    std::vector<Operand> operands{};
    /// Written apart from the functor, which it checks.
    double (*formula)(const Terms&) = [](const Terms& x) { return x.c; };
    /// The functor's steps, for each `GeluForm`.
    std::array<core::Epilogue, 2> steps{};
    bool has_gelu = false;
    /// About how much it scales a sum by.
    double gain = 1;
};

template <class Functor>
Epilogue epilogue_of(Functor functor, const std::vector<Operand>& operands,
                     double (*formula)(const Terms&)) {
    const core::Epilogue steps = functor.GetSteps().epilogue;
    Epilogue epilogue{.operands = operands, .formula = formula, .steps = {steps, steps}};
    if constexpr (std::is_constructible_v<Functor, GeluForm>) {
        epilogue.has_gelu = true;
        epilogue.steps[1] = Functor(GeluForm::Sigmoid).GetSteps().epilogue;
    }
    return epilogue;
}

/// The weights of the epilogues that have any. They are exact in every type.
inline constexpr float kFirstWeight = 0.75;
inline constexpr float kSecondWeight = -1.5;

/// From sums of i8 back to i8.
inline constexpr float kRequantScale = 0.002F;

inline double relu(double x) { return std::max(x, 0.0); }

/// Throws unless `value` fits the 32 bits of CK's sizes and strides.
index_t to_index(long_index_t value, const std::string& what = "a size");

/// From one row of a row-major matrix to the next, or one column of a column-major one.
index_t leading_stride(const TensorSpec& matrix);

inline bool a_is_row_major(const Arguments& arguments) { return arguments.at("layout") / 2 == 0; }
inline bool b_is_row_major(const Arguments& arguments) { return arguments.at("layout") % 2 == 0; }

/// One problem. Its inputs are A, B, the Ds and then any of the op's own.
struct Gemm {
    Arguments arguments;
    TensorSpec a;
    TensorSpec b;
    std::vector<TensorSpec> ds;
    TensorSpec e;
    core::Epilogue steps;

    index_t m() const { return to_index(e.length('m')); }
    index_t n() const { return to_index(e.length('n')); }
    index_t k() const { return to_index(a.length('k')); }
    index_t stride_a() const { return leading_stride(a); }
    index_t stride_b() const { return leading_stride(b); }
    index_t stride_e() const { return leading_stride(e); }
};

/// An entry of a factory's list, without its type.
struct Offer {
    std::unique_ptr<BaseOperator> op;
    std::unique_ptr<BaseInvoker> invoker;
    std::unique_ptr<BaseArgument> (*make_argument)(BaseOperator&, const Gemm&, const Pointers&);
};

/// One choice of an op's `--type`.
struct Signature {
    std::string word;
    ElementType a;
    ElementType b;
    ElementType d;
    ElementType e;
    /// What A and B are rounded to before they are multiplied, or `Other`.
    ElementType a_compute;
    ElementType b_compute;
    /// In the order of CK's layout codes.
    std::array<std::vector<Offer> (*)(), 4> factories;
};

using Signatures = std::vector<Signature>;

/// The `--type` that chooses among `signatures`.
Parameter type_choice(const Signatures& signatures, const std::string& initial);

Parameter k_parts_parameter();

/// How the elements of A and B meet.
struct Sums {
    /// How many products a sum has, on average.
    double depth;
    /// The sum at an index of E.
    std::function<double(const Pattern& a, const Pattern& b, const Extents&)> at;
};

/// Gives the tensors of `gemm` their precisions and deviations, and makes the problem.
Problem product_problem(Gemm& gemm, const Signature& signature, const Epilogue& epilogue,
                        const Sums& sums);

struct Size {
    char axis;
    Parameter parameter;
};

/// Gives each tensor its strides, in the chosen layout. Its last two axes are a matrix, and the
/// matrices of a batch lie back to back unless their stride is given.
void lay_out_matrices(Gemm& gemm);

struct Shape {
    std::vector<Size> sizes;
    /// The axes of A, of B, and of E and the Ds.
    std::string a = "mk";
    std::string b = "kn";
    std::string e = "mn";
    void (*lay_out)(Gemm&) = lay_out_matrices;
    /// Whether each matrix has a parameter for its stride. If not, it is packed.
    bool takes_strides = true;
    /// Choices of `--layout` after CK's four.
    std::vector<std::string> more_layouts{};
};

Size size(char axis, const char* name, const char* help, index_t initial);
/// `batch`, whose axes come first in every tensor, and then M, N and K.
Shape matrices(std::vector<Size> batch = {});

/// How much of CK's positional form an op has.
enum class Positional : std::uint8_t { None, ToStrides, ToIterations };

struct GemmOp {
    std::string name;
    std::string description;
    Signatures signatures;
    Shape shape = matrices();
    Epilogue epilogue{};
    std::string output = "E";
    std::string initial_type = "f16";
    std::string initial_layout = "rc";
    std::vector<Parameter> options{};
    Positional positional = Positional::None;
    /// Adds to the problem what the op does beyond one product and its epilogue.
    void (*extend)(const Gemm&, Problem&) = nullptr;
    /// Adds to the op the arguments that only it has.
    void (*amend)(const GemmOp&, Op&) = nullptr;
};

Op make_op(const GemmOp& description);

}  // namespace ck::profiler
