#include "convolution/trial.hpp"

#include <sstream>

#include "support/products.hpp"

namespace ck::test::conv {
namespace {

constexpr std::string_view kLetters = "GNCDHW";

Role role_of_d(std::size_t index) { return static_cast<Role>(static_cast<int>(Role::D0) + index); }
Role addend_of(Role factor) { return factor == Role::X ? Role::XAddend : Role::WAddend; }

std::string name_of(Role role) {
    constexpr std::array kNames{"x", "w", "y", "x1", "w1", "D0", "D1", "D2", "D3", "D4"};
    return kNames.at(static_cast<std::size_t>(role));
}

bool has(const std::string& letters, int dimension) {
    return letters.find(kLetters[dimension]) != std::string::npos;
}

/// Of x and y, by x's tag.
const char* order_named(std::string_view layout) {
    return layout.starts_with("G") ? kGroupsFirst
           : layout.ends_with("C") ? kChannelsLast
                                   : kChannelsFirst;
}

/// Leaves only what an ungrouped interface can say.
void pack(Problem& problem) {
    problem.groups = 1;
    const auto keep_contents = [](Storage& storage) {
        storage = {.offset = storage.offset, .is_e = storage.is_e, .value = storage.value};
    };
    for (Storage* storage : {&problem.x, &problem.w, &problem.y}) keep_contents(*storage);
    std::ranges::for_each(problem.ds, keep_contents);
}

/// With three windows, and every order named.
Problem fitted(Problem problem, const Family& family) {
    std::vector<Window>& windows = problem.windows;
    while (std::ssize(windows) > family.rank) windows.erase(windows.begin());
    windows.insert(windows.begin(), 3 - windows.size(), Window{});
    if (!family.is_grouped) pack(problem);

    const auto default_to = [](Storage& storage, const std::string& order) {
        if (storage.order.empty()) storage.order = order;
    };
    default_to(problem.x, order_named(family.layout));
    default_to(problem.y, order_named(family.layout));
    default_to(problem.w, kGroupsFirst);
    for (std::size_t index = 0; index < family.d_count(); ++index) {
        Storage& d = problem.ds[index];
        if ((family.per_channel_ds >> index & 1) != 0) {
            d = {.repeated = kPerChannel.repeated,
                 .has_unit_lengths = d.has_unit_lengths,
                 .offset = d.offset,
                 .value = d.value};
        }
        d.is_e &= family.ds[index] == family.e;
        default_to(d, storage_of(Roles(family.direction).e, problem).order);
    }
    return problem;
}

Axes lay_out(const std::array<index_t, kRank>& lengths, const Storage& storage) {
    std::array<Axis, kRank> axes{};
    index_t stride = 1;
    for (auto letter = storage.order.rbegin(); letter != storage.order.rend(); ++letter) {
        const auto dimension = static_cast<int>(kLetters.find(*letter));
        Axis& axis = axes.at(dimension) = {lengths.at(dimension), 0};
        if (has(storage.repeated, dimension)) continue;
        axis.stride = axis.length == 1 ? storage.unused_stride.value_or(stride) : stride;
        stride = stride * axis.length + (has(storage.padded, dimension) ? storage.padding : 0);
    }
    return {{axes[kG]}, {axes[kN], axes[kD], axes[kH], axes[kW]}, {axes[kC]}};
}

Arguments::Tensor argument_for(const DeviceTensor& tensor) {
    const auto& [batch, rows, columns] = tensor.axes();
    const std::array axes{batch[0], rows[0], columns[0], rows[1], rows[2], rows[3]};
    Arguments::Tensor argument{.data = tensor.data()};
    std::ranges::transform(axes, argument.lengths.begin(), &Axis::length);
    std::ranges::transform(axes, argument.strides.begin(), &Axis::stride);
    return argument;
}

}  // namespace

Roles::Roles(Direction direction)
    : a(direction == Direction::Forward ? Role::X : Role::Y),
      b(direction == Direction::BackwardWeight ? Role::X : Role::W),
      e(std::array{Role::Y, Role::X, Role::W}.at(static_cast<std::size_t>(direction))) {}

Storage& storage_of(Role role, Problem& problem) {
    return role == Role::X ? problem.x : role == Role::W ? problem.w : problem.y;
}

Arguments::Tensor& tensor_of(Role role, Arguments& arguments) {
    return role == Role::X ? arguments.x : role == Role::W ? arguments.w : arguments.y;
}

Trial::Trial(const Family& family, Problem problem)
    : family_(&family),
      problem_(fitted(std::move(problem), family)),
      roles_(family.direction),
      sizes_{problem_.groups, problem_.images, problem_.c, problem_.k},
      periods_(sizes_) {
    if (problem_.periodic) {
        periods_.groups = std::min(sizes_.groups, 7);
        periods_.images = std::min(sizes_.images, 3);
        if (roles_.e != Role::Y) periods_.c = std::min(sizes_.c, 37);
        if (roles_.e != Role::X) periods_.k = std::min(sizes_.k, 31);
    }
    const auto add_factor = [&](Role role, core::ElementType type, double range) {
        const Storage& storage = storage_of(role, problem_);
        add(role, role, type, storage, range);
        if (family.has_addends) add(addend_of(role), role, type, storage, range);
    };
    const auto [a_range, b_range] =
        factor_ranges(number_type(family.a), number_type(family.b), number_type(family.e),
                      std::max<long_index_t>(depth(), 1));
    add_factor(roles_.a, family.a, a_range);
    add_factor(roles_.b, family.b, b_range);

    std::optional<double> e_range;
    for (std::size_t index = 0; index < family.d_count(); ++index) {
        const double range = operand_range(number_type(family.ds[index]));
        if (problem_.ds[index].is_e) {
            e_range = range;
        } else {
            add(role_of_d(index), roles_.e, family.ds[index], problem_.ds[index], range);
        }
    }
    add(roles_.e, roles_.e, family.e, storage_of(roles_.e, problem_), e_range);

    for (auto& [role, tensor] : tensors_) {
        if (role != roles_.e) add_input(tensor);
    }
    add_output(e(), name_of(roles_.e), [this] { return bounds(); });
}

Trial::Lengths Trial::lengths_of(Role shape, const Sizes& sizes) const {
    Lengths lengths{sizes.groups, shape == Role::W ? sizes.k : sizes.images,
                    shape == Role::Y ? sizes.k : sizes.c};
    std::ranges::transform(problem_.windows, &lengths[kD], [&](const Window& window) {
        return shape == Role::X   ? window.length
               : shape == Role::W ? window.taps
                                  : window.y_length();
    });
    return lengths;
}

Extent Trial::period_of(Role shape) const {
    const Lengths lengths = lengths_of(shape, periods_);
    return {lengths[kG], long_index_t{lengths[kN]} * lengths[kD] * lengths[kH] * lengths[kW],
            lengths[kC]};
}

long_index_t Trial::depth() const {
    const Lengths lengths = lengths_of(roles_.e == Role::W ? Role::Y : Role::W, sizes_);
    return long_index_t{lengths[roles_.e == Role::Y ? kC : kN]} * lengths[kD] * lengths[kH] *
           lengths[kW];
}

const DeviceTensor& Trial::d(std::size_t index) const {
    return tensors_.at(problem_.ds[index].is_e ? roles_.e : role_of_d(index));
}

void Trial::add(Role role, Role shape, core::ElementType type, const Storage& storage,
                std::optional<double> range) {
    const std::uint64_t seed = std::uint64_t{problem_.seed} * 16 + static_cast<int>(role);
    const Lengths lengths = lengths_of(shape, sizes_);
    const long_index_t pixels = long_index_t{lengths[kD]} * lengths[kH] * lengths[kW];
    const DeviceTensor::Fill random =
        problem_.data == Data::Reals ? random_reals(seed, range.value_or(0))
                                     : random_integers(seed, problem_.data == Data::Signs ? 1 : 3);
    const DeviceTensor::Fill special =
        with_specials(random, seed, number_type(type), pixels * lengths[kN] * lengths[kC]);
    DeviceTensor::Fill fill = [&](Place place) -> double {
        if (may_be_special(place)) return special(place);
        if (place.batch == storage.nan_group || place.row / pixels == storage.nan_item) return NAN;
        if (place.row == storage.nan_pixel) return NAN;
        return storage.value ? *storage.value : random(place);
    };
    if (!range && !storage.value) fill = nullptr;
    const DeviceTensor::Shape placed{lay_out(lengths, storage), storage.offset,
                                     problem_.tight && role != roles_.e};
    tensors_.try_emplace(role, number_type(type), placed, fill, period_of(shape));
}

Arguments Trial::arguments() const {
    Arguments arguments{.k_parts = problem_.k_parts, .long_indices = problem_.long_indices};
    for (const Role role : {Role::X, Role::W, Role::Y}) {
        Arguments::Tensor& tensor = tensor_of(role, arguments) = argument_for(tensors_.at(role));
        if (family_->has_addends && role != Role::Y) {
            tensor.addend = tensors_.at(addend_of(role)).data();
        }
    }
    for (std::size_t index = 0; index < family_->d_count(); ++index) {
        Arguments::Tensor& tensor = arguments.ds[index] = argument_for(d(index));
        const Storage& storage = problem_.ds[index];
        for (int dimension = 0; dimension < kRank; ++dimension) {
            if (storage.has_unit_lengths && !storage.is_e && has(storage.repeated, dimension)) {
                tensor.lengths[dimension] = 1;
            }
        }
    }
    for (std::size_t axis = 0; axis < problem_.windows.size(); ++axis) {
        const Window& window = problem_.windows[axis];
        arguments.steps[axis] = window.step;
        arguments.dilations[axis] = window.dilation;
        arguments.left_pads[axis] = window.left_pad;
        arguments.right_pads[axis] = window.right_pad;
    }
    return arguments;
}

Dense Trial::factor(Role role) const {
    Dense dense(period_of(role));
    if (role == roles_.e || dense.values.empty()) return dense;
    const bool is_a = role == roles_.a;
    const NumberType& compute = number_type(is_a ? family_->a_compute : family_->b_compute);
    const DeviceTensor& tensor = tensors_.at(role);
    const DeviceTensor* addend = family_->has_addends ? &tensors_.at(addend_of(role)) : nullptr;
    const bool is_changed = addend != nullptr || &compute != &tensor.type();
    const auto [groups, rows, columns] = dense.extent;
    for (long_index_t line = 0; line < groups * rows; ++line) {
        for (Place place{line / rows, line % rows, 0}; place.column < columns; ++place.column) {
            double value = tensor.initial(place);
            if (addend != nullptr) {
                value =
                    static_cast<float>(kInputScales[is_a ? 0 : 1] * value + addend->initial(place));
            }
            dense[place] = is_changed ? compute.nearest(value) : value;
        }
    }
    return dense;
}

Pattern<Bounds> Trial::bounds() const {
    const Extent period = period_of(roles_.e);
    if (problem_.expected) {
        return {period, [&](Place place) {
                    return Bounds{problem_.expected(place), problem_.expected(place)};
                }};
    }
    const auto sums_over = [&](std::array<Dense, 3> tensors) {
        convolve(family_->direction, problem_, periods_.images, tensors[0], tensors[1], tensors[2]);
        return std::move(tensors.at(static_cast<std::size_t>(roles_.e)));
    };
    std::array factors{factor(Role::X), factor(Role::W), factor(Role::Y)};
    Dense sums = sums_over(factors);
    Dense magnitudes(period);
    if (problem_.data == Data::Reals && !number_type(family_->a_compute).is_integer()) {
        for (Dense& dense : factors) {
            for (double& value : dense.values) value = std::abs(value);
        }
        magnitudes = sums_over(std::move(factors));
    }

    const double error = summing_error(depth(), kF32Rounding);
    const NumberType& type = number_type(family_->e);
    std::vector<const DeviceTensor*> ds(family_->d_count());
    for (std::size_t index = 0; index < ds.size(); ++index) ds[index] = &d(index);
    return {period, [&](Place place) {
                Operands operands;
                for (std::size_t index = 0; index < ds.size(); ++index) {
                    operands[index] = ds[index]->initial(place);
                }
                const Estimate sum(sums[place], error * magnitudes[place]);
                Bounds bounds = rounded_bounds(family_->functor->formula(sum, operands), type);
                bounds.may_be_nan = may_be_special(place);
                return bounds;
            }};
}

std::string Trial::description() const {
    std::ostringstream text;
    text << family_->name << ", G " << sizes_.groups << " N " << sizes_.images << " C " << sizes_.c
         << " K " << sizes_.k;
    const auto print = [&](const char* name, index_t Window::* member) {
        text << ' ' << name;
        char separator = ' ';
        for (const Window& window : problem_.windows) {
            text << std::exchange(separator, 'x') << window.*member;
        }
    };
    print("input", &Window::length);
    print("filter", &Window::taps);
    print("step", &Window::step);
    print("dilation", &Window::dilation);
    print("pads", &Window::left_pad);
    print("and", &Window::right_pad);
    text << ", strides";
    for (const auto& [role, tensor] : tensors_) text << ' ' << name_of(role) << tensor;
    for (std::size_t index = 0; index < family_->d_count(); ++index) {
        if (problem_.ds[index].is_e) text << ", D" << index << " is " << name_of(roles_.e);
    }
    text << (problem_.data == Data::Reals ? ", reals" : ", integers")
         << (problem_.has_specials ? " and specials" : "");
    return text.str();
}

}  // namespace ck::test::conv
