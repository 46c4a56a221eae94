name: Live services

# The tests play the services from written replies. This notices when a real one changes.
on:
  schedule:
    - cron: "17 6 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  doctor:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
      - run: scripts/run doctor --online
        env:
          GITHUB_TOKEN: ${{ github.token }}
