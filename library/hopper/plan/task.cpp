#include "hopper/plan/task.hpp"

#include "core/matmul/modes.hpp"
#include "runtime/text.hpp"

namespace ck::hopper {
namespace {

using Role = core::Mode::Role;

struct Fold {
    core::Mode outer;
    core::Mode inner;
};

/// A contraction's modes of one role. The inner one is that along which a tensor is contiguous, or
/// else the longer.
Result<Fold> fold_of(const core::Contraction& problem, Role role, const char* name) {
    std::array modes{core::unit_mode(role), core::unit_mode(role)};
    const auto count = std::ranges::count(problem.modes, role, &core::Mode::role);
    if (count > std::ssize(modes)) {
        return Refusal{concat(name, " has ", count,
                              " dimensions that do not merge, but this kernel takes at most 2")};
    }
    std::ranges::copy_if(problem.modes, modes.begin(),
                         [&](const core::Mode& mode) { return mode.role == role; });
    const auto inwardness = [](const core::Mode& mode) {
        return std::tuple(mode.a == 1 || mode.b == 1, mode.e == 1, mode.length);
    };
    if (inwardness(modes[0]) > inwardness(modes[1])) std::swap(modes[0], modes[1]);
    return Fold{modes[0], modes[1]};
}

}  // namespace

Result<Task> task_of(const core::Matmul& problem, core::Matmul& /*room*/) {
    return Task{.matmuls = {&problem, 1}};
}

Result<Task> task_of(const core::GroupedMatmul& problem, core::Matmul& /*room*/) {
    return Task{.matmuls = problem.groups};
}

Result<Task> task_of(const core::ComplexMatmul& problem, core::Matmul& room) {
    if (const long_index_t count = count_of(problem.real.batch); count > 1) {
        return Refusal{concat("the batch is ", count, ", but this kernel takes one matrix")};
    }
    room = problem.real;
    const auto address = [](const void* data) { return reinterpret_cast<std::intptr_t>(data); };
    room.batch.inner = 2;
    room.e.batch_stride.inner =
        (address(problem.e_imaginary) - address(room.e.data)) / facts_of(room.types.e).bytes;
    Task task{.matmuls = {&room, 1}, .imaginary = {problem.a_imaginary, problem.b_imaginary}};
    if (core::is_better_transposed(room)) {
        room = core::transposed(room);
        std::swap(task.imaginary[0], task.imaginary[1]);
    }
    return task;
}

Result<Task> task_of(const core::Contraction& problem, core::Matmul& room) {
    if (std::ranges::count(problem.modes, Role::Batch, &core::Mode::role) > 0) {
        return Refusal{"this kernel takes no batch"};
    }
    const Result<Fold> m = fold_of(problem, Role::M, "M");
    const Result<Fold> n = fold_of(problem, Role::N, "N");
    const Result<Fold> k = fold_of(problem, Role::K, "K");
    for (const Result<Fold>* fold : {&m, &n, &k}) {
        if (!*fold) return fold->refusal();
    }

    room = {.types = problem.types,
            .m = 0,
            .n = 0,
            .k = 0,
            .a = {problem.a, 0, 0},
            .b = {problem.b, 0, 0},
            .ds = {},
            .e = {problem.e, 0, 0},
            .epilogue = problem.epilogue};
    for (int d = 0; d < problem.types.d_count; ++d) room.ds[d].data = problem.ds[d];
    // The outer dimension of the batch must belong to the rows, after any transposition.
    const bool transposes = m->inner.e == 1 && n->inner.e != 1;
    core::set_modes(room, {(transposes ? n : m)->outer, (transposes ? m : n)->outer, m->inner,
                           n->inner, k->inner});
    if (core::Fault fault = core::check_and_tidy(room)) return *std::move(fault);

    Task task{.matmuls = {&room, 1}, .outer_depth = {k->outer.length, {k->outer.a, k->outer.b}}};
    if (transposes) {
        room = core::transposed(room);
        std::swap(task.outer_depth.strides[0], task.outer_depth.strides[1]);
    }
    return task;
}

}  // namespace ck::hopper
