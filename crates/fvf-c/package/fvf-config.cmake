# Defines fvf::fvf, the shared library, and fvf::static.
if(TARGET fvf::fvf)
  return()
endif()
get_filename_component(_fvf "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(fvf::fvf SHARED IMPORTED)
add_library(fvf::static STATIC IMPORTED)
set_target_properties(fvf::fvf fvf::static PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_fvf}/include")
set_target_properties(fvf::static PROPERTIES
  IMPORTED_LOCATION "${_fvf}/lib/${CMAKE_STATIC_LIBRARY_PREFIX}fvf_c${CMAKE_STATIC_LIBRARY_SUFFIX}")

if(WIN32)
  set_target_properties(fvf::fvf PROPERTIES
    IMPORTED_LOCATION "${_fvf}/lib/fvf_c.dll"
    IMPORTED_IMPLIB "${_fvf}/lib/${CMAKE_STATIC_LIBRARY_PREFIX}fvf_c.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
  set_target_properties(fvf::static PROPERTIES INTERFACE_LINK_LIBRARIES "ntdll;userenv;ws2_32;dbghelp")
else()
  set_target_properties(fvf::fvf PROPERTIES
    IMPORTED_LOCATION "${_fvf}/lib/libfvf_c${CMAKE_SHARED_LIBRARY_SUFFIX}" IMPORTED_NO_SONAME TRUE)
  set_target_properties(fvf::static PROPERTIES INTERFACE_LINK_LIBRARIES "pthread;${CMAKE_DL_LIBS};m")
endif()
unset(_fvf)
