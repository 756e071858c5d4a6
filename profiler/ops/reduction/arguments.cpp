// The arguments of the ops that are reductions.
#include "common/text.hpp"
#include "ops/reduction/reductions.hpp"

namespace ck::profiler {
namespace {

using enum ElementType;
using Types = std::vector<ElementType>;
using Parameters = std::vector<Parameter>;

Parameter size(const char* name, const char* help, index_t initial) {
    return {.name = name, .help = help, .initial = initial, .minimum = 1};
}

Parameters matrix_sizes() { return {size("m", "Rows", 4096), size("n", "Columns", 1024)}; }

/// After each run along the last `inner` dimensions.
Rows with_gap(Rows rows, const Arguments& arguments, std::size_t inner = 1) {
    const std::string& axes = rows.x.axes;
    if (axes.size() > inner) rows.x.spread(axes[axes.size() - inner - 1], arguments.at("gap"));
    return rows;
}

/// Without the lists it is m x n, and its last dimension is reduced.
Rows rows_of(ElementType type, const Arguments& arguments) {
    const Extents lengths =
        arguments.whole_numbers("length", {arguments.at("m"), arguments.at("n")});
    const Rows rows(type, lengths, arguments.whole_numbers("stride"),
                    arguments.whole_numbers("reduce", {std::ssize(lengths) - 1}));
    return arguments.list("stride").empty() ? with_gap(rows, arguments) : rows;
}

/// `types` are in the order of CK's codes, and f16 is the default. `make(type, arguments)` gives
/// the problem. The parameters start with those of CK's usual positional form.
template <class Make>
Op op_for(const char* name, const char* description, const Types& types, const Parameters& sizes,
          Make make) {
    std::vector<std::string> words;
    words.reserve(types.size());
    for (const ElementType each : types) words.emplace_back(core::facts_of(each).name);
    Op op = op_with_shape(name, description, words, "packed", sizes,
                          [types, make](const Arguments& arguments) {
                              return make(types.at(arguments.at("type")), arguments);
                          });
    op.parameters.push_back(gap_parameter("row, or each pixel of images"));
    return op;
}

Op softmax() {
    const auto make = [](ElementType type, const Arguments& arguments) {
        const Rows rows = rows_of(type, arguments);
        const index_t alpha = arguments.at("alpha");
        const index_t beta = arguments.at("beta");
        Problem problem =
            softmax_problem(rows, {static_cast<double>(alpha), static_cast<double>(beta)});
        const std::string name = core::facts_of(type).name;
        problem.summary =
            one_line("Best Perf for datatype = " + name + "_" + name +
                     ", length = " + join_numbers(rows.x.lengths, ",") +
                     ", stride = " + join_numbers(rows.x.strides, ",") + ", reduce dims " +
                     join_numbers(rows.dims(), ",") + ", alpha = " + std::to_string(alpha) +
                     ", beta = " + std::to_string(beta) + ", ");
        return problem;
    };
    Op op =
        op_for("softmax", "y = alpha softmax(x) + beta y", {F32, F16, BF16}, matrix_sizes(), make);
    constexpr index_t kLeast = std::numeric_limits<index_t>::min();
    op.parameters.push_back(
        {.name = "alpha", .help = "The result's weight", .initial = 1, .minimum = kLeast});
    op.parameters.push_back(
        {.name = "beta", .help = "The weight of what y held", .initial = 0, .minimum = kLeast});
    op.positional_forms = {op.form_through("time")};
    op.lists = {{"length", "Of each dimension, in place of m and n"},
                {"stride", "Of each dimension; packed by default"},
                {"reduce", "The reduced dimensions; the last by default"}};
    return op;
}

Op layernorm(const char* name, const char* description, bool adds) {
    const auto make = [adds](ElementType type, const Arguments& arguments) {
        const Extents lengths = rows_of(type, arguments).x.lengths;
        Extents dims;
        for (long_index_t dim = 1; dim < std::ssize(lengths); ++dim) dims.push_back(dim);
        const Rows rows = with_gap({type, lengths, {}, dims}, arguments);
        Problem problem = normalization_problem(rows, {.weight_axes = rows.reduced, .adds = adds});
        problem.summary = one_line("best perf = ");
        return problem;
    };
    Op op = op_for(name, description, {F16, F32, BF16}, matrix_sizes(), make);
    op.positional_forms = {op.form_through("time")};
    op.lists = {
        {"length", "Of each dimension, in place of m and n. All but the first are reduced"}};
    if (!adds) op.alias = "layernorm_fwd";
    return op;
}

Op groupnorm(const char* name, const char* description, bool has_swish) {
    const Parameters sizes{size("images", "N", 8), size("size", "H and W", 32),
                           size("groups", "G", 32), size("channels", "Of each group", 10)};
    return op_for(name, description, {F16, F32, BF16}, sizes,
                  [has_swish](ElementType type, const Arguments& arguments) {
                      const Extents lengths{arguments.at("images"), arguments.at("size"),
                                            arguments.at("size"), arguments.at("groups"),
                                            arguments.at("channels")};
                      return normalization_problem(
                          with_gap({type, lengths, {}, {1, 2, 4}}, arguments, 2),
                          {.weight_axes = "de", .has_swish = has_swish});
                  });
}

Op sums(const char* name, const char* description, long_index_t dim) {
    return op_for(name, description, {F16, F32, BF16, F64}, matrix_sizes(),
                  [dim](ElementType type, const Arguments& arguments) {
                      const Rows rows(type, {arguments.at("m"), arguments.at("n")}, {}, {dim});
                      return reduce_problem(with_gap(rows, arguments),
                                            {ReduceTensorOp::ADD, F32, type}, {});
                  });
}

/// CK's codes for the types of a reduction's sums and results.
ElementType coded_type(const Arguments& arguments, const std::string& name, ElementType otherwise) {
    constexpr ElementType kCoded[] = {F16, F32, I32, I8, Other, BF16, F64};
    const index_t code = arguments.at(name);
    if (code >= 0 && kCoded[code] == Other)
        throw std::runtime_error(name + " is 4, which is the code of no type");
    return code < 0 ? otherwise : kCoded[code];
}

Op reduce() {
    const auto make = [](ElementType type, const Arguments& arguments) {
        const auto op = static_cast<ReduceTensorOp>(arguments.at("op"));
        const bool has_indices = arguments.at("indices") != 0;
        if (has_indices && (op < ReduceTensorOp::MIN || op > ReduceTensorOp::AMAX)) {
            throw std::runtime_error(
                "indices were asked for, but only min, max and amax have them");
        }
        const std::vector<double> scales = arguments.list("scales");
        if (!scales.empty() && scales.size() != 2) {
            throw std::runtime_error("there are " + std::to_string(scales.size()) +
                                     " scales, but must be alpha and beta");
        }
        const Fold fold{op, coded_type(arguments, "sums", type == I8 ? I32 : F32),
                        coded_type(arguments, "result", type), has_indices};
        return reduce_problem(rows_of(type, arguments), fold,
                              scales.empty() ? Blend{} : Blend{scales[0], scales[1]});
    };
    Op op = op_for("reduce", "y = alpha op(x) + beta y, over any dimensions",
                   {F32, F16, BF16, F64, I8}, matrix_sizes(), make);
    const auto type_code = [](const char* name, const std::string& help, char letter) {
        return Parameter{.name = name,
                         .help = help + ": 0 f16, 1 f32, 2 i32, 3 i8, 5 bf16, 6 f64; -1 suits x",
                         .initial = -1,
                         .minimum = -1,
                         .maximum = 6,
                         .letter = letter};
    };
    op.add({{.name = "op",
             .help = "The reduction",
             .initial = 0,
             .words = {"add", "mul", "min", "max", "amax", "avg", "norm1", "norm2"},
             .letter = 'O'},
            {.name = "indices",
             .help = "Write them too",
             .initial = 0,
             .words = {"no", "yes"},
             .letter = 'I'},
            {.name = "nan",
             .help = "Has no effect: NaN is always propagated",
             .initial = 1,
             .maximum = 1,
             .letter = 'N'},
            type_code("sums", "Their type", 'C'),
            type_code("result", "Its type", 'W')});
    // CK's form ends in init and time, and its type is f32 unless a switch says otherwise.
    for (Parameter& each : op.parameters) {
        if (each.name == "verify") each.letter = 'v';
        if (each.name == "print") each.letter = 'o';
        if (each.name == "type") {
            each.initial = 0;
            each.switches = {{"half", "f16"}, {"bf16", "bf16"}, {"double", "f64"}, {"int8", "i8"}};
        }
    }
    op.positional_forms = {{"init", "time"}};
    op.lists = {{"length", "Of each dimension, in place of m and n", 'D'},
                {"reduce", "The reduced dimensions; the last by default", 'R'},
                {"scales", "Alpha and beta", 'S'}};
    return op;
}

}  // namespace

std::vector<Op> reduction_ops() {
    return {reduce(),
            sums("reduce_rows", "The sum of each row", 1),
            sums("reduce_columns", "The sum of each column", 0),
            softmax(),
            layernorm("layernorm", "y = (x - mean) / deviation * gamma + beta", false),
            layernorm("add_layernorm", "Layernorm of x + residual", true),
            groupnorm("groupnorm", "Groupnorm of NHWC images", false),
            groupnorm("groupnorm_swish", "Groupnorm of NHWC images, and then Swish", true)};
}

}  // namespace ck::profiler
