// Which calls of a functor compile. A wrong one here fails the build.
#include "support/functors.hpp"
#include "unit/short_names.hpp"

namespace ck::test {
namespace {

using I32 = std::int32_t;

template <class Functor, class Y, class... Xs>
constexpr bool kTakes = std::is_invocable_v<const Functor&, Y&, const Xs&...>;

/// Whether any kind of functor takes a T in any place.
template <class T>
constexpr bool kIsTaken =
    kTakes<op::Add, T, float, float> || kTakes<op::Add, float, T, float> ||
    kTakes<op::Add, float, float, T> || kTakes<op::Max, T, float, float> ||
    kTakes<op::Max, float, float, T> || kTakes<op::PassThrough, T, float> ||
    kTakes<op::PassThrough, float, T> || kTakes<op::ScaleScaleRelu, float, T> ||
    kTakes<op::RequantReluRequant, I8, T> || kTakes<op::UnaryTypeConvert<float, T>, float, T>;

enum Unscoped { kOne = 1 };

struct ConvertsToFloat {
    operator float() const { return 1; }
};

static_assert(kIsTaken<std::uint8_t> && kIsTaken<std::int64_t>);
static_assert(!kIsTaken<bool> && !kIsTaken<char> && !kIsTaken<long double>);
static_assert(!kIsTaken<float*> && !kIsTaken<bhalf16_t>);
static_assert(!kIsTaken<Unscoped> && !kIsTaken<ConvertsToFloat>);

// The output can be written, and no input is missing or left over.
static_assert(!kTakes<op::Relu, const float, float>);
static_assert(!kTakes<op::Add, float, float> && !kTakes<op::Add, float, float, float, float>);
static_assert(!kTakes<op::Max, float, float> && !kTakes<op::Gelu, float, float, float>);

// A copy converts nothing, so it takes any type.
static_assert(kTakes<op::PassThrough, bhalf16_t, bhalf16_t> && kTakes<op::PassThrough, bool, bool>);

using HalfToFloat = op::UnaryTypeConvert<float, half_t>;
static_assert(kTakes<HalfToFloat, float, half_t>);
static_assert(!kTakes<HalfToFloat, float, double> && !kTakes<HalfToFloat, double, half_t>);

using Requantize = op::Activation_Mul_Clamp<op::Relu>;
static_assert(kTakes<Requantize, I8, I32> && kTakes<Requantize, I32, I32>);
static_assert(kTakes<Requantize, I8, float> && kTakes<Requantize, float, float>);
static_assert(!kTakes<Requantize, float, I32> && !kTakes<Requantize, half_t, half_t>);
static_assert(!kTakes<Requantize, std::uint8_t, I32> && !kTakes<Requantize, bhalf_t, I32>);
static_assert(!kTakes<Requantize, f8_t, I32> && !kTakes<Requantize, I8, I32, I32>);

using PerChannel = op::Add_Activation_Mul2_Clamp<op::Relu>;
static_assert(kTakes<PerChannel, I8, I32, I32, float> &&
              kTakes<PerChannel, float, float, float, float>);
static_assert(!kTakes<PerChannel, I8, I32, float, float>,
              "the bias of an integer sum is an integer");
static_assert(!kTakes<PerChannel, I8, I32, I32, I32>, "a scale is no integer");

// A functor can be a prebuilt epilogue only if all of its parts are made of steps.
static_assert(op::kOperandsOf<PerChannel> == 2 && op::kOperandsOf<op::ScaleScaleRelu> == 0);
struct Opaque {};
static_assert(op::kOperandsOf<op::Activation_Mul_Clamp<Opaque>> == -1);
static_assert(op::kOperandsOf<op::UnaryCombinedOp<op::Scale, Opaque>> == -1);
static_assert(op::kIsEpilogue<op::BiasNormalizeInInferClamp> && op::kIsEpilogue<op::PassThrough>);
static_assert(!op::kIsEpilogue<op::Normalize> && !op::kIsEpilogue<Opaque>);

}  // namespace
}  // namespace ck::test
