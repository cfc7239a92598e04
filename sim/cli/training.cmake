# Builds a copy of the command that counts its branches, runs a campaign and the scenarios, and puts the counts
# where the build in BINARY finds them. Without them that build is only slower, so a failure is a warning.
set(trainer ${BINARY}/training)
set(settings -DCMAKE_BUILD_TYPE=Release -DSTASHSIM_TRAINER=ON -DSTASHSIM_INSTALL=OFF)
if(NOT DEFINED ENV{CMAKE_BUILD_PARALLEL_LEVEL})
    cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
    set(ENV{CMAKE_BUILD_PARALLEL_LEVEL} ${cores})
endif()
unset(ENV{MAKEFLAGS})

function(attempt)
    if(NOT failed)
        execute_process(COMMAND ${ARGN} RESULT_VARIABLE failed OUTPUT_VARIABLE output ERROR_VARIABLE output)
        set(failed ${failed} PARENT_SCOPE)
        set(output "${output}" PARENT_SCOPE)
    endif()
endfunction()

file(REMOVE_RECURSE ${trainer})
attempt(${CMAKE_COMMAND} -S ${SOURCE} -B ${trainer} -G ${GENERATOR} -C ${BINARY}/training-cache.cmake ${settings})
attempt(${CMAKE_COMMAND} --build ${trainer} --target stashsim)
# Only --debug runs the seeds in the process that writes the counts. They aren't the seeds of the benchmarks.
attempt(${trainer}/stashsim fuzz --seed 5000000 --seeds 1500 --debug --out ${trainer}/out TIMEOUT 120)
attempt(${trainer}/stashsim run ${SOURCE}/scenarios --debug --out ${trainer}/out TIMEOUT 120)
if(failed)
    message(WARNING "stashsim will be a little slower, because its training run failed (${failed}):\n${output}")
endif()

file(GLOB_RECURSE counts RELATIVE ${trainer} ${trainer}/*.gcda)
foreach(file IN LISTS counts)
    configure_file(${trainer}/${file} ${BINARY}/${file} COPYONLY)
endforeach()
file(REMOVE_RECURSE ${trainer})
file(TOUCH ${BINARY}/trained)
