cmake_minimum_required(VERSION 3.25)
project(complex_gemm LANGUAGES CXX)
include(../common/Example.cmake)

add_example(complex_gemm)
