# For .gitlab-ci.yml. Set the masked variables BENCHGATE_DB and GITLAB_TOKEN (scope "api"),
# and turn on "Pipelines must succeed".
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

.benchgate:
  image: debian:12
  cache: { key: benchgate-v1, paths: [.benchgate], when: always }
  before_script:
    - if [ "$VERDICT" ] && [ "$VERDICT" != inconclusive ]; then exit 0; fi
    - apt-get update -qq && apt-get install -y -qq git jq
    - test -d .benchgate || git clone --depth 1 -b v1 https://github.com/OWNER/benchgate .benchgate
    - .benchgate/scripts/deps build && make -C .benchgate -j "$(nproc)"
    - export PATH="$PWD/.benchgate/build:$PATH"

measure:
  extends: .benchgate
  script:
    - ./bench > results.json
    - benchgate ingest results.json
    - benchgate gate --post
    - benchgate gate --format json | jq -r '"VERDICT=" + .verdict' > verdict.env
  artifacts:
    reports: { dotenv: verdict.env }

# A rule cannot read another job's result, so this job always starts, and stops at once
# unless the verdict is inconclusive.
measure-again:
  extends: .benchgate
  needs: [measure]
  script:
    - ./bench > results.json
    - benchgate ingest results.json --repeat 2
    - benchgate gate --post --strict
