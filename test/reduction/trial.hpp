// One problem on the device, with the bounds that plain loops in f64 give for its outputs.
#pragma once

#include <optional>

#include "reduction/families.hpp"
#include "support/device.hpp"
#include "support/device_tensor.hpp"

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
    /// If it is given, gamma is 1, beta 0, and a D 0.
    std::function<double(long_index_t row, long_index_t column)> fill{};
};

class Trial {
  public:
    Trial(const Family& family, Problem problem);

    /// Whether the family's interface can state the problem.
    static bool fits(const Family& family, const Problem& problem);

    Arguments& arguments() { return arguments_; }
    DeviceTensor& tensor(Role role) { return *tensors_[role]; }
    void reset();
    /// The first wrong output or stray write. Empty if there is none.
    std::string fault();
    bool is_untouched();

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
    void compute_bounds();

    const Family& family_;
    Problem problem_;
    List kept_;
    long_index_t length_ = 1;
    /// After how many rows the inputs repeat.
    long_index_t period_ = 1;
    Arguments arguments_{};
    std::array<std::optional<DeviceTensor>, kRoleCount> tensors_;
    std::array<std::optional<Pattern<Bounds>>, kRoleCount> bounds_;
};

/// Does whatever should leave the right answer in the outputs.
using Procedure = std::function<void(const Instance& instance, BaseArgument& argument)>;

/// Instance 0 must be right. Each other one must be right, or refuse and write nothing. Returns
/// the names of those that ran.
std::vector<std::string> expect_right(const Family& family, const Problem& problem,
                                      const Procedure& procedure = {});

/// Skips the test without a device, or if x's type is not built.
class FamilyTest : public testing::TestWithParam<const Family*> {
  protected:
    void SetUp() override;
    static const Family& family() { return *GetParam(); }
};

/// With no names, all of them.
std::vector<const Family*> families_of(std::initializer_list<std::string_view> names);
std::string name_of_case(const testing::TestParamInfo<const Family*>& info);

#define CK_FOR_FAMILIES(suite, families) \
    INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(families), name_of_case)

}  // namespace ck::test::reduction
