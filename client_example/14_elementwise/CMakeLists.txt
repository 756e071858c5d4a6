cmake_minimum_required(VERSION 3.25)
project(elementwise LANGUAGES CXX)
include(../common/Example.cmake)

add_example(batchnorm_infer)
add_example(broadcast_gate)
add_example(nchw_to_nhwc)
