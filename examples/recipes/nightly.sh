#!/bin/sh
# Usage: nightly.sh CONFIG FOLDER
# Writes today's report to FOLDER/DATE/. FOLDER is also the history, so findings are followed from
# night to night, and FOLDER/index.html lists the reports with their verdicts.
# For cron:  15 6 * * *  /path/to/nightly.sh /etc/perfreport/nightly.conf /srv/reports
set -u

exec perfreport -q -c "$1" -o "$2/$(date +%F)" --name report -f pdf,html,json --history "$2"
