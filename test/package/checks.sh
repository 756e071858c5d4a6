#!/usr/bin/env bash
# Runs the check that its argument names. CMakeLists.txt lists them and sets the environment.
set -euo pipefail
: "${CMAKE:?}" "${CPACK:?}" "${SOURCE_DIR:?}" "${BUILD_DIR:?}" "${WORK_DIR:?}" "${LIB_DIR:?}"
: "${BACKEND:?}"

prefix="$WORK_DIR/moved install"
examples=$SOURCE_DIR/client_example
headline=$examples/02_gemm_add_add_fastgelu
cannot_run=77 # An example's status with no device, which CTest shows as a skip.
export CXX=g++

read -ra compile_flags <<< "-std=c++17 -Wall -Wextra -Werror ${CXXFLAGS:-}"
compile_flags+=(-I"$prefix/include")
link_flags=(-L"$prefix/$LIB_DIR" -lck_instances "-Wl,-rpath,$prefix/$LIB_DIR")
if [[ $BACKEND == hip ]]; then
    rocm=${ROCM_PATH:-/opt/rocm}
    compile_flags+=(-D__HIP_PLATFORM_AMD__ -isystem "$rocm/include")
    link_flags+=(-L"$rocm/lib" -lamdhip64 "-Wl,-rpath,$rocm/lib")
else
    compile_flags+=(-I"$prefix/include/ck/hip_shim")
fi

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# expect STATUS TEXT COMMAND...: the command exits with that status and prints that text.
expect() {
    local output status=0
    output=$("${@:3}" 2>&1) || status=$?
    echo "$output"
    [[ $status != "$cannot_run" ]] || exit $cannot_run
    [[ $status == "$1" ]] || fail "'${*:3}' exited with $status, not $1"
    [[ $(tr -s ' \n' ' ' <<< "$output") == *"$2"* ]] || fail "'${*:3}' did not print '$2'"
}

build_with_flags() {
    $CXX "${compile_flags[@]}" "$@" "${link_flags[@]}" -o program
}

build_example_with_flags() {
    build_with_flags -I"$examples/common" -I"$headline" "$1" "$examples"/common/*.cpp
}

configure() {
    "$CMAKE" -S "$1" -B build -DCMAKE_PREFIX_PATH="$prefix" || return
    grep -qF "composable_kernel_DIR:PATH=$prefix/" build/CMakeCache.txt ||
        fail "CMake found another install"
}

# Configures a project whose body is the arguments, one to a line.
configure_lines() {
    printf '%s\n' 'cmake_minimum_required(VERSION 3.25)' 'project(client CXX)' "$@" > CMakeLists.txt
    configure .
}

install_and_move() {
    rm -rf "$prefix"
    DESTDIR='' "$CMAKE" --install "$BUILD_DIR" --prefix "$PWD/first_home" > /dev/null
    mv first_home "$prefix"
}

holds_no_absolute_path() {
    local file binaries=binary
    # Sanitizers name the sources, for their reports.
    [[ ${CXXFLAGS:-} != *-fsanitize* ]] || binaries=without-match
    cp -a "$prefix" copy
    while IFS= read -r file; do
        readelf --file-header "$file" &> /dev/null || continue
        strip --strip-debug "$file" # Debug information rightly names the sources.
        if readelf --dynamic "$file" | grep -E 'R(UN)?PATH.*[[:]/'; then
            fail "$file looks for libraries at an absolute path"
        fi
    done < <(find copy -type f)
    if grep -rlF --binary-files=$binaries -e "$SOURCE_DIR/" -e "$BUILD_DIR/" copy; then
        fail "these files name the source or build folder"
    fi
    if grep -rnE '[";]/[a-z]' "copy/$LIB_DIR/cmake" || find copy -lname '/*' | grep .; then
        fail "the package holds an absolute path"
    fi
}

exports_only_the_public_api() {
    local symbol name
    nm --dynamic --defined-only --demangle --just-symbols "$prefix/$LIB_DIR/libck_instances.so" |
        sed -E 's/^(typeinfo|typeinfo name|vtable) for //; s/[[(<].*//' | sort -u > exported
    grep -qx ck::core::matmul_instances exported || fail "the factory is not exported"
    while read -r symbol; do
        name=${symbol##*::}
        case $symbol in
            ck_hip_shim::*) grep -qw "$name" "$prefix/include/ck/hip_shim/hip/hip_runtime.h" ;;
            ck::*) grep -rqE "CK_API.*\b$name\b" "$prefix/include" ;;
            *) false ;;
        esac || fail "$symbol is exported, but no public header marks it CK_API"
    done < exported
}

headers_compile_alone() {
    local header precompiled
    # Most of a header's time goes to ck.hpp, so those that include it anyway get it precompiled.
    echo '#include "ck/ck.hpp"' > root.hpp
    $CXX "${compile_flags[@]}" root.hpp
    while IFS= read -r header; do
        echo "#include \"$header\"" > alone.cpp
        precompiled=()
        if [[ $($CXX "${compile_flags[@]}" -MM alone.cpp) == */ck/ck.hpp* ]]; then
            precompiled=(-include root.hpp)
        fi
        $CXX "${compile_flags[@]}" "${precompiled[@]}" -fsyntax-only alone.cpp || fail "$header"
    done < <(find "$prefix/include" -type f -printf '%P\n')
    rm root.hpp.gch
}

every_target_links() {
    local program
    configure "$SOURCE_DIR/test/package/client"
    "$CMAKE" --build build
    for program in build/links_*; do "$program"; done
}

unbuilt_ops_give_empty_lists() {
    build_with_flags "$SOURCE_DIR/test/package/client/lists_instances.cpp"
    ./program
}

every_family_lists_instances() {
    build_with_flags "$SOURCE_DIR/test/package/client/lists_family.cpp"
    ./program
}

convolutions_list_instances() {
    build_with_flags "$SOURCE_DIR/test/package/client/lists_convolutions.cpp"
    ./program
}

lists_link_by_name() {
    build_with_flags "$SOURCE_DIR/test/package/client/declares_lists.cpp"
    ./program
}

archive_names_link() {
    link_flags=("${link_flags[@]/#-lck_instances/-ldevice_gemm_operations}" -lutility)
    unbuilt_ops_give_empty_lists
}

client_may_define_utility() {
    configure_lines 'find_package(composable_kernel REQUIRED)' 'add_library(utility INTERFACE)'
}

# Makes a stand-in for ROCm under rocm/. The hip back end wants the real one, so it skips.
make_other_hip() {
    [[ $BACKEND != hip ]] || exit $cannot_run
    mkdir -p rocm/hip
    touch rocm/hip/hip_runtime.h
    echo 'add_library(hip::host INTERFACE IMPORTED)' > rocm/hip-config.cmake
}

hip_package_is_the_shim() {
    make_other_hip
    printf '%s\n' '#include <hip/hip_runtime_api.h>' \
        'int main() { return ck_hip_shim::hipGetErrorString(hipSuccess) == nullptr; }' > main.cpp
    configure_lines "set(hip_DIR \"$PWD/rocm\" CACHE PATH \"\")" \
        'find_package(composable_kernel REQUIRED)' 'find_package(hip 6.2 REQUIRED PATHS rocm)' \
        'find_package(composable_kernel REQUIRED)' 'find_package(hip REQUIRED)' \
        'add_executable(host main.cpp)' 'target_link_libraries(host hip::host)' \
        'add_executable(device main.cpp)' 'target_link_libraries(device hip::device)'
    "$CMAKE" --build build
    build/host
    build/device
}

real_hip_is_refused() {
    make_other_hip
    expect 1 'call find_package(hip) after' configure_lines \
        "set(hip_DIR \"$PWD/rocm\")" 'find_package(hip REQUIRED)' \
        'find_package(composable_kernel REQUIRED)'
    expect 1 'hip_shim first on the include path' \
        $CXX -Irocm "${compile_flags[@]}" -E "$prefix/include/ck/ck.hpp" -o /dev/null
}

absent_optional_component_is_marked() {
    # shellcheck disable=SC2016 # CMake expands these.
    expect 0 'utility TRUE, absent FALSE' configure_lines \
        'find_package(composable_kernel REQUIRED COMPONENTS utility OPTIONAL_COMPONENTS absent)' \
        'message("utility ${composable_kernel_utility_FOUND},")' \
        'message("absent ${composable_kernel_absent_FOUND}")'
}

absent_required_component_is_named() {
    expect 1 "no component named 'absent'" configure_lines \
        'find_package(composable_kernel REQUIRED COMPONENTS utility absent)'
}

other_major_version_is_refused() {
    expect 1 'compatible with requested version "2"' configure_lines \
        'find_package(composable_kernel 2 REQUIRED)'
}

example_rejects_bad_arguments() {
    local program=$BUILD_DIR/client_example/${headline##*/}/gemm_add_add_fastgelu
    expect 2 "K is missing" "$program" 8 8
    expect 2 "M is '-1'" "$program" -1 8 8
    expect 2 "N is '0'" "$program" 8 0 8
    expect 2 "K is '8x'" "$program" 8 8 8x
    expect 2 "M is '2147483648'" "$program" 2147483648 8 8
    expect 2 "'erf' is not a GELU form" "$program" 8 8 8 erf
    expect 2 "unexpected argument '8'" "$program" tanh 8
    expect 1 "GB of host memory" "$program" 2000000000 2000000000 8
    expect 0 "[M N K] [tanh|sigmoid]" "$program" --help
}

example_fails_on_the_other_gelu_form() {
    sed 's/AddAddFastGelu{options.form}/AddAddFastGelu{GeluForm::Tanh}/' \
        "$headline/gemm_add_add_fastgelu_generic.cpp" > always_tanh.cpp
    build_example_with_flags always_tanh.cpp
    expect 0 Verified ./program 24 40 56 tanh
    expect 1 "Wrong result" ./program 24 40 56 sigmoid
}

skip_without() {
    local program
    for program; do
        command -v "$program" > /dev/null && continue
        echo "Skipped: $program is not installed"
        exit $cannot_run
    done
}

# Enters a temporary folder, which holds a copy of the headline example in example/headline.
leave_the_checkout() {
    outside=$(mktemp -d)
    trap 'rm -rf "$outside"' EXIT
    cd "$outside"
    mkdir example
    cp -r "$examples/common" example
    cp -r "$headline" example/headline
}

# build_and_run_headline FOLDER_OF_ITS_PROGRAM
build_and_run_headline() {
    "$CMAKE" --build build --target gemm_add_add_fastgelu
    expect 0 Verified "$1/gemm_add_add_fastgelu" 24 40 56
}

pack() {
    "$CPACK" --config "$BUILD_DIR/CPackConfig.cmake" -G "$1" -B "$PWD"
}

make_tarball() {
    pack TGZ
}

unpack_and_move_tarball() {
    leave_the_checkout
    tar -xf "$WORK_DIR"/make_tarball/*.tar.gz
    prefix=$PWD/moved
    mv "libck-instances-$BACKEND"-* "$prefix"
}

# Where the library has a profiler, an archive holds it, and it finds the library beside it.
expect_profiler() {
    [[ ! -e $BUILD_DIR/bin/ckProfiler ]] || expect 0 gemm "$prefix/bin/ckProfiler" --help
}

example_builds_from_the_tarball() {
    unpack_and_move_tarball
    expect_profiler
    configure example/headline
    build_and_run_headline build
}

example_builds_by_pkg_config() {
    local flags query=(pkg-config composable_kernel "--define-variable=rocm=${rocm:-}")
    skip_without pkg-config
    unpack_and_move_tarball
    export PKG_CONFIG_PATH=$prefix/$LIB_DIR/pkgconfig
    expect 0 "$BACKEND" "${query[@]}" --variable=backend
    read -ra flags <<< "${CXXFLAGS:-} $("${query[@]}" --cflags --libs)"
    $CXX -std=c++17 -Iexample/common example/headline/gemm_add_add_fastgelu.cpp \
        example/common/*.cpp "${flags[@]}" -Wl,-rpath,"$("${query[@]}" --variable=libdir)"
    expect 0 Verified ./a.out 24 40 56
}

example_builds_from_the_deb() {
    local name=libck-instances-$BACKEND
    local -A needs=([cpu]=libhwy [cuda]=libstdc++ [hip]=libamdhip64-dev)
    skip_without dpkg-deb dpkg-shlibdeps file
    leave_the_checkout
    pack DEB
    expect 0 "$name" dpkg-deb --field ./*.deb Package
    expect 0 "${needs[$BACKEND]}" dpkg-deb --field ./*.deb Depends
    expect 0 ldconfig dpkg-deb --info ./*.deb postinst
    dpkg-deb --extract ./*.deb root
    prefix=$PWD/root/usr
    cmp "$SOURCE_DIR/LICENSE" "$prefix/share/doc/$name/copyright"
    if find "$prefix/include" "$prefix/$LIB_DIR/cmake" -maxdepth 1 -iname 'hip*' | grep .; then
        fail "other programs would take this for ROCm's HIP"
    fi
    expect_profiler
    # As on Debian, where CMake finds the package in /lib if /bin comes first on the PATH.
    ln -s usr/lib root/lib
    prefix=$PWD/root
    configure example/headline
    build_and_run_headline build
}

# Configures the project in fetching/, with a git repository of the sources as they are now.
configure_fetching() {
    skip_without git
    unset CXXFLAGS CMAKE_BUILD_TYPE # The parent has no flags of its own.
    leave_the_checkout
    cp -r "$SOURCE_DIR"/test/package/{client,fetching} .
    git init --quiet --initial-branch=main origin
    cp -r "$SOURCE_DIR"/{CMakeLists.txt,LICENSE,client_example,cmake,include,library,profiler,test} \
        origin
    git -C origin add .
    git -C origin -c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet -m Sources
    "$CMAKE" -S fetching -B build -C "$WORK_DIR/../toolchain.cmake" -DDTYPES=fp16 \
        -DURL="file://$PWD/origin" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@"
}

fetching_leaves_the_parent_alone() {
    configure_fetching
    grep '"command"' build/compile_commands.json > commands
    expect 0 ' -O3 ' grep /library/instances/matmul.cpp commands
    if grep -E 'composable_kernel-src/(test|profiler|client_example)/' commands; then
        fail "the parent builds more than the library"
    fi
    expect 0 composable_kernel-src/include grep /lists_instances.cpp commands
    if grep /lists_instances.cpp commands | grep -E -e ' -(W|O|DNDEBUG|fopenmp|std=[^ ]*20)'; then
        fail "the library's flags reach the parent's sources"
    fi
}

example_builds_by_fetching() {
    local program
    if command -v ccache > /dev/null; then
        export CMAKE_{CXX,CUDA,HIP}_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=${TMPDIR:-/tmp}
    fi
    configure_fetching -DWITH_EXAMPLE=ON
    "$CMAKE" --build build
    for program in build/client/links_*; do "$program"; done
    build_and_run_headline build/headline
}

rm -rf "${WORK_DIR:?}/${1:?}"
mkdir -p "$WORK_DIR/$1"
cd "$WORK_DIR/$1"
"$1"
