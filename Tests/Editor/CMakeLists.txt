sincere_add_tests(EditorTests SincereEditor)
set_target_properties(EditorTests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_test(NAME EditorWindow COMMAND ${PROJECT_SOURCE_DIR}/Tests/App/window.sh $<TARGET_FILE:EditorTests>)
    set_tests_properties(EditorWindow PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endif()
