cmake_minimum_required(VERSION 3.25)
project(softmax LANGUAGES CXX)
include(../common/Example.cmake)

add_example(softmax)
