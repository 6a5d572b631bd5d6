from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "imbalance_explorer"


def test_no_folder_holds_more_than_15_modules():
    sizes = {path.parent: len(list(path.parent.glob("[!_]*.py"))) for path in PACKAGE.rglob("__init__.py")}
    assert {folder: size for folder, size in sizes.items() if size > 15} == {}


def test_the_tests_folders_mirror_the_package():
    folders = {path.parent.relative_to(ROOT / "tests") for path in (ROOT / "tests").rglob("test_*.py")}
    assert {folder for folder in folders if not (PACKAGE / folder).is_dir()} == set()
