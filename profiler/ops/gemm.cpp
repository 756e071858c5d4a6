#include "ops/gemm.hpp"

#include <numbers>
#include <sstream>

#include "ck/library/tensor_operation_instance/gpu/gemm.hpp"
#include "ck/library/tensor_operation_instance/gpu/gemm_multiple_d.hpp"
#include "common/pattern.hpp"

namespace ck::profiler {
namespace {

namespace device = tensor_operation::device;
namespace element_wise = tensor_operation::element_wise;
using element_wise::PassThrough;
using Row = tensor_layout::gemm::RowMajor;
using Column = tensor_layout::gemm::ColumnMajor;

/// In the order of CK's codes.
constexpr std::array kTypes{ElementType::F32, ElementType::F16, ElementType::BF16, ElementType::I8,
                            core::kElementType<f8_t>};

/// The factory's list. `make_argument(op, pointers)` calls `MakeArgumentPointer`.
template <class DeviceOp, class MakeArgument>
std::vector<Instance> erase_types(const MakeArgument& make_argument) {
    std::vector<Instance> instances;
    for (auto& op : device::instance::DeviceOperationInstanceFactory<DeviceOp>::GetInstances()) {
        Instance& instance = instances.emplace_back();
        instance.invoker = op->MakeInvokerPointer();
        instance.make_argument = [make_argument, typed = op.get()](const Pointers& pointers) {
            return make_argument(*typed, pointers);
        };
        instance.op = std::unique_ptr<BaseOperator>(std::move(op));
    }
    return instances;
}

template <class T, class ALayout, class BLayout>
std::vector<Instance> plain_instances(const Gemm& g) {
    using DeviceOp =
        device::DeviceGemm<ALayout, BLayout, Row, T, T, T, PassThrough, PassThrough, PassThrough>;
    return erase_types<DeviceOp>([g](DeviceOp& op, const Pointers& p) {
        return op.MakeArgumentPointer(p.inputs[0], p.inputs[1], p.output, g.m, g.n, g.k, g.stride_a,
                                      g.stride_b, g.stride_e, {}, {}, {});
    });
}

template <class T, std::size_t>
using Repeated = T;

template <class T, class ALayout, class BLayout, class Functor, std::size_t... kDs>
std::vector<Instance> fused_instances(const Gemm& g) {
    using DeviceOp = device::DeviceGemmMultipleD<ALayout, BLayout, Tuple<Repeated<Row, kDs>...>,
                                                 Row, T, T, Tuple<Repeated<T, kDs>...>, T,
                                                 PassThrough, PassThrough, Functor>;
    return erase_types<DeviceOp>([g](DeviceOp& op, const Pointers& p) {
        return op.MakeArgumentPointer(p.inputs[0], p.inputs[1], {p.inputs[2 + kDs]...}, p.output,
                                      g.m, g.n, g.k, g.stride_a, g.stride_b, {g.stride_ds[kDs]...},
                                      g.stride_e, {}, {}, Functor(g.gelu_form));
    });
}

template <class T, class ALayout, class BLayout>
std::vector<Instance> instances_in_layout(const Gemm& g) {
    if (!g.has_gelu) return plain_instances<T, ALayout, BLayout>(g);
    switch (g.stride_ds.size()) {
        case 0: return fused_instances<T, ALayout, BLayout, element_wise::FastGelu>(g);
        case 1: return fused_instances<T, ALayout, BLayout, element_wise::AddFastGelu, 0>(g);
        default: return fused_instances<T, ALayout, BLayout, element_wise::AddAddFastGelu, 0, 1>(g);
    }
}

template <class T>
std::vector<Instance> instances_of_type(const Gemm& g) {
    if (g.a_is_row_major) {
        return g.b_is_row_major ? instances_in_layout<T, Row, Row>(g)
                                : instances_in_layout<T, Row, Column>(g);
    }
    return g.b_is_row_major ? instances_in_layout<T, Column, Row>(g)
                            : instances_in_layout<T, Column, Column>(g);
}

Extents strides_of(bool is_row_major, index_t stride) {
    return is_row_major ? Extents{stride, 1} : Extents{1, stride};
}

double fast_gelu(double x, GeluForm form) {
    if (form == GeluForm::Sigmoid) return x / (1 + std::exp(-1.702 * x));
    const double inner = std::sqrt(2 / std::numbers::pi) * (x + (0.044715 * x * x * x));
    return x * (1 + std::tanh(inner)) / 2;
}

struct Epilogue {
    int d_count;
    bool has_gelu;

    /// CK calls the output of a plain GEMM C.
    std::string output_stride() const { return has_gelu ? "stride-e" : "stride-c"; }
};

Gemm read_gemm(const Arguments& arguments, Epilogue epilogue) {
    const auto stride = [&](const std::string& name, const char* packed) {
        return arguments.at(arguments.at(name) < 0 ? packed : name);
    };
    const bool a_is_row_major = arguments.at("layout") / 2 == 0;
    const bool b_is_row_major = arguments.at("layout") % 2 == 0;
    Gemm gemm{
        .type = kTypes.at(arguments.at("type")),
        .a_is_row_major = a_is_row_major,
        .b_is_row_major = b_is_row_major,
        .m = arguments.at("m"),
        .n = arguments.at("n"),
        .k = arguments.at("k"),
        .stride_a = stride("stride-a", a_is_row_major ? "k" : "m"),
        .stride_b = stride("stride-b", b_is_row_major ? "n" : "k"),
        .stride_ds = {},
        .stride_e = stride(epilogue.output_stride(), "n"),
        .has_gelu = epilogue.has_gelu,
        .gelu_form = epilogue.has_gelu ? static_cast<GeluForm>(arguments.at("gelu")) : GeluForm{},
    };
    for (int d = 0; d < epilogue.d_count; ++d) {
        gemm.stride_ds.push_back(stride("stride-d" + std::to_string(d), "n"));
    }
    if (gemm.m > 1 && gemm.stride_e < gemm.n) {
        throw std::runtime_error(epilogue.output_stride() + " is " + std::to_string(gemm.stride_e) +
                                 ", so the output's rows of " + std::to_string(gemm.n) +
                                 " would overlap: give at least that, or -1");
    }
    return gemm;
}

Op gemm_op(std::string name, std::string description, Epilogue epilogue) {
    Op op{
        .name = std::move(name),
        .description = std::move(description),
        .parameters = {{.name = "type",
                        .help = "Type of every tensor",
                        .initial = 1,
                        .words = {"f32", "f16", "bf16", "i8", "f8"}},
                       {.name = "layout",
                        .help = "A and B, row-major or column-major",
                        .initial = 1,
                        .words = {"rr", "rc", "cr", "cc"}}},
        .positional_counts = {},
        .shape = {"m", "n", "k"},
        .make_problem =
            [epilogue](const Arguments& arguments) {
                return std::make_unique<GemmProblem>(read_gemm(arguments, epilogue));
            },
    };
    const auto add = [&](const std::vector<Parameter>& more) {
        op.parameters.insert(op.parameters.end(), more.begin(), more.end());
    };
    const auto add_stride = [&](const std::string& stride, index_t initial) {
        add({{.name = stride,
              .help = "In elements; negative means packed",
              .initial = initial,
              .minimum = std::numeric_limits<index_t>::min()}});
    };

    add(run_parameters());
    add({{.name = "m", .help = "Rows of A and of the output", .initial = 1024, .minimum = 1},
         {.name = "n", .help = "Columns of B and of the output", .initial = 1024, .minimum = 1},
         {.name = "k", .help = "Columns of A and rows of B", .initial = 1024, .minimum = 1}});
    add_stride("stride-a", -1);
    add_stride("stride-b", -1);
    if (epilogue.d_count > 0) add_stride("stride-d0", 0);  // A bias.
    if (epilogue.d_count > 1) add_stride("stride-d1", -1);
    add_stride(epilogue.output_stride(), -1);
    op.positional_counts.push_back(op.parameters.size());

    if (epilogue.has_gelu) {
        add(effort_parameters(StreamConfig{}.cold_niters_, StreamConfig{}.nrepeat_));
        add({{.name = "gelu",
              .help = "Form of FastGelu",
              .initial = 0,
              .words = {"tanh", "sigmoid"}}});
    } else {
        op.positional_counts.push_back(op.parameters.size() + 2);  // With warmup and iterations.
        add(effort_parameters(1, 10));
    }
    return op;
}

}  // namespace

std::vector<TensorSpec> GemmProblem::inputs() const {
    const Gemm& g = gemm_;
    std::vector<TensorSpec> tensors{
        {"A", g.type, {g.m, g.k}, strides_of(g.a_is_row_major, g.stride_a)},
        {"B", g.type, {g.k, g.n}, strides_of(g.b_is_row_major, g.stride_b), 1 / std::sqrt(g.k)},
    };
    for (std::size_t d = 0; d < g.stride_ds.size(); ++d) {
        tensors.push_back({"D" + std::to_string(d), g.type, {g.m, g.n}, {g.stride_ds[d], 1}, 0.5});
    }
    return tensors;
}

TensorSpec GemmProblem::output() const {
    return {gemm_.has_gelu ? "E" : "C", gemm_.type, {gemm_.m, gemm_.n}, {gemm_.stride_e, 1}};
}

std::vector<Instance> GemmProblem::instances() const {
    switch (gemm_.type) {
        case ElementType::F16: return instances_of_type<half_t>(gemm_);
        case ElementType::BF16: return instances_of_type<bhalf_t>(gemm_);
        case ElementType::F32: return instances_of_type<float>(gemm_);
        default: return {};
    }
}

double GemmProblem::expected(std::span<const Pattern> inputs, const Extents& index) const {
    const long_index_t row = index[0];
    const long_index_t column = index[1];
    const Extents a = strides_of(gemm_.a_is_row_major, gemm_.stride_a);
    const Extents b = strides_of(gemm_.b_is_row_major, gemm_.stride_b);
    double x = dot(inputs[0].walk(row * a[0], a[1]), inputs[1].walk(column * b[1], b[0]), gemm_.k);
    for (std::size_t d = 0; d < gemm_.stride_ds.size(); ++d) {
        x += inputs[2 + d].at((row * gemm_.stride_ds[d]) + column);
    }
    return gemm_.has_gelu ? fast_gelu(x, gemm_.gelu_form) : x;
}

std::string GemmProblem::summary_heading() const {
    const Gemm& g = gemm_;
    if (g.has_gelu) return Problem::summary_heading();
    std::ostringstream heading;
    heading << "Best Perf for datatype = " << core::facts_of(g.type).name
            << " ALayout =  " << (g.a_is_row_major ? Row::name : Column::name)
            << " BLayout =  " << (g.b_is_row_major ? Row::name : Column::name) << " M = " << g.m
            << " N = " << g.n << " K = " << g.k << " StrideA = " << g.stride_a
            << " StrideB = " << g.stride_b << " StrideC = " << g.stride_e << " : ";
    return heading.str();
}

void add_gemm_ops(std::vector<Op>& ops) {
    ops.push_back(gemm_op("gemm", "C = A B", {.d_count = 0, .has_gelu = false}));
    ops.push_back(gemm_op("gemm_fastgelu", "E = FastGelu(A B)", {.d_count = 0, .has_gelu = true}));
    ops.push_back(
        gemm_op("gemm_add_fastgelu", "E = FastGelu(A B + D0)", {.d_count = 1, .has_gelu = true}));
    ops.push_back(gemm_op("gemm_add_add_fastgelu", "E = FastGelu(A B + D0 + D1)",
                          {.d_count = 2, .has_gelu = true}));
}

}  // namespace ck::profiler
