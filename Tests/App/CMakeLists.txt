sincere_add_tests(AppTests SincereApp)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_test(NAME AppUnderJack COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/live.sh $<TARGET_FILE:SincereAppProgram>)
    set_tests_properties(AppUnderJack PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 180)
endif()
