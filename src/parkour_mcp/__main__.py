from parkour_mcp.cli import main

main()
