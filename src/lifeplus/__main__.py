from lifeplus.cli import main

main()
