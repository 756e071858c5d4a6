// One problem of any op, set up on the device, with the bounds that all instances are held to.
#pragma once

#include <optional>

#include "support/device_tensor.hpp"

namespace ck::test {

class BasicTrial {
  public:
    BasicTrial() = default;
    BasicTrial(const BasicTrial&) = delete;
    BasicTrial& operator=(const BasicTrial&) = delete;
    virtual ~BasicTrial() = default;

    /// One line with the signature, the sizes and the strides.
    virtual std::string description() const = 0;

    /// The inputs, and then the outputs.
    std::vector<DeviceTensor*> tensors() const;
    /// Puts back what the outputs held at first.
    void reset();
    /// What the outputs hold now, one after another.
    Bytes download();
    bool inputs_are_untouched();
    bool outputs_are_untouched();

    /// What is wrong with the outputs as the device holds them. Empty if nothing is. The bounds may
    /// depend on the `kernel` that wrote them.
    std::string fault(const std::string& kernel = "") { return find_fault(kernel); }

  protected:
    void add_input(DeviceTensor& tensor) { inputs_.push_back(&tensor); }
    void add_output(DeviceTensor& tensor) { outputs_.push_back(&tensor); }
    /// `bounds` is called once, when the output is first judged.
    void add_output(DeviceTensor& tensor, std::string name,
                    std::function<Pattern<Bounds>()> bounds);

    /// Judges the outputs that were added with bounds.
    virtual std::string find_fault(const std::string& kernel);

  private:
    struct Check {
        DeviceTensor* tensor;
        std::string name;
        std::function<Pattern<Bounds>()> find_bounds;
        std::optional<Pattern<Bounds>> bounds{};
        /// The last result that passed. Most instances give the same bits, which need no second
        /// look.
        std::optional<Bytes> accepted{};
    };

    std::vector<DeviceTensor*> inputs_;
    std::vector<DeviceTensor*> outputs_;
    std::vector<Check> checks_;
};

}  // namespace ck::test
