cmake_minimum_required(VERSION 3.25)
project(batched_gemm LANGUAGES CXX)
include(../common/Example.cmake)

add_example(batched_gemm)
add_example(batched_gemm_permute)
add_example(gemm_bias_permute)
