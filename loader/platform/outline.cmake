# Embeds java.outline in the loader, as one string literal.
set(outline ${CMAKE_CURRENT_LIST_DIR}/java.outline)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${outline})
file(READ ${outline} outline_text)
string(REPLACE "\n" "\\n\"\n\"" outline_text "${outline_text}")
file(CONFIGURE OUTPUT generated/java_outline.inc CONTENT "\"@outline_text@\"\n" @ONLY)
target_include_directories(cvet_loader SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
