cmake_minimum_required(VERSION 3.25)
project(gemm_reduce_layernorm LANGUAGES CXX)
include(../common/Example.cmake)

add_example(gemm_reduce)
add_example(gemm_layernorm)
