# cmake -B build -DCMAKE_PREFIX_PATH=DIR, where scripts/package-c made DIR.
cmake_minimum_required(VERSION 3.16)
project(throng_examples C CXX)

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(throng 0.1 REQUIRED)

add_library(host STATIC host.c camera.c)
target_link_libraries(host PUBLIC SDL3::SDL3)
target_include_directories(host PUBLIC $<TARGET_PROPERTY:throng::throng,INTERFACE_INCLUDE_DIRECTORIES>)

add_executable(crowd crowd.c)
target_link_libraries(crowd PRIVATE host throng::throng)

add_executable(engine engine.cpp)
target_link_libraries(engine PRIVATE host throng::static)
