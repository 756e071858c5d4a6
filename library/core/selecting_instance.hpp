// The path of every call: simplify the problem, pick a kernel, find its workspace, launch it.
#pragma once

#include <list>

#include "ck/core/instance.hpp"
#include "ck/host_utility/hip_check_error.hpp"
#include "core/arithmetic.hpp"
#include "core/kernel.hpp"
#include "core/tensor_use.hpp"
#include "core/timing.hpp"

namespace ck::core {

/// Runs a problem on whichever of its kernels expects to be fastest. Instance 0 has every kernel
/// for its types, and each other instance has one. Nothing is kept between calls, so an argument
/// may move freely between instances, threads and devices.
///
/// A `Problem` comes with `simplify`, `writes_nothing`, `tensors_of` and `describe`.
template <class Problem>
class SelectingInstance final : public Instance<Problem> {
  public:
    SelectingInstance(std::string name, std::vector<const Kernel<Problem>*> kernels)
        : name_(std::move(name)), kernels_(std::move(kernels)) {}

    std::string name() const override { return name_; }

    std::string refusal(const Problem& problem) const override {
        const Result<Choice> choice = choose(problem);
        return choice ? std::string() : choice.refusal().reason;
    }

    std::string kernel_name(const Problem& problem) const override {
        const Result<Choice> choice = choose(problem);
        return choice && choice->kernel != nullptr ? choice->kernel->name() : name_;
    }

    std::size_t workspace_bytes(const Problem& problem) const override {
        Problem placed = problem;
        if (!simplify(placed) || writes_nothing(placed)) return 0;

        // Clients size a workspace with null tensors and use it with real ones. Any mixture of
        // aligned and unaligned ones may need the most, so each bit of `mixture` places one.
        TensorUses unplaced;
        for (const TensorUse& tensor : tensors_of(placed)) {
            if (*tensor.data == nullptr) unplaced.add(tensor);
        }
        alignas(16) static constexpr std::byte kAligned[16]{};
        std::size_t bytes = 0;
        for (unsigned mixture = 0; mixture < 1U << unplaced.size(); ++mixture) {
            for (unsigned bits = mixture; const TensorUse& tensor : unplaced) {
                *tensor.data = &kAligned[bits % 2 == 0 ? 0 : tensor.element_bytes];
                bits /= 2;
            }
            bytes = std::max(bytes, workspace_of(choose(placed)));
        }
        return bytes;
    }

    float run(const Problem& problem, void* workspace, const StreamConfig& config) const override {
        const Result<Choice> choice = choose(problem);
        if (!choice) throw std::runtime_error(name_ + ": " + choice.refusal().reason);
        if (choice->kernel == nullptr) return 0;
        require_tensors(problem);
        if (config.log_level_ > 0) {
            std::fprintf(stderr, "%s: %s\n", choice->kernel->name().c_str(),
                         describe(problem).c_str());
        }

        const std::size_t scratch_bytes = workspace == nullptr ? choice->plan.workspace_bytes : 0;
        const runtime::Scratch scratch(*choice->device, scratch_bytes, config.stream_id_);
        const Launch launch{
            .device = *choice->device,
            .plan = choice->plan,
            .workspace = workspace == nullptr ? scratch.data() : align(workspace),
            .stream = config.stream_id_,
        };
        if (config.time_kernel_) return run_timed(*choice, launch, config);
        choice->kernel->launch(choice->problem, launch);
        return 0;
    }

  private:
    struct Choice {
        Problem problem;
        const runtime::Device* device;
        const Kernel<Problem>* kernel;  ///< Null if there is nothing to write.
        Plan plan;
    };

    Result<Choice> choose(const Problem& problem) const {
        const Result<Problem> simple = simplify(problem);
        if (!simple) return simple.refusal();
        const Result<const runtime::Device*> device = runtime::current_device();
        if (!device) return device.refusal();

        Choice best{.problem = *simple, .device = *device, .kernel = nullptr, .plan = {}};
        if (writes_nothing(best.problem)) return best;
        for (const auto* kernel : kernels_) {
            const Result<Plan> plan = kernel->plan(best.problem, *best.device);
            if (plan && (best.kernel == nullptr || plan->microseconds < best.plan.microseconds)) {
                best.kernel = kernel;
                best.plan = *plan;
            }
            if (!plan && best.kernel == nullptr && kernel == kernels_.back()) return plan.refusal();
        }
        return best;
    }

    /// Leaves room to align the client's workspace.
    static std::size_t workspace_of(const Result<Choice>& choice) {
        if (!choice || choice->plan.workspace_bytes == 0) return 0;
        return choice->plan.workspace_bytes + runtime::kScratchAlignment - 1;
    }

    static std::byte* align(void* workspace) {
        const auto address = reinterpret_cast<std::uintptr_t>(workspace);
        return static_cast<std::byte*>(workspace) +
               (round_up(address, runtime::kScratchAlignment) - address);
    }

    void require_tensors(Problem problem) const {
        for (const TensorUse& tensor : tensors_of(problem)) {
            if (*tensor.data == nullptr) {
                throw std::runtime_error(name_ + ": the pointer to " + tensor.name + " is null");
            }
        }
    }

    /// Repeating a problem that overwrites one of its inputs would compound it, so the repeats of
    /// such a problem write to scratch, and one real run follows them.
    static float run_timed(const Choice& choice, const Launch& launch, const StreamConfig& config) {
        Problem repeated = choice.problem;
        const TensorUses tensors = tensors_of(repeated);
        std::list<runtime::Scratch> stand_ins;
        for (const TensorUse& output : tensors) {
            const auto feeds_on_output = [&](const TensorUse& input) {
                return !input.written && input.overlaps(output);
            };
            if (!output.written || std::none_of(tensors.begin(), tensors.end(), feeds_on_output)) {
                continue;
            }
            // The plan holds only for the same alignment.
            const std::size_t skew =
                reinterpret_cast<std::uintptr_t>(*output.data) % runtime::kScratchAlignment;
            stand_ins.emplace_back(launch.device, skew + output.bytes, launch.stream);
            *output.data = stand_ins.back().data() + skew;
        }

        const float milliseconds = mean_milliseconds(
            launch.device, config, [&] { choice.kernel->launch(repeated, launch); });
        if (!stand_ins.empty()) {
            choice.kernel->launch(choice.problem, launch);
            HIP_CHECK_ERROR(hipStreamSynchronize(launch.stream));
        }
        return milliseconds;
    }

    std::string name_;
    std::vector<const Kernel<Problem>*> kernels_;
};

}  // namespace ck::core
