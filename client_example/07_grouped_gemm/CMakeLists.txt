cmake_minimum_required(VERSION 3.25)
project(grouped_gemm LANGUAGES CXX)
include(../common/Example.cmake)

add_example(grouped_gemm)
