// A problem's tensors, laid out as a signature says and filled.
#pragma once

#include <map>

#include "gemm/arguments.hpp"
#include "gemm/family.hpp"
#include "gemm/problem.hpp"
#include "support/device_tensor.hpp"

namespace ck::test {

/// The outputs come last, from E on.
enum class Role : std::uint8_t {
    A,
    B,
    D0,
    D1,
    D2,
    D3,
    D4,
    AImaginary,
    BImaginary,
    Gamma,
    Beta,
    E,
    EImaginary,
    Sums,
    Squares,
};

std::string name_of(Role role);

/// Those of one group.
class Tensors {
  public:
    Tensors(const Family& family, Problem problem);

    const Family& family() const { return *family_; }
    const Problem& problem() const { return problem_; }
    /// The part of E that the rest repeats.
    const Extent& period() const { return period_; }

    const DeviceTensor& operator[](Role role) const { return by_role_.at(role); }
    /// It may be E.
    const DeviceTensor& d(std::size_t index) const;
    std::map<Role, DeviceTensor>& by_role() { return by_role_; }

    Arguments arguments() const;
    /// The sizes and the strides.
    std::string description() const;

  private:
    void add(Role role, TensorForm form, const Storage& storage, const Axes& axes);
    void add_ds_and_e();
    void add_what_the_op_has_besides();
    Axes lay_out(TensorForm form, const Storage& storage, const std::vector<index_t>& rows,
                 const std::vector<index_t>& columns) const;
    std::uint64_t seed_of(Role role) const {
        return std::uint64_t{problem_.seed} * 16 + static_cast<int>(role);
    }
    DeviceTensor::Fill random_values(Role role, const NumberType& type) const;

    const Family* family_;
    Problem problem_;
    Extent period_;
    std::map<Role, DeviceTensor> by_role_;  ///< Without a D that is E.
};

}  // namespace ck::test
