// One problem set up on the device, with the reference that all instances are held to.
#pragma once

#include "gemm/reference.hpp"
#include "support/basic_trial.hpp"

namespace ck::test {

class Trial : public BasicTrial {
  public:
    Trial(const Family& family, const Problem& problem);

    Arguments arguments() const;
    DeviceTensor& tensor(Role role, std::size_t group = 0) {
        return groups_.at(group).tensors.by_role().at(role);
    }

    /// One line with the signature, and the sizes and strides of the first group.
    std::string description() const override;

  private:
    struct Group {
        std::string fault(Summation summation);

        Tensors tensors;
        std::map<std::pair<Role, Summation>, Pattern<Bounds>> bounds{};
        /// The last outputs that passed. Most instances give the same bits, which need no second
        /// look.
        std::map<std::pair<Role, Summation>, Bytes> accepted{};
    };

    std::string find_fault(const std::string& kernel) override;

    std::vector<Group> groups_;
    bool has_list_of_groups_;
};

}  // namespace ck::test
