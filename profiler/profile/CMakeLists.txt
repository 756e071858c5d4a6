# None of this code is in a loop.
add_compile_options(-O0)

add_library(ck_profile STATIC
  command.cpp
  list.cpp
  profile.cpp
  reporter.cpp
  reports/data_files.cpp
  reports/html.cpp
  reports/report.cpp
  reports/roofline.cpp
  reports/table.cpp
  results.cpp)
target_link_libraries(ck_profile
  PUBLIC ck_profiler_common
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
