name: Refresh the published tables

on:
  schedule:
    - cron: "47 15 * * *" # The archives add last night's games at about 13:00 to 14:00 UTC.
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency: refresh

jobs:
  refresh:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cargo/registry
            target
          key: build-${{ hashFiles('Cargo.lock') }}
      - uses: actions/cache/restore@v5
        with:
          path: |
            onfloor-store/raw
            wnba-store/raw
          key: raw-${{ github.run_id }}
          restore-keys: raw-
      - run: rustup toolchain install 1.95 --profile minimal && cargo +1.95 build --release --locked
      # One failed download must not block publishing, which publish.coverage_floor protects.
      - name: Refresh
        id: refresh
        continue-on-error: true
        env:
          # Runners share one anonymous rate limit, and a token has its own.
          GITHUB_TOKEN: ${{ github.token }}
        run: |
          # The season that opens, or opened, in the latest October.
          year=$(date -d "$(date +%Y-%m-01) -9 months" +%Y)
          target/release/onfloor refresh --seasons "2013-14..$year-$((year + 1))"
      - name: Refresh and publish the WNBA
        id: wnba
        continue-on-error: true
        env:
          GITHUB_TOKEN: ${{ github.token }}
          ONFLOOR_STORE: wnba-store
        run: |
          # The season that opens, or opened, in the latest May.
          year=$(date -d "$(date +%Y-%m-01) -4 months" +%Y)
          target/release/onfloor refresh --league wnba --seasons "2010..$year" || failed=1
          target/release/onfloor publish --no-site
          exit "${failed:-0}"
      # Saved after a failure too, so that the next run resumes.
      - uses: actions/cache/save@v5
        if: always()
        with:
          path: |
            onfloor-store/raw
            wnba-store/raw
          key: raw-${{ github.run_id }}
      # The other tables need files of ratings and lines, which a runner does not have.
      - name: Publish the tables
        run: target/release/onfloor publish --only coverage --only current --only daily --only ratings --only retrodiction
      - name: Build the site
        run: target/release/onfloor publish --out "$RUNNER_TEMP/published"
      - uses: actions/upload-artifact@v6
        with:
          name: site
          path: ${{ runner.temp }}/published/site
          retention-days: 7
      - name: Open a pull request with what changed
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git add data/published data/published-wnba
          git diff --cached --quiet && exit 0
          git switch -c refresh-tables
          git -c user.name="github-actions[bot]" -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
            commit -m "Refresh the published tables"
          git push --force origin refresh-tables
          if [ "$(gh pr list --head refresh-tables --json number --jq length)" = 0 ]; then
            # A new repository does not let workflows open pull requests. The branch is still pushed.
            gh pr create --head refresh-tables --title "Refresh the published tables" --body-file data/published/coverage.md ||
              echo "::warning::No pull request was opened; see docs/publishing.md, or open one at $GITHUB_SERVER_URL/$GITHUB_REPOSITORY/compare/refresh-tables"
          fi
      - name: Fail if the refresh failed
        if: steps.refresh.outcome == 'failure' || steps.wnba.outcome == 'failure'
        run: exit 1
