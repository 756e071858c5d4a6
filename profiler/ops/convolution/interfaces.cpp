// Convolutions, through the grouped interfaces. Strides decide the layout and an image is a volume
// of depth 1, so one factory serves every layout and rank.
#include "ck/library/tensor_operation_instance/gpu/grouped_convolution_backward_data.hpp"
#include "ck/library/tensor_operation_instance/gpu/grouped_convolution_backward_weight.hpp"
#include "ck/library/tensor_operation_instance/gpu/grouped_convolution_forward.hpp"
#include "ops/convolution/convolution.hpp"
#include "ops/gemm/epilogues.hpp"
#include "ops/gemm/signature.hpp"

namespace ck::profiler {
namespace {

using namespace element_wise;
using XLayout = tensor_layout::convolution::NDHWGC;
using WLayout = tensor_layout::convolution::GKZYXC;
using YLayout = tensor_layout::convolution::NDHWGK;

constexpr index_t kConvolutionRank = 3;

/// The arrays of CK's interfaces.
template <class Index>
class Lists {
  public:
    using Dimensions = std::array<Index, kConvolutionRank + 3>;
    using Spatial = std::array<Index, kConvolutionRank>;

    explicit Lists(const Gemm& gemm) : axes_(spatial_axes(gemm.arguments)) {
        axes_.insert(axes_.begin(), kConvolutionRank - axes_.size(), {});
    }

    static Dimensions lengths(const TensorSpec& tensor) {
        return reordered(tensor, tensor.lengths);
    }
    static Dimensions strides(const TensorSpec& tensor) {
        return reordered(tensor, tensor.strides);
    }
    Spatial steps() const { return spatial(&SpatialAxis::stride); }
    Spatial dilations() const { return spatial(&SpatialAxis::dilation); }
    Spatial left_pads() const { return spatial(&SpatialAxis::left_pad); }
    Spatial right_pads() const { return spatial(&SpatialAxis::right_pad); }

  private:
    /// The group, the image or filter, the channel, and then the spatial axes.
    static Dimensions reordered(const TensorSpec& tensor, const Extents& values) {
        Dimensions result;
        result.fill(1);
        auto place = result.begin();
        for (const char axis :
             "gnkc" + std::string(kInputAxes).append(kFilterAxes).append(kOutputAxes)) {
            const std::size_t found = tensor.axes.find(axis);
            if (found == std::string::npos) continue;
            if (place == result.begin() + 3) place += result.size() - values.size();
            *place++ = std::is_same_v<Index, index_t>
                           ? to_index(values[found], "a length or stride of " + tensor.name)
                           : values[found];
        }
        return result;
    }

    Spatial spatial(long_index_t SpatialAxis::* member) const {
        Spatial result{};
        for (std::size_t i = 0; i < result.size(); ++i)
            result[i] = static_cast<Index>(axes_[i].*member);
        return result;
    }

    SpatialAxes axes_;
};

/// The forward and backward-data interfaces take the same arguments. `functor` is that of A and B.
template <class Ds, class Index>
auto multiple_d_argument(auto& op, const Gemm& g, const Pointers& p, auto a, auto b, auto functor) {
    using L = Lists<Index>;
    const L lists(g);
    return op.MakeArgumentPointer(
        a, b, Ds::addresses(p), p.outputs[0], L::lengths(g.a), L::strides(g.a), L::lengths(g.b),
        L::strides(g.b), Ds::each(g, L::lengths), Ds::each(g, L::strides), L::lengths(g.e),
        L::strides(g.e), lists.steps(), lists.dilations(), lists.left_pads(), lists.right_pads(),
        functor, functor, {g.steps});
}

template <class Ds>
auto forward_argument(auto& op, const Gemm& g, const Pointers& p, auto... factors) {
    return g.arguments.at("index") == 0
               ? multiple_d_argument<Ds, index_t>(op, g, p, factors...)
               : multiple_d_argument<Ds, long_index_t>(op, g, p, factors...);
}

template <template <index_t, class...> class DeviceOp, class ALayout, class ELayout, class Ds,
          class T>
using MultipleDFactory = FactoryOf<
    DeviceOp<kConvolutionRank, ALayout, WLayout, typename Ds::LayoutList, ELayout, typename T::A,
             typename T::B, typename Ds::template TypeList<T>, typename T::E, PassThrough,
             PassThrough, typename Ds::Functor, typename T::template Compute<typename T::A>,
             typename T::template BCompute<typename T::B>>>;

template <class OperandList>
struct Forward {
    using Ds = OperandList;

    template <class, class, class T>
    using Factory =
        MultipleDFactory<device::DeviceGroupedConvFwdMultipleABD, XLayout, YLayout, Ds, T>;

    static auto make_argument(auto& op, const Gemm& g, const Pointers& p) {
        return forward_argument<Ds>(op, g, p, p.inputs[0], p.inputs[1], PassThrough{});
    }
};

struct BiasAndScales : Operands<YLayout, YLayout> {
    template <class T>
    using TypeList = Tuple<typename T::D, float>;
};

/// The inputs are x, w, a second x and a second w.
struct ScaledAndAdded {
    template <class, class, class T, class Pair = Tuple<typename T::A, typename T::A>>
    using Factory = FactoryOf<device::DeviceGroupedConvFwdMultipleABD<
        kConvolutionRank, XLayout, WLayout, Tuple<>, YLayout, Pair, Pair, Tuple<>, typename T::E,
        ScaleAdd, ScaleAdd, Operands<>::Functor>>;

    static auto make_argument(auto& op, const Gemm& g, const Pointers& p) {
        return forward_argument<Operands<>>(op, g, p, std::array{p.inputs[0], p.inputs[2]},
                                            std::array{p.inputs[1], p.inputs[3]},
                                            ScaleAdd{kFirstWeight});
    }
};

void add_second_factors(const Gemm& g, Problem& problem) {
    // The library rounds each factor's sum. Smaller results keep that within the tolerance.
    for (TensorSpec& input : problem.inputs) input.deviation /= 1.5;
    for (TensorSpec second : std::vector(problem.inputs)) {
        second.name += "2";
        problem.inputs.push_back(second);
    }
    const Correlation sums(g.a, g.b, g.e.axes, spatial_axes(g.arguments));
    Output& y = problem.outputs.front();
    y.flops_to_check *= 4;
    y.expected = [sums](Inputs in, const Run& run) {
        return run.map([&](const Extents& index) {
            const auto with = [&](const Pattern& x) {
                return (kFirstWeight * sums.at(x, in[1], index)) + sums.at(x, in[3], index);
            };
            return (kFirstWeight * with(in[0])) + with(in[2]);
        });
    };
}

template <class... DLayouts>
struct BackwardData {
    using Ds = Operands<DLayouts...>;

    template <class, class, class T>
    using Factory =
        MultipleDFactory<device::DeviceGroupedConvBwdDataMultipleD, YLayout, XLayout, Ds, T>;

    static auto make_argument(auto& op, const Gemm& g, const Pointers& p) {
        return multiple_d_argument<Ds, index_t>(op, g, p, p.inputs[0], p.inputs[1], PassThrough{});
    }
};

/// The interface lists x before y, but y's compute type before x's.
struct BackwardWeight {
    template <class, class, class T>
    using Factory = FactoryOf<device::DeviceGroupedConvBwdWeight<
        kConvolutionRank, XLayout, WLayout, YLayout, typename T::B, typename T::E, typename T::A,
        PassThrough, PassThrough, PassThrough, typename T::template Compute<typename T::A>,
        typename T::template BCompute<typename T::B>>>;

    static auto make_argument(auto& op, const Gemm& g, const Pointers& p) {
        using L = Lists<index_t>;
        const L lists(g);
        return op.MakeArgumentPointer(p.inputs[1], p.outputs[0], p.inputs[0], L::lengths(g.b),
                                      L::strides(g.b), L::lengths(g.e), L::strides(g.e),
                                      L::lengths(g.a), L::strides(g.a), lists.steps(),
                                      lists.dilations(), lists.left_pads(), lists.right_pads(), {},
                                      {}, {}, g.arguments.at("k-parts"));
    }
};

template <class... DLayouts>
struct FusedBackwardWeight {
    using Ds = Operands<DLayouts...>;

    template <class, class, class T>
    using Factory = FactoryOf<device::DeviceGroupedConvBwdWeightMultipleD<
        kConvolutionRank, XLayout, WLayout, YLayout, typename Ds::LayoutList, typename T::B,
        typename T::E, typename T::A, typename Ds::template TypeList<T>, PassThrough,
        typename Ds::Functor, PassThrough>>;

    static auto make_argument(auto& op, const Gemm& g, const Pointers& p) {
        using L = Lists<index_t>;
        const L lists(g);
        return op.MakeArgumentPointer(
            p.inputs[1], p.outputs[0], p.inputs[0], Ds::addresses(p), L::lengths(g.b),
            L::strides(g.b), L::lengths(g.e), L::strides(g.e), L::lengths(g.a), L::strides(g.a),
            Ds::each(g, L::lengths), Ds::each(g, L::strides), lists.steps(), lists.dilations(),
            lists.left_pads(), lists.right_pads(), {}, {g.steps}, {}, g.arguments.at("k-parts"));
    }
};

using ForwardOfNoD = Forward<Operands<>>;
using ForwardOfOneD = Forward<Operands<YLayout>>;
using ForwardOfTwoDs = Forward<Operands<YLayout, YLayout>>;
using FiveDs = Forward<Operands<YLayout, YLayout, YLayout, YLayout, YLayout>>;

template <class Interface>
Signature f16_as_bf8_f8() {
    return signature<Interface, half_t, half_t, half_t, half_t, bf8_t, f8_t>("f16_as_bf8_f8");
}

constexpr float kCeiling = 1;
/// Large enough that a random variance of either sign has a root.
constexpr float kBatchnormEpsilon = 4;

double clamp(double x) { return std::clamp<double>(x, 0, kCeiling); }

ConvolutionOp fused(const std::string& name, const std::string& formula, Signatures signatures,
                    Epilogue epilogue) {
    return {.name = "fwd_" + name,
            .description = "y = " + formula,
            .direction = Direction::Forward,
            .signatures = std::move(signatures),
            .epilogue = std::move(epilogue)};
}

ConvolutionOp requantizing(const std::string& name, const std::string& formula, Signature signature,
                           Epilogue epilogue) {
    epilogue.gain = kRequantScale;
    ConvolutionOp op =
        fused(name, formula + ", rounded to i8", {std::move(signature)}, std::move(epilogue));
    op.initial_type = "i8";
    return op;
}

}  // namespace

std::vector<ConvolutionOp> convolutions() {
    using X = const Terms&;
    const std::vector bias{Operand::Row};
    const Epilogue scale = epilogues::scale();
    const Epilogue bilinear = epilogues::bilinear();
    return {
        {.name = "fwd",
         .description = "y = x * w, where * is a convolution",
         .direction = Direction::Forward,
         .signatures = floats_and_i8<ForwardOfNoD>() +
                       Signatures{signature<ForwardOfNoD, f8_t>("f8"),
                                  signature<ForwardOfNoD, bf8_t, bf8_t, f8_t>("bf8_bf8_f8"),
                                  signature<ForwardOfNoD, f8_t, bf8_t, f8_t>("f8_bf8_f8"),
                                  signature<ForwardOfNoD, bf8_t, f8_t, f8_t>("bf8_f8_f8")}},
        {.name = "bwd_data",
         .description = "The gradient of x, from that of y and from w",
         .direction = Direction::BackwardData,
         .signatures =
             floats_and_i8<BackwardData<>>() + Signatures{f16_as_bf8_f8<BackwardData<>>()}},
        {.name = "bwd_weight",
         .description = "The gradient of w, from that of y and from x",
         .direction = Direction::BackwardWeight,
         .signatures = {signature<BackwardWeight, float>("f32"),
                        signature<BackwardWeight, half_t>("f16"),
                        signature<BackwardWeight, bhalf_t, bhalf_t, float>("bf16_bf16_f32"),
                        f16_as_bf8_f8<BackwardWeight>(), signature<BackwardWeight, int8_t>("i8"),
                        signature<BackwardWeight, bhalf_t>("bf16")}},
        fused("bias_relu", "Relu(x * w + bias)", floats<ForwardOfOneD>(), epilogues::add_relu()),
        fused("add_bias_relu", "Relu(x * w + residual + bias)", floats<ForwardOfTwoDs>(),
              epilogue_of(ScaleAddScaleAddRelu{}, {Operand::Matrix, Operand::Row},
                          [](X x) { return relu(x.c + x.d0 + x.d1); })),
        fused("bias_relu_add", "Relu(x * w + bias) + residual", floats<ForwardOfTwoDs>(),
              epilogues::add_relu_add()),
        fused("clamp", "x * w, limited to [0, 1]", floats<ForwardOfNoD>(),
              epilogue_of(Clamp{0, kCeiling}, {}, [](X x) { return clamp(x.c); })),
        fused("bias_clamp", "x * w + bias, limited to [0, 1]", floats<ForwardOfOneD>(),
              epilogue_of(AddClamp{0, kCeiling}, bias, [](X x) { return clamp(x.c + x.d0); })),
        fused("bias_bnorm_clamp", "Batchnorm(x * w + bias), limited to [0, 1]", floats<FiveDs>(),
              epilogue_of(BiasNormalizeInInferClamp{0, kCeiling, kBatchnormEpsilon},
                          std::vector(FiveDs::Ds::kCount, Operand::Row),
                          [](X x) {
                              const double normal =
                                  (x.c + x.d0 - x.d1) / std::sqrt(x.d2 + kBatchnormEpsilon);
                              return clamp((normal * x.d3) + x.d4);
                          })),
        fused("scale", "0.75 x * w", floats_and_i8<ForwardOfNoD>(), scale),
        fused("bilinear", "0.75 x * w - 1.5 residual", floats_and_i8<ForwardOfOneD>(), bilinear),
        {.name = "fwd_scaleadd_ab",
         .description = "y = (0.75 x + x2) * (0.75 w + w2)",
         .direction = Direction::Forward,
         .signatures = floats<ScaledAndAdded>(),
         .extend = add_second_factors},
        requantizing("requant", "0.002 Relu(x * w)", signature<ForwardOfNoD, int8_t>("i8"),
                     epilogues::requant()),
        requantizing("bias_requant", "0.002 Relu(x * w + bias), with the bias in i32",
                     signature<ForwardOfOneD, int8_t, int8_t, int8_t, std::int32_t>("i8"),
                     epilogues::add_requant()),
        requantizing("requant_per_channel", "scale Relu(x * w), with a scale for each channel",
                     signature<ForwardOfOneD, int8_t, int8_t, int8_t, float>("i8"),
                     epilogue_of(Activation_Mul2_Clamp<Relu>(Relu{}), {Operand::Scales},
                                 [](X x) { return x.d0 * relu(x.c); })),
        requantizing(
            "bias_requant_per_channel", "scale Relu(x * w + bias)",
            signature<Forward<BiasAndScales>, int8_t, int8_t, int8_t, std::int32_t>("i8"),
            epilogue_of(Add_Activation_Mul2_Clamp<Relu>(Relu{}), {Operand::Row, Operand::Scales},
                        [](X x) { return x.d1 * relu(x.c + x.d0); })),
        {"bwd_data_scale", "0.75 of the gradient of x", Direction::BackwardData,
         floats<BackwardData<>>(), scale},
        {"bwd_data_bilinear", "0.75 of the gradient of x - 1.5 residual", Direction::BackwardData,
         floats<BackwardData<XLayout>>(), bilinear},
        {"bwd_weight_scale", "0.75 of the gradient of w", Direction::BackwardWeight,
         floats<FusedBackwardWeight<>>(), scale},
        {"bwd_weight_bilinear", "0.75 of the gradient of w - 1.5 residual",
         Direction::BackwardWeight, floats<FusedBackwardWeight<WLayout>>(), bilinear},
    };
}

}  // namespace ck::profiler
