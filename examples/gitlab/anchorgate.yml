# Add to .gitlab-ci.yml. The job's own token is all that it needs.
anchorgate:
  image: python:3.13
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0"
  script:
    # Replace the owner and the commit with those of your copy of anchorgate.
    - pip install --quiet git+https://github.com/OWNER/anchorgate@COMMIT
    - anchorgate ci --format gitlab > gl-code-quality-report.json
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
