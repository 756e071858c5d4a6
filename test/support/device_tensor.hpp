// A tensor in device memory with poison all around it, and its picture on the host.
#pragma once

#include "ck/library/utility/device_memory.hpp"
#include "support/axes.hpp"
#include "support/number_type.hpp"

namespace ck::test {

/// An element's place in a batch of matrices.
struct Place {
    long_index_t batch;
    long_index_t row;
    long_index_t column;
};

struct Extent {
    long_index_t batch;
    long_index_t rows;
    long_index_t columns;
};

/// A small tensor that repeats to cover a large one.
template <class T>
class Pattern {
  public:
    template <class Function>
    Pattern(Extent period, Function value_at) : period_(period) {
        values_.reserve(period.batch * period.rows * period.columns);
        for (long_index_t batch = 0; batch < period.batch; ++batch) {
            for (long_index_t row = 0; row < period.rows; ++row) {
                for (long_index_t column = 0; column < period.columns; ++column) {
                    values_.push_back(value_at(Place{batch, row, column}));
                }
            }
        }
    }

    const Extent& period() const { return period_; }
    const T* row(long_index_t batch, long_index_t index) const {
        return values_.data() + (batch * period_.rows + index) * period_.columns;
    }
    const T& operator[](Place place) const { return row(place.batch, place.row)[place.column]; }

  private:
    Extent period_;
    std::vector<T> values_;
};

/// The least and the greatest value that an element may have. NaN asks for NaN.
struct Bounds {
    double low;
    double high;
    bool may_be_nan = false;
};

using Bytes = std::vector<std::byte>;

class DeviceTensor {
  public:
    struct Shape {
        Axes axes;
        index_t offset = 0;
        bool tight = false;  ///< No guard follows the last element.
    };
    using Fill = std::function<double(Place place)>;

    /// The values of `fill` within `period` repeat over the tensor. With no `fill` it is poison.
    DeviceTensor(const NumberType& type, const Shape& shape, const Fill& fill, Extent period);

    const NumberType& type() const { return *type_; }
    const Axes& axes() const { return shape_.axes; }
    Extent extent() const;
    std::byte* data() const;
    /// From the first element to the end of the last.
    std::size_t bytes() const { return span_ * type_->bytes; }

    /// The value that the element starts with. Elements that overlap share one.
    double initial(Place place) const { return value_in(initial_, place); }
    /// Its value in the last download.
    double downloaded(Place place) const { return value_in(current_, place); }

    /// Puts back what the device held at first.
    void reset() const;
    /// What the device holds now, guards included.
    const Bytes& download();
    bool is_untouched();

    /// The first element outside `bounds` or stray write in the last download. Empty if none.
    std::string fault(const std::string& name, const Pattern<Bounds>& bounds) const;

    /// Its strides, and any offset.
    friend std::ostream& operator<<(std::ostream& stream, const DeviceTensor& tensor);

  private:
    long_index_t byte_of(Place place) const {
        return (start_ + batch_offsets_[place.batch] + row_offsets_[place.row] +
                column_offsets_[place.column]) *
               type_->bytes;
    }
    double value_in(const Bytes& picture, Place place) const {
        return type_->decode(type_->load(&picture[byte_of(place)]));
    }

    /// Calls `visit(place, the pattern's value there)` for every element.
    template <class T, class Visit>
    void for_each_element(const Pattern<T>& pattern, Visit visit) const;

    std::string name_of(const std::string& name, Place place) const;

    const NumberType* type_;
    Shape shape_;
    std::vector<long_index_t> batch_offsets_;
    std::vector<long_index_t> row_offsets_;
    std::vector<long_index_t> column_offsets_;
    long_index_t start_;
    long_index_t span_;
    bool is_all_poison_;
    Bytes initial_;
    Bytes current_;
    DeviceMem memory_;
};

/// memcmp, which the vectors' own comparison of `std::byte`s does not become.
bool are_equal(const Bytes& x, const Bytes& y);

}  // namespace ck::test
