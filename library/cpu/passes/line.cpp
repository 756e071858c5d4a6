#include "cpu/passes/line.hpp"

#include "ck/utility/type_convert.hpp"
#include "core/with_type.hpp"

namespace ck::cpu {
namespace {

template <class Real>
void read_each(const InputLine& line, Real* values, int count) {
    core::with_type(line.type, [&]<class T>(std::type_identity<T>) {
        const auto* elements = reinterpret_cast<const T*>(line.data);
        for (int i = 0; i < count; ++i) values[i] = round_to<Real>(elements[i * line.stride]);
    });
}

template <class Real>
void write_each(const OutputLine& line, const Real* values, int count) {
    core::with_type(line.type, [&]<class T>(std::type_identity<T>) {
        auto* elements = reinterpret_cast<T*>(line.data);
        for (int i = 0; i < count; ++i) elements[i * line.stride] = round_to<T>(values[i]);
    });
}

const LineRoutines& in_vectors() {
    static const LineRoutines routines = chosen_line_routines();
    return routines;
}

}  // namespace

void read(const InputLine& line, double* values, int count) { read_each(line, values, count); }

void write(const OutputLine& line, const double* values, int count) {
    write_each(line, values, count);
}

void read(const InputLine& line, float* values, int count) {
    if (line.type == core::ElementType::F64) return read_each(line, values, count);
    in_vectors().read(line, values, count);
}

void write(const OutputLine& line, const float* values, int count) {
    if (line.type == core::ElementType::F64) return write_each(line, values, count);
    in_vectors().write(line, values, count);
}

}  // namespace ck::cpu
