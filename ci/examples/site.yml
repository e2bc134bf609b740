# Publishes the history as a site. In the repository's settings, set Pages' source to GitHub Actions.
# This replaces whatever the repository has on Pages, and on most plans the site is public.
name: benchmark site
on:
  workflow_run:
    workflows: [benchmarks, benchmark history] # those that store results
    types: [completed]
    branches: [main]
  workflow_dispatch:
permissions: { contents: read }
concurrency: { group: benchmark-site }

jobs:
  write:
    if: ${{ !startsWith(github.event.workflow_run.event, 'pull_request') }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { fetch-depth: 0 } # for the tags
      - uses: OWNER/benchgate/ci/action@v1
        with:
          mode: site
          db: ${{ secrets.BENCHGATE_DB }}
          site: benchmark-site
      - uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with: { path: benchmark-site }

  publish:
    needs: write
    runs-on: ubuntu-24.04
    permissions: { pages: write, id-token: write }
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
