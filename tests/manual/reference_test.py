"""The manual, --help, the manual pages and completion agree, in WEFT_BUILD_FOLDER."""

import os
import re
import subprocess
import unittest
from pathlib import Path

from pages import PAGES, ROOT, prose_of

BUILD = Path(os.environ["WEFT_BUILD_FOLDER"])
SUBCOMMANDS = ("run", "check", "trace", "build", "bench comm", "info", "cache", "demangle")
FORMS = [*(f"weft {name}" for name in SUBCOMMANDS), "weftcc", "weftcc -fsycl"]


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stderr == "", done.stderr
    return done.stdout


def help_of(form):
    program, *words = form.split()
    return output_of(BUILD / "bin" / program, *words, "--help")


def options_of(form):
    rows = re.findall(r"(?m)^  (-[^ ,=\[]+(?:, -[^ ,=\[]+)?)", help_of(form))
    return {name for row in rows for name in row.split(", ")}


def completions_of(line):
    words = re.split(r" |(=)", line)
    words = [word for word in words if word is not None]
    script = """source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); "_$1"
                echo "${COMPREPLY[@]}" """
    file = BUILD / "share/bash-completion/completions" / words[0]
    return set(output_of("bash", "-c", script, "bash", file, *words).split())


def anchors_of(page):
    titles = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


class Manual(unittest.TestCase):
    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose_of(page)):
                with self.subTest(page=page.name, path=path, anchor=anchor):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))

    def test_the_readme_leads_to_every_page(self):
        for page in PAGES[1:]:
            self.assertIn(f"({page.relative_to(ROOT)})", PAGES[0].read_text())

    def test_the_commands_page_has_the_options_that_there_are(self):
        sections = (ROOT / "docs/command.md").read_text().split("\n## ")[1:]
        self.assertEqual(len(sections), len(SUBCOMMANDS))
        for section in sections:
            form = section.partition("\n")[0]
            for option in options_of(form) - {"-h", "--help", "--output"}:
                self.assertRegex(section, rf"[`\[ ]{option}\b", form)


class Help(unittest.TestCase):
    def test_it_fits_a_terminal_and_starts_with_the_usage(self):
        for form in FORMS:
            text = help_of(form)
            self.assertTrue(text.startswith(f"Usage: {form} "), text)
            self.assertLessEqual(max(map(len, text.splitlines())), 80, form)

    def test_the_manual_pages_render_cleanly_with_every_option(self):
        for form in FORMS:
            page = BUILD / f"share/man/man1/{form.split()[0]}.1"
            text = output_of("groff", "-man", "-ww", "-Tascii", "-P-cbou", page)
            for option in options_of(form):
                self.assertIn(option, text)
        self.assertIn("NVCC_APPEND_FLAGS", text)


class Completion(unittest.TestCase):
    def test_it_offers_subcommands_options_and_values(self):
        for line, words in {
            "weft c": "cache check",
            "weft cache ": "clear",
            "weft check --device cpu --s": "--skip",
            "weft check --only u": "uninitialised",
            "weft build a.cl --emit=i": "image ir",
            "weft bench comm --wait ": "poll sleep auto",
            "weftcc -fsy": "-fsycl",
            "weftcc a.cu -std c++2": "c++20 c++23",
            "weftcc -fsycl a.cpp -qo": "-qopenmp",
        }.items():
            self.assertEqual(completions_of(line), set(words.split()), line)

    def test_a_program_is_a_command_and_its_arguments_are_its_own(self):
        self.assertIn("printf", completions_of("weft run --device cpu print"))
        self.assertEqual(completions_of("weft run ./app --d"), set())


if __name__ == "__main__":
    unittest.main()
