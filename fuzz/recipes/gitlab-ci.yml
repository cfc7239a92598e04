# Runs ci.sh on each change, and a long campaign in shards in each scheduled pipeline. Copy it to .gitlab-ci.yml as it is,
# or `include` it there. If ci.sh isn't at the top of the repository, name its folder in the variable STASHSIM_FOLDER.
# If the stashsim in stashsim.pin is a private project on this server, add yours to its job token allowlist.
# If it is private elsewhere, put a token that can read it in the masked variable STASHSIM_GIT_TOKEN.
variables:
  STASHSIM_FOLDER: .

.stashsim:
  image: ubuntu:24.04
  before_script:
    - |
      if [ -z "${STASHSIM_GIT_TOKEN:-}" ] &&
          awk -v server="$CI_SERVER_URL/" 'NR == 1 { ours = index($1, server) == 1 } END { exit !ours }' \
              "$STASHSIM_FOLDER/stashsim.pin" 2>/dev/null; then
          STASHSIM_GIT_USER=gitlab-ci-token STASHSIM_GIT_TOKEN=$CI_JOB_TOKEN sh "$STASHSIM_FOLDER/ci.sh" install
      else
          sh "$STASHSIM_FOLDER/ci.sh" install
      fi

.stashsim-test:
  extends: .stashsim
  cache:
    key: stashsim-ubuntu-24.04 # ci.sh installs again if the pin or the .deb has changed
    paths: [$STASHSIM_FOLDER/.stashsim]
    when: always
  script:
    - sh "$STASHSIM_FOLDER/ci.sh" --time 1m
  artifacts:
    when: always
    paths: [$STASHSIM_FOLDER/stashsim-out]
    reports:
      junit: $STASHSIM_FOLDER/stashsim-out/*/junit.xml

stashsim:
  extends: .stashsim-test
  rules:
    - if: $CI_PIPELINE_SOURCE == "push"

# Shards merge only if their games are the same bytes, so all get this job's build.
stashsim-build:
  extends: .stashsim-test
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  artifacts:
    untracked: true
    expire_in: 3 days

stashsim-shard:
  extends: .stashsim
  needs: [stashsim-build]
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
      when: always
  parallel: 4
  timeout: 45m
  script:
    # All shards start from one seed, which is new each night. Status 1 is a finding, which the merge reports.
    - |
      sh "$STASHSIM_FOLDER/ci.sh" shard "$((CI_NODE_INDEX - 1))/$CI_NODE_TOTAL" \
          --seed "${CI_PIPELINE_IID}0000000000" --time 30m || [ $? -eq 1 ]
  artifacts:
    when: always
    paths: [$STASHSIM_FOLDER/stashsim-out/shard-*]
    expire_in: 3 days

stashsim-merge:
  extends: .stashsim
  needs: [stashsim-build, stashsim-shard]
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
      when: always
  script:
    - sh "$STASHSIM_FOLDER/ci.sh" merge
  artifacts:
    when: always
    paths: [$STASHSIM_FOLDER/stashsim-out]
    reports:
      junit: $STASHSIM_FOLDER/stashsim-out/nightly/junit.xml
