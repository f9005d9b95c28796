cmake_minimum_required(VERSION 3.16)
project(wrapper CXX)
find_package(fvf CONFIG REQUIRED)

add_executable(wrapper wrapper.cpp)
target_compile_features(wrapper PRIVATE cxx_std_17)
target_link_libraries(wrapper PRIVATE fvf::static)
