#include "harness/peaks.hpp"

#include "ck/core/tuning.hpp"
#include "common/device.hpp"
#include "common/text.hpp"
#include "harness/bound_instance.hpp"
#include "ops/op.hpp"

namespace ck::profiler {
namespace {

/// From the makers' data sheets: dense products, with f32 in full precision. 0 if there is none.
struct DataSheet {
    std::string_view device;
    double gb_per_second;
    double halves;
    double f8;
    double i8;
    double f32_and_f64;
};

constexpr std::array<DataSheet, 5> kDataSheets{{
    {"NVIDIA A100-SXM4-40GB", 1555, 312, 0, 624, 19.5},
    {"NVIDIA A100-SXM4-80GB", 2039, 312, 0, 624, 19.5},
    {"NVIDIA H100 80GB HBM3", 3350, 989, 1979, 1979, 67},
    {"NVIDIA H200", 4800, 989, 1979, 1979, 67},
    {"AMD Instinct MI300X", 5300, 1307, 2615, 2615, 163.4},
}};

constexpr const char* kPublished = "the maker's published peak";

DataSheet data_sheet(const std::string& device) {
    const auto found = std::ranges::find(kDataSheets, device, &DataSheet::device);
    return found != kDataSheets.end() ? *found : DataSheet{};
}

/// The best rate of instance 0 on an op, in `work` for each millisecond. 0 if it cannot run.
double measured_rate(const std::string& name, const std::string& type, Arguments arguments,
                     const std::function<double(const Problem&)>& work) {
    const Op& op = *std::ranges::find(all_ops(), name, &Op::name);
    try {
        arguments["type"] = op.parameter("type").parse(type);
        arguments.merge(op.initial_arguments());
        const Problem problem = op.make_problem(arguments);
        const Instance first = built_instances(problem).front();
        const Buffers buffers(problem, Fill::Reals, 1);
        BoundInstance instance(first, buffers);
        const StreamConfig timing{
            .time_kernel_ = true, .cold_niters_ = kOnGpu ? 1 : 0, .nrepeat_ = kOnGpu ? 4 : 1};
        double rate = 0;
        for (int turn = 0; turn < 4; ++turn)
            rate = std::max(rate, work(problem) / instance.run(0, timing));
        return rate;
    } catch (const std::runtime_error&) {
        return 0;  // The type is not built, or the memory is full. The reports say "unknown".
    }
}

}  // namespace

Peak arithmetic_peak(const std::string& device, ElementType type) {
    const DataSheet sheet = data_sheet(device);
    const auto [name, bytes] = core::facts_of(type);
    const double published = bytes > 2                 ? sheet.f32_and_f64
                             : bytes == 2              ? sheet.halves
                             : type == ElementType::I8 ? sheet.i8
                                                       : sheet.f8;
    if (published > 0) return {published, kPublished};

    constexpr index_t kSize = kOnGpu ? 4096 : 1024;
    const std::string word = split(name, '_').front();  // f8_ocp is f8.
    return {measured_rate("gemm", word, {{"m", kSize}, {"n", kSize}, {"k", kSize}},
                          [](const Problem& problem) { return problem.flops / 1e9; }),
            "measured on this library's " + word + " GEMM of size " + std::to_string(kSize)};
}

Peak memory_peak(const std::string& device) {
    if (const double published = data_sheet(device).gb_per_second; published > 0)
        return {published, kPublished};

    constexpr index_t kMebibytes = kOnGpu ? 1024 : 256;
    constexpr index_t kColumns = 4096;
    for (const ElementType type : {ElementType::F32, ElementType::F16, ElementType::BF16}) {
        const auto [name, bytes] = core::facts_of(type);
        const index_t rows = (kMebibytes << 20) / (2 * kColumns * bytes);
        const double rate =
            measured_rate("broadcast_add", name, {{"rows", rows}, {"columns", kColumns}},
                          [](const Problem& problem) { return problem.bytes_moved() / 1e6; });
        if (rate > 0)
            return {rate,
                    "measured on an addition that moves " + std::to_string(kMebibytes) + " MiB"};
    }
    return {};
}

double least_milliseconds(double flops, const Peak& arithmetic, double bytes, const Peak& memory) {
    return std::max(flops > 0 ? flops / 1e9 / arithmetic.value : 0, bytes / 1e6 / memory.value);
}

double least_milliseconds(const Problem& problem) {
    static const Peak kMemory = memory_peak(core::device_name());
    static std::map<ElementType, Peak> arithmetic;
    const ElementType type = problem.multiplied_type();
    if (problem.flops > 0 && !arithmetic.contains(type))
        arithmetic[type] = arithmetic_peak(core::device_name(), type);
    return least_milliseconds(problem.flops, problem.flops > 0 ? arithmetic.at(type) : Peak(),
                              problem.bytes_moved(), kMemory);
}

}  // namespace ck::profiler
