from rodent_infra.cli import main

main()
