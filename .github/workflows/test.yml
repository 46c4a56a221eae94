name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      # The runners come with Chrome, which the browser tests use.
      - if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -y tesseract-ocr
      - if: runner.os == 'macOS'
        run: brew install tesseract
      - if: runner.os == 'Windows'
        run: |
          choco install --yes tesseract
          Add-Content $env:GITHUB_PATH "C:\Program Files\Tesseract-OCR"
      - run: python scripts/environment.py --dev pytest -q -n 4

  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: scripts/check
      - run: .venv/bin/python scripts/check_conformance.py
