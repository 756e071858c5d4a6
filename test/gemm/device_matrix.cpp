#include "gemm/device_matrix.hpp"

#include <sstream>

namespace ck::test {
namespace {

/// 256 bytes, so that it keeps an allocation's alignment.
constexpr long_index_t kGuardElements = 128;

/// The matrix as it lies in memory: so many lines of such a length.
Extent lines_of(const DeviceMatrix::Shape& shape) {
    return shape.layout == 'R' ? shape.extent : Extent{shape.extent.columns, shape.extent.rows};
}

long_index_t span_of(const DeviceMatrix::Shape& shape) {
    const auto [lines, length] = lines_of(shape);
    return lines == 0 || length == 0 ? 0 : (lines - 1) * shape.stride + length;
}

/// Long enough to hold the start of one more line.
long_index_t trailing_guard(const DeviceMatrix::Shape& shape) {
    return shape.tight ? 0 : kGuardElements + std::clamp(shape.stride, 0, 1 << 16);
}

}  // namespace

template <class T, class Visit>
void DeviceMatrix::for_each_element(const Pattern<T>& pattern, Visit visit) const {
    if (span_ == 0) return;
    const Extent period = pattern.period();
    for (long_index_t row = 0; row < shape_.extent.rows; ++row) {
        const T* values = pattern.row(row % period.rows);
        for (long_index_t first = 0; first < shape_.extent.columns; first += period.columns) {
            const long_index_t count = std::min(period.columns, shape_.extent.columns - first);
            for (long_index_t i = 0; i < count; ++i) visit(row, first + i, values[i]);
        }
    }
}

DeviceMatrix::DeviceMatrix(const NumberType& type, const Shape& shape, const Values& values,
                           Extent period)
    : type_(&type),
      shape_(shape),
      start_(kGuardElements + shape.offset),
      span_(span_of(shape)),
      initial_(start_ + span_ + trailing_guard(shape), kPoison),
      memory_(initial_.size() * sizeof(Code)) {
    if (values) {
        const Pattern<Code> codes(
            period, [&](auto row, auto column) { return type.encode(values(row, column)); });
        for_each_element(codes, [&](auto row, auto column, Code code) {
            initial_[position(row, column)] = code;
        });
    }
    reset();
}

const std::vector<Code>& DeviceMatrix::download() {
    current_.resize(initial_.size());
    memory_.FromDevice(current_.data());
    return current_;
}

std::string DeviceMatrix::fault(const Pattern<Bounds>& bounds) const {
    const std::string wrong = wrong_elements(bounds);
    return wrong.empty() ? stray_write() : wrong;
}

std::string DeviceMatrix::wrong_elements(const Pattern<Bounds>& bounds) const {
    std::ostringstream text;
    long_index_t wrong = 0;
    Extent last{};
    for_each_element(bounds, [&](auto row, auto column, Bounds allowed) {
        const Code code = current_[position(row, column)];
        const float value = type_->values[code];
        if (value >= allowed.low && value <= allowed.high) return;
        if (std::isnan(value) && std::isnan(allowed.low)) return;
        last = {row, column};
        if (wrong++ > 0) return;
        text << "E(" << row << ", " << column << ") is " << value
             << (code == kPoison ? " (the poison)" : "") << ", not " << allowed.low;
        if (allowed.low < allowed.high) text << " to " << allowed.high;
    });
    if (wrong > 0) {
        text << "; " << wrong << " wrong, the last E(" << last.rows << ", " << last.columns << ")";
    }
    return text.str();
}

std::string DeviceMatrix::stray_write() const {
    const auto [lines, length] = span_ == 0 ? Extent{} : lines_of(shape_);
    auto gap = current_.begin();
    for (long_index_t line = 0; line <= lines; ++line) {
        const auto next =
            line < lines ? current_.begin() + start_ + line * shape_.stride : current_.end();
        gap = std::min(gap, next);  // Lines may overlap.
        const auto written = std::find_if(gap, next, [](Code code) { return code != kPoison; });
        if (written != next) {
            return "memory outside E was written, at element offset " +
                   std::to_string(written - current_.begin() - start_);
        }
        if (line < lines) gap = next + length;
    }
    return {};
}

std::ostream& operator<<(std::ostream& stream, const DeviceMatrix& matrix) {
    stream << matrix.shape_.stride;
    if (matrix.shape_.offset != 0) stream << "(offset " << matrix.shape_.offset << ")";
    return stream;
}

}  // namespace ck::test
