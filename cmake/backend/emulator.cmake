# For tests only. One build emulates every chip: CK_EMULATED_CHIP chooses at run time.
set(GPU_TARGETS "")
find_package(Boost 1.74 REQUIRED COMPONENTS context)
# Vectors of 32 bytes pass between inline functions only, so their calling convention is no matter.
add_compile_options(-Wno-psabi)
set(CK_KERNEL_LANGUAGE CXX)
