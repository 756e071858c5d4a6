// Problems just large enough to cross the limits of the CPU kernels' slices, strips and blocks.
#include "convolution/fixture.hpp"

namespace ck::test::conv {
namespace {

class BlockingTest : public ConvolutionTest {
  protected:
    void expect_all_right(const Problems& problems) {
        for (Problem problem : problems) {
            problem.tight = true;
            problem.periodic = true;
            expect_right(plain(), problem);
            expect_right(fused(), with_ds(problem));
        }
    }
};

CK_CONVOLUTION_SUITE(Blocking, BlockingTest, kEveryDirection, &f16(), &f32(), &i8());

// The fields are G, N, C, K and the windows.

TEST_P(Blocking, SlicesThatSkipPadding) {
    expect_all_right({{1, 5, 256, 32, image(5, 5, 3)},
                      {1, 3, 20, 256, image(7, 6, 5, 2)},
                      {1, 2, 129, 131, {{3, 2, 1, 9, 7, 8}, {4, 2, 1, 1, 5, 0}}}});
}

TEST_P(Blocking, SlicesOfAPartOfATap) {
    expect_all_right({{1, 1, 1301, 16, image(3, 4, 2)}, {1, 1, 16, 1312, image(4, 3, 2)}});
}

TEST_P(Blocking, MoreTapsThanASliceHasSegments) {
    expect_all_right({{1, 1, 2, 3, {{30, 13, 1, 2, 9, 9}, {25, 11, 1, 2, 7, 3}}},
                      {1, 1, 3, 5, {{900, 701, 1, 1, 30, 30}}}});
}

TEST_P(Blocking, SeveralBlocksOfPixelsAndLayersOfSums) {
    expect_all_right({{1, 2, 16, 16, image(41, 40, 3)},
                      {2, 3, 5, 19, image(67, 65, 3, 2)},
                      {1, 1, 24, 20, image(50, 63, 1)}});
}

TEST_P(Blocking, SeveralBlocksOfChannels) {
    expect_all_right({{1, 1, 7, 790, image(5, 4, 2)}, {1, 1, 530, 9, image(6, 5, 2, 2)}});
}

TEST_P(Blocking, FewChannelsFromMany) {
    expect_all_right({{1, 2, 3, 64, image(17, 16, 7, 2)},
                      {1, 2, 160, 7, image(5, 7, 3)},
                      {2, 1, 32, 1, image(9, 5, 3)}});
}

TEST_P(Blocking, StripsThatCrossLinesAndImages) {
    expect_all_right({{2, 3, 70, 18, image(9, 7, 3)},
                      {1, 1, 16, 140, image(2, 300, 3, 2)},
                      {1, 90, 17, 5, image(3, 1, 3)},
                      {1, 2, 16, 8, {{5, 2, 3, 1, 0, 0}, {90, 3, 7, 20, 25, 1}}}});
}

TEST_P(Blocking, TapsThatShareATile) {
    expect_all_right({{1, 2, 16, 7, image(4, 9, 5)},
                      {1, 1, 32, 8, image(5, 140, 3, 2)},
                      {1, 3, 8, 4, {{3, 2, 1, 1, 1, 1}, {2, 7, 1, 1, 6, 5}}}});
}

TEST_P(Blocking, StemsWithSeveralPanelsOfFilters) {
    expect_all_right({{1, 2, 3, 32, image(33, 61, 7, 2)},
                      {1, 1, 4, 150, image(5, 9, 3)},
                      {1, 2, 1, 19, image(4, 3, 5)}});
}

TEST_P(Blocking, GroupsThatEachFillMostOfAVector) {
    expect_all_right({{5, 1, 16, 16, image(3, 17, 3)},
                      {7, 1, 12, 9, image(4, 16, 3)},
                      {3, 2, 8, 8, image(3, 29, 3, 2)}});
}

TEST_P(Blocking, DepthwiseLinesThatSlideOverThePadding) {
    expect_all_right({{37, 2, 1, 1, image(3, 7, 7)},
                      {16, 1, 1, 1, image(4, 19, 5)},
                      {5, 1, 1, 1, image(3, 31, 5, 2)},
                      {17, 1, 1, 1, {{25, 18, 1, 1, 8, 9}}},
                      {17, 1, 1, 1, {{30, 13, 1, 1, 14, 3}}},
                      {18, 2, 1, 1, {{2, 1, 1, 1, 0, 0}, {3, 4, 1, 1, 9, 6}}}});
}

TEST_P(Blocking, SeveralBlocksOfNarrowGroups) {
    expect_all_right({{272, 1, 1, 1, image(3, 101, 3)},
                      {20, 1, 1, 1, image(41, 40, 3)},
                      {83, 2, 3, 2, image(9, 12, 3, 2)},
                      {70, 1, 1, 4, image(5, 6, 5)}});
}

}  // namespace
}  // namespace ck::test::conv
