target_sources(ck_instances PRIVATE target.cpp)
target_compile_definitions(ck_instances PRIVATE CK_HAS_CPU_KERNELS)
target_link_libraries(ck_instances PRIVATE hwy::hwy OpenMP::OpenMP_CXX)
# GCC vectorises the epilogue's comparisons only if they need not raise exception flags, and its
# square roots only if they need not set errno.
set(vectorising_options -fno-trapping-math -fno-math-errno)
# It would remark on how `core::evaluate` takes a vector, though that is always inlined.
set(product_options ${vectorising_options} -Wno-psabi)
add_subdirectory(convolution)
add_subdirectory(map)
add_subdirectory(matmul)
add_subdirectory(passes)
add_subdirectory(reduction)
