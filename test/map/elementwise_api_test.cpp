// DeviceElementwise, with the signatures that CK's factory headers list.
#include "ck/library/tensor_operation_instance/gpu/batchnorm_infer.hpp"
#include "ck/library/tensor_operation_instance/gpu/device_elementwise_instance.hpp"
#include "ck/library/tensor_operation_instance/gpu/permute_scale.hpp"
#include "ck/library/tensor_operation_instance/gpu/transpose_3d.hpp"
#include "ck/tensor_operation/gpu/device/impl/device_elementwise_dynamic_vector_dims_impl.hpp"
#include "map/map_trial.hpp"
#include "support/functors.hpp"

namespace ck::test {
namespace {

using core::Map;
using tensor_operation::device::DeviceElementwise;

class Elementwise : public MapTest {
  protected:
    /// `orders` are those of the output and then of each input, and the last repeats. `name` is
    /// that of `functor`'s formula.
    template <index_t kRank, class Out, class... Ins, class Functor>
    void expect_right_through_ck(Functor functor, const char* name, const Numbers& lengths,
                                 const std::vector<Order>& orders) {
        using Op = DeviceElementwise<Tuple<Ins...>, Tuple<Out>, Functor, kRank>;
        const auto make_argument = [functor](Op& op, const Map& map) {
            std::array<index_t, kRank> sizes{};
            std::array<std::array<index_t, kRank>, Op::NumInput> strides{};
            std::array<index_t, kRank> out_strides{};
            std::array<const void*, Op::NumInput> inputs{};
            for (int i = 0; i < kRank; ++i) {
                sizes[i] = static_cast<index_t>(map.axes[i].length);
                out_strides[i] = static_cast<index_t>(map.axes[i].strides[Map::kY]);
                for (int input = 0; input < Op::NumInput; ++input) {
                    strides[input][i] = static_cast<index_t>(map.axes[i].strides[Map::kX + input]);
                    inputs[input] = map.data[Map::kX + input];
                }
            }
            return op.MakeArgumentPointer(sizes, strides, {out_strides}, inputs,
                                          {map.data[Map::kY]}, functor);
        };
        MapCase map = case_of(name, F32, lengths, orders);
        for (int index = 0;
             const ElementType type : {core::kElementType<Out>, core::kElementType<Ins>...}) {
            map.tensors.at(index++).type = type;
        }
        expect_right(factory_family<Op, Map>(name, make_argument), map);
    }
};

TEST_F(Elementwise, NormalizesRowsByTheirMoments) {
    expect_right_through_ck<2, half_t, half_t, float, float, half_t, half_t>(
        op::Normalize{32}, "Normalize", {21, 48}, {{0, 1}, {0, 1}, {0}, {0}, {1}});
}

TEST_F(Elementwise, InfersABatchnorm) {
    const Numbers lengths{2, 3, 5, 16};
    const std::vector<Order> orders{{0, 1, 2, 3}, {0, 1, 2, 3}, {3}};
    const op::NormalizeInInfer infer{32};
    expect_right_through_ck<4, float, float, float, float, float, float>(infer, infer.name, lengths,
                                                                         orders);
    expect_right_through_ck<4, double, double, double, double, double, double>(infer, infer.name,
                                                                               lengths, orders);
    expect_right_through_ck<4, bhalf_t, bhalf_t, float, float, bhalf_t, bhalf_t>(infer, infer.name,
                                                                                 lengths, orders);
}

TEST_F(Elementwise, PermutesAndScales) {
    const op::Scale scale{-0.75F};
    expect_right_through_ck<1, half_t, half_t>(scale, scale.name, {100}, {{0}});
    expect_right_through_ck<6, f8_t, float>(scale, scale.name, {2, 3, 8, 2, 3, 9},
                                            {{0, 1, 3, 4, 5, 2}, {0, 1, 2, 3, 4, 5}});
    expect_right_through_ck<8, float, float>(scale, scale.name, Numbers(8, 2),
                                             {{7, 6, 5, 4, 3, 2, 1, 0}, {0, 1, 2, 3, 4, 5, 6, 7}});
}

TEST_F(Elementwise, TransposesAndConverts) {
    expect_right_through_ck<5, half_t, half_t>(op::PassThrough{}, "PassThrough", {2, 16, 2, 3, 4},
                                               {{0, 2, 3, 4, 1}, {0, 1, 2, 3, 4}});
    expect_right_through_ck<1, std::int8_t, bhalf_t>(op::UnaryTypeConvert<std::int8_t, bhalf_t>{},
                                                     "PassThrough", {99}, {{0}});
}

TEST_F(Elementwise, RunsCombinedAndComposedFunctors) {
    expect_right_through_ck<1, float, half_t>(
        op::UnaryCombinedOp{op::Scale{3}, op::UnarySquare{}, op::Clamp{1, 90}},
        "UnaryCombinedOp(Square)", {99}, {{0}});
    expect_right_through_ck<2, float, float, half_t, half_t, float, bhalf_t, float>(
        FiveOperands{}, "FiveOperands", {9, 11}, {{0, 1}, {0, 1}, {1}, {0}, {1, 0}});
}

TEST(ElementwiseFactory, ListsNothingThatTheKernelsCannotRun) {
    struct Opaque {};
    using One = Tuple<float>;
    EXPECT_FALSE((lists_nothing<DeviceElementwise<One, One, op::Relu, 2>>()));
    EXPECT_TRUE((lists_nothing<DeviceElementwise<One, One, Opaque, 2>>()));
    EXPECT_TRUE((lists_nothing<DeviceElementwise<One, One, op::Add, 2>>()));
    EXPECT_TRUE((lists_nothing<DeviceElementwise<One, Tuple<float, float>, op::Relu, 2>>()));
    EXPECT_TRUE((lists_nothing<DeviceElementwise<One, Tuple<bhalf16_t>, op::Relu, 2>>()));
    EXPECT_TRUE((lists_nothing<DeviceElementwise<Tuple<float, bhalf16_t>, One, op::Add, 2>>()));
}

}  // namespace
}  // namespace ck::test
