"""Where the full app starts, and so does each of its worker processes."""

from bundle.startup import prepare_process

if __name__ == "__main__":
    prepare_process()

    from storyjudge_cli.main import main

    main()
