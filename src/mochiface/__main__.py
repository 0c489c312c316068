from mochiface.cli import main

main()
