#include "profile/profile.hpp"

#include <optional>

#include "common/device.hpp"
#include "common/text.hpp"
#include "harness/bound_instance.hpp"
#include "harness/verifier.hpp"

namespace ck::profiler {
namespace {

/// What the host checks in about a third of a second.
constexpr Effort kQuick{.samples = 1'000'000, .flops = 5e8};

/// One line for each run of the last dimension. `value_at` takes an offset in memory.
template <class ValueAt>
void print_tensor(std::ostream& out, const TensorSpec& tensor, ValueAt value_at) {
    out << tensor.name << ":\n";
    for (long_index_t ordinal = 0; ordinal < tensor.element_count(); ++ordinal) {
        const bool ends_line = (ordinal + 1) % tensor.lengths.back() == 0;
        out << value_at(tensor.offset(tensor.index_of(ordinal))) << (ends_line ? '\n' : ',');
    }
}

void print_inputs(std::ostream& out, const Problem& problem, const Buffers& buffers) {
    for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
        print_tensor(out, problem.inputs[i],
                     [&](long_index_t offset) { return buffers.patterns()[i].at(offset); });
    }
}

void print_outputs(std::ostream& out, const Problem& problem, const Buffers& buffers) {
    for (std::size_t i = 0; i < problem.outputs.size(); ++i) {
        print_tensor(out, problem.outputs[i].tensor,
                     [&](long_index_t offset) { return buffers.read_output(i, {offset}).front(); });
    }
}

Figures figures_of(const Results& results, const Result& result) {
    return {.name = result.name,
            .milliseconds = result.milliseconds,
            .tflops = results.tflops(result),
            .gb_per_second = results.gb_per_second(result)};
}

void print_ck_lines(std::ostream& out, const Results& results, const Result& result) {
    if (result.is_ranked()) {
        out << one_line("Perf: ")(figures_of(results, result));
    } else if (result.ran()) {
        out << (result.outcome == Outcome::Right ? "Correct: " : "Ran: ") << result.name;
    } else {
        out << result.name
            << (result.outcome == Outcome::Failed ? " FAILED" : " does not support this problem")
            << "\n    " << result.reason;
    }
    if (!result.chose.empty()) out << "\n    it chose " << result.chose;
    out << std::endl;
}

/// The buffers and answers that the instances share.
class Trial {
  public:
    Trial(const Problem& problem, const ProfileOptions& options, std::ostream& out)
        : problem_(&problem), options_(options), out_(&out), buffers_(problem, options.fill, 1) {
        if (options.print) print_inputs(out, problem, buffers_);
        if (!options.verify) return;
        verifier_.emplace(
            problem, buffers_.patterns(),
            options.samples > 0 ? Effort{options.samples} : kQuick.shared_out(problem));
        if (options.format != Format::Ck) return;
        for (const OutputCheck& check : verifier_->checks()) {
            out << "checking " << check.offsets().size() << " of the "
                << check.tensor().element_count() << " elements of " << check.tensor().name << '\n';
        }
    }

    Result judge(const Instance& instance) const {
        Result result{.name = instance.op->GetTypeString(), .outcome = Outcome::Refused};
        try {
            BoundInstance bound(instance, buffers_);
            result.reason = bound.refusal();
            if (!result.reason.empty()) return result;
            if (bound.kernel_name() != result.name) result.chose = bound.kernel_name();
            result.milliseconds = run(bound);
            result.outcome = verifier_ ? Outcome::Right : Outcome::Unchecked;
        } catch (const std::exception& error) {
            result.outcome = Outcome::Failed;
            result.reason = error.what();
        }
        return result;
    }

    std::vector<std::string> notes() const {
        std::vector<std::string> notes{verifier_ ? describe_check() : "No result was checked."};
        if (options_.timing.time_kernel_) {
            notes.push_back(std::string("A time is the mean of ") + (kOnGpu ? "" : "up to ") +
                            counted(options_.timing.nrepeat_, "run") +
                            " on the same buffers, which may stay in the cache.");
        }
        return notes;
    }

  private:
    std::string describe_check() const {
        long_index_t checked = 0;
        long_index_t all = 0;
        for (const OutputCheck& check : verifier_->checks()) {
            checked += std::ssize(check.offsets());
            all += check.tensor().element_count();
        }
        return "Each result was checked against f64 at " +
               (checked == all ? "all " : std::to_string(checked) + " of ") + "its " +
               counted(all, "element") + ".";
    }

    /// Returns the milliseconds of a run, or 0 if runs are not timed. Throws if the result is
    /// wrong.
    double run(BoundInstance& instance) const {
        buffers_.poison_outputs();
        const double milliseconds = instance.run(0, options_.timing);
        HIP_CHECK_ERROR(hipDeviceSynchronize());
        if (options_.print) print_outputs(*out_, *problem_, buffers_);
        const std::string fault = verifier_ ? verifier_->fault(buffers_) : "";
        if (!fault.empty()) throw std::runtime_error(fault);
        if (options_.timing.time_kernel_ && milliseconds <= 0) {
            throw std::runtime_error("its timed run took no time");
        }
        return milliseconds;
    }

    const Problem* problem_;
    ProfileOptions options_;
    std::ostream* out_;
    Buffers buffers_;
    std::optional<Verifier> verifier_;
};

Results run_instances(const Problem& problem, const ProfileOptions& options, std::ostream& out) {
    require_device();
    const std::vector<Instance> instances = built_instances(problem);
    require_named_like(instances, options.instance_filter);
    const auto is_chosen = [&](const Instance& instance) {
        return instance.is_named_like(options.instance_filter);
    };
    const std::size_t count = std::ranges::count_if(instances, is_chosen);
    const Trial trial(problem, options, out);
    if (options.format == Format::Ck) out << "found " << count << " instances" << std::endl;

    Results results{.title = options.title,
                    .flops = problem.flops,
                    .bytes = problem.bytes_moved(),
                    .type = problem.multiplied_type(),
                    .notes = trial.notes()};
    const auto show = [&](const std::string& text) {
        if (options.progress != nullptr) *options.progress << "\r\033[K" << text << std::flush;
    };
    for (std::size_t index = 0; index < instances.size(); ++index) {
        if (!is_chosen(instances[index])) continue;
        show(std::to_string(results.instances.size() + 1) + "/" + std::to_string(count) + " " +
             instances[index].op->GetTypeString());
        Result& result = results.instances.emplace_back(trial.judge(instances[index]));
        result.index = index;
        if (options.format == Format::Ck) print_ck_lines(out, results, result);
    }
    show("");
    return results;
}

}  // namespace

void profile(const Problem& problem, const ProfileOptions& options, std::ostream& out) {
    Reporter reporter(options.paths, out);
    const Results results = run_instances(problem, options, out);
    if (options.format == Format::Ck) {
        const Result best = results.ranking().front();
        if (best.is_ranked()) out << problem.summary(figures_of(results, best)) << std::endl;
        reporter.write_files(results);
    } else {
        reporter.present(results);
    }
    results.require_success();
}

}  // namespace ck::profiler
