format: jb-book
root: book/index
parts:
  - caption: Chapters
    numbered: 2
    chapters:
      - file: book/05-lindley
  - caption: Appendices
    chapters:
      - file: book/bibliography
