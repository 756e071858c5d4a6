// Grouped GEMM, whose groups either follow from a few sizes or are listed one by one.
#include <numeric>
#include <optional>

#include "ck/library/tensor_operation_instance/gpu/grouped_gemm.hpp"
#include "ops/gemm/epilogues.hpp"
#include "ops/gemm/families.hpp"
#include "ops/gemm/signature.hpp"
#include "problem/product.hpp"

namespace ck::profiler {
namespace {

/// Uneven, as the experts of a model are: from a quarter of m to nearly 7/4 of it.
Extents group_rows(const Arguments& arguments) {
    const long_index_t groups = arguments.at("groups");
    const long_index_t m = arguments.at("m");
    Extents rows(groups);
    for (long_index_t i = 0; i < groups; ++i)
        rows[i] = (m / 4) + (37 * i % groups * (3 * m / 2) / groups);
    return rows;
}

/// The groups' rows lie one below another in a single A and a single E. B has a matrix for each.
Shape grouped_shape() {
    Shape shape = matrices({size('g', "groups", "How many GEMMs", 8)});
    shape.sizes[0].parameter.maximum = 1 << 16;
    shape.sizes[1].parameter.help = "Rows of a group, about: they run from m/4 to 7m/4";
    shape.sizes[1].parameter.minimum = 4;
    shape.a = "mk";
    shape.e = "mn";
    shape.lay_out = [](Gemm& g) {
        const Extents rows = group_rows(g.arguments);
        g.a.lengths[0] = g.e.lengths[0] =
            to_index(std::reduce(rows.begin(), rows.end()), "the rows of all groups");
        lay_out_matrices(g);
    };
    return shape;
}

void split_into_groups(const Gemm& g, Problem& problem) {
    Extents ends = group_rows(g.arguments);
    problem.constants["group_rows"] = ends;
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    problem.outputs[0].expected = [ends, product = Product(g.a, g.b, "gmn")](Inputs inputs,
                                                                             const Run& run) {
        const long_index_t group = std::ranges::upper_bound(ends, run.first[0]) - ends.begin();
        return run.map([&](const Extents& index) {
            return product.at(inputs[0], inputs[1], {group, index[0], index[1]});
        });
    };
}

void split_and_activate(const Gemm& g, Problem& problem) {
    split_into_groups(g, problem);
    Terms terms{};
    terms.gelu_form = static_cast<GeluForm>(g.arguments.at("gelu"));
    auto& expected = problem.outputs[0].expected;
    expected = [terms, sums = expected](Inputs inputs, const Run& run) {
        std::vector<double> values = sums(inputs, run);
        for (double& value : values) value = terms.fast_gelu(value);
        return values;
    };
}

/// In the order of CK's positional form. Each gives one group's parameter.
struct GroupList {
    const char* name;
    const char* parameter;
    const char* help;
};

constexpr std::array<GroupList, 6> kGroupLists{{
    {"ms", "m", "Each group's m, in place of groups and m. It may be 0"},
    {"ns", "n", "With ms: each group's n"},
    {"ks", "k", "With ms: each group's k"},
    {"stride-as", "stride-a", "With ms: each group's stride-a"},
    {"stride-bs", "stride-b", "With ms: each group's stride-b"},
    {"stride-es", "stride-e", "With ms: each group's stride-e"},
}};

/// The host keeps a megabyte of random values for each.
constexpr std::size_t kMostListedGroups = 4096;

/// The arguments of each listed group as a GEMM of its own.
std::vector<Arguments> listed_groups(const Arguments& arguments) {
    const std::size_t count = arguments.list("ms").size();
    if (count > kMostListedGroups) {
        throw std::runtime_error("ms has " + std::to_string(count) + " values, but takes at most " +
                                 std::to_string(kMostListedGroups));
    }
    std::vector<Arguments> groups(count, Arguments(arguments.begin(), arguments.end()));
    for (const GroupList& list : kGroupLists) {
        const Extents values = arguments.whole_numbers(list.name);
        if (values.empty()) continue;
        if (values.size() != count) {
            throw std::runtime_error(list.name + (" has " + std::to_string(values.size())) +
                                     " values, but ms has " + std::to_string(count));
        }
        for (std::size_t i = 0; i < count; ++i) groups[i][list.parameter] = to_index(values[i]);
    }
    return groups;
}

/// Each group that has rows adds its A and B to the inputs, and its E to the outputs.
Problem listed_problem(const Op& single, const Arguments& arguments) {
    std::optional<Problem> all;
    std::size_t number = 0;
    for (Arguments group : listed_groups(arguments)) {
        const std::string suffix = std::to_string(number++);
        if (group.at("m") == 0) continue;
        for (const std::string& length : single.shape)
            single.parameter(length).parse(std::to_string(group.at(length)));
        if (!all) group.lists = arguments.lists;  // Its instances run every group.
        Problem one = single.make_problem(group);
        for (TensorSpec& input : one.inputs) input.name += suffix;
        one.outputs[0].tensor.name += suffix;
        if (!all) {
            all = std::move(one);
            continue;
        }
        auto& expected = all->outputs.emplace_back(one.outputs[0]).expected;
        expected = [own = expected, first = all->inputs.size()](Inputs inputs, const Run& run) {
            return own(inputs.subspan(first), run);
        };
        all->inputs.insert(all->inputs.end(), one.inputs.begin(), one.inputs.end());
        all->flops += one.flops;
    }
    if (!all) throw std::runtime_error("ms holds only 0, so there is nothing to time");
    return *all;
}

void add_lists(const GemmOp& description, Op& op) {
    GemmOp single = description;
    single.shape = matrices();
    single.extend = nullptr;
    single.amend = nullptr;
    op.make_problem = [single = make_op(single), even = op.make_problem](const Arguments& given) {
        Problem problem =
            listed_groups(given).empty() ? even(given) : listed_problem(single, given);
        problem.summary = [line = problem.summary,
                           parts = given.at("k-parts")](const Figures& best) {
            return line(best) + ", KBatch = " + std::to_string(parts);
        };
        return problem;
    };

    Form form = op.form_through("time");
    for (const GroupList& list : kGroupLists) {
        op.lists.push_back({list.name, list.help});
        form.emplace_back(list.name);
    }
    for (const Form& more : {Form{}, Form{"k-parts"}, Form{"warmup", "iterations"}}) {
        form.insert(form.end(), more.begin(), more.end());
        op.positional_forms.push_back(form);
    }
}

/// The vectors that the interface takes.
struct Groups {
    void add_stacked(const Gemm& g, const Pointers& p) {
        long_index_t first_row = 0;
        for (const long_index_t rows : group_rows(g.arguments)) {
            const auto bytes_before = [&](const TensorSpec& tensor) {
                return tensor.offset({std::ssize(descriptions), first_row}, "gm") *
                       tensor.element_bytes();
            };
            as.push_back(static_cast<const std::byte*>(p.inputs[0]) + bytes_before(g.a));
            bs.push_back(static_cast<const std::byte*>(p.inputs[1]) + bytes_before(g.b));
            es.push_back(static_cast<std::byte*>(p.outputs[0]) + bytes_before(g.e));
            descriptions.push_back(
                {to_index(rows), g.n(), g.k(), g.stride_a(), g.stride_b(), g.stride_e()});
            first_row += rows;
        }
    }

    void add_listed(const Gemm& g, const Pointers& p) {
        std::size_t next = 0;
        for (const Arguments& group : listed_groups(g.arguments)) {
            const index_t m = group.at("m");
            const index_t n = group.at("n");
            const index_t k = group.at("k");
            const auto stride = [&](const char* name, index_t packed) {
                return group.at(name) < 0 ? packed + group.at("gap") : group.at(name);
            };
            as.push_back(m > 0 ? p.inputs[2 * next] : nullptr);
            bs.push_back(m > 0 ? p.inputs[(2 * next) + 1] : nullptr);
            es.push_back(m > 0 ? p.outputs[next++] : nullptr);
            descriptions.push_back({m, n, k, stride("stride-a", a_is_row_major(group) ? k : m),
                                    stride("stride-b", b_is_row_major(group) ? n : k),
                                    stride("stride-e", n)});
        }
    }

    std::vector<const void*> as;
    std::vector<const void*> bs;
    std::vector<std::array<const void*, 0>> ds;
    std::vector<void*> es;
    std::vector<device::GemmDesc> descriptions;
};

struct Grouped {
    template <class ALayout, class BLayout, class T>
    using Factory =
        FactoryOf<device::DeviceGroupedGemmSplitK<ALayout, BLayout, Tuple<>, Row, typename T::A,
                                                  typename T::B, Tuple<>, typename T::E,
                                                  PassThrough, PassThrough, Operands<>::Functor>>;

    static auto make_argument(auto& op, const Gemm& g, const Pointers& p) {
        Groups groups;
        if (g.arguments.lists.empty()) {
            groups.add_stacked(g, p);
        } else {
            groups.add_listed(g, p);
        }
        auto argument = op.MakeArgumentPointer(groups.as, groups.bs, groups.ds, groups.es,
                                               groups.descriptions, {}, {}, {g.steps});
        op.SetKBatchSize(argument.get(), g.arguments.at("k-parts"));
        return argument;
    }
};

}  // namespace

std::vector<GemmOp> grouped_gemms() {
    const GemmOp plain{
        .name = "grouped_gemm",
        .description = "E[g] = A[g] B[g], where each group has its own sizes",
        // In the order of CK's codes.
        .signatures = floats_and_i8<Grouped>() +
                      Signatures{signature<Grouped, f8_t, half_t, half_t>("f8_f16_f16"),
                                 signature<Grouped, half_t, f8_t, half_t>("f16_f8_f16"),
                                 signature<Grouped, bhalf_t, std::int8_t, bhalf_t>("bf16_i8_bf16")},
        .shape = grouped_shape(),
        .initial_type = "bf16",
        .options = {k_parts_parameter()},
        .extend = split_into_groups,
        .amend = add_lists};
    GemmOp activated = plain;
    activated.name += "_fastgelu";
    activated.description = "E[g] = FastGelu(A[g] B[g])";
    activated.signatures = floats<Grouped>();
    activated.epilogue = epilogues::fast_gelu();
    activated.extend = split_and_activate;
    return {plain, activated};
}

}  // namespace ck::profiler
