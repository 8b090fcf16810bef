# A game's project. Its copy is built outside the checkout, against the installed package or a git URL.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES C CXX)

if(ATTACCA_URL)
  include(FetchContent)
  FetchContent_Declare(attacca GIT_REPOSITORY ${ATTACCA_URL} GIT_TAG main)
  FetchContent_MakeAvailable(attacca)
else()
  find_package(attacca 0.1 REQUIRED ${ATTACCA_COMPONENTS})
endif()

add_executable(in_c main.c)
target_link_libraries(in_c PRIVATE attacca::attacca)

add_executable(in_cpp wrapped.cpp)
target_compile_features(in_cpp PRIVATE cxx_std_20)
target_compile_options(in_cpp PRIVATE -fno-exceptions -fno-rtti -Wall -Werror)
target_link_libraries(in_cpp PRIVATE attacca::attacca)
