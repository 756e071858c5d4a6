cmake_minimum_required(VERSION 3.25)
project(pooling LANGUAGES CXX)
include(../common/Example.cmake)

add_example(avg_pool3d)
add_example(max_pool2d)
