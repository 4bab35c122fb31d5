# scripts/test-c builds this against the package.
cmake_minimum_required(VERSION 3.16)
project(throng_tests C CXX)

add_subdirectory(../../examples/c examples EXCLUDE_FROM_ALL)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
find_package(throng REQUIRED)

add_executable(tests main.c animation.c crowd.c frames.c recording.c rigs.c skinned.c)
add_executable(bench ../bench/bench.c)
foreach(program tests bench)
    target_include_directories(${program} PRIVATE ../../examples/c)
    target_link_libraries(${program} PRIVATE host throng::throng)
endforeach()
