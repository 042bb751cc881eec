if(WEFT_HAS_UCX)
  target_sources(weft_comm PRIVATE
    address.cpp cards.cpp connection.cpp context.cpp lane.cpp library.cpp link.cpp lists.cpp
    mailbox.cpp one_sided.cpp station.cpp vigil.cpp)
  target_link_libraries(weft_comm PRIVATE UCX::ucp ${CMAKE_DL_LIBS})
else()
  target_sources(weft_comm PRIVATE absent.cpp)
endif()
