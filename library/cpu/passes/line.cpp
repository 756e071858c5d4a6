#include "cpu/passes/line.hpp"

#include "ck/utility/type_convert.hpp"
#include "core/with_type.hpp"

namespace ck::cpu {

template <class Real>
void read(const InputLine& line, Real* values, int count) {
    core::with_type(line.type, [&]<class T>(std::type_identity<T>) {
        const auto* elements = reinterpret_cast<const T*>(line.data);
        for (int i = 0; i < count; ++i) values[i] = round_to<Real>(elements[i * line.stride]);
    });
}

template <class Real>
void write(const OutputLine& line, const Real* values, int count) {
    core::with_type(line.type, [&]<class T>(std::type_identity<T>) {
        auto* elements = reinterpret_cast<T*>(line.data);
        for (int i = 0; i < count; ++i) elements[i * line.stride] = round_to<T>(values[i]);
    });
}

template void read(const InputLine&, float*, int);
template void read(const InputLine&, double*, int);
template void write(const OutputLine&, const float*, int);
template void write(const OutputLine&, const double*, int);

}  // namespace ck::cpu
