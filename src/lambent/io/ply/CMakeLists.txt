lambent_reader(ply SOURCES ply.cpp records.cpp)
