#include "ops/stated/stated.hpp"

#include "common/text.hpp"
#include "ops/stated/stage.hpp"
#include "ops/untyped.hpp"

namespace ck::profiler {
namespace {

template <class Kind>
Problem problem_for(const Kind& stated) {
    const auto listed = core::instances_for(stated);
    if (listed.empty())
        throw std::runtime_error("this build has no instances for the problem's types");
    if (const std::string reason = listed.front()->refusal(stated); !reason.empty()) {
        throw std::runtime_error(reason);
    }
    // Instance 0 hands nothing on only then.
    if (listed.front()->kernel_name(stated) == listed.front()->name()) {
        throw std::runtime_error("the problem has nothing to write");
    }

    const auto placed = std::make_shared<Kind>(stated);
    const auto stage = std::make_shared<Stage>();
    add_tensors(*stage, *placed);
    const auto place = [=](const Pointers& pointers) {
        stage->aim(pointers);
        return *placed;
    };
    Problem problem = stage->problem;
    problem.instances = [=] {
        return untyped_instances(listed, place, stage->problem.outputs.front().tensor);
    };
    return problem;
}

Op make_op() {
    Op op{.name = "problem",
          .description = "Any problem of the library, as CK_LOG=1 prints it",
          .parameters = run_parameters(),
          .positional_forms = {},
          .shape = {},
          .make_problem =
              [](const Arguments& arguments) {
                  return std::visit([](const auto& stated) { return problem_for(stated); },
                                    core::parse_statement(join(arguments.words, " ")));
              },
          .family = "Tuning",
          .words_help = "Its kind and fields, as in: matmul m=64 n=64 k=64 a=f16 b=f16 e=f16"};
    op.add(effort_parameters());
    return op;
}

}  // namespace

const Op& stated_op() {
    static const Op kOp = make_op();
    return kOp;
}

}  // namespace ck::profiler
