# Gives throng::throng, the shared library, and throng::static. Both use the project's own SDL3::SDL3.
include(CMakeFindDependencyMacro)
if(NOT TARGET SDL3::SDL3)
    find_dependency(SDL3 3.4 CONFIG HINTS "${CMAKE_CURRENT_LIST_DIR}/../SDL3")
endif()
find_dependency(Threads)

if(NOT TARGET throng::throng)
    get_filename_component(_throng_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
    add_library(throng::throng SHARED IMPORTED)
    set_target_properties(throng::throng PROPERTIES
        IMPORTED_LOCATION "${_throng_prefix}/lib/libthrong.so.1"
        IMPORTED_SONAME libthrong.so.1
        INTERFACE_INCLUDE_DIRECTORIES "${_throng_prefix}/include"
        INTERFACE_LINK_LIBRARIES SDL3::SDL3)
    add_library(throng::static STATIC IMPORTED)
    set_target_properties(throng::static PROPERTIES
        IMPORTED_LOCATION "${_throng_prefix}/lib/libthrong.a"
        INTERFACE_INCLUDE_DIRECTORIES "${_throng_prefix}/include"
        INTERFACE_LINK_LIBRARIES "SDL3::SDL3;Threads::Threads;${CMAKE_DL_LIBS};stdc++;m")
    unset(_throng_prefix)
endif()
