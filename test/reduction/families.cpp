#include "reduction/families.hpp"

#include "ck/library/tensor_operation_instance/gpu/elementwise_normalization.hpp"
#include "ck/library/tensor_operation_instance/gpu/normalization_fwd_swish.hpp"
#include "ck/library/tensor_operation_instance/gpu/reduce/reduce.hpp"
#include "ck/library/tensor_operation_instance/gpu/softmax.hpp"

namespace ck::test::reduction {
namespace {

namespace device = tensor_operation::device;
using namespace tensor_operation::element_wise;
using enum ReduceTensorOp;
using std::int32_t;
using std::int8_t;

template <class T>
const NumberType* type_of() {
    return &number_type(core::kElementType<T>);
}

/// `make(op, arguments)` calls the op's `MakeArgumentPointer`.
template <class Op, class Make>
auto binder(Make make) {
    return [make](const Instance& instance, const Arguments& given) {
        return make(static_cast<Op&>(*instance.op), given);
    };
}

template <std::size_t kSize>
std::array<index_t, kSize> array_of(const List& list) {
    std::array<index_t, kSize> array{};
    std::copy_n(list.begin(), std::min(kSize, list.size()), array.begin());
    return array;
}

template <ReduceTensorOp kOp, class X, class Sum, class Y = X, bool kIndexed = false,
          int kReduced = 4>
Family reduce(const char* name) {
    using Unary = reduce_unary_operator<kOp, true, true>;
    using Op =
        device::DeviceReduce<X, Sum, Y, 8, kReduced, typename reduce_binary_operator<kOp>::opType,
                             typename Unary::InElementwiseOperation,
                             typename Unary::AccElementwiseOperation, kIndexed, kIndexed>;
    const auto make = [](Op& op, const Arguments& given) {
        const auto [in_op, acc_op] = Unary::GetElementwiseOperator(given.row_length);
        return op.MakeArgumentPointer(
            array_of<8>(given.lengths), array_of<8>(given.strides[kX]),
            array_of<Op::NumOutDim>(given.kept_lengths), array_of<Op::NumOutDim>(given.strides[kY]),
            array_of<kReduced>(given.dims), given.alpha, given.beta, given.data[kX], nullptr,
            given.data[kY], given.data[kIndices], in_op, acc_op);
    };
    Family family{name,           Kind::Reduce,       8 - kReduced,     kReduced,
                  {type_of<X>()}, instances_from<Op>, binder<Op>(make), kOp};
    family.types[kY] = type_of<Y>();
    if (kIndexed) family.types[kIndices] = type_of<int32_t>();
    if (is_same_v<Sum, double> || is_same_v<Sum, int32_t>) family.rounding = 0x1p-52;
    return family;
}

template <class X, class Y = X>
Family softmax(const char* name) {
    using Op = device::DeviceSoftmax<X, float, Y, PassThrough, PassThrough, 8, 4>;
    const auto make = [](Op& op, const Arguments& given) {
        return op.MakeArgumentPointer(given.lengths, given.strides[kX], given.dims, given.alpha,
                                      given.beta, given.data[kX], given.data[kY], {}, {});
    };
    Family family{name, Kind::Softmax, 4, 4, {type_of<X>()}, instances_from<Op>, binder<Op>(make)};
    family.types[kY] = type_of<Y>();
    return family;
}

template <class X, class Weight = X, class Y = X, class Saved = Weight, class YOp = PassThrough>
Family normalization(const char* name, YOp y_op = {}, double (*after)(double) = nullptr) {
    using Op = device::DeviceNormalizationFwd<X, Weight, Weight, Y, Saved, YOp, 8, 4>;
    const auto make = [y_op](Op& op, const Arguments& given) {
        const auto& [strides, data] = std::tie(given.strides, given.data);
        return op.MakeArgumentPointer(given.lengths, strides[kX], strides[kGamma], strides[kBeta],
                                      strides[kY], strides[kMean], strides[kInvStd], given.dims,
                                      given.epsilon, data[kX], data[kGamma], data[kBeta], data[kY],
                                      data[kMean], data[kInvStd], y_op);
    };
    Family family{name,
                  Kind::Normalize,
                  4,
                  4,
                  {type_of<X>(), nullptr, type_of<Weight>(), type_of<Weight>(), type_of<Y>(),
                   nullptr, type_of<Saved>(), type_of<Saved>()},
                  instances_from<Op>,
                  binder<Op>(make)};
    if (after != nullptr) family.after = after;
    return family;
}

template <class X, class D, class XOp>
Family elementwise_normalization(const char* name, XOp x_op, double (*before)(double, double)) {
    using Op =
        device::DeviceElementwiseNormalization<Tuple<X, D>, X, X, float, X, XOp, PassThrough, 8, 4>;
    const auto make = [x_op](Op& op, const Arguments& given) {
        const auto& [strides, data] = std::tie(given.strides, given.data);
        return op.MakeArgumentPointer(given.lengths, {strides[kX], strides[kD]}, strides[kGamma],
                                      strides[kBeta], strides[kY], given.dims, given.epsilon,
                                      {data[kX], data[kD]}, data[kGamma], data[kBeta], data[kY],
                                      x_op, {});
    };
    Family family{name,
                  Kind::Normalize,
                  4,
                  4,
                  {type_of<X>(), type_of<D>(), type_of<X>(), type_of<X>(), type_of<X>()},
                  instances_from<Op>,
                  binder<Op>(make)};
    family.before = before;
    return family;
}

struct GeluTimes40 : Composed<GeluTimes40> {
    constexpr auto GetSteps() const { return Gelu{}.GetSteps().scale(40); }
};

double swish(double y) { return y / (1 + std::exp(-1.5 * y)); }
double gelu_times_40(double y) { return 20 * y * std::erfc(-y / std::sqrt(2.0)); }

}  // namespace

void Arguments::expose(Spoiler& spoiler) {
    for (List* list : {&lengths, &kept_lengths, &dims, &strides[kX], &strides[kD], &strides[kGamma],
                       &strides[kY], &strides[kMean]}) {
        spoiler.add_length_of(*list);
        for (index_t& number : *list) spoiler.add(number);
    }
}

const std::vector<Family>& all_families() {
    static const std::vector kFamilies{
        reduce<ADD, float, float>("add_f32"),
        reduce<ADD, half_t, float>("add_f16"),
        reduce<ADD, int8_t, int32_t>("add_i8"),
        reduce<ADD, int8_t, int32_t, int32_t>("add_i8_to_i32"),
        reduce<ADD, int32_t, int32_t>("add_i32"),
        reduce<ADD, half_t, float, float, false, 8>("add_everything_f16_to_f32"),
        reduce<MUL, float, float>("mul_f32"),
        reduce<AVG, bhalf_t, float>("avg_bf16"),
        reduce<AVG, float, double, float, false, 1>("avg_rank_7_f32_in_f64"),
        reduce<AVG, int8_t, int32_t>("avg_i8"),
        reduce<NORM1, half_t, float, float>("norm1_f16_to_f32"),
        reduce<NORM2, float, float>("norm2_f32"),
        reduce<NORM2, double, double>("norm2_f64"),
        reduce<MIN, half_t, half_t>("min_f16"),
        reduce<MAX, int8_t, int8_t>("max_i8"),
        reduce<MAX, double, double>("max_f64"),
        reduce<AMAX, float, float>("amax_f32"),
        reduce<MIN, double, double, double, true>("indexed_min_f64"),
        reduce<MIN, int8_t, int8_t, int8_t, true>("indexed_min_i8"),
        reduce<MAX, float, float, float, true>("indexed_max_f32"),
        reduce<MAX, half_t, half_t, half_t, true, 7>("indexed_max_of_7_f16"),
        reduce<AMAX, bhalf_t, float, bhalf_t, true>("indexed_amax_bf16"),
        softmax<float>("softmax_f32"),
        softmax<half_t>("softmax_f16"),
        softmax<bhalf_t>("softmax_bf16"),
        softmax<half_t, float>("softmax_f16_to_f32"),
        normalization<float>("norm_f32"),
        normalization<half_t>("norm_f16"),
        normalization<bhalf_t, bhalf_t, bhalf_t, float>("norm_bf16"),
        normalization<float, half_t, half_t>("norm_f32_to_f16"),
        normalization<half_t, float, half_t>("norm_swish_f16_by_f32", Swish(1.5F), swish),
        normalization<float>("norm_swish_f32", Swish(1.5F), swish),
        normalization<half_t, half_t, int8_t>("norm_gelu_f16_to_i8", GeluTimes40(), gelu_times_40),
        normalization<float, bhalf_t, f8_t>("norm_f32_to_f8"),
        elementwise_normalization<half_t, half_t>("add_norm_f16", Add(),
                                                  [](double x, double d) { return x + d; }),
        elementwise_normalization<float, float>("subtract_norm_f32", Subtract(),
                                                [](double x, double d) { return x - d; }),
        elementwise_normalization<float, bhalf_t>("bilinear_norm_f32_and_bf16", Bilinear(2, 0.5F),
                                                  [](double x, double d) { return 2 * x + d / 2; }),
    };
    return kFamilies;
}

const Family& family_named(std::string_view name) {
    return all_families().at(std::ranges::find(all_families(), name, &Family::name) -
                             all_families().begin());
}

}  // namespace ck::test::reduction
