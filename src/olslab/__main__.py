from olslab.cli import main

main()
