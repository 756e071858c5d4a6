// Host tensors, written as clients write them: outside namespace ck.
#include "ck/library/utility/host_tensor.hpp"

#include <atomic>
#include <sstream>

#include "support/messages.hpp"

namespace {

using ck::test::throws;
using Sizes = std::vector<std::size_t>;

static_assert(std::is_same_v<Tensor<float>, ck::Tensor<float>>);
static_assert(std::is_same_v<HostTensorDescriptor, ck::HostTensorDescriptor>);

TEST(Descriptors, ArePackedRowMajorByDefault) {
    const HostTensorDescriptor descriptor({2, 3, 4});
    EXPECT_EQ(descriptor.GetNumOfDimension(), 3U);
    EXPECT_EQ(descriptor.GetStrides(), (Sizes{12, 4, 1}));
    EXPECT_EQ(descriptor.GetOffsetFromMultiIndex(1, 2L, std::size_t{3}), 23U);
    EXPECT_EQ(descriptor.GetOffsetFromMultiIndex(Sizes{1, 0, 1}), 13U);
}

TEST(Descriptors, CountElementsAndSpace) {
    const HostTensorDescriptor padded({3, 4}, {10, 1});
    EXPECT_EQ(padded.GetElementSize(), 12U);
    EXPECT_EQ(padded.GetElementSpaceSize(), 24U);
    EXPECT_EQ(HostTensorDescriptor({3, 4}, {0, 1}).GetElementSpaceSize(), 4U);
    EXPECT_EQ(HostTensorDescriptor({0, 4}, {10, 1}).GetElementSpaceSize(), 0U);
}

TEST(Descriptors, TakeAnyIntegersInAnyContainer) {
    ck::index_t rows = 3;
    std::size_t columns = 4;
    for (const HostTensorDescriptor& descriptor :
         {HostTensorDescriptor({rows, columns}), HostTensorDescriptor{rows, rows + 1},
          HostTensorDescriptor({rows, columns}, {columns, 1}),
          HostTensorDescriptor(std::vector{3, 4}, std::array<ck::long_index_t, 2>{4, 1}),
          HostTensorDescriptor(Sizes{3, 4}, {4, 1}), Tensor<int>({rows, columns}).mDesc,
          Tensor<int>({rows, 4}).mDesc, Tensor<int>(std::array{3, 4}).mDesc,
          Tensor<int>({rows, columns}, {columns, 1}).mDesc}) {
        EXPECT_EQ(descriptor.GetLengths(), (Sizes{3, 4}));
        EXPECT_EQ(descriptor.GetStrides(), (Sizes{4, 1}));
    }
    EXPECT_EQ((HostTensorDescriptor{{rows}, {2}}.GetStrides()), Sizes{2});
    EXPECT_EQ(Tensor<float>({rows}).GetLengths(), Sizes{3});
}

TEST(Descriptors, NameTheCauseOfBadInput) {
    EXPECT_TRUE(throws([] { HostTensorDescriptor({2, 3}, {1}); }, {"rank 2", "1 strides"}));
    EXPECT_TRUE(throws([] { HostTensorDescriptor({2, -3}); }, {"-3"}));
    EXPECT_TRUE(throws([] { HostTensorDescriptor({1L << 40, 1L << 40}); }, {"overflows"}));
    EXPECT_TRUE(throws([] { Tensor<float>({2, 3})(0, 0, 0); }, {"rank 2", "3 indices"}));
}

TEST(Tensors, StartAtZeroAndFollowTheirStrides) {
    Tensor<int> column_major({2, 3}, {1, 3});
    EXPECT_EQ(column_major.mData, std::vector<int>(8));
    column_major(1, 2) = 7;
    column_major(Sizes{0, 1}) = 5;
    EXPECT_EQ(column_major.mData, (std::vector{0, 0, 0, 5, 0, 0, 0, 7}));
    EXPECT_EQ(std::as_const(column_major)({1, 2}), 7);
    EXPECT_EQ(column_major.GetElementSpaceSizeInBytes(), 8 * sizeof(int));
    column_major.SetZero();
    EXPECT_EQ(column_major.mData, std::vector<int>(8));
}

TEST(Tensors, ConvertAndPrintByValue) {
    Tensor<float> tensor({2}, {2});
    tensor(0) = 1.5F;
    tensor(1) = -2;
    const Tensor<ck::bhalf_t> narrow = tensor.CopyAsType<ck::bhalf_t>();
    EXPECT_EQ(narrow(0), 0x3FC0);

    std::ostringstream text;
    text << narrow.mDesc << ": ";
    LogRangeAsType<float>(text, narrow, ",") << " ";
    LogRangeAsType<ck::half_t>(text, Tensor<ck::half_t>(narrow).mData, ",") << " ";
    LogRangeAsType<std::int8_t>(text, tensor, ",");
    EXPECT_EQ(text.str(), "dim 1, lengths {2}, strides {2}: 1.5,0,-2 1.5,0,-2 1,0,-2");
}

TEST(Tensors, ForEachVisitsInRowMajorOrder) {
    Tensor<int> tensor({2, 2}, {1, 2});
    int count = 0;
    tensor.ForEach([&](auto& self, auto& index) { self(index) = ++count; });
    EXPECT_EQ(tensor.mData, (std::vector{1, 3, 2, 4}));
}

TEST(Tensors, GenerateFromTheirIndices) {
    for (const std::size_t threads : {0, 1, 4, 100}) {
        Tensor<int> tensor({2, 3}, {4, 1});
        tensor.GenerateTensorValue([](auto row, auto column) { return 10 * row + column + 1; },
                                   threads);
        EXPECT_EQ(tensor.mData, (std::vector{1, 2, 3, 0, 11, 12, 13})) << threads;
    }
    Tensor<int> deep({1, 2, 1, 1, 1, 2});
    deep.GenerateTensorValue([](auto... index) { return (index + ...); });
    EXPECT_EQ(deep.mData, (std::vector{0, 1, 1, 2}));
    EXPECT_TRUE(throws([&] { deep.GenerateTensorValue([](int i) { return i; }); }, {"6 indices"}));
}

TEST(ParallelLoops, VisitEveryIndexOnce) {
    std::array<std::atomic<int>, 30> visits{};
    const auto visit = [&](auto i, auto j, auto k) { ++visits.at((i * 3 + j) * 5 + k); };
    make_ParallelTensorFunctor(visit, 2, std::size_t{3}, 5L)(7);
    make_ParallelTensorFunctor(visit, 2, 3, 5)();
    make_ParallelTensorFunctor(visit, 2, 0, 5)(7);
    for (const std::atomic<int>& count : visits) EXPECT_EQ(count, 2);
}

TEST(ParallelLoops, PassErrorsToTheCaller) {
    const auto fail_last = [](std::size_t index) {
        if (index == 9) throw std::runtime_error("from a worker");
    };
    EXPECT_TRUE(throws([&] { make_ParallelTensorFunctor(fail_last, 10)(3); }, {"from a worker"}));
    EXPECT_TRUE(throws([&] { make_ParallelTensorFunctor(fail_last, -4); }, {"-4"}));
}

TEST(Ranges, WorkOnWholeContainers) {
    const std::array lengths{2, 3, 4};
    EXPECT_EQ(ck::accumulate_n<long>(lengths.begin() + 1, 2, 1, std::multiplies<>()), 12);

    std::vector<int> values(4);
    ck::ranges::fill(values, 9);
    ck::ranges::copy(lengths, values.begin());
    ck::ranges::transform(values, values.begin(), std::negate<>());
    EXPECT_EQ(values, (std::vector{-2, -3, -4, -9}));
}

}  // namespace
