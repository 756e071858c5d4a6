#include "support/device_tensor.hpp"

#include <iomanip>
#include <sstream>

namespace ck::test {
namespace {

/// It keeps an allocation's alignment.
constexpr long_index_t kGuardBytes = 256;

/// The offset of each value of the one index that `axes` make up.
std::vector<long_index_t> offsets_along(const std::vector<Axis>& axes) {
    std::vector<long_index_t> offsets{0};
    for (const auto [length, stride] : axes) {
        std::vector<long_index_t> longer;
        for (const long_index_t offset : offsets) {
            for (long_index_t i = 0; i < length; ++i) longer.push_back(offset + i * stride);
        }
        offsets = std::move(longer);
    }
    return offsets;
}

/// `index` as one index for each of `axes`.
std::string indices_along(const std::vector<Axis>& axes, long_index_t index) {
    std::string text;
    for (auto axis = axes.rbegin(); axis != axes.rend(); index /= axis++->length) {
        text.insert(0, std::to_string(index % axis->length) + (text.empty() ? "" : " "));
    }
    return text;
}

long_index_t span_of(const Axes& axes) {
    long_index_t span = 1;
    for (const auto* part : {&axes.batch, &axes.rows, &axes.columns}) {
        for (const auto [length, stride] : *part) {
            if (length == 0) return 0;
            span += long_index_t{length - 1} * stride;
        }
    }
    return span;
}

/// In elements. Long enough to hold the start of one more line.
long_index_t trailing_guard(const DeviceTensor::Shape& shape) {
    const index_t line = std::max(shape.axes.rows.back().stride, shape.axes.columns.back().stride);
    return shape.tight ? 0 : kGuardBytes + std::clamp(line, 0, 1 << 16);
}

}  // namespace

bool are_equal(const Bytes& x, const Bytes& y) {
    return x.size() == y.size() && std::memcmp(x.data(), y.data(), x.size()) == 0;
}

template <class T, class Visit>
void DeviceTensor::for_each_element(const Pattern<T>& pattern, Visit visit) const {
    if (span_ == 0) return;
    const auto [batches, rows, columns] = extent();
    const Extent period = pattern.period();
    for (long_index_t batch = 0; batch < batches; ++batch) {
        for (long_index_t row = 0; row < rows; ++row) {
            const T* values = pattern.row(batch % period.batch, row % period.rows);
            for (long_index_t first = 0; first < columns; first += period.columns) {
                const long_index_t count = std::min(period.columns, columns - first);
                for (long_index_t i = 0; i < count; ++i) visit({batch, row, first + i}, values[i]);
            }
        }
    }
}

DeviceTensor::DeviceTensor(const NumberType& type, const Shape& shape, const Fill& fill,
                           Extent period)
    : type_(&type),
      shape_(shape),
      batch_offsets_(offsets_along(shape.axes.batch)),
      row_offsets_(offsets_along(shape.axes.rows)),
      column_offsets_(offsets_along(shape.axes.columns)),
      start_(kGuardBytes / type.bytes + shape.offset),
      span_(span_of(shape.axes)),
      is_all_poison_(!fill),
      initial_((start_ + span_ + trailing_guard(shape)) * type.bytes, type.poison),
      memory_(initial_.size()) {
    if (fill) {
        const Pattern<Code> codes(period, [&](Place place) { return type.encode(fill(place)); });
        for_each_element(
            codes, [&](Place place, Code code) { type.store(&initial_[byte_of(place)], code); });
    }
    reset();
}

Extent DeviceTensor::extent() const {
    return {std::ssize(batch_offsets_), std::ssize(row_offsets_), std::ssize(column_offsets_)};
}

std::byte* DeviceTensor::data() const {
    return static_cast<std::byte*>(memory_.GetDeviceBuffer()) + start_ * type_->bytes;
}

void DeviceTensor::reset() const {
    if (!is_all_poison_) return memory_.ToDevice(initial_.data());
    HIP_CHECK_ERROR(
        hipMemset(memory_.GetDeviceBuffer(), std::to_integer<int>(type_->poison), initial_.size()));
    HIP_CHECK_ERROR(hipStreamSynchronize(nullptr));
}

const Bytes& DeviceTensor::download() {
    current_.resize(initial_.size());
    memory_.FromDevice(current_.data());
    return current_;
}

bool DeviceTensor::is_untouched() { return are_equal(download(), initial_); }

std::string DeviceTensor::name_of(const std::string& name, Place place) const {
    return name + (batch_offsets_.size() > 1 ? '[' + std::to_string(place.batch) + "](" : "(") +
           indices_along(axes().rows, place.row) + ", " +
           indices_along(axes().columns, place.column) + ')';
}

std::string DeviceTensor::fault(const std::string& name, const Pattern<Bounds>& bounds) const {
    const NumberType& type = *type_;
    const Code poison = type.load(initial_.data());
    // With each element's first value put back, whatever still differs is a stray write.
    Bytes rest = current_;
    long_index_t wrong = 0;
    Place first{};
    Place last{};
    Bounds first_bounds{};
    for_each_element(bounds, [&](Place place, Bounds allowed) {
        const long_index_t at = byte_of(place);
        const double value = type.decode(type.load(&current_[at]));
        type.store(&rest[at], type.load(&initial_[at]));
        if (value >= allowed.low && value <= allowed.high) return;
        if (std::isnan(value) && (std::isnan(allowed.low) || allowed.may_be_nan)) return;
        last = place;
        if (wrong++ > 0) return;
        first = place;
        first_bounds = allowed;
    });

    std::ostringstream text;
    if (wrong > 0) {
        text << std::setprecision(2 + 2 * type.bytes) << name_of(name, first) << " is "
             << downloaded(first)
             << (type.load(&current_[byte_of(first)]) == poison ? " (the poison)" : "") << ", not "
             << first_bounds.low;
        if (first_bounds.low < first_bounds.high) text << " to " << first_bounds.high;
        text << "; " << wrong << " wrong, the last " << name_of(name, last);
    } else if (!are_equal(rest, initial_)) {
        const auto written = std::ranges::mismatch(rest, initial_).in1 - rest.begin();
        text << "memory outside " << name << " was written, at element offset "
             << written / type.bytes - start_;
    }
    return text.str();
}

std::ostream& operator<<(std::ostream& stream, const DeviceTensor& tensor) {
    const Axes& axes = tensor.axes();
    char separator = '(';
    for (const auto* part : {&axes.batch, &axes.rows, &axes.columns}) {
        if (part == &axes.batch && tensor.extent().batch == 1) continue;
        for (const Axis& axis : *part) stream << std::exchange(separator, ' ') << axis.stride;
        separator = ',';
    }
    stream << ')';
    if (tensor.shape_.offset != 0) stream << '+' << tensor.shape_.offset;
    return stream;
}

}  // namespace ck::test
