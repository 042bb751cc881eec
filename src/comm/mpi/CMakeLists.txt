target_sources(weft_comm PRIVATE ../job.cpp assembly.cpp flights.cpp library.cpp link.cpp mpi.cpp)
target_link_libraries(weft_comm PRIVATE weft_mpi)
