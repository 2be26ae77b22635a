# Steps for a job whose runner has perfreport. A critical finding fails the job.
- name: Performance report
  run: perfreport -c nightly.conf -o report -f pdf,html,md --fail-on critical
  env:
    GITHUB_TOKEN: ${{ github.token }}
- uses: actions/upload-artifact@v4
  if: always()
  with:
    name: performance-report
    path: report
