# None of this code is in a loop.
add_compile_options(-O0)

add_library(ck_profile STATIC
  command.cpp
  data_files.cpp
  html.cpp
  list.cpp
  profile.cpp
  report.cpp
  reporter.cpp
  results.cpp
  roofline.cpp
  table.cpp)
target_link_libraries(ck_profile
  PUBLIC ck_profiler_common
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(ckProfiler main.cpp)
target_link_libraries(ckProfiler PRIVATE ck_profile CLI11::CLI11)
install(TARGETS ckProfiler)
