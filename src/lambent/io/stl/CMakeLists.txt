lambent_reader(stl SOURCES stl.cpp PRIVATE meshoptimizer::meshoptimizer)
