cmake_minimum_required(VERSION 3.22)
project(turntable LANGUAGES CXX)

find_package(lambent 0.1 REQUIRED)
add_executable(turntable turntable.cpp)
target_link_libraries(turntable PRIVATE lambent::lambent)
