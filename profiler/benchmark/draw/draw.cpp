#include "benchmark/draw/draw.hpp"

#include "benchmark/draw/draw_every_op.hpp"
#include "common/device.hpp"
#include "common/text.hpp"

namespace ck::profiler {
namespace {

struct Draft {
    std::string group;
    std::string op;
    std::vector<int> shape;
    std::string layout;
    /// Roughly how many times slower than a dense, aligned f16 GEMM of its size it may be.
    double arithmetic_cost = 1;
    double memory_cost = 1;
};

const char* any_half(Dice& dice) { return dice.chance(0.6) ? "_f16" : "_bf16"; }

Draft draw_gemm(Dice& dice) {
    Draft draft{.group = dice.any({"model", "model", "aligned", "unaligned"}),
                .op = dice.any({"gemm", "gemm", "gemm", "gemm", "gemm_add", "gemm_add_relu",
                                "gemm_add_add_fastgelu", "gemm_bilinear"}),
                .shape = {},
                .layout = dice.any({"rc", "rc", "rr", "cr", "cc"})};
    const int multiple = draft.group == "aligned" ? dice.any({8, 16, 64, 128}) : 1;
    draft.shape = draft.group == "model"
                      ? model_shape(dice)
                      : std::vector{dice.size(1, 16384, multiple), dice.size(16, 16384, multiple),
                                    dice.size(16, 16384, multiple)};
    if (std::ranges::any_of(draft.shape, [](int size) { return size % 8 != 0; }))
        draft.memory_cost = 2;

    if (dice.chance(0.85)) {
        draft.op += any_half(dice);
    } else {
        draft.op = dice.any({"gemm_f32", "gemm_f32", "gemm_f8_f8_bf16", "gemm_multiply_multiply_f8",
                             "gemm_i8_i8_i32", "gemm_requant_i8"});
        if (draft.op == "gemm_f32") draft.arithmetic_cost = 20;
    }
    return draft;
}

Draft draw_convolution(Dice& dice) {
    Draft draft{
        .group = dice.any({"dense", "dense", "dense", "dense", "grouped", "depthwise", "stem"}),
        .op = dice.any(
            {"conv2d_fwd", "conv2d_fwd_bias_relu", "conv2d_bwd_data", "conv2d_bwd_weight"}),
        .shape = {},
        .layout = "ng",
        .arithmetic_cost = 2,
        .memory_cost = 2};
    draft.op += any_half(dice);
    const int batch = dice.any({1, 2, 3, 4, 8, 16, 24, 32, 64, 128});
    const int size = dice.chance(0.6) ? dice.any({7, 14, 28, 56, 112}) : dice.size(5, 160);
    const int stride = dice.any({1, 1, 1, 2});
    const auto channels = [&] { return dice.size(16, 2048, dice.any({8, 32, 64, 64})); };
    if (draft.group == "dense") {
        draft.shape = {batch,  channels(), size, channels(), dice.any({1, 1, 3, 3, 3, 5}),
                       stride, 1};
        return draft;
    }
    draft.arithmetic_cost = 20;
    if (draft.group == "grouped") {
        const int groups = dice.any({2, 4, 8, 16, 32});
        const int all = groups * dice.any({4, 8, 16, 32, 64});
        draft.shape = {batch, all, size, all, 3, stride, groups};
    } else if (draft.group == "depthwise") {
        const int all = channels();
        draft.shape = {batch, all, size, all, dice.any({3, 3, 5, 7}), stride, all};
        draft.arithmetic_cost = 60;
    } else {
        draft.shape = {batch,
                       3,
                       dice.any({96, 160, 224, 224, 299, 384}),
                       dice.any({16, 32, 64, 96}),
                       dice.any({3, 5, 7}),
                       2,
                       1};
    }
    return draft;
}

/// An H100 gets through either amount in about 300 us.
bool is_quick(const Draft& draft, const Workload& workload) {
    constexpr double kMostFlops = kOnGpu ? 1.6e11 : 1e9;
    constexpr double kMostBytes = kOnGpu ? 6e8 : 4e7;
    const Problem problem = workload.problem();
    return problem.flops * draft.arithmetic_cost <= kMostFlops &&
           problem.bytes_moved() * draft.memory_cost <= kMostBytes;
}

template <Draft (*kDraw)(Dice&)>
std::vector<Workload> draw_quick(std::size_t count, Dice& dice) {
    std::vector<Workload> workloads;
    while (workloads.size() < count) {
        const Draft draft = kDraw(dice);
        Workload workload =
            make_workload(draft.group, draft.op, join_numbers(draft.shape, " "), draft.layout);
        if (is_quick(draft, workload)) workloads.push_back(std::move(workload));
    }
    return workloads;
}

struct Kind {
    std::string_view name;
    std::vector<Workload> (*draw)(std::size_t count, Dice& dice);
};

constexpr std::array<Kind, 3> kKinds{{{"gemm", draw_quick<draw_gemm>},
                                      {"conv", draw_quick<draw_convolution>},
                                      {"all", draw_every_op}}};

}  // namespace

std::vector<Workload> draw_workloads(const std::vector<std::string>& requests, std::uint32_t seed) {
    std::vector<Workload> workloads;
    for (const std::string& request : requests) {
        const std::vector<std::string> parts = split(request, '=');
        const auto* kind = std::ranges::find(kKinds, parts.front(), &Kind::name);
        if (parts.size() != 2 || kind == kKinds.end())
            throw std::runtime_error("--draw has '" + request +
                                     "', but takes gemm=COUNT, conv=COUNT and all=COUNT");
        const Parameter count{.name = "the count of " + parts[0],
                              .help = "",
                              .initial = 1,
                              .minimum = 1,
                              .maximum = 100'000};
        // A stream for each kind, so that one count does not change another's rows.
        Dice dice(seed, static_cast<std::uint32_t>(kind - kKinds.begin()));
        const std::vector<Workload> drawn = kind->draw(count.parse(parts[1]), dice);
        workloads.insert(workloads.end(), drawn.begin(), drawn.end());
    }
    return workloads;
}

}  // namespace ck::profiler
