// One problem set up on the device, with the reference that all instances are held to.
#pragma once

#include <map>

#include "convolution/reference.hpp"
#include "support/basic_trial.hpp"

namespace ck::test::conv {

enum class Role : std::uint8_t { X, W, Y, XAddend, WAddend, D0 };

/// The tensors that are A, B and E.
struct Roles {
    explicit Roles(Direction direction);

    Role a;
    Role b;
    Role e;
};

Storage& storage_of(Role role, Problem& problem);
Arguments::Tensor& tensor_of(Role role, Arguments& arguments);

class Trial : public BasicTrial {
  public:
    Trial(const Family& family, Problem problem);

    Arguments arguments() const;
    DeviceTensor& tensor(Role role) { return tensors_.at(role); }
    DeviceTensor& e() { return tensor(roles_.e); }

    std::string description() const override;

  private:
    /// The problem's sizes, or their periods.
    struct Sizes {
        index_t groups;
        index_t images;
        index_t c;
        index_t k;
    };
    using Lengths = std::array<index_t, kRank>;

    Lengths lengths_of(Role shape, const Sizes& sizes) const;
    Extent period_of(Role shape) const;
    /// The most products in one sum.
    long_index_t depth() const;
    bool may_be_special(Place place) const {
        return problem_.has_specials && place.batch == sizes_.groups - 1;
    }
    /// It may be E.
    const DeviceTensor& d(std::size_t index) const;

    /// `shape` is x, w or y. With no `range`, the tensor is not read.
    void add(Role role, Role shape, core::ElementType type, const Storage& storage,
             std::optional<double> range);
    /// The values of x, w or y as they are multiplied, or zeros for E.
    Dense factor(Role role) const;
    Pattern<Bounds> bounds() const;

    const Family* family_;
    Problem problem_;
    Roles roles_;
    Sizes sizes_;
    Sizes periods_;
    std::map<Role, DeviceTensor> tensors_;  ///< Without a D that is E.
};

}  // namespace ck::test::conv
