lambent_reader(obj
  SOURCES libraries.cpp maps.cpp materials.cpp mtl_file.cpp obj.cpp obj_file.cpp statements.cpp)
