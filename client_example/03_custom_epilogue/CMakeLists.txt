cmake_minimum_required(VERSION 3.25)
project(custom_epilogue LANGUAGES CXX)
include(../common/Example.cmake)

add_example(gemm_soft_cap 37 53 71)
