name: Test and publish

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - name: Install the CPU build of torch
        run: |
          python -m venv .venv
          .venv/bin/pip install torch==2.13.0 --index-url https://download.pytorch.org/whl/cpu
      - name: Tell the book its address, for the links in downloaded notebooks
        run: |
          grep -q '^html:' book/_config.yml ||
            echo "html: {baseurl: 'https://${GITHUB_REPOSITORY/\//.github.io/}'}" >> book/_config.yml
      - run: bash .ci/run
      - uses: actions/upload-pages-artifact@v5
        with:
          path: book/_build/html

  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
