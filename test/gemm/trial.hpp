// One problem set up on the device, with the reference that all instances are held to.
#pragma once

#include "gemm/device_matrix.hpp"
#include "gemm/family.hpp"

namespace ck::test {

class Trial {
  public:
    Trial(const Family& family, const Problem& problem);

    Arguments arguments() const;
    DeviceMatrix& a() { return a_; }
    DeviceMatrix& e() { return e_; }

    /// What is wrong with E as the device holds it. Empty if nothing is.
    std::string fault();
    bool inputs_are_untouched();

    /// One line with the signature, the sizes and the strides.
    std::string description() const;

  private:
    /// `which` makes each matrix's random values its own.
    DeviceMatrix make_matrix(const Storage& storage, char which, char layout, Extent extent,
                             Extent period) const;
    std::vector<std::optional<DeviceMatrix>> make_ds() const;
    DeviceMatrix make_e() const;
    const DeviceMatrix& d(std::size_t index) const;
    Pattern<Bounds> reference() const;

    const Family* family_;
    Problem problem_;
    Extent period_;
    DeviceMatrix a_;
    DeviceMatrix b_;
    std::vector<std::optional<DeviceMatrix>> ds_;  ///< None for a D that is E.
    DeviceMatrix e_;
    Pattern<Bounds> bounds_;
    /// The last E that passed. Most instances give the same bits, which need no second look.
    std::vector<Code> accepted_;
};

}  // namespace ck::test
