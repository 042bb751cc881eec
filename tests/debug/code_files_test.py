"""Native code is loaded from the kernel cache, and no trouble there stops a program."""

import unittest
from pathlib import Path

from tools import PROGRAMS, ToolTest


class CodeFiles(ToolTest):
    def run_program(self, **variables: str) -> str:
        """Gives the loader's account of what it has loaded."""
        output = self.output_of(PROGRAMS / "mirror_plain", LD_DEBUG="files", **variables)
        self.assertIn("result 373", output)
        return output

    def code_file(self) -> Path:
        (only,) = self.folder.glob("cache/*/*.so")
        return only

    def test_one_file_serves_every_run(self) -> None:
        self.run_program()
        first = self.code_file().stat().st_ino
        self.assertIn(self.code_file().name, self.run_program())
        self.assertEqual(self.code_file().stat().st_ino, first)

    def test_a_damaged_file_is_replaced(self) -> None:
        self.run_program()
        whole = self.code_file().read_bytes()
        self.code_file().write_bytes(whole[:100])
        self.run_program()
        self.assertEqual(self.code_file().read_bytes(), whole)

    def test_a_file_that_others_can_write_is_not_loaded(self) -> None:
        self.run_program()
        self.code_file().chmod(0o666)
        self.assertNotIn(self.code_file().name, self.run_program())

    def test_a_path_that_others_can_redirect_is_not_followed(self) -> None:
        self.run_program()
        (self.folder / "cache").chmod(0o777)
        self.assertNotIn(self.code_file().name, self.run_program())

    def test_a_cache_that_is_off_or_cannot_be_made_is_done_without(self) -> None:
        self.run_program(WEFT_CACHE_SIZE="0")
        self.run_program(WEFT_CACHE_DIR="/dev/null/cache")
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
