// Real problems whose instances misbehave on request.
#pragma once

#include <gmock/gmock.h>

#include "ops/op.hpp"
#include "support/device.hpp"

namespace ck::profiler {

/// For tests that run f16 GEMMs.
class NeedsDevice : public testing::Test {
  protected:
    void SetUp() override {
#ifndef CK_ENABLE_FP16
        GTEST_SKIP() << "f16 is not built";
#endif
        test::skip_without_device();
    }
};

enum class Flaw : std::uint8_t { None, Refuses, Throws, WritesNothing, SpoilsLastElement };

struct Fake {
    std::string name;
    Flaw flaw = Flaw::None;
    float milliseconds = 1;  ///< What a timed run claims.
    std::size_t spoiled_output = 0;
};

class FakeInstance final : public BaseOperator, public BaseInvoker {
  public:
    struct Argument final : BaseArgument {
        std::unique_ptr<BaseArgument> real;
        std::span<std::byte> last_element;
    };

    FakeInstance(Fake fake, Instance real) : fake_(std::move(fake)), real_(std::move(real)) {}

    std::string GetTypeString() const override { return fake_.name; }
    std::string GetRefusalReason(const BaseArgument* /*argument*/) const override {
        return fake_.flaw == Flaw::Refuses ? "K is too odd" : "";
    }

    float Run(const BaseArgument* base, const StreamConfig& config) override {
        const auto& argument = dynamic_cast<const Argument&>(*base);
        if (fake_.flaw == Flaw::Throws) throw std::runtime_error("the launch failed");
        if (fake_.flaw != Flaw::WritesNothing) {
            real_.invoker->Run(argument.real.get(), {config.stream_id_});
        }
        if (fake_.flaw == Flaw::SpoilsLastElement) {  // With about 61000 in f16.
            HIP_CHECK_ERROR(hipMemsetAsync(argument.last_element.data(), 0x7B,
                                           argument.last_element.size(), config.stream_id_));
        }
        return config.time_kernel_ ? fake_.milliseconds : 0;
    }

  private:
    Fake fake_;
    Instance real_;
};

/// `problem`, with instances that wrap its instance 0.
inline Problem with_fakes(Problem problem, const std::vector<Fake>& fakes) {
    const Instance real = problem.instances().front();
    std::vector<Instance> list;
    for (const Fake& fake : fakes) {
        const TensorSpec& output = problem.outputs.at(fake.spoiled_output).tensor;
        const auto make_argument = [=](const Pointers& pointers) {
            auto argument = std::make_unique<FakeInstance::Argument>();
            argument->real = real.make_argument(pointers);
            auto* first = static_cast<std::byte*>(pointers.outputs[fake.spoiled_output]);
            const std::size_t bytes = output.element_bytes();
            argument->last_element = {first + ((output.span() - 1) * bytes), bytes};
            return argument;
        };
        const auto instance = std::make_shared<FakeInstance>(fake, real);
        list.push_back({.op = instance, .invoker = instance, .make_argument = make_argument});
    }
    problem.instances = [list] { return list; };
    return problem;
}

/// 70 x 90 x 32 in f16, with a bias, a residual and FastGelu in the given form.
inline Problem small_gemm(const std::string& gelu = "tanh") {
    const Op& op = *std::ranges::find(all_ops(), "gemm_add_add_fastgelu", &Op::name);
    Arguments arguments{
        {"m", 70}, {"n", 90}, {"k", 32}, {"gelu", op.parameter("gelu").parse(gelu)}};
    arguments.merge(op.initial_arguments());
    return op.make_problem(arguments);
}

inline Problem fake_problem(const std::vector<Fake>& fakes) {
    return with_fakes(small_gemm(), fakes);
}

}  // namespace ck::profiler
