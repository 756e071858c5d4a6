// A real GEMM whose instances misbehave on request.
#pragma once

#include <gmock/gmock.h>

#include "ops/gemm.hpp"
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
};

class FakeInstance final : public BaseOperator, public BaseInvoker {
  public:
    struct Argument final : BaseArgument {
        std::unique_ptr<BaseArgument> real;
        half_t* last_element = nullptr;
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
        if (fake_.flaw == Flaw::SpoilsLastElement) {  // With about 61000.
            HIP_CHECK_ERROR(
                hipMemsetAsync(argument.last_element, 0x7B, sizeof(half_t), config.stream_id_));
        }
        return config.time_kernel_ ? fake_.milliseconds : 0;
    }

  private:
    Fake fake_;
    Instance real_;
};

class FakeProblem final : public GemmProblem {
  public:
    explicit FakeProblem(std::vector<Fake> fakes)
        : GemmProblem({.type = ElementType::F16,
                       .a_is_row_major = true,
                       .b_is_row_major = false,
                       .m = 70,
                       .n = 90,
                       .k = 32,
                       .stride_a = 32,
                       .stride_b = 32,
                       .stride_ds = {0, 90},
                       .stride_e = 90,
                       .has_gelu = true,
                       .gelu_form = GeluForm::Tanh}),
          fakes_(std::move(fakes)) {}

    std::vector<Instance> instances() const override {
        const Instance real = GemmProblem::instances().front();
        const auto make_argument = [real, last = output().span() - 1](const Pointers& pointers) {
            auto argument = std::make_unique<FakeInstance::Argument>();
            argument->real = real.make_argument(pointers);
            argument->last_element = static_cast<half_t*>(pointers.output) + last;
            return argument;
        };
        std::vector<Instance> list;
        for (const Fake& fake : fakes_) {
            const auto instance = std::make_shared<FakeInstance>(fake, real);
            list.push_back({.op = instance, .invoker = instance, .make_argument = make_argument});
        }
        return list;
    }

  private:
    std::vector<Fake> fakes_;
};

}  // namespace ck::profiler
