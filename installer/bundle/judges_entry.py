"""Where the judge's app starts, and so does each of its worker processes."""

import sys

from bundle.left_out import LeftOutFinder
from bundle.startup import prepare_process

if __name__ == "__main__":
    sys.meta_path.append(LeftOutFinder())
    prepare_process()

    from storyjudge_app.judges_app import main

    main()
