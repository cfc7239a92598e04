# What `cpack` makes: a .tar.gz, and a .deb where Debian's tools can work out its dependencies.
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

set(CPACK_GENERATOR TGZ)
find_program(STASHSIM_SHLIBDEPS dpkg-shlibdeps)
if(STASHSIM_SHLIBDEPS AND NOT CMAKE_CROSSCOMPILING)
    list(APPEND CPACK_GENERATOR DEB)
endif()

string(TOLOWER "${PROJECT_NAME}-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}"
    CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_DESCRIPTION "A deterministic simulation and fuzzing harness. It runs a server and its clients
over a faulty network, checks every step, and shrinks each failure to a short
scenario. The package has the command, static libraries and headers.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES OFF) # crash signatures are read from the symbol table
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES /\\.git/ ${PROJECT_SOURCE_DIR}/build/ ${PROJECT_BINARY_DIR}/ /stashsim-out/)

# Debian requires an address, and one under .invalid is nobody's.
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The stashsim authors <stashsim@example.invalid>"
    CACHE STRING "The maintainer that the .deb names, as NAME <ADDRESS>")
if(NOT CPACK_DEBIAN_PACKAGE_MAINTAINER MATCHES "^[^<>]+ <[^<>@ ]+@[^<>@ ]+>$")
    message(FATAL_ERROR "CPACK_DEBIAN_PACKAGE_MAINTAINER must be NAME <ADDRESS>, not '${CPACK_DEBIAN_PACKAGE_MAINTAINER}'.")
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, gcc | c-compiler, gdb")
if(STASHSIM_JSON_AND_CSV AND NOT STASHSIM_CORE_ONLY)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libjansson-dev, libcsv-dev") # for the flags that pkg-config gives
endif()
include(CPack)
