target_sources(ck_instances PRIVATE device.cpp ../gpu/device.cpp)
# Public, since clients call HIP. Unlike hip::device, it suits any compiler.
target_link_libraries(ck_instances PUBLIC hip::host)
