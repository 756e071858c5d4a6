cmake_minimum_required(VERSION 3.25)
project(gemm_add_add_fastgelu LANGUAGES CXX)
include(../common/Example.cmake)

foreach(op IN ITEMS gemm_add_add_fastgelu gemm_add_fastgelu gemm_fastgelu)
  add_example(${op} 37 53 71 sigmoid)
  add_example(${op}_generic 37 53 71 sigmoid)
endforeach()
