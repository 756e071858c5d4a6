// A matrix in device memory with poison all around it, and its picture on the host.
#pragma once

#include "ck/library/utility/device_memory.hpp"
#include "gemm/problem.hpp"
#include "support/number_type.hpp"

namespace ck::test {

struct Extent {
    long_index_t rows;
    long_index_t columns;
};

/// A small matrix that repeats to cover a large one.
template <class T>
class Pattern {
  public:
    template <class Function>
    Pattern(Extent period, Function value_at) : period_(period) {
        values_.reserve(period.rows * period.columns);
        for (long_index_t row = 0; row < period.rows; ++row) {
            for (long_index_t column = 0; column < period.columns; ++column) {
                values_.push_back(value_at(row, column));
            }
        }
    }

    const Extent& period() const { return period_; }
    const T* row(long_index_t index) const { return values_.data() + index * period_.columns; }

  private:
    Extent period_;
    std::vector<T> values_;
};

/// The least and the greatest value that an element may have. NaN asks for NaN.
struct Bounds {
    float low;
    float high;
};

class DeviceMatrix {
  public:
    struct Shape {
        Extent extent;
        char layout;
        index_t stride;
        index_t offset = 0;
        bool tight = false;  ///< No guard follows the last element.
    };

    /// Element (r, c) is `values(r % period.rows, c % period.columns)`, or NaN with no `values`.
    DeviceMatrix(const NumberType& type, const Shape& shape, const Values& values, Extent period);

    void* data() const { return static_cast<Code*>(memory_.GetDeviceBuffer()) + start_; }
    index_t stride() const { return shape_.stride; }
    /// From the first element to the end of the last.
    std::size_t bytes() const { return span_ * sizeof(Code); }

    /// The value that the element starts with. Elements that overlap share one.
    double initial(long_index_t row, long_index_t column) const {
        return type_->values[initial_[position(row, column)]];
    }

    /// Puts back what the device held at first.
    void reset() const { memory_.ToDevice(initial_.data()); }
    /// What the device holds now, guards included.
    const std::vector<Code>& download();
    bool is_untouched() { return download() == initial_; }

    /// The first element outside `bounds` or stray write in the last download. Empty if none.
    std::string fault(const Pattern<Bounds>& bounds) const;

    friend std::ostream& operator<<(std::ostream& stream, const DeviceMatrix& matrix);

  private:
    long_index_t position(long_index_t row, long_index_t column) const {
        return start_ +
               (shape_.layout == 'R' ? row * shape_.stride + column : column * shape_.stride + row);
    }

    /// Calls `visit(row, column, the pattern's value there)` for every element.
    template <class T, class Visit>
    void for_each_element(const Pattern<T>& pattern, Visit visit) const;

    std::string wrong_elements(const Pattern<Bounds>& bounds) const;
    std::string stray_write() const;

    const NumberType* type_;
    Shape shape_;
    long_index_t start_;
    long_index_t span_;
    std::vector<Code> initial_;
    std::vector<Code> current_;
    DeviceMem memory_;
};

}  // namespace ck::test
