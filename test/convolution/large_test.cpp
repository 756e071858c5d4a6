// Layers of real networks, which fill a GPU or split their sums, and offsets beyond 32 bits.
#include "convolution/fixture.hpp"

namespace ck::test::conv {
namespace {

class LargeTest : public OnGpuOrRequest<ConvolutionTest> {
  protected:
    /// Every element is checked, on integers. Every other problem is fused.
    void expect_all_right(const Problems& problems) {
        bool is_fused = true;
        for (Problem problem : problems) {
            problem.periodic = true;
            expect_right(is_fused ? fused() : plain(), with_ds(problem));
            is_fused = !is_fused;
        }
    }
};

CK_CONVOLUTION_SUITE(Large, LargeTest, kEveryDirection, &f16());
CK_CONVOLUTION_SUITE(OtherTypesLarge, LargeTest, kEveryDirection, &bf16(), &f32(), &i8());

// The fields are G, N, C, K and the windows.

TEST_P(Large, SeveralTilesForEachMultiprocessor) {
    expect_all_right({{1, 17, 64, 64, image(56, 56, 3)}, {1, 100, 128, 256, image(14, 14, 3)}});
}

TEST_P(Large, OneImageSplitsItsSums) {
    expect_all_right({{1, 1, 512, 512, image(7, 7, 3)}, {1, 1, 256, 264, image(14, 14, 3)}});
}

TEST_P(Large, Strided) {
    expect_all_right(
        {{1, 9, 128, 128, image(56, 55, 3, 2)}, {1, 16, 256, 512, image(28, 28, 1, 2)}});
}

TEST_P(Large, Pointwise) { expect_all_right({{1, 16, 64, 256, image(28, 28, 1)}}); }

TEST_P(Large, Grouped) {
    expect_all_right({{4, 32, 64, 64, image(14, 14, 3)}, {3, 16, 72, 72, image(27, 29, 3, 2)}});
}

// Each row of the result starts at another place in its vector, and the last chunk is long or
// short.
TEST_P(Large, OddChannels) {
    expect_all_right({{1, 9, 127, 129, image(28, 27, 3, 2)},
                      {1, 9, 67, 37, image(28, 27, 3)},
                      {3, 2, 75, 75, image(9, 9, 3)}});
}

TEST_P(Large, ThreeDimensions) {
    expect_all_right({{1, 4, 64, 96, {padded(8, 3), padded(28, 3, 2), padded(28, 3)}}});
}

TEST_P(Large, Depthwise) {
    expect_all_right({{192, 20, 1, 1, image(28, 28, 7)},
                      {144, 8, 1, 1, image(56, 56, 3)},
                      {96, 10, 1, 1, image(57, 56, 3, 2)}});
}

TEST_P(Large, NarrowGroups) {
    expect_all_right({{32, 20, 8, 8, image(28, 28, 3)},
                      {32, 8, 4, 4, image(56, 56, 3)},
                      {32, 10, 16, 16, image(28, 28, 3, 2)}});
}

TEST_P(Large, GroupsThatDoNotFillVectors) {
    expect_all_right({{193, 4, 1, 1, image(28, 28, 7)}, {13, 4, 6, 2, image(28, 28, 3, 2)}});
}

TEST_P(Large, Stems) {
    expect_all_right({{1, 20, 3, 64, image(46, 224, 7, 2)}, {1, 16, 3, 32, image(75, 299, 3, 2)}});
}

TEST_P(Large, ChannelsFirst) {
    const Storage planes{.order = kChannelsFirst};
    expect_all_right({{1, 16, 64, 128, image(28, 28, 3), planes, {.order = "GNCDHW"}, planes}});
}

// Each image is a matmul where it lies.
TEST_P(Large, PointwiseAndChannelsFirst) {
    const Storage planes{.order = kChannelsFirst};
    expect_all_right({{1, 37, 64, 72, image(56, 56, 1), planes, {}, planes},
                      {3, 5, 24, 17, image(40, 52, 1), planes, {.order = "GCNDHW"}, planes}});
}

TEST_P(OtherTypesLarge, Dense) { expect_all_right({{1, 40, 128, 128, image(28, 28, 3, 2)}}); }

CK_CONVOLUTION_SUITE(DeepLarge, LargeTest, {Direction::BackwardWeight}, &bf16());

// Its weights are f32, in which one lost product of 200,000 shows.
TEST_P(DeepLarge, SumsAreExact) {
    for (Problem problem : {Problem{1, 64, 64, 64, image(56, 56, 3)},
                            {64, 32, 1, 1, image(56, 56, 3)},
                            {8, 32, 8, 8, image(56, 56, 3)},
                            {1, 64, 3, 64, image(56, 112, 7, 2)}}) {
        problem.periodic = true;
        expect_right(listed_family(type(), "bwd_weight NHWGC PassThrough bf16*bf16>f32"), problem);
    }
}

/// Moves the three slices of a tensor along its slowest dimension far apart.
class HugeTest : public ConvolutionTest {
  protected:
    static constexpr long_index_t kFarStride = 1 << 30;
    static constexpr long_index_t kRoom = 1 << 20;  ///< For a slice of each of x, w and y.

    void expect_right_far_apart(const Problem& problem, Dimension slowest,
                                const std::vector<Role>& moved) {
        Trial trial(plain(), problem);
        Arguments near = trial.arguments();
        Arguments far = near;
        for (const Role role : moved) {
            tensor_of(role, far).data = slice(role, 0);
            tensor_of(role, far).strides[slowest] = kFarStride;
        }
        const auto copy = [&](Role role, bool outwards) {
            const Arguments::Tensor& tensor = tensor_of(role, near);
            const std::size_t bytes = tensor.strides[slowest] * type().bytes;
            for (int index = 0; index < 3; ++index) {
                void* to = slice(role, index);
                void* from = static_cast<char*>(tensor.data) + index * bytes;
                if (!outwards) std::swap(to, from);
                HIP_CHECK_ERROR(hipMemcpy(to, from, bytes, hipMemcpyDeviceToDevice));
            }
        };
        for (const Instance& instance : selected_instances(plain())) {
            const auto argument = plain().make_argument(instance, far);
            if (!should_run(instance, *argument)) continue;
            trial.reset();
            for (const Role role : moved) copy(role, true);
            instance.invoker->Run(argument.get());
            if (std::ranges::count(moved, roles().e) > 0) copy(roles().e, false);
            EXPECT_EQ(trial.fault(), "") << instance.name << ": " << trial.description();
        }
    }

  private:
    void* slice(Role role, int index) {
        if (memory_.GetBufferSize() == 0)
            memory_.Realloc((2 * kFarStride + 3 * kRoom) * type().bytes);
        return static_cast<char*>(memory_.GetDeviceBuffer()) +
               (index * kFarStride + static_cast<int>(role) * kRoom) * type().bytes;
    }

    DeviceMem memory_;
};

CK_CONVOLUTION_SUITE(Huge, HugeTest, kEveryDirection, &f16());

// Allocates 4 GiB, and touches little of it.
TEST_P(Huge, ImagesRowsOrGroupsFarApart) {
    if (!has_gigabytes()) GTEST_SKIP() << "needs a device with 6 GiB";
    for (const Problem& usual : one_of_each_shape()) {
        Problem problem = usual;
        problem.images = 3;
        expect_right_far_apart(problem, kN, {Role::X, Role::Y});

        problem.x.order = problem.y.order = "HNDWGC";
        problem.windows.front() = padded(3, usual.windows.front().taps);
        expect_right_far_apart(problem, kH, {Role::X, Role::Y});

        problem.x.order = problem.y.order = kGroupsFirst;
        problem.groups = 3;
        expect_right_far_apart(problem, kG, {Role::X, Role::W, Role::Y});
    }
}

}  // namespace
}  // namespace ck::test::conv
