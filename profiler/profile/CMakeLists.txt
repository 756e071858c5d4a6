add_library(ck_profile STATIC list.cpp profile.cpp)
target_link_libraries(ck_profile PUBLIC ck_profiler_common)

add_executable(ckProfiler main.cpp)
target_link_libraries(ckProfiler PRIVATE ck_profile CLI11::CLI11)
install(TARGETS ckProfiler)
