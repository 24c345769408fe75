lambent_reader(3mf SOURCES 3mf.cpp paints.cpp part.cpp slicers.cpp PRIVATE pugixml::pugixml)
