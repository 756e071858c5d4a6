cmake_minimum_required(VERSION 3.25)
project(gemm LANGUAGES CXX)
include(../common/Example.cmake)

add_example(gemm 37 53 71)
