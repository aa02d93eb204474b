# A project that depends on pluck: an installed one, or with -DPLUCK_SOURCE=FOLDER its sources.
cmake_minimum_required(VERSION 3.21)
project(cmake_consumer LANGUAGES C CXX)

if(PLUCK_SOURCE)
  include(FetchContent)
  FetchContent_Declare(pluck SOURCE_DIR "${PLUCK_SOURCE}") # Or GIT_REPOSITORY and GIT_TAG.
  FetchContent_MakeAvailable(pluck)
else()
  find_package(pluck 0.3 REQUIRED COMPONENTS pluck c dlpack)
endif()

add_executable(first ../first.cc)
target_link_libraries(first PRIVATE pluck::pluck)

add_executable(exact_floats ../exact_floats.cc)
target_link_libraries(exact_floats PRIVATE pluck::core)

add_executable(from_dlpack ../from_dlpack.cc)
target_link_libraries(from_dlpack PRIVATE pluck::dlpack)

add_executable(c_first ../c_first.c)
target_link_libraries(c_first PRIVATE pluck::c)
