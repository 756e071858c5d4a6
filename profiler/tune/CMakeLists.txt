add_library(ck_tune STATIC command_list.cpp tune.cpp)
target_compile_options(ck_tune PRIVATE -O0)  # None of this code is in a loop.
target_link_libraries(ck_tune PUBLIC ck_profile PRIVATE CLI11::CLI11)
