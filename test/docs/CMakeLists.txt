# Writes each block of C++ in the README and the manual to <page>_<number>.inc. A block that no
# source here includes is an error.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages} code_test.cpp)
file(READ code_test.cpp includers)
foreach(page IN LISTS pages)
  cmake_path(GET page STEM stem)
  file(READ ${page} rest)
  set(number 0)
  while(rest MATCHES "```cpp\n(.*)")
    set(rest "${CMAKE_MATCH_1}")
    string(FIND "${rest}" "```" length)
    string(SUBSTRING "${rest}" 0 ${length} code)
    math(EXPR number "${number} + 1")
    set(block ${stem}_${number}.inc)
    file(CONFIGURE OUTPUT ${block} CONTENT "@code@" @ONLY)
    string(FIND "${includers}" "#include \"${block}\"" place)
    if(place EQUAL -1 AND NOT block STREQUAL "getting-started_1.inc")
      message(SEND_ERROR "test/docs/code_test.cpp must include ${block}, which is from ${page}")
    endif()
  endwhile()
endforeach()

ck_add_test_program(test_docs code_test.cpp)
target_include_directories(test_docs PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
ck_register_tests(test_docs docs *)

# That block is a whole program.
file(CONFIGURE OUTPUT first_program.cpp CONTENT "#include \"getting-started_1.inc\"\n")
add_executable(docs_first_program ${CMAKE_CURRENT_BINARY_DIR}/first_program.cpp)
add_executable(docs_list_instances list_instances.cpp)
foreach(program IN ITEMS docs_first_program docs_list_instances)
  target_link_libraries(${program} PRIVATE ck_instances)
  target_compile_options(${program} PRIVATE -O0)
endforeach()
set_target_properties(test_docs docs_first_program PROPERTIES CXX_STANDARD 17)  # As a client.
add_dependencies(test_docs docs_first_program)

find_package(Python3 3.11 COMPONENTS Interpreter)
foreach(suite IN ITEMS Links OpsTable)
  if(Python3_FOUND)
    add_test(NAME pages.${suite}
      COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/pages_test.py ${suite})
  else()
    add_test(NAME pages.${suite} COMMAND ${CMAKE_COMMAND} -E echo "Python 3.11 was not found")
  endif()
  set_tests_properties(pages.${suite} PROPERTIES
    LABELS pages
    ENVIRONMENT "CK_BUILD_DIR=${PROJECT_BINARY_DIR}"
    SKIP_REGULAR_EXPRESSION "Python 3.11 was not found")
endforeach()
