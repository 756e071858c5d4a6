// DevicePoolFwd and its host reference, called as CK's clients call them.
#include "ck/library/reference_tensor_operation/cpu/reference_pool_fwd.hpp"
#include "ck/library/tensor_operation_instance/gpu/pool2d_fwd.hpp"
#include "ck/library/tensor_operation_instance/gpu/pool3d_fwd.hpp"
#include "map/pool_trial.hpp"
#include "support/elements.hpp"

namespace ck::test {
namespace {

using core::Window;
using List = std::vector<index_t>;
using enum ReduceTensorOp;

template <index_t kRank, class T, ReduceTensorOp kOp, bool kIndexed = false, class Out = T>
using Pool = tensor_operation::device::DevicePoolFwd<
    kRank + 2, kRank, T, Out, std::int32_t,
    std::conditional_t<kRank == 2, tensor_layout::convolution::NHWC,
                       tensor_layout::convolution::NDHWC>,
    std::conditional_t<kRank == 2, tensor_layout::convolution::NHWC,
                       tensor_layout::convolution::NDHWC>,
    kOp, kIndexed>;

template <class Op>
auto instances_of() {
    return adapters::DeviceOperationInstanceFactory<Op>::GetInstances();
}

template <index_t kRank>
List window_list(const Window& window, long_index_t Window::Axis::* member) {
    List list;
    for (int i = Window::kRank - kRank; i < Window::kRank; ++i)
        list.push_back(static_cast<index_t>(window.axes[i].*member));
    return list;
}

template <index_t kRank>
List tensor_list(const Window& window, long_index_t Window::Axis::* member) {
    List list = window_list<Window::kRank>(window, member);
    list.erase(list.begin() + Window::kDepth, list.end() - kRank);
    return list;
}

class PoolFwd : public PoolTest {
  protected:
    template <index_t kRank, class T, ReduceTensorOp kOp, bool kIndexed = false>
    void expect_right_through_ck() {
        using Axis = Window::Axis;
        using Op = Pool<kRank, T, kOp, kIndexed>;
        const auto make_argument = [](Op& op, const Window& window) {
            const auto of_tensor = [&](auto member) { return tensor_list<kRank>(window, member); };
            const auto of_window = [&](auto member) { return window_list<kRank>(window, member); };
            return op.MakeArgumentPointer(
                window.x, window.y, window.indices, of_tensor(&Axis::x_length),
                of_window(&Axis::taps), of_tensor(&Axis::y_length), of_tensor(&Axis::x_stride),
                of_tensor(&Axis::y_stride), of_tensor(&Axis::index_stride), of_window(&Axis::step),
                of_window(&Axis::dilation), of_window(&Axis::left_pad), of_window(&Axis::right_pad),
                kRank == 2 ? List{2, 3} : List{2, 3, 4});
        };
        const Kind kind = kIndexed ? Kind::IndexedMax : kOp == MAX ? Kind::Max : Kind::Average;
        const Span depth = kRank == 2 ? Span{} : Span{4, 2, 2};
        expect_right(factory_family<Op, Window>("pooling", make_argument),
                     {.type = core::kElementType<T>,
                      .kind = kind,
                      .batch = 2,
                      .channels = 8,
                      .spans = {{depth, {9, 3, 2, 1, 1, 2}, {8, 2, 1, 3, 2, 0}}},
                      .padding = 8});
    }
};

TEST_F(PoolFwd, TakesEachRankKindAndType) {
    expect_right_through_ck<2, half_t, MAX>();
    expect_right_through_ck<2, bhalf_t, AVG>();
    expect_right_through_ck<2, std::int8_t, MAX, true>();
    expect_right_through_ck<3, half_t, MAX, true>();
    expect_right_through_ck<3, float, AVG>();
    expect_right_through_ck<3, f8_t, MAX>();
}

TEST_F(PoolFwd, TakesAnImageAsAVolumeWithZeroStridesAndAStrideTooMany) {
    Elements x(F32, 16);
    for (int i = 0; i < 16; ++i) x.set(i, i);
    x.upload();
    const Elements y(F32, 4);
    const Elements indices(I32, 4);
    for (const auto& op : instances_of<Pool<3, float, MAX, true>>()) {
        // The rows of the output then overlap.
        const List strides{4, 1, 0, 0, 2, 1};
        const auto argument = op->MakeArgumentPointer(
            x.on_device(), y.on_device(), indices.on_device(), {1, 1, 1, 4, 4}, {1, 2, 2},
            {1, 1, 1, 2, 2}, {16, 1, 0, 4, 1}, strides, strides, {0, 2, 2}, {0, 1, 1}, {0, 0, 0},
            {0, 0, 0}, {2, 3, 4});
        if (op->GetTypeString() != "auto" && !op->IsSupportedArgument(argument.get())) continue;
        y.upload();
        op->MakeInvokerPointer()->Run(argument.get());
        const Elements result = y.downloaded();
        EXPECT_TRUE(result[0] == 5 || result[0] == 13) << result[0];
        EXPECT_TRUE(result[2] == 7 || result[2] == 15) << result[2];
        EXPECT_EQ(result[1], y[1]);
    }
}

TEST_F(PoolFwd, NamesAListThatIsWrong) {
    const auto op = std::move(instances_of<Pool<2, float, AVG>>().at(0));
    const auto refusal = [&](const List& window, const List& dims) {
        return op->GetRefusalReason(op->MakeArgumentPointer(nullptr, nullptr, nullptr, {1, 1, 4, 4},
                                                            window, {1, 1, 2, 2}, {16, 1, 4, 1},
                                                            {4, 1, 2, 1}, {}, {2, 2}, {1, 1},
                                                            {0, 0}, {0, 0}, dims)
                                        .get());
    };
    EXPECT_EQ(refusal({2, 2}, {2, 3}), "");
    EXPECT_TRUE(mentions(refusal({2}, {2, 3}), {"window lengths is 1", "is 2"}));
    EXPECT_TRUE(mentions(refusal({2, 2}, {1, 2}), {"pooling dimension is 1"}));
}

TEST(PoolFactory, ListsNothingThatTheKernelsCannotRun) {
    EXPECT_TRUE((lists_nothing<Pool<2, float, MIN>>()));
    EXPECT_TRUE((lists_nothing<Pool<2, float, AVG, true>>()));
    EXPECT_TRUE((lists_nothing<Pool<2, float, MAX, false, half_t>>()));
    EXPECT_TRUE((lists_nothing<Pool<2, double, MAX>>()));
}

template <ReduceTensorOp kOp>
using Reference = tensor_operation::host::ReferencePoolingFwd<4, 2, float, float, float,
                                                              std::int32_t, kOp, false, kOp == MAX>;

TEST(PoolReference, IgnoresPaddingInAMaximumAndCountsItInAMean) {
    Tensor<float> x({1, 1, 2, 3}, {8, 8, 4, 1});
    x.mData = {-4, -8, NAN, 99, -4, -12, 0};
    Tensor<float> y({1, 1, 1, 4});
    Tensor<std::int32_t> indices({1, 1, 1, 4});
    const auto run = [&]<ReduceTensorOp kOp>(const List& window) {
        Reference<kOp>::MakeInvoker().Run(
            Reference<kOp>::MakeArgument(x, y, indices, window, {1, 1}, {1, 1}, {0, 2}, {0, 0}));
    };
    run.operator()<MAX>({2, 2});
    EXPECT_EQ(indices.mData, (std::vector{-1, 0, 0, 2}));
    EXPECT_EQ(y.mData[0], -INFINITY);
    EXPECT_EQ(y.mData[1], -4);
    EXPECT_TRUE(std::isnan(y.mData[3]));
    run.operator()<AVG>({2, 2});
    EXPECT_EQ(std::vector(y.begin(), y.end() - 1), (std::vector<float>{0, -2, -7}));
    EXPECT_TRUE(throws([&] { run.operator()<AVG>({2}); }, {"1 entries"}));
}

}  // namespace
}  // namespace ck::test
