cmake_minimum_required(VERSION 3.25)
project(reduce LANGUAGES CXX)
include(../common/Example.cmake)

add_example(reduce_mean)
add_example(reduce_argmax)
