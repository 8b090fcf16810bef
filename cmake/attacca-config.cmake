# attacca::attacca is the shared library. find_package(attacca COMPONENTS static) makes it the static one, which
# needs the development packages of the libraries that Attacca links.
if(TARGET attacca::attacca)
  return()
endif()
add_library(attacca::attacca INTERFACE IMPORTED)
include(${CMAKE_CURRENT_LIST_DIR}/attacca-targets.cmake)
if("static" IN_LIST attacca_FIND_COMPONENTS)
  include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
  target_link_libraries(attacca::attacca INTERFACE attacca::static)
else()
  target_link_libraries(attacca::attacca INTERFACE attacca::shared)
endif()
