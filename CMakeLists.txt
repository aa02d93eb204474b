# The library alone, for hosts that build with CMake. See docs/building.md.
cmake_minimum_required(VERSION 3.21)

file(STRINGS base/version.h version_line REGEX "Version\\(\\)")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(pluck VERSION ${version} LANGUAGES CXX)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

option(PLUCK_INSTALL "Add the rules that install pluck" ${PROJECT_IS_TOP_LEVEL})

# A target that the host has already defined is the one that is used.
if(NOT TARGET absl::statusor)
  find_package(absl REQUIRED)
  # Abseil's package accepts only its exact version, and one from its head has none.
  if(absl_VERSION MATCHES "^[0-9]" AND absl_VERSION VERSION_LESS 20260107)
    message(FATAL_ERROR "pluck needs Abseil 20260107 or later, but ${absl_DIR} has ${absl_VERSION}. "
      "Name a newer one in CMAKE_PREFIX_PATH, in a fresh build folder.")
  endif()
endif()
if(NOT TARGET hwy AND NOT TARGET hwy::hwy)
  find_package(hwy 1.3 REQUIRED)
endif()
if(NOT TARGET TBB::tbb)
  find_package(TBB CONFIG QUIET)
endif()
if(NOT TARGET dlpack::dlpack)
  find_package(dlpack CONFIG QUIET)
  # DLPack's package does not state the version of its header.
  if(TARGET dlpack::dlpack)
    include(CheckCXXSourceCompiles)
    set(CMAKE_REQUIRED_LIBRARIES dlpack::dlpack)
    check_cxx_source_compiles("#include <dlpack/dlpack.h>\nint main() { return kDLFloat8_e8m0fnu; }" PLUCK_DLPACK_IS_RECENT)
    unset(CMAKE_REQUIRED_LIBRARIES)
    if(NOT PLUCK_DLPACK_IS_RECENT)
      message(FATAL_ERROR "pluck needs DLPack 1.1 or later, but ${dlpack_DIR} has an older one. "
        "Name a newer one in CMAKE_PREFIX_PATH, in a fresh build folder. "
        "Or do without the C library, by -DCMAKE_DISABLE_FIND_PACKAGE_dlpack=ON.")
    endif()
  endif()
endif()

# Headers are included as "pluck/<package>/...".
set(packages base dispatch eval kernels shape types)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include/pluck")
# Or Bazel would find their BUILD files, in a build folder inside the checkout.
file(TOUCH "${PROJECT_BINARY_DIR}/include/pluck/DONT_FOLLOW_SYMLINKS_WHEN_TRAVERSING_THIS_DIRECTORY_VIA_A_RECURSIVE_TARGET_PATTERN")
foreach(package ${packages} interop)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${package}" "${PROJECT_BINARY_DIR}/include/pluck/${package}" SYMBOLIC)
endforeach()

# Makes pluck::<name>, optimised as in bazel/library.bzl if the host chose no build type.
function(pluck_library name type)
  add_library(pluck_${name} ${type} ${ARGN})
  add_library(pluck::${name} ALIAS pluck_${name})
  set_target_properties(pluck_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_compile_options(pluck_${name} PRIVATE $<$<CONFIG:>:-O2> -fno-semantic-interposition)
  # These override the host's -ffast-math or -Ofast. NaNs and the order of sums must survive,
  # targets with and without FMA must round alike, and no store may be invented.
  target_compile_options(pluck_${name} PRIVATE -fno-fast-math -ffp-contract=off
    $<$<CXX_COMPILER_ID:GNU>:-fno-allow-store-data-races>)
  target_include_directories(pluck_${name} PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>" $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  if(PLUCK_INSTALL)
    install(TARGETS pluck_${name} EXPORT pluck-${name})
    install(EXPORT pluck-${name} NAMESPACE pluck:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/pluck)
  endif()
endfunction()

list(TRANSFORM packages APPEND "/*.cc" OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE sources RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS ${patterns})
list(FILTER sources EXCLUDE REGEX "(_test|/tbb/.*|/tbb_context)\\.cc$")
pluck_library(core STATIC ${sources})
target_compile_features(pluck_core PUBLIC cxx_std_17)
# Highway includes each file of loops again, by its path from here.
target_compile_options(pluck_core PRIVATE "-iquote${PROJECT_SOURCE_DIR}")
target_link_libraries(pluck_core
  PUBLIC absl::any_invocable absl::bits absl::cleanup absl::function_ref absl::inlined_vector
         absl::int128 absl::span absl::statusor absl::str_format absl::strings
  PRIVATE $<IF:$<TARGET_EXISTS:hwy::hwy>,hwy::hwy,hwy>)

if(TARGET TBB::tbb)
  file(GLOB sources CONFIGURE_DEPENDS dispatch/tbb/*.cc)
  pluck_library(pluck STATIC dispatch/tbb_context.cc ${sources})
  set_target_properties(pluck_pluck PROPERTIES OUTPUT_NAME pluck_tbb)
  target_compile_options(pluck_pluck PRIVATE -fexceptions -frtti)
  target_link_libraries(pluck_pluck PUBLIC pluck_core PRIVATE TBB::tbb -pthread ${CMAKE_DL_LIBS})
else()
  message(STATUS "pluck: oneTBB was not found, so there is no pluck::pluck")
endif()

if(TARGET dlpack::dlpack)
  pluck_library(dlpack STATIC interop/dlpack.cc)
  target_link_libraries(pluck_dlpack PUBLIC pluck_core dlpack::dlpack)

  file(GLOB sources CONFIGURE_DEPENDS interop/c_*.cc)
  pluck_library(c SHARED ${sources})
  # Later releases stay binary compatible, so the SOVERSION does not follow the version.
  set_target_properties(pluck_c PROPERTIES
    OUTPUT_NAME pluck VERSION ${PROJECT_VERSION} SOVERSION 0 INSTALL_RPATH_USE_LINK_PATH ON)
  target_compile_options(pluck_c PRIVATE -fexceptions)
  target_link_options(pluck_c PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/interop/pluck.lds")
  target_link_libraries(pluck_c PUBLIC dlpack::dlpack PRIVATE pluck_dlpack)
  # A linker with a sysroot, such as conda's, must be told where the library's own libraries are.
  if(absl_DIR)
    cmake_path(SET abseil_libraries NORMALIZE "${absl_DIR}/../..")
    target_link_options(pluck_c INTERFACE "LINKER:-rpath-link,${abseil_libraries}")
  endif()
else()
  message(STATUS "pluck: DLPack was not found, so there is no pluck::c and no pluck::dlpack")
endif()

if(PLUCK_INSTALL)
  # The headers of docs/api.md.
  file(GLOB headers RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS eval/*.h kernels/*.h types/*.h)
  list(REMOVE_ITEM headers types/type_factory.h)
  foreach(header ${headers} base/version.h dispatch/allocator.h dispatch/context.h dispatch/executor.h
          dispatch/profile.h dispatch/target.h dispatch/tbb_context.h interop/dlpack.h interop/pluck.h
          shape/tensor_shape.h)
    cmake_path(GET header PARENT_PATH package)
    install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/pluck/${package})
  endforeach()
  install(FILES LICENSE TYPE DOC)
  write_basic_package_version_file(pluck-config-version.cmake COMPATIBILITY AnyNewerVersion)
  install(FILES bundle/pluck-config.cmake "${PROJECT_BINARY_DIR}/pluck-config-version.cmake"
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/pluck)
endif()
