import sys
from pathlib import Path

from static_site.build import build, compressed_size
from static_site.packages import BuildError


def main(arguments: list[str]) -> None:
    if len(arguments) != 1:
        sys.exit("Name the folder to build the site in: python bootstrap.py site FOLDER")
    folder = Path(arguments[0])
    try:
        build(folder)
    except (BuildError, OSError) as error:
        sys.exit(str(error))
    megabytes, serve = compressed_size(folder) / 1e6, f'python -m http.server -b 127.0.0.1 -d "{folder}"'
    print(f"The site is in {folder}. A first visit fetches {megabytes:.1f} MB, compressed.")
    print(f"To try it, run `{serve}`, and open http://127.0.0.1:8000/")


if __name__ == "__main__":
    main(sys.argv[1:])
