lambent_reader(off SOURCES off.cpp)
