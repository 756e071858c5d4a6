# The `examples` target: installs the library into the build folder, and builds client_example
# against that install, as a client would.
include(ExternalProject)

set(local_prefix ${PROJECT_BINARY_DIR}/install)
set(examples_dir ${PROJECT_BINARY_DIR}/client_example)

add_custom_target(local_install
  COMMAND ${CMAKE_COMMAND} -E env --unset=DESTDIR
    ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --component library --prefix ${local_prefix}
    > local_install.log
  COMMENT "Installing into ${local_prefix}"
  VERBATIM)
add_dependencies(local_install ck_instances)

set(examples_cache -Dcomposable_kernel_DIR:PATH=${local_prefix}/${CK_PACKAGE_DIR})
foreach(variable IN ITEMS
    BUILD_TYPE COMPILE_WARNING_AS_ERROR CXX_COMPILER CXX_COMPILER_LAUNCHER CXX_FLAGS
    EXPORT_COMPILE_COMMANDS PREFIX_PATH)
  list(APPEND examples_cache "-DCMAKE_${variable}:STRING=${CMAKE_${variable}}")
endforeach()

if(BUILD_TESTING)
  set(on_request_only OFF)
else()
  set(on_request_only ON)
endif()
ExternalProject_Add(examples
  DEPENDS local_install
  SOURCE_DIR ${PROJECT_SOURCE_DIR}/client_example
  BINARY_DIR ${examples_dir}
  CMAKE_CACHE_ARGS ${examples_cache}
  BUILD_ALWAYS ON
  INSTALL_COMMAND ""
  STEP_TARGETS configure
  EXCLUDE_FROM_ALL ${on_request_only})

if(BUILD_TESTING)
  # The examples declare their own tests. Until they are built, one failing test stands for them.
  file(CONFIGURE OUTPUT examples_tests.cmake CONTENT [[
if(EXISTS "@examples_dir@/CTestTestfile.cmake")
  subdirs("@examples_dir@")
else()
  add_test(example.NOT_BUILT example.NOT_BUILT)
endif()
]] @ONLY)
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES
    ${PROJECT_BINARY_DIR}/examples_tests.cmake)
endif()
