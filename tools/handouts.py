"""Write each chapter as a notebook for students, without solutions or answers."""

from tools import pages, repository, standalone

FOLDER = pages.ROOT / "_build" / "handouts"


def main() -> None:
    for page in pages.chapters():
        handout = standalone.export(page, repository.find(), solutions=False)
        pages.write(handout, FOLDER / page.name)
    print(f"Wrote {len(pages.chapters())} handouts to {FOLDER}")


if __name__ == "__main__":
    main()
