# Installs the library, its headers and the package that find_package(composable_kernel) reads.
include(CMakePackageConfigHelpers)

set(CK_PACKAGE_DIR ${CMAKE_INSTALL_LIBDIR}/cmake/composable_kernel)
# `cmake --install --component library` needs nothing else to have been built.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)

install(TARGETS ck_instances EXPORT composable_kernelTargets)
install(EXPORT composable_kernelTargets NAMESPACE composable_kernel:: DESTINATION ${CK_PACKAGE_DIR})

if(CK_BACKEND STREQUAL "hip")
  set(unwanted_headers PATTERN hip_shim EXCLUDE)
endif()
install(DIRECTORY include/ck TYPE INCLUDE PATTERN *.in EXCLUDE ${unwanted_headers})
install(FILES ${PROJECT_BINARY_DIR}/include/ck/config.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ck)

configure_package_config_file(cmake/composable_kernelConfig.cmake.in composable_kernelConfig.cmake
  INSTALL_DESTINATION ${CK_PACKAGE_DIR} NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(composable_kernelConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/composable_kernelConfig.cmake
  ${PROJECT_BINARY_DIR}/composable_kernelConfigVersion.cmake
  DESTINATION ${CK_PACKAGE_DIR})

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME Unspecified)
