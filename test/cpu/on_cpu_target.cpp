// Runs a program with CK_CPU_TARGET set, or has CTest skip it if the processor lacks that target.
#include <unistd.h>

#include <iostream>

#include "ck/core/matmul.hpp"

int main(int argc, char** argv) {
    constexpr int kSkipped = 77;
    if (argc < 3) {
        std::cerr << "usage: on_cpu_target TARGET PROGRAM [ARGUMENT...]\n";
        return EXIT_FAILURE;
    }
    setenv("CK_CPU_TARGET", argv[1], 1);
    try {
        ck::core::matmul_instances({});
    } catch (const std::invalid_argument& unknown) {
        std::cerr << unknown.what() << '\n';
        return EXIT_FAILURE;
    } catch (const std::runtime_error& lacking) {
        std::cerr << lacking.what() << '\n';
        return kSkipped;
    }
    execv(argv[2], argv + 2);
    std::perror(argv[2]);
    return EXIT_FAILURE;
}
