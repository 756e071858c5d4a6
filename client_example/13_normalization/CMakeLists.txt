cmake_minimum_required(VERSION 3.25)
project(normalization LANGUAGES CXX)
include(../common/Example.cmake)

add_example(layernorm)
add_example(groupnorm_swish)
add_example(add_layernorm)
