# Makes the emulator the library's runtime. Memory and streams are those of the cpu back end.
set(emulator_sources block.cpp instructions.cpp lds.cpp)
list(TRANSFORM emulator_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)

target_sources(ck_instances PRIVATE
  ${emulator_sources}
  ${CMAKE_CURRENT_LIST_DIR}/device.cpp
  runtime/host/head_start.cpp
  runtime/host/hip_calls.cpp
  runtime/host/scratch.cpp)
target_include_directories(ck_instances PRIVATE ${PROJECT_SOURCE_DIR}/test)
target_link_libraries(ck_instances PRIVATE Boost::context)
# The sanitizers are there to watch the kernels. These files would only spend their time.
set_source_files_properties(${emulator_sources} PROPERTIES COMPILE_OPTIONS "-O3;-fno-sanitize=all")
