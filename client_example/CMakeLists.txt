# Builds every numbered folder. Each also builds alone.
cmake_minimum_required(VERSION 3.25)
project(client_example LANGUAGES CXX)
include(common/Example.cmake)

file(GLOB folders CONFIGURE_DEPENDS [0-9][0-9]_*/CMakeLists.txt)
list(TRANSFORM folders REPLACE "/CMakeLists.txt$" "")
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
