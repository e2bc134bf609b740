# Builds each change and its base, and compares them as the [suite] in benchgate.ini says.
# It needs no secret. Turn on "Pipelines must succeed". For a note on the merge request, add the
# variable GITLAB_TOKEN (scope "api"), masked and not protected.
benchmarks:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  cache: { key: benchgate-check, paths: [.benchgate], when: always }
  before_script:
    - apt-get update -qq && apt-get install -y -qq git ca-certificates
    - mkdir -p .git/info && echo /.benchgate >> .git/info/exclude && git init -q .benchgate
    - git -C .benchgate fetch -q --depth 1 https://github.com/OWNER/benchgate v1
    - git -C .benchgate checkout -qf FETCH_HEAD
    - .benchgate/scripts/deps build && make -C .benchgate -j "$(nproc)"
    - export PATH="$PWD/.benchgate/build:$PATH"
  script:
    - benchgate check --try-post
