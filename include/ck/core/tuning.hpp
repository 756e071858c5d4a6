// Any problem as one value and as text, the search for its fastest instance, and the tuning file.
// Clients want ck/library/tensor_operation_instance/tuning.hpp.
#pragma once

#include <string_view>
#include <variant>

#include "ck/core/convolution.hpp"
#include "ck/core/map.hpp"
#include "ck/core/matmul_family.hpp"
#include "ck/core/reduction.hpp"
#include "ck/core/window.hpp"

namespace ck::core {

using AnyProblem = std::variant<Matmul, GroupedMatmul, ComplexMatmul, Contraction, ReducingMatmul,
                                NormalizingMatmul, Convolution, Reduction, Map, Window>;

/// The types that choose a problem's instances.
template <class Problem>
auto types_of(const Problem& problem) -> decltype(problem.types) {
    return problem.types;
}
inline MatmulTypes types_of(const GroupedMatmul& problem) {
    return problem.groups.empty() ? MatmulTypes{} : problem.groups[0].types;
}
inline MatmulTypes types_of(const ComplexMatmul& problem) { return problem.real.types; }
inline MatmulTypes types_of(const ReducingMatmul& problem) { return problem.matmul.types; }
inline MatmulTypes types_of(const NormalizingMatmul& problem) { return problem.matmul.types; }

/// The list of instances for the types of `problem`.
inline auto instances_for(const Matmul& problem) { return matmul_instances(problem.types); }
inline auto instances_for(const GroupedMatmul& problem) {
    return grouped_instances(types_of(problem));
}
inline auto instances_for(const ComplexMatmul& problem) {
    return complex_instances(types_of(problem));
}
inline auto instances_for(const Contraction& problem) {
    return contraction_instances(problem.types);
}
inline auto instances_for(const ReducingMatmul& problem) {
    return reducing_instances(types_of(problem));
}
inline auto instances_for(const NormalizingMatmul& problem) {
    return normalizing_instances(types_of(problem));
}
inline auto instances_for(const Convolution& problem) {
    return convolution_instances(problem.types);
}
inline auto instances_for(const Reduction& problem) { return reduction_instances(problem.types); }
inline auto instances_for(const Map& problem) { return map_instances(problem.types); }
inline auto instances_for(const Window& problem) { return window_instances(problem.types); }

/// Such as `matmul m=64 n=32 k=16 a=f16 b=f16 b.strides=1,16 e=f16`: all but the addresses, in
/// words that need no quotes in a shell.
CK_API std::string statement_of(const AnyProblem& problem);
/// The reverse. Each pointer has the stated alignment, but leads to no memory. Throws
/// std::runtime_error, naming the field, if `statement` is malformed.
CK_API AnyProblem parse_statement(std::string_view statement);
/// Equal for the problems that share an entry of a tuning file. It may differ between releases.
CK_API std::uint64_t tuning_key(const AnyProblem& problem);

struct Timing {
    std::string instance;
    double microseconds = 0;
};

struct SearchResult {
    /// Its name is empty if the problem has nothing to write.
    Timing fastest;
    /// The one that the cost model prefers.
    Timing modelled;
};

/// Times those of the instances in `names` that support `problem`, once the work on `stream` is
/// done. Instance 0 stands for the one that its cost model prefers. None of the problem's tensors
/// is written. Throws std::runtime_error, with the reasons, if none supports the problem.
CK_API SearchResult search_instances(const AnyProblem& problem,
                                     const std::vector<std::string>& names, hipStream_t stream);

/// Reads the file that instance 0 consults from now on, or with an empty path consults none. If the
/// file is damaged or too new, this throws std::runtime_error and changes nothing.
CK_API void use_tuning_file(const std::string& path);
/// The file in use, which at first is the one that CK_TUNING_FILE names. Empty if there is none.
CK_API std::string tuning_file();
/// What that file holds for `problem` on the current device, or an empty name.
CK_API std::string tuned_instance(const AnyProblem& problem);
/// Sets that entry, in the file and in this process. Throws std::runtime_error, having changed
/// neither, if no file is in use or it cannot be rewritten.
CK_API void record_tuning(const AnyProblem& problem, const Timing& fastest);

/// The current device's product name. Throws std::runtime_error if there is no device.
CK_API std::string device_name();

}  // namespace ck::core
