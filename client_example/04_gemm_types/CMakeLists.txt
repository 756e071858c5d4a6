cmake_minimum_required(VERSION 3.25)
project(gemm_types LANGUAGES CXX)
include(../common/Example.cmake)

add_example(gemm_fp8_scaled)
add_example(gemm_int8_requantized)
add_example(gemm_mixed)
