#include "gemm/tensors.hpp"

#include <numeric>
#include <sstream>

#include "core/arithmetic.hpp"
#include "support/products.hpp"

namespace ck::test {
namespace {

using Lengths = std::vector<index_t>;

constexpr Extent kPeriod{.batch = 3, .rows = 61, .columns = 67};

Role role_of_d(std::size_t index) { return static_cast<Role>(static_cast<int>(Role::D0) + index); }
bool is_a(Role role) { return role == Role::A || role == Role::AImaginary; }
bool is_b(Role role) { return role == Role::B || role == Role::BImaginary; }

index_t product(const Lengths& lengths) {
    return std::reduce(lengths.begin(), lengths.end(), 1, std::multiplies());
}

/// Gives `size` and its `modes` each from the other.
void reconcile(index_t& size, Lengths& modes, int rank) {
    if (!modes.empty()) {
        size = product(modes);
        return;
    }
    modes.assign(rank, 1);
    index_t rest = size;
    int turn = 0;
    for (index_t factor = 2; factor * factor <= rest; ++factor) {
        for (; rest % factor == 0; rest /= factor) modes[turn++ % rank] *= factor;
    }
    modes.back() *= rest;
}

Problem fitted(Problem problem, const Ranks& ranks) {
    if (ranks.batch == 0) problem.batch = 1;
    reconcile(problem.batch, problem.modes.batch, std::max(ranks.batch, 1));
    reconcile(problem.m, problem.modes.m, ranks.m);
    reconcile(problem.n, problem.modes.n, ranks.n);
    reconcile(problem.k, problem.modes.k, ranks.k);
    return problem;
}

Extent period_of(const Problem& problem, Kind kind) {
    const Extent whole{problem.batch, problem.m, problem.n};
    if (!problem.periodic) return whole;
    return {std::min(whole.batch, kPeriod.batch), std::min(whole.rows, kPeriod.rows),
            kind == Kind::Layernorm ? whole.columns : std::min(whole.columns, kPeriod.columns)};
}

/// `multiple` is in elements.
Axes matrix_axes(Extent extent, char layout, const Storage& storage, index_t multiple) {
    const bool by_columns = layout == 'C';
    const auto lines = static_cast<index_t>(by_columns ? extent.columns : extent.rows);
    const auto length = static_cast<index_t>(by_columns ? extent.rows : extent.columns);
    const auto batch = static_cast<index_t>(extent.batch);
    const index_t pitch = round_up(length, multiple) + storage.padding;
    const index_t stride =
        layout == 'B' ? 0 : storage.stride.value_or(storage.interleaved ? batch * pitch : pitch);
    const index_t matrix = storage.interleaved ? pitch : lines * stride + storage.batch_padding;

    Axes axes{{{batch, storage.batch_stride.value_or(matrix)}}, {{lines, stride}}, {{length, 1}}};
    if (by_columns) std::swap(axes.rows, axes.columns);
    return axes;
}

Axes strided_axes(const std::array<Lengths, 3>& lengths, const Storage& storage, index_t multiple) {
    Axes axes;
    const std::array parts{&axes.batch, &axes.rows, &axes.columns};
    std::vector<Axis*> modes;
    std::vector<int> repeated = storage.repeated;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        for (const index_t length : lengths[part]) parts[part]->push_back({length, 0});
        for (Axis& axis : *parts[part]) {
            if (parts[part] == &axes.rows && storage.stride == 0) repeated.push_back(modes.size());
            modes.push_back(&axis);
        }
    }

    std::vector<int> order = storage.order;
    if (order.empty()) {
        order.resize(modes.size());
        std::iota(order.begin(), order.end(), 0);
    }
    index_t stride = 1;
    std::ranges::reverse(order);
    for (const int mode : order) {
        if (std::ranges::count(repeated, mode) > 0) continue;
        Axis& axis = *modes.at(mode);
        axis.stride = stride;
        if (axis.length > 1) stride = round_up(stride * axis.length, multiple) + storage.padding;
    }
    return axes;
}

/// Between a matrix's lines.
index_t stride_of(const DeviceTensor& tensor, TensorForm form) {
    return (form.layout == 'C' ? tensor.axes().columns : tensor.axes().rows).back().stride;
}

}  // namespace

std::string name_of(Role role) {
    constexpr std::array kNames{"A",    "B",     "D0",   "D1", "D2",   "D3",   "D4",     "Im A",
                                "Im B", "gamma", "beta", "E",  "Im E", "sums", "squares"};
    return kNames.at(static_cast<std::size_t>(role));
}

Tensors::Tensors(const Family& family, Problem problem)
    : family_(&family),
      problem_(fitted(std::move(problem), family.ranks)),
      period_(period_of(problem_, family.kind)) {
    const Modes& modes = problem_.modes;
    add(Role::A, family.a, problem_.a, lay_out(family.a, problem_.a, modes.m, modes.k));
    add(Role::B, family.b, problem_.b, lay_out(family.b, problem_.b, modes.k, modes.n));
    add_ds_and_e();
    add_what_the_op_has_besides();
}

void Tensors::add_ds_and_e() {
    const TensorForm e = family_->e;
    const Modes& modes = problem_.modes;
    for (std::size_t index = 0; index < family_->d_count(); ++index) {
        const TensorForm form = family_->ds[index];
        const Storage& storage = problem_.ds[index];
        if (storage.is_e && form.layout == e.layout && form.type == e.type) continue;
        add(role_of_d(index), form, storage, lay_out(form, storage, modes.m, modes.n));
    }
    add(Role::E, e, problem_.e, lay_out(e, problem_.e, modes.m, modes.n));
}

void Tensors::add_what_the_op_has_besides() {
    const auto& [first, second, output] = problem_.more;
    if (family_->kind == Kind::Complex) {
        add(Role::AImaginary, family_->a, first, (*this)[Role::A].axes());
        add(Role::BImaginary, family_->b, second, (*this)[Role::B].axes());
        add(Role::EImaginary, family_->e, output, (*this)[Role::E].axes());
    } else if (family_->kind == Kind::Layernorm) {
        add(Role::Gamma, {family_->gamma}, first, packed(1, problem_.n));
        add(Role::Beta, {family_->gamma}, second, packed(1, problem_.n));
    } else if (family_->kind == Kind::Reduce) {
        for (const Role role : {Role::Sums, Role::Squares}) {
            add(role, {core::ElementType::F32}, output, packed(problem_.batch, problem_.m));
        }
    }
}

Axes Tensors::lay_out(TensorForm form, const Storage& storage, const Lengths& rows,
                      const Lengths& columns) const {
    const index_t multiple = std::max(1, problem_.stride_multiple / number_type(form.type).bytes);
    if (form.layout == 'S') {
        const Lengths batch = family_->ranks.batch > 0 ? problem_.modes.batch : Lengths{};
        return strided_axes({batch, rows, columns}, storage, multiple);
    }
    const Storage adjacent{.stride = storage.stride, .padding = storage.padding};
    return matrix_axes({problem_.batch, product(rows), product(columns)}, form.layout,
                       family_->has_adjacent_batches ? adjacent : storage, multiple);
}

void Tensors::add(Role role, TensorForm form, const Storage& storage, const Axes& axes) {
    const NumberType& type = number_type(form.type);
    bool is_read = role < Role::E;
    for (std::size_t index = 0; role == Role::E && index < family_->d_count(); ++index) {
        is_read |= !by_role_.contains(role_of_d(index));
    }
    DeviceTensor::Fill fill = is_read ? random_values(role, type) : nullptr;
    if (storage.values) fill = [&](Place place) { return storage.values(place.row, place.column); };

    Extent period = period_;
    if (is_a(role)) period.columns = problem_.k;
    if (is_b(role)) period.rows = problem_.k;
    if (role == Role::Gamma || role == Role::Beta) period.rows = 1;
    // For a value that equals its mean, rounding decides what an infinite gamma gives.
    if (fill && problem_.has_specials && role != Role::Gamma) {
        fill =
            with_specials(fill, seed_of(role), type, period.batch * period.rows * period.columns);
    }
    const DeviceTensor::Shape shape{axes, storage.offset, problem_.tight && role < Role::E};
    by_role_.try_emplace(role, type, shape, fill, period);
}

DeviceTensor::Fill Tensors::random_values(Role role, const NumberType& type) const {
    const std::uint64_t seed = seed_of(role);
    if (problem_.data == Data::Integers) return random_integers(seed, 3);
    const auto [a_range, b_range] =
        factor_ranges(number_type(family_->a.type), number_type(family_->b.type),
                      number_type(family_->e.type), problem_.k);
    return random_reals(seed, is_a(role) ? a_range : is_b(role) ? b_range : operand_range(type));
}

const DeviceTensor& Tensors::d(std::size_t index) const {
    return (*this)[by_role_.contains(role_of_d(index)) ? role_of_d(index) : Role::E];
}

Arguments Tensors::arguments() const {
    const auto data_of = [&](Role role, Role otherwise) -> void* {
        const auto found = by_role_.find(by_role_.contains(role) ? role : otherwise);
        return found != by_role_.end() ? found->second.data() : nullptr;
    };
    const auto batch_stride_of = [](const DeviceTensor& tensor) {
        return tensor.axes().batch.empty() ? 0 : tensor.axes().batch.back().stride;
    };
    const DeviceTensor& a = (*this)[Role::A];
    const DeviceTensor& b = (*this)[Role::B];
    const DeviceTensor& e = (*this)[Role::E];
    Arguments arguments{.a = a.data(),
                        .b = b.data(),
                        .e = e.data(),
                        .m = problem_.m,
                        .n = problem_.n,
                        .k = problem_.k,
                        .stride_a = stride_of(a, family_->a),
                        .stride_b = stride_of(b, family_->b),
                        .stride_e = stride_of(e, family_->e),
                        .k_parts = problem_.k_parts,
                        .batch = problem_.batch,
                        .batch_stride_a = batch_stride_of(a),
                        .batch_stride_b = batch_stride_of(b),
                        .batch_stride_e = batch_stride_of(e),
                        .a_axes = a.axes(),
                        .b_axes = b.axes(),
                        .e_axes = e.axes(),
                        .more_inputs = {data_of(Role::AImaginary, Role::Gamma),
                                        data_of(Role::BImaginary, Role::Beta)},
                        .more_outputs = {data_of(Role::EImaginary, Role::Sums),
                                         data_of(Role::Squares, Role::Squares)},
                        .epsilon = problem_.epsilon};
    for (std::size_t index = 0; index < family_->d_count(); ++index) {
        arguments.ds[index] = d(index).data();
        arguments.stride_ds[index] = stride_of(d(index), family_->ds[index]);
        arguments.d_axes[index] = d(index).axes();
    }
    return arguments;
}

std::string Tensors::description() const {
    std::ostringstream text;
    const auto print = [&](const Lengths& lengths) {
        for (const index_t& length : lengths) text << (&length == &lengths[0] ? "" : "*") << length;
        return "";
    };
    const Modes& modes = problem_.modes;
    if (family_->ranks.batch > 0) text << print(modes.batch) << " of ";
    text << print(modes.m) << 'x' << print(modes.n) << 'x' << print(modes.k) << ", strides";
    for (const auto& [role, tensor] : by_role_) text << ' ' << name_of(role) << tensor;
    for (std::size_t index = 0; index < family_->d_count(); ++index) {
        if (!by_role_.contains(role_of_d(index))) text << ", D" << index << " is E";
    }
    text << (problem_.data == Data::Reals ? ", reals" : ", integers")
         << (problem_.has_specials ? " and specials" : "");
    return text.str();
}

}  // namespace ck::test
