from storyjudge_cli.main import main

main()
