import re


def test_the_scripts_are_typed_and_free_of_warnings_with_no_library(scripts_alone):
    assert not re.findall("(?:ERROR|WARNING).*", scripts_alone.godot("--headless", "--import"))
