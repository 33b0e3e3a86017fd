from medgist.cli import main

main()
