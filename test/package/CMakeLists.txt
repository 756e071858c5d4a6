# Tests of the installed package after it has been moved, of the archives, and of FetchContent. Each
# is a function in checks.sh.

set(environment
  CMAKE=${CMAKE_COMMAND}
  CPACK=${CMAKE_CPACK_COMMAND}
  SOURCE_DIR=${PROJECT_SOURCE_DIR}
  BUILD_DIR=${PROJECT_BINARY_DIR}
  WORK_DIR=${CMAKE_CURRENT_BINARY_DIR}/work
  LIB_DIR=${CMAKE_INSTALL_LIBDIR}
  BACKEND=${CK_BACKEND}
  # A client of a sanitized library needs its flags.
  "CXXFLAGS=${CMAKE_CXX_FLAGS}")

function(add_package_test name)
  add_test(NAME package.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/checks.sh ${name})
  set_tests_properties(package.${name} PROPERTIES
    ENVIRONMENT "${environment}" LABELS package SKIP_RETURN_CODE 77 ${ARGN})
endfunction()

add_package_test(install_and_move FIXTURES_SETUP moved_install)
foreach(name IN ITEMS
    holds_no_absolute_path
    exports_only_the_public_api
    headers_compile_alone
    every_target_links
    unbuilt_ops_give_empty_lists
    every_family_lists_instances
    convolutions_list_instances
    lists_link_by_name
    absent_optional_component_is_marked
    absent_required_component_is_named
    archive_names_link
    client_may_define_utility
    hip_package_is_the_shim
    real_hip_is_refused
    other_major_version_is_refused
    example_rejects_bad_arguments
    example_fails_on_the_other_gelu_form)
  add_package_test(${name} FIXTURES_REQUIRED moved_install)
endforeach()

# CPack works in the build folder, so one run at a time.
add_package_test(make_tarball FIXTURES_SETUP tarball RESOURCE_LOCK cpack)
add_package_test(example_builds_from_the_tarball FIXTURES_REQUIRED tarball)
add_package_test(example_builds_by_pkg_config FIXTURES_REQUIRED tarball)
add_package_test(example_builds_from_the_deb RESOURCE_LOCK cpack)

file(CONFIGURE OUTPUT toolchain.cmake CONTENT [[
set(CK_BACKEND "@CK_BACKEND@" CACHE STRING "")
set(CK_HIP_DEVICE_LIBS "@CK_HIP_DEVICE_LIBS@" CACHE PATH "")
set(CMAKE_CXX_COMPILER "@CMAKE_CXX_COMPILER@" CACHE FILEPATH "")
set(GPU_TARGETS "@GPU_TARGETS@" CACHE STRING "")
]] @ONLY)
add_package_test(fetching_leaves_the_parent_alone)
add_package_test(example_builds_by_fetching LABELS rebuild TIMEOUT 3600)

# Never built here: this only gives the clients compile commands, for editors and clang-tidy.
add_library(package_client OBJECT EXCLUDE_FROM_ALL
  client/declares_lists.cpp
  client/lists_convolutions.cpp
  client/lists_family.cpp
  client/lists_instances.cpp)
target_link_libraries(package_client PRIVATE ck_instances)
set_target_properties(package_client PROPERTIES UNITY_BUILD OFF)  # Each has a main.
