cmake_minimum_required(VERSION 3.25)
project(gemm_splitk LANGUAGES CXX)
include(../common/Example.cmake)

add_example(gemm_splitk)
