// The small types that clients name: tuples, layouts and the stream's configuration.
#include <gtest/gtest.h>

#include <sstream>

#include "ck/library/tensor_operation_instance/gpu/gemm.hpp"

namespace ck::test {
namespace {

static_assert(is_same_v<index_t, int> && is_same_v<long_index_t, std::int64_t>);
static_assert(is_same_v<half_t, _Float16> && is_same_v<bhalf_t, unsigned short>);
static_assert(sizeof(f8_t) == 1 && sizeof(bf8_t) == 1 && sizeof(bhalf16_t) == 32);
static_assert(!is_same_v<f8_t, bf8_t> && !is_same_v<f8_t, std::int8_t>);
static_assert(static_cast<int>(ReduceTensorOp::ADD) == 0);
static_assert(static_cast<int>(ReduceTensorOp::NORM2) == 7);

static_assert(Number<3>::value == 3 && Number<3>{} + 1 == 4);
static_assert(Sequence<>::Size() == 0 && Sequence<4, 7>::Size() == 2 && Sequence<4, 7>::At(1) == 7);
static_assert(Tuple<>::Size() == 0 && Tuple<half_t, float>::Size() == 2);
static_assert(is_same_v<tuple_element_t<1, Tuple<half_t, float>>, float>);
static_assert(is_same_v<remove_cvref_t<const int&>, int>);

TEST(Tuples, HoldValuesOfTheirOwnTypes) {
    auto tuple = make_tuple(1, 2.5, 'c');
    tuple.At(Number<0>{}) = 7;
    tuple[Number<1>{}] *= 2;

    const auto copy = tuple;
    EXPECT_EQ(copy[Number<0>{}], 7);
    EXPECT_EQ(copy.At(Number<1>{}), 5.0);
    EXPECT_EQ(copy.At(Number<2>{}), 'c');
    EXPECT_EQ((Tuple<int, float>{}.At(Number<1>{})), 0);
}

TEST(Layouts, PrintTheirOwnNames) {
    namespace convolution = tensor_layout::convolution;
    std::ostringstream text;
    text << tensor_layout::gemm::RowMajor{} << ' ' << tensor_layout::gemm::ColumnMajor{} << ' '
         << convolution::NHWGC{} << ' ' << convolution::G_K_ZYX_C{} << ' '
         << convolution::G_K::name;
    EXPECT_EQ(text.str(), "RowMajor ColumnMajor NHWGC G_K_ZYX_C G_K");
}

TEST(StreamConfigs, HaveTheDefaultsAndTheFieldOrderThatClientsRelyOn) {
    const auto fields = [](const StreamConfig& config) {
        return std::tuple(config.stream_id_, config.time_kernel_, config.log_level_,
                          config.cold_niters_, config.nrepeat_, config.flush_cache,
                          config.rotating_count);
    };
    EXPECT_EQ(fields({}), std::tuple(hipStream_t{}, false, 0, 5, 50, false, 1));
    EXPECT_EQ(fields({nullptr, true, 1, 20, 30, true, 4}),
              std::tuple(hipStream_t{}, true, 1, 20, 30, true, 4));
}

}  // namespace
}  // namespace ck::test
