lambent_reader(mitsuba
  SOURCES bsdfs.cpp document.cpp emitters.cpp media.cpp mitsuba.cpp serialized.cpp shapes.cpp
          view.cpp
  PRIVATE lambent_io_conversion lambent_io_volume pugixml::pugixml)
