# For .gitlab-ci.yml. Set the variables BENCHGATE_DB and GITLAB_TOKEN (scope "api"), masked and not
# protected, and turn on "Pipelines must succeed". No job may be named "benchgate".
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

.benchgate:
  image: debian:12
  cache: { key: benchgate-v1, paths: [.benchgate], when: always }
  before_script:
    - if [ "$VERDICT" ] && [ "$VERDICT" != inconclusive ]; then exit 0; fi
    - apt-get update -qq && apt-get install -y -qq git jq ca-certificates
    - mkdir -p .git/info && echo /.benchgate >> .git/info/exclude
    - test -d .benchgate || git clone --depth 1 -b v1 https://github.com/OWNER/benchgate .benchgate
    - .benchgate/scripts/deps build && make -C .benchgate -j "$(nproc)"
    - export PATH="$PWD/.benchgate/build:$PATH"

measure:
  extends: .benchgate
  script:
    # A fork's pipeline has no database, so there the base is measured too.
    - if [ -z "$BENCHGATE_DB" ] && [ "$CI_PROJECT_ID" != "${CI_MERGE_REQUEST_PROJECT_ID:-$CI_PROJECT_ID}" ];
      then benchgate check --run ./bench; echo VERDICT=pass > verdict.env; exit; fi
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
