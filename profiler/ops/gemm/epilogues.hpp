// The epilogues that several families have: each functor beside its formula.
#pragma once

#include "ck/tensor_operation/gpu/element/element_wise_operation.hpp"
#include "ops/gemm/gemm.hpp"

namespace ck::profiler::epilogues {

namespace functor = tensor_operation::element_wise;
using X = const Terms&;

inline Epilogue scale() {
    return epilogue_of(functor::Scale{kFirstWeight}, {}, [](X x) { return kFirstWeight * x.c; });
}

inline Epilogue bilinear() {
    return epilogue_of(functor::Bilinear{kFirstWeight, kSecondWeight}, {Operand::Matrix},
                       [](X x) { return (kFirstWeight * x.c) + (kSecondWeight * x.d0); });
}

inline Epilogue fast_gelu() {
    return epilogue_of(functor::FastGelu{}, {}, [](X x) { return x.fast_gelu(x.c); });
}

inline Epilogue add() {
    return epilogue_of(functor::Add{}, {Operand::Row}, [](X x) { return x.c + x.d0; });
}

inline Epilogue add_relu() {
    return epilogue_of(functor::AddRelu{}, {Operand::Row}, [](X x) { return relu(x.c + x.d0); });
}

inline Epilogue add_add() {
    return epilogue_of(functor::AddAdd{}, {Operand::Row, Operand::Matrix},
                       [](X x) { return x.c + x.d0 + x.d1; });
}

inline Epilogue add_relu_add() {
    return epilogue_of(functor::AddReluAdd{}, {Operand::Row, Operand::Matrix},
                       [](X x) { return relu(x.c + x.d0) + x.d1; });
}

inline Epilogue requant() {
    return epilogue_of(functor::Activation_Mul_Clamp<functor::Relu>{kRequantScale, {}}, {},
                       [](X x) { return kRequantScale * relu(x.c); });
}

inline Epilogue add_requant() {
    return epilogue_of(functor::Add_Activation_Mul_Clamp<functor::Relu>{kRequantScale, {}},
                       {Operand::Row}, [](X x) { return kRequantScale * relu(x.c + x.d0); });
}

}  // namespace ck::profiler::epilogues
