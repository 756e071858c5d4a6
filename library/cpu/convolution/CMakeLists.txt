target_sources(ck_instances PRIVATE kernels.cpp routines.cpp window.cpp)
set_source_files_properties(routines.cpp TARGET_DIRECTORY ck_instances
  PROPERTIES COMPILE_OPTIONS "${product_options}")
