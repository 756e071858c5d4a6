# Any version will do: a refusal would send find_package on to a real ROCm.
set(PACKAGE_VERSION 0.0.0)
set(PACKAGE_VERSION_COMPATIBLE TRUE)
set(PACKAGE_VERSION_EXACT TRUE)
