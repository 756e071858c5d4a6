// One problem on the device, with the bounds that plain loops in f64 give for its outputs.
#pragma once

#include <optional>

#include "reduction/families.hpp"
#include "support/instance_test.hpp"

namespace ck::test::reduction {

struct Layout {
    /// The dimensions from slowest to fastest, if not in their own order.
    List order{};
    /// After each line of the fastest dimension.
    index_t padding = 0;
    index_t offset = 0;
    /// A dimension of stride 0.
    index_t broadcast = -1;
};

struct Problem {
    List lengths;
    List dims;
    Layout x{};
    Layout y{};
    /// The dimensions that gamma and beta have, if not the reduced ones.
    List weight_dims{};
    index_t weight_offset = 0;
    double alpha = 1;
    double beta = 0;
    bool in_place = false;
    bool saves = true;
    unsigned seed = 0;
    /// About one element of x in three rows is NaN or infinite.
    bool has_specials = false;
    /// The inputs end with their allocations, where a sanitizer sees a stray read.
    bool tight = false;
    /// If it is given, gamma is 1, beta 0, and a D 0.
    std::function<double(long_index_t row, long_index_t column)> fill{};
};

class Trial : public BasicTrial {
  public:
    Trial(const Family& family, Problem problem);

    /// Whether the family's interface can state the problem.
    static bool fits(const Family& family, const Problem& problem);

    const Arguments& arguments() const { return arguments_; }
    DeviceTensor& tensor(Role role) { return *tensors_[role]; }
    std::string description() const override;

  private:
    using Row = std::vector<double>;
    /// For each output, the bounds of the rows so far.
    using Expected = std::array<std::vector<Bounds>, kRoleCount>;

    void add_tensor(Role role, const Layout& layout, const List& dims,
                    const DeviceTensor::Fill& fill);
    void expect(Role role, double value, double error, Expected& expected) const;
    void expect_blend(Place place, double value, double error, Expected& expected) const;
    void expect_reduced(long_index_t row, const Row& x, Expected& expected) const;
    void expect_softmax(long_index_t row, const Row& x, Expected& expected) const;
    void expect_normalized(long_index_t row, const Row& x, Expected& expected) const;
    void add_inputs_and_outputs();

    const Family& family_;
    Problem problem_;
    List kept_;
    long_index_t length_ = 1;
    /// After how many rows the inputs repeat.
    long_index_t period_ = 1;
    Arguments arguments_{};
    std::array<std::optional<DeviceTensor>, kRoleCount> tensors_;
};

/// Skips the test if x's type is not built.
class TestOfFamily : public testing::TestWithParam<const Family*> {
  protected:
    void SetUp() override {
        if (!family().is_built()) GTEST_SKIP() << "DTYPES leaves out " << family().types[kX]->name;
    }
    static const Family& family() { return *GetParam(); }
    static bool is_built(const Family& other) { return other.is_built(); }
};

class FamilyTest : public InstanceTest<TestOfFamily, Family, Problem, Trial, Arguments> {
  protected:
    /// Unless the family's interface cannot state the problem.
    void expect_right(const Problem& problem);
};

/// With no names, all of them.
std::vector<const Family*> families_of(std::initializer_list<std::string_view> names);
std::string name_of_case(const testing::TestParamInfo<const Family*>& info);

#define CK_FOR_FAMILIES(suite, families) \
    INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(families), name_of_case)

}  // namespace ck::test::reduction
