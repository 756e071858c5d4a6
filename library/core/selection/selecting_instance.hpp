// The path of every call: simplify the problem, pick a runner, find its workspace, launch it.
#pragma once

#include <atomic>

#include "ck/core/instance.hpp"
#include "ck/host_utility/hip_check_error.hpp"
#include "core/arithmetic.hpp"
#include "core/selection/recent_plans.hpp"
#include "core/selection/roster.hpp"
#include "core/selection/timing.hpp"
#include "core/selection/type_key.hpp"
#include "core/tensor_lists.hpp"
#include "core/tuning/log.hpp"
#include "core/tuning/table.hpp"

namespace ck::core {

/// Runs a problem on the runner that the tuning file names, or else on whichever expects to be
/// fastest. Instance 0 has every kernel for its types, and each other instance has one. Nothing is
/// kept in an argument, so an argument may move freely between instances, threads and devices.
///
/// A `Problem` comes with `simplify`, `writes_nothing`, `for_each_tensor` and `describe`.
template <class Problem>
class SelectingInstance final : public Instance<Problem> {
  public:
    /// Unless its runners take any `types`, it refuses problems that have others.
    SelectingInstance(std::string name, Roster<Problem> roster, std::optional<TypeKey> types = {})
        : name_(std::move(name)), roster_(std::move(roster)), types_(types) {
        for (const auto& runner : roster_.apart) kernel_names_.push_back(runner->name());
    }

    const Runners<Problem>& kernels() const { return roster_.apart; }

    std::string name() const override { return name_; }

    std::string refusal(const Problem& problem) const override {
        if (is_taken(problem)) return {};
        const Result<Problem> simple = checked(problem);
        const Result<Choice> choice = choose(problem, simple);
        return choice ? std::string() : choice.refusal().reason;
    }

    std::string kernel_name(const Problem& problem) const override {
        const Result<Problem> simple = checked(problem);
        const Result<Choice> choice = choose(problem, simple);
        return choice && choice->runner != nullptr ? choice->kernel_name() : name_;
    }

    /// Clients size a workspace with null tensors and use it with real ones, which may be aligned
    /// or not in any mixture.
    std::size_t workspace_bytes(const Problem& problem) const override {
        if (const Result<Problem> simple = checked(problem); !simple || writes_nothing(*simple)) {
            return 0;
        }
        const Result<const runtime::Device*> device = runtime::current_device();
        if (!device) return 0;
        const Names tuned = has_choice() ? tuned_for_sizing(&problem, **device) : Names();
        Problem placed = problem;
        std::vector<TensorUse> unplaced = tensors_of(placed);
        std::erase_if(unplaced, [](const TensorUse& tensor) { return *tensor.data != nullptr; });
        const std::size_t bytes = unplaced.size() <= kMostMixedTensors
                                      ? most_for_any_mixture(placed, unplaced, tuned, **device)
                                      : most_for_any_kernel(std::move(placed), **device);
        // Leaves room to align the client's workspace.
        return bytes == 0 ? 0 : bytes + runtime::kScratchAlignment - 1;
    }

    float run(const Problem& problem, void* workspace, const StreamConfig& config) const override {
        const Result<Problem> simple = checked(problem);
        const Result<Choice> choice = choose(problem, simple);
        if (!choice) throw std::runtime_error(name_ + ": " + choice.refusal().reason);
        if (choice->runner == nullptr) return 0;
        const Addresses addresses = require_addresses(problem);
        if (config.log_level_ > 0) {
            std::fprintf(stderr, "%s: %s\n", choice->kernel_name().c_str(),
                         describe(problem).c_str());
        }
        if (is_logging()) log_once(&problem, [&] { return choice->kernel_name(); });

        if (workspace != nullptr && may_be_too_small(problem, addresses, *choice)) {
            workspace = nullptr;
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
        choice->runner->launch(choice->problem, launch);
        return 0;
    }

  private:
    /// All that a plan may ask about a pointer.
    static constexpr std::size_t kAlignment = 16;
    /// Only groups have more tensors than this.
    static constexpr std::size_t kMostMixedTensors = 10;
    /// Fewer are as quick to ask again.
    static constexpr std::size_t kLeastKernelsToRemember = 5;
    /// They take longer to find than an answer does to remember.
    static constexpr bool kHasSlowRecipes =
        is_same_v<Problem, Contraction> || is_same_v<Problem, ComplexMatmul>;

    using Names = std::vector<std::string>;

    struct Addresses {
        std::size_t count = 0;
        bool all_aligned = true;
    };

    struct Choice {
        const Problem& problem;
        const runtime::Device* device;
        const Runner<Problem>* runner;  ///< Null if there is nothing to write.
        Plan plan;
        /// False for an entry of the tuning file that came after a workspace was sized.
        bool is_sized_for = true;

        std::string kernel_name() const { return runner->kernel_name(problem, plan, *device); }
    };

    struct Pick {
        const Runner<Problem>* runner;
        Result<Plan> plan;

        std::size_t workspace_bytes() const { return plan ? plan->workspace_bytes : 0; }
    };

    bool has_choice() const { return roster_.apart.size() > 1; }

    /// `problem` simplified, if it is valid and has this instance's types.
    Result<Problem> checked(const Problem& problem) const {
        Result<Problem> simple = simplify(problem);
        if (simple && types_ && !writes_nothing(*simple)) {
            const TypeKey own = key_of(types_of(problem));
            if (own != *types_) simple = mismatch(own, *types_);
        }
        return simple;
    }

    bool is_taken(const Problem& problem) const {
        const Result<Problem> simple = checked(problem);
        if (!simple || writes_nothing(*simple)) return false;
        const Result<const runtime::Device*> device = runtime::current_device();
        if (!device) return false;
        if (!kHasSlowRecipes) return has_taker(*simple, **device);
        const RecentPlan recent(takers_id_, **device, &problem);
        if (recent.find()) return true;
        // The first kernel may do the whole problem, and so need no recipe.
        if (!roster_.apart.front()->plan(*simple, **device) && !has_taker(*simple, **device))
            return false;
        recent.keep({});
        return true;
    }

    /// One is far quicker to find than the fastest. The search starts with the latest to have taken
    /// a problem, and at first with the general kernels, which come last.
    bool has_taker(const Problem& simple, const runtime::Device& device) const {
        const std::size_t count = roster_.apart.size();
        const std::size_t first = latest_taker_->load(std::memory_order_relaxed);
        for (std::size_t place = first; place < first + count; ++place) {
            if (!roster_.apart[count - 1 - (place % count)]->plan(simple, device)) continue;
            if (place != first) latest_taker_->store(place % count, std::memory_order_relaxed);
            return true;
        }
        return false;
    }

    Pick pick_by_model(const Problem& simple, const runtime::Device& device) const {
        Fastest fastest;
        const Runner<Problem>* chosen = nullptr;
        for (const auto& runner : roster_.together) {
            if (fastest.consider(runner->plan(simple, device))) chosen = runner.get();
        }
        return {chosen, fastest.plan()};
    }

    /// `simple` is `problem`, simplified.
    Pick pick_by_model_or_memory(const Problem& problem, const Problem& simple,
                                 const runtime::Device& device) const {
        if (roster_.apart.size() < kLeastKernelsToRemember) return pick_by_model(simple, device);
        const RecentPlan recent(id_, device, &problem);
        if (const auto known = recent.find()) {
            return {static_cast<const Runner<Problem>*>(known->runner), known->plan};
        }
        Pick pick = pick_by_model(simple, device);
        if (pick.plan) recent.keep({pick.runner, *pick.plan});
        return pick;
    }

    Pick pick_by_name(const std::string& name, const Problem& simple,
                      const runtime::Device& device) const {
        const auto place = std::ranges::find(kernel_names_, name);
        if (place == kernel_names_.end()) return {nullptr, Refusal{}};
        const Runner<Problem>& runner = *roster_.apart[place - kernel_names_.begin()];
        return {&runner, runner.plan(simple, device)};
    }

    /// `simple` is `problem`, checked. The choice refers to it, since problems are slow to copy.
    Result<Choice> choose(const Problem& problem, const Result<Problem>& simple) const {
        if (!simple) return simple.refusal();
        const Result<const runtime::Device*> device = runtime::current_device();
        if (!device) return device.refusal();
        if (writes_nothing(*simple)) return Choice{*simple, *device, nullptr, {}};

        if (const auto tuned = has_choice() ? find_tuned(&problem, **device) : std::nullopt) {
            const auto [runner, plan] = pick_by_name(tuned->instance, *simple, **device);
            if (plan) return Choice{*simple, *device, runner, *plan, tuned->is_sized_for};
        }
        const auto [runner, plan] = pick_by_model_or_memory(problem, *simple, **device);
        if (!plan) return plan.refusal();
        return Choice{*simple, *device, runner, *plan};
    }

    static void place(const TensorUse& tensor, bool aligned) {
        alignas(kAlignment) static constexpr std::byte kAligned[kAlignment]{};
        *tensor.data = &kAligned[aligned ? 0 : tensor.element_bytes];
    }

    /// `unplaced` are tensors of `problem`, which changes as they are placed. The cost model's
    /// choice always counts, because the `tuned` instances may go out of use.
    std::size_t most_for_any_mixture(Problem& problem, const std::vector<TensorUse>& unplaced,
                                     const Names& tuned, const runtime::Device& device) const {
        std::size_t bytes = 0;
        for (unsigned mixture = 0; mixture < 1U << unplaced.size(); ++mixture) {
            for (unsigned bits = mixture; const TensorUse& tensor : unplaced) {
                place(tensor, bits % 2 == 0);
                bits /= 2;
            }
            const Result<Problem> simple = simplify(problem);
            if (!simple) continue;
            // The first mixture is likely to be run, and the others would crowd the memory.
            const Pick pick = mixture == 0 ? pick_by_model_or_memory(problem, *simple, device)
                                           : pick_by_model(*simple, device);
            bytes = std::max(bytes, pick.workspace_bytes());
            for (const std::string& name : tuned) {
                bytes = std::max(bytes, pick_by_name(name, *simple, device).workspace_bytes());
            }
        }
        return bytes;
    }

    /// For too many mixtures to try. Some mixture may favour any kernel, so each is asked what it
    /// needs with every tensor aligned, and with none.
    std::size_t most_for_any_kernel(Problem problem, const runtime::Device& device) const {
        std::size_t bytes = 0;
        for (const bool aligned : {true, false}) {
            for_each_tensor(problem, [&](const TensorUse& tensor) { place(tensor, aligned); });
            const Result<Problem> simple = simplify(problem);
            for (const auto& runner : roster_.apart) {
                const Result<Plan> plan = runner->plan(*simple, device);
                if (plan) bytes = std::max(bytes, plan->workspace_bytes);
            }
        }
        return bytes;
    }

    bool may_be_too_small(const Problem& problem, Addresses addresses, const Choice& choice) const {
        const std::size_t bytes = choice.plan.workspace_bytes;
        if (!choice.is_sized_for && bytes > 0 &&
            bytes > pick_by_model(choice.problem, *choice.device).workspace_bytes()) {
            return true;
        }
        // A kernel that limits its copies may refuse unaligned tensors but take a mixture, for
        // which `most_for_any_kernel` has then not allowed.
        return addresses.count > kMostMixedTensors && !addresses.all_aligned &&
               bytes > most_for_any_kernel(problem, *choice.device);
    }

    static std::byte* align(void* workspace) {
        const auto address = reinterpret_cast<std::uintptr_t>(workspace);
        return static_cast<std::byte*>(workspace) +
               (round_up(address, runtime::kScratchAlignment) - address);
    }

    Addresses require_addresses(const Problem& problem) const {
        Addresses addresses;
        // Nothing is changed, and a copy of many groups would be slow.
        for_each_tensor(const_cast<Problem&>(problem), [&](const TensorUse& tensor) {
            require_address(tensor, name_);
            ++addresses.count;
            addresses.all_aligned &= is_aligned(*tensor.data, kAlignment);
        });
        return addresses;
    }

    /// Repeating a problem that overwrites one of its inputs would compound it, so the repeats of
    /// such a problem write to scratch, and one real run follows them.
    static float run_timed(const Choice& choice, const Launch& launch, const StreamConfig& config) {
        Problem repeated = choice.problem;
        const StandIns stand_ins(outputs_over_inputs(tensors_of(repeated)));
        const runtime::Scratch scratch(launch.device, stand_ins.bytes(), launch.stream);
        stand_ins.redirect(scratch.data());

        const float milliseconds = mean_milliseconds(
            launch.device, config, [&] { choice.runner->launch(repeated, launch); });
        if (stand_ins.bytes() > 0) {
            choice.runner->launch(choice.problem, launch);
            HIP_CHECK_ERROR(hipStreamSynchronize(launch.stream));
        }
        return milliseconds;
    }

    std::string name_;
    Roster<Problem> roster_;
    std::optional<TypeKey> types_;
    /// Of `roster_.apart`.
    Names kernel_names_;
    /// Counted from the end of `roster_.apart`.
    std::unique_ptr<std::atomic<std::size_t>> latest_taker_ =
        std::make_unique<std::atomic<std::size_t>>();
    std::uint64_t id_ = new_instance_id();
    std::uint64_t takers_id_ = new_instance_id();
};

}  // namespace ck::core
