from dialect_norm.cli import main

main()
