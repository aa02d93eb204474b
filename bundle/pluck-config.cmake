# What find_package(pluck) reads. It defines each target that was built and whose
# dependencies are found. The components are their names: core, pluck, dlpack and c.

get_property(pluck_languages GLOBAL PROPERTY ENABLED_LANGUAGES)
if("CXX" IN_LIST pluck_languages)
  find_package(absl QUIET)
  find_package(hwy QUIET)
  find_package(TBB CONFIG QUIET)
endif()
find_package(dlpack CONFIG QUIET)

if(TARGET absl::statusor AND TARGET hwy::hwy)
  include("${CMAKE_CURRENT_LIST_DIR}/pluck-core.cmake")
  if(TARGET TBB::tbb)
    include("${CMAKE_CURRENT_LIST_DIR}/pluck-pluck.cmake" OPTIONAL)
  endif()
  if(TARGET dlpack::dlpack)
    include("${CMAKE_CURRENT_LIST_DIR}/pluck-dlpack.cmake" OPTIONAL)
  endif()
endif()
if(TARGET dlpack::dlpack)
  include("${CMAKE_CURRENT_LIST_DIR}/pluck-c.cmake" OPTIONAL)
endif()

set(pluck_NOT_FOUND_MESSAGE
  "pluck::core needs Abseil and Highway, pluck::pluck also oneTBB, pluck::dlpack also DLPack, and pluck::c only DLPack, both when pluck is built and now")
if(NOT TARGET pluck::core AND NOT TARGET pluck::c)
  set(pluck_FOUND FALSE)
endif()
foreach(pluck_component IN LISTS pluck_FIND_COMPONENTS)
  if(pluck_FIND_REQUIRED_${pluck_component} AND NOT TARGET pluck::${pluck_component})
    set(pluck_FOUND FALSE)
  endif()
endforeach()
